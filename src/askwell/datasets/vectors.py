"""Word-vector files: GloVe and word2vec text, word2vec binary, and fastText's .vec and .bin."""

import codecs
import gzip
import io
import mmap
import re
import struct
import zlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import numpy as np
from numpy.typing import NDArray

from askwell.errors import InputError

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_HEADER = re.compile(r"(\d+)[ \t]+(\d+)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
# Not str.split(): a word may be, or hold, a no-break space.
_FIELD = re.compile(r"[^ \t\r\n]+")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_AGAIN = "Download or export the file again."


@dataclass(frozen=True)
class VectorTable:
    """Words and their vectors, most frequent first."""

    words: list[str]
    vectors: NDArray[np.float32]
    """With subwords, a word's vector is the mean of its row here and the rows of its n-grams."""
    counts: NDArray[np.int64] | None = None
    subwords: NDArray[np.float32] | None = None
    """One row for each hash bucket of character n-grams."""
    ngram_sizes: tuple[int, int] = (3, 6)


def is_fasttext_model(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == _FASTTEXT_MAGIC


def read_vectors(path: str | Path) -> VectorTable:
    """Read a file of any of the formats, told apart by content. All but a fastText .bin may be gzipped."""
    path = Path(path)
    try:
        if is_fasttext_model(path):
            return _read_fasttext(path)
        with _open(path) as file:
            start = file.read(4096)
            file.seek(0)
            table = _read_stream(path, file, start)
    except (EOFError, gzip.BadGzipFile, zlib.error, struct.error, ValueError) as error:
        raise InputError(f"{path} is damaged or cut short. {_AGAIN}") from error
    if not table.vectors.size:
        raise InputError(f"{path} holds no word vectors. Give a GloVe, word2vec or fastText file.")
    # A NaN or infinity shows in its row's sum, and checking sums needs far less memory than all values.
    if not (finite := np.isfinite(table.vectors.sum(axis=1))).all():
        word = table.words[int(finite.argmin())]
        raise InputError(f"{path}: the vector of '{word}' holds NaN or infinity. {_AGAIN}")
    return table


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if packed else path.open("rb")


def _read_stream(path: Path, file: IO[bytes], start: bytes) -> VectorTable:
    if start.startswith((_FASTTEXT_MAGIC, b"PK\x03\x04")):
        raise InputError(f"{path} is packed. Unpack it, and give the file inside.")
    wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not wide and _NOT_TEXT.search(start):
        if header := _HEADER.fullmatch(file.readline(100).decode("latin-1").strip()):
            return _read_word2vec(file, int(header[1]), int(header[2]))
        raise InputError(f"{path} is no GloVe, word2vec or fastText file. Give one, or a model's folder.")
    # word2vec cuts long words in the middle of a character, so one bad byte must not fail the whole file.
    return _read_lines(path, io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", "replace"))


def _read_lines(path: Path, lines: Iterable[str]) -> VectorTable:
    words: list[str] = []
    numbers = array("f")
    promised, width = None, 0
    for line_number, line in enumerate(lines, 1):
        if not (fields := _FIELD.findall(line)):
            continue
        if not width and (header := _HEADER.fullmatch(line.strip())):
            promised, width = int(header[1]), int(header[2])
            continue
        width = width or _count_numbers(fields)
        # Some GloVe words hold spaces, so extra fields are a fault only if they are numbers.
        found = width if len(fields) == width + 1 else _count_numbers(fields)
        try:
            numbers.extend(map(float, fields[-width:]))
        except ValueError:
            found = _count_numbers(fields)
        if not width:
            raise InputError(
                f"{path}, line {line_number}: expected a word and then numbers, with spaces between them "
                "and decimal points. Give a GloVe, word2vec or fastText file."
            )
        if found != width:
            raise InputError(
                f"{path}, line {line_number}: '{fields[0][:40]}' has {found} numbers where {width} "
                "are expected. Repair or remove that line."
            )
        words.append(" ".join(fields[:-width]))
    if promised is not None and promised != len(words):
        raise InputError(
            f"{path} promises {promised:,} words in its first line and holds {len(words):,}. "
            "Download it again, or correct that line."
        )
    return VectorTable(words, np.frombuffer(numbers, dtype=np.float32).reshape(len(words), width))


def _count_numbers(fields: list[str]) -> int:
    """How many numbers end a row. Its first field is the word, even if that is a number."""
    return next(
        (count for count, field in enumerate(fields[:0:-1]) if not _NUMBER.fullmatch(field)), len(fields) - 1
    )


def _read_word2vec(file: IO[bytes], count: int, width: int) -> VectorTable:
    words, numbers = [], bytearray()
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) != b" ":
            if not byte:
                raise EOFError
            word += byte
        words.append(word.lstrip(b"\n").decode(errors="replace"))
        numbers += file.read(4 * width)
    return VectorTable(words, np.frombuffer(numbers, dtype="<f4").reshape(count, width))


def _read_fasttext(path: Path) -> VectorTable:
    """The matrix stays on disk, mapped: the published models take 7 GB."""
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    # Twelve training settings and the sampling threshold, then the sizes of the dictionary.
    layout = struct.Struct("<8x12id3i2q")
    *settings, _, entries, word_count, _, _, pruned = layout.unpack_from(content)
    buckets, shortest, longest = settings[8:11]
    words, counts, position = [], [], layout.size
    for _ in range(entries):
        if (end := content.find(b"\0", position)) < 0:
            raise EOFError
        words.append(content[position:end].decode(errors="replace"))
        counts.append(struct.unpack_from("<q", content, end + 1)[0])
        position = end + 10
    position += 8 * max(pruned, 0)
    quantised, rows, width = struct.unpack_from("<?2q", content, position)
    if quantised:
        raise InputError(f"{path} is a quantised fastText model. Give its .bin or .vec file.")
    matrix = np.frombuffer(content, "<f4", rows * width, position + 17).reshape(rows, width)
    return VectorTable(
        words[:word_count],
        matrix[:word_count],
        np.array(counts[:word_count], dtype=np.int64),
        matrix[word_count:] if buckets and longest else None,
        (shortest, longest),
    )
