"""Random vectors, as a baseline."""

import hashlib
from collections.abc import Sequence

import numpy as np

from askwell.embeddings.protocol import Embedding, Vectors, stack
from askwell.runtime.fingerprints import fingerprint


class RandomEmbedding(Embedding):
    """A random vector of about unit length for each text, seeded by the text."""

    def __init__(self, dimension: int = 300, seed: int = 0) -> None:
        self.dimension = dimension
        self.fingerprint = fingerprint([], "random", dimension, seed)
        self._seed = seed

    def encode(self, texts: Sequence[str]) -> Vectors:
        return stack([self._draw(text) for text in texts], self.dimension)

    def _draw(self, text: str) -> Vectors:
        digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
        random = np.random.default_rng([self._seed, int.from_bytes(digest)])
        return random.normal(scale=self.dimension**-0.5, size=self.dimension).astype(np.float32)
