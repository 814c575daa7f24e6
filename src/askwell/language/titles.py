"""The entity that an entry is about, read from its title, and whether a message names it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from askwell.language.questions import key_terms
from askwell.language.topics import FRAME_TERMS
from askwell.language.wordlists import word_file

_BRACKETS = re.compile(r"\(([^()]*)\)")
_ALSO_CALLED = re.compile(r"\(also (?:called|known as):? ((?:[^()]|\([^()]*\))*)\)", re.IGNORECASE)
_HEADING = re.compile(r": | [›|] ")
_SITE = re.compile(r"^.{1,30} » ")
GENERIC_TERMS = frozenset(key_terms(word_file("names")["generic"]))
GENERIC_WEIGHT = 0.15
_ALIKE, _SHORTEST_MISSPELT = 84, 6


@dataclass(frozen=True)
class Name:
    text: str
    terms: tuple[str, ...]


def subject_names(title: str, synonyms: Iterable[str] = ()) -> list[Name]:
    """The names of the subject of "Gout (Treatment)", "Gout: Treatment" or "How is gout treated?"."""
    listed = [name for found in _ALSO_CALLED.findall(title) for name in found.split(";")]
    head = _HEADING.split(_ALSO_CALLED.sub("", _SITE.sub("", title)), maxsplit=1)[0]
    # Of several brackets the last is a heading, and the others are other names. Capitals are always a name.
    brackets = _BRACKETS.findall(head)
    aliases = [text for place, text in enumerate(brackets, 1) if place < len(brackets) or text.isupper()]
    names = [_name(text) for text in (_BRACKETS.sub(" ", head), *aliases, *listed, *synonyms)]
    return [name for name in names if name.terms] or [Name(title, tuple(key_terms(title)))]


def _name(text: str) -> Name:
    terms = tuple(term for term in key_terms(text) if term not in FRAME_TERMS)
    words = text.split()
    naming = [place for place, word in enumerate(words) if set(key_terms(word)) & set(terms)]
    shown = " ".join(words[naming[0] : naming[-1] + 1]) if naming else text
    return Name(shown.strip("?.,;:"), terms)


def named_share(name: Name, terms: Collection[str], rarity: Callable[[str], float] = lambda term: 1) -> float:
    """How much of the name is among a message's terms, from 0 to 1. A likely misspelling counts a half."""
    weights = {term: rarity(term) * (GENERIC_WEIGHT if term in GENERIC_TERMS else 1) for term in name.terms}
    found = sum(weight * _presence(term, terms) for term, weight in weights.items())
    return found / (sum(weights.values()) or 1)


def _presence(term: str, terms: Collection[str]) -> float:
    if term in terms:
        return 1
    misspelt = len(term) >= _SHORTEST_MISSPELT and process.extractOne(
        term, list(terms), scorer=fuzz.ratio, score_cutoff=_ALIKE
    )
    return 0.5 if misspelt else 0
