"""Askers' own words, which Azure's exports carry as suggestions. They are private, and nobody vetted them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from askwell.errors import InputError
from askwell.records import Entry, Skipped

# A field's name, also inside a longer one such as `metadata.suggested_questions`.
_FIELD = re.compile(
    r"suggested[\W_]*questions|active[\W_]*learning[\W_]*suggestions"
    r"|alternate[\W_]*question[\W_]*(clusters|list)|cluster[\W_]*head",
    re.IGNORECASE,
)
# The suggestions as JSON, under whatever heading: a follow-up prompt may embed a whole record.
_CLUSTER = re.compile(
    r"""(clusterhead|(suggestedquestions|alternatequestionlist)(?!\\*["']\s*:\s*(null|\[\s*\])))\\*["']\s*:""",
    re.IGNORECASE,
)
MARKERS = ("suggest", "cluster", "alternate")
"""Every name or value that this module leaves out has one of these, in some letter case."""
TEXT_MARKERS = (
    "suggestedquestions",
    "activelearningsuggestions",
    "alternatequestionclusters",
    "alternatequestionlist",
    "clusterhead",
)
"""The fields as Azure spells them. Leaflets speak of "suggested questions" and "cluster headaches"."""
# A name as a table's cell or a JSON key. "Clusterhead" is also what some patients call themselves.
_CELL_OR_KEY = re.compile(
    rf"""\b({"|".join(TEXT_MARKERS[:-1])})[\\"'* ]*([\t,;|:]|$)|clusterhead[\\"']+ *:""", re.MULTILINE
)
_WITHHELD = "This entry is withheld, because its source holds askers' own words."


def names_askers_words(column: str) -> bool:
    return bool(_FIELD.search(column))


def is_export_text(text: str) -> bool:
    """Whether this is an export, or part of one, that was taken for prose."""
    lowered = text.lower()
    return any(marker in lowered for marker in TEXT_MARKERS) and bool(_CELL_OR_KEY.search(lowered))


def has_export_text(entry: Entry) -> bool:
    return is_export_text(entry.title) or is_export_text(entry.text)


def refuse_export_text(texts: Iterable[str], path: Path) -> None:
    """Stop at a document that is an export: in prose, askers' words cannot be told from the answers."""
    if any(map(is_export_text, texts)):
        raise InputError(
            f"{path} holds askers' own words: it has the suggested questions of an Azure export. "
            "Index the export as a table (.tsv, .csv, .xlsx or .json), or delete that field."
        )


def vetted_metadata(metadata: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in metadata.items() if not (_FIELD.search(key) or _CLUSTER.search(text))}


def without_askers_words(entry: Entry) -> Entry:
    if has_export_text(entry):
        entry = replace(entry, title="Withheld", text=_WITHHELD)
    metadata = vetted_metadata(entry.metadata)
    wordings = tuple(wording for wording in entry.wordings if not _CLUSTER.search(wording))
    if len(metadata) == len(entry.metadata) and wordings == entry.wordings:
        return entry
    return replace(entry, metadata=metadata, wordings=wordings)


def leave_out_askers_words(items: Sequence[Entry | Skipped], path: Path) -> list[Entry | Skipped]:
    """A file's items without askers' words, and a note if it had any."""
    # In a row whose cells have slipped, they may stand where the answer should.
    kept = (item for item in items if not (isinstance(item, Entry) and has_export_text(item)))
    vetted = [without_askers_words(item) if isinstance(item, Entry) else item for item in kept]
    if vetted != list(items):
        vetted.append(Skipped(str(path), "suggested questions, which are askers' own words and never stored"))
    return vetted
