"""Markdown and plain text, split into sections under their headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.askers_words import names_askers_words
from askwell.formats.front_matter import describe, split_front_matter
from askwell.formats.headed import Block, Outline
from askwell.formats.limits import MAX_TEXT_BYTES, check_size
from askwell.formats.textfile import decode_text
from askwell.records import Skipped

_RULE = re.compile(r"\s*([-*_=])(\s*\1){2,}\s*")
# Other bold lines are often warnings, which must stay with their text.
_BOLD_QUESTION = re.compile(r"(\*\*|__)([^*_]+\?)\1")
_MARKED = re.compile(r"(#{1,6})\s+(.+)")


@dataclass(frozen=True)
class _Heading:
    level: int
    text: str
    start: int
    end: int
    """Its lines are `lines[start:end]`."""


def read_leaflet(data: bytes, path: Path) -> Iterator[Outline | Skipped]:
    """A `.txt` file is plain text, and any other is Markdown."""
    check_size(len(data), path, MAX_TEXT_BYTES)
    content = decode_text(data, str(path))
    # A spreadsheet saves a table with tabs as .txt. Read as prose, all its columns would be served.
    header = content.lstrip().partition("\n")[0].strip()
    if "\t" in header and names_askers_words(header):
        raise InputError(f"{path} is a table that holds askers' own words. End its name in .tsv.")
    fields, body, problems = split_front_matter(content, path)
    if not body.strip():
        raise InputError(f"{path} has no text. Add some, or remove the file.")
    lines = body.split("\n")
    headings = _plain_headings(lines) if path.suffix.lower() == ".txt" else _markdown_headings(lines)
    blocks, start = [], 0
    for heading in headings:
        blocks += [Block(_join(lines[start : heading.start])), Block(heading.text, heading.level)]
        start = heading.end
    blocks.append(Block(_join(lines[start:])))
    filled = [block for block in blocks if block.text or block.level is not None]
    if (
        headings
        and headings[0].level > 1
        and not blocks[0].text
        and any(map(str.strip, lines[: headings[0].start]))
    ):
        # Below a rule, a lesser heading opens a section and is not the title.
        filled.insert(0, Block("", headings[0].level, closes=True))
    yield Outline(path, filled, describe(fields))
    yield from problems
    if fields.get("draft", "").lower() in ("true", "yes") or fields.get("published", "").lower() == "false":
        yield Skipped(str(path), "the mark of a draft in its front matter; the text is indexed all the same")


def _join(lines: list[str]) -> str:
    """The lines as they are written, less blank lines and rules at either end."""
    filled = [index for index, line in enumerate(lines) if line.strip() and not _RULE.fullmatch(line)]
    return "\n".join(lines[filled[0] : filled[-1] + 1]).rstrip() if filled else ""


def _markdown_headings(lines: list[str]) -> list[_Heading]:
    """The headings. Comments, which are notes between editors, are blanked in `lines`."""
    from markdown_it import MarkdownIt

    headings, bold = [], []
    # A no-break space after "#" is an easy slip, and would hide the heading.
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join(lines).replace("#\xa0", "# "))
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        start, end = token.map
        if token.type == "html_block" and re.fullmatch(
            r"<!--((?!-->).)*-->", token.content.strip(), re.DOTALL
        ):
            lines[start:end] = [""] * (end - start)
        elif token.type == "heading_open":
            parts = (part for part in tokens[index + 1].children or () if part.type != "html_inline")
            text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
            text = " ".join(re.sub(r"\{#[\w-]+\}$", "", text).split())
            headings.append(_Heading(int(token.tag[1]), text, start, end))
        elif token.type == "paragraph_open" and (line := _BOLD_QUESTION.fullmatch(lines[start].strip())):
            bold.append(_Heading(7, line[2].strip(), start, start + 1))
    return headings if len(headings) > 1 else sorted(headings + bold, key=lambda heading: heading.start)


def _plain_headings(lines: list[str]) -> list[_Heading]:
    """Lines that are underlined or start with `#`, and short lines that stand above a paragraph."""
    runs = groupby(range(len(lines)), key=lambda index: bool(lines[index].strip()))
    blocks = [list(indices) for filled, indices in runs if filled]
    headings: list[_Heading] = []
    for place, block in enumerate(blocks):
        start, line = block[0], lines[block[0]].strip()
        below = [lines[index].strip() for index in block[1:]]
        if marked := _MARKED.fullmatch(line):
            headings.append(_Heading(len(marked[1]), marked[2].rstrip("# "), start, start + 1))
        elif below and re.fullmatch(r"={3,}|-{3,}", below[0]) and not line.endswith("."):
            headings.append(_Heading(1 if below[0][0] == "=" else 2, line, start, start + 2))
        elif place and lines[blocks[place - 1][-1]].rstrip().endswith(":"):
            continue  # It completes the sentence before it.
        elif below:
            if _looks_like_heading(line) and _opens_paragraph(line, below):
                headings.append(_Heading(7, line, start, start + 1))
        elif _looks_like_heading(line) and place + 1 < len(blocks):
            following = blocks[place + 1]
            if place == 0:
                headings.append(_Heading(7 if line.endswith("?") else 0, line, start, start + 1))
            elif len(following) > 1 or not _looks_like_heading(lines[following[0]].strip()):
                headings.append(_Heading(7, line, start, start + 1))
            elif lines[following[0]].rstrip().endswith("?") and not line.endswith("?") and line.isupper():
                headings.append(_Heading(6, line, start, start + 1))
    return headings


def _looks_like_heading(line: str) -> bool:
    if line.endswith("?"):
        return len(line) <= 150 and not line[0].islower() and line[0] not in "-*•"
    # "Do not:" and "Dose: 5 ml" are part of their text.
    return len(line) <= 60 and line[0].isupper() and line[-1] not in ".,;:!" and not re.search(r":.*\d", line)


def _opens_paragraph(line: str, below: list[str]) -> bool:
    """Whether a line directly above others is a heading, not the start of wrapped text or an address."""
    if line.endswith("?"):
        return not below[0].endswith("?")
    short = line.isupper() or (len(line) <= 40 and len(below[0]) > len(line) + 15)
    return short and not below[0][0].islower() and any(text.endswith((".", ":")) for text in below)
