"""From a document's headings and paragraphs to entries. Every kind of document ends here."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path

from askwell.formats.dates import stated_dates
from askwell.formats.ids import make_id
from askwell.formats.limits import MAX_TEXT_BYTES, check_size
from askwell.records import Entry, Skipped

LIST_ITEM = re.compile(r"\s*([-*+•–]|\d+[.)])\s")
UNNAMED = Entry(id="", title="", text="")
_PART_WORDS = 250

Split = Callable[[Entry], Sequence[tuple[int, Entry]]]
"""Divides a text without headings into entries and their offsets. If it gives none, length decides."""


@dataclass(frozen=True)
class Block:
    """A heading, or a paragraph, list or table."""

    text: str
    level: int | None = None
    """A heading's rank, the lowest number first. None for text."""
    page: int | None = None
    guessed: bool = False
    """The heading only looks like one. With nothing under it, it is text after all."""
    closes: bool = False
    """No heading, but the end of those at `level` and below, as where an accordion ends."""


@dataclass(frozen=True)
class Outline:
    """A document as its reader found it."""

    path: Path
    blocks: Sequence[Block]
    about: Entry = UNNAMED
    """What its entries share. The file's name stands in for a missing id or source."""
    fallback_title: str = ""
    """Used if `about` has no title and no heading outranks all others. After it comes the file's name."""


@dataclass
class _Section:
    heading: Block
    names: tuple[str, ...]
    body: list[Block] = field(default_factory=list)
    has_subsections: bool = False


def headed_entries(outline: Outline, split: Split | None = None) -> Iterator[Entry | Skipped]:
    """An entry for the text before the first heading, and one for the text under each heading."""
    path, about = outline.path, outline.about
    title, blocks = _take_title(about.title, list(_without_empty_guesses(outline.blocks)))
    stem = about.id or path.stem
    dates = stated_dates("\n".join(block.text for block in blocks), about.metadata)
    document = replace(
        about,
        id=make_id(stem),
        title=title or outline.fallback_title or " ".join(re.split(r"[\s_-]+", path.stem)).strip(),
        source=about.source or path.name,
        metadata={**about.metadata, **dates},
    )
    opening, *sections = _sections(blocks)
    if not sections:
        yield from _parts(document, opening.body, path, split)
        return
    # Each title repeats the headings above it.
    titles = sum(len(name) for section in sections for name in (document.title, *section.names))
    check_size(titles, f"The text of {path}", MAX_TEXT_BYTES)
    if opening.body:
        yield _filled(document, join_blocks(opening.body), opening.body[0].page)
    for section in sections:
        if section.body:
            name = ": ".join(part.removesuffix(":") for part in (document.title, *section.names))
            entry = replace(document, id=make_id(stem, *section.names), title=name)
            yield _filled(entry, join_blocks(section.body), section.heading.page)
        elif not section.has_subsections:
            yield Skipped(f"{path}, '{section.heading.text}'", "a heading with no text")


def paragraph_starts(text: str) -> list[int]:
    """The offsets, after the first, at which a part may begin: not after a colon, in a list or in code."""
    # Without blank lines, each line that ends a sentence is taken to end a paragraph.
    breaks = r"\n\s*\n" if re.search(r"\n\s*\n", text) else r"(?<=[.!?])[ \t]*\n"
    starts = []
    last = fences = 0
    for gap in re.finditer(breaks, text):
        paragraph, last = text[last : gap.start()], gap.end()
        fences += paragraph.count("```")
        if not (paragraph.rstrip().endswith(":") or LIST_ITEM.match(text, last) or fences % 2):
            starts.append(last)
    return starts


def _without_empty_guesses(blocks: Sequence[Block]) -> Iterator[Block]:
    for place, (block, below) in enumerate(pairwise([*blocks, Block("", 0, closes=True)])):
        empty = below.level is not None and block.level is not None and below.level <= block.level
        if not (block.guessed and empty):
            yield block
        elif place == 0 and not below.closes and block.text[-1:] not in ".!":
            yield replace(block, level=-1)  # A title, in the same type as the heading below it.
        else:
            yield Block(block.text, page=block.page)


def _take_title(title: str, blocks: list[Block]) -> tuple[str, list[Block]]:
    """The first heading is the title if it outranks all others, and comes first or is of the top level."""
    levels = [(place, block.level) for place, block in enumerate(blocks) if block.level is not None]
    if not levels:
        return title, blocks
    (place, top), *others = levels
    heading = blocks[place].text
    outranks = all(top < level for _, level in others)
    if outranks and (place == 0 or top <= 1) and title.casefold() in ("", heading.casefold()):
        return title or heading, blocks[:place] + blocks[place + 1 :]
    return title, blocks


def _sections(blocks: Sequence[Block]) -> list[_Section]:
    sections = [_Section(Block(""), ())]
    trail = sections[:]
    for block in blocks:
        if block.level is None:
            trail[-1].body.append(block)
            continue
        while (level := trail[-1].heading.level) is not None and level >= block.level:
            trail.pop()
        if not block.closes:
            trail[-1].has_subsections = True
            section = _Section(block, (*trail[-1].names, block.text) if block.text else trail[-1].names)
            trail.append(section)
            sections.append(section)
    return sections


def join_blocks(blocks: Sequence[Block]) -> str:
    return "".join(_pieces(blocks)).rstrip()


def _pieces(blocks: Sequence[Block]) -> list[str]:
    """Each block's text with the gap after it. The items of a list are on consecutive lines."""
    listed = [bool(LIST_ITEM.match(block.text)) for block in blocks]
    gaps = ("\n" if all(pair) else "\n\n" for pair in pairwise([*listed, False]))
    return [block.text + gap for block, gap in zip(blocks, gaps, strict=True)]


def _filled(entry: Entry, text: str, page: int | None) -> Entry:
    metadata = entry.metadata if page is None else {**entry.metadata, "page": str(page)}
    return replace(entry, text=text, metadata=metadata)


def _parts(
    document: Entry, blocks: Sequence[Block], path: Path, split: Split | None
) -> Iterator[Entry | Skipped]:
    if not blocks:
        yield Skipped(str(path), "a heading with no text")
        return
    whole = replace(document, text=join_blocks(blocks))
    ends = list(accumulate(map(len, _pieces(blocks))))
    for start, part in (split and split(whole)) or _split_by_length(whole):
        yield _filled(part, part.text, blocks[bisect_right(ends, start)].page)


def _split_by_length(whole: Entry) -> list[tuple[int, Entry]]:
    text = whole.text
    cuts, left, words = [0], len(text.split()), 0
    for start, end in pairwise([0, *paragraph_starts(text)]):
        words += len(text[start:end].split())
        if words >= _PART_WORDS and left - words >= _PART_WORDS / 2:
            cuts.append(end)
            left, words = left - words, 0
    if len(cuts) == 1:
        return [(0, whole)]
    parts = []
    for number, (start, end) in enumerate(pairwise([*cuts, len(text)]), 1):
        named = replace(whole, id=f"{whole.id}-part-{number}", title=f"{whole.title} (part {number})")
        parts.append((start, replace(named, text=text[start:end].rstrip())))
    return parts
