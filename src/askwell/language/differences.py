"""Differences between a claim and a sentence that entailment models overlook."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from askwell.language.amounts import Amount
from askwell.language.denials import is_denied, other_polarity
from askwell.language.pairing import rival_of
from askwell.language.statements import Mention, Statement, Word, whole_span
from askwell.language.subjects import other_patients, other_subjects
from askwell.language.units import DAY
from askwell.records import Entry

_REVERSING_PREFIXES = ("un", "non", "in", "im", "ir", "ab", "a", "dis")
_NEAR = 4
_ONE_DOSE = re.compile(r"at a time|at once|(?:per|each|in 1) (?:dose|go)\b")
_THROUGH = re.compile(r" ?(?:to|through|[-–]) ?")
_JOINED = re.compile(r" ?(?:to|through|[-–]|and|or|but)? ?")


@dataclass(frozen=True)
class Difference:
    kind: Literal["subject", "amount", "opposite", "silent"]
    """It is about something else, gives another amount, says the opposite, or does not give the amount."""
    reason: str


@dataclass(frozen=True)
class Comparison:
    difference: Difference | None
    restated: str | None
    """The claim with the sentence's amounts in place of its own, where they are written differently.

    A model cannot tell that 1 g is 1000 mg. It can tell whether all the rest follows.
    """


def compare(
    claim: Statement, sentence: Statement, entry: Entry, is_term: Callable[[str], bool]
) -> Comparison:
    """Compare a claim with a sentence of `entry`. `is_term` knows specialist words."""
    names = Statement(" . ".join([entry.title, *entry.wordings, *entry.synonyms]))
    subjects = [
        *other_subjects(claim, sentence, names, is_term),
        *other_patients(claim, sentence, entry.title),
    ]
    found = [Difference("subject", reason) for reason in subjects]
    found += [Difference("opposite", reason) for reason in _opposites(claim, sentence)]
    if reason := other_polarity(claim, sentence):
        found.append(Difference("opposite", reason))
    replacements = {}
    for wanted in claim.amounts:
        offered, difference = _counterpart(claim, wanted, sentence, names)
        found += [difference] if difference else []
        if offered and (difference or (wanted.in_range == offered.in_range and wanted.kind == offered.kind)):
            replacements[wanted.start, wanted.end] = sentence.text[offered.start : offered.end]
    restated = claim.text
    for (start, end), text in sorted(replacements.items(), reverse=True):
        restated = restated[:start] + text + restated[end:]
    sides = [side.written.replace(",", "") for side in (claim, sentence)]
    alike = restated == claim.text and all(text in side for text in replacements.values() for side in sides)
    return Comparison(next(iter(found), None), None if alike else restated)


def _counterpart(
    claim: Statement, wanted: Amount, sentence: Statement, names: Statement
) -> tuple[Amount | None, Difference | None]:
    """The amount that the sentence gives where the claim gives `wanted`, and how the two differ."""

    def differs(offered: Amount, contrary: bool = True) -> tuple[Amount, Difference]:
        reason = sentence.instead(offered, claim.quote(wanted))
        return offered, Difference("amount" if contrary else "silent", reason)

    alike = [amount for amount in sentence.amounts if wanted.compares_with(amount)]
    equal = [amount for amount in sentence.amounts if wanted.equals(amount)]
    if fitting := [amount for amount in equal if _same_bound(claim, wanted, sentence, amount)]:
        if not any(_same_range(claim, wanted, sentence, amount) for amount in fitting):
            return differs(fitting[0], contrary=fitting[0].in_range)
        own = [amount for amount in claim.amounts if wanted.compares_with(amount)]
        rival = rival_of(claim, wanted, own, sentence, fitting, alike)
        rival = rival or (None if fitting[1:] else _with_dropped_rate(claim, wanted, sentence, fitting[0]))
        return differs(rival) if rival else (fitting[0], None)
    if equal:
        return differs(equal[0])
    unclaimed = [amount for amount in sentence.amounts if not any(map(amount.equals, claim.amounts))]
    rivals = [amount for amount in unclaimed if amount in alike or amount.number == wanted.number]
    # A bare "one" seldom says more than "a", unless the sentence has another count of the same thing.
    if not wanted.kind and wanted.number == 1:
        counted = {word.stem for word in claim.after(wanted)[:2]}
        rivals = [r for r in rivals if counted & {word.stem for word in sentence.after(r)[:2]}]
        return differs(rivals[0]) if rivals else (None, None)
    if rivals:
        within = all(r.kind == wanted.kind and r.bound * (wanted.size - r.size) > 0 for r in rivals)
        likest = max(rivals, key=lambda r: (r in alike, r.number == wanted.number, r.bound == wanted.bound))
        return differs(likest, contrary=not within or likest.bound * wanted.bound < 0)
    if any(map(wanted.equals, names.amounts)) or (wanted.size == 2 and "both" in sentence.stems):
        return None, None
    return None, Difference("silent", f"It does not say {claim.quote(wanted)}.")


def _same_range(claim: Statement, wanted: Amount, sentence: Statement, offered: Amount) -> bool:
    """Both ends of a range have to come from one place. "At 8 and 12 weeks" is a list, and need not."""
    between = claim.text.endswith("between ", 0, wanted.start)
    if wanted.in_range and not (between or _THROUGH.search(claim.text, wanted.start, wanted.end)):
        return True
    given = _ends(sentence, offered, _JOINED)
    return all(any(map(end.equals, given)) for end in _ends(claim, wanted, _THROUGH))


def _ends(statement: Statement, amount: Amount, link: re.Pattern[str]) -> list[Amount]:
    """The amount and the other end of its range, which may have a unit of its own: "500 mg to 1 g"."""

    def linked(other: Amount) -> bool:
        first, second = sorted((whole_span(amount), whole_span(other)))
        alone = not (amount.in_range or other.in_range)
        return (
            alone and other.kind == amount.kind and bool(link.fullmatch(statement.text, first[1], second[0]))
        )

    return [other for other in statement.amounts if other.start == amount.start or linked(other)]


def _with_dropped_rate(
    claim: Statement, wanted: Amount, sentence: Statement, offered: Amount
) -> Amount | None:
    """5 mg/kg is not 5 mg, and the most for a day is not one dose."""
    rate = next(
        (
            a
            for a in sentence.amounts
            if sentence.text[offered.end : a.start] in ("", " ", " in ") and a.start >= offered.end
        ),
        None,
    )
    if not rate or any(map(rate.equals, claim.amounts)):
        return None
    as_one_dose = _ONE_DOSE.search(claim.text) or (offered.bound < 0 and not wanted.bound)
    in_time = rate.kind in ("every", "time") and rate.size >= DAY and not offered.in_range
    return (
        replace(offered, end=rate.end, whole=None)
        if rate.kind.startswith("per ") or (in_time and as_one_dose)
        else None
    )


def _same_bound(claim: Statement, wanted: Amount, sentence: Statement, offered: Amount) -> bool:
    """A denial turns a bound round: "do not take more than" is "at most"."""
    turned = [
        not amount.in_range and is_denied(side, amount, anywhere_in_clause=True)
        for side, amount in ((claim, wanted), (sentence, offered))
    ]
    return wanted.bound * offered.bound * (1 if turned[0] == turned[1] else -1) >= 0


def _opposites(claim: Statement, sentence: Statement) -> Iterator[str]:
    for group, mentions in claim.mentions.items():
        wanted = _outside_amounts(claim, mentions)
        offered = _outside_amounts(sentence, sentence.mentions.get(group, []))
        for mention in wanted:
            same = [other for other in offered if other.meaning == mention.meaning]
            others = [other for other in offered if other.meaning != mention.meaning]
            if same:
                rival = rival_of(claim, mention, wanted, sentence, same, offered)
            elif group.kind == "opposites":
                near, claimed = _near(claim, mention), claim.meanings(group)
                rival = next(
                    (m for m in others if m.meaning not in claimed and near & _near(sentence, m)), None
                )
            else:
                continue
            # "Never stop" is "keep taking".
            if rival and (group.kind == "names" or is_denied(claim, mention) == is_denied(sentence, rival)):
                yield sentence.instead(rival, claim.quote(mention))
    for wanted_word in (word for word in claim.words if word.stem not in sentence.stems):
        for word in (word for word in sentence.words if word.stem not in claim.stems):
            reversed_ = _reverses(word.text, wanted_word.text) or _reverses(wanted_word.text, word.text)
            if reversed_ and is_denied(claim, wanted_word) == is_denied(sentence, word):
                yield sentence.instead(word, claim.quote(wanted_word))


def _reverses(word: str, plain: str) -> bool:
    """As "abnormal" does "normal", and "painless" does "painful"."""
    prefixed = len(plain) > 3 and any(word == prefix + plain for prefix in _REVERSING_PREFIXES)
    return prefixed or (plain.endswith("ful") and word == plain.removesuffix("ful") + "less")


def _outside_amounts(statement: Statement, mentions: Sequence[Mention]) -> list[Mention]:
    spans = [range(*whole_span(amount)) for amount in statement.amounts]
    return [mention for mention in mentions if not any(mention.start in span for span in spans)]


def _near(statement: Statement, part: Mention | Word) -> set[str]:
    return {word.stem for word in statement.before(part)[:_NEAR] + statement.after(part)[:_NEAR]}
