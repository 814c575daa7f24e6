"""Whether another text gives the same doses, durations and frequencies, however they are written."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from askwell.language.amounts import Amount
from askwell.language.differences.difference import Difference, Relation
from askwell.language.differences.roles import rival_of
from askwell.language.statements import Statement, whole_span
from askwell.language.units import DAY

_ONE_DOSE = re.compile(r"at a time|at once|(?:per|each|in 1) (?:dose|go)\b")
_THROUGH = re.compile(r" ?(?:to|through|[-–]) ?")
_JOINED = re.compile(r" ?(?:to|through|[-–]|and|or|but)? ?")
_NEIGHBOURS = 2
_COUNTS = ("", "tablets", "doses")


def amount_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    for wanted in text.amounts:
        offered, relation = counterpart(text, wanted, other, context)
        if relation:
            yield Difference("amount", relation, wanted.kind, text, wanted, other, offered)


def counterpart(
    text: Statement, wanted: Amount, other: Statement, context: Statement
) -> tuple[Amount | None, Relation | None]:
    """The amount that `other` gives where `text` gives `wanted`, and how it differs, if it does."""
    alike = [amount for amount in other.amounts if wanted.compares_with(amount)]
    equal = [amount for amount in other.amounts if wanted.equals(amount)]
    if fitting := [amount for amount in equal if _same_bound(text, wanted, other, amount)]:
        if not any(_same_range(text, wanted, other, amount) for amount in fitting):
            return fitting[0], "contrary" if fitting[0].in_range else "implied"
        own = [amount for amount in text.amounts if wanted.compares_with(amount)]
        rival = rival_of(text, wanted, own, other, fitting, alike)
        rival = rival or (None if fitting[1:] else _with_dropped_rate(text, wanted, other, fitting[0]))
        return (rival, "contrary") if rival else (fitting[0], None)
    if equal:
        return equal[0], "contrary"
    ends = [amount for amount in text.amounts if amount.start == wanted.start]
    if alike and all(not amount.bound and end.admits(amount) for amount in alike for end in ends):
        return alike[0], "implied"
    unmatched = [amount for amount in other.amounts if not any(map(amount.equals, text.amounts))]
    rivals = [a for a in unmatched if wanted.compares_with(a) or a.number == wanted.number]
    if wanted.kind in _COUNTS and wanted.number == 1:
        # "Missed five days" is not "miss one dose".
        beside = (a for a in unmatched if a.kind != "every" and text.neighbours(wanted) & other.neighbours(a))
        if rival := next(beside, None):
            return rival, "contrary"
    # A bare "one" seldom says more than "a", unless `other` has another count of the same thing.
    if not wanted.kind and wanted.number == 1:
        counted = {word.stem for word in text.after(wanted, 2)}
        rivals = [r for r in rivals if counted & {word.stem for word in other.after(r, 2)}]
        return (rivals[0], "contrary") if rivals else (None, None)
    if rivals:
        likest = max(
            rivals,
            key=lambda r: (wanted.compares_with(r), r.number == wanted.number, r.bound == wanted.bound),
        )
        within = all(rival.admits(wanted) for rival in rivals) and likest.bound * wanted.bound >= 0
        return likest, "broader" if within else "contrary"
    if any(map(wanted.equals, context.amounts)) or (wanted.size == 2 and "both" in other.stems):
        return None, None
    return None, "missing"


def _same_range(text: Statement, wanted: Amount, other: Statement, offered: Amount) -> bool:
    """Both ends of a range have to come from one place. "At 8 and 12 weeks" is a list, and need not."""
    between = text.text.endswith("between ", 0, wanted.start)
    if wanted.in_range and not (between or _THROUGH.search(text.text, wanted.start, wanted.end)):
        return True
    given = _ends(other, offered, _JOINED)
    return all(any(map(end.equals, given)) for end in _ends(text, wanted, _THROUGH))


def _ends(statement: Statement, amount: Amount, link: re.Pattern[str]) -> list[Amount]:
    """The amount and the other end of its range, which may have a unit of its own: "500 mg to 1 g"."""

    def linked(near: Amount) -> bool:
        first, second = sorted((whole_span(amount), whole_span(near)))
        alone = not (amount.in_range or near.in_range)
        return (
            alone and near.kind == amount.kind and bool(link.fullmatch(statement.text, first[1], second[0]))
        )

    place = bisect_left(statement.amounts, amount.start, key=attrgetter("start"))
    around = statement.amounts[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]
    return [near for near in around if near.start == amount.start or linked(near)]


def _with_dropped_rate(text: Statement, wanted: Amount, other: Statement, offered: Amount) -> Amount | None:
    """5 mg/kg is not 5 mg, and the most for a day is not one dose."""
    rate = next(
        (
            a
            for a in other.amounts
            if 0 <= a.start - offered.end < 5 and other.text[offered.end : a.start] in ("", " ", " in ")
        ),
        None,
    )
    if not rate or any(map(rate.equals, text.amounts)):
        return None
    as_one_dose = _ONE_DOSE.search(text.text) or (offered.bound < 0 and not wanted.bound)
    in_time = rate.kind in ("every", "time") and rate.size >= DAY and not offered.in_range
    return (
        replace(offered, end=rate.end, whole=None)
        if rate.kind.startswith("per ") or (in_time and as_one_dose)
        else None
    )


def _same_bound(text: Statement, wanted: Amount, other: Statement, offered: Amount) -> bool:
    """A denial turns a bound round: "do not take more than" is "at most"."""
    turned = [
        not amount.in_range and side.is_in_denied_clause(amount)
        for side, amount in ((text, wanted), (other, offered))
    ]
    return wanted.bound * offered.bound * (1 if turned[0] == turned[1] else -1) >= 0
