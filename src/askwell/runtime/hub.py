"""From a model's name to its folder: a path, a saved copy, the local cache, and only then the Hub."""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from askwell.errors import ModelError
from askwell.files import atomic_folder, cache_folder, write_text
from askwell.runtime.fingerprints import file_hash

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_JUDGE = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_NLI = "cross-encoder/nli-MiniLM2-L6-H768"
RECORDED_HASHES = {
    DEFAULT_ENCODER: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    DEFAULT_JUDGE: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    DEFAULT_NLI: "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
}

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_SETTINGS = ["*.json", "vocab.txt", "merges.txt", "*.model"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]


def locate_model(name: str | Path) -> Path:
    """The folder of a model given by path or Hub name. Only a model that is not here is downloaded."""
    if Path(name).is_dir():
        folder = Path(name)
    elif isinstance(name, Path) or not _HUB_NAME.fullmatch(name):
        raise ModelError(f"There is no model folder '{name}'. Check the path, or give a Hub name.")
    else:
        folder = _saved_copy(name) or _cached_or_downloaded(name)
    if not (folder / "config.json").is_file():
        raise ModelError(f"{folder} holds no config.json. Give the folder of a Hugging Face model.")
    recorded, weights = RECORDED_HASHES.get(str(name)), folder / "model.safetensors"
    if recorded and not (weights.is_file() and file_hash(weights) == recorded):
        raise ModelError(
            f"The weights of {name} do not match their recorded hash. "
            f"Delete {weights.resolve()} and fetch the model again."
        )
    return folder


def save_models(folder: str | Path, others: Sequence[str] = ()) -> list[str]:
    """Copy the default models and `others` into a new folder for `ASKWELL_MODELS`, and give their names."""
    names = list(dict.fromkeys([*RECORDED_HASHES, *others]))
    with atomic_folder(folder) as draft:
        for name in names:
            shutil.copytree(locate_model(name), draft / _flat(name))
    return names


def read_settings(path: Path) -> Any:
    """One of a model's JSON files. A file that is missing has no settings."""
    if not path.is_file():
        return {}
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ModelError(
            f"{path} is not valid JSON. Delete {path.resolve()}, and fetch or save the model again."
        ) from error


def weight_files(folder: Path) -> list[Path]:
    # In the Hub's cache, a deleted file leaves a broken link.
    safe, pickled = (sorted(filter(Path.is_file, folder.glob(kind))) for kind in _WEIGHTS)
    return safe or pickled


def _flat(name: str) -> str:
    return name.replace("/", "--")


def _saved_copy(name: str) -> Path | None:
    saved = os.environ.get("ASKWELL_MODELS")
    if saved and not Path(saved).is_dir():
        raise ModelError(f"ASKWELL_MODELS names {saved}, which is no folder. Correct it, or unset it.")
    return Path(saved, _flat(name)) if saved and Path(saved, _flat(name)).is_dir() else None


def _cached_or_downloaded(name: str) -> Path:
    # The pointer records that a download was whole, and spares importing the Hub's client.
    pointer = cache_folder("models") / f"{_flat(name)}.txt"
    folder, hashes = _read_pointer(pointer)
    if folder is None:
        folder = _find_or_download(name)
    elif (lost := _lost_files(folder, hashes)) or not weight_files(folder):
        # The same revision, since another would not fit the libraries that were indexed with this one.
        folder = _download(name, revision=folder.name)
        if lost := [file for file in lost if not (folder / file).is_file()]:
            raise ModelError(f"{folder} has lost its {lost[0]}. Run this again with a network, to fetch it.")
    elif hashes:
        return folder
    files = {*weight_files(folder), *(path for kind in _SETTINGS for path in folder.rglob(kind))}
    lines = [f"{file_hash(path)} {path.relative_to(folder)}" for path in sorted(files) if path.is_file()]
    write_text(pointer, "\n".join([str(folder), *lines]))
    return folder


def _read_pointer(pointer: Path) -> tuple[Path | None, dict[str, str]]:
    """The folder that a model was fetched to, if it is still there, and the hash that each file had."""
    try:
        folder, *lines = pointer.read_text(encoding="utf-8").splitlines()
        hashes = {file: digest for digest, file in (line.split(" ", 1) for line in lines)}
    except (FileNotFoundError, ValueError):
        return None, {}
    return (Path(folder), hashes) if Path(folder).is_absolute() and Path(folder).is_dir() else (None, {})


def _lost_files(folder: Path, hashes: Mapping[str, str]) -> list[str]:
    """The files that are gone. Stop if one of the others is damaged."""
    lost = [file for file in hashes if not (folder / file).is_file()]
    for file, digest in hashes.items():
        # People edit config.json, to name a model's labels.
        if file not in (*lost, "config.json") and file_hash(folder / file) != digest:
            raise ModelError(
                f"The cached model's {file} has changed since it was downloaded. "
                f"Delete {(folder / file).resolve()} and run this again, which fetches it."
            )
    return lost


def _find_or_download(name: str) -> Path:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    whole = isinstance(config, str) and _is_whole(Path(config).parent)
    return Path(str(config)).parent if whole else _download(name)


def _is_whole(folder: Path) -> bool:
    """Whether a snapshot that another program cached has all that Askwell reads."""
    if not (weight_files(folder) and (folder / "tokenizer.json").is_file()):
        return False
    if modules := read_settings(folder / "modules.json"):
        return all((folder / m["path"]).is_dir() for m in modules if "Normalize" not in m["type"])
    # transformers alone leaves out a sentence encoder's pooling; a model with a head has none.
    return any("For" in kind for kind in read_settings(folder / "config.json").get("architectures") or [])


def _download(name: str, revision: str | None = None) -> Path:
    from huggingface_hub import snapshot_download

    for weights in ("*model*.safetensors", "pytorch_model*.bin"):
        try:
            found = snapshot_download(
                name, revision=revision, allow_patterns=[*_SETTINGS, weights], ignore_patterns=_OTHER_RUNTIMES
            )
        except Exception as error:  # the client's errors share no base with those of its HTTP library
            raise ModelError(
                f"The model '{name}' is no folder here and could not be downloaded ({type(error).__name__}). "
                "Check its name and the network, or see `askwell models save --help`."
            ) from error
        if weight_files(Path(str(found))):
            return Path(str(found))
    raise ModelError(f"No weights of '{name}' could be fetched. Check the network, or choose another model.")
