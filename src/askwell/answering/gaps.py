"""Telling the asker what the library does not cover."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.answering.notices import Notice, NoticeKind
from askwell.language.known_names import concept_ids, find_names
from askwell.language.questions import key_terms
from askwell.language.spelling import is_everyday, is_misspelt_everyday
from askwell.language.titles import GENERIC_TERMS, Name, subject_names
from askwell.language.vocabulary import MEDICAL_KINDS
from askwell.snapshot import Snapshot
from askwell.text.words import fold, split_words

_LONGEST_LIST, _CHARACTERS_SEARCHED = 80, 600


def never_mentioned(
    analysis: Analysis, candidates: Sequence[Candidate], snapshot: Snapshot, answered: bool
) -> list[Notice]:
    """A notice that lists the subjects which no entry mentions, by that name or another that is known.

    Beside an answer it lists only those of the question itself.
    """
    names = [*_listed_names(analysis, snapshot), *_other_names(analysis, candidates, snapshot, answered)]
    names = [name for name in names if not answered or analysis.question_terms.issuperset(name.terms)]
    texts = sorted({fold(name.text): name.text for name in names}.values(), key=fold)
    listed = textwrap.shorten(", ".join(texts), _LONGEST_LIST, placeholder=" …")
    return [Notice(NoticeKind.NEVER_MENTIONED, (listed,))] if texts else []


def _listed_names(analysis: Analysis, snapshot: Snapshot) -> Iterator[Name]:
    """The names from the vocabulary that the library has in none of their wordings."""
    statement, search = analysis.statement, snapshot.search
    for concept, name in statement.concepts.items():
        if concept.kind not in MEDICAL_KINDS:
            continue
        wordings = (
            stems - GENERIC_TERMS or stems
            for own in (concept, *concept.narrower)
            for stems in own.wording_stems
        )
        generic = map(search.has_phrase, snapshot.vocabulary.generic_names(concept))
        if not any(generic) and not any(map(search.any_entry_has, wordings)):
            text = statement.as_written(name, concept.name)
            # "Allergic" and "itchy" are shown by the name of the thing.
            is_derived = text.isalpha() and is_everyday(fold(text)) and concept.name.isalpha()
            yield Name(concept.name if is_derived else text, tuple(key_terms(text)))


def _other_names(
    analysis: Analysis, candidates: Sequence[Candidate], snapshot: Snapshot, answered: bool
) -> list[Name]:
    """Rarer diseases, and unknown words that are clearly names, but no slip and no everyday word."""
    statement = analysis.statement
    listed = {term for name in statement.names for term in key_terms(statement.quote(name))}
    is_gibberish = not any(is_everyday(word.text) for word in statement.words)

    def is_name(name: Name) -> bool:
        words = split_words(name.text)
        if concept_ids(name):
            return len(words) > 1 or not is_everyday(words[0])
        if answered or len(words) > 1 or is_everyday(words[0]):
            return False
        capitalised = name.text.istitle() and re.search(rf"[a-z] {re.escape(name.text)}", statement.written)
        return is_gibberish or bool(capitalised and not is_misspelt_everyday(words[0]))

    missing = [
        name
        for name in analysis.entities
        if listed.isdisjoint(name.terms)
        and is_name(name)
        and not snapshot.search.any_entry_has(set(name.terms) - GENERIC_TERMS)
    ]
    if not any(map(concept_ids, missing)):  # as is usual, which saves going through the candidates' texts
        return missing
    entries = [candidate.entry for candidate in candidates]
    offered = [name for entry in entries for name in subject_names(entry.title, entry.synonyms)]
    offered += [name for entry in entries for name in find_names(entry.text[:_CHARACTERS_SEARCHED])]
    known = set().union(*map(concept_ids, offered))
    return [name for name in missing if known.isdisjoint(concept_ids(name))]
