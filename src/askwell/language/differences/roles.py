"""Which words of a text go with which of its amounts, names or opposites."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from askwell.language.amounts import Amount
from askwell.language.differences.difference import Difference
from askwell.language.opposites import SYNONYMS
from askwell.language.statements import Mention, Statement

Paired = TypeVar("Paired", Amount, Mention)

_OWN_WORDS = 4


def role_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    """Both have a name or an opposite, and `other` says of another one what `text` says of it."""
    for concept, name in text.concepts.items():
        twin = other.concepts.get(concept)
        if twin and {_direction(text, name), _direction(other, twin)} == {"from", "to"}:
            yield Difference("role", "contrary", "direction", text, name, other, twin)
    theirs = _by_group(other)
    for group, wanted in _by_group(text).items():
        offered = theirs.get(group, [])
        for mention in wanted:
            same = [found for found in offered if found.meaning == mention.meaning]
            rival = rival_of(text, mention, wanted, other, same, offered) if same else None
            if rival and (group not in text.opposites or text.is_denied(mention) == other.is_denied(rival)):
                yield Difference("role", "contrary", group, text, mention, other, rival)


def _direction(statement: Statement, name: Mention) -> str | None:
    """Which end it is of "from warfarin to apixaban"."""
    return next(
        (word for word in ("from", "to") if statement.text.endswith(f" {word} ", 0, name.start)), None
    )


def _by_group(statement: Statement) -> dict[str, list[Mention]]:
    groups = defaultdict(list, {group: list(found) for group, found in statement.opposites.items()})
    groups.pop(SYNONYMS, None)
    for name in statement.names:
        if name.concept.kind not in ("symptom", "activity"):  # these come in lists, in any order
            groups[name.concept.family].append(name)
    return {group: [m for m in found if not statement.is_in_amount(m)] for group, found in groups.items()}


def rival_of(
    text: Statement,
    wanted: Paired,
    all_wanted: Sequence[Paired],
    other: Statement,
    same: Sequence[Paired],
    offered: Sequence[Paired],
) -> Paired | None:
    """The part of `other` that has the words which `text` says of `wanted`, if that is not its equal.

    "3 days on the face and 10 days on the legs" does not support "10 days on the face". `same` are those of
    the `offered` parts that equal `wanted`.
    """
    starts = {part.start for part in same}
    rivals = [part for part in offered if part.start not in starts]
    if not rivals:
        return None
    # "Weight gain and hair loss" does not support "weight loss".
    touching = _touching(text, wanted)
    if len(all_wanted) == 1:
        if isinstance(wanted, Mention) and any(touching & _touching(other, part) for part in same):
            return None
        close = [rival for rival in rivals if touching & _touching(other, rival)]
        if close and not any(touching & _touching(other, part) for part in same):
            return close[0]
    owned, ours = _own_words(other, offered), _own_words(text, all_wanted)
    said = ours[wanted.start] if len(ours) > 1 else text.stems
    own = [owned.get(start, set()) for start in starts]
    if not all(own) or any(words & said for words in own):
        return None
    return next((rival for rival in rivals if owned[rival.start] & said), None)


def _touching(statement: Statement, part: Paired) -> set[str]:
    """The content words that stand right next to it."""
    beside = statement.before(part, 1) + statement.after(part, 1)
    return {word.stem for word in beside if word.end + 1 == part.start or part.end + 1 == word.start}


def _own_words(statement: Statement, parts: Sequence[Paired]) -> dict[int, set[str]]:
    """For the start of each part, the words beside it that stand beside no other.

    They are the words that follow, if every part has some in its clause, and else those that precede.
    """
    ordered = sorted({part.start: part for part in parts}.values(), key=lambda part: part.start)
    limits = [part.start for part in ordered[1:]] + [len(statement.text)]
    sides = [
        [word for word in statement.after(part, _OWN_WORDS) if word.start < limit]
        for part, limit in zip(ordered, limits, strict=True)
    ]
    clauses = [statement.clause_at(part.start) for part in ordered]
    if not all(words and words[0].clause == clause for words, clause in zip(sides, clauses, strict=True)):
        limits = [0] + [part.end for part in ordered[:-1]]
        sides = [
            [
                word
                for word in statement.before(part, _OWN_WORDS)
                if word.start >= limit and word.clause == clause
            ]
            for part, limit, clause in zip(ordered, limits, clauses, strict=True)
        ]
    stems = [{word.stem for word in words} for words in sides]
    counts = Counter(root for own in stems for root in own)
    return {
        part.start: {root for root in own if counts[root] == 1}
        for part, own in zip(ordered, stems, strict=True)
    }
