"""Sentence boundaries."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

_LINE = re.compile(r"[^\n]+")
_LOWER_CASE_START = re.compile(r"[a-z]")
# The splitter misses an end that citation numbers follow.
_CITED_END = re.compile(r"(?<=[a-z)]{2}\.)\d{1,3}(?:[,–-]\d{1,3})*+\s+(?=[A-Z])")
# The splitter's time grows with the square of the quotation marks and brackets that it is given.
_WINDOW = 10_000


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without surrounding space.

    A line break ends a sentence, unless the next line goes on in lower case as wrapped text does.
    """
    spans = []
    for start, end in _blocks(text):
        block = text[start:end].replace("\n", " ").replace("\r", " ").encode(errors="replace").decode()
        cuts = {0, len(block)}
        cuts.update(_starts(block))
        cuts.update(found.end() for found in _CITED_END.finditer(block))
        for left, right in pairwise(sorted(cuts)):
            piece = block[left:right]
            if piece.strip():
                spans.append((start + right - len(piece.lstrip()), start + left + len(piece.rstrip())))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _starts(block: str) -> Iterator[int]:
    """Where sentences start. A window's end is never taken for a sentence's."""
    offset = 0
    while offset < len(block):
        found = sentencex.get_sentence_boundaries("en", block[offset : offset + _WINDOW])
        starts = [offset + sentence["start_index"] for sentence in found[1:]]
        if offset + _WINDOW >= len(block):
            yield from starts
            return
        # What lies near the end may depend on text beyond it, so the next window reads that again.
        starts = [start for start in starts if start <= offset + _WINDOW * 0.8]
        yield from starts
        offset = max([*starts, offset + _WINDOW // 2])


def _blocks(text: str) -> list[tuple[int, int]]:
    blocks: list[tuple[int, int]] = []
    for line in _LINE.finditer(text):
        if blocks and line.start() == blocks[-1][1] + 1 and _LOWER_CASE_START.match(line[0]):
            blocks[-1] = (blocks[-1][0], line.end())
        elif line[0].strip():
            blocks.append(line.span())
    return blocks
