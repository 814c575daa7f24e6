"""Cuts text into labelled sections where its topic embedding moves fastest (Arnold et al. 2019)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askwell.embeddings.protocol import Vectors, unit_length
from askwell.embeddings.topic import SentenceTopics, TopicEmbedding
from askwell.errors import InputError
from askwell.metrics.segmentation import merge_alike
from askwell.text.sentences import sentence_spans
from askwell.text.words import WORD

Method = Literal["bemd", "emd"]
"""The deviation of the two directions' embeddings, or of their mean."""

_PRINCIPAL_COMPONENTS = 16


@dataclass(frozen=True)
class Segment:
    """A section that was found. `text` is the characters from `begin` up to `end`."""

    label: str
    confidence: float
    """The label's mean probability over the section's sentences."""
    begin: int
    end: int
    first_sentence: int
    text: str


@dataclass(frozen=True)
class Segmentation:
    sections: tuple[Segment, ...]
    topics: tuple[str, ...]
    scores: Vectors
    """For each sentence, the probability of each topic."""
    deviation: Vectors
    """For each sentence, how far the topic moves as it begins."""


def segment_text(
    text: str,
    model: TopicEmbedding,
    *,
    method: Method = "bemd",
    smoothing: float | None = None,
    penalty: float | None = None,
    paragraphs: bool = False,
) -> Segmentation:
    """Cut a text into sections, and label each with its topic.

    Args:
        text: The document, as plain text.
        model: The topic model.
        method: "bemd" measures the change of topic in each LSTM direction, and "emd" in their mean.
        smoothing: The width of the Gaussian smoothing, in sentences. By default, the model's tuned value.
        penalty: The cost of each boundary: higher gives fewer sections. By default, the model's tuned value.
        paragraphs: Start a section only at the start of a line.

    Returns:
        The `sections`, each with its label and character offsets, and each sentence's topic `scores`.

    Raises:
        InputError: The text has no words, or an option is out of range.

    Example:
        >>> text = "Gout is caused by a build-up of uric acid. It is treated with colchicine."
        >>> segmentation = askwell.segment_text(text, askwell.TopicEmbedding())
        >>> found = [(section.label, section.text) for section in segmentation.sections]
    """
    if not WORD.search(text):
        raise InputError("The text has no words. Give a document to cut into sections.")
    spans = sentence_spans(text)
    encoded = model.read([text[begin:end] for begin, end in spans])
    moves = deviation(encoded, method, model.smoothing if smoothing is None else smoothing)
    penalty = model.penalty if penalty is None else penalty
    starts = find_starts(encoded.scores, moves, penalty, line_starts(text, spans) if paragraphs else None)
    sections = []
    for first, after in pairwise([*starts, len(spans)]):
        scores = encoded.scores[first:after].mean(axis=0)
        begin, end = spans[first][0], spans[after - 1][1]
        label = model.topics[scores.argmax()]
        sections.append(Segment(label, float(scores.max()), begin, end, first, text[begin:end]))
    return Segmentation(tuple(sections), model.topics, encoded.scores, moves)


def line_starts(text: str, spans: Sequence[tuple[int, int]]) -> list[int]:
    """The sentences that begin a line."""
    return [0, *(at for at in range(1, len(spans)) if "\n" in text[spans[at - 1][1] : spans[at][0]])]


def deviation(encoded: SentenceTopics, method: Method, smoothing: float) -> Vectors:
    """How far the embedding moves between each sentence and the one before it."""
    if not 0 <= smoothing <= 100:
        raise InputError(f"The smoothing is {smoothing}. Give a number of sentences from 0 to 100.")
    if method == "emd":
        return _steps(encoded.vectors, smoothing)
    if method != "bemd":
        raise InputError(f"The method is '{method}'. Give 'bemd' or 'emd'.")
    both: Vectors = np.sqrt(_steps(encoded.forward, smoothing) * _steps(encoded.backward, smoothing))
    return both


def find_starts(
    scores: Vectors, moves: Vectors, penalty: float, allowed: Collection[int] | None = None
) -> list[int]:
    """Sections start at peaks of `moves`, where the label changes.

    The paper keeps every such peak. Here a change must also raise the log probability of the sentences'
    labels by `penalty`, so that one odd sentence does not cut a section in three.
    """
    if not 0 <= penalty < np.inf:
        raise InputError(f"The penalty is {penalty}. Give a number from 0.")
    around = np.concatenate([[0], moves, [0]])
    peaks = np.flatnonzero((moves > around[:-2]) & (moves >= around[2:])).tolist()
    if allowed is not None:
        peaks = [min(allowed, key=lambda start: abs(start - peak)) for peak in peaks]
    return label_changes(scores, peaks, penalty)


def label_changes(scores: Vectors, candidates: Collection[int], penalty: float) -> list[int]:
    """The first sentence, and those of the `candidates` at which a change of label is worth `penalty`."""
    starts = sorted({0, *candidates})
    starts = merge_alike(starts, _best_labels(np.add.reduceat(np.log(scores + 1e-6), starts), penalty))
    return merge_alike(starts, section_scores(scores, starts).argmax(axis=1).tolist())


def _best_labels(gains: NDArray[np.floating], penalty: float) -> list[int]:
    """One label a row, for the highest sum of their gains less `penalty` for each change: Viterbi."""
    totals = np.array(gains, dtype=np.float64)
    for row in range(1, len(totals)):
        totals[row] += np.maximum(totals[row - 1], totals[row - 1].max() - penalty)
    labels = [int(totals[-1].argmax())]
    for before in totals[:-1][::-1]:
        labels.append(labels[-1] if before[labels[-1]] >= before.max() - penalty else int(before.argmax()))
    return labels[::-1]


def section_scores(scores: Vectors, starts: Sequence[int]) -> NDArray[np.floating]:
    """The mean of the sentences' scores in each section."""
    means: NDArray[np.floating] = np.add.reduceat(scores, starts) / np.diff([*starts, len(scores)])[:, None]
    return means


def _steps(vectors: Vectors, smoothing: float) -> Vectors:
    """Cosine distances between neighbouring sentences, after an SVD projection and Gaussian smoothing."""
    _, _, axes = np.linalg.svd(vectors, full_matrices=False)
    path = unit_length(_smooth(vectors @ axes[:_PRINCIPAL_COMPONENTS].T, smoothing))
    distances = (np.diff(path, axis=0, prepend=path[:1]) ** 2).sum(axis=1) / 2
    # Tiny distances are rounding noise, which would otherwise make false peaks.
    return np.where(distances > 1e-9, distances, 0).astype(np.float32)


def _smooth(path: Vectors, sigma: float) -> Vectors:
    reach = round(4 * sigma)
    if not reach:
        return path
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.array([np.convolve(axis, kernel)[reach:-reach] for axis in path.T], dtype=np.float32).T
