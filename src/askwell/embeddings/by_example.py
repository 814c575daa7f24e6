"""A classifier that needs no training run: kernel ridge regression from a table of labelled examples."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from askwell.files import atomic_file, cache_folder
from askwell.formats.tables import read_table
from askwell.runtime.fingerprints import fingerprint

Vectors = NDArray[np.float32]
# Chosen by leave-one-out cross-validation.
_RBF_GAMMA, _L2 = 2.0, 0.3


class ExampleClassifier:
    """It works over any encoder, and is fitted once for each.

    The table has the columns `message` and `label`, where commas join several labels. `embed` gives
    unit vectors, and `encoder` identifies it in the cache's key.
    """

    def __init__(
        self, table: Path, labels: Sequence[str], embed: Callable[[list[str]], Vectors], encoder: str
    ) -> None:
        key = fingerprint([table], labels, encoder, _RBF_GAMMA, _L2)
        path = cache_folder("examples") / f"{key}.safetensors"
        try:
            arrays = load_file(path)
        except (FileNotFoundError, SafetensorError):
            arrays = _fit(table, labels, embed)
            with atomic_file(path) as draft:
                save_file(arrays, draft)
        self._vectors, self._weights = arrays["vectors"], arrays["weights"]

    def scores(self, vectors: Vectors) -> Vectors:
        """One row a vector and one column a label: near 1 where the label fits, near 0 where not."""
        return np.asarray(np.einsum("ij,jk->ik", _kernel(vectors, self._vectors), self._weights))


def _fit(table: Path, labels: Sequence[str], embed: Callable[[list[str]], Vectors]) -> dict[str, Vectors]:
    rows = [(row["label"], row["message"]) for row in read_table(table).rows]
    vectors = embed([text for _, text in rows])
    targets = np.array([[label in given.split(",") for label in labels] for given, _ in rows], dtype=float)
    weights = np.linalg.solve(_kernel(vectors, vectors) + _L2 * np.eye(len(rows)), targets)
    return {"vectors": vectors, "weights": np.ascontiguousarray(weights, dtype=np.float32)}


def _kernel(first: Vectors, second: Vectors) -> Vectors:
    # Not `@`: BLAS would leave threads spinning while a network needs the cores.
    return np.asarray(np.exp(_RBF_GAMMA * (np.einsum("id,jd->ij", first, second) - 1)))
