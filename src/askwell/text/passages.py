"""The passage of an answer that best matches a question."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from askwell.text.sentences import sentence_spans
from askwell.text.terms import search_terms

PASSAGE_WORDS = 60
# An answer's opening usually sums it up, so a later passage has to match clearly better.
_OPENING_BONUS = 0.3
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Passage:
    """The part of an answer that matched: `answer.text[start:end]`."""

    start: int
    end: int


def best_passage(text: str, weights: Mapping[str, float]) -> Passage:
    """The run of sentences, anywhere in `text`, that holds the greatest weight of distinct terms."""
    pieces = list(_pieces(text))
    if not pieces:
        return Passage(0, 0)
    matched = [
        weights.keys() & search_terms(text[start:end]) if weights else set() for start, end, _ in pieces
    ]
    best, best_weight = Passage(0, 0), -1.0
    for first in range(len(pieces)):
        if first and not matched[first]:
            continue
        last, words = first, pieces[first][2]
        while last + 1 < len(pieces) and (words := words + pieces[last + 1][2]) <= PASSAGE_WORDS:
            last += 1
        weight = sum(weights[term] for term in sorted(set().union(*matched[first : last + 1])))
        weight += _OPENING_BONUS if first == 0 else 0
        if weight > best_weight:
            best, best_weight = Passage(pieces[first][0], pieces[last][1]), weight
    return best


def _pieces(text: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and word count of each sentence. One that is longer than a passage is cut up."""
    for start, end in sentence_spans(text):
        if (count := len(text[start:end].split())) <= PASSAGE_WORDS:
            yield start, end, count
            continue
        words = list(_WORD.finditer(text, start, end))
        for first in range(0, len(words), PASSAGE_WORDS // 2):
            chunk = words[first : first + PASSAGE_WORDS // 2]
            yield chunk[0].start(), chunk[-1].end(), len(chunk)
