"""Whether another text has the words that no table lists: rare diseases, genes, brands, and plain words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from askwell.language.differences.difference import Difference
from askwell.language.questions import key_terms
from askwell.language.spelling import is_everyday, is_slip
from askwell.language.statements import Mention, Statement, Word
from askwell.language.wordlists import word_set
from askwell.text.words import fold

_CODE = re.compile(r"\b(?:[A-Za-z]+-?\d[A-Za-z\d]*|\d+[pq]\d[\d.]*\d|[A-Z]{3,}(?=s?\b))")
_NEUTRAL = word_set("messages", "neutral")
_LONGEST_CODE = 30
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|(?<=-)[A-Z][a-z]+")
_EITHER = re.compile(r"\b(?=(\w+)(?:,| and| or| vs\.?| versus) (\w+))")
_SUFFIX = re.compile(
    r"(?<=\w{3})(?:i?ans?|ish|ese|ic|ical|al|ous|ly|y|iness|ness|ers?|e?s|ing|ed|ia|a|e|ism|able)$"
)


def term_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    """The groups are "code" (BRCA1), "specialist" (no everyday word) and "capitalised"."""
    words = _unexplained(text, other, context)
    if not text.written.isupper():
        yield from _missing_codes(text, words, other, context)
    capitalised = set() if text.written.istitle() else set(map(fold, _CAPITALISED.findall(text.written)))
    for word in words:
        group = (
            "specialist" if not is_everyday(word.text) else "capitalised" if word.text in capitalised else ""
        )
        if not group or _has_form(other, word):
            continue
        if context is other or not _has_form(context, word) or _has_sibling(text, word, other, context):
            yield Difference("term", "missing", group, text, word, other)


def word_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    """Every other word that it lacks, and that could change the meaning."""
    for word in _unexplained(text, other, context):
        if (
            word.text not in _NEUTRAL
            and key_terms(word.text)
            and not _has_form(other, word)
            and not _has_form(context, word)
        ):
            yield Difference("word", "missing", "word", text, word, other)


def _unexplained(text: Statement, other: Statement, context: Statement) -> list[Word]:
    """The content words that are no part of a name, an amount, or a meaning that `other` has too."""
    spans: list[Mention] = list(text.names)
    for group, mentions in text.opposites.items():
        shared = other.meanings(group) | context.meanings(group)
        spans += [mention for mention in mentions if mention.meaning in shared]
    explained = {place for span in spans for place in range(span.start, span.end)}
    return [
        w for w in text.content if w.text.isalpha() and w.start not in explained and not text.is_in_amount(w)
    ]


def _missing_codes(
    text: Statement, unexplained: list[Word], other: Statement, context: Statement
) -> Iterator[Difference]:
    """Genes and abbreviations have to be there letter for letter."""
    for code in dict.fromkeys(_CODE.findall(text.written)):
        letters = fold(code).replace("-", "")[:_LONGEST_CODE]
        spelt = rf"(?<![a-z\d]){'[ -]?'.join(map(re.escape, letters))}s?(?![a-z\d])"
        place = re.search(spelt, text.text)
        # One that is a known name, as "MRI" is, has been compared as such.
        if not place or any(name.start <= place.start() < name.end for name in text.names):
            continue
        if letters.isalpha() and all(word.start != place.start() for word in unexplained):
            continue
        if not any(
            re.search(spelt, fold(side.written)) or _has_initials(side, letters) for side in (other, context)
        ):
            yield Difference("term", "missing", "code", text, Mention(code, *place.span()), other)


def _has_sibling(text: Statement, word: Word, other: Statement, context: Statement) -> bool:
    """Whether the context is "this word and that term", and `other` speaks of that term alone."""
    siblings = {name for pair in _EITHER.findall(context.text) if word.text in pair for name in pair}
    return any(
        w.text in siblings and w.stem not in text.stems and not is_everyday(w.text) for w in other.words
    )


def _has_initials(statement: Statement, letters: str) -> bool:
    return len(letters) > 2 and letters in "".join(word.text[0] for word in statement.content)


def _has_form(statement: Statement, word: Word) -> bool:
    """Whether it has the word in any spelling, as two words, by its initials, or with another ending."""
    if word.stem in statement.stems:
        return True
    root, letter = _root(word.text), word.text[0]
    texts = [other.text for other in statement.words]
    return (
        any(root == _root(other) or is_slip(word.text, other) for other in set(texts) if other[0] == letter)
        or any(root == _root(one + two) for one, two in pairwise(texts) if one[0] == letter)
        or _has_initials(statement, word.text)
    )


@lru_cache(maxsize=4000)
def _root(word: str) -> str:
    return _SUFFIX.sub("", word)
