"""A model folder that holds only what training changed, and names the base model that has the rest."""

from dataclasses import dataclass
from pathlib import Path

from askwell.errors import ModelError
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.hub import locate_model, read_settings, weight_files
from askwell.runtime.manifest import MANIFEST

ADAPTER_FILE = "adapter.safetensors"


@dataclass(frozen=True)
class Adapter:
    base: Path
    weights: Path
    labels: tuple[str, ...]
    max_tokens: int


def read_adapter(folder: Path, base: Path | None = None) -> Adapter | None:
    """The adapter in `folder`, if its manifest has one. `base` is a copy of its base model."""
    manifest = read_settings(folder / MANIFEST)
    if not (settings := manifest.get("adapter")):
        return None
    if not (folder / ADAPTER_FILE).is_file():
        raise ModelError(f"{folder} has lost its {ADAPTER_FILE}. Restore the folder from a copy.")
    base = base or locate_model(settings["base"])
    # On other weights of the same shape, an adapter would give nonsense without a sign.
    if fingerprint(weight_files(base)) != settings["base_fingerprint"]:
        raise ModelError(
            f"{folder} was trained on other weights of {settings['base']} than those in {base}. "
            "Fetch that model again, or train this one again."
        )
    return Adapter(base, folder / ADAPTER_FILE, tuple(settings["labels"]), manifest["max_tokens"])
