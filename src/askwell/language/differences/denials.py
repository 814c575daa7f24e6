"""Whether one of two texts has gained or lost a "not"."""

import re
from collections.abc import Iterator

from askwell.language.differences.difference import Difference, Relation
from askwell.language.opposites import SYNONYMS
from askwell.language.statements import Denial, Statement, Word
from askwell.language.wordlists import word_file, word_set
from askwell.text.words import stem

_WORDS = word_file("denials")
_HEDGES = word_set("denials", "hedges")
_IMPLIED, _IMPLIED_OF_NEXT = (frozenset(stem(_WORDS[key].split())) for key in ("implied", "implied_of_next"))
_IMPLIED_WITH = {
    root: re.compile(rf"\b(?:{company})\b")
    for words, company in _WORDS["implied_with"].items()
    for root in stem(words.split())
}
_NEGATIVE_WORD = re.compile(_WORDS["negative_word"])
_LOOK_BACK = 100


def denial_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    """A denial in either that the other does not share.

    It is "contrary" where the other side affirms the very word. The group "hedge" is for "I can't",
    "I don't know" and "how do I avoid".
    """
    for denial in text.denials:
        if not _has_counterpart(text, denial, other):
            yield Difference(
                "denial", _relation(denial, other), _group(text, denial), text, denial.word, other
            )
    for denial in other.denials:
        # `other` may deny much that `text` does not speak of.
        scope = [word.stem for word in denial.scope]
        subject = [word.stem for word in other.before(denial.word, 1) if word.clause == denial.word.clause]
        concerns = text.stems.intersection(scope if denial.opens_list else scope[:1]) or (
            scope and len(text.stems.intersection(scope + subject)) > 1
        )
        if concerns and not _has_counterpart(other, denial, text) and not _also_affirmed(other, denial, text):
            yield Difference(
                "denial", _relation(denial, text), _group(other, denial), text, None, other, denial.word
            )


def _group(one: Statement, denial: Denial) -> str:
    word = denial.word
    following = one.text[word.end : word.end + _LOOK_BACK].split()[:1]
    is_hedge = (
        word.text == "avoid" or one.text.endswith("can ", 0, word.start) or _HEDGES.intersection(following)
    )
    return "hedge" if is_hedge else "denial"


def _relation(denial: Denial, another: Statement) -> Relation:
    return "contrary" if _first(denial) in another.stems else "missing"


def _has_counterpart(one: Statement, denial: Denial, other: Statement) -> bool:
    """Whether something in `other` corresponds to this denial of `one`."""
    stems = [word.stem for word in denial.scope]
    if _sets_same_limit(one, denial, other) or _has_opposite(one, denial, other):
        return True
    # A denial that has its like elsewhere in `one` is no counterpart of this one too.
    taken = set(map(_first, one.denials)) - {_first(denial)}
    counterparts = [theirs.word for theirs in other.denials if _first(theirs) not in taken]
    # "Stops colds" is no rewording of "does not prevent colds".
    if not any(root in _IMPLIED or root in _IMPLIED_WITH for root in stems[:1]):
        counterparts += [
            w for w in other.words if w.stem not in one.stems and _implies_denial(other, w, one, stems)
        ]
    clauses = {word.clause for word in other.words if word.stem in stems}
    return any(word.clause in clauses or not clauses for word in counterparts)


def _also_affirmed(other: Statement, denial: Denial, text: Statement) -> bool:
    """As insulin is in "the body makes no insulin, so you need insulin"."""
    denied = {word.stem for word in denial.scope} & text.stems
    return denied <= {word.stem for word in other.words if word.clause != denial.word.clause}


def _sets_same_limit(one: Statement, denial: Denial, other: Statement) -> bool:
    """Bounds are compared with their amounts: "not more than" is "at most"."""
    clause = denial.word.clause
    limits = [a for a in one.amounts if a.bound and not a.in_range and one.clause_at(a.start) == clause]
    return any(limit.equals(b) and limit.bound * b.bound < 0 for limit in limits for b in other.amounts)


def _has_opposite(one: Statement, denial: Denial, other: Statement) -> bool:
    """As "free" is of what "no charge" denies."""
    return any(
        other.meanings(group) and mention.meaning not in other.meanings(group)
        for group, mentions in one.opposites.items()
        for mention in mentions
        if group != SYNONYMS and denial.scope and mention.start == denial.scope[0].start
    )


def _implies_denial(other: Statement, word: Word, one: Statement, denied: list[str]) -> bool:
    """Whether this word of `other` can stand for a denial in `one`, which governs the stems `denied`."""
    if company := _IMPLIED_WITH.get(word.stem):
        return bool(company.search(one.text))
    if not (word.stem in _IMPLIED or word.stem in _IMPLIED_OF_NEXT or _NEGATIVE_WORD.match(word.text)):
        return False
    following = [later.stem for later in other.after(word, 1) if later.clause == word.clause]
    earlier = other.before(word, _LOOK_BACK)
    affirmed = any(before.stem in denied[:1] for before in earlier)
    if word.stem in _IMPLIED_OF_NEXT:
        waits = any(before.text == "wait" for before in earlier)
        return not affirmed and (waits or any(root in denied for root in following))
    # In "take aspirin to prevent clots", what is denied is the clots.
    return not affirmed or one.stems.issuperset(following)


def _first(denial: Denial) -> str:
    return denial.scope[0].stem if denial.scope else ""
