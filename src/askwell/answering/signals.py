"""The signals that compare a query with an entry without a cross-encoder."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from askwell.answering.reading import Reading
from askwell.library.search import Search
from askwell.pairs.known_names import concepts
from askwell.pairs.subjects import Name, named_share
from askwell.text.questions import key_terms
from askwell.text.topic_words import FRAME_TERMS, TOPIC_TERMS, TOPICS

_LENGTH_THAT_SUFFICES, _OPENING_CHARACTERS = 300, 150
_POINTER = re.compile(
    r"\b(?:these|following) (?:resources|organi[sz]ations|links|websites|pages)\b|\bplease see\b"
    r"|\bfor (?:more )?information\b.{0,80}\b(?:visit|see)\b",
    re.IGNORECASE,
)


def name_covered(name: str, reading: Reading, search: Search) -> float:
    return _share({term: search.rarity(term) ** 2 for term in key_terms(name)}, reading.terms)


def word_signals(reading: Reading, present: Collection[str], length: int) -> dict[str, float]:
    keywords = reading.keywords
    return {
        "message_covered": _share({term: weight**3 for term, weight in keywords.items()}, present),
        "missing": max((weight for term, weight in keywords.items() if term not in present), default=0.0),
        "length": math.log(min(length, _LENGTH_THAT_SUFFICES) + 5),
        "q_covered": _share(
            {t: w**2 for t, w in keywords.items() if t in reading.question_terms and t not in FRAME_TERMS},
            present,
        ),
        "missing2": max(
            (w for t, w in keywords.items() if t not in present and t not in FRAME_TERMS), default=0.0
        ),
        "msg_len": math.log(len(reading.terms) + 1),
    }


def only_points_elsewhere(text: str) -> bool:
    """Whether an entry opens by sending its reader on, as a list of links does."""
    return bool(_POINTER.search(text[:_OPENING_CHARACTERS]))


def entity_signals(
    reading: Reading, names: Sequence[Name], present: Collection[str], search: Search
) -> dict[str, float]:
    own = set().union(*map(concepts, names))
    synonyms = {entity for entity in reading.entities if concepts(entity) & own}
    named = {term for name in names for term in name.terms} | FRAME_TERMS
    share = max(named_share(name, reading.terms, search.rarity) for name in names)
    weights = {entity: weight**3 for entity, weight in reading.entities.items()}
    total = sum(weights.values()) or 1

    def covered(terms: Collection[str]) -> float:
        return (
            sum(
                w * (1 if e in synonyms else named_share(e, terms, search.rarity) ** 2)
                for e, w in weights.items()
            )
            / total
        )

    return {
        "subject": 1.0 if synonyms else share,
        "subject_own": share,
        "subject_main": named_share(names[0], reading.terms, search.rarity),
        "subject_whole": float(bool(synonyms) or share > 0.85),
        "subject_asked": max(named_share(name, reading.question_terms, search.rarity) for name in names),
        "entity": covered(named),
        "entity_mentioned": covered(present),
        "no_entity": float(not weights),
        "kw_subject": _share({t: w**3 for t, w in reading.keywords.items() if t not in FRAME_TERMS}, named),
    }


def topic_signals(
    reading: Reading, topics: NDArray[np.float32], text_terms: Sequence[str]
) -> dict[str, float]:
    counts = Counter(text_terms)
    uses = np.array([sum(counts[term] for term in TOPIC_TERMS[topic]) for topic in TOPICS])
    return {
        "topic": float(np.sqrt(reading.topics * topics).sum()),
        "topic_dot": float(reading.topics @ topics),
        "topic_in_text": float(reading.topics @ (np.minimum(uses, 4) / 4)),
        "overview": float(topics[0]),
        "q_overview": float(reading.topics[0]),
        "q_sure": float(reading.topics.max()),
    }


def _share(weights: Mapping[str, float], present: Collection[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in present) / (sum(weights.values()) or 1)
