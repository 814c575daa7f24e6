"""SentEval's PyTorch classifier, with the settings of Schneider et al. (2020), in numpy."""

from collections.abc import Sequence

import numpy as np

from askwell.embeddings.protocol import Vectors
from askwell.probing.splits import SEED, Fit, Rows

_LEARNING_RATE, _BETA_1, _BETA_2, _EPSILON = 1e-3, 0.9, 0.999, 1e-8
_BATCH_SIZE = 64
_EPOCHS_BETWEEN_CHECKS = 4
_MAX_CHECKS = 51
_PATIENCE = 5  # SentEval's "tenacity"
_VALIDATION_SHARE = 0.05


def fit_adam(features: Vectors, labels: Rows, fits: Sequence[Fit], penalties: Sequence[float]) -> Vectors:
    """Weights shaped (fits, penalties, classes, features + 1); the last is the intercept.

    A fit stops early on its dev rows or, if it has none, on a twentieth of its training rows.
    """
    design = np.hstack([features, np.ones((len(features), 1), dtype=np.float32)])
    return np.stack([_fit(design, labels, fit, penalties) for fit in fits])


def _fit(design: Vectors, labels: Rows, fit: Fit, decays: Sequence[float]) -> Vectors:
    # SentEval reseeds for every fit, so all decays see the same batches and can train side by side.
    random = np.random.RandomState(SEED)
    train, validation = fit.train, fit.dev
    if not len(validation):
        shuffled = train[random.permutation(len(train))]
        validation, train = np.split(shuffled, [max(1, int(_VALIDATION_SHARE * len(train)))])
    bound = (design.shape[1] - 1) ** -0.5
    start = np.random.default_rng(SEED).uniform(-bound, bound, (labels.max() + 1, design.shape[1]))
    optimiser = _Adam(start.astype(np.float32), decays)
    targets = np.equal.outer(labels, np.arange(len(start))).astype(np.float32)

    best = optimiser.weights.copy()
    most_correct, misses = np.full(len(decays), -1), np.zeros(len(decays), dtype=int)
    for _ in range(_MAX_CHECKS):
        for _ in range(_EPOCHS_BETWEEN_CHECKS):
            order = train[random.permutation(len(train))]
            for first in range(0, len(order), _BATCH_SIZE):
                rows = order[first : first + _BATCH_SIZE]
                optimiser.step(design[rows], targets[rows])
        correct = ((optimiser.weights @ design[validation].T).argmax(axis=1) == labels[validation]).sum(
            axis=1
        )
        # As in SentEval, an improvement does not reset the count of checks without one.
        better = (correct > most_correct) & (misses <= _PATIENCE)
        best[better], most_correct[better] = optimiser.weights[better], correct[better]
        misses += ~better
        if misses.min() > _PATIENCE:
            break
    return best


class _Adam:
    """One linear layer for each weight decay. The decay joins the gradient, as in torch's Adam."""

    def __init__(self, start: Vectors, decays: Sequence[float]) -> None:
        self.weights = np.stack([start] * len(decays))
        self._decays = np.array(decays, dtype=np.float32)[:, None, None]
        self._first_moment, self._second_moment = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self._steps = 0

    def step(self, batch: Vectors, targets: Vectors) -> None:
        decays, classes, width = self.weights.shape
        logits = (self.weights.reshape(-1, width) @ batch.T).reshape(decays, classes, -1)
        probabilities = np.exp(logits - logits.max(axis=1, keepdims=True))
        errors = (probabilities / probabilities.sum(axis=1, keepdims=True) - targets.T) / len(batch)
        gradient = (errors.reshape(-1, len(batch)) @ batch).reshape(self.weights.shape)
        gradient += self._decays * self.weights

        self._steps += 1
        self._first_moment += (1 - _BETA_1) * (gradient - self._first_moment)
        self._second_moment += (1 - _BETA_2) * (gradient * gradient - self._second_moment)
        denominator = np.sqrt(self._second_moment / (1 - _BETA_2**self._steps)) + _EPSILON
        self.weights -= _LEARNING_RATE / (1 - _BETA_1**self._steps) * self._first_moment / denominator
