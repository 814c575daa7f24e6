"""The headings and text of HTML, with its accordions, lists and tables."""

import re
from pathlib import Path

from selectolax.lexbor import LexborNode as Node

from askwell.formats.headed import Block
from askwell.formats.html_roles import holds_sections, is_for_layout, opens_accordion
from askwell.formats.html_tree import HEADINGS, TAB_TITLE, attribute, parse_html
from askwell.formats.layout import (
    LONGEST_REPEATED_CELL,
    as_text,
    could_be_heading,
    one_line,
    superscript,
    table_blocks,
    tidy_lines,
)
from askwell.formats.limits import MAX_NESTING, nested_too_deeply

_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd div dt fieldset figcaption figure footer form
    header hgroup hr legend li main p section summary tbody td tfoot th thead tr
    """.split()  # noqa: SIM905
)
# The marks of a link or of a panel that opens. The plus of "65+" and "O+" is none.
_ICONS = re.compile(r"^[¶§#+▸▾▼► ]+|(?:(?<![0-9A-Z])\+|[¶§#▸▾▼► ]){1,9}$")
# Below <h6> come the title of an accordion and then a bold line. Inside an accordion the ranks start again.
_ACCORDION, _BOLD, _RANKS = 7, 8, 10
_WIDEST_SPAN = 50


def html_blocks(root: Node, path: Path) -> list[Block]:
    walker = _Walker(path, 0)
    walker.children(root)
    return walker.finish()


def html_text(fragment: str, path: Path) -> str:
    return as_text(fragment_blocks(fragment, path))


def fragment_blocks(fragment: str, path: Path) -> list[Block]:
    """The blocks of a piece of HTML, such as an answer inside JSON or XML."""
    if not re.search(r"</?[a-zA-Z]", fragment):
        fragment = fragment.replace("\n", "<br>")
    tree = parse_html(fragment, path)
    tree.strip_tags(["script", "style"])
    return html_blocks(tree.body, path) if tree.body else []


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
        if tag in HEADINGS or attribute(node, "role") == "heading":
            rank = tag[1] if tag in HEADINGS else attribute(node, "aria-level")
            self._heading(node, int(rank) if rank in list("123456") else 2)
        elif tag == "details":
            self._details(node)
        elif title := attribute(node, TAB_TITLE):
            self._tab_panel(node, title)
        elif tag != "dt" and opens_accordion(node):
            self._heading(node, _ACCORDION)
        elif tag in ("ul", "ol") and not holds_sections(node):
            self._add(Block(self._list(node)))
        elif tag == "dl":
            self._definitions(node)
        elif tag == "table" and not is_for_layout(node):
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
        elif tag != "button" or self._in_cell or (node.parent is not None and node.parent.tag == "p"):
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
        return as_text(inner.finish())

    def _heading(self, node: Node, rank: int) -> None:
        text = _ICONS.sub("", one_line(self._text(node))).strip() or attribute(node, "aria-label")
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

    def _tab_panel(self, node: Node, title: str) -> None:
        first = next(node.iter(), None)
        if first is not None and first.tag in HEADINGS and one_line(first.text()) == title:
            first.decompose(recursive=False)
        self._add(Block(title, self._base + _ACCORDION))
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
        number = _number(node, "start", 1)
        lines = []
        for item in node.iter(include_text=True):
            if item.tag in ("ul", "ol"):
                inner = _Walker(self._path, self._depth + 1, in_cell=True)
                lines += [f"  {line}" for line in inner._list(item).split("\n")]
            elif text := one_line(item.text_content or "") if item.is_text_node else self._text(item):
                number = number if item.is_text_node else _number(item, "value", number)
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


def _number(node: Node, name: str, default: int) -> int:
    value = attribute(node, name)
    return int(value) if re.fullmatch(r"[0-9]{1,6}", value) else default


def _span(cell: Node, name: str) -> int:
    return min(_number(cell, name, 1) or 1, _WIDEST_SPAN)
