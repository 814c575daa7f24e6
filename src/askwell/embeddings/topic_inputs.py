"""A topic model's inputs (Bloom filters of sentences) and targets (labels or heading words)."""

import hashlib
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askwell.records import Section
from askwell.text.words import STOP_WORDS, split_words

BLOOM = "bloom"
BLOOM_BITS = 4096
_HASHES = 5

Target = Literal["labels", "headings"]
"""SEC>T learns one topic label a section, and SEC>H the words of its heading."""


def bloom_bits(text: str) -> NDArray[np.int16]:
    """The sorted indices of the bits that the words of `text` set in a Bloom filter."""
    places = np.frombuffer(b"".join(map(_word_hashes, split_words(text))), dtype="<u2") % BLOOM_BITS
    bits = np.zeros(BLOOM_BITS, dtype=bool)
    bits[places] = True
    return np.flatnonzero(bits).astype(np.int16)


@lru_cache(maxsize=200_000)
def _word_hashes(word: str) -> bytes:
    # Saved models depend on these very bytes.
    return hashlib.blake2b(word.encode(), digest_size=2 * _HASHES).digest()


def section_targets(section: Section, target: Target) -> frozenset[str]:
    """A section's label, or the content words of its heading."""
    if target == "labels":
        return frozenset([section.label] if section.label else [])
    return frozenset(word for word in split_words(section.heading) if len(word) > 2) - STOP_WORDS
