"""The weights of a BERT, RoBERTa or DistilBERT checkpoint, under BERT's names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from askwell.errors import ModelError
from askwell.runtime.hub import weight_files

_RENAMES = {
    r"^(bert|roberta|distilbert)\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"^transformer\.": "encoder.",
    r"attention\.q_lin": "attention.self.query",
    r"attention\.k_lin": "attention.self.key",
    r"attention\.v_lin": "attention.self.value",
    r"attention\.out_lin": "attention.output.dense",
    r"sa_layer_norm": "attention.output.LayerNorm",
    r"ffn\.lin1": "intermediate.dense",
    r"ffn\.lin2": "output.dense",
    r"output_layer_norm": "output.LayerNorm",
    r"^(pre_classifier|classifier\.dense)\.": "pooler.dense.",
    r"^classifier\.out_proj\.": "classifier.",
}
DOWN, UP = ".down", ".up"


class Checkpoint:
    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        """An `adapter` file holds weights that replace the folder's, or two factors of a change to one."""
        self._folder = folder
        stored = {name: array for path in weight_files(folder) for name, array in _read(path).items()}
        # A classifier's own dense layer comes last, so that it wins over an unused pooler.
        names = sorted(stored, key=lambda name: "classifier" in name)
        self._arrays = {bert_name(name): stored[name] for name in names}
        changes = _read(adapter) if adapter else {}
        for name, array in changes.items():
            if name.endswith(UP):
                weight = name.removesuffix(UP)
                down = changes[weight + DOWN].astype(np.float32)
                self._arrays[weight] = self[weight] + array.astype(np.float32) @ down
            elif not name.endswith(DOWN):
                self._arrays[name] = array

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in self._arrays:
            raise ModelError(f"The weights in {self._folder} lack '{name}'. Fetch or save the model again.")
        return self._arrays[name].astype(np.float32, copy=False)


def _read(path: Path) -> dict[str, NDArray[Any]]:
    try:
        return load_file(path)
    except SafetensorError as error:
        raise ModelError(
            f"The weights in {path.parent} are damaged. Fetch or save the model again."
        ) from error


def bert_name(name: str) -> str:
    for pattern, replacement in _RENAMES.items():
        name = re.sub(pattern, replacement, name)
    return name
