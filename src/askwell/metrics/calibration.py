"""Calibration: temperature scaling, decision thresholds and the expected calibration error."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_MIN_TEMPERATURE, _MAX_TEMPERATURE = 0.02, 50.0


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return probabilities


def log_loss(probabilities: Floats, truth: NDArray[np.intp]) -> float:
    return float(-np.log(np.maximum(probabilities[np.arange(len(truth)), truth], 1e-12)).mean())


def fit_temperature(logits: Floats, truth: NDArray[np.intp]) -> float:
    """The softmax temperature that minimises the log loss (Guo et al. 2017).

    The targets are smoothed as Platt did, so that a few rows without an error do not yield certainty.
    """
    rows, classes = logits.shape
    targets = (np.eye(classes)[truth] * rows + 1) / (rows + classes)
    low, high = _MIN_TEMPERATURE, _MAX_TEMPERATURE
    for _ in range(24):
        # Bisection: the loss is convex in 1 / temperature, so its slope says on which side the minimum is.
        middle = math.sqrt(low * high)
        is_overconfident = ((softmax(logits / middle) - targets) * logits).sum() > 0
        low, high = (middle, high) if is_overconfident else (low, middle)
    return middle


def best_threshold(scores: Floats, positive: NDArray[np.bool_]) -> float:
    """The threshold with the best accuracy when scores above it are positive; on a tie, the middle one."""
    levels, level_of = np.unique(scores, return_inverse=True)
    margin = 1e-6 * max(1.0, float(np.abs(levels).max()))
    cuts = np.concatenate([levels[:1] - margin, (levels[:-1] + levels[1:]) / 2, levels[-1:] + margin])
    # Raising the threshold past a level gains its negatives and loses its positives.
    gains = np.concatenate([[0], np.bincount(level_of, np.where(positive, -1, 1)).cumsum()])
    best = np.flatnonzero(gains == gains.max())
    return float(cuts[best[len(best) // 2]])


def calibration_error(probabilities: Floats, truth: NDArray[np.intp], bins: int = 10) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy in bins of equal width."""
    confidence, correct = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    bin_of = np.minimum((confidence * bins).astype(np.intp), bins - 1)
    return float(np.abs(np.bincount(bin_of, confidence - correct)).sum() / len(truth))
