"""Finds and removes the stock sentences that would give a section's label away."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from askwell.records import Document
from askwell.text.sentences import sentence_spans
from askwell.text.words import split_words

Marks = NDArray[np.int64]

_REPEATS = 5
_FRAME_WORDS = 8
_FRAME_SHARE, _FRAME_REPEATS = 0.1, 20


@dataclass(frozen=True)
class Boilerplate:
    """Hashes of a collection's stock sentences, in which a document's title counts as one placeholder."""

    sentences: frozenset[int]
    """Whole sentences that occur in five documents or more."""
    frames: frozenset[int]
    """Sentence openings and endings that occur in a tenth of the documents: a publisher's templates."""

    def remove(self, document: Document) -> tuple[Document, int]:
        """The document without stock sentences or sections' opening questions, and the count removed."""
        title = " ".join(split_words(document.title))
        sections, lost = [], 0
        for section in document.sections:
            text, previous_end, separator = "", 0, " "
            for start, end in sentence_spans(section.text):
                sentence = section.text[start:end]
                if "\n" in section.text[previous_end:start]:
                    separator = "\n"
                previous_end = end
                whole, *ends = _marks(sentence, title)
                is_stock = whole in self.sentences or not self.frames.isdisjoint(ends)
                if is_stock or (not text and sentence.endswith("?")):
                    lost += 1
                else:
                    text, separator = text + separator + sentence, " "
            if text:
                sections.append(replace(section, text=text[1:]))
        return replace(document, sections=tuple(sections)), lost


def marks_of(document: Document) -> tuple[Marks, Marks]:
    """The distinct hashes of a document's whole sentences, and of their first and last words."""
    title = " ".join(split_words(document.title))
    rows = [
        _marks(section.text[start:end], title)
        for section in document.sections
        for start, end in sentence_spans(section.text)
    ]
    marks = np.array(rows, dtype=np.int64).reshape(-1, 3)
    return np.unique(marks[:, 0]), np.unique(marks[:, 1:])


def find_boilerplate(marks: Iterable[tuple[Marks, Marks]]) -> Boilerplate:
    """From the `marks_of` each document. Labels play no part, so all splits may be counted together."""
    documents = list(marks)
    return Boilerplate(
        _repeated([sentences for sentences, _ in documents], _REPEATS),
        _repeated([frames for _, frames in documents], max(_FRAME_REPEATS, _FRAME_SHARE * len(documents))),
    )


def _repeated(documents: list[Marks], least: float) -> frozenset[int]:
    marks, counts = np.unique(np.concatenate([np.empty(0, np.int64), *documents]), return_counts=True)
    return frozenset(marks[counts >= least].tolist())


def _marks(sentence: str, title: str) -> tuple[int, int, int]:
    words = f" {' '.join(split_words(sentence))} ".replace(f" {title} ", " @ ").split()
    return _hash(words), _hash(words[:_FRAME_WORDS]), _hash(words[-_FRAME_WORDS:])


def _hash(words: list[str]) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest(), signed=True)
