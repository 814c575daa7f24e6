"""Word documents (DOCX). The XML is read directly: python-docx passes over insertions and text boxes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml.etree import _Element as Element

from askwell.errors import InputError
from askwell.formats.dates import stated_dates
from askwell.formats.headed import UNNAMED, Outline
from askwell.formats.layout import document_title, one_line
from askwell.formats.limits import MAX_TEXT_BYTES, ZIP_ERRORS, Allowance, check_size, unzip
from askwell.formats.word_blocks import Walker
from askwell.formats.word_styles import Styles, attribute, name_of
from askwell.formats.xml import parse_xml
from askwell.records import Skipped

_PARTS = re.compile(
    r"word/(document\d?|styles|numbering|(foot|end)notes|(header|footer)\d*)\.xml|docprops/\w+\.xml"
)
_PAGE_NUMBER = re.compile(r"(page|of|[\W\d])*", re.IGNORECASE)


def read_word(data: bytes, path: Path) -> Iterator[Outline | Skipped]:
    parts = _parts(data, path)
    # Word on the web calls it document2.
    document = parts.get("document", parts.get("document2"))
    if document is None:
        raise InputError(f"{path} holds no Word document. Open it in Word and save it as DOCX.")
    styles = Styles(parts.get("styles"), parts.get("numbering"))
    notes = {
        (name_of(note), attribute(note, "id")): note
        for name in ("footnotes", "endnotes")
        for note in parts.get(name, ())
    }
    walker = Walker(styles, notes)
    blocks = walker.blocks(document)
    if not blocks:
        raise InputError(
            f"{path} has no text. If it holds pictures of text, run text recognition (OCR) first."
        )
    # Without Word's record of the layout, the author's page breaks count only if they are all there are.
    stated = _property(parts, "app", "Pages")
    overflows = stated.isdecimal() and int(stated[:9]) > walker.page
    if not walker.knows_layout and (walker.page == 1 or overflows):
        blocks = [replace(block, page=None) for block in blocks]
    margins = dict.fromkeys(
        block.text
        for name, part in parts.items()
        if name.startswith(("header", "footer"))
        for block in Walker(styles, {}).blocks(part)
    )
    dates = stated_dates("\n".join([*(block.text for block in blocks), *margins]))
    title = document_title(_property(parts, "core", "title"))
    yield Outline(path, blocks, replace(UNNAMED, metadata=dates), fallback_title=title)
    for reason, count in walker.left_out.items():
        if count:
            yield Skipped(str(path), reason)
    for text in margins:
        if not _PAGE_NUMBER.fullmatch(text):
            yield Skipped(f"{path}, '{one_line(text)[:80]}'", "a running header or footer")


def _parts(data: bytes, path: Path) -> dict[str, Element]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is encrypted, or in Word's old format. Save it as DOCX, with no password.")
    try:
        archive = Allowance(path, len(data)).open_zip(data)
        members = [member for member in archive.infolist() if _PARTS.fullmatch(member.filename.lower())]
        check_size(sum(member.file_size for member in members), f"The text of {path}", MAX_TEXT_BYTES)
        packed = {member.filename.lower(): unzip(archive, member) for member in members}
    except ZIP_ERRORS as error:
        raise InputError(
            f"{path} is damaged, or no Word file. Open it in Word and save it as DOCX."
        ) from error
    return {Path(name).stem: parse_xml(xml, name=f"{path} ({name})") for name, xml in packed.items()}


def _property(parts: dict[str, Element], part: str, name: str) -> str:
    return one_line(parts[part].findtext(f"{{*}}{name}") or "") if part in parts else ""
