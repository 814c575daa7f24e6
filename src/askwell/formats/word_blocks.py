"""The headings and text of a Word document's XML, as it reads with every tracked change accepted."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lxml.etree import _Element as Element

from askwell.formats.headed import Block
from askwell.formats.layout import (
    LONGEST_REPEATED_CELL,
    as_text,
    could_be_heading,
    one_line,
    superscript,
    symbols,
    table_blocks,
    tidy_lines,
)
from askwell.formats.word_styles import Styles, attribute, is_on, name_of, number

_CHARACTERS = {"tab": " ", "ptab": " ", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "tcPr", "Fallback")
_UNREAD = {
    "altChunk": "an embedded document",
    "object": "an embedded object",
    "chart": "a chart",
    "relIds": "a diagram",
}
_BOLD_LEVEL = 200
"""Less the type's size in half points, so that a larger bold line outranks a smaller one."""


@dataclass
class _Paragraph:
    element: Element
    pieces: list[str] = field(default_factory=list)
    page: int | None = None
    bold_length: int | None = None
    """How many characters are bold before the first that is not. None while all are."""
    size: int = 0
    after: list[Block] = field(default_factory=list)
    """Its text boxes and notes."""


class Walker:
    def __init__(self, styles: Styles, notes: dict[tuple[str, str | None], Element]) -> None:
        self.page = 1
        self.knows_layout = False
        """Whether Word recorded where it broke the pages."""
        self.left_out: Counter[str] = Counter()
        self._styles, self._notes = styles, dict(notes)
        self._note_count = 0
        self._page_is_fresh = False

    def blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        for child in parent:
            name = name_of(child)
            if name == "p":
                blocks += self._paragraph(child)
            elif name == "tbl":
                blocks += self._table(child)
            elif name in _UNREAD:
                self.left_out[_UNREAD[name]] += 1
            elif name not in _NOT_TEXT:
                blocks += self.blocks(child)
        return blocks

    def _paragraph(self, element: Element) -> list[Block]:
        if is_on(self._styles.paragraph_property(element, "{*}pageBreakBefore")) and not self._page_is_fresh:
            self._turn_page()
        paragraph = _Paragraph(element)
        self._inline(element, paragraph)
        section = element.find("{*}pPr/{*}sectPr")
        if section is not None and _next_section_turns_page(section):
            self._turn_page()
        written = "".join(paragraph.pieces)
        text, page = tidy_lines(written), paragraph.page
        if not text or re.match(r"toc ?(\d|heading)|contents (\d|heading)", self._styles.name(element)):
            return paragraph.after
        marker = self._styles.list_marker(element)
        level = self._styles.heading_level(element)
        if level is not None:
            # People also use heading styles to make a warning stand out.
            return [Block(one_line(text), level, page, guessed=not could_be_heading(text)), *paragraph.after]
        first, _, rest = text.partition("\n")
        bold = paragraph.bold_length is None or tidy_lines(written[: paragraph.bold_length]) == first
        if bold and "-" not in marker and could_be_heading(first) and (not marker or first.endswith("?")):
            heading = Block(first, _BOLD_LEVEL - min(paragraph.size or 22, 150), page, guessed=True)
            return [heading, *([Block(rest, page=page)] if rest else []), *paragraph.after]
        return [Block(marker + text, page=page), *paragraph.after]

    def _inline(self, parent: Element, paragraph: _Paragraph) -> None:
        for child in parent:
            name = name_of(child)
            if name == "r":
                self._run(child, paragraph)
            elif name == "txbxContent":
                # A text box floats beside the text, so its bold first line must not claim what follows.
                paragraph.after += _boxed(self.blocks(child))
            elif name in _UNREAD:
                self.left_out[_UNREAD[name]] += 1
            elif name == "f":  # A fraction in an equation.
                for place, part in enumerate(child.iterchildren("{*}num", "{*}den")):
                    paragraph.pieces.append("/" if place else " ")
                    self._inline(part, paragraph)
            elif name not in _NOT_TEXT:
                self._inline(child, paragraph)

    def _run(self, run: Element, paragraph: _Paragraph) -> None:
        def look(name: str) -> Element | None:
            return self._styles.run_property(run, paragraph.element, name)

        if is_on(look("vanish")) or is_on(look("strike")) or is_on(look("dstrike")):
            self.left_out["hidden or struck-out text"] += bool(run.findtext("{*}t"))
            return
        for child in run:
            name = name_of(child)
            if name == "t" and child.text:
                text = child.text.replace("\n", " ")
                text = symbols(text, every=attribute(look("rFonts"), "ascii") == "Symbol")
                if text.strip():
                    paragraph.page = paragraph.page or self.page
                    paragraph.size = paragraph.size or number(look("sz"))
                    self._page_is_fresh = False
                    if paragraph.bold_length is None and not is_on(look("b")):
                        paragraph.bold_length = sum(map(len, paragraph.pieces))
                raised = attribute(look("vertAlign")) == "superscript" or number(look("position")) > 2
                paragraph.pieces.append(superscript(text) if raised else text)
            elif name == "lastRenderedPageBreak":
                self.knows_layout = True
                if not self._page_is_fresh:  # Word also records the breaks that the author made.
                    self._turn_page()
                self._page_is_fresh = False
            elif name == "br":
                paragraph.pieces.append("\n")
                if attribute(child, "type") == "page":
                    self._turn_page()
            elif name == "sym":
                paragraph.pieces.append(_symbol(child))
            elif name in ("footnoteReference", "endnoteReference"):
                self._note(name.removesuffix("Reference"), attribute(child, "id"), paragraph)
            elif name in _CHARACTERS:
                paragraph.pieces.append(_CHARACTERS[name])
            elif name in _UNREAD:
                self.left_out[_UNREAD[name]] += 1
            elif name not in _NOT_TEXT:
                self._inline(child, paragraph)

    def _note(self, kind: str, key: str | None, paragraph: _Paragraph) -> None:
        note = self._notes.pop((kind, key), None)
        if note is not None and (text := as_text(Walker(self._styles, {}).blocks(note))):
            self._note_count += 1
            if self._styles.heading_level(paragraph.element) is None:
                paragraph.pieces.append(f" [{self._note_count}]")
            paragraph.after.append(Block(f"[{self._note_count}] {text}", page=self.page))

    def _turn_page(self) -> None:
        self.page += 1
        self._page_is_fresh = True

    def _table(self, table: Element) -> list[Block]:
        first_page = self.page
        rows: list[list[list[Block]]] = []
        for row in _within(table, "tr"):
            if row.find("{*}trPr/{*}del") is not None:
                continue
            cells: list[list[Block]] = [[] for _ in range(min(number(row.find("{*}trPr/{*}gridBefore")), 63))]
            own, start, end = list(_within(row, "tc")), self.page, self.page
            for cell in own:
                self.page = start  # Each cell of a row records the same page break.
                blocks = self.blocks(cell)
                end = max(end, self.page)
                merge = cell.find("{*}tcPr/{*}vMerge")
                if (
                    merge is not None
                    and attribute(merge) != "restart"
                    and rows
                    and len(rows[-1]) > len(cells)
                ):
                    blocks = blocks or _repeated(rows[-1][len(cells)])
                span = number(cell.find("{*}tcPr/{*}gridSpan"), 1) if len(own) > 1 else 1
                cells += [blocks, *[_repeated(blocks)] * (min(span, 63) - 1)]
            self.page = end
            rows.append(cells)
        every = [block for cells in rows for blocks in cells for block in blocks]
        if all(len(cells) == 1 for cells in rows) or any(_is_styled_heading(block) for block in every):
            # The table only arranges the page.
            return list({id(block): block for block in every}.values())
        return table_blocks(
            [list(map(as_text, cells)) for cells in rows], every[0].page if every else first_page
        )


def _repeated(cell: list[Block]) -> list[Block]:
    return cell if sum(len(block.text) for block in cell) <= LONGEST_REPEATED_CELL else []


def _is_styled_heading(block: Block) -> bool:
    return block.level is not None and block.level <= 3


def _boxed(blocks: list[Block]) -> list[Block]:
    return [
        block if _is_styled_heading(block) else replace(block, level=None) for block in blocks if block.text
    ]


def _within(parent: Element, name: str) -> Iterator[Element]:
    """Rows or cells, which content controls may wrap."""
    for child in parent:
        if name_of(child) == name:
            yield child
        elif name_of(child) in ("sdt", "sdtContent", "customXml"):
            yield from _within(child, name)


def _next_section_turns_page(section: Element) -> bool:
    following = section.xpath("following::*[local-name()='sectPr'][1]")
    return all(attribute(found.find("{*}type")) not in ("continuous", "nextColumn") for found in following)


def _symbol(element: Element) -> str:
    code = attribute(element, "char") or ""
    if not re.fullmatch(r"[0-9A-Ca-cEFef][0-9A-Fa-f]{3}", code):
        return ""
    if attribute(element, "font") == "Symbol":
        return symbols(chr(int(code, 16)), every=True)
    return {"F0FC": "✓", "F0FB": "✗", "F0FE": "☑", "F0FD": "☒"}.get(code.upper(), chr(int(code, 16)))
