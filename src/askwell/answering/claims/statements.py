"""A sentence, taken apart for comparing it with another."""

import re
import tomllib
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from askwell.answering.claims.amounts import Amount, find_amounts
from askwell.answering.claims.numerals import write_in_digits
from askwell.text.medicines import medicines
from askwell.text.terms import marked_names
from askwell.text.words import STOP_WORDS, WORD, fold, spell_out_denials, split_words, stem

_CLAUSE_END = re.compile(
    r"[,;:?!]|\.(?!\d)|\s-\s|\b(?:but|while|whereas|although|though|because|unless|if)\b"
)
_NUMBERED = re.compile(
    r"\b(type|stage|grade|class|phase|factor|chromosome|trisomy|complex|group)s? (\d+[a-z]?|[ivx]+[a-d]?)\b"
    r"(?! (?:in|times?|%|percent)\b)"
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii".split()  # noqa: SIM905
_FILLERS = STOP_WORDS | {"a", "i", "may", "might", "must", "per", "able", "no", "not", "than", "also"}


@dataclass(frozen=True)
class Word:
    text: str
    stem: str
    start: int
    end: int
    clause: int

    @property
    def tells(self) -> bool:
        return self.text not in _FILLERS


@dataclass(frozen=True)
class Mention:
    """A place where a statement uses one of the meanings in a group of contrasts."""

    meaning: str
    start: int
    end: int


Group = tuple[str, int]
"""A list of contrasts.toml and a place in it."""
MEDICINES: Group = ("names", -1)


class Statement:
    def __init__(self, written: str) -> None:
        self.written = written
        text = write_in_digits(spell_out_denials(fold(" ".join(written.split()))))
        # "type II" and "type 2" become the one name "type_2", which holds no amount.
        self.text = _NUMBERED.sub(lambda found: f"{found[1]}_{_arabic(found[2])}", text)
        self._clause_ends = [found.start() for found in _CLAUSE_END.finditer(self.text)]
        found = list(WORD.finditer(self.text))
        stems = stem([word[0].removesuffix("'s") for word in found])
        self.words = [
            Word(word[0], root, *word.span(), self.clause_at(word.start()))
            for word, root in zip(found, stems, strict=True)
        ]
        self.stems = set(stems)

    def clause_at(self, place: int) -> int:
        return bisect_right(self._clause_ends, place)

    @cached_property
    def amounts(self) -> list[Amount]:
        return find_amounts(self.text)

    @cached_property
    def markers(self) -> dict[str, set[str]]:
        """The letters and numbers that tell namesakes apart: {"vitamin": {"d"}, "type": {"2"}}."""
        markers = defaultdict(set)
        for head, marker in re.findall(r"([a-z]+)_(\w+)", self.text):
            markers[head].add(marker)
        for clause in _CLAUSE_END.split(
            re.sub(r"\bx[ -](?:linked|ray)|\be\.g|\bi\.e|\bu\.s\b", " ", self.text)
        ):
            for head, marker in marked_names(split_words(re.sub(r"\b\d+ ?[a-z]\b", " 0 ", clause))):
                if marker.isalpha():
                    markers[head].add(marker)
        return markers

    @cached_property
    def mentions(self) -> dict[Group, list[Mention]]:
        mentions = defaultdict(list)
        stems = [word.stem for word in self.words]
        taken: dict[Group, int] = {}
        for place, word in enumerate(self.words):
            for rest, group, meaning in _contrasts().get(word.stem, ()):
                last = place + len(rest)
                if stems[place + 1 : last + 1] == rest and taken.get(group, -1) < place:
                    taken[group] = last
                    mentions[group].append(Mention(meaning, word.start, self.words[last].end))
            for name in medicines([word.text]):
                mentions[MEDICINES].append(Mention(name, word.start, word.end))
        return dict(mentions)

    def meanings(self, group: Group) -> set[str]:
        return {mention.meaning for mention in self.mentions.get(group, ())}

    def quote(self, part: Amount | Mention | Word) -> str:
        return f'"{self.text[part.start : part.end].replace("_", " ").strip()}"'


def _arabic(number: str) -> str:
    root = number.rstrip("abcd")
    return str(_ROMAN.index(root) + 1) + number[len(root) :] if root in _ROMAN else number


@cache
def _contrasts() -> dict[str, list[tuple[list[str], Group, str]]]:
    """Under the first stem of each wording, longest first: its other stems, its group and its meaning."""
    lists = tomllib.loads(Path(__file__).with_name("contrasts.toml").read_text(encoding="utf-8"))
    lists["same"] = [[meaning] for meaning in lists["same"]]
    filed = defaultdict(list)
    for name, groups in lists.items():
        for place, meanings in enumerate(groups):
            for meaning in meanings:
                for wording in meaning.split("|"):
                    first, *rest = stem(wording.split())
                    filed[first].append((rest, (name, place), meaning.partition("|")[0]))
    return {first: sorted(found, key=lambda item: -len(item[0])) for first, found in filed.items()}
