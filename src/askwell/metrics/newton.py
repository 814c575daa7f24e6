"""Fitting small convex models by Newton's method, with numpy alone."""

from collections.abc import Callable

import numpy as np

from askwell.metrics.calibration import Floats

LossFunction = Callable[[Floats], tuple[float, Floats, Floats]]
"""Given the weights, it returns the loss, its gradient and its Hessian."""

_MAX_STEPS, _TOLERANCE = 100, 1e-7


def minimise(loss_function: LossFunction, start: Floats, l2: Floats) -> Floats:
    """The weights that minimise the loss plus an L2 penalty on their distance from `start`.

    `l2` has the penalty's strength for each weight. A step that does not lower the loss is halved.
    """
    best, lowest, step = start, np.inf, np.zeros_like(start)
    for _ in range(_MAX_STEPS):
        tried = best - step
        loss, gradient, hessian = loss_function(tried)
        loss += float(l2 @ (tried - start) ** 2) / 2
        if loss < lowest:
            best, lowest = tried, loss
            step[:] = np.linalg.solve(hessian + np.diag(l2), gradient + l2 * (tried - start))
        else:
            step = step / 2
        if np.abs(step).max() < _TOLERANCE:
            break
    return best


def logistic_loss(
    inputs: Floats, targets: Floats, sample_weights: Floats | float = 1.0, offset: Floats | float = 0.0
) -> LossFunction:
    """The summed log loss of a logistic regression. `offset` is a fixed term added to the logits."""

    def loss_function(weights: Floats) -> tuple[float, Floats, Floats]:
        logits = inputs @ weights + offset
        probabilities = (1 + np.tanh(logits / 2)) / 2
        loss = float(np.sum(sample_weights * (np.logaddexp(0, logits) - targets * logits)))
        hessian = (inputs.T * sample_weights * probabilities * (1 - probabilities)) @ inputs
        return loss, (sample_weights * (probabilities - targets)) @ inputs, hessian

    return loss_function
