"""How the pair commands show their results."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table

from askwell.cli.output import err, out, print_json, printable
from askwell.metrics.intervals import Interval
from askwell.pairs.combining import EnsembleResult

if TYPE_CHECKING:
    from askwell.training.pair_run import TrainingResult


def is_first_process() -> bool:
    """Under `accelerate launch` every process runs the command, and one of them speaks."""
    return os.environ.get("RANK", "0") == "0"


def remark(message: str) -> None:
    if is_first_process():
        err.print(printable(message), soft_wrap=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, title in enumerate(header):
        table.add_column(printable(title), justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    out.print(table)


def print_scores(scores: Mapping[str, float], intervals: Mapping[str, Interval], baseline: float) -> None:
    rows = [
        (name, f"{value:.3f}", f"{intervals[name].low:.3f} to {intervals[name].high:.3f}")
        for name, value in scores.items()
    ]
    print_table(("Score", "Value", "95% interval"), [*rows, ("majority baseline", f"{baseline:.3f}", "")])


def print_model(result: "TrainingResult | EnsembleResult", as_json: bool) -> None:
    if not is_first_process():
        return
    if as_json:
        print_json(result)
        return
    if isinstance(result, EnsembleResult):
        what = f"{result.members} members"
    else:
        what = f"epoch {result.best_epoch}" if result.epochs else "the model"
    out.print(printable(f"Saved {what} in {result.folder}"), soft_wrap=True)
    if result.dev:
        out.print(f"On {result.dev.pairs:,} dev pairs:")
        print_scores(result.dev.scores, result.dev.intervals, result.dev.majority_baseline)
