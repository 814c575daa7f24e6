"""The product of one query with every vector of a collection."""

import shutil
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from askwell.files import cache_folder
from askwell.runtime.built import built_folder
from askwell.runtime.fingerprints import fingerprint

Floats = NDArray[np.float32]

# Without VNNI, x86 sums two 8-bit products in 16 bits. A query of 7 bits cannot overflow that.
_LARGEST_IN_VECTOR, _LARGEST_IN_QUERY = 127, 63
_ARRAYS = "vectors.safetensors"
_SCANS_KEPT = 4


class ExactScan:
    def __init__(self, blocks: Iterable[Floats]) -> None:
        self._blocks = list(blocks)

    def products(self, query: Floats) -> Floats:
        # Not `@`: BLAS would leave threads spinning while the judge needs the cores.
        return np.concatenate([np.einsum("ij,j->i", block, query) for block in self._blocks])


class CompactScan:
    """One byte a number. A scan waits on memory, so a quarter of the size takes a quarter of the time."""

    def __init__(self, key: str, read_blocks: Callable[[], Iterable[Floats]]) -> None:
        """The compact form is kept in the cache under `key`, which has to change with the vectors."""

        def build(folder: Path) -> None:
            save_file(_compact(read_blocks()), folder / _ARRAYS)
            _forget_oldest(cache_folder("scans"))

        try:
            arrays = load_file(built_folder("scans", fingerprint([], key), build) / _ARRAYS)
        except OSError:  # a full disk must not stop answers
            arrays = _compact(read_blocks())
        self._scales, self._sums = arrays.pop("scales"), arrays.pop("sums")
        self._blocks = [arrays[name] for name in sorted(arrays, key=int)]

    def products(self, query: Floats) -> Floats:
        whole, scale = _quantise(query[None], _LARGEST_IN_QUERY)
        # The quick kernel takes an unsigned query with no zero point, so the shift is undone here.
        shifted = (whole + _LARGEST_IN_QUERY).astype(np.uint8)
        multiply = _session().run
        found = [multiply(None, {"query": shifted, "block": block})[0][0] for block in self._blocks]
        centred = np.concatenate(found, dtype=np.float32) - _LARGEST_IN_QUERY * self._sums
        products: Floats = centred * self._scales * scale[0]
        return products


def _compact(blocks: Iterable[Floats]) -> dict[str, NDArray[Any]]:
    """Each block under its number, with a vector in each column; and the scale and sum of every vector."""
    arrays: dict[str, NDArray[Any]] = {}
    scales, sums = [], []
    for number, block in enumerate(blocks):
        whole, scale = _quantise(block, _LARGEST_IN_VECTOR)
        arrays[str(number)] = np.ascontiguousarray(whole.astype(np.int8).T)
        scales.append(scale[:, 0])
        sums.append(whole.sum(axis=1))
    return arrays | {"scales": np.concatenate(scales), "sums": np.concatenate(sums)}


def _forget_oldest(folder: Path) -> None:
    """Each change to a collection leaves a copy that nobody will ask for again."""
    for old in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime)[_SCANS_KEPT:]:
        shutil.rmtree(old, ignore_errors=True)


def _quantise(rows: Floats, largest: int) -> tuple[Floats, Floats]:
    """Whole numbers up to `largest`, and the scale of each row."""
    scales = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12) / np.float32(largest)
    return np.rint(rows / scales), scales


@cache
def _session() -> Any:
    import onnxruntime
    from onnx import TensorProto, helper

    kinds = {"query": TensorProto.UINT8, "block": TensorProto.INT8, "products": TensorProto.INT32}
    *inputs, output = (helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items())
    node = helper.make_node("MatMulInteger", ["query", "block"], ["products"])
    graph = helper.make_graph([node], "scan", inputs, [output])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
