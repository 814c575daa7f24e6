"""Fitting the weights of the signals to judged questions, with numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from askwell.answering.weights import Signals, Weights
from askwell.metrics.calibration import Floats
from askwell.metrics.newton import logistic_loss, minimise

# Below this standard deviation a signal is nearly constant, and the labels say nothing of its weight.
_LEAST_SPREAD = 0.05


@dataclass(frozen=True)
class LabelledCandidates:
    """The candidates for one question."""

    signals: Sequence[Signals]
    right: Sequence[float | None]
    """How right each is, from 0 to 1, where that is known. From a half upwards it counts as an answer."""


def fit_weights(cases: Sequence[LabelledCandidates], prior: Weights, penalty: float = 10.0) -> Weights:
    """Weights that fit `cases`, with an L2 `penalty` on their distance from `prior`."""
    ranked = _fit_ranking(cases, prior, penalty)
    return _fit_calibration(cases, ranked, penalty)


def _fit_ranking(cases: Sequence[LabelledCandidates], prior: Weights, penalty: float) -> Weights:
    """ListNet (Cao et al. 2007): a softmax over a question's judged candidates should follow their gains."""
    names, lists = list(prior.ranking), []
    for case in cases:
        known = [(s, right) for s, right in zip(case.signals, case.right, strict=True) if right is not None]
        right = np.array([right for _, right in known])
        if len(known) > 1 and right.any():
            gains = 8**right - 1
            values = np.array([[signals[name] for name in names] for signals, _ in known])
            lists.append((values, gains / gains.sum(), right.max()))
    if not lists:
        return prior

    def loss_and_derivatives(weights: Floats) -> tuple[float, Floats, Floats]:
        loss, gradient, hessian = 0.0, np.zeros(len(names)), np.zeros((len(names), len(names)))
        for values, wanted, importance in lists:
            logs = values @ weights - np.logaddexp.reduce(values @ weights)
            chances = np.exp(logs)
            centred = values - chances @ values
            loss -= importance * wanted @ logs
            gradient += importance * (chances - wanted) @ values
            hessian += importance * (centred.T * chances) @ centred
        return loss, gradient, hessian

    spread = np.concatenate([values for values, _, _ in lists]).std(axis=0)
    found = minimise(
        loss_and_derivatives, np.array(list(prior.ranking.values())), penalty * _floored(spread) ** 2
    )
    return replace(prior, ranking=dict(zip(names, found.tolist(), strict=True)))


def _fit_calibration(cases: Sequence[LabelledCandidates], prior: Weights, penalty: float) -> Weights:
    """Logistic regression on each question's first candidate, since that is the one that is given."""
    names, rows, answers = list(prior.calibration), [], []
    for case in cases:
        labelled = list(zip(case.signals, case.right, strict=True))
        signals, right = max(labelled, key=lambda pair: prior.score(pair[0]), default=({}, None))
        if right is not None and not signals["caution"]:
            inputs = {**signals, "score": prior.score(signals)}
            rows.append([inputs[name] for name in names])
            answers.append(right >= 0.5)
    if not rows:
        return prior
    # Centred, the intercept says how common right answers are, and can move without the weights.
    mean, wanted = np.mean(rows, axis=0), np.array(answers, dtype=float)
    values = np.column_stack([np.array(rows) - mean, np.ones(len(rows))])

    start = np.array(list(prior.calibration.values()))
    penalties = penalty * np.append(_floored(values[:, :-1].std(axis=0)) ** 2, 0.1)
    *found, middle = minimise(
        logistic_loss(values, wanted), np.append(start, prior.intercept + start @ mean), penalties
    ).tolist()
    return Weights(prior.ranking, dict(zip(names, found, strict=True)), float(middle - mean @ found))


def _floored(spread: Floats) -> Floats:
    return np.maximum(spread, _LEAST_SPREAD)
