"""Whether a sentence is about the drugs, diseases, genes and patients that a claim names."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from askwell.language.patients import patients
from askwell.language.spelling import is_slip
from askwell.language.statements import Statement, Word, whole_span
from askwell.text.words import fold

_CODE = re.compile(r"\b(?:[A-Za-z]+-?\d[A-Za-z\d]*|\d+[pq]\d[\d.]*\d|[A-Z]{3,}(?=s?\b))")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|(?<=-)[A-Z][a-z]+")
_PRONOUN = re.compile(r"\b(?:it|they|them|(?:this|these|the) (?:medicine|medication|drug)s?)\b")
_EITHER = re.compile(r"\b(?=(\w+)(?:,| and| or| vs\.?| versus) (\w+))")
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
        # The title cannot supply a name where the sentence has picked another from it, or another medicine.
        any_rival = group.name == "medicines" and not _PRONOUN.search(sentence.text)
        picked = [rival for rival in rivals if any_rival or rival.meaning in names.meanings(group)]
        for mention in mentions:
            if group.kind == "names" and picked and mention.meaning not in own:
                yield sentence.instead(picked[0], claim.quote(mention))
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
            and (not _has_form(names, word) or _has_sibling(claim, word, sentence, names, is_term))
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


def _has_sibling(
    claim: Statement, word: Word, sentence: Statement, names: Statement, is_term: Callable[[str], bool]
) -> bool:
    """Whether the title is "this word and that term", and the sentence alone speaks of that term."""
    siblings = {name for pair in _EITHER.findall(names.text) if word.text in pair for name in pair}
    return any(w.text in siblings and w.stem not in claim.stems and is_term(w.text) for w in sentence.words)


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
