"""What `Library.ask` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from askwell.text.passages import Passage

Status = Literal["answered", "suggestions", "no_answer"]


@dataclass(frozen=True)
class Answer:
    id: str
    title: str
    text: str
    source: str
    url: str | None
    confidence: float
    """The estimated chance, from 0 to 1, that it answers the question in whole or in part."""
    confident: bool
    """Whether it reached the threshold without a caution. If not, it is only a suggestion."""
    question: str
    """The part of the message that it answers."""
    passage: Passage
    caution: str | None
    """Why it cannot be a sure answer, such as a condition that the message does not confirm."""
    metadata: Mapping[str, str]


@dataclass(frozen=True)
class Correction:
    typed: str
    corrected: str
    sure: bool
    """False where the typed word might be a real term of its own."""


@dataclass(frozen=True)
class Expansion:
    short: str
    long: str


@dataclass(frozen=True)
class Weighed:
    """An entry that was considered, with its signals."""

    id: str
    title: str
    score: float
    confidence: float
    signals: Mapping[str, float]


@dataclass(frozen=True)
class Explanation:
    """How the message as a whole was understood and scored."""

    question: str
    entities: tuple[str, ...]
    """What it is about, by the library's names."""
    topics: tuple[str, ...]
    """What it asks about those."""
    threshold: float
    candidates: tuple[Weighed, ...]


@dataclass(frozen=True)
class Reply:
    question: str
    """The message, as it was given."""
    status: Status
    answers: tuple[Answer, ...] = ()
    notices: tuple[str, ...] = ()
    """All that the asker should be told besides the answers. A notice to seek urgent help comes first."""
    urgent: bool = False
    corrections: tuple[Correction, ...] = ()
    expansions: tuple[Expansion, ...] = ()
    error: str | None = None
    """Why the library could not be searched. Only an urgent message gets this in place of an exception."""
    explanation: Explanation | None = None
    """Only where it was asked for."""
