"""One way to write each number and frequency, so that "twice daily" reads as "two times a day" does."""

import re
from collections.abc import Callable

from askwell.language.units import UNIT
from askwell.language.wordlists import word_file

NUMBER = r"(?<![\w.])(?<!covid-)\d+(?:\.\d+)?(?!\.?\d)"
"""A number that is not part of a name such as B12."""

_WORDS = word_file("numbers")
_SMALL, _TENS, _ORDINALS = (_WORDS[key].split() for key in ("small", "tens", "ordinals"))
_VALUES = {word: value for value, word in enumerate(_SMALL)}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS, 2)}
_SCALES: dict[str, int] = _WORDS["scales"]
_PARTS: dict[str, int] = _WORDS["parts"]
_PERIODS: dict[str, str] = _WORDS["periods"]
_TIME = "(?:second|minute|hour|day|night|week|fortnight|month|year|decade)"
_MEASURE = rf"(?:{_TIME}|tablet|teaspoon|tablespoon|gram|lit(?:re|er)|inch|pound)"
_COUNTED = "(?:trimester|degree|birthday|day|week|month|year|decade)\\b"
# What follows a fraction of a unit, as in "1/4 of a tablet" and "1/4 to 1/2 tsp".
_OF_A_UNIT = rf"(?:[ -]?(?:of an? |an? )?(?={UNIT})|(?= ?(?:to|or|[-–]) ?[\d./⁄]+ ?{UNIT}))"
_BEFORE_A_LENGTH = "for|after|within|than|about|around|to|least|most|under|over|takes?|lasts?|is|be|by|wait"


def _spelt(found: re.Match[str]) -> str:
    return str(sum(_VALUES[word] for word in found.groups() if word))


def _scaled(found: re.Match[str]) -> str:
    size = float(found[1] or 1) * _SCALES[found[2]] + int(found[3] or 0)
    return f"{size * _SCALES.get(found[4], 1):.0f}"


def _fraction(found: re.Match[str]) -> str:
    return f"{found[1] or 1} in {_PARTS[found[2] or 'half']}"


def _decimal(found: re.Match[str]) -> str:
    above, below = int(found["above"] or 1), _PARTS.get(found["below"]) or int(found["below"])
    # "5/10 mg" gives the strengths of two medicines.
    if above >= below or (above > 1 and len(found["below"]) == 2):
        return found[0]
    return f"{int(found['whole'] or 0) + round(above / below, 3):g} "


# They apply in this order.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    # Digits
    r"(?<![\d,.])0,(?=\d)": "0.",
    r"(?<=\d),(?=\d{3}\b)|(?<=\d) (?=000\b)": "",
    r"(?<=\d),(?=\d\d? ?(?:m?[gl]|mcg|%))": ".",
    r"(?<=\d) ?1⁄2|(?<=\d) 1/2\b": ".5",
    r"(?<![\w.])\.(?=\d)": "0.",
    r"(?<=\d):00\b": "",
    r"(?<=\d) ?[x×] ?(?=\d)": " x ",
    r"(?<=\d):(?=\d\d\b)": ".",
    r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)-(?= (?:or|to) )": "",
    r"(?<![\w./])(?:(?P<whole>\d\d?)(?: and |[ -]|(?=\d⁄)))?(?P<above>\d)[/⁄](?P<below>[2-9]|1[06])"
    + _OF_A_UNIT: _decimal,
    r"\b1[/⁄]2\b": "half",
    r"\b(\d)[/:⁄](\d{3,}|[3-9])\b": r"\1 in \2",
    # Words for numbers
    r"\bb\.?i\.?d\b\.?": "twice daily",
    r"\b(?:t\.?i\.?d|t\.?d\.?s)\b\.?": "3 times daily",
    r"\b(?:q\.?i\.?d|q\.?d\.?s)\b\.?": "4 times daily",
    r"(?<!at )\bonce\b(?=[ -](?:an?|per|each|every|or|to|only|in)\b|[ -]\w+ly\b|\W*$)": "1 time",
    r"\btwice\b": "2 times",
    r"\bthrice\b": "3 times",
    r"\b(?:a )?single\b": "1",
    r"\ba (?:couple|pair) of\b": "2",
    r"\b(?:every other|on alternate)\b": "every 2",
    r"\b(?:noon|midday)\b": "12 pm",
    r"\bno[ -]one\b": "nobody",
    r"\b(?:little|wee|young) one(?='s|s?\b)s?": "child",
    r"\b(?:every |in the )?morning and (?:at |in the )?(?:night|evening)\b": "2 times daily",
    r"\b(?:the|this|that|each|which|loved|any) one\b(?! in\b)|\bone(?= another|'s)": "someone",
    rf"\b(?:({'|'.join(_TENS)})[ -]({'|'.join(_SMALL[1:10])})|({'|'.join(_VALUES)}))\b": _spelt,
    rf"\b({'|'.join(_ORDINALS)})(?=[ -](?:(?:or|to|and) \w+ )?{_COUNTED})": lambda found: str(
        _ORDINALS.index(found[1]) + 1
    ),
    rf"\b({'|'.join(tens[:-1] for tens in _TENS)})ies\b": lambda found: f"{_VALUES[found[1] + 'y']}s",
    r"(?<![\w.])(?:(\d{1,3}) |(?<!the )(?<!this )(?<!that ))point (\d)(?: (\d))?\b": lambda found: (
        f"{found[1] or 0}.{found[2]}{found[3] or ''}"
    ),
    r"\b(\d+) and (?:a |1 )?half\b": r"\1.5",
    rf"\ban? ({_MEASURE}) and a half\b": r"1.5 \1",
    rf"\b(?:a )?half (?:of )?(?:an? )?(?=(?:{_MEASURE}|million)\b)": "0.5 ",
    # "A third dose" is no fraction.
    r"\b(?:(?P<whole>\d\d?) and )?(?:(?P<above>\d)[ -](?!half)|a )?"
    rf"(?P<below>half|quarter|(?:{'|'.join(_PARTS)})(?=s? of )|(?<=\d[ -])(?:{'|'.join(_PARTS)}))s?"
    + _OF_A_UNIT: _decimal,
    rf"(?:({NUMBER}) |\ba |\b)({'|'.join(_SCALES)})\b"
    r"(?: (?:and )?(\d\d?)\b(?! hundred))?(?: (thousand|million))?": _scaled,
    r"\b(\d+)000 (?:and )?(\d00)\b": r"\1\2",
    rf"\b(?:(?:(\d)|a)[ -]({'|'.join(_PARTS)})s?(?= [a-z]{{,4}}\b|\W*$)|half(?!-))\b": _fraction,
    r"\bout of every (\d+) (\w+), (about |roughly |around )?(\d+)\b": r"\3\4 in \1 \2",
    # Periods and limits
    rf"\ban? ({_TIME}) or (\d)\b": r"1 to \2 \1s",
    r"\b(\d+)[ -]hourly\b": r"every \1 hours",
    rf"[ -]?\b({'|'.join(_PERIODS)})\b(?! (?:life|lives|living|activit|task|routine))": lambda found: (
        f" per {_PERIODS[found[1]]}"
    ),
    r"\b(?:each|every) (morning|evening)\b": r"per day in the \1",
    rf"\b({_BEFORE_A_LENGTH}) an? (?={_MEASURE}\b)": r"\1 1 ",
    rf"\ban? (?={_TIME} (?:or|apart|later|after|before|ago|old)\b)": "1 ",
    rf"\ban? (?={_TIME}\b)(?!second)": "per ",
    r"\bnot? (?:more|longer|higher|greater|later) than\b": "at most",
    r"\bnot? (?:less|fewer|sooner|earlier) than\b": "at least",
    r"\b(\d+) or (more|fewer|less) (\w+s)\b": r"\1 \3 or \2",
    r" {2,}": " ",
}
_COMPILED = [(re.compile(pattern), rewrite) for pattern, rewrite in _REWRITES.items()]


def write_in_digits(folded: str) -> str:
    """Folded text with its numbers in digits, fractions as "1 in 3" and periods as "per day"."""
    for pattern, rewrite in _COMPILED:
        folded = pattern.sub(rewrite, folded)
    return folded
