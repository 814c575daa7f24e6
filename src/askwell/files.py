"""Atomic writes, and the folder for what is costly to compute."""

import errno
import glob
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from askwell.errors import InputError

BUILT_IN_FOLDER = Path(__file__).with_name("builtin")

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SECONDS_TO_CLAIM = 60


def cache_folder(*parts: str) -> Path:
    """A folder under `ASKWELL_CACHE` (by default `~/.cache/askwell`), created if it is missing."""
    if not (chosen := os.environ.get("ASKWELL_CACHE")):
        try:
            chosen = os.fspath(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "askwell"))
            Path(chosen).mkdir(parents=True, exist_ok=True)
        except (RuntimeError, OSError) as error:
            raise InputError(
                f"The cache has no place in a home folder ({error}). "
                "Set ASKWELL_CACHE to a folder that you may write to."
            ) from error
    folder = Path(chosen, *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a draft's path, with the same suffix. The draft replaces `path` if the block succeeds."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a device or a pipe. Give the name of a file to write.")
    with _draft_beside(path) as draft:
        yield draft
        _flush(draft)
        with suppress(OSError):
            shutil.copymode(path, draft)  # a private file stays private
        draft.replace(path)


def write_text(path: str | Path, text: str) -> None:
    """Replace `path` with `text` in UTF-8, all at once."""
    with atomic_file(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def require_vacant(folder: str | Path) -> None:
    """Stop unless `folder` is missing or empty. Call it before long work whose result goes there."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{folder} already exists and is not overwritten. Choose a new folder, or remove it."
        )


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield a draft folder that becomes `path`, which must be vacant, if the block succeeds."""
    path = Path(path).absolute()
    require_vacant(path)
    with _draft_beside(path) as draft:
        draft.mkdir()
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            _flush(file)
        if path.exists():
            path.rmdir()
        draft.rename(path)


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """A free path in a hidden folder of its own, which also catches the writer's temporary files."""
    # A rename is atomic only within one file system.
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep_drafts(path)
    home = path.with_name(f".draft-{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        home.mkdir()
        with _claim(home):
            yield home / path.name
    except OSError as error:
        if error.errno in NO_ROOM or str(home) in str(error.filename):
            error.filename = str(path)  # the user knows nothing of the draft
        raise
    except Exception as error:
        # safetensors and tokenizers wrap a full disk in errors of their own.
        for code in NO_ROOM:
            if f"(os error {code})" in str(error):
                raise OSError(code, os.strerror(code), str(path)) from error
        raise
    finally:
        shutil.rmtree(home, ignore_errors=True)


def _sweep_drafts(path: Path) -> None:
    """Remove the drafts of `path` that killed programs left."""
    for home in path.parent.glob(f".draft-????????-{glob.escape(path.name)}"):
        # An empty one may be so new that its writer has yet to claim it.
        with suppress(OSError):
            if any(home.iterdir()) or time.time() - home.stat().st_mtime > _SECONDS_TO_CLAIM:
                with _claim(home) as abandoned:
                    if abandoned:
                        shutil.rmtree(home)


@contextmanager
def _claim(folder: Path) -> Iterator[bool]:
    """Lock a folder until the block or the process ends. False if it is taken, or cannot be locked here."""
    with ExitStack() as stack:
        claimed = False
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                claimed = True
        yield claimed


def _flush(file: Path) -> None:
    """Put a draft on the disk before it is renamed, so that a power cut leaves the old file or the new."""
    handle = os.open(file, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(handle)
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
            import fcntl

            with suppress(OSError):  # not every file system can
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)
