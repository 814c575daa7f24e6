"""Saved web pages: the questions of their FAQPage data, then the rest of their content."""

import codecs
import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from askwell.errors import InputError
from askwell.formats.dates import stated_dates
from askwell.formats.headed import UNNAMED, Block, Outline, join_blocks
from askwell.formats.html_blocks import html_blocks, html_text
from askwell.formats.html_tree import attribute, keep_content, parse_html
from askwell.formats.ids import make_id
from askwell.formats.layout import one_line
from askwell.formats.limits import check_markup
from askwell.formats.textfile import decode_text
from askwell.records import Entry, Skipped

_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")
_LABEL = re.compile(r"^(q|a|question|answer)?\s*\d*[:.)]\s+", re.IGNORECASE)

_Item = dict[str, Any]


def read_webpage(data: bytes, path: Path) -> Iterator[Entry | Outline | Skipped]:
    check_markup(data, path)
    text = _decode(data, path)
    tree = parse_html(text, path)
    items, skipped = _structured_data(tree, path)
    about = _describe(tree, items, text[:1000], path)
    title = one_line(found.text()) if (found := tree.css_first("head > title")) else ""
    questions = list(_questions(items, path))
    answers = dict(found for found in questions if not isinstance(found, Skipped))
    skipped += [found for found in questions if isinstance(found, Skipped)]
    content, left_out = keep_content(tree, path)
    blocks = _without_answered(html_blocks(content, path) if content else [], answers, skipped, path)
    if not answers and not blocks:
        raise InputError(
            f"{path} has no text. If scripts build the page, save it from a browser as a complete web page."
        )
    for question, answer in answers.items():
        yield replace(about, id=make_id(about.id, question), title=question, text=answer)
    if not answers or any(block.level is None for block in blocks):
        yield Outline(path, blocks, about, fallback_title=title.split(" | ")[0])
    yield from skipped + left_out


def _decode(data: bytes, path: Path) -> str:
    declared = _CHARSET.search(data[:4096])
    try:
        # Pages are often saved as UTF-8 whatever they declare, and little else passes for UTF-8.
        data.decode()
    except UnicodeDecodeError:
        if declared and not data.startswith(codecs.BOM_UTF8):
            label = declared[1].decode()
            try:
                # The shared reader treats the Western encodings as browsers do.
                if not re.match(r"utf|ascii|iso8859-1$|cp1252", codecs.lookup(label).name):
                    data = data.decode(label).encode()
            except (LookupError, ValueError) as error:
                raise InputError(
                    f"{path} is not in the encoding it declares, {label}. Save it as UTF-8."
                ) from error
    return decode_text(data, str(path))


def _describe(tree: LexborHTMLParser, items: list[_Item], start: str, path: Path) -> Entry:
    meta = {
        attribute(node, "name", "property", "itemprop").lower(): value
        for node in tree.css("meta")
        if (value := one_line(attribute(node, "content")))
    }
    links = [attribute(node, "href") for node in tree.css("link[rel~=canonical i]")]
    links += [meta.get("og:url", ""), *_SAVED_FROM.findall(start)]
    bases = [attribute(node, "href") for node in tree.css("base[href]")] + links
    base = next((link for link in bases if _is_web_address(link)), "")
    fields = {name: value for name, value in meta.items() if "review" in name}
    for item in items:
        if isinstance(item.get("lastReviewed"), str):
            fields["reviewed"] = one_line(item["lastReviewed"].encode(errors="replace").decode())
    # Before the footer goes, since that is where such dates stand.
    tree.strip_tags(["script", "style"])
    lines = "\n".join(map(one_line, tree.body.text(separator="\n").split("\n"))) if tree.body else ""
    fields |= stated_dates(re.sub(r"\n+", "\n", lines), fields)
    # Every page of a site may be an index.html.
    named_by_folder = path.stem.lower() in ("index", "default") and path.absolute().parent.name
    return replace(
        UNNAMED,
        id=named_by_folder or path.stem,
        source=meta.get("og:site_name") or path.name,
        url=next(filter(_is_web_address, (_resolve(base, link) for link in links if link)), None),
        metadata=fields,
    )


def _resolve(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return ""


def _is_web_address(link: str) -> bool:
    return link.lower().startswith(("http://", "https://"))


def _structured_data(tree: LexborHTMLParser, path: Path) -> tuple[list[_Item], list[Skipped]]:
    """Every object of the page's JSON-LD, at any depth, in the page's order."""
    items, skipped = [], []
    for script in tree.css("script[type*='ld+json' i]"):
        text = re.sub(
            r"^\W{0,8}(<!--|CDATA\[)( ?\*/)?|(/\* ?|//)?(-->|\]\]>)\W{0,8}$|;$", "", script.text().strip()
        )
        try:
            pending = [json.loads(text or "[]", strict=False)]
        except (ValueError, RecursionError):
            skipped.append(Skipped(str(path), "structured data (JSON-LD) that is not valid JSON"))
            continue
        while pending:
            value = pending.pop()
            if isinstance(value, dict):
                items.append(value)
                value = list(value.values())
            if isinstance(value, list):
                pending += reversed(value)
    return items, skipped


def _questions(items: list[_Item], path: Path) -> Iterator[tuple[str, str] | Skipped]:
    """Only those of an FAQPage: on a QAPage, the public writes the answers."""
    by_id = {str(item["@id"]): item for item in items if "@id" in item and len(item) > 2}

    def objects(value: object) -> list[_Item]:
        listed = value if isinstance(value, list) else [value]
        found = [{"text": item} if isinstance(item, str) else item for item in listed]
        return [by_id.get(str(item.get("@id")), {}) | item for item in found if isinstance(item, dict)]

    def text(value: object) -> str:
        written = value.encode(errors="replace").decode() if isinstance(value, str) else ""
        # Some sites escape the HTML once more.
        return html_text(html.unescape(written) if "&lt;/" in written else written, path)

    seen: dict[str, str] = {}
    for page in (item for item in items if "FAQPage" in str(item.get("@type"))):
        for item in objects(page.get("mainEntity")):
            question = one_line(text(item.get("name") or item.get("text")))
            answer = "\n\n".join(
                filter(None, (text(one.get("text")) for one in objects(item.get("acceptedAnswer"))))
            )
            if not question or not answer:
                yield Skipped(
                    f"{path}, '{question or answer[:60]}'", "no answer" if question else "no question"
                )
            elif seen.setdefault(question, answer) != answer:
                yield Skipped(f"{path}, '{question}'", "a second answer to one question in the FAQPage data")
            else:
                yield question, answer


def _without_answered(
    blocks: list[Block], answers: dict[str, str], skipped: list[Skipped], path: Path
) -> list[Block]:
    """The blocks that do not repeat `answers`. An answer that the page gives more fully grows in place."""
    questions = {_words(question): question for question in answers}
    kept: list[Block] = []
    place = 0
    while place < len(blocks):
        block, end = blocks[place], place + 1
        question = questions.get(_words(block.text)) if questions else None
        if question is None:
            kept.append(block)
            place = end
            continue
        while end < len(blocks) and blocks[end].level is None and _words(blocks[end].text) not in questions:
            end += 1
        shown = join_blocks(blocks[place + 1 : end])
        if _words(shown) in _words(answers[question]):
            pass
        elif _words(answers[question]) in _words(shown):
            answers[question] = shown
        else:
            kept += blocks[place:end]
            skipped.append(
                Skipped(f"{path}, '{question}'", "the page and its FAQPage data differ; both are indexed")
            )
        place = end
    return kept


def _words(text: str) -> str:
    words = re.findall(r"[^\W_]+(?:\.\d+)?", _LABEL.sub("", text).casefold())
    return f" {' '.join(words)} " if words else ""
