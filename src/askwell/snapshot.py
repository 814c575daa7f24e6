"""A library as it stands in one transaction, with all that `ask` and `check` need to work on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from askwell.language.vocabulary import Vocabulary
from askwell.models import Models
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
