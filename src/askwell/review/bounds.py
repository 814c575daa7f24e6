"""Which thresholds are proven to reach a precision, by exact binomial tests in a fixed order.

This is Learn then Test (Angelopoulos et al. 2021) with the fallback procedure (Wiens 2003). Thresholds are
tested from high to low. One that passes hands its share of the risk on to the next, and one that fails loses
it. The risk is spread over a few fixed starts, as the highest thresholds often have too few answers to pass.
"""

import math
from collections.abc import Mapping

import numpy as np

THRESHOLDS = tuple(step / 100 for step in range(99, 0, -1))
_STARTS = (0.95, 0.9, 0.8, 0.7, 0.5)
_MOST_GROWTH = 100

Counts = Mapping[float, tuple[int, int]]
"""For each of `THRESHOLDS`: how many questions are answered, and how many of those rightly."""


def chance_of_at_least(right: int, answered: int, precision: float) -> float:
    """The chance of `right` or more right answers, if the true precision were just `precision`."""
    wrong = np.arange(answered - right + 1)
    log_ways = np.cumsum(np.append(0, np.log((answered - wrong[:-1]) / wrong[1:])))
    logs = log_ways + wrong * math.log1p(-precision) + (answered - wrong) * math.log(precision)
    return min(1.0, float(np.exp(logs).sum()))


def lower_bound(right: int, answered: int, confidence: float) -> float:
    """The one-sided Clopper-Pearson bound."""
    low, high = 0.0, 1.0
    for _ in range(24):
        middle = (low + high) / 2
        too_low = chance_of_at_least(right, answered, middle) <= 1 - confidence
        low, high = (middle, high) if too_low else (low, middle)
    return low


def proven_thresholds(counts: Counts, precision: float, confidence: float) -> list[float]:
    """High to low. The chance that any of them falls short of `precision` is at most 1 - `confidence`."""
    proven, risk = [], 0.0
    for threshold in THRESHOLDS:
        risk += (1 - confidence) / len(_STARTS) if threshold in _STARTS else 0
        answered, right = counts[threshold]
        if risk and chance_of_at_least(right, answered, precision) <= risk:
            proven.append(threshold)
        else:
            risk = 0.0
    return proven


def best_proven_precision(counts: Counts, confidence: float) -> float | None:
    """The highest precision, in whole hundredths, that some threshold would pass."""
    return next((p for p in THRESHOLDS if proven_thresholds(counts, p, confidence)), None)


def fewest_answers(precision: float, confidence: float) -> int:
    """How many answers it takes to prove `precision` if none of them is wrong."""
    return math.ceil(math.log((1 - confidence) / len(_STARTS), precision))


def questions_needed(counts: Counts, questions: int, precision: float, confidence: float) -> int | None:
    """About how many questions in all would prove `precision`, if the rest went as these did."""
    total = questions
    while total < _MOST_GROWTH * max(questions, 100):
        total += max(1, total // 50)
        grown = {}
        for threshold, (answered, right) in counts.items():
            more = answered * total // questions
            grown[threshold] = (more, more * right // max(answered, 1))
        if proven_thresholds(grown, precision, confidence):
            return total
    return None
