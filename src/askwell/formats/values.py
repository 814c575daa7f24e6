"""Numbers, labels and yes or no, however a person or a spreadsheet spells them in a cell."""

import math
import re
import unicodedata

_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(e[+-]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_YES_OR_NO = {
    **dict.fromkeys(["1", "yes", "y", "true", "t"], True),
    **dict.fromkeys(["0", "no", "n", "false", "f"], False),
}


def parse_number(text: str) -> float | None:
    """A finite number, with a decimal point or comma. None for any other text, and for 1,250."""
    text = _plain(text).replace("\N{MINUS SIGN}", "-")
    if _DECIMAL_COMMA.fullmatch(text) and not is_ambiguous_number(text):
        text = text.replace(",", ".")
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def is_ambiguous_number(text: str) -> bool:
    """Whether its comma may be a decimal one or may mark thousands."""
    return bool(_MAYBE_THOUSANDS.fullmatch(_plain(text)))


def label_key(label: str) -> str:
    """What the spellings of one label share: "Yes" and "yes", or 1, 1.0 and 1E+00."""
    number = parse_number(label)
    return " ".join(_plain(label).casefold().split()) if number is None else f"{number + 0:.15g}"


def parse_yes_or_no(text: str) -> bool | None:
    """True for Yes, TRUE, 1.0 and the like, False for their opposites, and None for any other text."""
    return _YES_OR_NO.get(label_key(text))


def _plain(text: str) -> str:
    """Without full-width forms, loose accents or the invisible marks that pasting leaves."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return text.strip()
