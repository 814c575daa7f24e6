"""Telling the asker what the library does not cover."""

import textwrap
from collections.abc import Sequence

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.answering.notices import Notice, NoticeKind
from askwell.language.known_names import concepts, find_names
from askwell.language.medicines import medicines
from askwell.language.titles import GENERIC_TERMS, Name, subject_names
from askwell.snapshot import Snapshot
from askwell.text.words import fold, split_words

_LONGEST_LIST, _CHARACTERS_SEARCHED = 80, 600


def never_mentioned(
    analysis: Analysis, candidates: Sequence[Candidate], snapshot: Snapshot, answered: bool
) -> list[Notice]:
    """A notice that names the entities which no entry mentions, by that name or another that is known.

    Beside an answer it names only diseases and medicines in the question itself, and no stray words.
    """

    def is_worth_naming(name: Name) -> bool:
        asked, known = analysis.question_terms.issuperset(name.terms), bool(concepts(name))
        if answered:
            return asked and (known or bool(medicines(split_words(name.text))))
        return asked or known

    missing = [
        name
        for name in filter(is_worth_naming, analysis.entities)
        if not snapshot.search.any_entry_has(set(name.terms) - GENERIC_TERMS)
    ]
    if not missing:  # as is usual, which saves going through the candidates' texts
        return []
    entries = [candidate.entry for candidate in candidates]
    offered = [name for entry in entries for name in subject_names(entry.title, entry.synonyms)]
    if any(map(concepts, missing)):
        offered += [name for entry in entries for name in find_names(entry.text[:_CHARACTERS_SEARCHED])]
    offered_concepts = set().union(*map(concepts, offered))
    offered_medicines = {name for entry in entries for name in medicines(split_words(entry.text))}
    names = [
        name.text
        for name in missing
        if offered_concepts.isdisjoint(concepts(name))
        and offered_medicines.isdisjoint(medicines(split_words(name.text)))
    ]
    listed = textwrap.shorten(", ".join(sorted(names, key=fold)), _LONGEST_LIST, placeholder=" …")
    return [Notice(NoticeKind.NEVER_MENTIONED, (listed,))] if names else []
