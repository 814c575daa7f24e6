"""Names that a letter or a number tells apart: "vitamin D", "type II", "factor V"."""

import re
from collections.abc import Iterator

from askwell.language.wordlists import any_of, word_file

_NAMES = word_file("names")
_ROMAN = _NAMES["roman"].split()
_NUMERAL = r"(?:\d{1,2}[a-z]?|[ivx]{1,4}[a-d]?)\b"
_LISTED = r"(?:,| and| or|, and|, or) "
_NUMBERED = re.compile(
    rf"\b({any_of(_NAMES['numbered'])})s?[ -]?(?<![a-z](?=[a-z]))"
    rf"({_NUMERAL}(?:{_LISTED}{_NUMERAL}){{0,9}})(?!\.\d| ?%| (?:times?|percent|in \d))"
)
_LETTER = r"[a-z]\d{0,2}\b(?!')"
_LABEL = re.compile(
    rf"\b(?P<head>{any_of(_NAMES['numbered'])})_(?P<marker>\w+)"
    rf"|\b(?P<lettered>{any_of(_NAMES['lettered'])})s?[ -](?!i\b)"
    rf"(?P<letters>{_LETTER}(?:{_LISTED}(?!a [a-z]{{4}}|i\b){_LETTER}){{0,9}})"
)


def join_numbered(text: str) -> str:
    """The text with "type II" and "type 2" as the one word "type_2", which is then no amount."""
    return _NUMBERED.sub(
        lambda found: re.sub(_NUMERAL, lambda number: f"{found[1]}_{_arabic(number[0])}", found[2]), text
    )


def find_labels(joined: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and usual spelling of each such name, in text that `join_numbered` gave."""
    for found in _LABEL.finditer(joined):
        head = found["head"] or found["lettered"]
        for marker in re.findall(r"\w+", found["marker"] or found["letters"]):
            if marker not in ("and", "or"):
                yield *found.span(), f"{_NAMES['short_heads'].get(head, head)} {marker}"


def _arabic(number: str) -> str:
    root = number.rstrip("abcd")
    return str(_ROMAN.index(root) + 1) + number[len(root) :] if root in _ROMAN else number
