"""Telling the asker what the library does not cover."""

import textwrap
from collections.abc import Sequence

from askwell.answering.judge import Candidate, Judge
from askwell.answering.reading import Reading
from askwell.pairs.known_names import concepts, find_names
from askwell.pairs.subjects import GENERIC_TERMS, Name, subject_names
from askwell.text.medicines import medicines
from askwell.text.words import fold, split_words

_LONGEST_LIST, _CHARACTERS_SEARCHED = 80, 600


def uncovered(reading: Reading, candidates: Sequence[Candidate], judge: Judge, answered: bool) -> str | None:
    """A sentence that names the entities which no entry mentions, by that name or another that is known.

    Beside an answer it names only diseases and medicines in the question itself, and no stray words.
    """
    offered = [name for c in candidates for name in subject_names(c.entry.title, c.entry.synonyms)]
    offered_concepts = set().union(*map(concepts, offered))
    offered_medicines = {name for c in candidates for name in medicines(split_words(c.entry.text))}

    def is_uncovered(name: Name) -> bool:
        medicine = medicines(split_words(name.text))
        asked = reading.question_terms.issuperset(name.terms)
        if not (asked and (concepts(name) or medicine)) and (answered or not (asked or concepts(name))):
            return False
        if concepts(name) & offered_concepts or offered_medicines.intersection(medicine):
            return False
        return not judge.search.store.any_entry_has(set(name.terms) - GENERIC_TERMS)

    missing = [name for name in reading.entities if is_uncovered(name)]
    if any(map(concepts, missing)):  # finding names in whole texts is slow, so it comes last
        told = [name for c in candidates for name in find_names(c.entry.text[:_CHARACTERS_SEARCHED])]
        missing = [name for name in missing if not any(concepts(name) & concepts(other) for other in told)]
    names = sorted((name.text for name in missing), key=fold)
    listed = textwrap.shorten(", ".join(names), _LONGEST_LIST, placeholder=" …")
    return f"The library never mentions: {listed}." if names else None
