"""Two small models over signals, fitted with numpy: one accepts answers, the other orders them.

They are apart because they disagree. A long page more often holds the answer, but of two good answers the
shorter is liked better.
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
_FILTER_PENALTY, _RANKER_PENALTY = 60.0, 40.0
_LANDMARKS, _SHARPNESS, _LANDMARK_SCALE = 200, 0.3, 10.0
_WORDS, _FEWEST_USES, _WORD_SCALE = 300, 20, 8.0
_GOOD_OVER_BAD = 0.1
_NEAREST_RIVALS = 20
# A larger input is penalised less, and this one is the intercept's.
_CONSTANT = 10.0


@dataclass(frozen=True)
class Scale:
    names: list[str]
    mean: Floats
    spread: Floats

    @classmethod
    def fit(cls, readings: Sequence[PairFeatures]) -> "Scale":
        values = np.array([list(reading.signals.values()) for reading in readings])
        # A signal that hardly varied in training must not blow up when it does.
        return cls(list(readings[0].signals), values.mean(axis=0), np.maximum(values.std(axis=0), 0.05))

    def apply(self, readings: Sequence[PairFeatures]) -> Floats:
        values = np.array([[reading.signals[name] for name in self.names] for reading in readings])
        return np.asarray((values - self.mean) / self.spread)


@dataclass(frozen=True)
class Filter:
    """Logistic regression on the signals, and on a pair's nearness to some of the training pairs.

    The latter (Nyström's approximation of a Gaussian kernel) lets one signal matter only where another holds.
    """

    scale: Scale
    landmarks: Floats
    weights: Floats
    threshold: float = 0.0

    @classmethod
    def fit(cls, readings: Sequence[PairFeatures], targets: Floats, seed: int) -> "Filter":
        scale = Scale.fit(readings)
        values = scale.apply(readings)
        landmarks = np.random.default_rng(seed).permutation(values)[:_LANDMARKS]
        sizes, directions = np.linalg.eigh(_nearness(landmarks, landmarks))
        whitening = _LANDMARK_SCALE * directions / np.sqrt(sizes + 1e-3)
        inputs = np.column_stack(
            [_nearness(values, landmarks) @ whitening, values, np.full(len(values), _CONSTANT)]
        )
        found = _logistic(inputs, targets, np.ones(len(targets)), _FILTER_PENALTY)
        count = len(landmarks)
        return cls(
            scale, landmarks, np.r_[whitening @ found[:count], found[count:-1]], -_CONSTANT * found[-1]
        )

    def odds(self, readings: Sequence[PairFeatures]) -> Floats:
        """The log-odds that each answer is good."""
        values = self.scale.apply(readings)
        return np.asarray(
            np.hstack([_nearness(values, self.landmarks), values]) @ self.weights - self.threshold
        )

    def calibrated(self, readings: Sequence[PairFeatures], truth: NDArray[np.intp]) -> "Filter":
        """With the threshold at which it expects as many good answers as there are."""
        ones = np.ones((len(truth), 1))
        shift = _logistic(ones, truth.astype(float), ones[:, 0], 1.0, self.odds(readings))[0]
        return replace(self, threshold=self.threshold - float(shift))


@dataclass(frozen=True)
class Ranker:
    """A linear RankNet (Burges et al. 2005) on the signals and on common words, which tell styles apart."""

    scale: Scale
    words: list[str]
    weights: Floats

    @classmethod
    def fit(
        cls, readings: Sequence[PairFeatures], rankings: Sequence[list[int]], good: NDArray[np.intp]
    ) -> "Ranker":
        """Each of `rankings` has the rows of a question's answers, best first."""
        uses = Counter(term for reading in readings for term in reading.terms)
        common = sorted((term for term in uses if uses[term] >= _FEWEST_USES), key=lambda t: (-uses[t], t))
        blank = cls(Scale.fit(readings), common[:_WORDS], np.zeros(0))
        inputs = blank._inputs(readings)
        # The filter puts bad answers last, so it is the order among the good ones that counts most.
        duels = [
            (better, worse, (1 if good[worse] else _GOOD_OVER_BAD) / good[rows].sum())
            for rows in rankings
            for place, better in enumerate(rows, 1)
            for worse in rows[place : place + _NEAREST_RIVALS]
            if good[better]
        ]
        winners, losers, importance = map(np.array, zip(*duels, strict=True))
        gaps = inputs[winners] - inputs[losers]
        return replace(blank, weights=_logistic(gaps, np.ones(len(gaps)), importance, _RANKER_PENALTY))

    def scores(self, readings: Sequence[PairFeatures]) -> Floats:
        return self._inputs(readings) @ self.weights

    def _inputs(self, readings: Sequence[PairFeatures]) -> Floats:
        used = np.array([[word in reading.terms for word in self.words] for reading in readings], dtype=float)
        lengths = np.sqrt(np.maximum(used.sum(axis=1, keepdims=True), 1))
        return np.hstack([self.scale.apply(readings), _WORD_SCALE * used / lengths])


def _nearness(values: Floats, landmarks: Floats) -> Floats:
    distances = (values**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1) - 2 * values @ landmarks.T
    return np.asarray(np.exp(-_SHARPNESS * distances / values.shape[1]))


def _logistic(
    inputs: Floats, targets: Floats, importance: Floats, penalty: float, offset: Floats | float = 0.0
) -> Floats:
    """The weights of a ridge logistic regression."""
    start = np.zeros(inputs.shape[1])
    return minimise(logistic_loss(inputs, targets, importance, offset), start, start + penalty)
