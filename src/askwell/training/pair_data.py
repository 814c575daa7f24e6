"""One task's training and dev pairs, read, split and checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.datasets.pairs import PairColumns, PairSource, read_pairs
from askwell.errors import InputError
from askwell.formats.values import label_key
from askwell.notices import Notify
from askwell.pairs.evaluation import RANKING_METRICS
from askwell.pairs.models import Outputs
from askwell.pairs.splits import hold_out, subset
from askwell.pairs.tasks import PairTask, file_of, infer_task, meaning, require_labels
from askwell.records import Pair
from askwell.training.settings import TrainingSettings


@dataclass(frozen=True)
class TaskData:
    name: str
    task: PairTask
    train: list[Pair]
    dev: list[Pair]
    held_out: bool
    teacher: Outputs | None = None
    """In distillation: what to learn in place of the labels, for `train` and then `dev`."""
    remarks: tuple[str, ...] = ()
    """For the model card."""

    def with_dev_in_training(self) -> "TaskData":
        return replace(self, train=self.train + self.dev, dev=[])


def read_tasks(
    train: PairSource,
    dev: PairSource | None,
    also: Sequence[str | Path],
    settings: TrainingSettings,
    columns: PairColumns,
    notify: Notify,
) -> list[TaskData]:
    """The main task, and then one for each file in `also`, to which `columns` do not apply."""
    if also and settings.architecture == "signals":
        raise InputError("--architecture signals learns one task. Drop --also.")
    pairs = read_pairs(train, columns=columns, notify=notify)
    dev_pairs = None if dev is None else read_pairs(dev, columns=columns, notify=notify)
    task = infer_task(pairs, settings.task, settings.good_from)
    require_labels(dev_pairs or ())
    _report_merged_labels([*pairs, *(dev_pairs or ())], notify)
    tasks = [_split(source_name(pairs), task, pairs, dev_pairs, settings)]
    check_settings(task, settings)
    for file in also:
        pairs = read_pairs(file, notify=notify)
        _report_merged_labels(pairs, notify)
        tasks.append(_split(source_name(pairs), infer_task(pairs), pairs, None, settings))
    return tasks


def source_name(pairs: Sequence[Pair]) -> str:
    """The names of the files that `pairs` came from."""
    files = dict.fromkeys(map(file_of, pairs))
    return " + ".join(Path(file).name for file in files if file) or "The data"


def check_settings(task: PairTask, settings: TrainingSettings) -> None:
    """Stop at settings that do not suit the task."""
    if settings.gives_score and len(task.labels) != 2:
        raise InputError(f"--head {settings.head} needs grades or two labels. Use the linear or SAN head.")
    if settings.metric in RANKING_METRICS and task.kind != "graded":
        raise InputError(
            f"--metric {settings.metric} needs graded answers. Choose accuracy, or --task graded."
        )
    if settings.metric == "precision" and task.kind not in ("binary", "graded"):
        raise InputError("--metric precision needs a positive and a negative label. Choose macro_f1.")


def _report_merged_labels(pairs: Sequence[Pair], notify: Notify) -> None:
    """Name different words that count as one label. "True" and "true", or 1 and 1.0, are one word."""
    words: dict[str, dict[str, str]] = {}
    for label in dict.fromkeys(pair.label for pair in pairs if pair.label):
        words.setdefault(meaning(label), {}).setdefault(label_key(label), label)
    for same in words.values():
        if len(same) > 1:
            notify(
                f"The labels {' and '.join(map(repr, same.values()))} count as one. "
                "If they differ, give them other names with --rename-labels."
            )


def _split(
    name: str, task: PairTask, pairs: list[Pair], dev: list[Pair] | None, settings: TrainingSettings
) -> TaskData:
    _require_two_classes(name, task, pairs)
    train, held = hold_out(pairs, task, settings.dev_share) if dev is None else (pairs, dev)
    if not held:
        raise InputError("There are no dev pairs. Give some, or none at all to have them held out.")
    if dev is not None and len(set(task.classes(dev))) < 2:
        raise InputError(
            f"{source_name(dev)} has only one class, so it can choose nothing. Give other dev pairs."
        )
    train = subset(train, settings.limit)
    _require_two_classes(f"{name}, cut to --limit,", task, train)
    return TaskData(name, task, train, held, held_out=dev is None)


def _require_two_classes(name: str, task: PairTask, pairs: Sequence[Pair]) -> None:
    classes = set(task.classes(pairs).tolist())
    if len(classes) < 2:
        found = f"only one class, '{task.labels[classes.pop()]}'" if classes else "no pairs"
        step = (
            "Add pairs of another label" if task.good_from is None else "Move --good-from between the grades"
        )
        raise InputError(f"{name} has {found}, so there is nothing to learn. {step}.")
