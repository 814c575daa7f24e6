"""Parsing HTML, and telling a page's content from its menus, footers and hidden parts."""

import re
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from askwell.formats.layout import one_line
from askwell.formats.limits import MAX_NESTING, check_markup, nested_too_deeply
from askwell.records import Skipped

# In a script, "i<n" is no tag.
_TAG = re.compile(
    r"<(script|style)\b.*?(?:</\1|\Z)|<(?P<end>/?)(?P<name>[a-z][a-z0-9-]*+)", re.IGNORECASE | re.DOTALL
)
# These need no end tag, so their start says nothing of the depth.
_UNCLOSED = frozenset(
    """
    area base br circle col colgroup dd dt embed hr img input li line link meta option p param path polygon
    rect source stop tbody td th thead tr track use wbr
    """.split()  # noqa: SIM905
)
_NOT_TEXT = (
    "script, style, template, noscript, svg, canvas, select, textarea, input, video, audio, del, s, strike"
)
_FURNITURE = (
    "nav, dialog, [role=navigation], [role=contentinfo], [role=search], [role=dialog], [role=menu], "
    "[role=menubar], [role=doc-toc]"
)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTENT = "main, [role=main], article, h1"
_ALWAYS_FURNITURE = re.compile(
    r"(^|\s|(site|page|global|main)[-_])(footer|masthead)($|\s)|breadcrumb|skip-?link|back-?to-?top|headerlink"
    r"|cookies?[-_]*(banner|bar|notice|consent|popup|message)|onetrust|cookiebot"
)
_FURNITURE_IF_LINKS = re.compile(
    r"(?<![a-z])(nav|menu|sidebar|share|social|toc\b|related|paginat|footer|header)"
)
_PANEL = re.compile(r"accordion|collaps|panel|answer|faq|tab|expand|toggle|content|region|until-found")
_TABS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], li > a[href^='#']"
_TAB_PANEL = re.compile(r"(?<![a-z])tab(s|panel?)?(?![a-z])")
TAB_TITLE = "data-askwell-title"
"""The attribute in which a panel gets the title of the tab that shows it."""
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WORTH_NAMING = 5
"""Words. Less is the label of an icon or a button."""


def parse_html(text: str, path: Path) -> LexborHTMLParser:
    check_markup(text.encode(errors="replace"), path)
    # The parser's time grows with the square of the depth. Old pages leave tags open, hence the margin.
    depth = 0
    for tag in _TAG.finditer(text):
        if tag["name"] and tag["name"].lower() not in _UNCLOSED:
            depth = max(0, depth + (-1 if tag["end"] else 1))
            if depth > 20 * MAX_NESTING:
                raise nested_too_deeply(path)
    return LexborHTMLParser(text)


def attribute(node: Node, *names: str) -> str:
    attributes = node.attributes
    return " ".join(value.strip() for name in names if (value := attributes.get(name)))


def keep_content(tree: LexborHTMLParser, path: Path) -> tuple[Node | None, list[Skipped]]:
    """Strip a page to its content. Gives that, and what was left out though it might be content."""
    body = tree.body
    if body is None:
        return None, []
    skipped = [
        Skipped(f"{path}, {source[:200]}", "an embedded page or file")
        for node in body.css("iframe, object, embed")
        if (source := attribute(node, "src", "data"))
        and not _is_hidden(node)
        and not _inside(node, "noscript")
    ]
    _remove(body.css(f"{_NOT_TEXT}, iframe, object"))
    _move_tabs_to_panels(body)
    _remove(
        [
            node
            for node in body.css(f"{_FURNITURE}, header, footer, [class], [id], [role], ul, ol")
            if _is_furniture(node)
        ]
    )
    controlled = {
        name for node in body.css("[aria-controls]") for name in attribute(node, "aria-controls").split()
    }
    hidden = [
        node
        for node in body.css("[hidden], [aria-hidden=true], [style]")
        if _is_hidden(node) and attribute(node, "id") not in controlled and not _is_panel(node)
    ]
    skipped += [found for node in hidden for found in _named(node, path, "hidden text")]
    _remove(hidden)
    mains = body.css("main, [role=main]")
    if not mains or not mains[0].text().strip() or len({node.mem_id for node in mains}) > 1:
        return body, skipped
    # A banner above the main part often holds the page's heading.
    headings = body.css("h1")
    main = mains[0]
    if len(headings) == 1 and not main.css_first("h1") and main.child and not headings[0].css_first("main"):
        main.child.insert_before(headings[0])
        headings[0].decompose()
    outside = one_line(body.text(separator=" ")).replace(one_line(main.text(separator=" ")), "", 1).strip()
    if len(outside.split()) >= _WORTH_NAMING:
        skipped.append(Skipped(f"{path}, '{outside[:60]}'", "text outside the page's main part"))
    return main, skipped


def _move_tabs_to_panels(body: Node) -> None:
    """Tabs stand in a row above their panels. Read in order, a child's dose would lose its "Children"."""
    panels = {
        attribute(node, "id"): node
        for node in body.css("div[id], section[id], article[id]")
        if _TAB_PANEL.search(attribute(node, "role", "class", "id").lower())
    }
    by_tab = {name: panel for panel in panels.values() if (name := attribute(panel, "aria-labelledby"))}
    moved = []
    for tab in body.css(_TABS) if panels else ():
        targets = attribute(tab, "aria-controls", "href", "data-target", "data-bs-target").split()
        named = (panels.get(target.removeprefix("#")) for target in targets)
        panel = next(filter(None, named), by_tab.get(attribute(tab, "id")))
        title = one_line(tab.text(separator=" "))
        # The titles of an accordion may be marked as tabs too, but each stands above its own panel.
        if panel and title and not _inside(panel, "tablist") and not tab.css_matches(", ".join(HEADINGS)):
            panel.attrs[TAB_TITLE] = title
            moved.append(tab)
    _remove(moved)


def _named(node: Node, path: Path, reason: str) -> list[Skipped]:
    text = one_line(node.text(separator=" "))
    return [Skipped(f"{path}, '{text[:60]}'", reason)] if len(text.split()) >= _WORTH_NAMING else []


def _remove(nodes: list[Node]) -> None:
    # Only unlinked, not freed: the list may hold a node twice, or one inside another.
    for node in nodes:
        if node.tag != "body" and node.parent is not None:
            node.decompose(recursive=False)


def _inside(node: Node, *tags: str) -> bool:
    parent = node.parent
    while parent is not None and parent.tag not in tags and attribute(parent, "role") not in tags:
        parent = parent.parent
    return parent is not None


def _is_furniture(node: Node) -> bool:
    names, role = attribute(node, "class", "id").lower(), attribute(node, "role")
    if re.fullmatch(r"h[1-6]", node.tag or "") or "accordion" in names:
        return False
    if node.tag == "header" or role == "banner":
        if _inside(node, "main", "article", "section", "details") or node.css_first("h1"):
            return False
        if role != "banner" and node.parent and node.parent.tag != "body" and not node.css_first("a[href]"):
            return False  # The title of a box, such as "Call 999 if".
        return not node.css_first("h2, h3, h4, [aria-controls]") or _share_of("a[href]", node) > 0.5
    if node.tag == "footer":
        if _inside(node, "article", "section"):  # Its own last words, which may be a warning.
            return _share_of("a[href]", node) > 0.5 or "©" in node.text()
        return not _inside(node, "details", "blockquote", "figure")
    if node.tag in ("nav", "dialog") or f"[role={role}]" in _FURNITURE:
        return not node.css_first("main, [role=main]")
    if _ALWAYS_FURNITURE.search(names):
        return not node.css_first(_CONTENT)
    if node.tag not in ("div", "ul", "ol", "aside", "section", "table", "td"):
        return False
    if node.tag == "aside" or _FURNITURE_IF_LINKS.search(names):
        links = "a[href]:not([data-toggle], [data-bs-toggle], [aria-expanded])"
        return _share_of(links, node) > 0.6 and not node.css_first(_CONTENT)
    # A table of contents.
    return node.tag in ("ul", "ol") and _share_of("a[href^='#']", node) > 0.95


def _share_of(selector: str, node: Node) -> float:
    inside = sum(len(link.text(strip=True)) for link in node.css(selector))
    return inside and inside / max(1, len(node.text(strip=True)))


def _is_hidden(node: Node) -> bool:
    style = attribute(node, "style")
    return (
        "hidden" in node.attributes
        or attribute(node, "aria-hidden") == "true"
        or bool(_HIDDEN_STYLE.search(style))
    )


def _is_panel(node: Node) -> bool:
    """Whether hidden text is one that a click opens, as in an accordion."""
    if node.tag in ("span", "i", "img"):
        return False
    if node.tag == "dd" or TAB_TITLE in node.attributes:
        return True
    if _PANEL.search(attribute(node, "class", "id", "role", "hidden").lower()):
        return True
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before is not None and (
        before.css_first("button") is not None or before.text().strip().endswith("?")
    )
