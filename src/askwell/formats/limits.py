"""The limits on what Askwell reads, all far above real use, and the checks that hold them."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

from askwell.errors import InputError

_MB = 1_000_000

MAX_MESSAGE_CHARACTERS = 100_000
"""A message. A claim has a lower limit of its own."""
MAX_FILE_BYTES = 1000 * _MB
"""A table, a batch, a PDF, a Word file or an archive."""
MAX_TEXT_BYTES = 100 * _MB
"""A leaflet, a draft, a web page or XML, which take many times their size once parsed."""
MAX_LINES = 10_000_000
MAX_CELLS = 50_000_000
"""Rows times columns: empty cells take room too."""
MAX_SPARSE_CELLS = 10_000_000
"""The same for a sheet in which fewer than one cell in a hundred is filled."""
MAX_TAGS = 4_000_000
MAX_NESTING = 256
"""Elements inside elements, or JSON values inside values. It is also the XML parser's own limit."""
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

# A cell that has only a format closes its own tag.
_FILLED_CELL = re.compile(rb"""[<:]c [^<>]{0,99}?\br=["']([A-Z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def read_limited(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file, which is refused unread if it is larger than `limit`."""
    try:
        check_size(Path(path).stat().st_size, path, limit)
        with Path(path).open("rb") as file:
            return read_stream(file, path, limit)
    except OSError as error:
        raise unreadable(path, error) from error


def read_stream(stream: IO[bytes], name: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """As `read_limited`, for a pipe, which does not tell its size."""
    data = bytearray()
    while chunk := stream.read(_MB):
        data += chunk
        check_size(len(data), name, limit)
    return bytes(data)


def unreadable(path: str | Path, error: OSError) -> InputError:
    """The message for a file that could not be opened."""
    if isinstance(error, FileNotFoundError):
        return InputError(f"{path} does not exist. Check the path.")
    if isinstance(error, IsADirectoryError):
        return InputError(f"{path} is a folder. Give the name of a file.")
    return InputError(f"{path} cannot be read ({error.strerror}). Check the path and its permissions.")


def check_size(size: int, name: str | Path, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(
            f"{name} is larger than the limit of {limit // _MB:,} MB. Split it into smaller files."
        )


def check_lines(text: str, name: str | Path) -> None:
    if text.count("\n") > MAX_LINES:
        raise InputError(
            f"{name} has more lines than the limit of {MAX_LINES:,}. Split it into smaller files."
        )


def check_cells(count: int, name: str | Path) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{name} spans more cells than the limit of {MAX_CELLS:,}. "
            "Remove stray cells and columns that are not needed, or split it into smaller files."
        )


def check_markup(data: bytes, name: str | Path) -> None:
    """Refuse HTML or XML whose tree would not fit in memory."""
    check_size(len(data), name, MAX_TEXT_BYTES)
    if data.count(b"<") > MAX_TAGS:
        raise InputError(f"{name} has more tags than the limit of {MAX_TAGS:,}. Split it into smaller files.")


def nested_too_deeply(name: str | Path) -> InputError:
    return InputError(f"{name} is nested more deeply than the limit of {MAX_NESTING} levels. Flatten it.")


def expansion_limit(packed_size: int) -> int:
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_size)


class Allowance:
    """What one compressed file may unpack to, together with all that is packed inside it."""

    def __init__(self, name: str | Path, packed_size: int) -> None:
        self._name = name
        self._limit = min(expansion_limit(packed_size), MAX_EXPANDED_BYTES)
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
    """Refuse an XLSX or ODS file that unpacks or spreads past the limits. Any other data passes."""
    if not data.startswith(b"PK\x03\x04"):
        return
    try:
        archive = Allowance(name, len(data)).open_zip(data)
        cells = 0
        for member in archive.infolist():
            check_size(member.file_size, f"{name}, unpacked,")
            # The workbook reader does not stop at the declared size, so see that nothing lies beyond it.
            member.file_size += 1
            if len(part := unzip(archive, member)) == member.file_size:
                raise zipfile.BadZipFile("a part is larger than it declares")
            rows, columns, filled = (_ods_extent if member.filename == "content.xml" else _xlsx_extent)(part)
            check_cells(cells := cells + rows * columns, name)
            # The workbook reader makes room for every cell up to the farthest, however few are filled.
            if rows * columns > max(MAX_SPARSE_CELLS, 100 * filled):
                raise InputError(
                    f"{name} has a nearly empty sheet that reaches row {rows:,} and column {columns:,}, "
                    f"past the limit of {MAX_SPARSE_CELLS:,} cells. Delete the stray cells there."
                )
    except ZIP_ERRORS as error:
        raise InputError(
            f"{name} cannot be opened as a workbook ({error}). Save it as XLSX or CSV, with no password."
        ) from error


def _xlsx_extent(sheet: bytes) -> tuple[int, int, int]:
    """The last row and the last column that have a filled cell, and how many cells are filled."""
    rows, letters, filled = 0, {b""}, 0
    for cell in _FILLED_CELL.finditer(sheet):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
        filled += 1
    last = max(letters, key=lambda column: (len(column), column))
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))
    return rows, columns, filled


def _ods_extent(content: bytes) -> tuple[int, int, int]:
    """As `_xlsx_extent`, for the largest sheet of an ODS file, which writes a run of cells only once."""
    extents = [(0, 0, 0)]
    row = column = 0
    for tag in _ODS_TAG.finditer(content):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            extents.append((0, 0, 0))
            row = 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in tag[2]:
                _, columns, filled = extents[-1]
                extents[-1] = row, max(columns, column), filled + 1
    return max(extents, key=lambda extent: extent[0] * extent[1])
