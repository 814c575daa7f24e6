"""The files inside zip and tar archives. They are read in memory, so no path or link can lead anywhere."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.limits import (
    MAX_ARCHIVE_NESTING,
    MAX_FILE_BYTES,
    MAX_NESTING,
    ZIP_ERRORS,
    Allowance,
    check_size,
    nested_too_deeply,
    unzip,
)
from askwell.records import Skipped

ARCHIVE_MEMBER = "archive_member"
"""The key in an entry's metadata for its file's path inside an archive."""
_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_DAMAGE = (*ZIP_ERRORS, tarfile.TarError, lzma.LZMAError, IndexError)
_LINK = "a link or a device inside an archive"
_OUTSIDE = "a path that leads outside its archive"
_TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 1_000_000:,} MB"


@dataclass(frozen=True)
class Member:
    path: Path
    """The archive's path, then its own. It is a name for messages, and is never opened."""
    data: bytes


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_SUFFIXES)


def unpack(data: bytes, path: Path) -> Iterator[Member | Skipped]:
    """The members, one in memory at a time, and those of the archives among them."""
    try:
        yield from _unpack(data, path, Allowance(path, len(data)), 1)
    except _DAMAGE as error:
        # Were the readable part indexed, the entries of the rest would look withdrawn.
        raise InputError(f"{path} is damaged, cut short or no archive. Fetch or pack it again.") from error


def _unpack(data: bytes, path: Path, allowance: Allowance, depth: int) -> Iterator[Member | Skipped]:
    for member in (_zip_members if data.startswith(b"PK") else _tar_members)(data, path, allowance):
        if isinstance(member, Skipped):
            yield member
        elif not is_archive(member.path) or member.path.name.startswith("."):
            if member.data.startswith(b"PK\x03\x04"):
                with suppress(*ZIP_ERRORS):  # What a Word file or workbook unpacks to counts as well.
                    allowance.spend(sum(part.file_size for part in _parts(member)))
            yield member
        elif depth == MAX_ARCHIVE_NESTING:
            yield Skipped(
                str(member.path), f"an archive nested more deeply than the limit of {MAX_ARCHIVE_NESTING}"
            )
        else:
            try:
                yield from _unpack(member.data, member.path, allowance, depth + 1)
            except _DAMAGE:
                yield Skipped(str(member.path), "a damaged archive, read only up to the damage")


def _parts(package: Member) -> list[zipfile.ZipInfo]:
    try:
        return Allowance(package.path, len(package.data)).open_zip(package.data).infolist()
    except InputError:
        return []  # Its own reader will refuse it unread.


def _place(archive: Path, name: str) -> Path | None:
    """None for a name that would lie outside the folder that the archive is unpacked in."""
    name = name.encode(errors="replace").decode().replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if len(parts) > MAX_NESTING:
        raise nested_too_deeply(archive)
    if (
        not parts
        or ".." in parts
        or name.startswith("/")
        or any(re.match(r"[A-Za-z]:", part) for part in parts)
    ):
        return None
    return archive.joinpath(*parts)


def _left_out(archive: Path, name: str, *, regular: bool) -> Skipped:
    shown = name.encode(errors="replace").decode()
    return Skipped(f"{archive}, '{shown}'", _OUTSIDE if regular else _LINK)


def _zip_members(data: bytes, path: Path, allowance: Allowance) -> Iterator[Member | Skipped]:
    archive = allowance.open_zip(data)
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        place, regular = _place(path, member.filename), not stat.S_ISLNK(member.external_attr >> 16)
        if member.filename.endswith(("/", "\\")):
            continue
        if place is None or not regular:
            yield _left_out(path, member.filename, regular=regular)
        elif member.flag_bits & 1:
            yield Skipped(str(place), "encrypted; pack it without a password")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            yield Skipped(str(place), "compressed by an unusual method; pack it as an ordinary zip file")
        elif member.file_size > MAX_FILE_BYTES:
            yield Skipped(str(place), _TOO_LARGE)
        else:
            yield Member(place, unzip(archive, member))


def _tar_members(data: bytes, path: Path, allowance: Allowance) -> Iterator[Member | Skipped]:
    stream = _MeteredStream(data, path, allowance)
    with tarfile.open(fileobj=stream, mode="r:") as archive:  # type: ignore[call-overload]
        while member := archive.next():
            allowance.spend(0, members=1)
            place, regular = _place(path, member.name), member.isfile() and not member.issparse()
            if member.isdir():
                continue
            if member.size < 0:
                raise tarfile.ReadError("a negative size")
            if place is None or not regular:
                yield _left_out(path, member.name, regular=regular)
            else:
                stream.seek(member.offset_data)
                yield Member(place, stream.read(member.size))
        stream.check_end()


class _MeteredStream:
    """A tar file's unpacked bytes. Each is paid for before it is unpacked, since headers can be huge too."""

    def __init__(self, data: bytes, path: Path, allowance: Allowance) -> None:
        self._file: io.BufferedIOBase = io.BytesIO(data)
        if data.startswith(b"\x1f\x8b"):
            self._file = gzip.GzipFile(fileobj=io.BytesIO(data))
        elif re.match(rb"BZh\d1AY&SY", data):
            self._file = bz2.BZ2File(io.BytesIO(data))
        elif data.startswith(b"\xfd7zXZ"):
            self._file = lzma.LZMAFile(io.BytesIO(data))  # noqa: SIM115
        self._path, self._allowance = path, allowance
        self._last = b""

    def tell(self) -> int:
        return self._file.tell()

    def seek(self, position: int) -> int:
        if position < self.tell():
            raise tarfile.ReadError("a header points backwards")
        self._allowance.spend(position - self.tell())
        return self._file.seek(position)

    def read(self, size: int) -> bytes:
        if size < 0:
            raise tarfile.ReadError("a negative size")
        self._allowance.spend(size)
        check_size(size, f"A file in {self._path}")
        self._last = self._file.read(size)
        return self._last

    def check_end(self) -> None:
        """tarfile takes a damaged or missing header for the end. The true end is a block of zeros."""
        if self._last != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("no end marker")
        while self.read(tarfile.RECORDSIZE):  # The checksum of a compressed file comes last.
            pass
