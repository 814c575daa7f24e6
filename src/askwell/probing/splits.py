"""SentEval's three protocols, as lists of rows to fit, to choose a penalty on, and to score."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askwell.datasets.senteval import LAYOUTS
from askwell.errors import InputError
from askwell.formats.values import parse_yes_or_no
from askwell.probing.tasks import ProbeExample, ProbeTask

Rows = NDArray[np.intp]
Protocol = Literal["nested folds", "folds on train", "fixed split"]

SEED = 1111
_NO_ROWS: Rows = np.array([], dtype=np.intp)


@dataclass(frozen=True)
class Fit:
    """One classifier: the rows it learns from, those that choose its penalty, and those that score it."""

    train: Rows
    dev: Rows
    test: Rows


@dataclass(frozen=True)
class ScoringPlan:
    """How a task is scored, whatever the embedding. Rows count the task's labelled examples."""

    protocol: Protocol
    classes: tuple[str, ...]
    labels: Rows
    groups: Rows
    rounds: tuple[tuple[Fit, ...], ...]
    """A round chooses one penalty on its fits' dev rows, and its last fit has the test rows.

    Nested folds have a round for each outer fold; the other protocols have one.
    """
    notices: tuple[str, ...]

    @property
    def test(self) -> Rows:
        return np.concatenate([fits[-1].test for fits in self.rounds])


def plan_task(task: ProbeTask, folds: int) -> ScoringPlan:
    """Without test rows, nested folds. With them, the dev rows choose the penalty, or else folds on train."""
    if folds < 2:
        raise InputError(f"{folds} folds leave nothing to hold out. Give --folds 2 or more.")
    examples = task.labelled
    classes = _classes(task, examples)
    numbers = {name: number for number, name in enumerate(classes)}
    labels = np.array([numbers[str(example.label)] for example in examples])
    group_numbers: dict[str, int] = {}
    groups = np.array([group_numbers.setdefault(example.group, len(group_numbers)) for example in examples])
    # SentEval draws its folds over rows sorted by length and label. Only the folds ever see this order.
    order = sorted(range(len(examples)), key=lambda row: (*_lengths(examples[row]), labels[row]))
    train, dev, test = (
        np.array([row for row in order if examples[row].split == split], dtype=np.intp)
        for split in ("train", "dev", "test")
    )
    notices = []
    if len(dev) and not len(test):
        dev, test = test, dev
        notices.append("There is no test split, so the dev split is scored and folds on train choose.")
    if len(set(labels[train])) < 2:
        raise InputError(f"The training samples of {task.name} have one label or none. Give two or more.")

    def one_round(rows: Rows, held_out: Rows) -> tuple[Fit, ...]:
        inner = [Fit(*part, _NO_ROWS) for part in _fold(rows, labels, groups, folds, task.name)]
        return (*inner, Fit(rows, _NO_ROWS, held_out))

    protocol: Protocol
    rounds: list[tuple[Fit, ...]]
    if len(dev):
        protocol, rounds = "fixed split", [(Fit(train, dev, test),)]
    elif len(test):
        protocol, rounds = "folds on train", [one_round(train, test)]
    else:
        protocol = "nested folds"
        rounds = [one_round(*part) for part in _fold(train, labels, groups, folds, task.name)]

    notices += _small_classes(classes, labels[train], 1 if len(dev) else folds)
    if shared := int(np.isin(groups[test], groups[train]).sum()):
        notices.append(f"{shared:,} test samples share their text or group with a training sample.")
    return ScoringPlan(protocol, classes, labels, groups, tuple(rounds), tuple(notices))


def _classes(task: ProbeTask, examples: list[ProbeExample]) -> tuple[str, ...]:
    counts = Counter(str(example.label) for example in examples)
    if len(counts) > max(2, len(examples) / 2):
        raise InputError(
            f"{task.name} has {len(counts):,} different labels for {len(examples):,} samples. "
            "Probing needs classes: choose another column with --label-column."
        )
    if task.name in LAYOUTS and counts.keys() == set(LAYOUTS[task.name].classes):
        return LAYOUTS[task.name].classes  # SentEval's order settles its folds
    if None not in map(parse_yes_or_no, counts):
        return tuple(sorted(counts, key=lambda label: bool(parse_yes_or_no(label))))  # F1 is that of the last
    return tuple(sorted(counts))


def _lengths(example: ProbeExample) -> list[int]:
    return [len(text.split()) for text in example.texts]


def _small_classes(classes: tuple[str, ...], labels: Rows, least: int) -> list[str]:
    counts = np.bincount(labels, minlength=len(classes))
    small = [f"'{name}' ({count})" for name, count in zip(classes, counts, strict=True) if count < least]
    if not small:
        return []
    listed = ", ".join(small[:8]) + (", …" if len(small) > 8 else "")
    lack = f"fewer training samples than the {least} folds" if least > 1 else "no training sample"
    return [f"Classes with {lack}, {len(small)} of {len(classes)}: {listed}. They are kept and scored."]


def _fold(rows: Rows, labels: Rows, groups: Rows, folds: int, name: str) -> Iterator[tuple[Rows, Rows]]:
    """The rows outside and inside each fold."""
    from sklearn.model_selection import StratifiedKFold

    _, group_of = np.unique(groups[rows], return_inverse=True)
    count = int(group_of.max()) + 1
    if count < folds:
        raise InputError(
            f"{name} has only {count} independent training samples (texts, documents or groups) to cut "
            f"into {folds} folds. Add data, or lower --folds."
        )
    if count == len(rows) and np.bincount(labels[rows]).max() >= folds:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")  # the plan has a notice of it
            parts = list(StratifiedKFold(folds, shuffle=True, random_state=SEED).split(rows, labels[rows]))
        yield from ((rows[outside], rows[inside]) for outside, inside in parts)
        return
    # Stratified group folds: groups are shuffled, sorted by their main label, and assigned round-robin.
    tally = np.zeros((count, labels.max() + 1), dtype=np.int32)
    np.add.at(tally, (group_of, labels[rows]), 1)
    deck = np.lexsort((np.random.default_rng(SEED).random(count), tally.argmax(axis=1)))
    fold_of = (np.argsort(deck) % folds)[group_of]
    yield from ((rows[fold_of != fold], rows[fold_of == fold]) for fold in range(folds))
