"""A library as it stands in one transaction, with all that `ask` and `check` need to work on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from askwell.language.vocabulary import Vocabulary, load_vocabulary
from askwell.models import Models
from askwell.records import SynonymSet
from askwell.storage.search import Search
from askwell.text.abbreviations import Abbreviations


@dataclass(frozen=True)
class Snapshot:
    settings: Mapping[str, Any]
    search: Search
    models: Models
    vocabulary: Vocabulary
    abbreviations: Abbreviations
    """The owner's table. Those that the content defines are found through `search`."""


def library_vocabulary(settings: Mapping[str, Any]) -> Vocabulary:
    """The built-in names, with the synonyms in a library's stored settings."""
    return load_vocabulary(
        tuple(SynonymSet(tuple(names), kind) for names, kind in settings.get("synonyms", ()))
    )
