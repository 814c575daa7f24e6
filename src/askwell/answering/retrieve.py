"""Step 2: the entries that are most like a query, by vectors and by words."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from askwell.answering.candidates import Candidate
from askwell.answering.links import Links
from askwell.answering.signals import covered_share
from askwell.language.questions import Query, key_terms
from askwell.language.statements import Statement
from askwell.language.titles import subject_names
from askwell.storage.scope import Scope
from askwell.storage.search import Search

# These weights are not learnt, so that learnt weights always reorder the same candidates.
_OPENING, _TITLE, _WORDS = 5.7, 2.1, 1.0


def retrieve(
    query: Query,
    statement: Statement,
    vector: NDArray[np.float32],
    count: int,
    search: Search,
    scope: Scope,
    links: Links,
    linked: int | None,
) -> list[Candidate]:
    """`count` candidates, best first. `linked` is the place of an entry that has to be the first."""
    terms = key_terms(query.text)
    words = search.by_words(terms)
    opening, title = search.by_vector(vector)
    lifted = links.lift(statement, vector, opening, title)
    scores = _OPENING * opening + _TITLE * title + _WORDS * words
    if linked is not None:
        scores[linked] = scores.max() + 1
    found = []
    for place, entry in scope.best(search, scores, count):
        wording = _closest_wording((entry.title, *entry.wordings, *lifted.get(place, ())), terms, search)
        names = subject_names(entry.title, entry.synonyms)
        names += subject_names(wording) if wording != entry.title else []
        signals = {"opening": opening[place], "title": title[place], "words": words[place]}
        found.append(
            Candidate(entry, place, query.question, wording, names, place == linked, signals, scores[place])
        )
    return found


def _closest_wording(wordings: Sequence[str], terms: Collection[str], search: Search) -> str:
    def covered(wording: str) -> float:
        return covered_share({term: search.rarity(term) ** 2 for term in key_terms(wording)}, terms)

    return max(wordings, key=covered)
