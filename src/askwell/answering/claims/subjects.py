"""Whether a sentence is about the drugs, diseases, genes and patients that a claim names."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from askwell.answering.claims.statements import Statement, Word, whole_span
from askwell.answering.patients import patients
from askwell.text.spelling import is_slip
from askwell.text.words import fold

_CODE = re.compile(r"\b(?:[A-Za-z]+-?\d[A-Za-z\d]*|\d+[pq]\d[\d.]*\d|[A-Z]{3,}(?=s?\b))")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|(?<=-)[A-Z][a-z]+")
_SUFFIX = re.compile(
    r"(?<=\w{3})(?:i?ans?|ish|ese|ic|ical|al|ous|ly|y|iness|ness|ers?|e?s|ing|ed|ia|a|e|ism|able)$"
)


def other_subjects(
    claim: Statement, sentence: Statement, names: Statement, is_term: Callable[[str], bool]
) -> Iterator[str]:
    """A reason for each thing that the claim names, and neither the sentence nor its entry's `names` do."""
    settled = [range(*whole_span(amount)) for amount in claim.amounts]
    for group, mentions in claim.mentions.items():
        own = sentence.meanings(group)
        rivals = [m for m in sentence.mentions.get(group, ()) if m.meaning not in claim.meanings(group)]
        for mention in mentions:
            if mention.meaning in own | names.meanings(group):
                settled.append(range(mention.start, mention.end))
            elif group.kind == "names":
                wanted = claim.quote(mention)
                yield sentence.instead(rivals[0], wanted) if rivals else f"It does not mention {wanted}."
    unsettled = [word for word in claim.words if not any(word.start in span for span in settled)]
    if not claim.written.isupper():
        yield from _missing_codes(claim, unsettled, sentence, names)
    capitalised = set() if claim.written.istitle() else set(map(fold, _CAPITALISED.findall(claim.written)))
    for word in unsettled:
        unknown = (
            word.tells
            and word.text.isalpha()
            and not _has_form(sentence, word)
            and not _has_form(names, word)
        )
        if unknown and (word.text in capitalised or is_term(word.text)):
            yield f"It does not mention {claim.quote(word)}."


def other_patients(claim: Statement, sentence: Statement, title: str) -> Iterator[str]:
    wanted, offered, own = (
        patients(fold(text)) - {"animals"} for text in (claim.written, title, sentence.written)
    )
    if wanted and offered and not wanted & (offered | own):
        yield f"It is about {min(offered)}, not {min(wanted)}."


def _missing_codes(
    claim: Statement, unsettled: list[Word], sentence: Statement, names: Statement
) -> Iterator[str]:
    """Genes and abbreviations have to be there letter for letter."""
    context = fold(f"{names.written} {sentence.written}")
    for code in _CODE.findall(claim.written):
        letters = fold(code).replace("-", "")
        written = re.search(rf"(?<![a-z\d]){'[ -]?'.join(map(re.escape, letters))}s?(?![a-z\d])", context)
        settled = letters.isalpha() and all(word.text != letters for word in unsettled)
        if not (written or settled or _has_initials(sentence, letters) or _has_initials(names, letters)):
            yield f'It does not mention "{code}".'


def _has_initials(statement: Statement, letters: str) -> bool:
    return len(letters) > 2 and letters in "".join(word.text[0] for word in statement.words if word.tells)


def _has_form(statement: Statement, word: Word) -> bool:
    """Whether it has the word in any spelling, as two words, by its initials, or with another ending."""
    root = _SUFFIX.sub("", word.text)
    return (
        word.stem in statement.stems
        or any(
            is_slip(word.text, other.text) or root == _SUFFIX.sub("", other.text) for other in statement.words
        )
        or any(root == _SUFFIX.sub("", one.text + other.text) for one, other in pairwise(statement.words))
        or _has_initials(statement, word.text)
    )
