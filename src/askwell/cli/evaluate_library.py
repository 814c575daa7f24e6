"""`askwell evaluate --library`."""

from pathlib import Path

from rich.table import Table

from askwell.cli.output import notice, out, print_json, progress_bar
from askwell.library import Library
from askwell.review.evaluation import evaluate_library

_NAMES = {
    "mean_grade": "Mean grade of the first answer",
    "p_at_1": "P@1",
    "mrr": "MRR@10",
    "ndcg": "nDCG@10",
    "unjudged": "First answers without a judgement",
    "coverage": "Coverage: messages answered",
    "precision": "Precision of those answers",
}


def report_library(library_path: Path, gold: Path, threshold: float | None, as_json: bool) -> None:
    with progress_bar() as progress:
        scores = evaluate_library(Library(library_path), gold, threshold=threshold, progress=progress)
    for message in scores.notices:
        notice(message)
    if as_json:
        print_json(scores)
        return
    table = Table(f"{scores.queries:,} messages", "Score", "95% interval", box=None, pad_edge=False)
    for field, name in _NAMES.items():
        if interval := scores.intervals.get(field):
            table.add_row(name, f"{getattr(scores, field):.3f}", f"{interval.low:.3f} to {interval.high:.3f}")
        else:
            table.add_row(name, "-", "nothing was answered")
    out.print(table)
    out.print(
        f"\nGrades from {scores.relevant_from} count as correct. "
        f"The best possible mean grade is {scores.best_mean_grade:.3f}.",
        style="dim",
    )
