"""Telling what an HTML element is for, where its tag does not say."""

import re

from selectolax.lexbor import LexborNode as Node

from askwell.formats.html_tree import HEADINGS, attribute
from askwell.formats.layout import one_line

_ANY_HEADING = ", ".join((*HEADINGS, "summary", "[role=heading]"))
_OPENER = re.compile(
    r"(accordion|faq|collapsible|toggle)[-_]*(item[-_]*)?(title|head(er|ing)|question|button)(\s|$)"
)


def opens_accordion(node: Node) -> bool:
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


def holds_sections(node: Node) -> bool:
    return any(
        found.tag in HEADINGS or found.tag == "summary" or opens_accordion(found)
        for found in node.css(f"{_ANY_HEADING}, button, [aria-expanded], [class]")
    )


def is_for_layout(table: Node) -> bool:
    return (
        attribute(table, "role") in ("presentation", "none")
        or len(table.css("table")) > 1
        or table.css_first("td h1, td h2, td h3") is not None
        or table.css_first("td + td, th + td, th + th, td + th") is None
    )
