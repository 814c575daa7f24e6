"""What an entity embedding learns from: PubTator files, MedQuAD and tables of entities."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from askwell.datasets.pubtator import LinkedText, is_pubtator, read_pubtator
from askwell.errors import InputError
from askwell.formats.medquad import read_medquad
from askwell.formats.tables import TABLE_SUFFIXES, read_table
from askwell.records import Skipped

_ID = ("id", "entity id", "concept id", "cui", "code", "disease id", "identifier")
_NAME = ("name", "entity", "mention", "term", "concept", "focus", "disease name", "label", "title")
_SYNONYMS = ("synonyms", "synonym", "aliases", "other names")
_TEXT = ("text", "description", "definition", "context", "sentence")
_BETWEEN_SYNONYMS = re.compile(r"[|;\n]")


@dataclass(frozen=True)
class EntityPage:
    """An entity's names, and a text about it."""

    id: str | None
    """None where the source has no id that tells its entities apart."""
    name: str
    synonyms: tuple[str, ...] = ()
    text: str = ""
    cuis: tuple[str, ...] = ()


def read_linked(paths: Iterable[str | Path]) -> Iterator[LinkedText | EntityPage | Skipped]:
    """The content of files and folders, in a fixed order."""
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        if not path.is_dir():
            yield from _read_table(path) if _is_table(path) else _read_corpus(path)
            continue
        for file in sorted(path.rglob("*")):
            if file.is_dir() or any(part.startswith(".") for part in file.relative_to(path).parts):
                continue
            if _is_table(file):
                yield from _read_table(file)
            elif file.suffix.lower() == ".xml" or is_pubtator(file):
                yield from _read_corpus(file)
            else:
                yield Skipped(str(file), "another kind of file")


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and not is_pubtator(path)


def _read_corpus(path: Path) -> Iterator[LinkedText | EntityPage | Skipped]:
    if path.suffix.lower() != ".xml":
        yield from read_pubtator(path)
    elif (page := read_medquad(path)).focus:
        text = "\n".join(item.answer for item in page.questions if item.answer)
        # A tagger chose MedQuAD's ids, and gave Hodgkin and non-Hodgkin lymphoma the same one.
        yield EntityPage(None, page.focus, page.synonyms, text, page.cuis)
    else:
        yield Skipped(str(path), "no name")


def _read_table(path: Path) -> Iterator[EntityPage | Skipped]:
    table = read_table(path, expect=(*_ID, *_NAME, *_SYNONYMS, *_TEXT))
    name, identifier = table.require(_NAME), table.find(_ID)
    synonyms, text = table.find(_SYNONYMS), table.find(_TEXT)
    # In a table of mentions, the entity's column says which rows belong together.
    mention = table.find(["mention"])
    yield from table.skipped
    for row in table.rows:
        others = (other.strip() for other in [*_BETWEEN_SYNONYMS.split(row[synonyms]), row[mention]])
        if row[name]:
            wanted = tuple(other for other in others if other and other != row[name])
            yield EntityPage(row[identifier] or None, row[name], wanted, row[text])
        else:
            yield Skipped(row.where, "no name")
