"""Which words of a sentence go with which of its amounts, names or opposites."""

from collections.abc import Sequence
from typing import TypeVar

from askwell.language.amounts import Amount
from askwell.language.statements import Mention, Statement

Part = TypeVar("Part", Amount, Mention)

_OWN_WORDS = 4


def rival_of(
    claim: Statement,
    wanted: Part,
    all_wanted: Sequence[Part],
    sentence: Statement,
    same: Sequence[Part],
    offered: Sequence[Part],
) -> Part | None:
    """The sentence has what the claim names, but says the claim's words of this other of its kind.

    "3 days on the face and 10 days on the legs" does not support "10 days on the face". `same` are those of
    the `offered` parts that equal `wanted`.
    """
    starts = {part.start for part in same}
    rivals = [part for part in offered if part.start not in starts]
    if not rivals:
        return None
    # "Weight gain and hair loss" does not support "weight loss".
    touching = _touching(claim, wanted)
    if len(all_wanted) == 1:
        if isinstance(wanted, Mention) and any(touching & _touching(sentence, part) for part in same):
            return None
        close = [rival for rival in rivals if touching & _touching(sentence, rival)]
        if close and not any(touching & _touching(sentence, part) for part in same):
            return close[0]
    owned, claimed = _own_words(sentence, offered), _own_words(claim, all_wanted)
    said = claimed[wanted.start] if len(claimed) > 1 else claim.stems
    own = [owned.get(start, set()) for start in starts]
    if not all(own) or any(words & said for words in own):
        return None
    return next((rival for rival in rivals if owned[rival.start] & said), None)


def _touching(statement: Statement, part: Part) -> set[str]:
    """The telling words that stand right next to it."""
    beside = statement.before(part)[:1] + statement.after(part)[:1]
    return {word.stem for word in beside if word.end + 1 == part.start or part.end + 1 == word.start}


def _own_words(statement: Statement, parts: Sequence[Part]) -> dict[int, set[str]]:
    """For the start of each part, the words beside it that stand beside no other.

    They are the words that follow, if every part has some in its clause, and else those that precede.
    """
    ordered = sorted({part.start: part for part in parts}.values(), key=lambda part: part.start)
    limits = [part.start for part in ordered[1:]] + [len(statement.text)]
    sides = [
        [word for word in statement.after(part) if word.start < limit][:_OWN_WORDS]
        for part, limit in zip(ordered, limits, strict=True)
    ]
    clauses = [statement.clause_at(part.start) for part in ordered]
    if not all(words and words[0].clause == clause for words, clause in zip(sides, clauses, strict=True)):
        limits = [0] + [part.end for part in ordered[:-1]]
        sides = [
            [word for word in statement.before(part) if word.start >= limit and word.clause == clause][
                :_OWN_WORDS
            ]
            for part, limit, clause in zip(ordered, limits, clauses, strict=True)
        ]
    stems = [{word.stem for word in words} for words in sides]
    return {
        part.start: stems[place].difference(*stems[:place], *stems[place + 1 :])
        for place, part in enumerate(ordered)
    }
