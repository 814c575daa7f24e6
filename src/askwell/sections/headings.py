"""Gives a section the label of the reference heading that is nearest to its own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from askwell.embeddings.protocol import Embedding, unit_length
from askwell.errors import InputError
from askwell.formats.jats import LEVELS
from askwell.records import Document
from askwell.text.words import STOP_WORDS, split_words

OTHER = "other"
USUAL_SIMILARITY = 0.8

_COLLAPSED_SIMILARITY = 0.95


@dataclass(frozen=True)
class Match:
    label: str
    heading: str
    """The level of the section's heading that decided, cleaned."""
    nearest: str
    """Empty if the embedding knows no word of the heading."""
    similarity: float


def clean_heading(heading: str) -> str:
    """The content words: "2.1. Materials and Methods" gives "materials methods"."""
    words = [word for word in split_words(heading) if not word[0].isdigit()]
    # An "and" would bring any two headings that have it near each other.
    return " ".join([word for word in words if word not in STOP_WORDS] or words)


def heading_levels(document: Document) -> list[list[str]]:
    """For each section, its cleaned headings from the outermost in."""
    levels = [
        [cleaned for heading in section.heading.split(LEVELS) if (cleaned := clean_heading(heading))]
        for section in document.sections
    ]
    # Many journals print no heading above an introduction.
    if any(levels) and not levels[0]:
        levels[0] = ["introduction"]
    return levels


def outline(document: Document) -> list[str]:
    """The distinct outermost headings, in order."""
    return list(dict.fromkeys(levels[0] for levels in heading_levels(document) if levels))


def reference_headings(reference: Iterable[Document]) -> dict[str, str]:
    """Each outermost heading of a labelled section with its commonest label. A label is its own heading."""
    votes: dict[str, Counter[str]] = {}
    for document in reference:
        for section, levels in zip(document.sections, heading_levels(document), strict=True):
            if section.label:
                for heading in filter(None, [*levels[:1], clean_heading(section.label)]):
                    votes.setdefault(heading, Counter())[section.label] += 1
    if not votes:
        raise InputError(
            "No section of the reference has a label. Give WikiSection JSON, MedQuAD, or JATS with sec-type."
        )
    return {heading: votes[heading].most_common(1)[0][0] for heading in sorted(votes)}


class HeadingMatcher:
    def __init__(self, labels: dict[str, str], embedding: Embedding, min_similarity: float | None) -> None:
        """`labels` comes from `reference_headings`. The embedding is not kept, so this can go to a worker."""
        self._labels, self._headings = labels, list(labels)
        self._vectors = unit_length(embedding.encode(self._headings))
        self.min_similarity = min_similarity or self._safe_similarity()

    def _safe_similarity(self) -> float:
        """A threshold halfway between 1 and the median cosine of headings with different labels.

        Vectors trained on little text are all alike, so a fixed threshold would match every heading.
        """
        labels = np.array(list(self._labels.values()))
        known = self._vectors.any(axis=1)
        unrelated = (self._vectors @ self._vectors.T)[(labels[:, None] != labels) & np.outer(known, known)]
        usual = float(np.median(unrelated)) if unrelated.size else 0
        return 1 if usual > _COLLAPSED_SIMILARITY else max(USUAL_SIMILARITY, (1 + usual) / 2)

    def match(self, documents: Sequence[Document], embedding: Embedding) -> list[list[Match]]:
        """For each section, the outermost of its headings that is near a reference heading decides."""
        levels = [heading_levels(document) for document in documents]
        headings = sorted({heading for document in levels for section in document for heading in section})
        vectors = unit_length(embedding.encode(headings))
        matches = {
            heading: self._match_heading(
                heading, self._headings[row.argmax()] if known else "", float(row.max())
            )
            for heading, row, known in zip(
                headings, vectors @ self._vectors.T, map(np.any, vectors), strict=True
            )
        }
        return [[self._outermost([matches[name] for name in own]) for own in sections] for sections in levels]

    def _match_heading(self, heading: str, nearest: str, similarity: float) -> Match:
        if heading in self._labels:  # also where the embedding knows none of its words
            nearest, similarity = heading, 1.0
        label = self._labels[nearest] if similarity >= self.min_similarity else OTHER
        return Match(label, heading, nearest, similarity)

    def _outermost(self, levels: list[Match]) -> Match:
        near = (match for match in levels if match.similarity >= self.min_similarity)
        return next(near, levels[0] if levels else Match(OTHER, "", "", 0.0))
