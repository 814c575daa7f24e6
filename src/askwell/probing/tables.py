"""The report as tables, which the terminal and the page both draw. Scores are in percent here."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from askwell.embeddings.specs import AVERAGE
from askwell.metrics.intervals import Interval
from askwell.probing.recommending import rounded
from askwell.probing.report import Delta, ProbeReport
from askwell.probing.scoring import excludes_zero

_FULL_COLOUR = 0.05  # a difference of five points gets the deepest shade


@dataclass(frozen=True)
class Figure:
    text: str
    interval: str = ""
    heat: float | None = None
    """From -1 to 1."""
    bold: bool = False


@dataclass(frozen=True)
class FigureTable:
    title: str
    note: str
    columns: list[str]
    rows: list[tuple[str, list[Figure]]]
    signed: bool = False
    """Whether heat stands for gain and loss, and not for rank."""


def report_tables(report: ProbeReport) -> list[FigureTable]:
    """Those of Schneider et al. (2020), Tables 5, 4 and 6, and then the search and the costs."""
    label = _labeller(report)
    makers = (_accuracies, _verdicts, _deltas, _search, _costs)
    return [table for table in (make(report, label) for make in makers) if table.rows]


def _labeller(report: ProbeReport) -> Callable[[str], str]:
    """Shortens each part to its last path element, where that tells it from the others."""
    parts = {each.embedding: each.parts for each in report.summaries}
    short = {part: PurePath(part).name or part for each in parts.values() for part in each}
    uses = Counter(short.values())
    short = {part: name if uses[name] == 1 else part for part, name in short.items()}
    return lambda name: (
        (AVERAGE if name.startswith(AVERAGE) else "") + "+".join(map(short.__getitem__, parts[name]))
    )


def _columns(report: ProbeReport) -> list[str]:
    return [task.task for task in report.tasks] + (["Mean"] if len(report.tasks) > 1 else [])


def _accuracies(report: ProbeReport, label: Callable[[str], str]) -> FigureTable:
    cells = {(each.task, each.embedding): each for each in (*report.results, *report.other_results)}
    columns = [[cells[task.task, each.embedding] for each in report.summaries] for task in report.tasks]
    scores = [[(each.accuracy, each.interval) for each in column] for column in columns]
    floors = [task.majority for task in report.tasks]
    if len(floors) > 1:
        scores.append([(each.accuracy, each.interval) for each in report.summaries])
        floors.append(sum(floors) / len(floors))
    figures = []
    for column, floor in zip(scores, floors, strict=True):
        top = max(accuracy for accuracy, _ in column)
        span = max(top - floor, _FULL_COLOUR)
        figures.append(
            [
                # Squared, to tell apart the scores near the top, where the interest lies.
                Figure(_percent(score), _range(interval), max(0, (score - floor) / span) ** 2, score == top)
                for score, interval in column
            ]
        )
    rows = [
        (label(each.embedding), [column[row] for column in figures])
        for row, each in enumerate(report.summaries)
    ]
    rows.append(("commonest label", [Figure(_percent(floor)) for floor in floors]))
    note = "Test accuracy in percent, with its 95% interval. The best of each column is bold."
    return FigureTable("Accuracy", note, _columns(report), rows)


def _verdicts(report: ProbeReport, label: Callable[[str], str]) -> FigureTable:
    rows = []
    for each in report.summaries:
        if each.verdicts:
            figures = [
                Figure(str(count), heat=count / len(report.tasks) * (1 if kind.endswith("gain") else -1))
                for kind, count in each.verdicts.items()
            ]
            clear = [c.verdict for c in report.comparisons if c.embedding == each.embedding and c.clear]
            figures += [Figure(str(sum(kind.endswith(end) for kind in clear))) for end in ("gain", "loss")]
            rows.append((label(each.embedding), figures))
    note = (
        "Tasks on which a combination beats its best part or does not. Strong is more than one point. "
        "Clear means that the paired interval excludes 0."
    )
    columns = ["Strong +", "Minor +", "Minor −", "Strong −", "Clear +", "Clear −"]
    return FigureTable("Gains and losses", note, columns, rows, signed=True)


def _deltas(report: ProbeReport, label: Callable[[str], str]) -> FigureTable:
    rows = []
    for each in report.summaries:
        columns = [found.deltas for found in report.comparisons if found.embedding == each.embedding]
        columns += [each.deltas] if len(report.tasks) > 1 else []
        for deltas in zip(*columns, strict=True):
            rows.append(
                (f"{label(each.embedding)} vs {label(deltas[0].part)}", list(map(_difference, deltas)))
            )
    note = (
        "A combination's accuracy less that of each part, in points. * marks a paired 95% interval without 0."
    )
    return FigureTable("Differences from each part", note, _columns(report), rows, signed=True)


def _difference(delta: Delta) -> Figure:
    clear = excludes_zero(delta.interval)
    heat = max(-1.0, min(1.0, delta.delta / _FULL_COLOUR))
    return Figure(_percent(delta.delta, "+") + "*" * clear, _range(delta.interval, "+"), heat, clear)


def _search(report: ProbeReport, label: Callable[[str], str]) -> FigureTable:
    rows = [
        (
            f"{each.task}: {label(each.embedding)}",
            [Figure(_percent(each.dev_accuracy)), Figure(_percent(each.accuracy), _range(each.interval))],
        )
        for each in report.search
    ]
    note = "The best embedding on dev. With nested folds, each outer fold is scored on its own choice."
    return FigureTable("Search", note, ["Dev", "Test"], rows)


def _costs(report: ProbeReport, label: Callable[[str], str]) -> FigureTable:
    rows = []
    for each in report.summaries:
        speed = rounded(each.texts_per_second) if each.texts_per_second else "unknown"
        chosen = each.embedding == report.recommendation.embedding
        texts = (_percent(each.dev_accuracy), f"{each.dimension:,}", speed)
        rows.append((label(each.embedding), [Figure(text, bold=chosen) for text in texts]))
    note = "What the recommendation weighs. Speed is timed on a few texts of each task, without the cache."
    return FigureTable("Size and speed", note, ["Dev accuracy", "Dimensions", "Texts a second"], rows)


def _percent(fraction: float, sign: str = "") -> str:
    return f"{100 * fraction:{sign}.1f}"


def _range(interval: Interval, sign: str = "") -> str:
    return f"{_percent(interval.low, sign)} to {_percent(interval.high, sign)}"
