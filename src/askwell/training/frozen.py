"""The output of frozen layers, computed once and shared by epochs, pool members and runs.

It lies on disk and is read a batch at a time, so memory does not grow with the data.
"""

import hashlib
import random
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from askwell.errors import ModelError
from askwell.progress import Progress
from askwell.training.packed import Tokens

_BATCH_SIZE = 16
_SECONDS_TO_WAIT = 600


class FrozenStates:
    def __init__(
        self,
        folder: Path,
        megabytes: int,
        weights: Iterable[Tensor],
        compute: Callable[[Sequence[Tokens]], Tensor],
    ) -> None:
        """`compute` gives the states of some sequences, concatenated. It must depend on `weights` alone."""
        self._compute, self._limit = compute, megabytes * 1_000_000
        self._identity = hashlib.sha256()
        for weight in weights:
            self._identity.update(weight.detach().cpu().contiguous().numpy().data)
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / "frozen-states.sqlite"
        self._store = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT, check_same_thread=False)
        weakref.finalize(self, self._store.close)
        try:
            self._store.executescript(
                "PRAGMA page_size = 32768;"
                "CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, value BLOB)"
            )
        except sqlite3.DatabaseError as error:
            raise ModelError(f"The cache {self._path} cannot be used ({error}). Delete it.") from error

    def fill(self, examples: Sequence[Tokens], seed: int, progress: Progress) -> None:
        """Store what is missing, up to the limit."""
        starts = list(range(0, len(examples), _BATCH_SIZE))
        # Processes that fill one cache together go in different orders, so each finds the others' work.
        random.Random(seed).shuffle(starts)
        for done, start in enumerate(starts):
            if self._path.stat().st_size >= self._limit:
                break
            progress("Frozen layers", done, len(starts))
            batch = {self._key(example): example for example in examples[start : start + _BATCH_SIZE]}
            if missing := {key: example for key, example in batch.items() if self._stored(key) is None}:
                self._write(missing, self._rounded(list(missing.values())))
        progress("Frozen layers", len(starts), len(starts))

    def read(self, examples: Sequence[Tokens]) -> Tensor:
        """The states of `examples`, concatenated. What did not fit in the cache is computed again."""
        stored = [self._stored(self._key(example)) for example in examples]
        missing = [example for example, value in zip(examples, stored, strict=True) if value is None]
        fresh = iter(self._rounded(missing) if missing else ())
        joined = bytearray().join(next(fresh) if value is None else value for value in stored)
        tokens = sum(len(example.ids) for example in examples)
        return torch.frombuffer(joined, dtype=torch.float16).view(tokens, -1).float()

    def _rounded(self, examples: Sequence[Tokens]) -> list[bytes]:
        """States as float16, to save space. Uncached ones too, so that the cache changes no result."""
        with torch.no_grad():
            states = self._compute(examples).half().cpu()
        return [part.numpy().tobytes() for part in torch.split(states, [len(e.ids) for e in examples])]

    def _write(self, keys: Iterable[bytes], values: list[bytes]) -> None:
        try:
            with self._store:
                self._store.executemany(
                    "INSERT OR IGNORE INTO states VALUES (?, ?)", zip(keys, values, strict=True)
                )
        except sqlite3.DatabaseError as error:
            raise ModelError(f"{self._path} cannot be written ({error}). Lower --cache-limit.") from error

    def _stored(self, key: bytes) -> bytes | None:
        row = self._store.execute("SELECT value FROM states WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def _key(self, example: Tokens) -> bytes:
        digest = self._identity.copy()
        digest.update(repr((example.ids, example.types)).encode())
        return digest.digest()
