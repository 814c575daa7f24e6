"""A model's decisions on pairs, and the files that hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from askwell.datasets.mediqa import read_submission, write_submission
from askwell.datasets.pairs import ID_COLUMNS, LABEL_COLUMNS, QUESTION_COLUMNS, number_in, rank_in
from askwell.errors import InputError
from askwell.formats.tables import read_table
from askwell.notices import Notify, log_notice
from askwell.pairs.decoding import Rule, check_rule, decode_groups, rows_by_group
from askwell.pairs.models import Outputs, PairModel, texts_of
from askwell.pairs.tasks import PairTask, group_of, meaning, question_of
from askwell.progress import Progress, silent
from askwell.records import Pair

_PAIRS_BETWEEN_REPORTS = 256


@dataclass(frozen=True)
class Prediction(Pair):
    """A pair with the model's label. An answer also has the model's score and its rank for the question."""

    probabilities: Mapping[str, float] = field(default_factory=dict)


def predict_pairs(
    model: PairModel, pairs: Sequence[Pair], *, groups: Rule | None = None, progress: Progress = silent
) -> list[Prediction]:
    """Label pairs with a model, and rank the answers to each question.

    Args:
        model: A model from `load_pair_model`.
        pairs: The pairs. Any labels that they have are ignored.
        groups: A rule that labels each group as a whole: "paper" (Zhu et al. 2019), or "assignment", which
            gives each label to one pair. Both exploit how a data set was built, and do harm on other data.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        A copy of each pair, in order, with the model's `label` and `probabilities`. Answers also get a
        `score` and a `rank`.

    Raises:
        InputError: The rule "paper" is used with labels that are not about entailment.

    Example:
        >>> pairs = [askwell.Pair("She has a fever.", "She has no fever.")]
        >>> askwell.predict_pairs(askwell.load_pair_model("nli"), pairs)[0].label
        'contradiction'
    """
    if groups:
        check_rule(model.task, groups)
    outputs = run_model(model, pairs, progress)
    return decide(outputs, pairs, model.task, groups, model.group_threshold)


def run_model(model: PairModel, pairs: Sequence[Pair], progress: Progress = silent) -> Outputs:
    parts = []
    done: list[int] = []
    for rows in batches(pairs):
        progress("Predicting", len(done), len(pairs))
        parts.append(model.run(texts_of([pairs[row] for row in rows])))
        done += rows
    progress("Predicting", len(pairs), len(pairs))
    places = np.argsort(done)
    return Outputs(
        np.vstack([part.probabilities for part in parts])[places],
        np.concatenate([part.scores for part in parts])[places],
    )


def batches(pairs: Sequence[Pair]) -> list[list[int]]:
    """The rows, a few hundred at a time. A question's answers stay together: a model may compare them."""
    found: list[list[int]] = [[]]
    for rows in rows_by_group(pair.first for pair in pairs).values():
        if len(found[-1]) >= _PAIRS_BETWEEN_REPORTS:
            found.append([])
        found[-1] += rows
    return [sorted(rows) for rows in found]


def decide(
    outputs: Outputs, pairs: Sequence[Pair], task: PairTask, rule: Rule | None = None, threshold: float = 0.5
) -> list[Prediction]:
    probabilities = outputs.probabilities
    classes = probabilities.argmax(axis=1)
    if rule:
        classes = decode_groups(probabilities, [group_of(pair) for pair in pairs], task, rule, threshold)
    predictions = [
        Prediction(
            pair.first,
            pair.second,
            task.labels[chosen],
            pair.id,
            pair.group,
            origin=pair.origin,
            probabilities=dict(zip(task.labels, row, strict=True)),
        )
        for pair, chosen, row in zip(pairs, classes, probabilities.tolist(), strict=True)
    ]
    if task.kind == "graded" or (task.kind == "binary" and not rule and _are_answers(pairs)):
        for rows in rows_by_group(map(question_of, pairs)).values():
            # Accepted answers come first even where another member of an ensemble gave the scores.
            for rank, row in enumerate(
                sorted(rows, key=lambda row: (-classes[row], -outputs.scores[row])), 1
            ):
                predictions[row] = replace(predictions[row], score=float(outputs.scores[row]), rank=rank)
    return predictions


def _are_answers(pairs: Sequence[Pair]) -> bool:
    """Whether each group is the id of one question, and not a patient or a claim."""
    has_ids = all(pair.group and pair.group != pair.second for pair in pairs)
    return has_ids and len(set(map(question_of, pairs))) == len({pair.group for pair in pairs})


def prediction_rows(predictions: Sequence[Prediction]) -> list[dict[str, object]]:
    """The rows of the default output. They have no column that would be empty throughout."""
    rows: list[dict[str, object]] = [
        {
            "id": p.id,
            "group": p.group,
            "label": p.label,
            "confidence": round(p.probabilities[str(p.label)], 6),
            "score": None if p.score is None else round(p.score, 6),
            "rank": p.rank,
            **{f"p_{label}": round(value, 6) for label, value in p.probabilities.items()},
            "first": p.first,
            "second": p.second,
        }
        for p in predictions
    ]
    used = {column for row in rows for column, value in row.items() if value is not None}
    return [{column: value for column, value in row.items() if column in used} for row in rows]


def write_mediqa(path: str | Path, predictions: Sequence[Prediction], task: PairTask) -> None:
    """Write a submission. Pairs and questions without an id are numbered from 1."""
    check_mediqa(task)
    names = ["0", "1"] if len(task.labels) == 2 else [meaning(label) for label in task.labels]
    rows = [
        [p.id or str(row), names[task.labels.index(str(p.label))]] for row, p in enumerate(predictions, 1)
    ]
    if any(p.rank for p in predictions):
        questions = rows_by_group(map(question_of, predictions))
        rows = [
            [question_id or str(number), *rows[row]]
            for number, ((question_id, _), answers) in enumerate(questions.items(), 1)
            for row in sorted(answers, key=lambda row: predictions[row].rank or 0)
        ]
    write_submission(path, rows)


def check_mediqa(task: PairTask) -> None:
    if task.kind == "classes":
        raise InputError(
            f"MEDIQA has no task with the labels {', '.join(task.labels)}. Drop --format mediqa."
        )


def read_predictions(path: str | Path, *, notify: Notify = log_notice) -> list[Pair]:
    """The rows of a MEDIQA submission, or of a table with a label and perhaps an id, a score and a rank."""
    if (submission := read_submission(path)) is not None:
        return submission
    names = ("prediction", "predicted", "predicted_label", "predictions", "pred", "y_pred", *LABEL_COLUMNS)
    table = read_table(path, expect=[*names, *ID_COLUMNS])
    for skipped in table.skipped:
        notify(f"Left out {skipped.where}: {skipped.reason}.")
    label = table.find(names) or table.require(["label"])
    if others := [name for name in dict.fromkeys(table.find([n]) for n in names) if name and name != label]:
        notify(
            f"Scoring the column '{label}' of {table.name}, not {' or '.join(map(repr, others))}. "
            "To score another, name it 'prediction'."
        )
    identity, group = table.find(ID_COLUMNS), table.find(QUESTION_COLUMNS)
    first, second = table.find(["first"]), table.find(["second"])
    score, rank = table.find(["score"]), table.find(["rank"])
    return [
        Pair(
            row[first],
            row[second],
            row[label] or None,
            row[identity] or None,
            row[group] or None,
            number_in(row, score),
            rank_in(row, rank),
            row.where,
        )
        for row in table.rows
    ]
