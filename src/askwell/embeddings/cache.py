"""Vectors kept on disk by content and model, so that no text is encoded twice."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from askwell.embeddings.protocol import Embedding, Vectors
from askwell.errors import ModelError
from askwell.files import cache_folder

Item = TypeVar("Item", str, Sequence[str])

_VERSION = 1  # raise it when the same model and text would give another vector
_ITEMS_A_WRITE = 512
_SECONDS_TO_WAIT = 120


class Cached(Embedding):
    """An embedding behind one SQLite file, which holds hashes and vectors but no text."""

    def __init__(self, inner: Embedding) -> None:
        self.inner = inner
        self.dimension, self.contextual = inner.dimension, inner.contextual
        self.fingerprint = inner.fingerprint

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._fetch(texts, self.inner.encode)

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        if not self.contextual:
            return super().encode_documents(documents)
        return self._fetch([list(document) for document in documents], self.inner.encode_documents)

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        return self.inner.notices(texts)

    def _fetch(self, items: Sequence[Item], encode: Callable[[Sequence[Item]], Vectors]) -> Vectors:
        keys = [hashlib.blake2b(json.dumps(item).encode(), digest_size=16).digest() for item in items]
        path = cache_folder("vectors") / f"{self.fingerprint}-{_VERSION}.sqlite"
        try:
            # A connection a call, so that threads and processes can share the file.
            with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)) as store:
                found = _read_or_encode(store, dict(zip(keys, items, strict=True)), encode)
        except sqlite3.Error as error:
            raise ModelError(
                f"The vector cache {path} failed ({error}). Check the free space, or delete it, and retry."
            ) from error
        joined = bytearray().join(found[key] for key in keys)
        return np.frombuffer(joined, dtype="<f4").reshape(-1, self.dimension)


def _read_or_encode(
    store: sqlite3.Connection, items: dict[bytes, Item], encode: Callable[[Sequence[Item]], Vectors]
) -> dict[bytes, bytes]:
    store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
    found: dict[bytes, bytes] = {}
    with store:
        store.execute("BEGIN")
        for key in items:
            found.update(store.execute("SELECT key, value FROM vectors WHERE key = ?", (key,)))
    missing = [key for key in items if key not in found]
    # Written batch by batch, so that an interrupted run keeps its work.
    for start in range(0, len(missing), _ITEMS_A_WRITE):
        keys = missing[start : start + _ITEMS_A_WRITE]
        batch = [items[key] for key in keys]
        ends = np.cumsum([1 if isinstance(item, str) else len(item) for item in batch])
        blocks = np.split(encode(batch).astype("<f4"), ends[:-1])
        fresh = {key: block.tobytes() for key, block in zip(keys, blocks, strict=True)}
        with store:
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
        found.update(fresh)
    return found
