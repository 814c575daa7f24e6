"""A sentence, taken apart for comparing it with another."""

import re
import tomllib
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from askwell.language.amounts import Amount, find_amounts
from askwell.language.medicines import medicines
from askwell.language.numerals import write_in_digits
from askwell.text.words import STOP_WORDS, WORD, fold, spell_out_denials, stem

_CLAUSE_END = re.compile(
    r",(?! (?:such as|including|like|n?or)\b)|[;:?!]|\.(?!\d)|\s-\s|"
    r"\b(?:but|while|whereas|although|though|because|unless|if)\b"
)
_DENYING_OPENING = re.compile(
    r"\b(?P<denial>(?<!if )(?<!\bor )not|never|avoid)"
    r"(?: (?:to|do|take|use|give|eat|drink|share|it|with|any|all|of|these|the|following))* ?:"
)
_NUMERAL = r"(?:\d{1,2}[a-z]?|[ivx]+[a-d]?)\b"
_NUMBERED = re.compile(
    r"\b(type|stage|grade|class|phase|factor|chromosome|trisomy|complex|group)s?[ -]"
    rf"({_NUMERAL}(?:(?:,| and| or|, and|, or) {_NUMERAL})*)(?!\.\d| ?%| (?:times?|percent|in \d))"
)
_LETTER = r"[a-z]\d{0,2}\b"
_MARKED = re.compile(
    r"\b(?P<head>[a-z]+)_(?P<marker>\w+)"
    r"|\b(?P<lettered>vitamin|hepatitis|hep|type|group|influenza|ha?emophilia|protein|strep)s? "
    rf"(?P<letters>{_LETTER}(?:(?:,| and| or|, and|, or) (?!a [a-z]{{4}}){_LETTER})*)"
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


class Group(NamedTuple):
    kind: str
    """A list of contrasts.toml: "opposites", "names" or "same"."""
    name: str


class Statement:
    def __init__(self, written: str) -> None:
        self.written = written
        text = write_in_digits(spell_out_denials(fold(" ".join(written.split()))))
        # "type II" and "type 2" become the one name "type_2", which holds no amount.
        self.text = _NUMBERED.sub(_joined, text)
        opening = _DENYING_OPENING.search(self.text)
        self.list_denial = opening.start("denial") if opening else None
        """Where the denial stands in "Do not:" or "Avoid:". It and all its items are one clause."""
        self._clause_ends = [
            end.start()
            for end in _CLAUSE_END.finditer(self.text)
            if not (opening and end.start() >= opening.start() and end[0].strip() in (":", ",", ";", "-"))
        ]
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
                mentions[Group("names", "medicines")].append(Mention(name, word.start, word.end))
        for found in _MARKED.finditer(self.text):
            head = found["head"] or found["lettered"]
            group = Group("names", "hepatitis" if head == "hep" else head)
            for marker in re.findall(r"\w+", found["marker"] or found["letters"]):
                if marker not in ("and", "or"):
                    mentions[group].append(Mention(marker, *found.span()))
        return dict(mentions)

    def meanings(self, group: Group) -> set[str]:
        return {mention.meaning for mention in self.mentions.get(group, ())}

    def quote(self, part: Amount | Mention | Word) -> str:
        return f'"{self.text[slice(*whole_span(part))].replace("_", " ").strip()}"'

    def instead(self, part: Amount | Mention | Word, claimed: str) -> str:
        return f"It says {self.quote(part)} where the claim says {claimed}."

    def after(self, part: Amount | Mention | Word) -> list[Word]:
        """The telling words that follow, nearest first."""
        return [word for word in self.words if word.tells and word.start >= whole_span(part)[1]]

    def before(self, part: Amount | Mention | Word) -> list[Word]:
        """The telling words that precede, nearest first."""
        return [word for word in reversed(self.words) if word.tells and word.end <= whole_span(part)[0]]


def usual_stem(root: str) -> str:
    """One stem for all the words of a meaning, so that "renal" finds "kidney"."""
    meanings = [meaning for rest, _, meaning in _contrasts().get(root, ()) if not rest]
    return stem(meanings)[0] if len(set(meanings)) == 1 and " " not in meanings[0] else root


def whole_span(part: Amount | Mention | Word) -> tuple[int, int]:
    return (isinstance(part, Amount) and part.whole) or (part.start, part.end)


def _joined(found: re.Match[str]) -> str:
    return re.sub(_NUMERAL, lambda number: f"{found[1]}_{_arabic(number[0])}", found[2])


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
                    filed[first].append((rest, Group(name, str(place)), meaning.partition("|")[0]))
    return {first: sorted(found, key=lambda item: -len(item[0])) for first, found in filed.items()}
