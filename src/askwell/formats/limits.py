"""The limits on what Askwell reads, all far above real use, and the checks that hold them."""

import io
import zipfile
import zlib
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.textfile import unreadable

_MB = 1_000_000

MAX_MESSAGE_CHARACTERS = 100_000
"""A message or a claim."""
MAX_FILE_BYTES = 1000 * _MB
"""A table, a PDF, a Word file or an archive."""
MAX_TEXT_BYTES = 100 * _MB
"""A leaflet, a web page or XML, which take many times their size once parsed."""
MAX_TAGS = 4_000_000
MAX_NESTING = 256
"""Elements inside elements. It is also the XML parser's own limit."""
MAX_FRONT_MATTER_CHARACTERS = 100_000
MAX_PAGES = 10_000
MAX_MEMBERS = 100_000
MAX_ARCHIVE_NESTING = 3
MAX_EXPANDED_BYTES = 4000 * _MB
MAX_EXPANSION = 100
"""How many times its own size a compressed file may grow to, once past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 100 * _MB

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)
"""What `zipfile` raises for a damaged file."""


def read_limited(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file, which is refused unread if it is larger than `limit`."""
    try:
        check_size(Path(path).stat().st_size, path, limit)
        data = bytearray()
        with Path(path).open("rb") as file:
            while chunk := file.read(_MB):  # A pipe does not tell its size.
                data += chunk
                check_size(len(data), path, limit)
    except OSError as error:
        raise unreadable(path, error) from error
    return bytes(data)


def check_size(size: int, name: str | Path, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(
            f"{name} is larger than the limit of {limit // _MB:,} MB. Split it into smaller files."
        )


def check_markup(data: bytes, name: str | Path) -> None:
    """Refuse HTML or XML whose tree would not fit in memory."""
    check_size(len(data), name, MAX_TEXT_BYTES)
    if data.count(b"<") > MAX_TAGS:
        raise InputError(f"{name} has more tags than the limit of {MAX_TAGS:,}. Split it into smaller files.")


def nested_too_deeply(name: str | Path) -> InputError:
    return InputError(f"{name} is nested more deeply than the limit of {MAX_NESTING} levels. Flatten it.")


class Allowance:
    """What one compressed file may unpack to, together with all that is packed inside it."""

    def __init__(self, name: str | Path, packed_size: int) -> None:
        self._name = name
        self._limit = min(max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_size), MAX_EXPANDED_BYTES)
        self._bytes = self._members = 0

    def spend(self, size: int, members: int = 0) -> None:
        """Call this before unpacking."""
        self._bytes += size
        self._members += members
        if self._bytes > self._limit:
            raise InputError(
                f"{self._name} unpacks to more than {self._limit // _MB:,} MB, the limit for its size. "
                "Unpack it yourself, or save its content in smaller files."
            )
        if self._members > MAX_MEMBERS:
            raise InputError(f"{self._name} holds more files than the limit of {MAX_MEMBERS:,}. Split it up.")

    def open_zip(self, data: bytes) -> zipfile.ZipFile:
        """Open a zip file and spend the sizes that it declares. Damage raises one of `ZIP_ERRORS`."""
        # Merely listing millions of members would fill the memory. Their headers can be counted first.
        if (headers := data.count(b"PK\x01\x02")) > 5 * MAX_MEMBERS:
            self.spend(0, headers)
        archive = zipfile.ZipFile(io.BytesIO(data))
        self.spend(sum(member.file_size for member in archive.infolist()), len(archive.infolist()))
        return archive


def unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A member's bytes, and never more than it declares. Damage raises one of `ZIP_ERRORS`."""
    # With other methods, zipfile unpacks without a bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("unusual compression")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def check_workbook(data: bytes, name: str | Path) -> None:
    """Refuse an XLSX or ODS file that unpacks past the limits. Any other data passes."""
    if not data.startswith(b"PK\x03\x04"):
        return
    try:
        archive = Allowance(name, len(data)).open_zip(data)
        for member in archive.infolist():
            check_size(member.file_size, f"{name}, unpacked,")
            # The workbook reader does not stop at the declared size, so see that nothing lies beyond it.
            member.file_size += 1
            if len(unzip(archive, member)) == member.file_size:
                raise zipfile.BadZipFile("a part is larger than it declares")
    except ZIP_ERRORS as error:
        raise InputError(
            f"{name} cannot be opened as a workbook ({error}). Save it as XLSX or CSV, with no password."
        ) from error
