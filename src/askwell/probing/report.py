"""What a probe finds. All scores are fractions."""

from dataclasses import dataclass
from typing import Literal

from askwell.metrics.intervals import Interval

Verdict = Literal["strong_gain", "minor_gain", "minor_loss", "strong_loss"]

POINT = 0.01


@dataclass(frozen=True)
class TaskSummary:
    task: str
    protocol: str
    classes: tuple[str, ...]
    samples: int
    test_samples: int
    majority: float
    """The accuracy of always giving the commonest training label."""


@dataclass(frozen=True)
class Result:
    task: str
    embedding: str
    accuracy: float
    interval: Interval
    dev_accuracy: float
    f1: float | None
    """Of the second of two classes."""
    penalties: list[float]
    """C or the weight decay, as chosen: one for each outer fold, or one in all."""


@dataclass(frozen=True)
class Delta:
    part: str
    delta: float
    interval: Interval
    """Paired: the combination and its part are scored on the same resamples."""


@dataclass(frozen=True)
class PartsComparison:
    """A combination against its parts, on one task."""

    task: str
    embedding: str
    verdict: Verdict
    clear: bool
    """Whether the interval against the best part lies on one side of 0."""
    deltas: list[Delta]


@dataclass(frozen=True)
class Summary:
    """One embedding over all tasks. Accuracies are macro means."""

    embedding: str
    parts: list[str]
    accuracy: float
    interval: Interval
    dev_accuracy: float
    dimension: int
    texts_per_second: float | None
    verdicts: dict[Verdict, int]
    deltas: list[Delta]


@dataclass(frozen=True)
class Choice:
    """The result of a search on one task."""

    task: str
    embedding: str
    dev_accuracy: float
    accuracy: float
    """With nested folds, each outer fold is scored by the embedding that its own inner folds chose."""
    interval: Interval


@dataclass(frozen=True)
class Recommendation:
    embedding: str
    most_accurate: str
    text: str


@dataclass(frozen=True)
class ProbeReport:
    """What `probe` returns. All scores are fractions.

    Attributes:
        results: The score of each embedding that was asked for, on each task.
        other_results: The same for the parts of combinations, and for the candidates of a search.
        comparisons: Each combination against its parts, on each task.
        summaries: Each embedding's mean accuracy over the tasks, its size and its speed.
        search: The embedding that the search chose for each task. Empty without a search.
        recommendation: The cheapest embedding within a point of the best on dev, and why.
        tasks: Each task's protocol, classes and majority baseline.
        classifier: "logistic" or "adam".
        folds: The number of cross-validation folds.
        notices: What was skipped, cut or otherwise worth knowing.

    Example:
        >>> report = askwell.probe(["intents.csv"], ["random", "glove.txt"])
        >>> accuracies = {summary.embedding: summary.accuracy for summary in report.summaries}
        >>> advice = report.recommendation.text
    """

    results: list[Result]
    other_results: list[Result]
    comparisons: list[PartsComparison]
    summaries: list[Summary]
    search: list[Choice]
    recommendation: Recommendation
    tasks: list[TaskSummary]
    classifier: str
    folds: int
    notices: list[str]
