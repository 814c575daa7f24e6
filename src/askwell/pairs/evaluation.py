"""Predictions against gold labels, with MEDIQA 2019's metrics, plus intervals and an error analysis."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell.datasets.mediqa import read_submission
from askwell.datasets.pairs import USUAL_COLUMNS, PairColumns, PairSource, read_pairs, rename_labels
from askwell.errors import InputError
from askwell.metrics import classification
from askwell.metrics.intervals import Interval, bootstrap, mean_interval
from askwell.metrics.mediqa import score_question
from askwell.notices import Notify, log_notice
from askwell.pairs.decoding import rows_by_group
from askwell.pairs.predictions import read_predictions
from askwell.pairs.tasks import (
    CONTRADICTION,
    NEUTRAL,
    Kind,
    PairTask,
    group_of,
    infer_task,
    meaning,
    question_of,
    task_of_model,
)
from askwell.records import Pair

RANKING_METRICS = ("mrr", "spearman", "spearman_official")
METRICS = ("accuracy", "macro_f1", "precision", *RANKING_METRICS)

_NONE = -1


@dataclass(frozen=True)
class Mistake:
    where: str
    id: str | None
    gold: str
    predicted: str | None
    first: str
    second: str


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Scores are fractions. One that the task lacks, or that no question defines, is None."""

    task: Kind
    labels: tuple[str, ...]
    good_from: float | None
    """The lowest grade that counted as a good answer."""
    pairs: int
    missing: int
    """Gold pairs without a prediction. They count as wrong."""
    accuracy: float
    majority_baseline: float
    macro_f1: float
    precision: float | None = None
    mrr: float | None = None
    spearman: float | None = None
    spearman_official: float | None = None
    questions: int | None = None
    spearman_questions: int | None = None
    """The questions with two or more true positives: only they have a correlation."""
    recall: dict[str, float | None]
    confusion: list[list[int]]
    """Rows are gold labels, and columns are predicted labels."""
    intervals: dict[str, Interval] = field(default_factory=dict)
    """95% bootstrap intervals that resample whole groups."""
    mistakes: list[Mistake] = field(default_factory=list, repr=False)

    def scores(self) -> dict[str, float]:
        return {name: value for name in METRICS if (value := getattr(self, name)) is not None}


def evaluate_pairs(
    predictions: str | Path | Sequence[Pair],
    gold: PairSource,
    *,
    columns: PairColumns = USUAL_COLUMNS,
    task: Kind | None = None,
    good_from: float | None = None,
    notify: Notify = log_notice,
) -> Evaluation:
    """Score predictions against gold labels, with 95% bootstrap intervals.

    Rows match by id where both sides have ids, and else by position.

    Args:
        predictions: The result of `predict_pairs`, a table of predictions, or a MEDIQA submission.
        gold: Labelled pairs, as `read_pairs` takes them, or a gold file of MEDIQA.
        columns: The names of a table's columns and labels, where they are not the usual ones.
        task: "binary", "inference", "graded" or "classes". By default it is inferred from the labels.
        good_from: For graded answers, the lowest grade that counts as good.
        notify: Called with each notice, as a line of text. By default notices go to the logger "askwell".

    Returns:
        Accuracy, macro F1, the confusion matrix and the mistakes; for graded answers also MRR and
        Spearman's correlation. A gold pair without a prediction counts as wrong.

    Raises:
        InputError: The predictions cannot be matched to the gold pairs, or have other labels.

    Example:
        >>> gold = [askwell.Pair("a", "b", "true"), askwell.Pair("a", "c", "false")]
        >>> predicted = [askwell.Pair("a", "b", "true"), askwell.Pair("a", "c", "true")]
        >>> askwell.evaluate_pairs(predicted, gold).accuracy
        0.5
    """
    if isinstance(predictions, str | Path):
        predictions = read_predictions(predictions, notify=notify)
    official = read_submission(gold) if isinstance(gold, str | Path) else None
    truth = official or read_pairs(gold, columns=replace(columns, rename_labels=None), notify=notify)
    if not truth:
        raise InputError("There are no gold pairs. Give a file with labels.")
    # Both sides are renamed at once, since a label to rename may occur on only one side.
    renamed = rename_labels([*predictions, *([] if official else truth)], columns, notify)
    predicted, truth = renamed[: len(predictions)], official or renamed[len(predictions) :]
    if official and official[0].rank:
        chosen = PairTask("graded", ("0", "1"))
    else:
        chosen = _widen(infer_task(truth, task, good_from), predicted)
    matched = _match(_ranked(predicted), truth, chosen, notify)
    return score_predictions(matched, truth, chosen, intervals=True)


def score_predictions(
    predicted: Sequence[Pair | None], gold: Sequence[Pair], task: PairTask, *, intervals: bool = False
) -> Evaluation:
    """Score predictions that are aligned with `gold` by position. None is a missing prediction."""
    truth = task.classes(gold)
    guesses = np.array([_predicted_class(pair, task) for pair in predicted], dtype=np.intp)
    count = partial(classification.confusion_matrix, classes=len(task.labels))
    confusion = count(truth, guesses)
    statistics = {"accuracy": classification.accuracy, "macro_f1": classification.macro_f1}
    if task.kind in ("binary", "graded"):
        statistics["precision"] = classification.precision

    def interval(statistic: Callable[[NDArray[np.intp]], float]) -> Interval:
        return bootstrap(lambda rows: statistic(count(truth[rows], guesses[rows])), list(map(group_of, gold)))

    evaluation = Evaluation(
        task=task.kind,
        labels=task.labels,
        good_from=task.good_from,
        pairs=len(gold),
        missing=int(confusion[:, -1].sum()),
        accuracy=classification.accuracy(confusion),
        majority_baseline=float(confusion.sum(axis=1).max() / len(gold)),
        macro_f1=classification.macro_f1(confusion),
        precision=classification.precision(confusion) if "precision" in statistics else None,
        recall=dict(zip(task.labels, classification.recalls(confusion), strict=True)),
        confusion=confusion[:, :-1].tolist(),
        intervals={name: interval(statistic) for name, statistic in statistics.items() if intervals},
        mistakes=[
            Mistake(
                p.origin,
                p.id,
                task.labels[true],
                None if guess < 0 else task.labels[guess],
                p.first,
                p.second,
            )
            for p, true, guess in zip(gold, truth, guesses, strict=True)
            if true != guess
        ],
    )
    if task.kind != "graded":
        return evaluation
    return _with_ranking(evaluation, _score_questions(predicted, guesses, gold, task), intervals)


def _score_questions(
    predicted: Sequence[Pair | None], guesses: NDArray[np.intp], gold: Sequence[Pair], task: PairTask
) -> NDArray[np.float64]:
    """A row a question, and a column for each of `RANKING_METRICS`."""
    truth, relevance = task.classes(gold), task.relevance(gold)
    names = [pair.id or str(row + 1) for row, pair in enumerate(gold)]
    places = {row: p.rank or 0 for row, p in enumerate(predicted) if p}
    scores = []
    for rows in rows_by_group(map(question_of, gold)).values():
        submitted = sorted((row for row in rows if row in places), key=places.__getitem__)
        merit = {row: -(gold[row].rank or -relevance[row]) for row in rows if truth[row]}
        good = sorted(merit, key=lambda row: -merit[row])
        question = score_question(
            [(names[row], guesses[row] == 1) for row in submitted],
            [names[row] for row in good],
            {names[row]: merit[row] for row in good},
        )
        scores.append(astuple(question))
    return np.array(scores)


def _with_ranking(evaluation: Evaluation, by_question: NDArray[np.float64], intervals: bool) -> Evaluation:
    defined = {
        name: values[~np.isnan(values)] for name, values in zip(RANKING_METRICS, by_question.T, strict=True)
    }
    means = {name: float(values.mean()) for name, values in defined.items() if len(values)}
    return replace(
        evaluation,
        mrr=means["mrr"],
        spearman=means.get("spearman"),
        spearman_official=means.get("spearman_official"),
        questions=len(by_question),
        spearman_questions=len(defined["spearman"]),
        intervals=evaluation.intervals | {name: mean_interval(defined[name]) for name in means if intervals},
    )


def _predicted_class(prediction: Pair | None, task: PairTask) -> int:
    if prediction is None or prediction.label is None:
        return _NONE
    column = task.column(prediction.label)
    if (
        column is None
        and task.kind in ("binary", "graded")
        and meaning(prediction.label) in (NEUTRAL, CONTRADICTION)
    ):
        return 0  # a three-way model on a binary task
    if column is None:
        raise InputError(
            f"{prediction.origin} predicts '{prediction.label}', but the gold labels are "
            f"{', '.join(task.labels)}. Check that the files belong together, or give --rename-labels."
        )
    return column


def _widen(task: PairTask, predicted: Sequence[Pair]) -> PairTask:
    """A small gold file may lack one of the task's labels, which the predictions then supply."""
    lacking = {meaning(p.label): p.label for p in predicted if p.label and task.column(p.label) is None}
    if task.kind == "graded" or not lacking:
        return task
    wider = task_of_model([*task.labels, *lacking.values()])
    return wider if wider and wider.kind != "classes" else task


def _ranked(predicted: Sequence[Pair]) -> list[Pair]:
    """Rank by given rank, then score, then file order. Ties broken by the gold's order would leak it."""
    order = sorted(range(len(predicted)), key=lambda r: (predicted[r].rank or 0, -(predicted[r].score or 0)))
    ranks = {row: rank for rank, row in enumerate(order, 1)}
    return [replace(pair, rank=ranks[row]) for row, pair in enumerate(predicted)]


def _match(
    predicted: Sequence[Pair], gold: Sequence[Pair], task: PairTask, notify: Notify
) -> list[Pair | None]:
    """The prediction for each gold pair."""
    if task.kind == "graded" and all(p.group for p in predicted) and not any(p.group for p in gold):
        # A submission numbers the questions that have no id.
        numbers = {text: str(n) for n, text in enumerate(dict.fromkeys(p.first for p in gold), 1)}
        if {p.group for p in predicted} <= set(numbers.values()):
            gold = [replace(pair, group=numbers[pair.first]) for pair in gold]
    with_question = all(pair.group for pair in (*predicted, *gold)) and (
        task.kind == "graded" or len({pair.id for pair in gold}) < len(gold)
    )

    def key(pair: Pair) -> tuple[str | None, str | None]:
        return pair.group if with_question else None, pair.id

    if not any(pair.id for pair in gold) and _are_row_numbers(predicted, len(gold)):
        by_number = {pair.id: pair for pair in predicted}
        return [by_number[str(row + 1)] for row in range(len(gold))]
    wanted = set(map(key, gold))
    if len(wanted) < len(gold) or not all(pair.id for pair in (*predicted, *gold)):
        if len(predicted) != len(gold):
            raise InputError(
                f"There are {len(predicted):,} predictions for {len(gold):,} gold pairs. "
                "Without a unique id on every row they match by position, so give one for each."
            )
        _require_same_texts(predicted, gold)
        return list(predicted)
    by_key = {key(pair): pair for pair in reversed(predicted)}
    if not wanted & by_key.keys():
        raise InputError("No prediction has the id of a gold pair. Check that the files belong together.")
    if repeated := len(predicted) - len(by_key):
        notify(f"{repeated:,} predictions repeat an id. The first of each counts.")
    if unknown := len(by_key.keys() - wanted):
        notify(f"{unknown:,} predictions have an id that the gold lacks. They are not scored.")
    return [by_key.get(key(pair)) for pair in gold]


def _require_same_texts(predicted: Sequence[Pair], gold: Sequence[Pair]) -> None:
    for ours, theirs in zip(predicted, gold, strict=True):
        for one, other in ((ours.first, theirs.first), (ours.second, theirs.second)):
            if one and other and one.split() != other.split():
                raise InputError(
                    f"{ours.origin} and {theirs.origin} hold different texts. "
                    "Rows without ids match by position, so keep both files in one order."
                )


def _are_row_numbers(predicted: Sequence[Pair], rows: int) -> bool:
    """Whether the ids are those that a submission gives to pairs without any."""
    return len(predicted) == rows and {pair.id for pair in predicted} == set(map(str, range(1, rows + 1)))
