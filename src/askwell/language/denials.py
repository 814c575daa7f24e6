"""Telling whether a claim has gained or lost a "not"."""

import re

from askwell.language.amounts import Amount
from askwell.language.statements import Mention, Statement, Word
from askwell.text.words import stem

_DENIALS = frozenset(
    {"no", "not", "never", "without", "none", "neither", "nor", "nothing", "nobody", "avoid"}
)
# Here the word denies nothing, or only in part.
_IDIOM = re.compile(
    r"not (?:only|just|all|always|every\w*|limited)\b|(?<=\bor )(?:not?|without)\b|no matter\b|no[.,]"
)
# These can stand for a denial in a rewording, as "lacks" does for "does not have".
_IMPLIED = frozenset(
    stem(
        """
        abnormal absence absent asymptomatic benign block cease defective deficiency deficient disrupt fail
        failure faulty free halt impair impossible inability involuntary lack lose loss lost missing non
        prevent rare rarely resistant seldom shortage skip sporadic stop
        """.split()  # noqa: SIM905
    )
)
# Everyday words do so only for a denial that comes with certain others: "low" is "not enough".
_DEGREE = "enough|sufficient\\w*|adequate\\w*|much|many|well|proper\\w*|normal\\w*|correctly|fully|too|high"
_IMPLIED_WITH = {
    root: re.compile(rf"\b(?:{company})\b")
    for words, company in {
        "few limit little low poor reduce slow": _DEGREE,
        "difficult difficulty hard problem trouble": f"{_DEGREE}|can not|able|easy|easily",
        "normal": "affect\\w*|signs?|symptoms?|problems?|concern|worry",
        "only": "unless|until|except|without|other|others|else|more",
        "unless": "if|when",
    }.items()
    for root in stem(words.split())
}
# And these only for what follows them: "wait before driving" is "do not drive yet".
_IMPLIED_OF_NEXT = frozenset(stem(["away", "before", "instead", "rather", "until"]))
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
        heads = scope if denial.start == sentence.list_denial else scope[:1]
        concerns = claim.stems.intersection(heads) or (
            scope and len(claim.stems.intersection(scope + subject)) > 1
        )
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
    if not any(root in _IMPLIED or root in _IMPLIED_WITH for root in stems[:1]):
        answers += [
            w for w in other.words if w.stem not in one.stems and _implies_denial(other, w, one, stems)
        ]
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


def _implies_denial(other: Statement, word: Word, one: Statement, denied: list[str]) -> bool:
    """Whether this word of `other` can stand for a denial in `one`, which governs the stems `denied`."""
    following = [later.stem for later in _scope(other, word)[:1]]
    affirmed = any(earlier.stem in denied[:1] for earlier in other.before(word))
    if word.stem in _IMPLIED_OF_NEXT:
        waits = any(earlier.text == "wait" for earlier in other.before(word))
        return not affirmed and (waits or any(root in denied for root in following))
    if company := _IMPLIED_WITH.get(word.stem):
        return bool(company.search(one.text))
    # In "take aspirin to prevent clots", what is denied is the clots.
    elsewhere = affirmed and not one.stems.issuperset(following)
    return not elsewhere and (word.stem in _IMPLIED or bool(_NEGATIVE_WORD.match(word.text)))


def _denials(statement: Statement) -> list[Word]:
    return [w for w in statement.words if w.text in _DENIALS and not _IDIOM.match(statement.text, w.start)]


def _scope(statement: Statement, denial: Word) -> list[Word]:
    """The first few words that a denial governs, or all the items of a list that it opens."""
    words = [word for word in statement.after(denial) if word.clause == denial.clause]
    return words if denial.start == statement.list_denial else words[:_SCOPE]


def _first(statement: Statement, denial: Word) -> str:
    return next((word.stem for word in _scope(statement, denial)), "")
