"""The data files in `words/`, which hold the lists of words that `language` knows."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

WORDS_FOLDER = Path(__file__).with_name("words")


@cache
def word_file(name: str) -> dict[str, Any]:
    """The content of `words/NAME.toml`."""
    return tomllib.loads((WORDS_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def word_set(name: str, key: str) -> frozenset[str]:
    """The words of a list that is written as one string."""
    return frozenset(word_file(name)[key].split())


def any_of(words: str) -> str:
    """A regular expression for any word of such a list. An underscore stands for a space or a hyphen."""
    longest_first = sorted(words.split(), key=len, reverse=True)
    return f"(?:{'|'.join(word.replace('_', '[ -]') for word in longest_first)})"
