"""Units of measure and their spellings."""

import re

from askwell.language.wordlists import word_file

DAY = 24 * 60
YEAR = 365.25 * DAY
_UNITS: dict[str, dict[str, float]] = word_file("numbers")["units"]
_SPELLINGS = [(re.compile(s), kind, size) for kind, sizes in _UNITS.items() for s, size in sizes.items()]
UNIT = rf"(?:{'|'.join(spelling.pattern for spelling, _, _ in _SPELLINGS)})(?![a-z])"
TIME = rf"(?:{'|'.join(_UNITS['time'])})\b"


def read_unit(written: str) -> tuple[str, float]:
    """The kind and size of a unit that `UNIT` matched."""
    return next((kind, size) for spelling, kind, size in _SPELLINGS if spelling.fullmatch(written))
