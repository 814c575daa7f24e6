"""How often the library answers, and how often that helps, over time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Literal, get_args

from askwell.errors import InputError
from askwell.storage.journal import open_journal
from askwell.storage.store import require_library

Span = Literal["day", "week", "month"]
_MOST_PERIODS = 1000


@dataclass(frozen=True)
class Period:
    start: str
    """Its first day, in UTC. A week starts on Monday."""
    asked: int
    answered: int
    suggestions: int
    no_answer: int
    helpful: int
    unhelpful: int
    answer_rate: float | None
    helpfulness: float | None
    """The share of ratings that say it helped."""


@dataclass(frozen=True)
class Trends:
    total: Period
    """All the periods together."""
    periods: tuple[Period, ...]
    """Oldest first, up to the present one."""


def read_trends(library_path: Path, by: Span = "week", periods: int = 12) -> Trends:
    if by not in get_args(Span) or not 1 <= periods <= _MOST_PERIODS:
        raise InputError(
            f"Trends go by day, week or month, for 1 to {_MOST_PERIODS:,} periods. Choose those."
        )
    require_library(library_path)
    starts = [_start(datetime.now(UTC).date(), by)]
    while len(starts) < periods:
        starts.insert(0, _start(starts[0] - timedelta(days=1), by))
    counts: dict[date, Counter[str]] = defaultdict(Counter)
    with open_journal(library_path) as journal:
        for day, name, count in journal.execute("SELECT * FROM counts WHERE day >= ?", (str(starts[0]),)):
            counts[_start(date.fromisoformat(day), by)][name] += count
    total = sum((counts[start] for start in starts), Counter[str]())
    return Trends(_period(starts[0], total), tuple(_period(start, counts[start]) for start in starts))


def _start(day: date, by: Span) -> date:
    return day - timedelta(days={"day": 0, "week": day.weekday(), "month": day.day - 1}[by])


def _period(start: date, counts: Counter[str]) -> Period:
    asked = counts["answered"] + counts["suggestions"] + counts["no_answer"]
    ratings = counts["helpful"] + counts["unhelpful"]
    return Period(
        start=str(start),
        asked=asked,
        answered=counts["answered"],
        suggestions=counts["suggestions"],
        no_answer=counts["no_answer"],
        helpful=counts["helpful"],
        unhelpful=counts["unhelpful"],
        answer_rate=counts["answered"] / asked if asked else None,
        helpfulness=counts["helpful"] / ratings if ratings else None,
    )
