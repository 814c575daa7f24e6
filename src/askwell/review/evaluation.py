"""Scoring a library's replies against graded judgements in BEIR's layout."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askwell.answering.notices import in_words
from askwell.answering.pipeline import check_threshold
from askwell.errors import InputError
from askwell.formats.beir import read_judgements
from askwell.library import Library
from askwell.metrics.intervals import Interval, mean_interval
from askwell.metrics.retrieval import ndcg, reciprocal_rank
from askwell.progress import Progress, silent
from askwell.review.scoring import present_tuning
from askwell.storage.store import open_store

DEPTH = 10


@dataclass(frozen=True)
class LibraryScores:
    """Ranking is scored at threshold 0; `coverage` and `precision` at the threshold. Every query counts."""

    queries: int
    relevant_from: int
    """The lowest grade that counts as correct: 2 where grades go beyond 2, and otherwise 1."""
    mean_grade: float
    best_mean_grade: float
    """What a perfect choice of first answers would get."""
    p_at_1: float
    mrr: float
    ndcg: float
    unjudged: float
    """The share of first answers that nobody graded. They count as wrong."""
    coverage: float
    """The share of messages that were answered."""
    precision: float | None
    """The share of those whose first answer is correct."""
    intervals: dict[str, Interval]
    notices: tuple[str, ...] = ()


def evaluate_library(
    library: Library, gold: str | Path, *, threshold: float | None = None, progress: Progress = silent
) -> LibraryScores:
    """Ask the library every judged query of a BEIR folder, and score the replies.

    Args:
        library: A library that holds the judged entries.
        gold: The folder, with `queries.jsonl` and `qrels/`.
        threshold: The one for `coverage` and `precision`, in place of the library's own.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The scores, each with a 95% interval.

    Example:
        >>> print(evaluate_library(Library("clinic.askwell"), "judged/").p_at_1)
    """
    check_threshold(threshold)
    queries, grades = read_judgements(gold)
    with open_store(library.path) as store:
        ids = {stored.id for stored in store.stored()}
    tuning = present_tuning(library)
    limit = tuning.threshold_in_force(threshold)
    judged = {id for by_id in grades.values() for id in by_id}
    if not judged & ids:
        raise InputError(
            f"{library.path} has none of the entries that {gold} judges. "
            f"Index them with: askwell index {gold} --library {library.path}"
        )
    rankings, answered = [], []
    for done, text in enumerate(queries.values(), 1):
        best = library.ask(text, top=DEPTH, threshold=0).answers if text.strip() else ()
        rankings.append([answer.id for answer in best])
        answered.append(bool(best) and best[0].confidence >= limit and not (limit and best[0].caution))
        progress("Asking", done, len(queries))
    missing = len(judged - ids)
    notices = (f"The library lacks {missing:,} of the {len(judged):,} judged entries.",) if missing else ()
    return score_rankings(
        rankings, [grades[query] for query in queries], answered, notices + in_words(tuning.notices)
    )


def lowest_correct_grade(grades: Iterable[Mapping[str, int]]) -> int:
    return 2 if any(grade > 2 for by_id in grades for grade in by_id.values()) else 1


def score_rankings(
    rankings: Sequence[Sequence[str]],
    grades: Sequence[Mapping[str, int]],
    answered: Sequence[bool],
    notices: tuple[str, ...] = (),
) -> LibraryScores:
    best = [max([0, *by_id.values()]) for by_id in grades]
    relevant_from = lowest_correct_grade(grades)
    lists = list(zip(rankings, grades, strict=True))
    first = np.array([max(by_id.get(ranked[0], 0), 0) if ranked else 0 for ranked, by_id in lists])
    correct = first >= relevant_from
    values = {
        "mean_grade": first,
        "p_at_1": correct,
        "mrr": np.array([reciprocal_rank(ranked[:DEPTH], by_id, relevant_from) for ranked, by_id in lists]),
        "ndcg": np.array([ndcg(ranked, by_id, DEPTH) for ranked, by_id in lists]),
        "unjudged": np.array([bool(ranked) and ranked[0] not in by_id for ranked, by_id in lists]),
        "coverage": np.array(answered),
        "precision": correct[np.array(answered)],
    }
    means = {name: float(numbers.mean()) for name, numbers in values.items() if len(numbers)}
    return LibraryScores(
        queries=len(rankings),
        relevant_from=relevant_from,
        best_mean_grade=float(np.mean(best)),
        intervals={name: mean_interval(values[name]) for name in means},
        precision=means.pop("precision", None),
        notices=notices,
        **means,
    )
