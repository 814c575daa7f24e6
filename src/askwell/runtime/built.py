"""Folders that are built once from a model, kept in the cache, and built again if they are damaged."""

import shutil
from collections.abc import Callable
from pathlib import Path

from askwell.errors import InputError
from askwell.files import atomic_folder, cache_folder
from askwell.runtime.fingerprints import fingerprint

_CHECKSUM = "checksum"


def built_folder(kind: str, key: str, build: Callable[[Path], None]) -> Path:
    """The cached folder of this `kind` and `key`. `build` fills an empty folder with it."""
    folder = cache_folder(kind) / key
    if folder.exists():
        if _is_intact(folder):
            return folder
        shutil.rmtree(folder, ignore_errors=True)
    try:
        with atomic_folder(folder) as draft:
            build(draft)
            (draft / _CHECKSUM).write_bytes(_checksum(draft))
    except (OSError, InputError):
        if not _is_intact(folder):  # else another process built it meanwhile
            raise
    return folder


def _is_intact(folder: Path) -> bool:
    # Weights with a few wrong bytes load without complaint, and give wrong answers.
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    files = sorted(path for path in folder.iterdir() if path.is_file() and path.name != _CHECKSUM)
    return fingerprint(files).encode()
