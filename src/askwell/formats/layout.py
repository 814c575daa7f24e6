"""What web pages, Word files and PDFs show by their looks, in plain text."""

import re
from collections.abc import Sequence

from askwell.formats.headed import Block, join_blocks

_RAISED = dict(zip("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾", strict=True))
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\u2060\ufeff]")
# Typed as a raised digit, a slash and a lowered one. "1¹/2 tablets" would be misread.
_FRACTIONS = {"¹2": "½", "¹3": "⅓", "²3": "⅔", "¹4": "¼", "³4": "¾"}
_FRACTION = re.compile(r"(?<![^\W\d])([¹²³])[/⁄]([234])(?![.,]?\d)")
_WARNING = re.compile(
    r"(do not|don['’]t|never|always|you (must|should)|(call|dial|ring|phone) \d|stop (taking|using)"
    r"|(seek|get) (\w+ ){0,2}(help|advice|attention))\b|(warning|important|caution|note|remember)\s*($|[:!])",
    re.IGNORECASE,
)
# The Symbol font draws these in place of Latin letters. Read as a letter, 5 µg would become 5 mg.
_SYMBOLS = dict(zip("abgdkmD³£±´»®°·", "αβγδκµΔ≥≤±×≈→°•", strict=True))
_SYMBOL_FONT = {ord(letter): symbol for letter, symbol in _SYMBOLS.items()}
_PRIVATE_SYMBOLS = {0xF000 + code: symbol for code, symbol in _SYMBOL_FONT.items()}
_QUESTION_LEVEL = 9_000
LONGEST_REPEATED_CELL = 300
"""A merged cell is repeated in each row and column that it spans. A longer one is prose, given once."""


def one_line(text: str) -> str:
    text = _FRACTION.sub(lambda found: _FRACTIONS.get(found[1] + found[2], found[0]), text)
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.split("\n"))))


def superscript(text: str) -> str:
    """Keep a raised number raised, or 10⁹ would read as 109."""
    raised = all(character in _RAISED or character in ", –" for character in text)
    return "".join(_RAISED.get(character, character) for character in text) if raised else text


def symbols(text: str, *, every: bool = False) -> str:
    """Spell out the Symbol font's private characters, and if `every` character is in that font, the rest."""
    return text.translate(_PRIVATE_SYMBOLS | _SYMBOL_FONT if every else _PRIVATE_SYMBOLS)


def could_be_heading(text: str) -> bool:
    """Whether a line in bold or large type is a heading. Often it is a warning, which stays in its text."""
    if "\n" in text or " | " in text or not any(map(str.isalpha, text)) or text[0].islower():
        return False
    if text.endswith("?"):
        return len(text) <= 200
    if _WARNING.match(text) or text[-1] in ".,;!" or re.search(r":.*\d", text):
        return False
    # "Side effects:" names a subject, but "See your doctor at once if:" begins a sentence.
    return len(text) <= 100 and (text[-1] != ":" or (len(text.split()) <= 3 and not text.endswith(" if:")))


def as_text(blocks: Sequence[Block]) -> str:
    """Blocks as one text, as in a cell or a note, where a heading is only a line."""
    return join_blocks([block for block in blocks if block.text])


def table_blocks(rows: Sequence[Sequence[str]], page: int | None = None) -> list[Block]:
    """A table as lines of cells. In one of questions and answers, each question is a heading."""
    rows = [row for row in rows if any(row)]
    if not rows:
        return []
    named = [one_line(cell).lower().rstrip("s:") for cell in rows[0]] in (["question", "answer"], ["q", "a"])
    body = rows[1:] if named else rows
    if body and all(len(row) == 2 and all(row) and (named or row[0].endswith("?")) for row in body):
        blocks = []
        for question, answer in body:
            blocks += [Block(one_line(question), _QUESTION_LEVEL, page), Block(answer, page=page)]
        return [*blocks, Block("", _QUESTION_LEVEL, closes=True)]
    lines = (" | ".join(one_line(re.sub(r"(?<![.:;,?!\n])\n+", "; ", cell)) for cell in row) for row in rows)
    return [Block("\n".join(lines), page=page)]


def document_title(stored: str) -> str:
    """The title among a file's properties, unless it is one that a program made up."""
    made_up = re.search(
        r"^(untitled|microsoft |word document|document\d*$|about:)|\.\w{3,4}$", stored, re.IGNORECASE
    )
    return "" if made_up else one_line(stored)
