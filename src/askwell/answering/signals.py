"""The signals: the numbers that compare a query with an entry. docs/answering.md lists them."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from askwell.answering.analysis import Analysis
from askwell.answering.weights import Signals
from askwell.language.known_names import concept_ids
from askwell.language.questions import key_terms
from askwell.language.titles import Name, named_share
from askwell.language.topics import TOPICS
from askwell.storage.search import Search

_LENGTH_THAT_SUFFICES = 300
_LEAD_THAT_SUFFICES = 2.0
# Beyond these log-odds the entailment model is no more often right.
_MOST_ENTAILMENT = 4.0
_POINTER = re.compile(
    r"[^.!]{0,100}\b(?:(?:these|following) (?:resources|organi[sz]ations|links|websites|pages)\b"
    r"|for (?:more )?information\b[^.]{0,80}\b(?:visit|see)\b)",
    re.IGNORECASE,
)


def text_signals(analysis: Analysis, text: str, present: Collection[str], length: int) -> Signals:
    """`present` has all the entry's terms, and `length` counts those of its text."""
    keywords = analysis.keywords
    return {
        "message_covered": covered_share({term: weight**3 for term, weight in keywords.items()}, present),
        "missing": max((weight for term, weight in keywords.items() if term not in present), default=0.0),
        "length": math.log(min(length, _LENGTH_THAT_SUFFICES) + 5),
        # A list of places to go is no answer, unless the question is where to go.
        "pointer": 1 - analysis.topics[TOPICS.index("providers")] if _POINTER.match(text) else 0,
    }


def agreement_signals(
    analysis: Analysis, names: Sequence[Name], topics: NDArray[np.float32], search: Search
) -> Signals:
    """How far the query agrees with an entry, given its subject's `names` and its title's `topics`."""
    own = set().union(*map(concept_ids, names))
    named, asked = (
        max(named_share(name, terms, search.rarity) for name in names)
        for terms in (analysis.terms, analysis.question_terms)
    )
    topic = float(np.sqrt(analysis.topics * topics).sum())  # the Bhattacharyya coefficient
    return {
        "has_entity": bool(analysis.entities),
        "subject": 1.0 if any(concept_ids(entity) & own for entity in analysis.entities) else named,
        "topic": topic,
        "overview": float(topics[TOPICS.index("overview")]),
        # A shared name raises every cosine, and so hides that something else was asked.
        "other_topic": asked * (1 - topic),
    }


def model_signals(relevance: float, entailment: float) -> Signals:
    """From the log-odds of the two cross-encoders."""
    return {
        "entailment": max(-_MOST_ENTAILMENT, min(entailment, _MOST_ENTAILMENT)),
        "relevance": relevance,
        "approval": max(relevance, 0),  # a positive score says much more than a negative one
    }


def leads(scores: Sequence[float], titles: Sequence[str]) -> list[float]:
    """How far each score is ahead of its best rival's. An entry with the same title is no rival."""
    keys = [set(key_terms(title)) for title in titles]
    found = []
    for score, key in zip(scores, keys, strict=True):
        rivals = [other for other, other_key in zip(scores, keys, strict=True) if other_key != key]
        lead = score - max(rivals) if rivals else _LEAD_THAT_SUFFICES / 2
        found.append(max(-_LEAD_THAT_SUFFICES, min(lead, _LEAD_THAT_SUFFICES)))
    return found


def covered_share(weights: Mapping[str, float], present: Collection[str]) -> float:
    """The share of the terms' weight that is `present`."""
    return sum(weight for term, weight in weights.items() if term in present) / (sum(weights.values()) or 1)
