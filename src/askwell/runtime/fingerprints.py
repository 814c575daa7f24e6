"""Content hashes of model files."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from askwell.files import cache_folder, write_text

_WORTH_REMEMBERING = 4 << 20
_SHA_256 = re.compile("[0-9a-f]{64}")


def file_hash(path: Path) -> str:
    """A file's SHA-256. That of a large file is remembered until the file is touched."""
    status = path.stat()
    if status.st_size < _WORTH_REMEMBERING:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    identity = repr((str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    note = cache_folder("hashes") / hashlib.sha256(identity.encode()).hexdigest()
    if note.is_file() and _SHA_256.fullmatch(remembered := note.read_text(encoding="latin-1")):
        return remembered
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    write_text(note, found)
    return found


def fingerprint(paths: Iterable[Path], *settings: object) -> str:
    """A short name for the content of some files and settings, wherever the files lie."""
    parts = [*(file_hash(path) for path in paths), *map(str, settings)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:32]
