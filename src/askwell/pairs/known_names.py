"""Recognising the names of diseases and medicines, and which of them mean the same."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from askwell.pairs.subjects import GENERIC_TERMS, Name
from askwell.text.questions import key_terms
from askwell.text.terms import search_terms
from askwell.text.words import WORD

NAMES_FILE = Path(__file__).parent.parent / "builtin" / "judge" / "names.safetensors"
_LONGEST_NAME = 7


def name_key(terms: Iterable[str]) -> int:
    """The same for "cancer of the breast" and "breast cancer", and for "Crohn's" and "Crohn disease"."""
    text = " ".join(sorted({term for term in terms if term not in GENERIC_TERMS and "_" not in term}))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def concepts(name: Name) -> set[int]:
    """What a name is known to stand for. Two names with a concept in common are synonyms."""
    arrays, key = _table(), name_key(name.terms)
    start, end = np.searchsorted(arrays["keys"], [key, key + 1])
    return set(arrays["concepts"][start:end].tolist())


def find_names(text: str) -> list[Name]:
    """The known names in a text, in order. Where they overlap, the first is taken, at its longest."""
    words = [(word, search_terms(word[0])) for word in WORD.finditer(text)]
    names: dict[int, Name] = {}
    first = 0
    while first < len(words):
        for last in reversed(range(first, min(first + _LONGEST_NAME, len(words)))):
            written = text[words[first][0].start() : words[last][0].end()]
            ends_well = words[first][1] and (words[last][1] or words[last][0][0] in "AI")
            if not ends_well or any(mark in written for mark in (". ", "?", "!", "\n", " and ")):
                continue
            if concepts(name := Name(written, tuple(key_terms(written)))):
                names.setdefault(name_key(name.terms), name)
                first = last
                break
        first += 1
    return list(names.values())


@cache
def _table() -> dict[str, np.ndarray]:
    return load_file(NAMES_FILE)
