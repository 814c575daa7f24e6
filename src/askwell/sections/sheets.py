"""The sheet on which people check a sample of transferred labels, and what two such sheets show."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell.errors import InputError
from askwell.formats.jats import LEVELS
from askwell.formats.tables import Row, Table, read_table, write_table
from askwell.formats.values import label_key, parse_yes_or_no
from askwell.metrics.intervals import bootstrap
from askwell.records import Document, Skipped
from askwell.sections.evaluation import Score, score_of

_COLUMNS = ("article", "section", "title", "heading", "excerpt", "label", "correct")
_EXCERPT = 300
_VERDICTS = {"correct": True, "right": True, "incorrect": False, "wrong": False}


@dataclass(frozen=True)
class SheetReport:
    """All shares are of the sections that have a verdict in both sheets."""

    sections: int
    articles: int
    left_out: int
    """Sections with a verdict in only one sheet, or in neither."""
    correct_first: Score
    correct_second: Score
    correct_both: Score
    agreement: Score
    kappa: Score | None
    """Cohen's kappa. It is undefined where both gave one and the same verdict throughout."""
    skipped: tuple[Skipped, ...]
    """A workbook's sheets that were not read."""


def write_sheet(path: Path, documents: Iterable[Document]) -> None:
    write_table(path, _COLUMNS, (row for document in documents for row in _rows(document)))


def compare_sheets(first: str | Path, second: str | Path) -> SheetReport:
    """Measure how correct a data set's labels are, and how well two people who checked them agree.

    Args:
        first: A copy of the check.csv of `build_sections`, with yes or no in the column "correct".
        second: Another copy, filled in by someone else.

    Returns:
        The share of correct labels by each sheet and by both, the agreement and Cohen's kappa, with 95%
        intervals. Only the sections with a verdict in both sheets count.

    Raises:
        InputError: The two are the same file, differ in a label, or have no verdict on a common section.

    Example:
        >>> report = askwell.compare_sheets("check-1.csv", "check-2.csv")
        >>> correct, agreement = report.correct_both.value, report.agreement.value
    """
    if Path(first).resolve() == Path(second).resolve():
        raise InputError(f"Both sheets are {first}. Give two copies that different people filled in.")
    tables = [read_table(path, expect=_COLUMNS) for path in (first, second)]
    one, other = map(_read_verdicts, tables)
    by_article: dict[str, list[tuple[bool, bool]]] = {}
    for key in sorted(one.keys() & other.keys()):
        (label, verdict), (other_label, other_verdict) = one[key], other[key]
        if label != other_label:
            raise InputError(
                f"Section {key[1]} of {key[0]} is '{label}' in one sheet and '{other_label}' in the other. "
                "Give two copies of the same sheet, with the labels unchanged."
            )
        if verdict is not None and other_verdict is not None:
            by_article.setdefault(key[0], []).append((verdict, other_verdict))
    if not by_article:
        raise InputError("No section is judged in both sheets. Write yes or no in their column 'correct'.")
    articles = list(by_article.values())
    verdicts = np.array([pair for pairs in articles for pair in pairs])
    groups = [number for number, pairs in enumerate(articles) for _ in pairs]
    kappa = _kappa(verdicts)
    return SheetReport(
        sections=len(verdicts),
        articles=len(articles),
        left_out=len(one.keys() | other.keys()) - len(verdicts),
        correct_first=score_of([[a for a, _ in pairs] for pairs in articles]),
        correct_second=score_of([[b for _, b in pairs] for pairs in articles]),
        correct_both=score_of([[a and b for a, b in pairs] for pairs in articles]),
        agreement=score_of([[a == b for a, b in pairs] for pairs in articles]),
        kappa=None
        if np.isnan(kappa)
        else Score(kappa, bootstrap(lambda rows: _kappa(verdicts[rows]), groups)),
        skipped=tuple(sheet for table in tables for sheet in table.skipped),
    )


def read_verdict(row: Row, column: str) -> bool | None:
    """Yes or no, in any usual spelling; None for an empty cell."""
    verdict = _VERDICTS.get(label_key(row[column]), parse_yes_or_no(row[column]))
    if row[column] and verdict is None:
        raise InputError(f"{row.where} has '{row[column]}' under '{column}'. Write yes or no, or nothing.")
    return verdict


def _rows(document: Document) -> Iterator[dict[str, object]]:
    """Subsections that share their parent's label share its row."""
    labelled = (section for section in document.sections if section.label)
    runs = groupby(labelled, lambda section: (section.heading.split(LEVELS)[0], section.label))
    for number, (_, (first, *_)) in enumerate(runs, start=1):
        excerpt = " ".join(first.text.split())
        excerpt = excerpt if len(excerpt) <= _EXCERPT else excerpt[:_EXCERPT] + "…"
        cells = (document.id, number, document.title, first.heading, excerpt, first.label, "")
        yield dict(zip(_COLUMNS, cells, strict=True))


def _read_verdicts(table: Table) -> dict[tuple[str, str], tuple[str, bool | None]]:
    article, section, label, correct = (
        table.require([name]) for name in ("article", "section", "label", "correct")
    )
    verdicts: dict[tuple[str, str], tuple[str, bool | None]] = {}
    for row in table.rows:
        if not row[label] and not row[correct]:  # a note or a total
            continue
        entry = (row[label].casefold(), read_verdict(row, correct))
        if verdicts.setdefault((row[article], row[section].removesuffix(".0")), entry) != entry:
            raise InputError(f"{row.where} judges section {row[section]} of {row[article]} again. Keep one.")
    return verdicts


def _kappa(verdicts: NDArray[np.bool_]) -> float:
    first, second = verdicts.mean(axis=0)
    chance = first * second + (1 - first) * (1 - second)
    observed = np.mean(verdicts[:, 0] == verdicts[:, 1])
    return float("nan") if chance == 1 else float((observed - chance) / (1 - chance))
