"""The terms that word search works with."""

from itertools import pairwise

from askwell.text.words import STOP_WORDS, split_words, stem

_NUMBERED = frozenset({"type", "stage", "grade", "class", "phase", "factor"})
_SPELT = {"i": "1", "one": "1", "two": "2", "three": "3", "four": "4", "ii": "2", "iii": "3", "iv": "4"}
# After these, "a" is a name and not the article.
_LETTERED = frozenset(
    {"vitamin", "hepatitis", "hep", "type", "group", "influenza", "hemophilia", "haemophilia"}
)


def search_terms(text: str) -> list[str]:
    """The stems of the words that matter, and a joined term for each name such as "vitamin D"."""
    return terms_of_words(split_words(text))


def terms_of_words(words: list[str]) -> list[str]:
    terms = stem([word for word in words if word not in STOP_WORDS and word not in ("a", "i")])
    return terms + [f"{head}_{marker}" for head, marker in marked_names(words)]


def marked_names(words: list[str]) -> list[tuple[str, str]]:
    """Each stem that a letter or number follows, with that marker: ("type", "2") for "type II"."""
    names = []
    for head, marker in pairwise(words):
        if head in _NUMBERED:
            marker = _SPELT.get(marker, marker)
        if len(marker) > 2:
            continue
        if marker in ("a", "i") and head not in _LETTERED:
            continue
        is_marker = len(marker) == 1 or (len(marker) == 2 and marker.isdigit())
        if is_marker and head not in STOP_WORDS and head.isalpha() and head not in ("a", "i"):
            names.append(("hepat" if head == "hep" else stem([head])[0], marker))
    return names
