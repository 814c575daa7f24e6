"""Scores of one ranked list against relevance grades. An item without a grade counts as 0."""

import math
from collections.abc import Mapping, Sequence


def reciprocal_rank(ranked: Sequence[str], grades: Mapping[str, int], relevant_from: int) -> float:
    return next((1 / rank for rank, id in enumerate(ranked, 1) if grades.get(id, 0) >= relevant_from), 0.0)


def ndcg(ranked: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    """Normalised discounted cumulative gain, with the grade itself as the gain, as trec_eval has it."""
    ideal = _gain(sorted(grades.values(), reverse=True)[:depth])
    return _gain([grades.get(id, 0) for id in ranked[:depth]]) / ideal if ideal else 0.0


def _gain(grades: Sequence[int]) -> float:
    return sum(max(grade, 0) / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))
