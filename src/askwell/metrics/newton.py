"""Fitting small convex models by Newton's method, with numpy alone."""

from collections.abc import Callable

import numpy as np

from askwell.metrics.calibration import Floats

Slopes = Callable[[Floats], tuple[float, Floats, Floats]]
"""From weights to the loss, its gradient and its curvature."""

_STEPS, _CLOSE_ENOUGH = 100, 1e-7


def minimise(slopes: Slopes, start: Floats, stiffness: Floats) -> Floats:
    """The weights with the least loss, under a spring to `start`. A step that overshoots is halved."""
    best, lowest, step = start, np.inf, np.zeros_like(start)
    for _ in range(_STEPS):
        tried = best - step
        loss, gradient, curvature = slopes(tried)
        loss += float(stiffness @ (tried - start) ** 2) / 2
        if loss < lowest:
            best, lowest = tried, loss
            step[:] = np.linalg.solve(curvature + np.diag(stiffness), gradient + stiffness * (tried - start))
        else:
            step = step / 2
        if np.abs(step).max() < _CLOSE_ENOUGH:
            break
    return best


def logistic_loss(
    inputs: Floats, targets: Floats, importance: Floats | float = 1.0, offset: Floats | float = 0.0
) -> Slopes:
    def slopes(weights: Floats) -> tuple[float, Floats, Floats]:
        odds = inputs @ weights + offset
        chances = (1 + np.tanh(odds / 2)) / 2
        loss = float(np.sum(importance * (np.logaddexp(0, odds) - targets * odds)))
        curvature = (inputs.T * importance * chances * (1 - chances)) @ inputs
        return loss, (importance * (chances - targets)) @ inputs, curvature

    return slopes
