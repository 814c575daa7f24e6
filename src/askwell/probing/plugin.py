"""A user's own encoder, run so that labels cannot leak into its vectors."""

import hashlib
import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from askwell.embeddings.protocol import Vectors
from askwell.errors import AskwellError, InputError
from askwell.probing.splits import SEED

Encode = Callable[[Sequence[str]], ArrayLike]

_BATCH = 128
_TEXTS_CHECKED = 8
_SENTEVAL_SPELLINGS = {"SST-2": "SST2", "SST-5": "SST5", "SICK-E": "SICKEntailment"}


class _Params(dict[str, Any]):
    """SentEval's `params`: keys are attributes too, and a missing one is None."""

    def __getattr__(self, name: str) -> Any:
        return self.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@dataclass(frozen=True)
class SentEvalBatcher:
    """The functions of a SentEval script, wrapped so that `probe` can use them as an embedding.

    Args:
        batcher: `batcher(params, batch)` takes sentences as lists of tokens, and returns a row for each.
        prepare: `prepare(params, samples)` is called with all of a task's sentences before any batch.
        params: The initial content of the `params` that both receive.

    Example:
        >>> def batcher(params, batch):
        ...     return [[len(tokens), len(set(tokens))] for tokens in batch]
        >>> named = {"lengths": askwell.SentEvalBatcher(batcher)}
        >>> report = askwell.probe(["intents.csv"], ["lengths"], named=named)
    """

    batcher: Callable[[Any, list[list[str]]], ArrayLike]
    prepare: Callable[[Any, list[list[str]]], object] | None = None
    params: Mapping[str, Any] = field(default_factory=dict)


def start_task(plugin: SentEvalBatcher, task: str, texts: Sequence[str]) -> Encode:
    """Call `prepare` with all of a task's texts, and return the function that encodes them."""
    params = _Params({"seed": SEED, "batch_size": _BATCH, **plugin.params})
    params.current_task = _SENTEVAL_SPELLINGS.get(task, task)
    if plugin.prepare:
        plugin.prepare(params, [text.split() for text in blind_order(texts)])
    return lambda batch: plugin.batcher(params, [text.split() for text in batch])


def load_script(path: Path) -> SentEvalBatcher:
    """Run a SentEval script, short of its `__main__` block, and take its functions and parameters."""
    if not path.is_file():
        raise InputError(f"The script {path} does not exist. Check the path.")
    sys.path.insert(0, str(path.resolve().parent))  # as Python does for a script, so that its imports work
    names = _explaining(path, runpy.run_path)(str(path))
    if not callable(names.get("batcher")):
        raise InputError(f"{path} defines no batcher. Add a function batcher(params, batch).")
    return SentEvalBatcher(
        _explaining(path, names["batcher"]),
        _explaining(path, names["prepare"]) if names.get("prepare") else None,
        names.get("params_senteval") or {},
    )


def _explaining(path: Path, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:  # a user's code may raise anything
            raise AskwellError(f"{path} failed with {error!r}. Correct the script.") from error

    return call


def blind_order(texts: Sequence[str]) -> list[str]:
    """`texts` sorted by length, to minimise padding, and then by hash.

    Files and SentEval both order texts by label, which an encoder that mixes a batch's texts would leak.
    """
    return sorted(
        texts, key=lambda text: (len(text.split()), hashlib.sha256(text.encode(errors="replace")).digest())
    )


def encode_independently(encode: Encode, texts: Sequence[str], name: str) -> tuple[Vectors, bool]:
    """The vectors of `texts`, and whether they were encoded one by one because batching changed them."""
    distinct = blind_order(list(dict.fromkeys(texts)))
    trial = distinct[:: max(1, len(distinct) // _TEXTS_CHECKED)]
    together = encode_batches(encode, [trial], name)
    apart = encode_batches(encode, [[text] for text in trial], name)
    # The tolerance allows for rounding differences caused by padding.
    alone = together.shape != apart.shape or np.abs(together - apart).max() > 1e-3 * np.abs(together).max()
    size = 1 if alone else _BATCH
    vectors = encode_batches(encode, [distinct[at : at + size] for at in range(0, len(distinct), size)], name)
    rows = {text: row for row, text in enumerate(distinct)}
    return vectors[[rows[text] for text in texts]], bool(alone)


def encode_batches(encode: Encode, batches: Sequence[Sequence[str]], name: str) -> Vectors:
    blocks: list[Vectors] = []
    for batch in batches:
        result = encode(batch)
        try:
            block = np.array(result, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} returned no matrix of numbers. Return one row a text.") from error
        width = blocks[0].shape[1] if blocks else block.shape[-1] if block.ndim else 0
        if block.shape != (len(batch), width) or not width:
            raise InputError(
                f"{name} returned the shape {block.shape} for {len(batch)} texts. "
                "Return one row a text, always of the same width."
            )
        blocks.append(block)
    return np.vstack(blocks)
