"""Group decoding: labelling the pairs that share a first text together (section 6 of Zhu et al. 2019).

These rules exploit how a data set was put together. They do harm where its groups are of another kind.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from askwell.errors import InputError
from askwell.metrics.calibration import Floats, best_threshold
from askwell.pairs.tasks import PairTask

Rule = Literal["paper", "assignment"]
Key = TypeVar("Key", bound=Hashable)

_ENTAILMENT, _NEUTRAL, _CONTRADICTION = range(3)


def rows_by_group(groups: Iterable[Key]) -> dict[Key, list[int]]:
    rows: dict[Key, list[int]] = {}
    for row, group in enumerate(groups):
        rows.setdefault(group, []).append(row)
    return rows


def check_rule(task: PairTask, rule: Rule) -> None:
    if task.kind == "classes" and rule == "paper":
        raise InputError("The paper's group rules need entailment labels. Use the rule 'assignment'.")


def decode_groups(
    probabilities: Floats, groups: Sequence[Hashable], task: PairTask, rule: Rule, threshold: float = 0.5
) -> NDArray[np.intp]:
    """The class of each pair.

    The paper's rule for two labels (question entailment) takes groups of any size. The other rules change
    only the groups that have as many pairs as there are labels, and give each label to one pair.
    """
    check_rule(task, rule)
    if rule == "paper" and len(task.labels) == 2:
        forced = _forced_ends(probabilities[:, 1], groups)
        return np.where(forced >= 0, forced, probabilities[:, 1] > threshold).astype(np.intp)
    classes: NDArray[np.intp] = probabilities.argmax(axis=1)
    decode = _triple if rule == "paper" else _best_assignment
    for rows in rows_by_group(groups).values():
        if len(rows) == len(task.labels) and len(set(classes[rows])) < len(rows):
            classes[rows] = decode(probabilities[rows])
    return classes


def fit_group_threshold(probabilities: Floats, groups: Sequence[Hashable], truth: NDArray[np.intp]) -> float:
    """The most accurate threshold for the pairs whose label the paper's two-label rule does not force."""
    is_open = _forced_ends(probabilities[:, 1], groups) < 0
    if probabilities.shape[1] != 2 or len(set(truth[is_open])) < 2:
        return 0.5
    return best_threshold(probabilities[is_open, 1], truth[is_open] == 1)


def _forced_ends(scores: Floats, groups: Sequence[Hashable]) -> NDArray[np.intp]:
    """1 for each group's best pair, 0 for its worst max(1, n // 2 - 1), and -1 for the others."""
    forced = np.full(len(scores), -1, dtype=np.intp)
    for rows in rows_by_group(groups).values():
        if len(rows) > 1:  # a lone pair is both the best and the worst
            ranked = sorted(rows, key=lambda row: -scores[row])
            forced[ranked[0]] = 1
            forced[ranked[-max(1, len(rows) // 2 - 1) :]] = 0
    return forced


def _triple(probabilities: Floats) -> list[int]:
    classes, left = [_ENTAILMENT] * 3, [0, 1, 2]
    for label in (_CONTRADICTION, _NEUTRAL):
        classes[left.pop(probabilities[left, label].argmax())] = label
    return classes


def _best_assignment(probabilities: Floats) -> list[int]:
    rows = np.arange(len(probabilities))
    logs = np.log(np.maximum(probabilities, 1e-300))
    return list(max(permutations(range(len(rows))), key=lambda classes: logs[rows, classes].sum()))
