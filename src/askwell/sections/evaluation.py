"""Scores a topic model on documents whose sections are known."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from askwell.embeddings.topic import TopicEmbedding
from askwell.embeddings.topic_inputs import section_targets
from askwell.errors import InputError
from askwell.metrics.intervals import Interval, mean_interval
from askwell.metrics.segmentation import (
    average_precision,
    best_overlaps,
    even_starts,
    merge_alike,
    pk,
    pk_window,
)
from askwell.records import Document
from askwell.sections.segmenting import Method, deviation, find_starts, line_starts, section_scores
from askwell.text.sentences import sentence_spans

# The grid to search. A tie goes to the first value, so each list starts with a safe default.
_SMOOTHINGS = (0.5, 0.0, 1.5, 2.5)
_PENALTIES = (2.0, 1.0, 3.0, 5.0, 8.0, 0.0)


@dataclass(frozen=True)
class Score:
    """A fraction with its 95% interval, from resampling whole documents."""

    value: float
    interval: Interval


@dataclass(frozen=True)
class SegmentationReport:
    documents: int
    sections: int
    sentences: int
    window: int
    """Pk's k, in sentences."""
    pk: Score
    pk_no_boundaries: Score
    pk_even: Score
    """Of evenly spaced boundaries, as many as each document really has."""
    f1: Score
    """The share of true sections whose most overlapping predicted section has a right label: micro F1."""
    map: Score
    accuracy: Score
    """Of each sentence's top label."""
    accuracy_alone: Score
    """The same, when the model reads each sentence without the others."""
    accuracy_majority: Score
    unlabelled_sections: int
    """These count only towards Pk."""
    unknown_labels: tuple[str, ...]
    """True labels that are none of the model's topics, so that it is always wrong on them."""


@dataclass(frozen=True)
class Gold:
    """A document as sentences, with neighbouring sections of the same label merged."""

    sentences: list[str]
    targets: list[frozenset[str]]
    """One a sentence."""
    starts: list[int]
    line_starts: list[int]


def gold_of(document: Document, model: TopicEmbedding) -> Gold:
    sentences: list[str] = []
    targets: list[frozenset[str]] = []
    lines: list[int] = []
    for section in document.sections:
        own = section_targets(section, model.target)
        if model.target == "headings":  # rare words are no topics
            own = own.intersection(model.topics)
        if spans := sentence_spans(section.text):
            lines += [len(sentences) + start for start in line_starts(section.text, spans)]
            sentences += [section.text[begin:end] for begin, end in spans]
            targets += [own] * len(spans)
    return Gold(sentences, targets, merge_alike(range(len(targets)), targets), lines)


def evaluate_segmentation(
    documents: Iterable[Document],
    model: TopicEmbedding,
    *,
    method: Method = "bemd",
    smoothing: float | None = None,
    penalty: float | None = None,
    paragraphs: bool = False,
    shuffle: bool = False,
) -> SegmentationReport:
    """Segment documents without their headings, as `segment_text` would, and score the result.

    Args:
        documents: Documents whose sections are known, as from `read_documents`.
        model: The topic model.
        method: "bemd" measures the change of topic in each LSTM direction, and "emd" in their mean.
        smoothing: The width of the Gaussian smoothing, in sentences. By default, the model's tuned value.
        penalty: The cost of each boundary: higher gives fewer sections. By default, the model's tuned value.
        paragraphs: Start a section only at the start of a line.
        shuffle: Shuffle each document's sections, to show how much the model relies on their usual order.

    Returns:
        Pk for the boundaries, and F1, MAP and accuracy for the labels, with 95% intervals and baselines.

    Raises:
        InputError: No section has one of the model's topics.

    Example:
        >>> documents = askwell.read_documents(["sections/test.json"])
        >>> report = askwell.evaluate_segmentation(documents, askwell.TopicEmbedding())
        >>> pk, baseline = report.pk.value, report.pk_no_boundaries.value
    """
    golds = _golds(shuffled(documents) if shuffle else documents, model)
    counts = Counter(name for gold in golds for names in gold.targets for name in names)
    if counts.keys().isdisjoint(model.topics):
        raise InputError(
            f"No section has one of the model's topics ({', '.join(model.topics[:5])}, …). "
            "Give labelled documents, such as the test.json that `askwell sections build` writes."
        )
    window, majority = _window(golds), counts.most_common(1)[0][0]
    topics = np.array(model.topics)
    penalty = model.penalty if penalty is None else penalty
    values: dict[str, list[Sequence[float]]] = {}
    for gold in golds:
        length = len(gold.sentences)
        in_context, alone = model.read(gold.sentences), model.read(gold.sentences, context=False)
        moves = deviation(in_context, method, model.smoothing if smoothing is None else smoothing)
        starts = find_starts(in_context.scores, moves, penalty, gold.line_starts if paragraphs else None)
        rankings = topics[np.argsort(-section_scores(in_context.scores, starts), kind="stable")]
        matches = zip(gold.starts, best_overlaps(gold.starts, starts, length), strict=True)
        labelled = [(rankings[found].tolist(), gold.targets[at]) for at, found in matches if gold.targets[at]]
        own = {
            "pk": [pk(gold.starts, starts, length, window)],
            "pk_no_boundaries": [pk(gold.starts, [0], length, window)],
            "pk_even": [pk(gold.starts, even_starts(length, len(gold.starts)), length, window)],
            "f1": [float(ranking[0] in right) for ranking, right in labelled],
            "map": [average_precision(ranking, right) for ranking, right in labelled],
            "accuracy": sentence_hits(topics[in_context.scores.argmax(axis=1)], gold),
            "accuracy_alone": sentence_hits(topics[alone.scores.argmax(axis=1)], gold),
            "accuracy_majority": sentence_hits([majority] * length, gold),
        }
        for name, numbers in own.items():
            values.setdefault(name, []).append(numbers)
    return SegmentationReport(
        documents=len(golds),
        sections=sum(len(gold.starts) for gold in golds),
        sentences=sum(len(gold.sentences) for gold in golds),
        window=window,
        unlabelled_sections=sum(not gold.targets[start] for gold in golds for start in gold.starts),
        unknown_labels=tuple(sorted(counts.keys() - model.topics)),
        **{name: score_of(numbers) for name, numbers in values.items()},
    )


def tune_segmentation(documents: Iterable[Document], model: TopicEmbedding) -> tuple[float, float, float]:
    """The smoothing and the penalty with the lowest Pk on these documents, and that Pk."""
    golds = _golds(documents, model)
    window = _window(golds)
    errors = dict.fromkeys(product(_SMOOTHINGS, _PENALTIES), 0.0)
    for gold in (gold for gold in golds if len(gold.sentences) > 1):
        in_context = model.read(gold.sentences)
        for smoothing in _SMOOTHINGS:
            moves = deviation(in_context, "bemd", smoothing)
            for penalty in _PENALTIES:
                starts = find_starts(in_context.scores, moves, penalty)
                errors[smoothing, penalty] += pk(gold.starts, starts, len(moves), window) / len(golds)
    best = min(errors, key=errors.__getitem__)
    return *best, errors[best]


def shuffled(documents: Iterable[Document]) -> list[Document]:
    order = random.Random(0)
    return [
        replace(document, sections=tuple(order.sample(document.sections, len(document.sections))))
        for document in documents
    ]


def sentence_hits(labels: Iterable[str], gold: Gold) -> list[float]:
    """1 or 0 for each sentence that has a true label."""
    return [float(label in right) for label, right in zip(labels, gold.targets, strict=True) if right]


def score_of(documents: Sequence[Sequence[float]]) -> Score:
    """The mean of all the documents' values."""
    values = np.concatenate([np.empty(0), *documents])
    groups = [number for number, own in enumerate(documents) for _ in own]
    return Score(float(values.mean()), mean_interval(values, groups))


def _golds(documents: Iterable[Document], model: TopicEmbedding) -> list[Gold]:
    return [gold for document in documents if (gold := gold_of(document, model)).sentences]


def _window(golds: Sequence[Gold]) -> int:
    return pk_window(sum(len(gold.sentences) for gold in golds), sum(len(gold.starts) for gold in golds))
