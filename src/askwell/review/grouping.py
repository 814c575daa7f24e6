"""Grouping questions by meaning."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from askwell.language.questions import find_questions, remove_clutter, whole_query
from askwell.models import Models
from askwell.text.words import split_words

# Chosen on benchmarks/queue_questions.jsonl.
SAME_MEANING, _TOPIC_SHARE = 0.63, 0.13
_LETTERED = ("vitamin", "hepatitis", "hep", "strep", "type", "group")


def meaning_vector(message: str, models: Models) -> NDArray[np.float32]:
    """A vector of length 1. The encoder's alone puts the causes of gout too near to its treatment."""
    query = whole_query(find_questions(remove_clutter(message)))
    text = models.embed_message(query.text)
    topic = models.topics([query.question])[0]
    return np.concatenate([text * np.sqrt(1 - _TOPIC_SHARE), np.sqrt(topic * _TOPIC_SHARE)], dtype=np.float32)


def group_by_meaning(questions: Sequence[str], vectors: NDArray[np.float32]) -> list[list[int]]:
    """The places of each group's questions, in order: average linkage, by nearest-neighbour chains."""
    if not questions:
        return []
    cosines = vectors @ vectors.T
    # Rounding may leave the product lopsided, and a chain could then go round for ever.
    near = np.where(_kept_apart(questions), -np.inf, np.maximum(cosines, cosines.T))
    groups = {place: [place] for place in range(len(questions))}
    chain = list(groups)
    while chain:
        one = chain[-1]
        other = int(near[one].argmax())
        if near[one, other] < SAME_MEANING:
            chain.pop()
        elif near[other].max() > near[other, one]:
            chain.append(other)
        else:
            sizes = len(groups[one]), len(groups[other])
            near[one] = near[:, one] = np.average(near[[one, other]], axis=0, weights=sizes)
            near[other] = near[:, other] = -np.inf
            groups[one] += groups.pop(other)
    return sorted(map(sorted, groups.values()))


def _kept_apart(questions: Sequence[str]) -> NDArray[np.bool_]:
    """Which pairs differ in what a vector hardly sees, as "type 1" and "type 2" do. None joins itself."""
    kinds = [dict(pair for pair in pairwise(split_words(q)) if len(pair[1]) == 1) for q in questions]
    apart = np.eye(len(questions), dtype=bool)
    for word in _LETTERED:
        letters = np.array([ord(kind.get(word, "\0")) for kind in kinds])
        apart |= (letters[:, None] != letters) & np.outer(letters > 0, letters > 0)
    return apart
