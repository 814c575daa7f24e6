"""Telling whether a claim has gained or lost a "not"."""

import re

from askwell.answering.claims.amounts import Amount
from askwell.answering.claims.statements import Mention, Statement, Word
from askwell.text.words import stem

_DENIALS = frozenset(
    {"no", "not", "never", "without", "none", "neither", "nor", "nothing", "nobody", "avoid"}
)
# Here the word denies nothing, or only in part.
_IDIOM = re.compile(r"not (?:only|just|all|always|every|limited)|(?<=or )(?:not?|without)\b|no matter|no[.,]")
# These can stand for a denial in a rewording, as "lacks" does for "does not have".
_IMPLIED = frozenset(
    stem(
        """
        abnormal absence absent asymptomatic away before benign block cease defective deficiency deficient
        difficult difficulty disrupt fail failure faulty few free halt hard impair impossible inability
        instead involuntary lack limit little lose loss lost low missing non normal only poor prevent problem
        rare rarely rather reduce resistant seldom shortage skip slow sporadic stop trouble unless until
        """.split()  # noqa: SIM905
    )
)
_NEGATIVE_WORD = re.compile(
    r"(?:un(?!der|i[tqvfo])|non)\w{3}|in[acdefs]\w+(?:ble|ent|ate|ive|ete)$|\w{3,}less"
)
_SCOPE = 3


def is_denied(statement: Statement, part: Amount | Mention | Word, anywhere_in_clause: bool = False) -> bool:
    clause = statement.clause_at(part.start)
    return any(
        anywhere_in_clause or any(part.start <= word.start < part.end for word in _scope(statement, denial))
        for denial in _denials(statement)
        if denial.clause == clause
    )


def other_polarity(claim: Statement, sentence: Statement) -> str | None:
    """Why one of the two denies what the other affirms, if it does."""
    if any(not _answered(claim, denial, sentence) for denial in _denials(claim)):
        return "The claim denies something that this does not deny."
    for denial in _denials(sentence):
        # A sentence may deny much that the claim does not speak of.
        scope = [word.stem for word in _scope(sentence, denial)]
        subject = [word.stem for word in sentence.before(denial)[:1] if word.clause == denial.clause]
        concerns = scope and (scope[0] in claim.stems or len(claim.stems.intersection(scope + subject)) > 1)
        if (
            concerns
            and not _answered(sentence, denial, claim)
            and not _also_affirmed(sentence, denial, claim)
        ):
            return "It denies something that the claim does not deny."
    return None


def _answered(one: Statement, denial: Word, other: Statement) -> bool:
    """Whether something in `other` corresponds to this denial of `one`."""
    scope = _scope(one, denial)
    stems = [word.stem for word in scope]
    if _sets_same_limit(one, denial, other) or _has_opposite(one, scope, other):
        return True
    # A denial that has its like elsewhere in `one` does not answer for this one too.
    taken = {_first(one, mine) for mine in _denials(one)} - {_first(one, denial)}
    answers = [word for word in _denials(other) if _first(other, word) not in taken]
    # "Stops colds" is no rewording of "does not prevent colds".
    if _IMPLIED.isdisjoint(stems[:1]):
        answers += [word for word in other.words if word.stem not in one.stems and _implies_denial(word)]
    clauses = {word.clause for word in other.words if word.stem in stems}
    return any(word.clause in clauses or not clauses for word in answers)


def _also_affirmed(sentence: Statement, denial: Word, claim: Statement) -> bool:
    """As insulin is in "the body makes no insulin, so you need insulin"."""
    denied = {word.stem for word in _scope(sentence, denial)} & claim.stems
    return denied <= {word.stem for word in sentence.words if word.clause != denial.clause}


def _sets_same_limit(one: Statement, denial: Word, other: Statement) -> bool:
    """Bounds are compared with their amounts: "not more than" is "at most"."""
    limits = [
        a for a in one.amounts if a.bound and not a.in_range and one.clause_at(a.start) == denial.clause
    ]
    return any(limit.equals(b) and limit.bound * b.bound < 0 for limit in limits for b in other.amounts)


def _has_opposite(one: Statement, scope: list[Word], other: Statement) -> bool:
    """As "free" is of what "no charge" denies."""
    return any(
        other.meanings(group) and mention.meaning not in other.meanings(group)
        for group, mentions in one.mentions.items()
        for mention in mentions
        if group.kind == "opposites" and scope and mention.start == scope[0].start
    )


def _implies_denial(word: Word) -> bool:
    return word.stem in _IMPLIED or bool(_NEGATIVE_WORD.match(word.text))


def _denials(statement: Statement) -> list[Word]:
    return [w for w in statement.words if w.text in _DENIALS and not _IDIOM.match(statement.text, w.start)]


def _scope(statement: Statement, denial: Word) -> list[Word]:
    """The first few words that a denial governs."""
    return [word for word in statement.after(denial) if word.clause == denial.clause][:_SCOPE]


def _first(statement: Statement, denial: Word) -> str:
    return next((word.stem for word in _scope(statement, denial)), "")
