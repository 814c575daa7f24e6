"""The lines of a PDF, with their type and place. All use of PDFium is here."""

import ctypes
import math
import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from askwell.errors import InputError
from askwell.formats.layout import one_line, superscript, symbols
from askwell.formats.limits import MAX_PAGES, MAX_TEXT_BYTES, Allowance, check_size
from askwell.records import Skipped

# PDFium must never be entered by two threads at once, not even for different files.
_PDFIUM = threading.Lock()
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|-medi[^u]|cmbx|-bd", re.IGNORECASE)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_GARBLED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_CHUNK = 1 << 14


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    size: float
    bold: bool
    left: float
    right: float
    top: float
    """How far its baseline is from the top of the page, in points."""
    in_margin: bool
    """Whether it is near the top or bottom edge."""


@dataclass(frozen=True)
class Bookmark:
    title: str
    level: int
    page: int


@dataclass(frozen=True)
class PdfText:
    title: str
    lines: list[Line]
    bookmarks: list[Bookmark]
    skipped: list[Skipped]


@dataclass(frozen=True)
class _Word:
    text: str
    size: float
    bold: bool
    left: float
    right: float
    baseline: float


def read_lines(data: bytes, path: Path) -> PdfText:
    _check_streams(data, path)
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if re.search("password|security", str(error), re.IGNORECASE):
                raise InputError(f"{path} is encrypted. Save a copy with no password.") from error
            raise InputError(f"{path} is damaged, or no PDF. Fetch or export it again.") from error
        with closing(document):
            if len(document) > MAX_PAGES:
                raise InputError(f"{path} has more pages than the limit of {MAX_PAGES:,}. Split it up.")
            text = PdfText(_title(document), [], list(_bookmarks(document)), [])
            length = 0
            for number in range(1, len(document) + 1):
                try:
                    with closing(document[number - 1]) as page, closing(page.get_textpage()) as characters:
                        length += characters.count_chars()
                        check_size(length, f"The text of {path}", MAX_TEXT_BYTES)
                        lines, problems = _read_page(page, characters, number)
                except pypdfium2.PdfiumError:
                    lines, problems = [], ["a damaged page"]
                text.lines.extend(lines)
                text.skipped.extend(Skipped(f"{path}, page {number}", problem) for problem in problems)
            return text


def _check_streams(data: bytes, path: Path) -> None:
    """PDFium unpacks a stream whole, however large, so they are measured first. It leaves pictures packed."""
    allowance, view = Allowance(path, len(data)), memoryview(data)
    for stream in _STREAM.finditer(data):
        if re.search(
            rb"/Subtype\s*/Image", data[max(0, stream.start() - 1000) : stream.start()].rpartition(b"obj")[2]
        ):
            continue
        inflater, position = zlib.decompressobj(), stream.end()
        try:
            while not inflater.eof and position < len(data):
                allowance.spend(len(inflater.decompress(view[position : position + _CHUNK])))
                position += _CHUNK
        except zlib.error:
            continue


def _title(document: Any) -> str:
    try:
        return one_line(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _bookmarks(document: Any) -> Iterator[Bookmark]:
    for item in islice(document.get_toc(), 10 * MAX_PAGES):
        target = item.get_dest()
        try:
            if target is not None and (index := target.get_index()) is not None:
                yield Bookmark(one_line(item.get_title()), item.level + 1, index + 1)
        except UnicodeError:
            continue


def _read_page(page: Any, characters: Any, number: int) -> tuple[list[Line], list[str]]:
    codes = (pdfium.FPDFText_GetUnicode(characters.raw, index) for index in range(characters.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    letters = len("".join(text.split()))
    problems = []
    if len(_GARBLED.findall(text)) > max(10, letters / 3):
        return [], ["a page whose font does not say which letters it draws; run text recognition (OCR)"]
    if letters < 100 and _is_picture(page, blank=not letters):
        problems.append("a scanned page or a picture; run text recognition (OCR)")
    if _has_typed_notes(page):
        problems.append("form fields or typed annotations")
    _, bottom, _, top = page.get_bbox()
    margin = (top - bottom) * 0.12
    lines = []
    for words in _rows(characters.raw, text):
        if written := _line_text(words):
            size, baseline = (
                median_low(word.size for word in words),
                median_low(word.baseline for word in words),
            )
            bold = all(word.bold for word in words if any(map(str.isalnum, word.text)))
            in_margin = not bottom + margin < baseline < top - margin
            lines.append(
                Line(written, number, size, bold, words[0].left, words[-1].right, top - baseline, in_margin)
            )
    return lines, problems


def _rows(characters: Any, text: str) -> list[list[_Word]]:
    """The words of each line. PDFium may end a line at a raised digit, so such pieces are joined."""
    rows: list[list[_Word]] = []
    # It also turns a hyphen that ends a line into U+0002, and drops the line's end.
    for found in re.finditer(r"[^\r\n\x02]+\x02?", text):
        spans = re.compile(r"\S+").finditer(text, *found.span())
        for place, span in enumerate(spans):
            word, last = _word(characters, span[0], span.start()), rows[-1][-1] if rows else None
            level = last is not None and abs(word.baseline - last.baseline) < 0.6 * last.size
            if last is not None and level and abs(word.left - last.right) < 0.12 * last.size and not place:
                raised = word.size < 0.9 * last.size and word.baseline > last.baseline + 0.2 * last.size
                joined = last.text + (superscript(word.text) if raised else word.text)
                rows[-1][-1] = replace(last, text=joined, right=word.right)
            elif last is not None and (place or (level and word.left > last.right)):
                rows[-1].append(word)
            else:
                rows.append([word])
    return rows


def _is_picture(page: Any, *, blank: bool) -> bool:
    """Whether a page with little or no text shows something all the same."""
    if blank:
        return bool(pdfium.FPDFPage_CountObjects(page.raw))
    width, height = page.get_size()
    area = 0.0
    for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(image.raw, *edges)
        area += (right.value - left.value) * (top.value - bottom.value)
    return bool(area > width * height / 3)


def _has_typed_notes(page: Any) -> bool:
    kinds = set()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        note = pdfium.FPDFPage_GetAnnot(page.raw, index)
        kinds.add(pdfium.FPDFAnnot_GetSubtype(note))
        pdfium.FPDFPage_CloseAnnot(note)
    return bool(kinds & {pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WIDGET})


def _word(characters: Any, text: str, start: int) -> _Word:
    size, baseline = _size(characters, start), _baseline(characters, start)
    font, first, last = ctypes.create_string_buffer(128), pdfium.FS_RECTF(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetFontInfo(characters, start, font, len(font), None)
    pdfium.FPDFText_GetLooseCharBox(characters, start, first)
    pdfium.FPDFText_GetLooseCharBox(characters, start + len(text) - 1, last)

    def raise_digit(digit: re.Match[str]) -> str:
        index = start + digit.start()
        raised = (
            _size(characters, index) < 0.9 * size and _baseline(characters, index) > baseline + 0.2 * size
        )
        return superscript(digit[0]) if raised else digit[0]

    text = re.sub(r"(?<=.)[0-9−-]", raise_digit, text)
    return _Word(text, size, bool(_BOLD.search(font.value)), first.left, last.right, baseline)


def _size(characters: Any, index: int) -> float:
    """Many programs set every font at size 1 and scale it with the matrix."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(characters, index, matrix)
    size: float = abs(pdfium.FPDFText_GetFontSize(characters, index)) * math.hypot(matrix.c, matrix.d)
    return round(size * 2) / 2 if math.isfinite(size) else 0.0


def _baseline(characters: Any, index: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(characters, index, x, y)
    return y.value


def _line_text(words: list[_Word]) -> str:
    """A wide gap divides the cells of a table, unless it follows a bullet or a number."""
    pieces = [symbols(words[0].text)]
    if re.fullmatch("[•◦▪▫■●○‣∙·\x7f\ue000-\uf8ff]", pieces[0]):
        pieces = ["-"]
    marked = re.fullmatch(r"-|–|o|\d+\.[\d.]*|\w[.)]", pieces[0])
    gaps = [word.left - before.right for before, word in pairwise(words)]
    # Justified text stretches all of its gaps alike.
    stretched = len(gaps) > 1 and max(gaps) < min(min(gaps) + 0.1 * words[0].size, 3 * words[0].size)
    space = min(gaps, default=0)
    for place, (gap, word) in enumerate(zip(gaps, words[1:], strict=True)):
        wide = gap > min(1.5 * word.size, max(0.6 * word.size, 2.2 * space))
        wide &= not stretched and not (marked and place == 0)
        pieces += [" | " if wide else " ", symbols(word.text)]
    text = re.sub(r"^[•◦▪■●](?=\w)", "- ", "".join(pieces)).replace("\x02", "-").translate(_LIGATURES)
    text = re.sub("\xad$", "-", text)
    return one_line(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
