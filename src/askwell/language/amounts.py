"""Doses, durations, frequencies, shares and other numbers, in a form in which equal ones compare equal."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from askwell.language.numerals import NUMBER
from askwell.language.units import TIME, UNIT, YEAR, read_unit
from askwell.language.wordlists import word_file

_TO = r" ?(?:to|or|and|[-–]|through) ?"
_EVERY = r"(?:[ -](?:a|per|each|every|in per)[ -]|/)"
_FREQUENCY = re.compile(
    rf"(?:(?P<low>{NUMBER})(?: times?)?{_TO})?(?P<count>{NUMBER})[ -]?(?:times?|x)"
    rf"(?:{_EVERY}|(?: every| in) (?P<span>{NUMBER}) )(?P<unit>{TIME})"
)
_INTERVAL = re.compile(
    rf"(?:\b(?:every|each|per) |/)(?:(?:(?P<low>{NUMBER}){_TO})?(?P<span>{NUMBER}) )?(?P<unit>{TIME})"
)
_PER_MEASURE = re.compile(rf"(?:\bper |/)(?P<unit>{UNIT})")
_RATIO = re.compile(
    rf"(?:(?P<low>{NUMBER}){_TO})?(?P<part>{NUMBER})(?: [a-z]+){{0,3}}? (?:in|per|out of|of every)"
    rf"(?: every)? (?P<whole>{NUMBER})(?:{_TO}(?P<other>{NUMBER})(?! in\b))?(?![ -]?{UNIT})"
)
# As in "3 paracetamol tablets".
_MEDICINE = rf"(?!{UNIT})(?:[a-z]{{5,20}} ){{1,2}}(?=tablet|pill|capsule)"
_PLAIN = re.compile(
    rf"(?:(?P<low>{NUMBER}){_TO})?(?P<number>{NUMBER})"
    rf"(?:[ -]?(?:working |more |full |{_MEDICINE})?(?P<unit>{UNIT}))?"
)
_AGE = re.compile(r"\b(?:ages?|aged)(?: of| is)?(?: \w+)? $")
_BOUNDS = word_file("numbers")["bounds"]
_ABOVE = rf"{_BOUNDS['above']}|exceed\w*|minimum\D{{0,25}}|[>≥]"
_BELOW = rf"{_BOUNDS['below']}|within|before|(?:maximum|limit)\D{{0,25}}|[<≤]"
_BOUND_BEFORE = re.compile(rf"(?<![a-z])(?:({_ABOVE})|{_BELOW}) ?(?:about |(?:the )?age (?:of )?)?$")
_BOUND_AFTER = re.compile(
    r"(?: old| of age)? (?:or|and) (?:(more|over|above|older|higher|longer|greater|up)"
    r"|less|fewer|under|below|younger|lower)\b"
)
_LONGEST_BOUND = 40
_DOSE_KINDS = ("mass", "volume", "units", "tablets", "puffs", "drops", "spoons")
_GRAM = read_unit("g")[1]
_ANY = re.compile(r"[\d/]|every|each|per")


@dataclass(frozen=True)
class Amount:
    kind: str
    """A key of the units, "every" for the time between repeats, "per mass" as in mg/kg, or "" for none."""
    size: float
    number: float
    """As it is written, before its unit is applied."""
    start: int
    end: int
    bound: int = 0
    """1 for "at least" and the low end of a range, -1 for "at most" and the high end."""
    in_range: bool = False
    lasts: bool = False
    """Whether "for" precedes it."""
    whole: tuple[int, int] | None = None
    """Its start and end with the words of its bound."""

    def equals(self, other: "Amount") -> bool:
        if self.kind == other.kind == "share" and (self.number < 10) != (other.number < 10):
            # A third is 33 percent.
            return math.isclose(self.size, other.size, abs_tol=0.005 if self.size >= 0.1 else 0)
        # "4 hours apart" is "every 4 hours", and "for 4 hours" is not.
        interval = {self.kind, other.kind} == {"every", "time"} and not (self.lasts or other.lasts)
        if self.kind == other.kind or interval:
            return math.isclose(self.size, other.size)
        bare, measured = (self, other) if not self.kind else (other, self)
        return not bare.kind and bare.number == measured.number and measured.goes_without_saying

    def compares_with(self, other: "Amount") -> bool:
        bare, measured = (self, other) if not self.kind else (other, self)
        return self.kind == other.kind or (not bare.kind and measured.goes_without_saying)

    @property
    def is_dose(self) -> bool:
        """Whether it is an amount of something that is taken. Kilograms and pounds are a patient's weight."""
        return self.kind in _DOSE_KINDS and not (self.kind == "mass" and self.size > _GRAM * self.number)

    def admits(self, other: "Amount") -> bool:
        """Whether it is a bound, and `other` lies on its side of it."""
        return bool(self.bound) and self.kind == other.kind and self.bound * (other.size - self.size) >= 0

    @property
    def goes_without_saying(self) -> bool:
        """Whether people leave this unit out, as in "over 65" and "a fever of 38"."""
        years = self.kind == "time" and math.isclose(self.size, self.number * YEAR)
        return years or self.kind in ("celsius", "fahrenheit", "doses", "times")


def find_amounts(text: str) -> list[Amount]:
    """The amounts, in order, in text that `write_in_digits` gave. A range gives one for each end."""
    if not _ANY.search(text):
        return []
    amounts, rest = [], text
    finders = (
        (_FREQUENCY, _frequency),
        (_INTERVAL, _interval),
        (_PER_MEASURE, _per_measure),
        (_RATIO, _ratio),
        (_PLAIN, _plain),
    )
    for pattern, read in finders:
        for found in pattern.finditer(rest):
            ends = sorted(read(found), key=lambda amount: amount.size)
            if len(ends) > 1:
                amounts += [
                    replace(ends[0], bound=1, in_range=True),
                    replace(ends[-1], bound=-1, in_range=True),
                ]
            else:
                amounts += [_with_bound(amount, text) for amount in ends]
        rest = pattern.sub(lambda found: "_" * len(found[0]), rest)
    amounts.sort(key=lambda amount: amount.start)
    for place, (one, other) in enumerate(pairwise(amounts), 1):
        # In "at most 8 tablets (4 g)" the limit holds for both.
        if text[one.end : other.start] == " (" and not one.in_range:
            amounts[place] = replace(other, bound=other.bound or one.bound)
    return amounts


def _frequency(found: re.Match[str]) -> Iterator[Amount]:
    span = float(found["span"] or 1) * read_unit(found["unit"])[1]
    for count in _numbers(found, "low", "count"):
        yield Amount("every", span / count if count else math.inf, count, *found.span())


def _interval(found: re.Match[str]) -> Iterator[Amount]:
    for span in _numbers(found, "low", "span") or [1]:
        yield Amount("every", span * read_unit(found["unit"])[1], span, *found.span())


def _per_measure(found: re.Match[str]) -> Iterator[Amount]:
    kind, size = read_unit(found["unit"])
    yield Amount(f"per {kind}", size, 1, *found.span())


def _ratio(found: re.Match[str]) -> Iterator[Amount]:
    for part in _numbers(found, "low", "part"):
        for whole in _numbers(found, "whole", "other"):
            yield Amount("share", part / (whole or 1), part, *found.span())


def _plain(found: re.Match[str]) -> Iterator[Amount]:
    is_age = _AGE.search(found.string[max(0, found.start() - _LONGEST_BOUND) : found.start()])
    kind, size = read_unit(found["unit"] or "years") if found["unit"] or is_age else ("", 1.0)
    lasts = found.string.endswith("for ", 0, found.start())
    if kind in ("celsius", "fahrenheit") and found.string.endswith((" -", "−", "minus "), 0, found.start()):
        size = -size
    for number in _numbers(found, "low", "number"):
        yield Amount(kind, number * size, number, *found.span(), lasts=lasts)


def _numbers(found: re.Match[str], *groups: str) -> list[float]:
    return [float(found[group]) for group in groups if found[group]]


def _with_bound(amount: Amount, text: str) -> Amount:
    before = _BOUND_BEFORE.search(text, max(0, amount.start - _LONGEST_BOUND), amount.start)
    found = _BOUND_AFTER.match(text, amount.end) or before
    if not found:
        return amount
    whole = min(found.start(), amount.start), max(found.end(), amount.end)
    return replace(amount, bound=1 if found[1] else -1, whole=whole)
