"""The single embeddings of a grid. Each encodes a task once, whatever it is combined with."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from askwell.embeddings.cache import Cached
from askwell.embeddings.protocol import Embedding, Vectors
from askwell.embeddings.specs import absolute_spec, load_embedding, split_spec
from askwell.errors import InputError
from askwell.notices import ignore_notice
from askwell.probing.plugin import (
    SentEvalBatcher,
    encode_batches,
    encode_independently,
    load_script,
    start_task,
)
from askwell.probing.tasks import ProbeTask
from askwell.progress import Progress

Source = str | Path | Embedding | SentEvalBatcher
Item = TypeVar("Item")

SCRIPT = "senteval:"

_TEXTS_A_STEP = 2048
_DOCUMENTS_A_STEP = 32
_TEXTS_TIMED = 32
_SECONDS_FOR_TIMING = 1


@dataclass(frozen=True)
class Encoded:
    vectors: Vectors
    """A row for each of `task_texts`."""
    seconds_per_text: float | None
    """None for vectors that were computed elsewhere."""
    notices: dict[str, int]


def task_texts(task: ProbeTask) -> list[str]:
    """The texts in file order; for pairs, all first texts and then all second. An .npy holds these rows."""
    return [text for column in zip(*(each.texts for each in task.examples), strict=True) for text in column]


def open_part(name: str, source: Source) -> "_SpecPart | _PluginPart":
    if not isinstance(source, str | Path):
        return _PluginPart(name, source)
    if str(source).startswith(SCRIPT):
        # Path.expanduser would raise where there is no home folder.
        script = os.path.expanduser(str(source).removeprefix(SCRIPT))  # noqa: PTH111
        return _PluginPart(name, load_script(Path(script)))
    return _SpecPart(name, str(source))


class _SpecPart:
    """One of Askwell's embeddings, whose vectors are cached and depend on no neighbour."""

    def __init__(self, name: str, spec: str) -> None:
        self._name, self._spec = name, spec
        self._embedding = load_embedding(spec, notify=ignore_notice)
        self._precomputed = any(absolute_spec(part).startswith("npy:") for part in split_spec(spec))

    def encode(self, task: ProbeTask, progress: Progress) -> Encoded:
        texts, step = task_texts(task), f"{task.name}: encoding with {self._name}"
        size = _DOCUMENTS_A_STEP if task.in_documents else _TEXTS_A_STEP
        if self._precomputed:  # rows may be matched by position, so they go in one call
            size = len(texts)
        if task.in_documents:
            vectors = _in_steps(self._embedding.encode_documents, _documents(task), size, step, progress)
        else:
            vectors = _in_steps(self._embedding.encode, texts, size, step, progress)
        _require_finite(vectors, self._name, task)
        seconds = None if self._precomputed else _seconds_per_text(self._uncached.encode, texts)
        return Encoded(vectors, seconds, self._embedding.notices(texts))

    @cached_property
    def _uncached(self) -> Embedding:
        if isinstance(self._embedding, Cached):
            return self._embedding.inner
        return load_embedding(self._spec, cache=False, notify=ignore_notice)


class _PluginPart:
    """An encoder in the user's own code, whose vectors may depend on the other texts in a batch."""

    def __init__(self, name: str, source: Embedding | SentEvalBatcher) -> None:
        self._name, self._source = name, source

    def encode(self, task: ProbeTask, progress: Progress) -> Encoded:
        texts, source, notices = task_texts(task), self._source, {}
        encode = (
            start_task(source, task.name, texts) if isinstance(source, SentEvalBatcher) else source.encode
        )
        done = 0

        def reporting(batch: Sequence[str]) -> ArrayLike:
            nonlocal done
            progress(f"{task.name}: encoding with {self._name}", min(done, len(texts)), len(texts))
            done += len(batch)
            if task.in_documents and hasattr(source, "encode_documents"):
                return source.encode_documents([batch])
            return encode(batch)

        if task.in_documents:
            vectors = encode_batches(reporting, _documents(task), self._name)
        else:
            vectors, alone = encode_independently(reporting, texts, self._name)
            if alone:
                notices["texts encoded one at a time, because their batch changed their vectors"] = len(texts)
        _require_finite(vectors, self._name, task)
        if zeros := int((~vectors.any(axis=1)).sum()):
            notices["texts given a zero vector"] = zeros
        return Encoded(vectors, _seconds_per_text(encode, texts), notices)


def _documents(task: ProbeTask) -> list[list[str]]:
    return [
        [each.texts[0] for each in members] for _, members in groupby(task.examples, lambda each: each.group)
    ]


def _in_steps(
    encode: Callable[[Sequence[Item]], Vectors],
    items: Sequence[Item],
    size: int,
    step: str,
    progress: Progress,
) -> Vectors:
    blocks = []
    for start in range(0, len(items), size):
        progress(step, start, len(items))
        blocks.append(encode(items[start : start + size]))
    progress(step, len(items), len(items))
    return np.vstack(blocks)


def _require_finite(vectors: Vectors, name: str, task: ProbeTask) -> None:
    # Beyond this size, the products of pairs and the Hessian overflow float32.
    if broken := int((~(np.abs(vectors) < 1e6).all(axis=1)).sum()):
        raise InputError(
            f"{name} gave NaN, infinity or values over a million for {broken:,} texts of {task.name}. "
            "Correct or rescale the vectors."
        )


def _seconds_per_text(encode: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    """The better of two runs on a few texts, since the first also warms up."""
    sample = sorted(texts)[:: max(1, len(texts) // _TEXTS_TIMED)][:_TEXTS_TIMED]
    seconds: list[float] = []
    while len(seconds) < 2 and sum(seconds) < _SECONDS_FOR_TIMING:
        start = time.perf_counter()
        encode(sample)
        seconds.append(time.perf_counter() - start)
    return max(min(seconds), 1e-9) / len(sample)
