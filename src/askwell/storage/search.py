"""Searching a library by words and by vectors."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from askwell.records import Entry
from askwell.runtime.scanning import CompactScan, ExactScan
from askwell.storage.links import LinkTarget
from askwell.storage.store import Store
from askwell.text.terms import search_terms
from askwell.text.words import fold, stem

_NAME_WEIGHT = 4.0
_WORD_MATCHES = 200
_USES_PER_DEFINITION = 12
# In a large library a term that most entries have costs much time and tells little.
_COMMON_SHARE, _COMMON_COUNT = 0.2, 1000
# Up to so many entries all look-ups are exact. Beyond, they give up a little of that for speed.
_LARGE_LIBRARY = 30_000
_MOST_SCORED = 15_000


class Index:
    """What is kept in memory of one revision of a library."""

    def __init__(self, store: Store) -> None:
        self.revision: str = store.settings()["revision"]
        links = store.vector_links()
        self.starts = np.flatnonzero(links[:, 1] == 0)
        self.rows = links[self.starts, 0]
        self.is_large = len(self.rows) > _LARGE_LIBRARY
        self.scan = CompactScan(self.revision, store.vectors) if self.is_large else ExactScan(store.vectors())
        self.titles: tuple[str, ...] = ()
        self.term_counts: dict[str, int] = {}
        self.words: dict[str, dict[str, int]] = {}
        self.labelled: dict[tuple[str, str], NDArray[np.bool_]] = {}


class Search:
    """Look-ups in one transaction."""

    def __init__(self, store: Store, index: Index) -> None:
        self._store, self._index = store, index
        self._rows = index.rows

    def __len__(self) -> int:
        return len(self._rows)

    def entry(self, place: int) -> Entry:
        """The entry at a place in the arrays that the look-ups give."""
        return self._store.entry(int(self._rows[place]))

    def entry_terms(self, place: int) -> tuple[list[str], list[str]]:
        """The search terms of an entry's names, and of its text."""
        return self._store.entry_terms(int(self._rows[place]))

    def any_entry_has(self, terms: Collection[str]) -> bool:
        """Whether some one entry has all of `terms`."""
        return self.most_entries_with(terms) > 0 and bool(self.titles_with(terms, 1))

    def titles_with(self, terms: Iterable[str], limit: int) -> list[str]:
        """The titles of at most `limit` entries that have all of `terms`."""
        return self._store.titles_with(terms, limit)

    def has_phrase(self, phrase: str) -> bool:
        """Whether some entry has these words in this order, in any form and stop words aside."""
        terms = [term for term in search_terms(phrase) if "_" not in term]
        return self.most_entries_with(terms) > 0 and (
            len(terms) == 1 or bool(self.titles_with([" ".join(terms)], 1))
        )

    def most_entries_with(self, terms: Iterable[str]) -> int:
        """How many entries have the rarest of `terms`. No more can have them all."""
        return min(map(self._count, terms), default=0)

    def titles(self) -> tuple[str, ...]:
        if not self._index.titles:
            self._index.titles = tuple(stored.title for stored in self._store.stored())
        return self._index.titles

    def labels(self) -> Iterator[dict[str, str]]:
        """Each entry's metadata and source."""
        return self._store.labels()

    def by_vector(self, query: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each entry's cosine with its opening, and the best with its title and other wordings."""
        starts = self._index.starts
        cosines = self._index.scan.products(query)
        opening = cosines[starts]
        cosines[starts] = -1
        return opening, np.maximum.reduceat(cosines, starts)

    def by_words(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """Each entry's BM25 score as a share of the best one's."""
        common = max(_COMMON_COUNT, _COMMON_SHARE * len(self))
        telling = [term for term in terms if 0 < self._count(term) <= common]
        scores = np.zeros(len(self), dtype=np.float32)
        if found := self._store.match(telling or terms, _NAME_WEIGHT, _WORD_MATCHES, self._rarest(telling)):
            rows, values = np.array(found).T
            scores[np.searchsorted(self._rows, rows)] = values / values[0]
        return scores

    def labelled(self, key: str, value: str) -> NDArray[np.bool_]:
        """Which entries have this value under this key of their metadata, in any letter case."""
        wanted = fold(key).strip(), fold(value).strip()
        if (found := self._index.labelled.get(wanted)) is None:
            found = np.array([wanted in _folded(labels) for labels in self._store.labels()])
            if found.any():  # only the library's own labels are kept, so the cache cannot grow for ever
                self._index.labelled[wanted] = found
        return found

    def place_of(self, id: str) -> int | None:
        """Where an entry stands in the arrays that the look-ups give."""
        row = self._store.row_of(id)
        return None if row is None else int(np.searchsorted(self._rows, row))

    def is_link_target(self, place: int, target: LinkTarget) -> bool:
        """Whether the entry at this place is still the one that an editor linked."""
        return target.is_still(self.entry(place), self._store)

    def rarity(self, term: str) -> float:
        """Inverse document frequency, scaled so that a term which no entry has gets 1 in any library."""
        return math.log((len(self) + 1) / (self._count(term) + 0.5)) / math.log(2 * len(self) + 2)

    def knows(self, word: str) -> bool:
        """Whether the library uses this word, or another form of it."""
        return word in self.words_starting(word[0]) or self._count(stem([word])[0]) > 0

    def words_starting(self, letter: str) -> dict[str, int]:
        if letter not in self._index.words:
            self._index.words[letter] = self._store.words_starting(letter)
        return self._index.words[letter]

    def long_forms(self, short: str) -> list[str]:
        """One long form for each entry that defines `short`; in that very case, if any entry does."""
        definitions = self._store.definitions(short)
        # Where many entries use it and few define it, as with DNA, it is a word in its own right.
        word = fold(short)
        if definitions and self.words_starting(word[0]).get(word, 0) > _USES_PER_DEFINITION * len(
            definitions
        ):
            return []
        return [long for written, long in definitions if written == short] or [
            long for _, long in definitions
        ]

    def _rarest(self, terms: Sequence[str]) -> list[str]:
        """The terms of which an entry needs one to be scored, or none if scoring all is quick enough."""
        ranked = sorted(terms, key=self._count)
        fitting = sum(total <= _MOST_SCORED for total in accumulate(map(self._count, ranked)))
        return ranked[: max(fitting, 1)] if self._index.is_large and fitting < len(ranked) else []

    def _count(self, term: str) -> int:
        counts = self._index.term_counts
        # Only the library's own terms are kept, so that messages cannot make the cache grow for ever.
        if term not in counts and (count := self._store.entries_with_term(term)):
            counts[term] = count
        return counts.get(term, 0)


def _folded(labels: Mapping[str, str]) -> set[tuple[str, str]]:
    return {(fold(key).strip(), fold(value).strip()) for key, value in labels.items()}
