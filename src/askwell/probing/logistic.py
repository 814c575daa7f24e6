"""L2-regularised logistic regression, for many training sets and penalties at once.

The model is scikit-learn's `LogisticRegression(C=...)`. Three things make it quick:

- The fits of all folds are rows of one matrix, so an iteration is two large matrix products.
- Folds overlap, so the inverse of one Hessian preconditions L-BFGS for all of them.
- Each fit follows the regularisation path from the strongest penalty, warm-started by extrapolation.

No fit starts from another's weights, which would have seen its held-out labels.
Weights are shaped (outputs, fits, features + 1), and logits (outputs, fits, samples).
"""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from threadpoolctl import ThreadpoolController

from askwell.errors import ModelError
from askwell.probing.splits import Fit, Rows

Floats = NDArray[np.float32]

_TOLERANCE = 2e-6  # the predicted fall of the loss, as a share of it, at which a fit has converged
_MAX_ITERATIONS = 1000
_MAX_HALVINGS = 30
_HISTORY = 10
_MAX_LOGITS = 1 << 24  # fits go in batches, so that no array of logits passes 64 MB
_MAX_HESSIAN_ENTRIES = 1 << 27  # beyond 512 MB, all classes share one block
_THREADS = ThreadpoolController()


def fit_logistic(features: Floats, labels: Rows, fits: Sequence[Fit], penalties: Sequence[float]) -> Floats:
    """Weights shaped (fits, penalties, classes, features + 1); the last is the intercept.

    `penalties` are values of C, each twice the one before.
    """
    classes = int(labels.max()) + 1
    used = np.unique(np.concatenate([fit.train for fit in fits]))
    # The intercept is not penalised, so centring changes no solution. It helps float32's precision.
    centre = features[used].mean(axis=0)
    design = np.ones((len(used), features.shape[1] + 1), dtype=np.float32)
    np.subtract(features[used], centre, out=design[:, :-1])
    # Two classes need one output: the other logit stays 0.
    modelled = np.arange(classes) if classes > 2 else np.array([1])
    targets = (labels[used] == modelled[:, None, None]).astype(np.float32)
    members = np.array([np.isin(used, fit.train, kind="table") for fit in fits], dtype=np.float32)

    weights = np.zeros((len(fits), len(penalties), classes, design.shape[1]), dtype=np.float32)
    batches = min(len(fits), 1 + len(fits) * targets.size // _MAX_LOGITS)
    for batch in np.array_split(np.arange(len(fits)), batches):
        path = _Solver(design, targets, members[batch]).solve_path(penalties)
        weights[batch, :, modelled[0] :] = np.transpose(path, (2, 0, 1, 3))
    weights[..., -1] -= weights[..., :-1] @ centre
    return weights


class _Solver:
    def __init__(self, design: Floats, targets: Floats, members: Floats) -> None:
        self._design, self._targets, self._members = design, targets, members
        self._ridge = np.zeros(design.shape[1], dtype=np.float32)
        self._inverse: Floats
        # A new Hessian is built once the iterations since the last have cost as much as it does.
        # Below about 24 rows, a matrix product is memory-bound and gets no cheaper.
        outputs, fits, width = len(targets), len(members), design.shape[1]
        hessian_cost = width * (2 * min(outputs, 3) + 8 * outputs * width / len(design))
        self._hessian_lifetime = max(2.0, hessian_cost / (4 * max(outputs * fits, 24)))
        self._hessian_age = np.inf

    def solve_path(self, penalties: Sequence[float]) -> list[Floats]:
        path: list[Floats] = []
        start = np.zeros((len(self._targets), len(self._members), len(self._ridge)), dtype=np.float32)
        for inverse_strength in penalties:
            self._ridge[:-1] = 1 / inverse_strength
            path.append(self._solve(start))
            start = path[-1].copy() if len(path) == 1 else 2 * path[-1] - path[-2]
        return path

    def _solve(self, weights: Floats) -> Floats:
        """L-BFGS, with each fit's own history and step length."""
        logits = self._logits(weights)
        loss, probabilities = self._loss(weights, logits)
        gradient = self._gradient(weights, probabilities)
        history: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=_HISTORY)
        moving = np.ones(len(loss), dtype=bool)
        for iteration in range(_MAX_ITERATIONS):
            # Within one penalty the Hessian soon stops changing, so it is rebuilt less and less often.
            if self._hessian_age >= max(self._hessian_lifetime, iteration / 2):
                self._inverse, self._hessian_age = self._invert_hessian(probabilities), 0
            self._hessian_age += 1
            direction = self._direction(gradient, history)
            slope = _dot(gradient, direction)[:, 0]
            settled = moving & (-slope / 2 <= _TOLERANCE * (loss + 1))
            moving &= ~settled
            # The last step is too small to need checking.
            weights += direction * settled[:, None]
            if not moving.any():
                return weights

            change = self._logits(direction)
            length = moving.astype(np.float32)[:, None]
            for _ in range(_MAX_HALVINGS):
                new_logits = logits + length * change
                new_loss, probabilities = self._loss(weights + length * direction, new_logits)
                too_far = moving & ~(new_loss <= loss + 1e-4 * length[:, 0] * slope)
                if not too_far.any():
                    break
                length[too_far] /= 2
            moving &= new_loss < loss  # a fit whose loss no longer falls is at float32's limit
            step = length * direction
            weights, logits, loss = weights + step, new_logits, new_loss
            new_gradient = self._gradient(weights, probabilities)
            gradient_change, gradient = new_gradient - gradient, new_gradient
            curvature = _dot(step, gradient_change)
            history.append(
                (step, gradient_change, np.reciprocal(np.where(curvature > 1e-20, curvature, np.inf)))
            )
        raise ModelError("Logistic regression did not converge. Scale the vectors to values near 1.")

    def _direction(self, gradient: Floats, history: deque[tuple[Floats, Floats, Floats]]) -> Floats:
        direction, shares = -gradient, []
        for step, gradient_change, scale in reversed(history):
            shares.append(scale * _dot(step, direction))
            direction -= shares[-1] * gradient_change
        direction = self._precondition(direction)
        if history:
            # Rescale as L-BFGS usually does, since a stale Hessian is wrong mostly in its scale.
            _, gradient_change, scale = history[-1]
            excess = scale * _dot(gradient_change, self._precondition(gradient_change))
            direction /= np.where(excess > 0, excess, 1)
        for step, gradient_change, scale in history:
            direction += (shares.pop() - scale * _dot(gradient_change, direction)) * step
        return direction

    def _precondition(self, weights: Floats) -> Floats:
        return _without_common_shift(_without_common_shift(weights) @ self._inverse)

    def _logits(self, weights: Floats) -> Floats:
        flat = weights.reshape(-1, weights.shape[-1]) @ self._design.T
        return flat.reshape(*weights.shape[:2], -1)

    def _loss(self, weights: Floats, logits: Floats) -> tuple[NDArray[np.float64], Floats]:
        """Each fit's penalised loss, and the probabilities behind it."""
        binary = len(logits) == 1
        top = np.maximum(logits[0], 0) if binary else logits.max(axis=0)
        shifted = logits - top
        # Smaller probabilities would be subnormal numbers, which slow a matrix product a hundredfold.
        probabilities = np.exp(np.maximum(shifted, -30))
        total = probabilities[0] + np.exp(-top) if binary else probabilities.sum(axis=0)
        probabilities /= total
        if binary:
            losses = np.log(total) + top - logits[0] * self._targets[0]
        else:
            losses = np.log(total) - np.einsum("kfn,kn->fn", shifted, self._targets[:, 0])
        losses *= self._members
        penalty = np.einsum("kfd,kfd->f", weights, weights * self._ridge, dtype=np.float64) / 2
        return losses.sum(axis=1, dtype=np.float64) + penalty, probabilities

    def _gradient(self, weights: Floats, probabilities: Floats) -> Floats:
        errors = probabilities - self._targets
        errors *= self._members
        gradient: Floats = (errors.reshape(-1, errors.shape[-1]) @ self._design).reshape(weights.shape)
        return gradient + self._ridge * weights

    def _invert_hessian(self, probabilities: Floats) -> Floats:
        """The inverse of each class's own block of the Hessian, averaged over the fits."""
        variances = (probabilities * (1 - probabilities) * self._members).mean(axis=1)
        if len(variances) * len(self._ridge) ** 2 > _MAX_HESSIAN_ENTRIES or self._hessian_age == np.inf:
            variances = variances.mean(axis=0, keepdims=True)  # at the start, too, all classes are alike
        return np.stack([self._invert_block(variance) for variance in variances])

    def _invert_block(self, variance: Floats) -> Floats:
        # Most samples are far from a given class and add next to nothing to its block.
        near = variance >= 0.1 * variance.mean()
        scaled = self._design[near]
        scaled *= np.sqrt(variance[near])[:, None]
        block = scaled.T @ scaled
        diagonal = block.diagonal() + self._ridge
        diagonal[-1] += 1e-3  # a class may have no sample in a fold
        # scipy has a BLAS of its own, whose idle threads would spin on the cores that numpy's need.
        with _THREADS.limit(limits=1):
            for damping in (1e-5, 1e-3, 1.0):
                # Rounding can leave the block of collinear features without a Cholesky factor.
                np.fill_diagonal(block, diagonal * (1 + damping))
                factor, failed = lapack.spotrf(block.T, lower=True)
                if not failed:
                    break
            lower: Floats = lapack.spotri(factor, lower=True, overwrite_c=True)[0]
        inverse = lower + lower.T
        np.fill_diagonal(inverse, lower.diagonal())
        return inverse


def _dot(first: Floats, second: Floats) -> Floats:
    """One inner product a fit, as a column."""
    products: Floats = np.einsum("kfd,kfd->f", first, second)
    return products[:, None]


def _without_common_shift(weights: Floats) -> Floats:
    """Adding one vector to every class changes no probability, so no step should go that way."""
    return weights if len(weights) == 1 else weights - weights.mean(axis=0)
