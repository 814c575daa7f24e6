"""Several pair models as one (sections 5 and 7 of Zhu et al. 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from askwell.errors import ModelError
from askwell.metrics.calibration import Floats
from askwell.pairs.models import LogitCalibration, Outputs, PairModel, Texts, positive
from askwell.pairs.tasks import PairTask

Method = Literal["mean", "mean-score", "max-score", "combined"]


def shared_task(names: Sequence[str], tasks: Sequence[PairTask]) -> PairTask:
    """The first model's task, provided that the labels of all the others mean the same."""
    for name, task in zip(names, tasks, strict=True):
        if tasks[0].order_of(task.labels) is None:
            raise ModelError(
                f"The labels of {name} ({', '.join(task.labels)}) differ from those of {names[0]} "
                f"({', '.join(tasks[0].labels)}). Combine only models of one task."
            )
        if len({tasks[0].good_from, task.good_from} - {None}) > 1:
            raise ModelError(
                f"{name} calls grades from {task.good_from:g} good, and {names[0]} from "
                f"{tasks[0].good_from:g}. Train them with the same --good-from."
            )
    return tasks[0]


def aligned(outputs: Outputs, own: PairTask, task: PairTask) -> Outputs:
    """A model's outputs with the columns in the order of `task`."""
    return Outputs(outputs.probabilities[:, task.order_of(own.labels) or []], outputs.scores)


@dataclass
class Ensemble(PairModel):
    members: Sequence[PairModel]
    task: PairTask
    method: Method = "mean"
    regressions: Sequence[bool] = ()
    """Which members give a score and not classes. "combined" ranks by these and labels by the others."""
    calibration: LogitCalibration | None = None
    """Without one, the probabilities are the plain mean of the members'."""
    group_threshold: float = 0.5

    def run(self, pairs: Texts) -> Outputs:
        return self.calibrate(self.combine(pairs))

    def count_cut(self, pairs: Texts) -> int:
        return max(member.count_cut(pairs) for member in self.members)

    def combine(self, pairs: Texts) -> Outputs:
        """The outputs before the ensemble's own calibration."""
        outputs = [aligned(member.run(pairs), member.task, self.task) for member in self.members]
        probabilities = np.array([output.probabilities for output in outputs])
        scores = np.array([output.scores for output in outputs])
        if self.method == "combined":
            ranks = np.array(self.regressions)
            return Outputs(probabilities[~ranks].mean(axis=0), scores[ranks].mean(axis=0))
        mean = probabilities.mean(axis=0)
        if self.method == "mean":
            return Outputs(mean, positive(mean, self.task))
        return Outputs(mean, scores.max(axis=0) if self.method == "max-score" else scores.mean(axis=0))

    def logits(self, combined: Outputs) -> Floats:
        """What the calibration is fitted to and applied to."""
        if self.method in ("mean-score", "max-score"):
            return combined.scores[:, None]
        return np.log(np.maximum(combined.probabilities, 1e-300))

    def calibrate(self, combined: Outputs) -> Outputs:
        if self.calibration is None:
            return combined
        return Outputs(
            self.calibration.apply(self.logits(combined), self.task).probabilities, combined.scores
        )
