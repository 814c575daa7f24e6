"""One way to write each number and frequency, so that "twice daily" reads as "two times a day" does."""

import re

NUMBER = r"(?<![\w.])(?<![a-z]{3}-)\d+(?:\.\d+)?(?!\.?\d)"
"""A number that is not part of a name such as B12 or COVID-19."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

_SPELT = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[ -]({'|'.join(_SMALL.split()[1:10])})|({'|'.join(_VALUES)}))\b"
)
_SCALED = re.compile(rf"(?:({NUMBER}) |\ba |\b)({'|'.join(_SCALES)})\b(?: and (\d\d?)\b)?")
_FRACTION = re.compile(
    r"\b(?:(\d|a)[ -](half|third|quarter|fourth|fifth|tenth)s?(?= of\b| [a-z]{,4}\b|\W*$)|half)\b"
)
_ORDINAL = re.compile(rf"\b({'|'.join(_ORDINALS)})(?= (?:(?:or|to|and) \w+ )?(?:trimester|decade|degree))")
_TIME = "(?:second|minute|hour|day|night|week|fortnight|month|year|decade)"
_MEASURE = rf"(?:{_TIME}|tablet|teaspoon|tablespoon|gram|lit(?:re|er)|inch|pound|dose)"
_PERIODS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "monthly": "month"}
_PERIODS |= {"fortnightly": "fortnight", "yearly": "year", "annually": "year", "annual": "year"}

_BEFORE = {
    r"(?<=\d),(?=\d{3}\b)": "",
    r"(?<![\w.])\.(?=\d)": "0.",
    r"(?<=\d)\.00\b|(?<=\d):00\b": "",
    r"(?<=\d):(?=\d\d\b)": ".",
    r"(?<=\d)(?:st|nd|rd|th)\b": "",
    r"\b1[/⁄]2\b(?= (?:an? )?[a-z])": "half",
    r"\b(\d)[/:](\d{3,})\b": r"\1 in \2",
    r"\bb\.?i\.?d\b\.?": "twice daily",
    r"\b(?:t\.?i\.?d|t\.?d\.?s)\b\.?": "3 times daily",
    r"\b(?:q\.?i\.?d|q\.?d\.?s)\b\.?": "4 times daily",
    r"\bonce(?=[ -](?:an?|per|each|every|or|to|only)\b|[ -]\w+ly\b|\W*$)": "1 time",
    r"\btwice\b-?": "2 times ",
    r"\bthrice\b-?": "3 times ",
    r"\b(?:a single|single)\b": "1",
    r"\ba couple of\b": "2",
    r"\b(?:every other|on alternate)\b": "every 2",
    r"\bnoon\b|\bmidday\b": "12 pm",
    # Here "one" is no count.
    r"\b(?:no|the|this|that|each|which|loved|any) one\b(?! in\b)": "someone",
    r"\bone(?= of (?:the|these|several|many|a)\b| another|'s)": "someone",
}
_AFTER = {
    r"\b(\d+) and (?:a |1 )?half\b": r"\1.5",
    rf"\ban? ({_MEASURE}) and a half\b": r"1.5 \1",
    rf"\b(?:a )?half (?:of )?(?:an? )?(?={_MEASURE}\b)": "0.5 ",
    r"(?<=\d)[ -]hourly\b": " hours apart",
    rf"[ -]?\b({'|'.join(_PERIODS)})\b(?! (?:life|lives|living|activit|task|routine))": lambda found: (
        f" per {_PERIODS[found[1]]}"
    ),
    rf"\b(for|after|within|than|about|around|to|least|most|under|over|takes?|lasts?|of|in|is|by|wait)"
    rf" an? (?={_MEASURE}\b)": r"\1 1 ",
    rf"\ban? (?={_TIME}\b(?! (?:or|apart|later|after|before|ago|old)\b))": "per ",
    rf"\ban? (?={_TIME}\b)": "1 ",
    r"\bfirst (?=(?:day|week|month|year)\b)": "first 1 ",
    r"\b(?:in|within) (?:any )?(?:24[ -]hours?(?: period)?|1 day)\b": "per day",
    r" {2,}": " ",
}


def write_in_digits(folded: str) -> str:
    """Folded text with its numbers in digits, fractions as "1 in 3" and periods as "per day"."""
    for pattern, replacement in _BEFORE.items():
        folded = re.sub(pattern, replacement, folded)
    folded = _SPELT.sub(lambda found: str(sum(_VALUES[word] for word in found.groups() if word)), folded)
    folded = _ORDINAL.sub(lambda found: str(_ORDINALS.index(found[1]) + 1), folded)
    for _ in range(2):  # "2 hundred thousand" takes two rounds
        folded = _SCALED.sub(_scaled, folded)
    for pattern, rewrite in _AFTER.items():
        folded = re.sub(pattern, rewrite, folded)  # type: ignore[call-overload]
    return _FRACTION.sub(_fraction, folded)


def _scaled(found: re.Match[str]) -> str:
    return f"{float(found[1] or 1) * _SCALES[found[2]] + int(found[3] or 0):.0f}"


def _fraction(found: re.Match[str]) -> str:
    return f"{found[1] if found[1] not in (None, 'a') else 1} in {_PARTS[found[2] or 'half']}"
