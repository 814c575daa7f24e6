"""Transformers and sentence-transformers models as embeddings."""

from collections.abc import Sequence
from typing import Literal

from askwell.embeddings.protocol import Embedding, Vectors, counted, stack
from askwell.runtime.encoders import SentenceEncoder
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.saved_settings import Role

InputType = Role | Literal["auto"]


class TransformerEmbedding(Embedding):
    def __init__(
        self, name: str, *, int8: bool = False, max_tokens: int | None = None, role: InputType | None = None
    ) -> None:
        self._encoder = SentenceEncoder(name, "int8" if int8 else "fp32", max_tokens)
        prefixes = self._encoder.prefixes
        self._prefixes = tuple(filter(None, (prefixes["query"], prefixes["document"])))
        if role == "auto":
            # A model like e5 never saw a bare text, and its authors advise the query's prefix when in doubt.
            role = "query" if len(self._prefixes) == 2 and not prefixes["default"] else None
        self._role: Role | None = role
        self.dimension = self._encoder.dimension
        settings = [self._encoder.fingerprint, int8, self._encoder.max_tokens, *([role] if role else [])]
        self.fingerprint = fingerprint([], *settings)

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = {
            role: iter(self._encoder.encode([text for text in texts if self._role_of(text) == role], role))
            for role in {self._role, None}
        }
        return stack([next(rows[self._role_of(text)]) for text in texts], self.dimension)

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        cut = sum(self._encoder.count_cut([text], self._role_of(text)) for text in texts)
        return counted({f"texts cut at {self._encoder.limit(self._role)} tokens": cut})

    def _role_of(self, text: str) -> Role | None:
        """None for a text that brings its own prefix."""
        return None if text.startswith(self._prefixes) else self._role
