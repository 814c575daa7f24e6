"""Embeddings made of other embeddings."""

from collections.abc import Sequence

import numpy as np

from askwell.embeddings.protocol import Embedding, Vectors, unit_length
from askwell.runtime.fingerprints import fingerprint


class Scaled(Embedding):
    """An embedding's vectors, brought to unit length if `unit`, then multiplied by `weight`."""

    def __init__(self, inner: Embedding, *, unit: bool = False, weight: float = 1.0) -> None:
        self._inner, self._unit, self._weight = inner, unit, weight
        self.dimension, self.contextual = inner.dimension, inner.contextual
        self.fingerprint = fingerprint([], inner.fingerprint, unit, weight)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._scale(self._inner.encode(texts))

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        return self._scale(self._inner.encode_documents(documents))

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        return self._inner.notices(texts)

    def _scale(self, vectors: Vectors) -> Vectors:
        return (unit_length(vectors) if self._unit else vectors) * np.float32(self._weight)


class Combination(Embedding):
    """The parts' vectors side by side, or their mean after padding with zeros (Coates and Bollegala 2018)."""

    def __init__(self, parts: Sequence[Embedding], *, average: bool = False) -> None:
        self.parts = tuple(parts)
        self._average = average
        widths = [part.dimension for part in parts]
        self.dimension = max(widths) if average else sum(widths)
        self.contextual = any(part.contextual for part in parts)
        self.fingerprint = fingerprint([], *(part.fingerprint for part in parts), average)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return combine([part.encode(texts) for part in self.parts], average=self._average)

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        return combine([part.encode_documents(documents) for part in self.parts], average=self._average)

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        return {
            f"{notice} (part {number})": count
            for number, part in enumerate(self.parts, 1)
            for notice, count in part.notices(texts).items()
        }


def combine(blocks: Sequence[Vectors], *, average: bool) -> Vectors:
    """A combination's vectors, from those of its parts."""
    if not average:
        return np.hstack(blocks)
    total = np.zeros((len(blocks[0]), max(block.shape[1] for block in blocks)), dtype=np.float32)
    for block in blocks:
        total[:, : block.shape[1]] += block
    total /= len(blocks)
    return total
