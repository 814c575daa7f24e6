"""What a Word file's styles and numbering say of a paragraph."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str | None:
    """Whatever its namespace, which differs between the strict and the transitional form of the format."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), None)


def number(element: Element | None, default: int = 0) -> int:
    value = attribute(element) or ""
    return int(value) if re.fullmatch(r"[0-9]{1,6}", value) else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


class Styles:
    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = _by_id(styles, "style", "styleId")
        shapes = _by_id(numbering, "abstractNum", "abstractNumId")
        self._lists = _by_id(numbering, "num", "numId")
        self._shapes = {
            key: shapes.get(attribute(found.find("{*}abstractNumId"))) for key, found in self._lists.items()
        }
        self._counts: dict[str | None, dict[int, int]] = {}

    def name(self, paragraph: Element) -> str:
        """Word stores the names of its own styles in English, whatever language it shows."""
        key = attribute(paragraph.find("{*}pPr/{*}pStyle"))
        style = self._styles.get(key)
        return ((None if style is None else attribute(style.find("{*}name"))) or key or "").lower()

    def paragraph_property(self, paragraph: Element, path: str) -> Element | None:
        holders = [paragraph, *self._lineage(paragraph.find("{*}pPr/{*}pStyle"))]
        return _first(holders, f"{{*}}pPr/{path}")

    def run_property(self, run: Element, paragraph: Element, name: str) -> Element | None:
        own, inherited = run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")
        return _first([run, *self._lineage(own), *self._lineage(inherited)], f"{{*}}rPr/{{*}}{name}")

    def heading_level(self, paragraph: Element) -> int | None:
        name = self.name(paragraph)
        if name == "title":
            return 0
        if named := re.fullmatch(r"heading ?([1-9])", name):
            return int(named[1])
        level = number(self.paragraph_property(paragraph, "{*}outlineLvl"), 9)
        return level + 1 if level < 9 else None

    def list_marker(self, paragraph: Element) -> str:
        """Such as "- " or "  2. ", or nothing. Each call counts one more item of the paragraph's list."""
        key = attribute(self.paragraph_property(paragraph, "{*}numPr/{*}numId"))
        if key in (None, "0"):
            return ""
        depth = min(number(self.paragraph_property(paragraph, "{*}numPr/{*}ilvl")), 8)
        level = _by_id(self._shapes.get(key), "lvl", "ilvl").get(str(depth))
        if level is None or attribute(level.find("{*}numFmt")) == "bullet":
            return "  " * depth + "- "
        restart = _by_id(self._lists[key], "lvlOverride", "ilvl").get(str(depth))
        start = number(
            None if restart is None else restart.find("{*}startOverride"), number(level.find("{*}start"), 1)
        )
        counts = {above: count for above, count in self._counts.get(key, {}).items() if above <= depth}
        counts[depth] = counts.get(depth, start - 1) + 1
        self._counts[key] = counts
        return "" if attribute(level.find("{*}numFmt")) == "none" else f"{'  ' * depth}{counts[depth]}. "

    def _lineage(self, reference: Element | None) -> Iterator[Element]:
        for _ in range(20):  # A damaged file may base a style on itself.
            style = self._styles.get(attribute(reference))
            if reference is None or style is None:
                return
            yield style
            reference = style.find("{*}basedOn")


def _by_id(parent: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    return (
        {} if parent is None else {attribute(child, key): child for child in parent.iterfind(f"{{*}}{tag}")}
    )


def _first(holders: list[Element], path: str) -> Element | None:
    return next((found for holder in holders if (found := holder.find(path)) is not None), None)
