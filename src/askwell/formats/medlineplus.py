"""The health topics that MedlinePlus publishes as XML."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from askwell.formats.headed import Outline, join_blocks
from askwell.formats.html_blocks import fragment_blocks
from askwell.formats.ids import make_id
from askwell.formats.layout import one_line
from askwell.formats.xml import text_of
from askwell.records import Entry, Skipped


def topic_entries(root: Element, path: Path) -> Iterator[Entry | Outline | Skipped]:
    """Each topic's summary, split under any headings. Its links to other sites are no answers."""
    for topic in root.iter("health-topic"):
        title, language = one_line(topic.get("title", "")), topic.get("language", "English")
        blocks = fragment_blocks(_markup(topic.find("full-summary")), path)
        if language != "English":
            yield Skipped(f"{path}, '{title}'", "a topic that is not in English")
        elif not title or not blocks:
            yield Skipped(f"{path}, '{title}'", "no answer" if title else "no question")
        else:
            metadata = {
                "groups": ", ".join(_texts(topic, "group")),
                "mesh": ", ".join(_texts(topic, "descriptor")),
            }
            about = Entry(
                id=topic.get("id") or make_id(title),
                title=title,
                text=join_blocks(blocks),
                source="MedlinePlus",
                url=topic.get("url"),
                synonyms=tuple(
                    name for name in _texts(topic, "also-called", "see-reference") if name != title
                ),
                metadata={name: value for name, value in metadata.items() if value},
            )
            headed = any(block.level is not None for block in blocks)
            yield Outline(path, blocks, about) if headed else about


def _markup(summary: Element | None) -> str:
    """The summary's HTML is escaped in the published files, and not in some copies."""
    if summary is None or len(summary) == 0:
        return text_of(summary)
    return etree.tostring(summary, encoding="unicode", with_tail=False)


def _texts(topic: Element, *tags: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (one_line(text_of(found)) for found in topic.iter(*tags)))))
