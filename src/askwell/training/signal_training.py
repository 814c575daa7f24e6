"""Training a model over signals. The encoders run once and stay frozen; fitting takes seconds."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from askwell.errors import InputError
from askwell.files import atomic_folder
from askwell.metrics.calibration import Floats
from askwell.notices import Notify
from askwell.pairs.cards import DevFigures, write_card
from askwell.pairs.context import CONTEXTS, Context, in_context
from askwell.pairs.decoding import fit_group_threshold, rows_by_group
from askwell.pairs.inspection import DataReport, inspect_pairs
from askwell.pairs.models import texts_of
from askwell.pairs.predictions import batches
from askwell.pairs.scorers import Filter, Ranker
from askwell.pairs.signal_model import SIGNALS_KIND, Scorers, SignalModel, save_scorers
from askwell.pairs.signals import FeatureExtractor, PairFeatures
from askwell.pairs.tasks import PairTask, group_of, question_of
from askwell.progress import Progress
from askwell.records import Pair
from askwell.runtime.hub import DEFAULT_ENCODER, DEFAULT_JUDGE
from askwell.runtime.manifest import write_manifest
from askwell.training.pair_data import TaskData
from askwell.training.pair_run import TrainingResult
from askwell.training.settings import TrainingSettings

# Soft targets mix the binary label with the scaled grade, since a grade near the cut-off is less certain.
_GRADE_WEIGHT = 0.4
_MAX_SORTED_SHARE, _MIN_QUESTIONS = 0.9, 10


def report_on(data: TaskData) -> DataReport:
    if len(data.task.labels) != 2:
        raise InputError(
            f"--architecture signals needs grades or two labels, and {data.name} has "
            f"{', '.join(data.task.labels)}. Choose another architecture."
        )
    # Nothing is cut at a number of tokens: every answer is searched whole.
    tokens = [(1, 1)] * (len(data.train) + len(data.dev))
    return inspect_pairs(
        data.name, data.task, data.train, data.dev, held_out=data.held_out, tokens=tokens, max_tokens=0
    )


def train_signal_model(
    data: TaskData, settings: TrainingSettings, out: str | Path, progress: Progress, notify: Notify
) -> TrainingResult:
    task, report, extractor = data.task, report_on(data), FeatureExtractor("int8")
    for line in report.lines():
        notify(line)
    _check_context(data, settings.context, notify)
    pairs = [*data.train, *data.dev]
    features = _extract(extractor, pairs, progress)
    train, dev = features[: len(data.train)], features[len(data.train) :]

    scorers, final = {}, {}
    for context in CONTEXTS[: CONTEXTS.index(settings.context) + 1]:
        fitted = fit_scorers(data.train, train, task, context, settings.seed)
        held, seen = _with_context(data.dev, dev, context)
        chosen = fitted.filter.calibrated(seen, task.classes(held)) if held else fitted.filter
        scorers[context] = final[context] = replace(fitted, filter=chosen)
        if settings.retrain:
            again = fit_scorers(pairs, features, task, context, settings.seed)
            final[context] = replace(
                again, filter=again.filter.calibrated(seen, task.classes(held)) if held else again.filter
            )
    outputs = SignalModel(extractor, task, scorers, settings.context).run_on_features(
        dev, [p.first for p in data.dev]
    )
    figures = DevFigures.measure(outputs, data.dev, task)
    groups = list(map(group_of, data.dev))
    manifest = {
        "task": asdict(task),
        "regression": True,
        "context": settings.context,
        "group_threshold": fit_group_threshold(outputs.probabilities, groups, task.classes(data.dev)),
        "dev": asdict(figures),
        "training": {
            "data": [data.name],
            "settings": {"encoder": None, "tokenizer": None} | _facts(settings),
        },
    }
    lines = report.lines(with_rows=False)
    lines += ["Retrained with the dev pairs. The figures are from the run before that."] * settings.retrain
    with atomic_folder(out) as draft:
        save_scorers(draft, final)
        write_manifest(draft, SIGNALS_KIND, manifest)
        networks = {"reads with": f"{DEFAULT_ENCODER}, {DEFAULT_JUDGE}"}
        write_card(draft, task, _facts(settings) | networks, figures, lines)
    return TrainingResult(Path(out), task, settings, [report], [], 0, figures)


def fit_scorers(
    pairs: Sequence[Pair], features: Sequence[PairFeatures], task: PairTask, context: Context, seed: int
) -> Scorers:
    pairs, features = _with_context(pairs, features, context)
    good = task.classes(pairs)
    rankings = [
        sorted(rows, key=lambda row: pairs[row].rank or 0)
        for rows in rows_by_group(map(question_of, pairs)).values()
        if all(pairs[row].rank for row in rows) and good[rows].sum() > 1
    ]
    ranker = Ranker.fit(features, rankings, good) if rankings else None
    return Scorers(Filter.fit(features, _soft_targets(pairs, task), seed), ranker)


def _extract(extractor: FeatureExtractor, pairs: Sequence[Pair], progress: Progress) -> list[PairFeatures]:
    found: dict[int, PairFeatures] = {}
    for rows in batches(pairs):
        progress("Reading", len(found), len(pairs))
        found |= zip(rows, extractor.extract(texts_of([pairs[row] for row in rows])), strict=True)
    progress("Reading", len(pairs), len(pairs))
    return [found[row] for row in range(len(pairs))]


def _with_context(
    pairs: Sequence[Pair], features: Sequence[PairFeatures], context: Context
) -> tuple[list[Pair], list[PairFeatures]]:
    """The pairs that this context's scorers would get, each question's together."""
    groups = rows_by_group(pair.first for pair in pairs).values()
    kept = [rows for rows in groups if context == "none" or len(rows) > 1]
    return (
        [pairs[row] for rows in kept for row in rows],
        [found for rows in kept for found in in_context([features[row] for row in rows], context)],
    )


def _soft_targets(pairs: Sequence[Pair], task: PairTask) -> Floats:
    grades = task.relevance([replace(pair, rank=None) for pair in pairs])
    scaled_grades = (grades - grades.min()) / (np.ptp(grades) or 1)
    return np.asarray((1 - _GRADE_WEIGHT) * task.classes(pairs) + _GRADE_WEIGHT * scaled_grades)


def _check_context(data: TaskData, context: Context, notify: Notify) -> None:
    good = data.task.classes(data.train)
    groups = [good[rows] for rows in rows_by_group(pair.first for pair in data.train).values()]
    mixed = [classes for classes in groups if len(set(classes)) > 1]
    if context != "none" and not mixed:
        raise InputError(
            f"No question of {data.name} has both a good and a bad answer to compare. Drop --context."
        )
    is_sorted = [all(above >= below for above, below in pairwise(classes)) for classes in mixed]
    if context == "order" and len(mixed) >= _MIN_QUESTIONS and np.mean(is_sorted) > _MAX_SORTED_SHARE:
        notify(
            f"{data.name} nearly always lists the good answers first. If it was sorted by its labels, "
            "the model will learn only that: use --context answers."
        )


def _facts(settings: TrainingSettings) -> dict[str, object]:
    return {name: getattr(settings, name) for name in ("architecture", "context", "limit", "retrain", "seed")}
