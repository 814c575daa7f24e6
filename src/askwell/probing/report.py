"""From the grid's predictions to accuracies, paired differences and a choice. All scores are fractions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from askwell.metrics.intervals import RESAMPLES, Interval, draw_groups, percentile_interval
from askwell.probing.cells import Outcome
from askwell.probing.splits import Plan

Verdict = Literal["strong_gain", "minor_gain", "minor_loss", "strong_loss"]
Draws = NDArray[np.float64]
"""An accuracy on the test rows, followed by its value on each of their resamples."""

POINT = 0.01


@dataclass(frozen=True)
class TaskRun:
    name: str
    plan: Plan
    outcomes: Mapping[str, Outcome]
    widths: Mapping[str, int]
    seconds_per_text: Mapping[str, float | None]
    notices: Sequence[str]


@dataclass(frozen=True)
class TaskSummary:
    task: str
    protocol: str
    classes: tuple[str, ...]
    samples: int
    test_samples: int
    majority: float
    """The accuracy of always giving the commonest training label."""


@dataclass(frozen=True)
class Result:
    task: str
    embedding: str
    accuracy: float
    interval: Interval
    dev_accuracy: float
    f1: float | None
    """Of the second of two classes."""
    penalties: list[float]
    """C or the weight decay, as chosen: one for each outer fold, or one in all."""


@dataclass(frozen=True)
class Delta:
    part: str
    delta: float
    interval: Interval
    """Paired: the combination and its part are scored on the same resamples."""


@dataclass(frozen=True)
class Comparison:
    """A combination against its parts, on one task."""

    task: str
    embedding: str
    verdict: Verdict
    clear: bool
    """Whether the interval against the best part lies on one side of 0."""
    deltas: list[Delta]


@dataclass(frozen=True)
class Summary:
    """One embedding over all tasks. Accuracies are macro means."""

    embedding: str
    parts: list[str]
    accuracy: float
    interval: Interval
    dev_accuracy: float
    dimension: int
    texts_per_second: float | None
    verdicts: dict[Verdict, int]
    deltas: list[Delta]


@dataclass(frozen=True)
class Choice:
    """The result of a search on one task."""

    task: str
    embedding: str
    dev_accuracy: float
    accuracy: float
    """With nested folds, each outer fold is scored by the embedding that its own inner folds chose."""
    interval: Interval


@dataclass(frozen=True)
class Recommendation:
    embedding: str
    most_accurate: str
    text: str


@dataclass(frozen=True)
class ProbeReport:
    results: list[Result]
    """The cells that were asked for."""
    other_results: list[Result]
    """The parts of combinations, and the candidates of a search."""
    comparisons: list[Comparison]
    summaries: list[Summary]
    search: list[Choice]
    recommendation: Recommendation
    tasks: list[TaskSummary]
    classifier: str
    folds: int
    notices: list[str]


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


def recommend(summaries: Sequence[Summary], majority: float) -> Recommendation:
    """The cheapest embedding within a point of the best on dev. Test scores are quoted and never choose."""
    best = max(summaries, key=lambda each: each.dev_accuracy)
    close = [each for each in summaries if best.dev_accuracy - each.dev_accuracy <= POINT]
    # Timings are rough, so only a factor of two counts. Unknown speeds count against nobody.
    fastest = max(each.texts_per_second or 0 for each in close)
    quick = [each for each in close if (each.texts_per_second or fastest) >= fastest / 2]
    pick = min(quick, key=lambda each: (each.dimension, -each.dev_accuracy))

    if len(summaries) == 1:
        text = f"Only {pick.embedding} ({_cost(pick)}) was probed. Give more embeddings to compare it with."
    elif pick is not best:
        text = (
            f"Use {pick.embedding} ({_cost(pick)}). On dev it is only {_gap(best, pick)} behind the most "
            f"accurate, {best.embedding}, which costs more ({_cost(best)})."
        )
    else:
        second = max((each for each in summaries if each is not best), key=lambda each: each.dev_accuracy)
        text = (
            f"Use {pick.embedding} ({_cost(pick)}). It is the most accurate on dev, {_gap(best, second)} "
            f"ahead of {second.embedding} ({_cost(second)})."
        )
    scores = f"Its test accuracy is {pick.accuracy:.1%}, against {majority:.1%} for the commonest label."
    if pick.interval.low <= majority:
        text = f"No embedding clearly beats guessing. The best buy is {pick.embedding} ({_cost(pick)})."
    return Recommendation(pick.embedding, best.embedding, f"{text} {scores}")


def _cost(summary: Summary) -> str:
    speed = summary.texts_per_second
    return f"{summary.dimension:,} dimensions" + (f", about {rounded(speed)} texts a second" if speed else "")


def rounded(speed: float) -> str:
    """To two digits, which is all that a short timing knows."""
    return f"{float(f'{speed:.2g}'):,.10g}"


def _gap(better: Summary, worse: Summary) -> str:
    return f"{(better.dev_accuracy - worse.dev_accuracy) / POINT:.1f} points"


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


def _compare(task: str, name: str, deltas: list[Delta]) -> Comparison:
    least = min(deltas, key=lambda each: each.delta)
    return Comparison(task, name, verdict(least.delta), excludes_zero(least.interval), deltas)


def excludes_zero(interval: Interval) -> bool:
    return interval.low > 0 or interval.high < 0


def _summarise(
    name: str,
    parts: list[str],
    runs: Sequence[TaskRun],
    macro: Mapping[str, Draws],
    comparisons: Sequence[Comparison],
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
