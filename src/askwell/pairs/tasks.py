"""What a pair model decides, and what its labels mean whatever their spelling."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from askwell.errors import InputError
from askwell.formats.values import label_key, parse_number
from askwell.records import Pair

Kind = Literal["binary", "inference", "graded", "classes"]

ENTAILMENT, NEUTRAL, CONTRADICTION, NOT_ENTAILMENT = (
    "entailment",
    "neutral",
    "contradiction",
    "not_entailment",
)
INFERENCE = (ENTAILMENT, NEUTRAL, CONTRADICTION)

_SPELLINGS = {
    ENTAILMENT: "1 true yes y entailment entails entail entailed supports support supported positive "
    "duplicate paraphrase same match relevant correct",
    NOT_ENTAILMENT: "0 false no n notentailment nonentailment notentailed negative notduplicate "
    "notparaphrase different nomatch irrelevant notrelevant incorrect",
    NEUTRAL: "neutral notenoughinfo notenoughinformation notenoughevidence nei noinfo",
    CONTRADICTION: "contradiction contradicts contradict contradicted refutes refute refuted",
}
_MEANINGS = {spelling: meaning for meaning, words in _SPELLINGS.items() for spelling in words.split()}
_MEDIQA_GRADES, _MEDIQA_GOOD_FROM = {1, 2, 3, 4}, 3


@lru_cache(maxsize=1024)
def meaning(label: str) -> str:
    """The canonical form of a label: "Supports", "true" and "1.0" all mean entailment."""
    key = label_key(label)
    letters = "".join(filter(str.isalnum, key)) if parse_number(label) is None else key
    return _MEANINGS.get(letters, key)


def group_of(pair: Pair) -> str:
    """The key that keeps pairs together in a split, a bootstrap resample or group decoding."""
    return pair.group or pair.first or pair.id or pair.origin


def file_of(pair: Pair) -> str:
    """The file that a pair came from, or "" if it came from none."""
    return pair.origin.rpartition(", ")[0]


def question_of(pair: Pair) -> tuple[str | None, str]:
    """The key of an answer's question. It includes the text, since different files reuse question ids."""
    return pair.group, pair.first


@dataclass(frozen=True)
class PairTask:
    kind: Kind
    labels: tuple[str, ...]
    """As the data spells them. Of two, the positive is last; inference has the order of `INFERENCE`."""
    good_from: float | None = None
    """The lowest grade of a good answer."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "PairTask":
        return cls(stored["kind"], tuple(stored["labels"]), stored["good_from"])

    def column(self, label: str) -> int | None:
        """The place in `labels` of the label that means the same."""
        meanings = [meaning(own) for own in self.labels]
        return meanings.index(meaning(label)) if meaning(label) in meanings else None

    def order_of(self, labels: Sequence[str]) -> list[int] | None:
        """For each of this task's labels, its place among `labels`; None unless they are the same set."""
        columns = [self.column(label) for label in labels]
        if Counter(columns) != Counter(range(len(self.labels))):
            return None
        return [columns.index(column) for column in range(len(columns))]

    def classes(self, pairs: Sequence[Pair]) -> NDArray[np.intp]:
        """The column of each pair's label."""
        return np.array([self._class_of(pair) for pair in pairs], dtype=np.intp)

    def relevance(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """The regression target: grade + 1 / rank (equation 1 of Zhu et al. 2019), or else 0 or 1."""
        if self.good_from is None:
            return self.classes(pairs).astype(np.float64)
        return np.array([_grade(pair) + (1 / pair.rank if pair.rank else 0) for pair in pairs])

    def _class_of(self, pair: Pair) -> int:
        if self.good_from is not None:
            return int(_grade(pair) >= self.good_from)
        if (column := self.column(_label(pair))) is None:
            raise InputError(
                f"{pair.origin} has the unknown label '{pair.label}'. "
                f"Use one of: {', '.join(self.labels)}. To train on labels of your own, give --task classes."
            )
        return column


def infer_task(pairs: Sequence[Pair], kind: Kind | None = None, good_from: float | None = None) -> PairTask:
    """Infer the task from the labels of `pairs`. `kind` decides ambiguous labels, such as 0, 1 and 2."""
    require_labels(pairs)
    if kind == "graded" or (kind is None and (good_from is not None or _has_grades(pairs))):
        return _graded_task(pairs, good_from)
    counts = Counter(_label(pair) for pair in pairs)
    spellings = {meaning(label): label for label, _ in reversed(counts.most_common())}
    task = _task_of_labels(spellings, kind, pairs)
    task.classes(pairs)
    if kind not in (None, task.kind):
        raise InputError(
            f"The labels {', '.join(task.labels)} do not make the task '{kind}'. "
            "Say what they mean with --rename-labels."
        )
    return task


def has_label(pair: Pair) -> bool:
    return pair.label is not None or pair.score is not None


def require_labels(pairs: Sequence[Pair]) -> None:
    """Raise one error for a file with no labels at all, instead of blaming its first row."""
    labelled = {file_of(pair) for pair in pairs if has_label(pair)}
    for file in map(file_of, pairs):
        if file not in labelled:
            raise InputError(
                f"{file or 'The data'} has no label column, or an empty one. "
                "Add the labels, or name the column that holds them with --label-column."
            )


def task_of_model(labels: Sequence[str]) -> PairTask | None:
    """The task of a classifier with these outputs, or None if their names do not tell."""
    for task in (PairTask("binary", (NOT_ENTAILMENT, ENTAILMENT)), PairTask("inference", INFERENCE)):
        if order := task.order_of(labels):
            return PairTask(task.kind, tuple(labels[place] for place in order))
    return None if any(label.startswith("LABEL_") for label in labels) else PairTask("classes", tuple(labels))


def _task_of_labels(spellings: dict[str, str], kind: Kind | None, pairs: Sequence[Pair]) -> PairTask:
    """If the labels include a complete known set, extra ones are left out, to be reported as unknown."""
    are_numbers = all(parse_number(label) is not None for label in spellings.values())
    if kind != "classes":
        if all(name in spellings for name in INFERENCE):
            return PairTask("inference", tuple(spellings[name] for name in INFERENCE))
        negative = next(
            (name for name in (NOT_ENTAILMENT, CONTRADICTION, NEUTRAL) if name in spellings), None
        )
        if ENTAILMENT in spellings and negative and not (are_numbers and len(spellings) > 2):
            return PairTask("binary", (spellings[negative], spellings[ENTAILMENT]))
        counts = Counter(meaning(_label(pair)) for pair in pairs)
        stray = next((pair for pair in pairs if counts[meaning(_label(pair))] == 1), None)
        if stray and len(pairs) > 10 * len(counts):
            raise InputError(
                f"{stray.origin} has the unknown label '{stray.label}', which no other pair has. "
                "Correct it, or give --task classes or --task graded if it is meant."
            )
    return PairTask("classes", tuple(sorted(spellings.values())))


def _has_grades(pairs: Sequence[Pair]) -> bool:
    if any(pair.score is not None for pair in pairs):
        return True
    counts = Counter(parse_number(pair.label or "") for pair in pairs)
    # One stray number must not turn classes into grades, and nor must -1, which often marks "no label".
    is_large = len(pairs) > 10 * len(counts)
    usual = {number for number, count in counts.items() if count > 1 or not is_large}
    if None in counts or usual <= {-1, 0, 1, 2}:
        return False
    return len(counts) > 3 or not counts.keys() <= {0, 1, 2, 3}


def _graded_task(pairs: Sequence[Pair], good_from: float | None) -> PairTask:
    grades = {_grade(pair) for pair in pairs}
    if good_from is None and grades <= _MEDIQA_GRADES:
        good_from = _MEDIQA_GOOD_FROM
    elif good_from is None:
        middle = (min(grades) + max(grades)) / 2
        good_from = min((grade for grade in grades if grade > middle), default=middle)
    return PairTask("graded", ("0", "1"), good_from)


def _label(pair: Pair) -> str:
    if pair.label is None:
        raise InputError(
            f"{pair.origin} has no label. Fill it in, or name the column that holds it with --label-column."
        )
    return pair.label


def _grade(pair: Pair) -> float:
    grade = pair.score if pair.score is not None else parse_number(_label(pair))
    if grade is None:
        raise InputError(f"{pair.origin} has the label '{pair.label}'. A grade must be a number.")
    return grade
