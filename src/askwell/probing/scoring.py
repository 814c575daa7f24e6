"""From the grid's predictions to accuracies, paired differences and their intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from askwell.metrics.intervals import RESAMPLES, Interval, draw_groups, percentile_interval
from askwell.probing.cells import Outcome
from askwell.probing.recommending import recommend
from askwell.probing.report import (
    POINT,
    Choice,
    Delta,
    PartsComparison,
    ProbeReport,
    Result,
    Summary,
    TaskSummary,
    Verdict,
)
from askwell.probing.splits import ScoringPlan

Draws = NDArray[np.float64]
"""An accuracy on the test rows, followed by its value on each of their resamples."""


@dataclass(frozen=True)
class TaskRun:
    name: str
    plan: ScoringPlan
    outcomes: Mapping[str, Outcome]
    widths: Mapping[str, int]
    seconds_per_text: Mapping[str, float | None]
    notices: Sequence[str]


def build_report(
    runs: Sequence[TaskRun],
    recipes: Mapping[str, list[str]],
    asked: Sequence[str],
    *,
    classifier: str,
    folds: int,
    search: bool,
) -> ProbeReport:
    results, others, comparisons, choices = [], [], [], []
    macro = {name: np.zeros(1 + RESAMPLES) for name in recipes}
    for run in runs:
        gold = run.plan.labels[run.plan.test]
        predictions = [run.outcomes[name].predictions for name in recipes]
        *rows, searched = _resample(
            np.array([*predictions, _searched_predictions(run, recipes)]) == gold, run
        )
        draws = dict(zip(recipes, rows, strict=True))
        results += [_result(run, name, draws[name]) for name in asked]
        others += [_result(run, name, draws[name]) for name in recipes if name not in asked]
        for name, parts in recipes.items():
            macro[name] += draws[name] / len(runs)
            if len(parts) > 1:
                comparisons.append(_compare(run.name, name, _deltas(name, parts, draws)))
        if search:
            best = max(recipes, key=lambda name: _dev(run, name))
            choices.append(Choice(run.name, best, _dev(run, best), float(searched[0]), _interval(searched)))
    summaries = [_summarise(name, parts, runs, macro, comparisons) for name, parts in recipes.items()]
    tasks = [_describe(run) for run in runs]
    advice = recommend(summaries, float(np.mean([task.majority for task in tasks])))
    notices = [notice for run in runs for notice in run.notices]
    return ProbeReport(
        results, others, comparisons, summaries, choices, advice, tasks, classifier, folds, notices
    )


def verdict(delta: float) -> Verdict:
    """The class, after Schneider et al. (2020), of a combination that leads its best part by `delta`."""
    delta = round(delta, 9)  # so that exactly one point is minor, whatever the rounding
    if delta > 0:
        return "strong_gain" if delta > POINT else "minor_gain"
    return "strong_loss" if delta < -POINT else "minor_loss"


def _resample(correct: NDArray[np.bool_], run: TaskRun) -> list[Draws]:
    """A bootstrap over groups. One set of resamples serves all rows, so any difference is paired."""
    _, groups = np.unique(run.plan.groups[run.plan.test], return_inverse=True)
    totals = np.array([np.bincount(groups, row) for row in (*correct, np.ones(len(groups)))])
    count = totals.shape[1]
    sums = [totals.sum(axis=1)]
    sums += [totals @ np.bincount(drawn, minlength=count) for drawn in draw_groups(count, [0, count])]
    *hits, sizes = np.transpose(sums)
    return [row / sizes for row in hits]


def _interval(draws: Draws) -> Interval:
    return percentile_interval(draws[1:])


def _dev(run: TaskRun, name: str) -> float:
    return float(np.mean(run.outcomes[name].dev_accuracies))


def _searched_predictions(run: TaskRun, names: Mapping[str, object]) -> list[int]:
    """Each round's predictions, from the embedding that did best on that round's own dev rows."""
    predictions: list[int] = []
    for number, fits in enumerate(run.plan.rounds):
        best = max(names, key=lambda name: run.outcomes[name].dev_accuracies[number])
        predictions += run.outcomes[best].predictions[len(predictions) :][: len(fits[-1].test)]
    return predictions


def _result(run: TaskRun, name: str, draws: Draws) -> Result:
    outcome, f1 = run.outcomes[name], None
    if len(run.plan.classes) == 2:
        gold, given = run.plan.labels[run.plan.test], np.array(outcome.predictions)
        f1 = float(2 * (gold & given).sum() / max(1, gold.sum() + given.sum()))
    return Result(run.name, name, float(draws[0]), _interval(draws), _dev(run, name), f1, outcome.penalties)


def _deltas(name: str, parts: Sequence[str], draws: Mapping[str, Draws]) -> list[Delta]:
    differences = {part: draws[name] - draws[part] for part in parts if len(parts) > 1}
    return [Delta(part, float(each[0]), _interval(each)) for part, each in differences.items()]


def _compare(task: str, name: str, deltas: list[Delta]) -> PartsComparison:
    least = min(deltas, key=lambda each: each.delta)
    return PartsComparison(task, name, verdict(least.delta), excludes_zero(least.interval), deltas)


def excludes_zero(interval: Interval) -> bool:
    return interval.low > 0 or interval.high < 0


def _summarise(
    name: str,
    parts: list[str],
    runs: Sequence[TaskRun],
    macro: Mapping[str, Draws],
    comparisons: Sequence[PartsComparison],
) -> Summary:
    times = [run.seconds_per_text[part] for run in runs for part in set(parts)]
    known = [seconds for seconds in times if seconds is not None]
    verdicts = [each.verdict for each in comparisons if each.embedding == name]
    return Summary(
        embedding=name,
        parts=parts,
        accuracy=float(macro[name][0]),
        interval=_interval(macro[name]),
        dev_accuracy=float(np.mean([_dev(run, name) for run in runs])),
        dimension=max(run.widths[name] for run in runs),
        texts_per_second=len(runs) / sum(known) if known == times else None,
        verdicts={kind: verdicts.count(kind) for kind in get_args(Verdict) if verdicts},
        deltas=_deltas(name, parts, macro),
    )


def _describe(run: TaskRun) -> TaskSummary:
    labels, finals = run.plan.labels, [fits[-1] for fits in run.plan.rounds]
    hits = sum((labels[fit.test] == np.bincount(labels[fit.train]).argmax()).sum() for fit in finals)
    tested = len(run.plan.test)
    return TaskSummary(
        run.name, run.plan.protocol, run.plan.classes, len(labels), tested, float(hits / tested)
    )
