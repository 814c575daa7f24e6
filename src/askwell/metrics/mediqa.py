"""The ranking scores of MEDIQA 2019's answer task, for one question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from statistics import correlation


@dataclass(frozen=True)
class QuestionScores:
    """Both correlations are NaN for a question with fewer than two true positives."""

    reciprocal_rank: float
    spearman: float
    spearman_official: float


def score_question(
    submitted: Sequence[tuple[str, bool]], good: Sequence[str], merit: Mapping[str, float] | None = None
) -> QuestionScores:
    """Score answer ids with their predicted labels, in submitted order, against the good ids, best first.

    Good answers of equal `merit` tie in the true correlation, which is NaN if all do.
    """
    found = [answer for answer, accepted in submitted if accepted and answer in good]
    # Rejected answers keep their places in the ranking, so they lower the reciprocal rank.
    places = [answer for answer, _ in submitted]
    reciprocal_rank = 1 / (places.index(found[0]) + 1) if found else 0.0
    ideal = [answer for answer in good if answer in found]
    # The organisers' script correlates the two lists of ids as strings, so it ranks them by their spelling.
    alphabet = sorted(found)
    levels = [-merit[answer] if merit else ideal.index(answer) for answer in found]
    return QuestionScores(
        reciprocal_rank,
        _spearman(range(len(found)), levels),
        _spearman([alphabet.index(answer) for answer in found], [alphabet.index(answer) for answer in ideal]),
    )


def _spearman(ranks: Sequence[int], values: Sequence[float]) -> float:
    if len(set(values)) < 2:
        return nan
    ordered = sorted(values)
    return correlation(ranks, [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values])
