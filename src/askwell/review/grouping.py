"""Grouping questions by meaning."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from askwell.language.amounts import Amount
from askwell.language.differences import Difference, differences
from askwell.language.opposites import DECISIVE
from askwell.language.patients import Patient
from askwell.language.questions import find_questions, remove_clutter, whole_query
from askwell.language.statements import Statement
from askwell.language.vocabulary import Vocabulary
from askwell.models import Models

# Chosen on benchmarks/queue_questions.jsonl.
SAME_MEANING, _TOPIC_SHARE = 0.63, 0.13


def meaning_vector(message: str, models: Models) -> NDArray[np.float32]:
    """A vector of length 1. The encoder's alone puts the causes of gout too near to its treatment."""
    query = whole_query(find_questions(remove_clutter(message)))
    text = models.embed_message(query.text)
    topic = models.topics([query.question])[0]
    return np.concatenate([text * np.sqrt(1 - _TOPIC_SHARE), np.sqrt(topic * _TOPIC_SHARE)], dtype=np.float32)


def group_by_meaning(
    questions: Sequence[str], vectors: NDArray[np.float32], vocabulary: Vocabulary | None = None
) -> list[list[int]]:
    """The places of each group's questions, in order: average linkage, by nearest-neighbour chains."""
    if not questions:
        return []
    cosines = vectors @ vectors.T
    # Rounding may leave the product lopsided, and a chain could then go round for ever.
    near = np.maximum(cosines, cosines.T)
    np.fill_diagonal(near, -np.inf)
    statements = [Statement(question, vocabulary) for question in questions]
    # Questions that say the same things need to be compared with others only once.
    distinct = [{_gist(statement): statement} for statement in statements]
    groups = {place: [place] for place in range(len(questions))}
    chain = list(groups)
    while chain:
        one = chain[-1]
        other = int(near[one].argmax())
        if near[one, other] < SAME_MEANING:
            chain.pop()
        elif near[other].max() > near[other, one]:
            chain.append(other)
        elif any(_differ(a, b) for a in distinct[one].values() for b in distinct[other].values()):
            near[one, other] = near[other, one] = -np.inf
        else:
            distinct[one] |= distinct[other]
            sizes = len(groups[one]), len(groups[other])
            near[one] = near[:, one] = np.average(near[[one, other]], axis=0, weights=sizes)
            near[other] = near[:, other] = -np.inf
            groups[one] += groups.pop(other)
    return sorted(map(sorted, groups.values()))


def _differ(one: Statement, other: Statement) -> bool:
    """Whether two questions need different answers, however near their vectors lie."""
    return any(
        _matters(found)
        for pair in ((one, other), (other, one))
        for found in differences(*pair, ("name", "patient", "amount", "opposite"))
    )


def _matters(difference: Difference) -> bool:
    part, is_contrary = difference.part, difference.relation == "contrary"
    if isinstance(part, Patient):
        return part.is_stated_or_child and (is_contrary or part.is_child or part.group == "animals")
    if isinstance(part, Amount):
        return part.is_dose or (is_contrary and part.kind == "every")
    if difference.group in ("medicine", "patient"):
        return difference.relation != "implied"
    return is_contrary and difference.group in {"procedure", "condition", "label", *DECISIVE}


def _gist(question: Statement) -> Hashable:
    return (
        frozenset((concept, question.rules_out(name)) for concept, name in question.concepts.items()),
        frozenset((p.group, p.youngest, p.oldest, p.assumed) for p in question.patients),
        frozenset((amount.kind, amount.size) for amount in question.amounts),
        frozenset(meaning for group in DECISIVE for meaning in question.meanings(group)),
    )
