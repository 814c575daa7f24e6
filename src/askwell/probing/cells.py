"""One cell of the grid: a task's plan run on one embedding's vectors, and its result kept on disk."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from askwell.embeddings.protocol import Vectors
from askwell.files import cache_folder, write_text
from askwell.probing.splits import Rows, ScoringPlan
from askwell.runtime.fingerprints import fingerprint

Classifier = Literal["logistic", "adam"]

_VERSION = 1  # raise it when the same vectors and plan would give another outcome


@dataclass(frozen=True)
class Cell:
    features: Vectors
    plan: ScoringPlan
    classifier: Classifier


@dataclass(frozen=True)
class Outcome:
    dev_accuracies: list[float]
    """For each round, at its chosen penalty."""
    penalties: list[float]
    predictions: list[int]
    """For the rows of `ScoringPlan.test`."""


def penalty_grid(plan: ScoringPlan, classifier: Classifier) -> list[float]:
    """SentEval's grids: weight decays for Adam, and values of C for logistic regression."""
    if classifier == "adam":
        return [1e-5, 1e-4, 1e-3, 1e-2]
    return [2.0**power for power in (range(-1, 6) if plan.protocol == "folds on train" else range(-2, 4))]


def pair_features(first: Vectors, second: Vectors) -> Vectors:
    """SentEval's features for a pair, |u - v| and u * v. They are symmetric in the two texts."""
    return np.hstack([np.abs(first - second), first * second])


def run_cell(cell: Cell) -> Outcome:
    from askwell.probing.adam import fit_adam
    from askwell.probing.logistic import fit_logistic

    plan, grid = cell.plan, penalty_grid(cell.plan, cell.classifier)
    fit_all = fit_adam if cell.classifier == "adam" else fit_logistic
    weights = iter(fit_all(cell.features, plan.labels, [fit for fits in plan.rounds for fit in fits], grid))
    outcome = Outcome([], [], [])
    for fits in plan.rounds:
        fitted = [next(weights) for _ in fits]
        scores = [
            (_predict(each, cell.features[fit.dev]) == plan.labels[fit.dev]).mean(axis=1)
            for fit, each in zip(fits, fitted, strict=True)
            if len(fit.dev)
        ]
        # As in SentEval, accuracies are rounded to 0.01 points, and the first penalty wins a tie.
        means = np.mean(scores, axis=0)
        best = int(means.round(4).argmax())
        outcome.dev_accuracies.append(float(means[best]))
        outcome.penalties.append(grid[best])
        outcome.predictions.extend(_predict(fitted[-1], cell.features[fits[-1].test])[best].tolist())
    return outcome


def _predict(weights: Vectors, features: Vectors) -> Rows:
    """The class of each row under each penalty."""
    flat = weights.reshape(-1, weights.shape[-1])
    logits = flat[:, :-1] @ features.T + flat[:, -1:]
    classes: Rows = logits.reshape(*weights.shape[:2], -1).argmax(axis=1)
    return classes


def digest(*arrays: np.ndarray) -> str:
    """A hash of the arrays' shapes and content."""
    state = hashlib.sha256()
    for array in arrays:
        state.update(repr(array.shape).encode())
        state.update(np.ascontiguousarray(array).data)
    return state.hexdigest()[:32]


def plan_digest(plan: ScoringPlan) -> str:
    rows = [part for fits in plan.rounds for fit in fits for part in (fit.train, fit.dev, fit.test)]
    return digest(plan.labels, *rows)


def outcome_file(*content: object) -> Path:
    """Where the outcome for `content` lies. It is named by vectors and labels, so it cannot go stale."""
    name = fingerprint([], (_VERSION, *content))
    return cache_folder("probes") / f"{name}.json"


def save_outcome(path: Path, outcome: Outcome) -> None:
    write_text(path, json.dumps(asdict(outcome)))


def load_outcome(path: Path) -> Outcome | None:
    """None for a file that is missing or damaged: the cell is then run again."""
    try:
        return Outcome(**json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        return None
