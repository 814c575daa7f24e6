"""The records that every part of Askwell shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    """One vetted answer: an FAQ row or a section of a document."""

    id: str
    title: str
    text: str
    source: str = ""
    """Who published it, or else the name of its file."""
    url: str | None = None
    wordings: tuple[str, ...] = ()
    """Other ways to ask the title's question."""
    synonyms: tuple[str, ...] = ()
    """Other names of its subject."""
    metadata: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SynonymSet:
    """An owner's names for one thing, such as a medicine and its local brands."""

    names: tuple[str, ...]
    kind: str = ""
    """Either "medicine", "procedure", "condition" or empty."""


@dataclass(frozen=True)
class Skipped:
    """Something that was passed over, and why."""

    where: str
    reason: str
    """The same words for the same cause, so that a summary can count them."""


@dataclass(frozen=True)
class Pair:
    """Two texts: premise and hypothesis, message and FAQ question, or question and answer."""

    first: str
    second: str
    label: str | None = None
    id: str | None = None
    group: str | None = None
    """Pairs of one group are split, resampled and decoded together. Without it, `first` is the group."""
    score: float | None = None
    """The grade of an answer."""
    rank: int | None = None
    """The place of an answer among those to its question, from 1."""
    origin: str = field(default="", compare=False)
    """The file and row, for messages."""


@dataclass(frozen=True)
class Section:
    """A stretch of a document on one topic."""

    heading: str
    text: str
    label: str | None = None


@dataclass(frozen=True)
class Document:
    """An article as a sequence of sections."""

    id: str
    title: str
    sections: tuple[Section, ...]
    abstract: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
