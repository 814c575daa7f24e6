"""JATS articles as content to answer from. `jats` reads their prose; this adds tables, lists and links."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from askwell.formats.headed import Block, Outline
from askwell.formats.html_blocks import html_text
from askwell.formats.jats import LEVELS, articles_in
from askwell.formats.layout import one_line, superscript
from askwell.formats.xml import text_of
from askwell.records import Document, Entry, Skipped

_LEFT_OUT = {"disp-formula": "an article's displayed formulas", "sub-article": "an article's sub-articles"}


def article_outlines(root: Element, path: Path) -> Iterator[Outline | Skipped]:
    for article in list(root.iter("{*}article")):
        _spell_out(article, path)
        document = articles_in(article)[0]
        blocks = list(_blocks(document))
        where = f"{path}, {document.id}" if document.id else str(path)
        if not blocks:
            yield Skipped(where, "an article with no text")
            continue
        yield Outline(path, blocks, _describe(article, document))
        for tag, reason in _LEFT_OUT.items():
            if article.find(f".//{{*}}{tag}") is not None:
                yield Skipped(where, reason)


def _describe(article: Element, document: Document) -> Entry:
    doi = text_of(article.find("{*}front/{*}article-meta/{*}article-id[@pub-id-type='doi']"))
    url = f"https://doi.org/{doi}" if doi else None
    if document.id.startswith("PMC"):
        url = f"https://pmc.ncbi.nlm.nih.gov/articles/{document.id}/"
    metadata = {"doi": doi, "year": text_of(article.find("{*}front/{*}article-meta/{*}pub-date/{*}year"))}
    return Entry(
        id=document.id,
        title=document.title,
        text="",
        source=one_line(text_of(article.find("{*}front/{*}journal-meta//{*}journal-title"))),
        url=url,
        metadata={name: value for name, value in metadata.items() if value},
    )


def _blocks(document: Document) -> Iterator[Block]:
    if document.abstract:
        yield from (Block("Abstract", 2), Block(document.abstract))
    trail: list[str] = ["Abstract"] if document.abstract else []
    for section in document.sections:
        names = section.heading.split(LEVELS) if section.heading else []
        shared = 0
        while shared < min(len(names), len(trail)) and names[shared] == trail[shared]:
            shared += 1
        yield Block("", shared + 2, closes=True)
        yield from (Block(name, depth + 2) for depth, name in enumerate(names) if depth >= shared)
        yield Block(re.sub(r"\n(?!- )(?![^\n]*\|)", "\n\n", section.text))
        trail = names


def _spell_out(article: Element, path: Path) -> None:
    """Turn into prose, in place, what the prose reader would drop or flatten."""
    body = article.find("{*}body")
    if body is not None:
        for holder, title in (
            ("floats-group", "Tables and figures"),
            ("floats-wrap", "Tables and figures"),
            ("back/{*}app-group", "Appendix"),
        ):
            for found in article.findall(f"{{*}}{holder}"):
                section = etree.SubElement(body, "sec")
                etree.SubElement(section, "title").text = title
                section.extend(found)
    for raised in article.iter("{*}sup"):
        if len(raised) == 0:
            raised.text = superscript(raised.text or "")
    for item in article.iter("{*}list-item"):
        first = next(item.iter("{*}p"), item)
        first.text = f"- {first.text or ''}"
    for table in list(article.iter("{*}table")):
        markup = etree.tostring(table, encoding="unicode", method="html", with_tail=False)
        rows = html_text(markup.replace("<break></break>", "<br>"), path).split("\n")
        table.clear(keep_tail=True)
        table.tag = "p"
        for row in rows:
            etree.SubElement(table, "p").text = row
        for parent in table.iterancestors("{*}alternatives"):
            parent.tag = "p"
    for wrapper in list(article.iter("{*}table-wrap", "{*}table-wrap-group", "{*}fig", "{*}fig-group")):
        for part in [wrapper, *wrapper.iter("{*}label", "{*}fn")]:
            part.tag = "p"
