"""Recognising the names of diseases and medicines, and which of them mean the same."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from askwell.files import BUILT_IN_FOLDER
from askwell.language.questions import key_terms
from askwell.language.titles import GENERIC_TERMS, Name
from askwell.text.words import WORD, fold

NAMES_FILE = BUILT_IN_FOLDER / "ask" / "names.safetensors"
_LONGEST_NAME = 7
_JOINING = frozenset({"of", "the", "in", "with"})
_BREAK = re.compile(r"[.?!,;:]\s|\n")


def name_key(terms: Iterable[str]) -> int:
    """The same for "cancer of the breast" and "breast cancer", and for "Crohn's" and "Crohn disease"."""
    text = " ".join(sorted({term for term in terms if term not in GENERIC_TERMS and "_" not in term}))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def concept_ids(name: Name) -> set[int]:
    """What a name is known to stand for. Two names with a concept in common are synonyms."""
    arrays, key = _table(), name_key(name.terms)
    start, end = np.searchsorted(arrays["keys"], [key, key + 1])
    return set(arrays["concepts"][start:end].tolist())


def find_names(text: str) -> list[Name]:
    """The known names in a text, in order. Where they overlap, the first is taken, at its longest."""
    words = list(WORD.finditer(text))
    names: dict[int, Name] = {}
    first = 0
    while first < len(words):
        name, length = _longest_name(text, words[first : first + _LONGEST_NAME])
        if name:
            names.setdefault(name_key(name.terms), name)
        first += length
    return list(names.values())


def _longest_name(text: str, words: Sequence[re.Match[str]]) -> tuple[Name | None, int]:
    """The longest known name that starts with the first of `words`, and how many words to move on."""
    best: tuple[Name | None, int] = None, 1
    terms: list[str] = []
    for length, word in enumerate(words, 1):
        written = text[words[0].start() : word.end()]
        before, terms = terms, key_terms(written)
        if terms == before and length > 1 and fold(word[0]) in _JOINING:
            continue
        if terms == before or _BREAK.search(written):
            break
        if concept_ids(name := Name(written, tuple(terms))):
            best = name, length
    return best


@cache
def _table() -> dict[str, np.ndarray]:
    return load_file(NAMES_FILE)
