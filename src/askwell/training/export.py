"""From a trained model to a folder of a few megabytes: its difference from the model that it began as."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from askwell.errors import InputError
from askwell.files import atomic_folder
from askwell.pairs.loading import ABBREVIATIONS_FILE, ENCODER_KIND
from askwell.runtime.adapters import ADAPTER_FILE
from askwell.runtime.checkpoint import DOWN, UP, Checkpoint
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.hub import locate_model, read_settings, weight_files
from askwell.runtime.manifest import read_manifest, write_manifest

_SAME = 1e-7


def export_adapter(model: str | Path, *, base: str, rank: int, out: str | Path) -> None:
    """Write `model` as an adapter of `base`, with its task and calibration, into the new folder `out`.

    The change in each of the encoder's matrices is stored as a truncated SVD of that `rank`. That is lossless
    for a model trained with `lora_rank` up to `rank`. The head and the changed vectors are kept whole.
    """
    model, base_folder = Path(model), locate_model(base)
    manifest = read_manifest(model, ENCODER_KIND)
    labels = read_settings(model / "config.json")["id2label"]
    manifest["adapter"] = {
        "base": base,
        "base_fingerprint": fingerprint(weight_files(base_folder)),
        "labels": [labels[key] for key in sorted(labels, key=int)],
    }
    # These may name folders on the machine that trained it.
    manifest["training"]["settings"] |= {"encoder": base, "abbreviations": None}
    changes = _changes(Checkpoint(model), Checkpoint(base_folder), rank)
    arrays = {name: np.ascontiguousarray(array, dtype=np.float16) for name, array in changes}
    with atomic_folder(out) as draft:
        (draft / ADAPTER_FILE).write_bytes(save(arrays))
        if manifest["abbreviations"]:
            shutil.copy(model / ABBREVIATIONS_FILE, draft)
        write_manifest(draft, ENCODER_KIND, manifest)


def _changes(trained: Checkpoint, base: Checkpoint, rank: int) -> Iterator[tuple[str, NDArray[np.float32]]]:
    for name in trained:
        weight = trained[name]
        if name.startswith(("pooler.", "classifier.")):
            yield name, weight
        elif name not in base or base[name].shape != weight.shape:
            raise InputError(
                f"The base model has no '{name}' of that size. Give the one that training began from."
            )
        elif np.abs(change := weight - base[name]).max() <= _SAME:
            continue
        elif weight.ndim == 1:
            yield name, weight
        else:
            left, singular_values, right = np.linalg.svd(change, full_matrices=False)
            # Both factors get the singular values' roots: at a similar scale they lose least in float16.
            roots = np.sqrt(singular_values[:rank])
            yield name + UP, left[:, :rank] * roots
            yield name + DOWN, roots[:, None] * right[:rank]
