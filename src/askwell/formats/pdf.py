"""PDFs: from lines on pages to headings and paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.dates import stated_dates
from askwell.formats.headed import LIST_ITEM, UNNAMED, Block, Outline
from askwell.formats.layout import could_be_heading, document_title
from askwell.formats.pdf_lines import Bookmark, Line, read_lines
from askwell.records import Skipped

_PAGE_NUMBER = re.compile(r"\W*(page\W*)?\d{1,4}(\s*(of|/)\s*\d{1,4})?\W*", re.IGNORECASE)
_MAY_COUNT_PAGES = re.compile(r"^\d{1,4}\b|\b\d{1,4}(?=$| ?[/|–-]| of \d)")
_CONTENTS_LINE = re.compile(r"(\. ?){6}[ |]*\d+$")
_KEEP_HYPHEN = frozenset("non self anti well long short high low half one two follow x".split())  # noqa: SIM905
_LARGER = 1.12
"""How much larger than the body text a heading's type is, at least."""
_BELOW_BOOKMARKS = 100


def read_pdf(data: bytes, path: Path) -> Iterator[Outline | Skipped]:
    text = read_lines(data, path)
    body_size = _body_size(text.lines)
    running = _running_lines(text.lines, body_size)
    lines = [line for line in text.lines if line not in running and not _CONTENTS_LINE.search(line.text)]
    if not lines:
        raise InputError(
            f"{path} has no text that can be read. If it is scanned, run text recognition (OCR) on it."
        )
    dates = stated_dates("\n".join(line.text for line in text.lines))
    blocks = _blocks(lines, text.bookmarks, body_size)
    yield Outline(path, blocks, replace(UNNAMED, metadata=dates), document_title(text.title))
    yield from text.skipped
    for page in dict.fromkeys(block.page for block in blocks if _is_uneven_table(block.text)):
        yield Skipped(f"{path}, page {page}", "the columns of a table with uneven rows; check its entry")
    margins = (line.text for line in text.lines if line in running and not _PAGE_NUMBER.fullmatch(line.text))
    for written in {re.sub(r"\d+", "", written): written for written in margins}.values():
        yield Skipped(f"{path}, '{written[:80]}'", "a running header or footer")


def _is_uneven_table(text: str) -> bool:
    """An empty cell leaves no trace in a PDF, so the values after it move under the wrong heading."""
    return len({line.count(" | ") for line in text.split("\n") if " | " in line}) > 1


def _body_size(lines: list[Line]) -> float:
    """The size that most text has. Sentences count more, since a short leaflet is mostly headings."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text) * (1 if could_be_heading(line.text) else 3)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def _running_lines(lines: list[Line], body_size: float) -> set[Line]:
    """Page numbers, and lines that return at one place in the margin, the same but for the page's number."""
    running: set[Line] = set()
    alike: dict[tuple[object, ...], list[Line]] = defaultdict(list)
    pages = [sorted(group, key=lambda line: line.top) for _, group in groupby(lines, lambda line: line.page)]
    for page in pages:
        for line in {*_set_apart(page), *_set_apart(page[::-1])}:
            if _PAGE_NUMBER.fullmatch(line.text) and (
                line.text.strip("-– ") == str(line.page) or re.search(r"page|\d of \d", line.text.lower())
            ):
                running.add(line)
            place = round(line.top / 8), line.size
            alike[place, line.text].append(line)
            if line.size <= body_size and (not line.bold or "page" in line.text.lower()):
                for found in _MAY_COUNT_PAGES.finditer(line.text[:300]):
                    rest = line.text[: found.start()], line.text[found.end() :]
                    alike[place, rest, int(found[0]) - line.page].append(line)
    for group in alike.values():
        on_pages = len({line.page for line in group})
        large = group[0].size >= _LARGER * body_size
        if on_pages >= max(2, len(pages) * 0.8 if large else min(3, len(pages) - 1)):
            # A title that is repeated on every page is still the title on the first.
            running.update(group[1:] if large and group[0].page == 1 else group)
    return running


def _set_apart(from_edge: list[Line]) -> list[Line]:
    """The lines in the margin that a gap divides from the text."""
    apart = 0
    for count, (line, following) in enumerate(pairwise([*from_edge[:6], None]), 1):
        if line is None or not line.in_margin:
            break
        if following is None:
            apart = count if len(from_edge) == count and _PAGE_NUMBER.fullmatch(line.text) else apart
        elif abs(following.top - line.top) > 1.7 * line.size or following.size > line.size:
            apart = count
    return from_edge[:apart]


def _blocks(lines: list[Line], bookmarks: list[Bookmark], body_size: float) -> list[Block]:
    marked = _bookmarked(lines, bookmarks)
    paragraphs = _paragraphs(lines, marked, body_size)
    words = Counter(
        word for line in lines for word in re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", line.text.lower())
    )
    edges: dict[tuple[int, int], float] = defaultdict(float)
    for line in lines:
        for column in range(_column(line) - 1, _column(line) + 2):
            edges[line.page, column] = max(edges[line.page, column], line.right)
    texts = [_join(paragraph, words, edges) for paragraph in paragraphs]
    # A document that is set in bold throughout shows nothing by it.
    bold_counts = 3 * sum(len(line.text) for line in lines if line.bold) < 2 * sum(
        len(line.text) for line in lines
    )
    styles = {(line.size, line.bold): bookmark.level for line, bookmark in marked.items()}
    largest_marked = max((size for size, _ in styles), default=0.0)
    blocks = []
    for (first, *_), text in zip(paragraphs, texts, strict=True):
        heading = " ".join(text.split())
        stands_out = first.size >= _LARGER * body_size or (
            first.bold and bold_counts and first.size >= body_size
        )
        if first in marked:
            blocks.append(Block(heading, marked[first].level + 1, first.page))
        elif stands_out and could_be_heading(heading):
            level = _BELOW_BOOKMARKS + 2 * (1000 - int(min(first.size, 400) * 2)) + (not first.bold)
            if (first.size, first.bold) in styles and first.size >= _LARGER * body_size:
                level = styles[first.size, first.bold] + 1
            elif marked and first.size > largest_marked:
                level = 1
            blocks.append(Block(heading, level, first.page, guessed=True))
        else:
            blocks.append(Block(text, page=first.page))
    return _with_title(blocks)


def _with_title(blocks: list[Block]) -> list[Block]:
    """The largest heading is the title even below a logo's text, if it is on the first page."""
    ranked = [(block.level, place) for place, block in enumerate(blocks) if block.level is not None]
    if len(ranked) < 2:
        return blocks
    (top, place), (second, _) = sorted(ranked)[:2]
    above = blocks[:place]
    if top == second or blocks[place].page != blocks[0].page or sum(len(block.text) for block in above) > 200:
        return blocks
    return [
        replace(blocks[place], level=0),
        *(replace(block, level=None) for block in above),
        *blocks[place + 1 :],
    ]


def _bookmarked(lines: list[Line], bookmarks: list[Bookmark]) -> dict[Line, Bookmark]:
    """The lines that spell a bookmark's title. One that no line spells, such as "Slide 3", is no heading."""
    pages = {page: list(group) for page, group in groupby(lines, lambda line: line.page)}
    spellings: dict[tuple[int, str], list[list[Line]]] = defaultdict(list)
    for number in {bookmark.page for bookmark in bookmarks} & pages.keys():
        page = pages[number]
        for start in range(len(page)):
            for end in range(start + 1, min(start + 3, len(page)) + 1):
                if _key(page[start].text) and _key(page[end - 1].text):
                    key = _key(" ".join(line.text for line in page[start:end]))
                    spellings[number, key].append(page[start:end])
    marked: dict[Line, Bookmark] = {}
    for bookmark in bookmarks:
        found = spellings[bookmark.page, _key(bookmark.title)]
        if free := [run for run in found if run[0] not in marked]:
            marked |= dict.fromkeys(max(free, key=lambda run: (run[0].size, run[0].bold)), bookmark)
    return marked


def _key(title: str) -> str:
    """Without its number, which a bookmark often lacks."""
    return "".join(filter(str.isalnum, title.casefold())).lstrip("0123456789")


def _paragraphs(lines: list[Line], marked: dict[Line, Bookmark], body_size: float) -> list[list[Line]]:
    steps = sorted(
        (below.top - above.top) / above.size
        for above, below in pairwise(lines)
        if _is_unfinished(above, below)
        and above.size == below.size == body_size
        and 0.9 * above.size < below.top - above.top < 3 * above.size
    )
    leading = steps[len(steps) // 2] if steps else 1.25
    paragraphs = [[lines[0]]]
    for above, line in pairwise(lines):
        if above in marked or line in marked:
            goes_on = marked.get(above) is marked.get(line)
        else:
            goes_on = _goes_on(above, line, leading, body_size)
        if goes_on:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_unfinished(above: Line, line: Line) -> bool:
    return above.text[-1] not in ".?!:" and (line.text[0].islower() or line.text[0].isdigit())


def _goes_on(above: Line, line: Line, leading: float, body_size: float) -> bool:
    step = line.top - above.top
    unfinished = _is_unfinished(above, line)
    if line.size != above.size or LIST_ITEM.match(line.text):
        return False
    if " | " in above.text and " | " in line.text:
        return True
    if " | " in line.text and above.text[-1] in ".:":
        return False
    if line.page != above.page or step < -line.size:  # The next page or column.
        return unfinished
    if line.bold != above.bold and not unfinished:
        return False
    if (line.bold or line.size > body_size) and above.text.endswith("?"):
        return False
    return step <= leading * line.size * 1.2


def _column(line: Line) -> int:
    return int(line.left // 40)


def _join(lines: list[Line], words: Counter[str], edges: dict[tuple[int, int], float]) -> str:
    """Undo the wrapping. A line that stops well short of its column's edge, as in an address, stays."""
    pieces = [lines[0].text]
    for above, line in pairwise(lines):
        first_word = line.text.split()[0]
        room = edges[above.page, _column(above)] - above.right - (len(first_word) + 2) * 0.7 * line.size
        short = above.page == line.page and room > (
            above.right - above.left if first_word[0].islower() else 0
        )
        if " | " in above.text or " | " in line.text:
            pieces.append("\n")
        elif re.search(r"\w[-‐]$", above.text):
            if _is_one_word(above.text[:-1], first_word, words):
                pieces[-1] = pieces[-1][:-1]
        else:
            pieces.append("\n" if short else " ")
        pieces.append(line.text)
    return "".join(pieces)


def _is_one_word(before: str, after: str, words: Counter[str]) -> bool:
    """Whether a hyphen only broke a word. The rest of the document shows how it spells the word."""
    start, end = re.split(r"[^\w-]", before)[-1].lower(), re.split(r"\W", after)[0]
    if not (start.isalpha() and end.isalpha() and end.islower()):
        return False  # "5-10", "COVID-19", "up-to-date"
    if words[start + end] or words[f"{start}-{end}"]:
        return words[start + end] > words[f"{start}-{end}"]
    return start not in _KEEP_HYPHEN and not (words[start] > 1 and words[end] > 1)
