"""Step 3: comparing each candidate with the query, for its signals, its caution and its confidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.answering.cautions import find_caution
from askwell.answering.signals import agreement_signals, leads, model_signals, text_signals
from askwell.answering.understand import Message
from askwell.answering.weights import CONFLICT_PENALTY, DEFAULT_THRESHOLD, Signals, Weights
from askwell.language.questions import key_terms
from askwell.models import Models
from askwell.pairs.aspects import without_subject
from askwell.snapshot import Snapshot


def read(
    message: Message,
    analysis: Analysis,
    found: Sequence[Candidate],
    reads: int,
    snapshot: Snapshot,
    weights: Weights,
) -> list[Candidate]:
    """The candidates, best first. The cross-encoders are slow, and read only the best `reads` of them."""
    if not found:
        return []
    compared = [_compare(message, analysis, candidate, snapshot) for candidate in found]
    topics = snapshot.models.topics(
        [without_subject(c.wording, {term for name in c.names for term in name.terms}) for c in compared]
    )
    margins = leads(
        [c.score - CONFLICT_PENALTY * c.signals["conflict"] for c in compared],
        [c.entry.title for c in compared],
    )
    weighed = []
    for candidate, shares, lead in zip(compared, topics, margins, strict=True):
        agreement = agreement_signals(analysis, candidate.names, shares, snapshot.search)
        weighed.append(_weighed(candidate, {"lead": lead, **agreement, **model_signals(0, 0)}, weights))
    ranked = _ranked(_cross_encode(analysis.question, _ranked(weighed), reads, snapshot.models, weights))
    if ranked[0].caution:  # however alike it is, it must not stand before a sure answer
        ranked.sort(key=lambda candidate: candidate.confidence < DEFAULT_THRESHOLD)
    return ranked


def _compare(message: Message, analysis: Analysis, candidate: Candidate, snapshot: Snapshot) -> Candidate:
    """Add all that needs no model: the caution, and the signals of shared words."""
    search, entry = snapshot.search, candidate.entry
    name_terms, text_terms = search.entry_terms(candidate.place)
    # The title's words are all over an answer, so the other words say where to look.
    sought = {term: search.rarity(term) for term in analysis.question_terms.difference(name_terms)}
    candidate = replace(candidate, terms=frozenset([*name_terms, *text_terms, *key_terms(candidate.wording)]))
    caution = None if candidate.linked else find_caution(analysis, candidate, message.corrections, snapshot)
    signals = {
        **candidate.signals,
        **text_signals(analysis, entry.text, candidate.terms, len(text_terms)),
        "caution": bool(caution),
        "conflict": bool(caution and caution.is_conflict),
    }
    return replace(candidate, sought=sought, caution=caution, signals=signals)


def _cross_encode(
    question: str, candidates: Sequence[Candidate], count: int, models: Models, weights: Weights
) -> list[Candidate]:
    chosen, passages = [], []
    for candidate in candidates[:count]:
        passage = candidate.find_passage()
        chosen.append(replace(candidate, passage=passage))
        passages.append(
            (question, f"{candidate.wording} {candidate.entry.text[passage.start : passage.end]}")
        )
    titles = [(question, candidate.wording) for candidate in chosen]
    odds = np.column_stack([models.judge(passages), models.entails(titles)])
    # A candidate that was not read gets the worst odds of those that were, and never positive ones.
    unread = [np.minimum(odds.min(axis=0), 0)] * (len(candidates) - len(chosen))
    return [
        _weighed(candidate, model_signals(*row), weights)
        for candidate, row in zip([*chosen, *candidates[count:]], [*odds, *unread], strict=True)
    ]


def _weighed(candidate: Candidate, more: Signals, weights: Weights) -> Candidate:
    signals = {name: float(value) for name, value in {**candidate.signals, **more}.items()}
    return replace(
        candidate, signals=signals, score=weights.score(signals), confidence=weights.confidence(signals)
    )


def _ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (not candidate.linked, -candidate.score))
