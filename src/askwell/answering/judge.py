"""Retrieving the best few entries for a query, and weighing the signals for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from askwell.answering.conflicts import Conflict, find_conflict
from askwell.answering.links import Links
from askwell.answering.reading import Reading, read_query
from askwell.answering.signals import agreement_signals, closest_wording, leads, text_signals
from askwell.answering.understand import Rewriter
from askwell.answering.weights import CONFLICT_PENALTY, DEFAULT_THRESHOLD, Signals, Weights
from askwell.language.questions import Query, key_terms
from askwell.language.titles import Name, named_share, subject_names
from askwell.language.topics import FRAME_TERMS
from askwell.models import Models
from askwell.pairs.aspects import without_subject
from askwell.records import Entry
from askwell.storage.scope import Scope
from askwell.storage.search import Search
from askwell.text.passages import Passage, best_passage

# Fixed, so that learnt weights reorder the same candidates and their judgements stay good.
_OPENING, _TITLE, _WORDS = 5.7, 2.1, 1.0
_SURE_ODDS = 4.0  # beyond these, the entailment network is no more often right


@dataclass(frozen=True)
class _Found:
    place: int
    entry: Entry
    wording: str
    names: Sequence[Name]
    likeness: Signals
    score: float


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
        vector, found = self._retrieve(query, count, linked)
        masked = [
            without_subject(f.wording, {term for name in f.names for term in name.terms}) for f in found
        ]
        topics = self.models.aspects.predict(masked)
        subjects = [name for f in found for name in f.names]
        reading = read_query(query, vector, subjects, self.rewriter.is_everyday, self.models)
        compared = [self._compare(query, reading, f, f.place == linked) for f in found]

        standing = [
            f.score - CONFLICT_PENALTY * c.signals["conflict"] for f, c in zip(found, compared, strict=True)
        ]
        ahead = leads(standing, [f.entry.title for f in found])
        candidates = []
        for f, candidate, shares, lead in zip(found, compared, topics, ahead, strict=True):
            agreement = agreement_signals(reading, f.names, shares, self.search)
            candidates.append(self._weighed(candidate, {"lead": lead, **agreement, **_network_signals(0, 0)}))
        candidates = _ranked(self._read(reading, _ranked(candidates), read))
        if candidates and candidates[0].conflict:  # however alike, it must not stand before a sure answer
            candidates.sort(key=lambda candidate: candidate.confidence < DEFAULT_THRESHOLD)
        return reading, candidates

    def _retrieve(
        self, query: Query, count: int, linked: int | None
    ) -> tuple[NDArray[np.float32], list[_Found]]:
        """The query's vector, and the entries that are most like it."""
        terms = key_terms(query.text)
        words = self.search.by_words(terms)
        vector = self.models.embed_message(query.text)
        opening, title = self.search.by_vector(vector)
        self.links.raise_cosines(vector, opening, title)
        scores = _OPENING * opening + _TITLE * title + _WORDS * words
        if linked is not None:
            scores[linked] = scores.max() + 1
        found = []
        for place, stored in self.scope.best(self.search, scores, count):
            entry = self.links.with_wordings(stored)
            wording = closest_wording((entry.title, *entry.wordings), terms, self.search)
            names = subject_names(entry.title, entry.synonyms)
            names += subject_names(wording) if wording != entry.title else []
            likeness = {"opening": opening[place], "title": title[place], "words": words[place]}
            found.append(_Found(place, entry, wording, names, likeness, scores[place]))
        return vector, found

    def _compare(self, query: Query, reading: Reading, found: _Found, linked: bool) -> Candidate:
        search, entry = self.search, found.entry
        name_terms, text_terms = search.store.entry_terms(int(search.rows[found.place]))
        # The title's words are all over an answer, so the others say where to look.
        sought = {term: search.rarity(term) for term in reading.question_terms.difference(name_terms)}
        present = {*name_terms, *text_terms, *key_terms(found.wording)}
        conflict = (
            None if linked else find_conflict(query, entry, self.rewriter) or _vague(reading, found.names)
        )
        signals = {
            **found.likeness,
            **text_signals(reading, entry.text, present, len(text_terms)),
            "caution": bool(conflict),
            "conflict": bool(conflict and conflict.firm),
        }
        return Candidate(entry, found.wording, best_passage(entry.text, sought), conflict, linked, signals)

    def _read(self, reading: Reading, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        if not candidates:
            return []
        question, chosen = reading.question, candidates[:count]
        passages = [
            (question, f"{c.wording} {c.entry.text[c.passage.start : c.passage.end]}") for c in chosen
        ]
        titles = [(question, candidate.wording) for candidate in chosen]
        odds = np.column_stack([self.models.judge(passages), self.models.entails(titles)])
        # What was not read can neither overtake what was, nor count as approved.
        unread = [np.minimum(odds.min(axis=0), 0)] * (len(candidates) - len(chosen))
        return [
            self._weighed(candidate, _network_signals(*row))
            for candidate, row in zip(candidates, [*odds, *unread], strict=True)
        ]

    def _weighed(self, candidate: Candidate, more: Signals) -> Candidate:
        signals = {name: float(value) for name, value in {**candidate.signals, **more}.items()}
        score, confidence = self.weights.score(signals), self.weights.confidence(signals)
        return replace(candidate, signals=signals, score=score, confidence=confidence)


def _vague(reading: Reading, names: Sequence[Name]) -> Conflict | None:
    """A question such as "What is the treatment?" is very like many titles, and belongs to none of them."""
    if reading.terms <= FRAME_TERMS and not any(named_share(name, reading.terms) for name in names):
        return Conflict("The message does not say what it is about.", firm=False)
    return None


def _ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (not candidate.linked, -candidate.score))


def _network_signals(relevance: float, entailment: float) -> Signals:
    return {
        "entailment": max(-_SURE_ODDS, min(entailment, _SURE_ODDS)),
        "relevance": relevance,
        "approval": max(relevance, 0),  # a judge that approves says much; one that does not says little
    }
