"""Review dates, however a source names and writes them, as `review_by` and `reviewed` in ISO form."""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from pathlib import Path

from askwell.records import Entry, Skipped

_NAMES = {
    "review_by": re.compile(
        r"(date(of|for))?(next)?(review|revision)(by|due|dueby|dueon)(date)?|(date(of|for))?nextreview(date|on)?"
        r"|reviewdate|dateforreview|dueforreview|tobereviewed(by|on)?"
    ),
    "reviewed": re.compile(
        r"(date|page)?(last)?reviewed(on|at|date)?|(dateof)?lastreview(date)?|medicallyreviewedon"
    ),
}
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name: number for number, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])
} | {"sept": 9}
_NOISE = re.compile(
    r"(?<=\d)(st|nd|rd|th)\b|\bof\b|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|[t ]\d\d?:\d\d.*", re.DOTALL
)
_NO_DATE = {"", "-", "n/a", "na", "none", "yes", "no", "true", "false"}
_MONTH = rf"(?:{'|'.join(_MONTH_NUMBERS)})\b\.?"
_STATEMENT = re.compile(
    # A label opens its line or sentence, which "Your next review is on…" does not.
    r"(?:^|(?<=[.|•;,(\t\d]))[ *_#>-]{0,6}(?:(?:this )?(?:page|leaflet|content|information) (?:was )?)?"
    r"(?P<label>(?:(?:date|of|for|next|last|medically) ){0,3}review(?:ed)?(?: (?:date|due|by|on)){0,2})"
    r"[\s:|*_–-]{1,8}"
    rf"(?P<date>(?:\d\d?(?:st|nd|rd|th)?[ -])?{_MONTH}[ -](?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}"
    r"|\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?/\d{4}|20\d\d(?:-\d\d)?)",
    re.IGNORECASE | re.MULTILINE,
)


def stated_dates(text: str, metadata: Iterable[str] = ()) -> dict[str, str]:
    """The dates that a text states in lines such as "Next review due: 1 May 2028", as they are written.

    A kind of date that one of the keys in `metadata` already gives is left out.
    """
    if "review" not in text.lower():
        return {}
    given = set(map(_kind, metadata))
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for match in _STATEMENT.finditer(text.replace("\xa0", " ")):
        if (kind := _kind(match["label"])) and kind not in given:
            found[kind][match["date"]] = None
    return {kind: "\n".join(values) for kind, values in found.items()}


def settle_dates(items: list[Entry | Skipped], path: Path) -> Iterator[Entry | Skipped]:
    """One file's items with their review dates in ISO form, and the dates that could not be settled."""
    entries = [item for item in items if isinstance(item, Entry)]
    written = {value for entry in entries for key, value in entry.metadata.items() if _kind(key)}
    # 25/03/2028 shows how the same file means 01/02/2028, unless it also has 03/25/2028.
    orders = {order for value in written if len(found := _readings(value, False)) == 1 for order in found}
    orders &= {"day first", "month first"}
    problems: dict[tuple[str, str], list[str]] = defaultdict(list)
    for item in items:
        if isinstance(item, Skipped) or not written:
            yield item
            continue
        metadata = {key: value for key, value in item.metadata.items() if key not in _NAMES}
        for kind in _NAMES:
            values = [value for key, value in item.metadata.items() if _kind(key) == kind]
            values = [line for value in values for line in value.split("\n") if line.lower() not in _NO_DATE]
            readings = [_choose(_readings(value, kind == "review_by"), orders) for value in values]
            dates = set().union(*readings)
            if len(dates) == 1 and all(readings):
                metadata[kind] = dates.pop().isoformat()
            elif values:
                problem = "is ambiguous" if all(readings) else "cannot be read"
                problems[problem, "', '".join(values)].append(item.id)
            if kind in item.metadata and kind not in metadata:
                metadata[f"{kind} as written"] = item.metadata[kind]
        yield replace(item, metadata=metadata)
    for (problem, value), ids in problems.items():
        more = f" and {len(ids) - 1:,} more" if len(ids) > 1 else ""
        yield Skipped(
            f"{path}, '{value}' of entry {ids[0]}{more}",
            f"a review date that {problem}; the entry is indexed without it. Give one date, as 2028-03-31",
        )


@lru_cache(maxsize=1024)
def _kind(name: str) -> str | None:
    key = "".join(filter(str.isalpha, name.partition("(")[0].casefold()))
    found = next((kind for kind, names in _NAMES.items() if names.fullmatch(key)), None)
    return found or (_kind(name.rpartition(".")[2]) if "." in name else None)


def _choose(readings: dict[str, date], orders: set[str]) -> set[date]:
    shown = orders & readings.keys()
    return {readings[order] for order in (shown if len(shown) == 1 else readings)}


def _readings(text: str, due: bool) -> dict[str, date]:
    """Each date that `text` can mean, by its order. A month alone is its last day if `due`, or its first."""
    if len(text) > 60:
        return {}
    parts = re.findall(r"[0-9]+|[^\W0-9_]+", _NOISE.sub("", text.strip().casefold()))
    shape = "".join(map(_shape, parts))
    numbers = [
        int(part) if part.isascii() and part.isdigit() else _MONTH_NUMBERS.get(part, 0) for part in parts
    ]
    candidates: dict[str, tuple[int, int, int | None]] = {}
    match shape, numbers:
        case ("Ynn" | "YMn", [year, month, day]) | ("nMY", [day, month, year]) | ("MnY", [month, day, year]):
            candidates = {"plain": (year, month, day)}
        case "nMn", [day, month, year]:  # As Excel shows a date: 1-Mar-28.
            candidates = {"plain": (2000 + year, month, day)}
        case "nnY", [first, second, year]:
            candidates = {"day first": (year, second, first), "month first": (year, first, second)}
        case ("MY" | "nY", [month, year]) | ("Yn" | "YM", [year, month]):
            candidates = {"plain": (year, month, None)}
    readings = {}
    for order, (year, month, named_day) in candidates.items():
        if 1900 <= year <= 2200 and 1 <= month <= 12:
            last = calendar.monthrange(year, month)[1]
            day = (last if due else 1) if named_day is None else named_day
            if 1 <= day <= last:
                readings[order] = date(year, month, day)
    return readings


def _shape(part: str) -> str:
    if part.isascii() and part.isdigit():
        return {1: "n", 2: "n", 4: "Y"}.get(len(part), "?")
    return "M" if part in _MONTH_NUMBERS else "?"
