"""What every embedding offers."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

NO_KNOWN_WORD = "texts with no known word, given a zero vector"


class Embedding(Protocol):
    """The protocol of everything that turns texts into vectors. `load_embedding` returns one.

    A subclass need only set `dimension` and `fingerprint`, and define `encode`.

    Example:
        >>> import numpy as np
        >>> class Length(askwell.Embedding):
        ...     dimension, fingerprint = 1, "length-1"
        ...
        ...     def encode(self, texts):
        ...         return np.array([len(text) for text in texts], dtype=np.float32).reshape(-1, 1)
        >>> Length().encode(["gout"]).tolist()
        [[4.0]]
    """

    dimension: int
    fingerprint: str
    """Names the model's content and settings, wherever its files lie."""
    contextual: bool = False
    """Whether `encode_documents` reads the sentences around each sentence."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Encode each text on its own, so that no vector depends on the rest of the batch.

        Args:
            texts: The texts to encode.

        Returns:
            A float32 array shaped (texts, dimension).

        Example:
            >>> askwell.load_embedding("random:8").encode(["gout", "flu"]).shape
            (2, 8)
        """

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        """Encode the sentences of documents. A `contextual` embedding sees each sentence's whole document.

        Args:
            documents: Each document as a list of sentences.

        Returns:
            A float32 array with one row per sentence, document after document.

        Example:
            >>> documents = [["Gout hurts.", "Rest helps."], ["Flu spreads."]]
            >>> askwell.load_embedding("random:8").encode_documents(documents).shape
            (3, 8)
        """
        return self.encode([sentence for document in documents for sentence in document])

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        """Count what encoding would lose, such as texts that are truncated or have no known word.

        Args:
            texts: The texts to check.

        Returns:
            A description of each loss that occurs, with its count.

        Example:
            >>> embedding = askwell.load_embedding("sentence-transformers/all-MiniLM-L6-v2")
            >>> embedding.notices(["gout", "gout " * 500])
            {'texts cut at 256 tokens': 1}
        """
        return {}


def counted(counts: dict[str, int]) -> dict[str, int]:
    """The notices that occurred."""
    return {notice: count for notice, count in counts.items() if count}


def stack(rows: Sequence[NDArray[np.floating]], dimension: int) -> Vectors:
    """A matrix of `rows`, of the right width even when there are none."""
    return np.array(rows, dtype=np.float32).reshape(len(rows), dimension)


def unit_length(vectors: Vectors) -> Vectors:
    """Each row scaled to length 1. A zero row stays zero."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def sigmoid(values: Vectors) -> Vectors:
    # Through tanh, which cannot overflow.
    return (np.tanh(values / 2) / 2 + 0.5).astype(np.float32, copy=False)
