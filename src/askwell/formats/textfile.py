"""Text files in the encodings that editors and spreadsheets save."""

import codecs
import io
import re
import sys
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.limits import MAX_FILE_BYTES, read_limited, read_stream

STANDARD_INPUT = "standard input"

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a]")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
# Each byte that is no UTF-8, as "surrogateescape" leaves it, and its meaning in Windows-1252.
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending as "\\n"."""
    return decode_text(read_limited(path, limit), str(path))


def read_standard_input(limit: int = MAX_FILE_BYTES) -> str:
    """As `read_text`, for what is piped in."""
    # A program that embeds Askwell may have put a stream of text in its place.
    stream = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
    return decode_text(read_stream(stream, STANDARD_INPUT, limit), STANDARD_INPUT)


def decode_text(data: bytes, name: str) -> str:
    """As `read_text`, for the bytes of the file called `name`."""
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(f"{name} is not valid {encoding.upper()}. Save it again as UTF-8.") from error
        # Byte by byte, so that one pasted quotation mark does not garble the rest of a UTF-8 file.
        text = data.decode("utf-8", "surrogateescape").translate(_WINDOWS)
    text = text.rstrip("\x1a")
    if "\0" in text and _CONTROL.search(text):
        raise InputError(f"{name} is not a text file. Save it as text in UTF-8.")
    # Fixed-width exports pad with NULs, and joined files have a byte-order mark in the middle too.
    return _LINE_END.sub("\n", text.replace("\0", "").replace("\ufeff", ""))


def readable_path(path: Path) -> Path:
    """`path` for ids and titles: bytes of its name that are not UTF-8 are read as Windows-1252."""
    return Path(readable_text(str(path)))


def readable_text(text: str) -> str:
    """As `readable_path`, for a message that may name a file. JSON cannot carry such bytes."""
    return text.translate(_WINDOWS)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = data[0:400:2], data[1:400:2]
    if 0 not in even and odd.count(0) > len(odd) / 2:
        return "utf-16-le"
    if 0 not in odd and even.count(0) > len(even) / 2:
        return "utf-16-be"
    return None
