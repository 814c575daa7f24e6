"""What the commands that read a corpus of documents share."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from askwell.cli.output import notice, out, printable
from askwell.errors import InputError
from askwell.records import Document, Skipped
from askwell.sections.corpora import UNREADABLE, read_documents
from askwell.sections.evaluation import Score

Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides the splits and the training.")]
KeepBoilerplate = Annotated[
    bool, typer.Option("--keep-boilerplate", help="Keep stock sentences and questions that open a section.")
]


def documents_in(paths: list[Path], *, allow_none: bool = False) -> list[Document]:
    """All documents under `paths`, with a notice for each kind of file that was skipped."""
    skipped: list[Skipped] = []
    documents = list(read_documents(paths, on_skip=skipped.append))
    if not documents and not allow_none:
        broken = (item.where for item in skipped if item.reason == UNREADABLE)
        raise InputError(next(broken, f"There is no text in {', '.join(map(str, paths))}. Check the path."))
    report_skipped(skipped)
    return documents


def report_skipped(skipped: Sequence[Skipped]) -> None:
    first = {item.reason: item.where for item in reversed(skipped)}
    for reason, count in Counter(item.reason for item in skipped).items():
        notice(f"Skipped {count:,} ({reason}). The first: {first[reason]}")


def print_scores(*scores: tuple[str, Score]) -> None:
    table = Table("", box=None, pad_edge=False)
    table.add_column("Score", justify="right")
    table.add_column("95% interval", justify="right")
    for name, score in scores:
        table.add_row(Text(printable(name)), f"{score.value:.1%}", interval_of(score))
    out.print(table)


def interval_of(score: Score) -> str:
    return f"{score.interval.low:.1%} to {score.interval.high:.1%}"
