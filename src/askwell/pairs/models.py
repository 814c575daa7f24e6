"""What every pair model offers, and the model that wraps one network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from askwell.errors import ModelError
from askwell.metrics.calibration import Floats, best_threshold, fit_temperature, softmax
from askwell.pairs.tasks import PairTask
from askwell.records import Pair
from askwell.text.abbreviations import expand_pair

Texts = Sequence[tuple[str, str]]


def texts_of(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    return [(pair.first, pair.second) for pair in pairs]


@dataclass(frozen=True)
class Outputs:
    probabilities: Floats
    """A row a pair, and a column for each of the task's labels."""
    scores: Floats
    """What to rank by: a regression's output, or else the probability of the positive label or entailment."""


class PairModel(Protocol):
    """The protocol of every model of pairs of texts. `load_pair_model` returns one.

    A subclass need only have `task`, `run` and `count_cut`.

    Example:
        >>> model = askwell.load_pair_model("nli")
        >>> probabilities = model.predict([("She has a fever.", "She has no fever.")])
        >>> model.labels[probabilities[0].argmax()]
        'contradiction'
    """

    task: PairTask
    group_threshold: float = 0.5
    """The threshold on the positive label's probability in the paper's rule for groups of questions."""

    def run(self, pairs: Texts) -> Outputs:
        """Compute probabilities and ranking scores in one pass.

        Args:
            pairs: Tuples of two texts, such as a premise and a hypothesis, or a question and an answer.

        Returns:
            The `probabilities`, as `predict` gives them, and `scores`, one per pair, to rank by.

        Example:
            >>> answers = ["Parking is free.", "Gout is caused by a build-up of uric acid."]
            >>> outputs = askwell.load_pair_model("qa").run([("What causes gout?", a) for a in answers])
            >>> answers[outputs.scores.argmax()]
            'Gout is caused by a build-up of uric acid.'
        """

    def count_cut(self, pairs: Texts) -> int:
        """Count the pairs that the model would truncate.

        Args:
            pairs: Tuples of two texts, such as a premise and a hypothesis, or a question and an answer.

        Returns:
            How many are longer than the model's limit.

        Example:
            >>> askwell.load_pair_model("nli").count_cut([("fever " * 1000, "She is ill.")])
            1
        """

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's labels, in the order of the columns of `predict`."""
        return self.task.labels

    def predict(self, pairs: Texts) -> Floats:
        """Compute the probability of each label for each pair.

        Args:
            pairs: Tuples of two texts, such as a premise and a hypothesis, or a question and an answer.

        Returns:
            An array with one row per pair, and a column for each of `labels`.

        Example:
            >>> askwell.load_pair_model("nli").predict([("She has a fever.", "She is ill.")]).shape
            (1, 3)
        """
        return self.run(pairs).probabilities

    def probability(self, pairs: Texts, label: str) -> Floats:
        """Compute the probability of one label for each pair.

        Args:
            pairs: Tuples of two texts, such as a premise and a hypothesis, or a question and an answer.
            label: The label, in any usual spelling: "entailment" also finds a model's "Supports".

        Returns:
            An array with one probability per pair.

        Raises:
            ModelError: The model has no such label.

        Example:
            >>> model = askwell.load_pair_model("nli")
            >>> model.probability([("She has a fever.", "She is ill.")], "entailment").shape
            (1,)
        """
        if (column := self.task.column(label)) is None:
            raise ModelError(f"The model has no label '{label}'. Choose from: {', '.join(self.labels)}.")
        return self.predict(pairs)[:, column]


class InferenceNetwork(Protocol):
    """What `SingleModel` needs of a network, whether it runs on ONNX Runtime or on torch."""

    def logits(self, pairs: Texts) -> NDArray[np.float32]:
        """Logits shaped (pairs, classes), or (pairs, 1) for a network that gives one score."""

    def count_cut(self, pairs: Texts) -> int: ...


@dataclass(frozen=True)
class LogitCalibration:
    """Temperature scaling, which turns a network's logits into calibrated probabilities."""

    temperature: float = 1.0
    threshold: float = 0.0
    """For a network with one output: the score above which a pair is positive."""

    @classmethod
    def fit(cls, logits: Floats, truth: NDArray[np.intp]) -> "LogitCalibration":
        threshold = best_threshold(logits[:, 0], truth == 1) if logits.shape[1] == 1 else 0.0
        return cls(fit_temperature(_by_class(logits, threshold), truth), threshold)

    def apply(self, logits: Floats, task: PairTask) -> Outputs:
        probabilities = softmax(_by_class(logits, self.threshold) / self.temperature)
        return Outputs(probabilities, logits[:, 0] if logits.shape[1] == 1 else positive(probabilities, task))


def _by_class(logits: Floats, threshold: float) -> Floats:
    return np.hstack([np.zeros_like(logits), logits - threshold]) if logits.shape[1] == 1 else logits


def positive(probabilities: Floats, task: PairTask) -> Floats:
    """The probability of entailment, or of the last label where none means that."""
    return probabilities[:, 0 if task.kind == "inference" else -1]


@dataclass(frozen=True)
class Preparation:
    """The preprocessing of pairs, which is the same in training and in inference."""

    abbreviations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    second_first: bool = False

    def apply(self, pairs: Texts) -> list[tuple[str, str]]:
        if self.abbreviations:
            pairs = [expand_pair(first, second, self.abbreviations) for first, second in pairs]
        return [(second, first) if self.second_first else (first, second) for first, second in pairs]


@dataclass
class SingleModel(PairModel):
    network: InferenceNetwork
    task: PairTask
    calibration: LogitCalibration = field(default_factory=LogitCalibration)
    preparation: Preparation = field(default_factory=Preparation)
    group_threshold: float = 0.5
    order: list[int] | None = None
    """The network's column for each of the task's labels, where it has another order."""

    def run(self, pairs: Texts) -> Outputs:
        logits: NDArray[Any] = self.network.logits(self.preparation.apply(pairs)).astype(np.float64)
        return self.calibration.apply(logits[:, self.order] if self.order else logits, self.task)

    def count_cut(self, pairs: Texts) -> int:
        return self.network.count_cut(self.preparation.apply(pairs))
