"""Cautious spelling correction. In medicine one letter can be another disease."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from askwell.language.wordlists import WORDS_FOLDER, word_file, word_set
from askwell.text.words import stem

_SHORTEST_CORRECTED = 5
_SHORTEST_WITH_TWO_EDITS = 8
_SHORTEST_WITH_A_WRONG_VOWEL = 8
_SHORTEST_LOOK_ALIKE = 7
_SHORTEST_TERM, _LONGEST_WORD = 4, 20
_BEGINNINGS, _ENDINGS = (word_file("messages")[key].split() for key in ("beginnings", "endings"))
_VOWELS = frozenset("aeiouy")
_OPPOSITE_PREFIXES = word_file("names")["opposite_prefixes"]
# Endings in which the vowel tells two substances apart, as in nitrate and nitrite.
_CHEMICAL_ENDING = re.compile(r"[aeiou](se|te|de|ne|l)s?$")
_TWINS = [set(pair) for pair in word_file("names")["twins"]]


def is_everyday(word: str) -> bool:
    """Whether a folded word is ordinary English, and no specialist term."""
    english = _english()
    if word in english or len(word) < _SHORTEST_TERM or not word.isalpha():
        return True
    roots = [word.removesuffix(ending) for ending in _ENDINGS] + [
        word.removeprefix(start) for start in _BEGINNINGS
    ]
    return not english.isdisjoint(roots)


def is_misspelt_everyday(word: str) -> bool:
    """Whether a folded word may be a slip for one everyday word, or for two: "tusday", "alot"."""
    english = _english()
    edits = 2 if len(word) >= _SHORTEST_WITH_TWO_EDITS else 1
    alike = _english_starting(word[0])
    return bool(process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=edits)) or any(
        word[:cut] in english and word[cut:] in english for cut in range(1, min(len(word) - 2, _LONGEST_WORD))
    )


def closest_word(word: str, vocabulary: Mapping[str, int]) -> str | None:
    """The single word of `vocabulary` that is nearest to `word`, if one is near. Values are frequencies."""
    if len(word) < _SHORTEST_CORRECTED:
        return None
    edits = 2 if len(word) >= _SHORTEST_WITH_TWO_EDITS else 1
    near = process.extract(word, vocabulary.keys(), scorer=OSA.distance, score_cutoff=edits, limit=None)
    nearest = [found for found, distance, _ in near if distance == near[0][1]]
    nearest = [found for found in nearest if is_slip(word, found)] or nearest
    # Forms of one word, such as its plural, are no rivals.
    if len(set(stem(nearest))) != 1:
        return None
    best = max(nearest, key=lambda found: vocabulary[found])
    if is_slip(word, best):
        return best
    # Two letters more or fewer usually make another word, as methadone does of methane.
    plausible = len(word) > _SHORTEST_CORRECTED and abs(len(word) - len(best)) <= 1
    return best if plausible and not _opposites(word, best) else None


def is_slip(typed: str, word: str) -> bool:
    """Whether `typed` differs from `word` only as slips do, and not as two real terms do."""
    if {typed, word} in _TWINS or _opposites(typed, word) or typed[0] != word[0]:
        return False
    if _sounds(typed) == _sounds(word):
        return True
    if OSA.distance(typed, word) != 1:
        return False
    if len(typed) != len(word) or sorted(typed) == sorted(word):
        return len(word) > _SHORTEST_CORRECTED
    place = next(place for place, letter in enumerate(word) if letter != typed[place])
    ending = _CHEMICAL_ENDING.search(typed) and _CHEMICAL_ENDING.search(word)
    return (
        len(word) >= _SHORTEST_WITH_A_WRONG_VOWEL
        and {typed[place], word[place]} <= _VOWELS
        and not (ending and place == ending.start())
    )


def look_alike(first: str, second: str) -> bool:
    """Whether two different words are easily taken for each other, as prednisone and prednisolone are."""
    if first[0] != second[0] or first[-2:] != second[-2:]:
        return False
    near = min(len(first), len(second)) >= _SHORTEST_LOOK_ALIKE and OSA.distance(first, second) <= 2
    return _opposites(first, second) or (near and not is_slip(first, second))


@cache
def _english() -> frozenset[str]:
    listed = (WORDS_FOLDER / "english.txt").read_text(encoding="utf-8").split()
    return word_set("messages", "informal").union(listed)


@lru_cache(maxsize=32)
def _english_starting(letter: str) -> list[str]:
    return [word for word in _english() if word[0] == letter]


def _opposites(first: str, second: str) -> bool:
    return any(
        first.startswith(one) and second == other + first.removeprefix(one)
        for pair in _OPPOSITE_PREFIXES
        for one, other in (pair, pair[::-1])
    )


def _sounds(word: str) -> str:
    """The word without doubled letters, and with one spelling for each sound that has several."""
    for written, sound in (("ph", "f"), ("ae", "e"), ("oe", "e"), ("y", "i"), ("z", "s"), ("our", "or")):
        word = word.replace(written, sound)
    word = re.sub("c(?=[ei])", "s", word).replace("k", "c")
    return re.sub(r"(.)\1+", r"\1", word)
