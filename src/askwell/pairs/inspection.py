"""What is worth knowing about labelled pairs before any time goes into training on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from askwell.pairs.decoding import rows_by_group
from askwell.pairs.tasks import PairTask, question_of
from askwell.records import Pair


@dataclass(frozen=True)
class Finding:
    count: int
    first: str | None
    """The file and row of the first case."""


@dataclass(frozen=True)
class DataReport:
    name: str
    task: PairTask
    train_labels: dict[str, int]
    dev_labels: dict[str, int]
    held_out: bool
    """Whether the dev pairs were taken from the training files."""
    findings: dict[str, Finding]
    max_tokens: int
    """0 for a model that has no such limit."""
    cut_share: float
    """The share of all tokens that the model will not read."""

    def lines(self, *, with_rows: bool = True) -> list[str]:
        grades = "" if self.task.good_from is None else f" Grades from {self.task.good_from:g} count as 1."
        lines = [
            f"{self.name}: {_KINDS[self.task.kind]}.{grades}",
            f"Training: {_balance(self.train_labels)}",
            f"Dev{' (whole groups, held out)' if self.held_out else ''}: {_balance(self.dev_labels)}",
        ]
        for name, finding in self.findings.items():
            first = f" (first: {finding.first})" if finding.first and with_rows else ""
            lines.append(f"{_FINDINGS[name]}: {finding.count:,}{first}")
        return lines + [f"Text cut at {self.max_tokens} tokens: {self.cut_share:.1%}"] * bool(self.max_tokens)


_KINDS = {
    "binary": "binary entailment",
    "inference": "three-way inference",
    "graded": "graded answers",
    "classes": "classes of unknown meaning (see --rename-labels and --task)",
}
_FINDINGS = {
    "empty": "Pairs with an empty text",
    "identical": "Pairs of two identical texts",
    "repeated": "Pairs that repeat an earlier one",
    "conflicting": "Repeated pairs with conflicting labels",
    "dev_pairs_in_training": "Overlap, dev pairs that are also training pairs",
    "dev_first_texts_in_training": "Overlap, dev pairs whose first text is in training",
    "dev_second_texts_in_training": "Overlap, dev pairs whose second text is in training",
    "dev_groups_in_training": "Overlap, dev pairs whose group is in training",
    "cut": "Pairs that will be cut",
}


def inspect_pairs(
    name: str,
    task: PairTask,
    train: Sequence[Pair],
    dev: Sequence[Pair],
    *,
    held_out: bool,
    tokens: Sequence[tuple[int, int]],
    max_tokens: int,
) -> DataReport:
    """`tokens` has each pair's length after and before truncation, for `train` and then `dev`."""
    pairs = [*train, *dev]
    texts = [(_plain(pair.first), _plain(pair.second)) for pair in pairs]
    classes = task.classes(pairs)
    copies = rows_by_group(texts).values()
    keys: dict[str, Sequence[object]] = {
        "dev_pairs_in_training": texts,
        "dev_first_texts_in_training": [first for first, _ in texts],
        "dev_second_texts_in_training": [second for _, second in texts],
    }
    # Files of answers each number their questions from 1, so equal ids there mean nothing.
    are_questions = task.kind == "graded" and len(set(map(question_of, dev))) == len({p.group for p in dev})
    if any(pair.group for pair in dev) and not are_questions:
        keys["dev_groups_in_training"] = [pair.group or row for row, pair in enumerate(pairs)]
    found = {
        "empty": [row for row, both in enumerate(texts) if not all(both)],
        "identical": [row for row, (first, second) in enumerate(texts) if first == second],
        "repeated": [row for rows in copies for row in rows[1:]],
        "conflicting": [row for rows in copies for row in rows if classes[row] != classes[rows[0]]],
        **{finding: _seen_before(values, len(train)) for finding, values in keys.items()},
        "cut": [row for row, (read, whole) in enumerate(tokens) if read < whole],
    }
    return DataReport(
        name,
        task,
        _label_counts(train, task),
        _label_counts(dev, task),
        held_out,
        {key: Finding(len(rows), pairs[min(rows)].origin if rows else None) for key, rows in found.items()},
        max_tokens,
        1 - sum(read for read, _ in tokens) / max(sum(whole for _, whole in tokens), 1),
    )


def _seen_before(values: Sequence[object], start: int) -> list[int]:
    seen = set(values[:start])
    return [row for row in range(start, len(values)) if values[row] in seen]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _label_counts(pairs: Sequence[Pair], task: PairTask) -> dict[str, int]:
    counts = Counter(task.classes(pairs).tolist())
    return {label: counts[column] for column, label in enumerate(task.labels)}


def _balance(counts: dict[str, int]) -> str:
    total = sum(counts.values())
    shares = ", ".join(f"{label}: {count:,} ({count / total:.0%})" for label, count in counts.items())
    return f"{total:,} pairs; {shares}"
