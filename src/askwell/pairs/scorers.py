"""Two small models over signals, fitted with numpy: one accepts answers, the other orders them.

They are separate because some signals point opposite ways in the two tasks. A long page more often holds the
answer, but of two good answers the shorter is usually ranked higher.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from askwell.metrics.calibration import Floats
from askwell.metrics.newton import logistic_loss, minimise
from askwell.pairs.signals import PairFeatures

# All chosen by cross-validation over whole questions.
_FILTER_L2, _RANKER_L2 = 60.0, 40.0
_LANDMARKS, _RBF_GAMMA, _LANDMARK_SCALE = 200, 0.3, 10.0
_VOCABULARY_SIZE, _MIN_WORD_COUNT, _WORD_SCALE = 300, 20, 8.0
_BAD_ANSWER_WEIGHT = 0.1
_PAIRING_WINDOW = 20
# The intercept is the weight of a constant input. A large constant all but exempts it from the L2 penalty.
_INTERCEPT_SCALE = 10.0


@dataclass(frozen=True)
class Scale:
    """Standardises signals by their mean and standard deviation (`spread`) in training."""

    names: list[str]
    mean: Floats
    spread: Floats

    @classmethod
    def fit(cls, features: Sequence[PairFeatures]) -> "Scale":
        values = np.array([list(pair.signals.values()) for pair in features])
        # The floor keeps a signal that was nearly constant in training from getting huge values later.
        return cls(list(features[0].signals), values.mean(axis=0), np.maximum(values.std(axis=0), 0.05))

    def apply(self, features: Sequence[PairFeatures]) -> Floats:
        values = np.array([[pair.signals[name] for name in self.names] for pair in features])
        return np.asarray((values - self.mean) / self.spread)


@dataclass(frozen=True)
class Filter:
    """Logistic regression on the signals, and on a pair's similarity to sampled training pairs (landmarks).

    The similarities are Nyström's approximation of an RBF kernel, which captures interactions of signals.
    """

    scale: Scale
    landmarks: Floats
    weights: Floats
    threshold: float = 0.0

    @classmethod
    def fit(cls, features: Sequence[PairFeatures], targets: Floats, seed: int) -> "Filter":
        scale = Scale.fit(features)
        values = scale.apply(features)
        landmarks = np.random.default_rng(seed).permutation(values)[:_LANDMARKS]
        eigenvalues, eigenvectors = np.linalg.eigh(_rbf_kernel(landmarks, landmarks))
        whitening = _LANDMARK_SCALE * eigenvectors / np.sqrt(eigenvalues + 1e-3)
        inputs = np.column_stack(
            [_rbf_kernel(values, landmarks) @ whitening, values, np.full(len(values), _INTERCEPT_SCALE)]
        )
        found = _fit_logistic(inputs, targets, np.ones(len(targets)), _FILTER_L2)
        count = len(landmarks)
        return cls(
            scale, landmarks, np.r_[whitening @ found[:count], found[count:-1]], -_INTERCEPT_SCALE * found[-1]
        )

    def logits(self, features: Sequence[PairFeatures]) -> Floats:
        """The log-odds that each answer is good."""
        values = self.scale.apply(features)
        return np.asarray(
            np.hstack([_rbf_kernel(values, self.landmarks), values]) @ self.weights - self.threshold
        )

    def calibrated(self, features: Sequence[PairFeatures], truth: NDArray[np.intp]) -> "Filter":
        """A copy whose intercept is refitted, so that it predicts the share of good answers in `truth`."""
        ones = np.ones((len(truth), 1))
        shift = _fit_logistic(ones, truth.astype(float), ones[:, 0], 1.0, self.logits(features))[0]
        return replace(self, threshold=self.threshold - float(shift))


@dataclass(frozen=True)
class Ranker:
    """A linear RankNet (Burges et al. 2005) on the signals and a bag of common words, for style."""

    scale: Scale
    words: list[str]
    weights: Floats

    @classmethod
    def fit(
        cls, features: Sequence[PairFeatures], rankings: Sequence[list[int]], good: NDArray[np.intp]
    ) -> "Ranker":
        """Each of `rankings` has the rows of a question's answers, best first."""
        uses = Counter(term for pair in features for term in pair.terms)
        common = sorted((term for term in uses if uses[term] >= _MIN_WORD_COUNT), key=lambda t: (-uses[t], t))
        blank = cls(Scale.fit(features), common[:_VOCABULARY_SIZE], np.zeros(0))
        inputs = blank._inputs(features)
        # The filter puts bad answers last, so it is the order among the good ones that counts most.
        preferences = [
            (better, worse, (1 if good[worse] else _BAD_ANSWER_WEIGHT) / good[rows].sum())
            for rows in rankings
            for place, better in enumerate(rows, 1)
            for worse in rows[place : place + _PAIRING_WINDOW]
            if good[better]
        ]
        winners, losers, sample_weights = map(np.array, zip(*preferences, strict=True))
        gaps = inputs[winners] - inputs[losers]
        return replace(blank, weights=_fit_logistic(gaps, np.ones(len(gaps)), sample_weights, _RANKER_L2))

    def scores(self, features: Sequence[PairFeatures]) -> Floats:
        return self._inputs(features) @ self.weights

    def _inputs(self, features: Sequence[PairFeatures]) -> Floats:
        used = np.array([[word in pair.terms for word in self.words] for pair in features], dtype=float)
        lengths = np.sqrt(np.maximum(used.sum(axis=1, keepdims=True), 1))
        return np.hstack([self.scale.apply(features), _WORD_SCALE * used / lengths])


def _rbf_kernel(values: Floats, landmarks: Floats) -> Floats:
    distances = (values**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * values @ landmarks.T
    return np.asarray(np.exp(-_RBF_GAMMA * distances / values.shape[1]))


def _fit_logistic(
    inputs: Floats, targets: Floats, sample_weights: Floats, l2: float, offset: Floats | float = 0.0
) -> Floats:
    """The weights of a logistic regression with an L2 penalty."""
    start = np.zeros(inputs.shape[1])
    return minimise(logistic_loss(inputs, targets, sample_weights, offset), start, start + l2)
