"""Lists of abbreviations: a table, or the LRABR and MRCONSO files of UMLS."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.limits import unreadable
from askwell.formats.tables import JSON_SUFFIXES, Table, sheets_with

_SHORT = ("abbreviation", "abbreviations", "abbr", "abr", "abbrev", "acronym", "short form", "short", "sf")
_LONG = ("long form", "expansion", "meaning", "stands for", "full form", "long", "lf", "definition", "term")
_LRABR_FIELDS, _MRCONSO_FIELDS = 5, 18
_ABBREVIATION_TYPES = {"AB", "ACR", "AA", "OAA", "MTH_ACR"}


def read_abbreviations(path: str | Path) -> dict[str, list[str]]:
    """Each short form, in its own case, with its different long forms in the order of the file."""
    path = Path(path)
    first = next(_records(path), [])
    if len(first) == _MRCONSO_FIELDS and first[0][1:].isdigit():
        pairs = _mrconso(path)
    elif len(first) == _LRABR_FIELDS and first[0][1:].isdigit():
        pairs = ((fields[1], fields[4]) for fields in _records(path, _LRABR_FIELDS))
    else:
        pairs = (pair for sheet in sheets_with(path, _SHORT, _LONG) for pair in _table(sheet))
    senses: dict[str, dict[str, str]] = defaultdict(dict)
    for short, long in pairs:
        if short and long and short != long:
            senses[short].setdefault(long.casefold(), long)
    if not senses:
        raise InputError(f"{path} holds no abbreviations. Give the columns 'abbreviation' and 'long form'.")
    return {short: list(longs.values()) for short, longs in senses.items()}


def _table(table: Table) -> Iterator[tuple[str, str]]:
    if len(table.columns) == 2 and not table.find(_SHORT + _LONG):
        short, long = table.columns
        yield short, long  # There is no header: this was the first row.
    else:
        short, long = table.require(_SHORT), table.require(_LONG)
    for row in table.rows:
        if not row[short] or not row[long]:
            raise InputError(
                f"{row.where} needs both an abbreviation and its long form. Fill it in or remove it."
            )
        # Lines are the items of a JSON list, but in a spreadsheet they only wrap one long form.
        listed = table.name.lower().endswith(JSON_SUFFIXES)
        for sense in row[long].split("\n") if listed else [row[long]]:
            yield row[short], " ".join(sense.split())


def _mrconso(path: Path) -> Iterator[tuple[str, str]]:
    """Each English abbreviation with its concept's preferred name. Two passes keep the rest out of memory."""
    shorts: dict[str, list[str]] = defaultdict(list)
    for fields in _english_names(path):
        # Some vocabularies file a label that was cut to fit ("Acute myocard infarct") as an abbreviation.
        if fields[12] in _ABBREVIATION_TYPES and " " not in fields[14]:
            shorts[fields[0]].append(fields[14])
    names: dict[str, str] = {}
    for fields in _english_names(path):
        concept, name = fields[0], fields[14]
        preferred = (fields[2], fields[4], fields[6]) == ("P", "PF", "Y")
        if concept in shorts and name not in shorts[concept] and (preferred or concept not in names):
            names[concept] = name
    return ((short, name) for concept, name in names.items() for short in shorts[concept])


def _english_names(path: Path) -> Iterator[list[str]]:
    return (fields for fields in _records(path, _MRCONSO_FIELDS) if fields[1] == "ENG" and fields[16] == "N")


def _records(path: Path, width: int | None = None) -> Iterator[list[str]]:
    """The lines of a UMLS file, in which a bar ends each field. Streamed: MRCONSO has gigabytes."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                fields = line.rstrip().removesuffix("|").split("|")
                if width and len(fields) != width:
                    raise InputError(
                        f"{path}, line {number} has {len(fields)} fields, not {width}. Unpack the file again."
                    )
                yield fields
    except OSError as error:
        raise unreadable(path, error) from error
