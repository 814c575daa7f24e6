"""A generative label model: how far to trust each voter, learnt from their votes alone.

Voters are taken to be independent given the true class, as in Snorkel (Ratner et al. 2017). The likelihood is
maximised by EM (Dawid and Skene 1979).
"""

import numpy as np
from numpy.typing import NDArray

from askwell.metrics.calibration import Floats, softmax

FEWEST_VOTERS = 3

_MAX_ITERATIONS, _TOLERANCE = 100, 1e-6
# Additive smoothing. Without it, a voter with no observed error would overrule all the others.
_PSEUDO_COUNT = 0.1


def label_posteriors(votes: NDArray[np.intp], classes: int) -> Floats:
    """The probability of each class for each item, from votes: a row an item, a column a voter."""
    cast = np.eye(classes)[votes]
    posteriors: Floats = cast.mean(axis=1)
    for _ in range(_MAX_ITERATIONS):
        # confusions[voter, vote, true class]
        confusions = np.einsum("ija,iy->jay", cast, posteriors) + _PSEUDO_COUNT
        confusions /= confusions.sum(axis=1, keepdims=True)
        prior = posteriors.sum(axis=0) + _PSEUDO_COUNT
        previous, posteriors = (
            posteriors,
            softmax(np.log(prior) + np.einsum("ija,jay->iy", cast, np.log(confusions))),
        )
        if np.abs(posteriors - previous).max() < _TOLERANCE:
            break
    return posteriors
