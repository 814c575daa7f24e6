"""Askers' own words, which Azure's exports carry as suggestions. They are private, and nobody vetted them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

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


def names_askers_words(column: str) -> bool:
    return bool(_FIELD.search(column))


def vetted_metadata(metadata: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in metadata.items() if not (_FIELD.search(key) or _CLUSTER.search(text))}


def without_askers_words(entry: Entry) -> Entry:
    metadata = vetted_metadata(entry.metadata)
    wordings = tuple(wording for wording in entry.wordings if not _CLUSTER.search(wording))
    if len(metadata) == len(entry.metadata) and wordings == entry.wordings:
        return entry
    return replace(entry, metadata=metadata, wordings=wordings)


def leave_out_askers_words(items: Sequence[Entry | Skipped], path: Path) -> list[Entry | Skipped]:
    """A file's items without askers' words, and a note if it had any."""
    vetted = [without_askers_words(item) if isinstance(item, Entry) else item for item in items]
    if vetted != list(items):
        vetted.append(Skipped(str(path), "suggested questions, which are askers' own words and never stored"))
    return vetted
