"""What a task's head learns: classes, soft targets, a score, or the order of a question's answers."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from askwell.errors import InputError
from askwell.formats.values import parse_number
from askwell.metrics.calibration import Floats
from askwell.pairs.decoding import rows_by_group
from askwell.pairs.tasks import PairTask, question_of
from askwell.training.pair_data import TaskData
from askwell.training.settings import TrainingSettings

Unit = list[int]
"""The training rows of one loss term: a single pair or, for ranking, all answers to a question."""


class Objective:
    def __init__(self, data: TaskData, settings: TrainingSettings) -> None:
        task, count = data.task, len(data.train)
        if data.teacher:
            shares, scores = data.teacher.probabilities[:count], data.teacher.scores[:count]
        else:
            shares, scores = np.eye(len(task.labels))[task.classes(data.train)], task.relevance(data.train)
        self.head = settings.head
        self.targets = torch.tensor(scores if settings.gives_score else shares, dtype=torch.float32)
        weights = shares @ _class_weights(settings.class_weights, task, shares.sum(axis=0))
        self.weights = torch.tensor(weights / weights.mean(), dtype=torch.float32)
        self.units: list[Unit] = [[row] for row in range(count)]
        if self.head == "ranking":
            questions = rows_by_group(map(question_of, data.train)).values()
            self.units = [rows for rows in questions if np.ptp(scores[rows]) > 0]
            if not self.units:
                raise InputError(
                    f"No question in {data.name} has answers of two grades. Use --head regression."
                )

    def loss(self, outputs: Tensor, units: Sequence[Unit]) -> Tensor:
        """The sum of the units' losses. `outputs` has a row for each of their rows, in order."""
        rows = [row for unit in units for row in unit]
        targets, weights = self.targets[rows].to(outputs.device), self.weights[rows].to(outputs.device)
        if self.head == "ranking":
            sizes = [len(unit) for unit in units]
            questions = zip(torch.split(outputs[:, 0], sizes), torch.split(targets, sizes), strict=True)
            return torch.stack([_pairwise_loss(*question) for question in questions]).sum()
        if self.head == "regression":
            return (weights * (outputs[:, 0] - targets).square()).sum()
        return (weights * functional.cross_entropy(outputs, targets, reduction="none")).sum()


def _pairwise_loss(scores: Tensor, relevance: Tensor) -> Tensor:
    """RankNet's loss (Burges et al. 2005), over every two answers of which the first is the better."""
    is_better = relevance[:, None] > relevance[None]
    return functional.softplus(scores[None] - scores[:, None])[is_better].sum() / is_better.sum().clamp(min=1)


def _class_weights(choice: str | None, task: PairTask, counts: Floats) -> Floats:
    if choice == "balanced":
        return 1 / np.maximum(counts, 1)
    weights = np.ones(len(task.labels))
    for item in choice.split(",") if choice else ():
        label, _, text = item.rpartition("=")
        column, weight = task.column(label.strip()), parse_number(text)
        if column is None or weight is None or weight <= 0:
            raise InputError(
                f"--class-weights has '{item}'. Give 'balanced', or label=weight with a weight above 0 "
                f"and a label from: {', '.join(task.labels)}."
            )
        weights[column] = weight
    return weights
