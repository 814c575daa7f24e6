"""The headings and text of HTML, with its accordions, lists and tables."""

import re
from collections.abc import Collection
from pathlib import Path

from selectolax.lexbor import LexborNode as Node

from askwell.formats.headed import Block, join_blocks
from askwell.formats.html_tree import attribute, parse_html
from askwell.formats.layout import (
    LONGEST_REPEATED_CELL,
    could_be_heading,
    one_line,
    superscript,
    table_blocks,
    tidy_lines,
)
from askwell.formats.limits import MAX_NESTING, nested_too_deeply

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ANY_HEADING = ", ".join((*_HEADINGS, "summary", "[role=heading]"))
_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd div dt fieldset figcaption figure footer form
    header hgroup hr legend li main p section summary tbody td tfoot th thead tr
    """.split()  # noqa: SIM905
)
_OPENER = re.compile(
    r"(accordion|faq|collapsible|toggle)[-_]*(item[-_]*)?(title|head(er|ing)|question|button)(\s|$)"
)
# Below <h6> come the title of an accordion and then a bold line. Inside an accordion the ranks start again.
_ACCORDION, _BOLD, _RANKS = 7, 8, 10
_WIDEST_SPAN = 50


def html_blocks(root: Node, path: Path) -> list[Block]:
    walker = _Walker(path, 0)
    walker.children(root)
    return walker.finish()


def html_text(fragment: str, path: Path) -> str:
    return _as_text(fragment_blocks(fragment, path))


def fragment_blocks(fragment: str, path: Path) -> list[Block]:
    """The blocks of a piece of HTML, such as an answer inside JSON or XML."""
    if not re.search(r"</?[a-zA-Z]", fragment):
        fragment = fragment.replace("\n", "<br>")
    tree = parse_html(fragment, path)
    tree.strip_tags(["script", "style"])
    return html_blocks(tree.body, path) if tree.body else []


def _as_text(blocks: Collection[Block]) -> str:
    return join_blocks([block for block in blocks if block.text])


class _Walker:
    def __init__(self, path: Path, depth: int, *, in_cell: bool = False) -> None:
        self._path, self._depth, self._in_cell = path, depth, in_cell
        self._blocks: list[Block] = []
        self._line: list[str] = []
        self._all_bold, self._bold = True, 0
        self._base = 0
        self._panel = ""
        """The id of the element that the last accordion button opens."""

    def finish(self) -> list[Block]:
        self._end_paragraph()
        return self._blocks

    def children(self, parent: Node) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise nested_too_deeply(self._path)
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                self._write(re.sub(r"\s+", " ", node.text_content or ""))
            elif node.is_element_node:
                self._element(node)
        self._depth -= 1

    def _element(self, node: Node) -> None:
        tag = node.tag or ""
        if tag in _HEADINGS or attribute(node, "role") == "heading":
            rank = tag[1] if tag in _HEADINGS else attribute(node, "aria-level")
            self._heading(node, int(rank) if rank in list("123456") else 2)
        elif tag == "details":
            self._details(node)
        elif tag != "dt" and _opens_accordion(node):
            self._heading(node, _ACCORDION)
        elif tag in ("ul", "ol") and not _holds_sections(node):
            self._add(Block(self._list(node)))
        elif tag == "dl":
            self._definitions(node)
        elif tag == "table" and not _is_for_layout(node):
            self._table(node)
        elif tag == "pre":
            self._add(Block(node.text().strip("\n").rstrip()))
        elif tag in _BLOCKS or tag in ("ul", "ol", "table"):
            self._end_paragraph()
            opened = bool(self._panel) and attribute(node, "id") == self._panel
            self._base += opened * _RANKS
            self.children(node)
            self._end_paragraph()
            self._base -= opened * _RANKS
            if opened:
                self._close()
        elif tag == "br":
            if self._all_bold and one_line("".join(self._line[-9:])).endswith("?"):
                self._end_paragraph()
            self._line.append("\n")
        elif tag == "sup":
            self._write(superscript(node.text()))
        elif tag == "img":
            # In a table, a picture is often the cell's whole value: a tick or a cross.
            self._write(f" {attribute(node, 'alt')} " if self._in_cell else "")
        elif tag != "button" or self._in_cell:
            self._bold += tag in ("b", "strong")
            self.children(node)
            self._bold -= tag in ("b", "strong")

    def _write(self, text: str) -> None:
        self._line.append(text)
        self._all_bold &= bool(self._bold) or not text.strip()

    def _end_paragraph(self) -> None:
        text, bold = tidy_lines("".join(self._line)), self._all_bold
        self._line, self._all_bold = [], True
        if text:
            heading = bold and could_be_heading(text)
            self._blocks.append(Block(text, self._base + _BOLD if heading else None, guessed=heading))

    def _add(self, *blocks: Block) -> None:
        self._end_paragraph()
        self._blocks += [block for block in blocks if block.text or block.closes]

    def _close(self) -> None:
        self._add(Block("", self._base + _ACCORDION, closes=True))

    def _text(self, node: Node) -> str:
        inner = _Walker(self._path, self._depth + 1, in_cell=True)
        inner.children(node)
        return _as_text(inner.finish())

    def _heading(self, node: Node, rank: int) -> None:
        text = one_line(self._text(node)).strip("¶§#+▸▾▼► ") or attribute(node, "aria-label")
        # An <h3> with nothing under it is often a warning.
        doubtful = bool(text) and rank != _ACCORDION and not could_be_heading(text)
        self._add(Block(text, self._base + rank, guessed=doubtful))
        self._panel = attribute(node, "aria-controls") if rank == _ACCORDION else ""

    def _details(self, node: Node) -> None:
        summary = next((child for child in node.iter() if child.tag == "summary"), None)
        if summary is not None:
            self._heading(summary, _ACCORDION)
            summary.decompose(recursive=False)
        self._inside_accordion(node)
        self._close()

    def _inside_accordion(self, node: Node) -> None:
        self._end_paragraph()
        self._base += _RANKS
        self.children(node)
        self._end_paragraph()
        self._base -= _RANKS

    def _definitions(self, node: Node) -> None:
        items = [item for child in node.iter() for item in (child.iter() if child.tag == "div" else [child])]
        ends = [item.text().strip()[-1:] for item in items]
        # Short pairs, such as days and their opening hours, belong together.
        headed = 3 * sum(end in list(".?!") for end in ends) >= len(items) or node.css_first("dd ul, dd ol")
        if not any(item.tag == "dt" for item in items):
            self.children(node)
        elif headed:
            for item in items:
                if item.tag == "dt":
                    self._heading(item, _ACCORDION)
                else:
                    self._inside_accordion(item)
            self._close()
        else:
            pieces = (
                f"\n{one_line(self._text(item)).rstrip(':')}:" if item.tag == "dt" else f" {self._text(item)}"
                for item in items
            )
            self._add(Block(tidy_lines("".join(pieces))))

    def _list(self, node: Node) -> str:
        start = attribute(node, "start")
        number = int(start) if re.fullmatch(r"[0-9]{1,6}", start) else 1
        lines = []
        for item in node.iter(include_text=True):
            if item.tag in ("ul", "ol"):
                inner = _Walker(self._path, self._depth + 1, in_cell=True)
                lines += [f"  {line}" for line in inner._list(item).split("\n")]
            elif text := one_line(item.text_content or "") if item.is_text_node else self._text(item):
                marker = f"{number}. " if node.tag == "ol" else "- "
                lines.append(marker + re.sub(r"\n+", "\n  ", text))
                number += 1
        return "\n".join(lines)

    def _table(self, node: Node) -> None:
        rows: list[list[str]] = []
        from_above: dict[int, tuple[str, int]] = {}
        for row in node.css("tr"):
            cells = {column: text for column, (text, last) in from_above.items() if last >= len(rows)}
            own = [cell for cell in row.iter() if cell.tag in ("td", "th")]
            column, banner = 0, len(own) == 1 and not cells
            for cell in own:
                text = self._text(cell)
                for _ in range(1 if banner else _span(cell, "colspan")):
                    while column in cells:
                        column += 1
                    cells[column] = text
                    text = text if len(text) <= LONGEST_REPEATED_CELL else ""
                    if (height := _span(cell, "rowspan")) > 1:
                        from_above[column] = text, len(rows) + height - 1
            rows.append([cells.get(column, "") for column in range(max(cells, default=-1) + 1)])
        caption = node.css_first("caption")
        self._add(Block(self._text(caption) if caption else ""), *table_blocks(rows))


def _span(cell: Node, name: str) -> int:
    value = attribute(cell, name)
    return min(int(value), _WIDEST_SPAN) if re.fullmatch(r"[1-9][0-9]{0,5}", value) else 1


def _opens_accordion(node: Node) -> bool:
    """Whether it is the title of an accordion or the question of an FAQ, without being a heading element."""
    names = attribute(node, "class").lower()
    toggles = "aria-expanded" in node.attributes or "collapse" in attribute(
        node, "data-toggle", "data-bs-toggle"
    )
    marked = (
        attribute(node, "itemprop") == "name"
        or "question" in names.split()
        or node.tag in ("button", "label")
    )
    if not (toggles or marked or _OPENER.search(names)) or node.css_first(f"{_ANY_HEADING}, ul, ol, table"):
        return False
    text = one_line(node.text())
    if text.endswith("?"):
        return len(text) <= 300
    switch = re.match(
        r"(show|hide|open|close|expand|collapse|read|see) (all|more|less)|menu$", text, re.IGNORECASE
    )
    plain = toggles or bool(_OPENER.search(names)) or (node.tag == "button" and "accordion" in names)
    return plain and 0 < len(text) <= 100 and not text.endswith(".") and not switch


def _holds_sections(node: Node) -> bool:
    return any(
        found.tag in _HEADINGS or found.tag == "summary" or _opens_accordion(found)
        for found in node.css(f"{_ANY_HEADING}, button, [aria-expanded], [class]")
    )


def _is_for_layout(table: Node) -> bool:
    return (
        attribute(table, "role") in ("presentation", "none")
        or len(table.css("table")) > 1
        or table.css_first("td h1, td h2, td h3") is not None
        or table.css_first("td + td, th + td, th + th, td + th") is None
    )
