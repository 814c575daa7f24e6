"""Scores of a classifier, from the true and the predicted class of each row."""

import numpy as np
from numpy.typing import NDArray

Classes = NDArray[np.intp]


def confusion_matrix(truth: Classes, predicted: Classes, classes: int) -> NDArray[np.intp]:
    """Rows are true classes and columns predicted ones. The last column counts missing predictions (-1)."""
    width = classes + 1
    return np.bincount(truth * width + predicted % width, minlength=classes * width).reshape(classes, width)


def accuracy(confusion: NDArray[np.intp]) -> float:
    return float(confusion.trace() / confusion.sum())


def macro_f1(confusion: NDArray[np.intp]) -> float:
    """The mean F1 of the classes that are true or predicted at least once."""
    sizes = confusion.sum(axis=1) + confusion.sum(axis=0)[:-1]
    return float((2 * confusion.diagonal()[sizes > 0] / sizes[sizes > 0]).mean())


def precision(confusion: NDArray[np.intp]) -> float:
    """The precision of class 1. It is 0 if no row is predicted as that."""
    return float(confusion[1, 1] / max(confusion[:, 1].sum(), 1))


def recalls(confusion: NDArray[np.intp]) -> list[float | None]:
    """The recall of each class; None for a class without rows."""
    return [float(row[true] / row.sum()) if row.any() else None for true, row in enumerate(confusion)]
