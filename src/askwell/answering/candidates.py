"""An entry on its way through the pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from askwell.answering.weights import Signals
from askwell.language.titles import Name
from askwell.language.vocabulary import Concept
from askwell.records import Entry
from askwell.text.passages import Passage, best_passage


@dataclass(frozen=True)
class Caution:
    """Why an entry cannot be a sure answer."""

    reason: str
    """A sentence for the asker."""
    is_conflict: bool
    """Whether the entry is plainly about something else. Otherwise it only may be."""


@dataclass(frozen=True)
class Candidate:
    """`retrieve` fills in the fields up to `score`, and `read` the others."""

    entry: Entry
    place: int
    """Where it stands in the library's arrays."""
    question: str
    """The part of the message that it was found for."""
    wording: str
    """The title or other wording that is most like the query."""
    names: Sequence[Name]
    """Those of its subject."""
    linked: bool
    """Whether an editor linked this very message to it."""
    signals: Signals
    score: float
    terms: frozenset[str] = frozenset()
    """The search terms of all its names and its text."""
    sought: Mapping[str, float] = field(default_factory=dict)
    """The terms to look for in its text, with their weights."""
    passage: Passage | None = None
    """The one that was read. Most candidates are neither read nor given, and never need one."""
    caution: Caution | None = None
    confidence: float = 0.0

    def mentions(self, concept: Concept) -> bool:
        return concept.is_among(self.terms)

    def find_passage(self) -> Passage:
        return self.passage or best_passage(self.entry.text, self.sought)
