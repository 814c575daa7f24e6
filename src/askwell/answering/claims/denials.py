"""Telling whether a claim has gained or lost a "not"."""

import re

from askwell.answering.claims.statements import Statement, Word
from askwell.text.words import stem

_DENIALS = frozenset(
    {"no", "not", "never", "without", "none", "neither", "nor", "nothing", "nobody", "avoid"}
)
# Here the word denies nothing.
_IDIOM = re.compile(r"not (?:only|just|all|always|every)|(?<=or )not\b|(?<=or )without|no matter|not limited")
# These can stand for a denial in a rewording, as "lacks" does for "does not have".
_IMPLIED = frozenset(
    stem(
        """
        absence absent avoid block cease deficiency deficient difficult difficulty disrupt fail failure
        free halt hard impair impossible instead lack little lose loss low missing non only poor prevent
        rare rarely rather reduce resistant seldom shortage stop trouble unless until few normal harmless
        problem benign
        abnormal defective sporadic asymptomatic skip
        """.split()  # noqa: SIM905
    )
)
_NEGATIVE_WORD = re.compile(
    r"(?:un(?!der|i[tqvfo])|non|in(?:[acdefs]\w+(?:ble|ent|ate|ive|ity|ete)$))\w{3,}|\w{3,}less(?:ly)?$"
)
_SCOPE = 3


def denied_clauses(statement: Statement) -> set[int]:
    return {word.clause for word in _denials(statement)}


def other_polarity(claim: Statement, sentence: Statement, context: Statement) -> str | None:
    """Why one of the two denies what the other affirms, if it does."""
    if _unmatched(claim, sentence, must_overlap=False):
        return "The claim denies something that this does not deny."
    if _unmatched(sentence, claim, must_overlap=True):
        return "It denies something that the claim does not deny."
    return None


def _unmatched(one: Statement, other: Statement, must_overlap: bool) -> bool:
    """Whether `one` has a denial to which nothing in `other` corresponds."""
    own, others = _denials(one), _denials(other)
    implied = [
        word
        for word in other.words
        if word.stem not in one.stems and (word.stem in _IMPLIED or _NEGATIVE_WORD.match(word.text))
    ]
    for denial in own:
        scope = _scope(one, denial)
        shared = [word for word in other.words if word.stem in scope]
        if must_overlap and not (shared and (scope[0] in other.stems or len({w.stem for w in shared}) > 1)):
            continue
        # The bounds of amounts are compared on their own: "not more than" is "at most".
        if (
            _bounded(one, denial.clause)
            and any(amount.bound for amount in other.amounts)
            and _limits(one, other)
        ):
            continue
        clauses = {word.clause for word in shared}
        # A denial that has its like elsewhere in `one` does not answer for this one too.
        spare = [
            word
            for word in others
            if not any(
                set(_scope(other, word)[:1]) & set(_scope(one, mine)[:1]) for mine in own if mine != denial
            )
            or set(_scope(other, word)[:1]) & set(scope[:1])
        ]
        if not any(word.clause in clauses or not clauses for word in [*spare, *implied]):
            return True
    return False


def _limits(one: Statement, other: Statement) -> bool:
    return any(a.equals(b) and a.bound * b.bound < 0 for a in one.amounts for b in other.amounts)


def _bounded(statement: Statement, clause: int) -> bool:
    return any(a.bound and statement.clause_at(a.start) == clause for a in statement.amounts)


def _denials(statement: Statement) -> list[Word]:
    return [w for w in statement.words if w.text in _DENIALS and not _IDIOM.match(statement.text, w.start)]


def _scope(statement: Statement, denial: Word) -> list[str]:
    """The stems of the first few words that a denial governs."""
    following = (w for w in statement.words if w.start > denial.start and w.clause == denial.clause)
    return [word.stem for word in following if word.tells][:_SCOPE]
