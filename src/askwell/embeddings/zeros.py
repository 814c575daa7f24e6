"""Notices for texts that get a zero vector, which carries no information about them."""

from collections.abc import Sequence

from askwell.embeddings.protocol import Embedding, Vectors
from askwell.notices import Notify


def report_zeros(vectors: Vectors, source: str, notify: Notify) -> Vectors:
    """`vectors`, after a notice if any of them is zero."""
    if zeros := int((~vectors.any(axis=1)).sum()):
        notify(f"{source} gave a zero vector to {zeros:,} of {len(vectors):,} texts. Its `notices` says why.")
    return vectors


class ZeroReporting(Embedding):
    """Reports an embedding's zero vectors. It wraps the cache, so that cached ones are reported too."""

    def __init__(self, inner: Embedding, source: str, notify: Notify) -> None:
        self._inner, self._source, self._notify = inner, source, notify
        self.dimension, self.contextual = inner.dimension, inner.contextual
        self.fingerprint = inner.fingerprint

    def encode(self, texts: Sequence[str]) -> Vectors:
        return report_zeros(self._inner.encode(texts), self._source, self._notify)

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        return report_zeros(self._inner.encode_documents(documents), self._source, self._notify)

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        return self._inner.notices(texts)
