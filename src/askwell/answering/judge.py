"""Retrieving the best few entries for a query, and weighing the signals for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from askwell.answering.conflicts import Conflict, find_conflict
from askwell.answering.links import Links
from askwell.answering.reading import Reading, read_query
from askwell.answering.scope import Scope
from askwell.answering.signals import (
    entity_signals,
    name_covered,
    only_points_elsewhere,
    topic_signals,
    word_signals,
)
from askwell.answering.understand import Rewriter
from askwell.answering.weights import DEFAULT_THRESHOLD, Signals, Weights
from askwell.embeddings.protocol import unit_length
from askwell.library.models import Models
from askwell.library.search import Search
from askwell.pairs.aspects import without_subject
from askwell.pairs.subjects import Name, subject_names
from askwell.records import Entry
from askwell.text.passages import Passage, best_passage
from askwell.text.questions import Query, key_terms

# Fixed, so that learnt weights reorder the same candidates and their judgements stay good.
_OPENING, _TITLE, _WORDS = 5.7, 2.1, 1.0
_UNREAD = {"relevance": 0.0, "approval": 0.0}


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    wording: str
    """The title or other wording that is most like the query."""
    passage: Passage
    conflict: Conflict | None
    linked: bool
    """Whether an editor linked this very message to it."""
    signals: Signals
    score: float = 0.0
    confidence: float = 0.0


@dataclass(frozen=True)
class Judge:
    search: Search
    models: Models
    rewriter: Rewriter
    weights: Weights
    links: Links
    scope: Scope

    def weigh(
        self, query: Query, count: int, read: int, linked: int | None = None
    ) -> tuple[Reading, list[Candidate]]:
        """`count` candidates, best first. The cross-encoders, which are slow, read the `read` most promising.

        `linked` is the place of an entry that has to come first.
        """
        vector = unit_length(self.models.embed_windows(query.text).mean(axis=0))
        (opening, title), words = self.search.by_vector(vector), self.search.by_words(key_terms(query.text))
        self.links.raise_cosines(vector, opening, title)
        retrieved = _OPENING * opening + _TITLE * title + _WORDS * words
        if linked is not None:
            retrieved[linked] = retrieved.max() + 1
        found = dict(self.scope.best(self.search, retrieved, count))
        subjects = {place: subject_names(entry.title, entry.synonyms) for place, entry in found.items()}
        every_name = [name for names in subjects.values() for name in names]
        reading = read_query(query, vector, every_name, self.rewriter.is_everyday, self.models)

        candidates = []
        for place, entry in found.items():
            candidate = self._compare(query, reading, place, entry, subjects[place], place == linked)
            likeness = {"opening": opening[place], "title": title[place], "words": words[place]}
            candidates.append(self._weighed(candidate, {**likeness, **_UNREAD}))
        candidates = _ranked(self._read(reading, _ranked(candidates), read))
        if candidates and candidates[0].conflict:  # however alike, it must not stand before a sure answer
            candidates.sort(key=lambda candidate: candidate.confidence < DEFAULT_THRESHOLD)
        return reading, candidates

    def _compare(
        self, query: Query, reading: Reading, place: int, entry: Entry, names: Sequence[Name], linked: bool
    ) -> Candidate:
        search, entry = self.search, self.links.with_wordings(entry)
        name_terms, text_terms = search.store.entry_terms(int(search.rows[place]))
        # The title's words are all over an answer, so the others say where to look.
        sought = {term: search.rarity(term) for term in reading.question_terms.difference(name_terms)}
        wordings = (entry.title, *entry.wordings)
        covered = {name: name_covered(name, reading, search) for name in (*wordings, *entry.synonyms)}
        wording = max(wordings, key=covered.__getitem__)
        if wording != entry.title:
            names = [*names, *subject_names(wording)]
        present = {*name_terms, *text_terms, *key_terms(wording)}
        masked = without_subject(wording, {term for name in names for term in name.terms})
        conflict = None if linked else find_conflict(query, entry, self.rewriter)
        signals = {
            "title_covered": max(covered.values()),
            **word_signals(reading, present, len(text_terms)),
            **entity_signals(reading, names, present, search),
            **topic_signals(reading, self.models.aspects.predict([masked])[0], text_terms),
            "pointer": only_points_elsewhere(entry.text),
            "caution": bool(conflict),
            "conflict": bool(conflict and conflict.firm),
        }
        return Candidate(entry, wording, best_passage(entry.text, sought), conflict, linked, signals)

    def _read(self, reading: Reading, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        if not candidates:
            return []
        passages = [
            (reading.question, f"{c.wording} {c.entry.text[c.passage.start : c.passage.end]}")
            for c in candidates[:count]
        ]
        odds = self.models.judge(passages).tolist()
        # What was not read can neither overtake what was, nor count as approved.
        odds += [min(*odds, 0.0)] * (len(candidates) - len(odds))
        return [
            self._weighed(candidate, {"relevance": value, "approval": max(value, 0)})
            for candidate, value in zip(candidates, odds, strict=True)
        ]

    def _weighed(self, candidate: Candidate, more: Signals) -> Candidate:
        signals = {name: float(value) for name, value in {**candidate.signals, **more}.items()}
        score, confidence = self.weights.score(signals), self.weights.confidence(signals)
        return replace(candidate, signals=signals, score=score, confidence=confidence)


def _ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (not candidate.linked, -candidate.score))
