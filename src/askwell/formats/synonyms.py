"""An owner's table of brands and local names."""

import re
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.tables import Row, sheets_with
from askwell.records import SynonymSet
from askwell.text.words import split_words

_NAME = ("name", "term", "generic name", "generic", "medicine", "preferred term")
_OTHERS = ("synonyms", "synonym", "brands", "brand", "brand name", "other names", "also called", "also")
_KINDS = ("medicine", "procedure", "condition")
_LONGEST_NAME = 12


def read_synonyms(path: str | Path) -> list[SynonymSet]:
    """A set for each row. A table with only its header gives none."""
    sets = []
    for table in sheets_with(path, _NAME, _OTHERS):
        name, kind = table.require(_NAME), table.find(("kind", "type"))
        table.require(_OTHERS)
        others = [column for title in _OTHERS if (column := table.find([title]))]
        sets += [_read_row(row, name, others, kind) for row in table.rows]
    return sets


def _read_row(row: Row, name: str, others: list[str], kind: str | None) -> SynonymSet:
    listed = [item for column in others for item in re.split(r"[|;\n]|,(?!\d)", row[column])]
    names = [" ".join(item.split()) for item in (row[name], *listed)]
    if not names[0] or not any(names[1:]):
        raise InputError(f"{row.where} needs both a name and a synonym. Fill it in or remove it.")
    for item in filter(None, names):
        if not 0 < len(split_words(item)) <= _LONGEST_NAME:
            raise InputError(
                f"{row.where} has '{item[:60]}', and a name needs 1 to {_LONGEST_NAME} words. "
                "Put a | between names."
            )
    if row[kind].lower() not in ("", *_KINDS):
        raise InputError(
            f"{row.where} has the kind '{row[kind]}'. Use {', '.join(_KINDS)}, or leave it empty."
        )
    return SynonymSet(tuple(dict.fromkeys(filter(None, names))), row[kind].lower())
