"""Units of measure and their spellings."""

import re

DAY = 24 * 60
YEAR = 365.25 * DAY
# Each kind of unit: the spellings, and the size in the kind's own base.
_UNITS: dict[str, dict[str, float]] = {
    "mass": {
        "nanograms?|ng": 1e-6,
        "micrograms?|mcg|[μu]g": 1e-3,
        "milligrams?|mgs?": 1,
        "gram(?:me)?s?|g": 1e3,
        "kilo(?:gram)?s?|kg": 1e6,
        "pounds?|lbs?": 453_592,
        "ounces?|oz": 28_349.5,
    },
    "volume": {"millilit(?:re|er)s?|ml|cc": 1, "decilit(?:re|er)s?|dl": 100, "lit(?:re|er)s?|l": 1000},
    "length": {
        "millimet(?:re|er)s?|mm": 1,
        "centimet(?:re|er)s?|cm": 10,
        "met(?:re|er)s?|m": 1000,
        "inch(?:es)?": 25.4,
        "feet|foot|ft": 304.8,
    },
    "time": {
        "seconds?|secs?": 1 / 60,
        "minutes?|mins?": 1,
        "hours?|hrs?|h": 60,
        "days?|nights?": DAY,
        "weeks?": 7 * DAY,
        "fortnights?": 14 * DAY,
        "months?": YEAR / 12,
        "years?|yrs?": YEAR,
        "decades?": 10 * YEAR,
    },
    "share": {"%|per ?cent": 0.01},
    "celsius": {"(?:°|degrees?) ?c(?:elsius|entigrade)?|c": 1},
    "fahrenheit": {"(?:°|degrees?) ?f(?:ahrenheit)?|f": 1},
    "units": {"iu|(?:international )?units?": 1},
    "moles": {"mmol|millimoles?": 1, "[μu]mol|micromoles?": 1e-3},
    "spoons": {"teaspoon(?:ful)?s?|tsp": 1, "tablespoon(?:ful)?s?|tbsp": 3},
    "tablets": {"tablets?|pills?|capsules?": 1},
    "doses": {"doses?|shots?|injections?": 1},
    "puffs": {"puffs?": 1},
    "drops": {"drops?": 1},
    "times": {"times?|fold": 1},
    "am": {r"a\.?m": 1},
    "pm": {r"p\.?m": 1},
}
_SPELLINGS = [(re.compile(s), kind, size) for kind, sizes in _UNITS.items() for s, size in sizes.items()]
UNIT = rf"(?:{'|'.join(spelling.pattern for spelling, _, _ in _SPELLINGS)})(?![a-z])"
TIME = rf"(?:{'|'.join(_UNITS['time'])})\b"


def read_unit(written: str) -> tuple[str, float]:
    """The kind and size of a unit that `UNIT` matched."""
    return next((kind, size) for spelling, kind, size in _SPELLINGS if spelling.fullmatch(written))
