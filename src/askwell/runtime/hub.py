"""From a model's name to its folder: a path, a saved copy, the local cache, and only then the Hub."""

import glob
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from askwell.errors import ModelError
from askwell.files import NO_ROOM, atomic_folder, cache_folder, write_text
from askwell.runtime.fingerprints import file_hash

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_JUDGE = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_NLI = "cross-encoder/nli-MiniLM2-L6-H768"
RECORDED_HASHES = {
    DEFAULT_ENCODER: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    DEFAULT_JUDGE: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    DEFAULT_NLI: "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
}
# The commits that hold those weights, so that a later upload does not break new installs.
_RECORDED_COMMITS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_JUDGE: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_NLI: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
}

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_SETTINGS = ["*.json", "vocab.txt", "merges.txt", "*.model"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]
_BUSY = (408, 429, 500, 502, 503, 504)
_SECONDS_BEFORE_RETRIES = (2, 5, 15)
_LONGEST_WAIT = 60


def locate_model(name: str | Path) -> Path:
    """The folder of a model given by path or Hub name. Only a model that is not here is downloaded."""
    if Path(name).is_dir():
        folder = Path(name)
    elif isinstance(name, Path) or not _HUB_NAME.fullmatch(name):
        raise ModelError(f"There is no model folder '{name}'. Check the path, or give a Hub name.")
    else:
        folder = _saved_copy(name) or _cached_or_downloaded(name)
    if not (folder / "config.json").is_file():
        if modules := read_settings(folder / "modules.json"):
            kind = modules[0]["type"].rsplit(".", 1)[-1]
            if kind != "Transformer":
                raise ModelError(
                    f"{folder} has a '{kind}' module, which Askwell cannot run. Choose another model."
                )
        raise ModelError(f"{folder} holds no config.json. Give the folder of a Hugging Face model.")
    if not _has_recorded_weights(str(name), folder):
        raise ModelError(
            f"The weights of {name} do not match their recorded hash. "
            f"Delete {(folder / 'model.safetensors').resolve()} and fetch the model again. "
            "If that does not help, the Hub or its mirror holds others: see `askwell models save --help`."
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


def _has_recorded_weights(name: str, folder: Path) -> bool:
    """True also for a model that has no recorded hash."""
    recorded, weights = RECORDED_HASHES.get(name), folder / "model.safetensors"
    return not recorded or (weights.is_file() and file_hash(weights) == recorded)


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
        folder = _in_hub_cache(name) or _download(name)
    elif _lost_files(folder, hashes) or not weight_files(folder):
        # The same commit, since another would not fit the libraries that were indexed with this one.
        folder = _download(name, commit=folder.name)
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


def _hub_client() -> Any:
    """huggingface_hub. For a user with no home folder, it keeps its files in Askwell's cache."""
    home = os.path.expanduser("~")  # noqa: PTH111  (unlike Path.home, this does not raise)
    has_home = os.access(home, os.W_OK) or os.access(f"{home}/.cache/huggingface", os.R_OK)
    if not (has_home or os.environ.get("HF_HOME") or os.environ.get("XDG_CACHE_HOME")):
        os.environ["HF_HOME"] = str(cache_folder("hub"))
    import huggingface_hub

    return huggingface_hub


def _needed(files: Iterable[str]) -> list[str]:
    """Of a repository's files, the settings and one kind of weights. Empty if it has no weights."""

    def matching(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
        return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]

    own = [file for file in files if not matching([file], _OTHER_RUNTIMES)]
    weights = matching(own, _WEIGHTS[:1]) or matching(own, _WEIGHTS[1:])
    weights += matching(own, ["*/model.safetensors"])  # those of dense layers and other modules
    return weights and [*matching(own, _SETTINGS), *weights]


def _in_hub_cache(name: str) -> Path | None:
    """A whole copy in the cache of the Hub's client, which other programs share."""
    for revision in dict.fromkeys([_RECORDED_COMMITS.get(name), None]):
        config = _hub_client().try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str):
            folder = Path(config).parent
            if _is_whole(name, folder) and _has_recorded_weights(name, folder):
                return folder
    return None


def _is_whole(name: str, folder: Path) -> bool:
    client = _hub_client()
    try:
        needed = _needed(file.path for file in client.get_cached_repo_tree(name, revision=folder.name))
    except client.errors.CachedRepoTreeNotFoundError:
        # Fetched file by file, so there is no listing. Go by what the files that are here refer to.
        needed = ["tokenizer.json", "tokenizer_config.json"]
        needed += read_settings(folder / "model.safetensors.index.json").get("weight_map", {}).values()
        modules = read_settings(folder / "modules.json")
        for path in (
            module["path"] for module in modules if module["path"] and "Normalize" not in module["type"]
        ):
            needed += [f"{path}/config.json", *([f"{path}/model.safetensors"] if "Dense" in path else [])]
        architectures = read_settings(folder / "config.json").get("architectures") or []
        # transformers alone leaves out a sentence encoder's pooling; a model with a head has none.
        if modules or not any("For" in kind for kind in architectures):
            needed += ["modules.json", "sentence_bert_config.json"]
    return bool(weight_files(folder)) and all((folder / file).is_file() for file in needed)


def _download(name: str, commit: str | None = None) -> Path:
    """The whole model from the Hub: at its recorded commit, else at `commit`, else as it is now."""
    waits = list(_SECONDS_BEFORE_RETRIES)
    while True:
        try:
            return _fetch(name, commit)
        except ModelError:
            raise
        except Exception as error:  # the client's errors share no base with those of its HTTP library
            if isinstance(error, OSError) and (error.filename or error.errno in NO_ROOM):
                raise  # the disk's fault, not the network's
            response = _response(error)
            status = response.status_code if response else None
            if status not in _BUSY or not waits:
                raise ModelError(_explain(name, status, error)) from error
            asked = response.headers.get("Retry-After", "")
            time.sleep(max(waits.pop(0), min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else 0))


def _fetch(name: str, commit: str | None) -> Path:
    client = _hub_client()
    revision = _RECORDED_COMMITS.get(name, commit)
    try:
        listing = client.HfApi().model_info(name, revision=revision)
    except client.errors.HfHubHTTPError as error:
        if revision is None or error.response.status_code in _BUSY:
            raise
        # A mirror may hold only the main branch. Of a default model, the recorded hash then decides.
        revision, listing = None, client.HfApi().model_info(name)
        if name not in RECORDED_HASHES and listing.sha != commit:
            raise ModelError(
                f"The cached '{name}' has lost files, and the Hub now holds another version. "
                f"Restore them, or delete {cache_folder('models') / _flat(name)}.txt to take that version."
            ) from error
    if not (needed := _needed(file.rfilename for file in listing.siblings or [])):
        raise ModelError(f"'{name}' holds no model.safetensors or pytorch_model.bin. Choose another model.")
    folder = Path(
        client.snapshot_download(name, revision=revision, allow_patterns=list(map(glob.escape, needed)))
    )
    # If the Hub fails in between, the client returns whatever part it has cached.
    if not all((folder / file).is_file() for file in needed):
        raise ModelError(f"The download of '{name}' broke off. Check the network, and run this again.")
    return folder


def _response(error: BaseException | None) -> Any:
    """The HTTP response behind an error, if there was one."""
    while error and getattr(error, "response", None) is None:
        error = error.__cause__
    return getattr(error, "response", None)


def _explain(name: str, status: int | None, error: Exception) -> str:
    if status in _BUSY:
        reason, advice = f"the Hub is busy or down, HTTP {status}", "Try again later"
    elif status:
        reason, advice = f"HTTP {status}", "Check its name, and set HF_TOKEN if it is private or gated"
    else:
        reason, advice = type(error).__name__, "Check the network"
    return (
        f"The model '{name}' is no folder here and could not be downloaded ({reason}). "
        f"{advice}, or see `askwell models save --help`."
    )
