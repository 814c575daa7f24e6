"""Entities' names: looking them up exactly, by spelling, and in running text."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from askwell.text.words import STOP_WORDS, WORD, fold

Key = tuple[str, ...]

_LONGEST_ABBREVIATION = 6
_BREAK = re.compile(r"[.;:!?]\s|\n\s*\n")


@dataclass(frozen=True)
class Entity:
    id: str
    name: str
    """Its usual name."""
    names: Mapping[str, int]
    """All its names, and how often the training text used each."""
    cuis: tuple[str, ...] = ()
    """The UMLS ids that MedQuAD gives it."""


def is_abbreviation(name: str) -> bool:
    return len(name) <= _LONGEST_ABBREVIATION and " " not in name and sum(map(str.isupper, name)) >= 2


def name_key(name: str) -> Key:
    """A name normalised for look-up: without case, punctuation, possessives and plurals."""
    return tuple(map(_word_key, WORD.findall(name)))


def _word_key(word: str) -> str:
    # A stemmer would go too far: it makes one word of "hepatic" and "hepatitis", "infection" and "infected".
    word = fold(word).removesuffix("'s")
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return (
        word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "us")) else word
    )


class NameIndex:
    """An index of names. It refers to an entity by its position in the list that it was built from."""

    def __init__(self, entities: Sequence[Entity]) -> None:
        self._size = len(entities)
        self._uses: dict[Key, Counter[int]] = {}
        self._spellings: dict[Key, set[str]] = {}
        for place, entity in enumerate(entities):
            for name, count in entity.names.items():
                if key := name_key(name):
                    self._uses.setdefault(key, Counter())[place] += count
                    self._spellings.setdefault(key, set()).add(name)
        self._starts = {key[:size] for key in self._uses for size in range(1, len(key) + 1)}

    def exact(self, name: str) -> Counter[int]:
        """The entities of that name, and how often it meant each."""
        return self._uses.get(name_key(name), Counter())

    def similar(self, name: str) -> NDArray[np.float64]:
        """For each entity, the cosine between the character trigrams of `name` and of its nearest name."""
        postings, owners = self._trigram_index
        cosines = np.zeros(len(self._uses))
        counts = _trigrams(name_key(name))
        weights = {
            gram: count * self._idf(len(postings[gram][0]) if gram in postings else 0)
            for gram, count in counts.items()
        }
        length = math.hypot(*weights.values())
        for gram in weights.keys() & postings.keys():
            rows, values = postings[gram]
            cosines[rows] += weights[gram] / length * values
        best = np.zeros(self._size)
        np.maximum.at(best, owners[1], cosines[owners[0]])
        # Rounded, so that floating-point noise does not break ties between equally similar names.
        return best.round(9)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where `text` holds a name, from left to right, the longest first."""
        words = list(WORD.finditer(text))
        keys = [_word_key(word[0]) for word in words]
        first = 0
        while first < len(words):
            start, longest, last = words[first].start(), None, first
            while last < len(words) and (key := tuple(keys[first : last + 1])) in self._starts:
                if key in self._uses and self._is_written_as_name(key, text[start : words[last].end()]):
                    longest = last
                last += 1
            if longest is not None:
                yield start, words[longest].end()
            first = (first if longest is None else longest) + 1

    def _is_written_as_name(self, key: Key, written: str) -> bool:
        spellings = self._spellings[key]
        if all(map(is_abbreviation, spellings)):
            # "ALL" is a leukaemia, and "all" is not.
            return written in spellings or written.removesuffix("s") in spellings
        if len(key) == 1 and (key[0] in STOP_WORDS or len(key[0]) == 1):
            return False
        return written in spellings or not _BREAK.search(written)

    def _idf(self, document_frequency: int) -> float:
        return math.log((1 + len(self._uses)) / (1 + document_frequency)) + 1

    @cached_property
    def _trigram_index(
        self,
    ) -> tuple[dict[str, tuple[NDArray[np.intp], NDArray[np.float64]]], NDArray[np.intp]]:
        """Each trigram's names and TF-IDF weights; and pairs of a name and its entity, as two rows."""
        grams = [_trigrams(key) for key in self._uses]
        idf = {gram: self._idf(n) for gram, n in Counter(g for found in grams for g in found).items()}
        lists: dict[str, dict[int, float]] = {gram: {} for gram in idf}
        for row, found in enumerate(grams):
            length = math.hypot(*(count * idf[gram] for gram, count in found.items()))
            for gram, count in found.items():
                lists[gram][row] = count * idf[gram] / length
        postings = {gram: (np.array([*rows]), np.array([*rows.values()])) for gram, rows in lists.items()}
        owners = [(row, entity) for row, uses in enumerate(self._uses.values()) for entity in uses]
        return postings, np.array(owners, dtype=np.intp).reshape(-1, 2).T


def _trigrams(key: Key) -> Counter[str]:
    return Counter(f" {word} "[start : start + 3] for word in key for start in range(len(word)))
