"""Cuts a long text without headings where its topic changes, and titles each part by its topic."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from askwell.embeddings.topic import TopicEmbedding
from askwell.errors import ModelError
from askwell.formats.headed import LIST_ITEM, paragraph_starts
from askwell.formats.ids import make_id
from askwell.language.topics import HEADINGS
from askwell.records import Entry
from askwell.sections.segmenting import label_changes
from askwell.text.sentences import sentence_spans
from askwell.text.words import STOP_WORDS, split_words

SHORTEST_TEXT = 250
"""In words. A shorter text stays whole: it is quick to read, and `ask` might pick the wrong part of it."""
_SHORTEST_PART, _LONG_PART = 12, 250
_SURE = 0.6
_PENALTY = 0.3  # below the model's own, which is for a text that may be cut at any sentence
# The least share of stop words in English prose. The model knows no other language.
_ENGLISH_STOP_WORDS = 0.15
_QUALIFIES = re.compile(r"\W*(if|unless|but|however|otherwise|instead|also|then|warning)\b", re.IGNORECASE)


class Labeller:
    """Serves one run of indexing, and loads the topic model only if a text needs it."""

    def __init__(self, shortest_text: int = SHORTEST_TEXT) -> None:
        self._shortest_text = shortest_text
        self._labelled: list[str] = []
        self._failure = ""

    def split(self, whole: Entry) -> list[tuple[int, Entry]]:
        """A text's parts with their offsets: none if it is short, not English or without clear topics."""
        if len(whole.text.split()) < self._shortest_text or not _is_english(whole.text) or not self._model:
            return []
        found = find_parts(whole.text, self._model)
        if len(found) < 2 or not any(topic for _, topic in found):
            return []
        parts = list(_entries(whole, found))
        self._labelled.append(next(part.title for _, part in parts if "topic" in part.metadata))
        return parts

    @property
    def notices(self) -> list[str]:
        if self._failure:
            return [f"Texts without headings were cut by length, not by topic. {self._failure}"]
        if not self._labelled:
            return []
        return [
            f"A model titled the parts of texts without headings ({len(self._labelled):,}, such as "
            f"'{self._labelled[0]}'). To choose the parts yourself, add headings."
        ]

    @cached_property
    def _model(self) -> TopicEmbedding | None:
        try:
            return TopicEmbedding()
        except ModelError as error:
            # A library with models of its own may have no way to fetch the encoder that this one reads.
            self._failure = str(error.__cause__ or error)
            return None


def _is_english(text: str) -> bool:
    words = split_words(text)
    return sum(word in STOP_WORDS for word in words) > _ENGLISH_STOP_WORDS * len(words)


def find_parts(text: str, model: TopicEmbedding) -> list[tuple[int, str | None]]:
    """Where each part of `text` begins, and its topic if the model is sure of it."""
    spans = _sentences(text)
    # Wrapped lines and padded tables must read as the plain sentences that the model learnt from.
    sentences = [" ".join(text[begin:end].split()) for begin, end in spans]
    words_before = [0, *accumulate(len(sentence.split()) for sentence in sentences)]
    allowed = _possible_starts(text, spans, words_before)
    scores = model.read(sentences).scores
    changes = label_changes(scores, allowed, _PENALTY)
    parts: list[tuple[int, str | None]] = []
    for first, after in pairwise(
        [0, *_spaced(changes, words_before, 0, len(spans), _SHORTEST_PART), len(spans)]
    ):
        # The geometric mean favours the topic that every sentence allows over those of single sentences.
        shares = np.exp(np.log(scores[first:after] + 1e-6).mean(axis=0))
        topic = model.topics[shares.argmax()]
        # Any general remark resembles an overview.
        is_sure = (
            shares.max() >= _SURE * shares.sum() and topic in HEADINGS and (topic != "overview" or first == 0)
        )
        for start in [first, *_spaced(allowed, words_before, first, after, _LONG_PART)]:
            parts.append((_with_indent(text, spans[start][0]), topic if is_sure else None))
    return parts


def _sentences(text: str) -> list[tuple[int, int]]:
    """The spans of the sentences. The number of a list's item, or a rule, goes with the words after it."""
    spans: list[tuple[int, int]] = []
    for begin, end in sentence_spans(text):
        if spans and not any(map(str.isalpha, text[slice(*spans[-1])])):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((begin, end))
    return spans


def _possible_starts(text: str, spans: Sequence[tuple[int, int]], words_before: Sequence[int]) -> list[int]:
    """The sentences that open a paragraph, and those within one that is too long to be a part."""
    begins = [begin for begin, _ in spans]
    openings = sorted({0, *(bisect_left(begins, offset) for offset in paragraph_starts(text))} - {len(spans)})
    starts = []
    for first, after in pairwise([*openings, len(spans)]):
        starts.append(first)
        if words_before[after] - words_before[first] <= _LONG_PART:
            continue
        for at in range(first, after):
            # A list, a table or code stays whole, and with the words that lead into it.
            if LIST_ITEM.match(text, begins[at]) or text.startswith(("|", "```"), begins[at]):
                break
            if at > first and text[spans[at - 1][1] - 1] in ".!":
                starts.append(at)
    # An answer stays with its question, and a warning or exception with the advice that it qualifies.
    return [
        at
        for at in starts
        if at and text[spans[at - 1][1] - 1] != "?" and not _QUALIFIES.match(text, begins[at])
    ]


def _spaced(
    starts: Sequence[int], words_before: Sequence[int], first: int, after: int, words: int
) -> list[int]:
    """The `starts` that cut sentences `first` to `after` into runs of `words`. The last may have half."""
    chosen = [first]
    for start in starts[bisect_right(starts, first) : bisect_right(starts, after)]:
        is_full = words_before[start] - words_before[chosen[-1]] >= words
        if is_full and words_before[after] - words_before[start] >= words / 2:
            chosen.append(start)
    return chosen[1:]


def _with_indent(text: str, begin: int) -> int:
    line = text.rfind("\n", 0, begin) + 1
    return begin if text[line:begin].strip() else line


def _entries(whole: Entry, found: Sequence[tuple[int, str | None]]) -> Iterator[tuple[int, Entry]]:
    """An id names a part's topic and not its place, so that it outlasts edits to the other parts."""
    seen: Counter[str | None] = Counter()
    for place, ((begin, topic), (end, _)) in enumerate(pairwise([*found, (len(whole.text), None)]), 1):
        part = replace(whole, text=whole.text[begin:end].rstrip())
        seen[topic] += 1
        if topic:
            title = f"{whole.title.removesuffix(':')}: {HEADINGS[topic]}"
            metadata = {**whole.metadata, "topic": topic}
            part = replace(part, id=f"{whole.id}-{make_id(topic)}", title=title, metadata=metadata)
        number = seen[topic] if topic else place
        if number > 1:
            part = replace(part, id=f"{part.id}-part-{number}", title=f"{part.title} (part {number})")
        yield begin, part
