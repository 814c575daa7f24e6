"""Bootstrap intervals."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


@dataclass(frozen=True)
class Interval:
    """The ends of a 95% interval."""

    low: float
    high: float


def bootstrap(
    statistic: Callable[[NDArray[np.intp]], float], groups: Sequence[Hashable], seed: int = 0
) -> Interval:
    """The percentile interval of `statistic(rows)`, drawing whole groups of rows with replacement.

    `groups` has one item a row. Resamples on which the statistic is NaN are left out.
    """
    rows_of: dict[Hashable, list[int]] = {}
    for row, group in enumerate(groups):
        rows_of.setdefault(group, []).append(row)
    ordered = np.array([row for rows in rows_of.values() for row in rows], dtype=np.intp)
    sizes = np.array([len(rows) for rows in rows_of.values()])
    starts = sizes.cumsum() - sizes
    values = []
    for drawn in draw_groups(len(sizes), seed):
        lengths = sizes[drawn]
        shifts = np.repeat(starts[drawn] - (lengths.cumsum() - lengths), lengths)
        values.append(statistic(ordered[shifts + np.arange(len(shifts))]))
    return percentile_interval(values)


def draw_groups(count: int, seed: int | Sequence[int]) -> Iterator[NDArray[np.int64]]:
    """For each resample, the groups that it draws with replacement."""
    random = np.random.default_rng(seed)
    return (random.integers(count, size=count) for _ in range(RESAMPLES))


def percentile_interval(values: Sequence[float] | NDArray[np.float64]) -> Interval:
    """The interval of a statistic's values on the resamples."""
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Interval(float(low), float(high))


def mean_interval(values: ArrayLike, groups: Sequence[Hashable] | None = None) -> Interval:
    """The interval of a mean. Pass the differences between two systems for a paired interval."""
    numbers = np.asarray(values, dtype=np.float64)
    return bootstrap(lambda rows: numbers[rows].mean(), range(len(numbers)) if groups is None else groups)
