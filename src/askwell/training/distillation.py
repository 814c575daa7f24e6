"""Distilling a pool of models into one student (section 4 of Zhu et al. 2019)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from askwell.datasets.pairs import USUAL_COLUMNS, PairColumns, PairSource, read_pairs
from askwell.errors import InputError, ModelError
from askwell.files import require_vacant
from askwell.notices import Notify, log_notice
from askwell.pairs.ensembles import aligned, shared_task
from askwell.pairs.label_model import FEWEST_VOTERS, label_posteriors
from askwell.pairs.loading import ENSEMBLE_KIND, load_pair_model, read_pair_manifest
from askwell.pairs.models import Outputs, PairModel, positive
from askwell.pairs.predictions import run_model
from askwell.pairs.splits import hold_out, subset
from askwell.pairs.tasks import PairTask, group_of, has_label, infer_task
from askwell.progress import Progress, silent
from askwell.records import Pair
from askwell.runtime.kinds import WORDS_KIND
from askwell.runtime.manifest import MANIFEST
from askwell.training.pair_data import TaskData, check_settings, source_name
from askwell.training.pair_run import TrainingResult, build_network
from askwell.training.pair_training import train_tasks
from askwell.training.settings import USUAL_SETTINGS, TrainingSettings

Teacher = Literal["mean", "label-model"]


def distill_pair_model(
    teachers: Sequence[str | Path],
    *,
    data: PairSource,
    out: str | Path,
    dev: PairSource | None = None,
    teacher: Teacher = "mean",
    settings: TrainingSettings = USUAL_SETTINGS,
    columns: PairColumns = USUAL_COLUMNS,
    progress: Progress = silent,
    notify: Notify = log_notice,
) -> TrainingResult:
    """Distil one or more teachers into a student, by training it on their soft targets.

    Args:
        teachers: The names or folders of pair models of one task, or of an ensemble.
        data: The pairs to train on, as `read_pairs` takes them. They need no labels.
        out: The folder to write. It must be new or empty.
        dev: Pairs that choose the best epoch and calibrate the model. By default, whole groups are held out.
        teacher: "mean" averages the teachers' probabilities. "label-model" estimates each teacher's
            reliability from their votes, and needs three or more.
        settings: The student's settings. By default it starts from the first teacher's pretrained encoder.
        columns: The names of a table's columns and labels, where they are not the usual ones.
        progress: Called with a step's name, the units done and the units in all.
        notify: Called with each notice, as a line of text. By default notices go to the logger "askwell".

    Returns:
        The student's folder, its learning curve and its dev scores.

    Raises:
        InputError: There are no pairs, or the settings do not suit the task.
        ModelError: There are too few teachers, or their labels differ.

    Example:
        >>> result = askwell.distill_pair_model(["pool"], data="unlabelled.csv", dev="dev.csv", out="student")
        >>> student = askwell.load_pair_model(result.folder)
    """
    require_vacant(out)
    if teacher not in get_args(Teacher):
        raise InputError(f"There is no teacher '{teacher}'. Choose from: {', '.join(get_args(Teacher))}.")
    names = [voter for name in teachers for voter in _voters(name)] if teacher == "label-model" else teachers
    if len(names) < (FEWEST_VOTERS if teacher == "label-model" else 1):
        raise ModelError(f"A label model needs {FEWEST_VOTERS} or more teachers, and a mean one. Give more.")
    models = [load_pair_model(name) for name in names]
    task = shared_task(list(map(str, names)), [model.task for model in models])
    settings = _student_settings(settings, next(_voters(names[0])))
    pairs = read_pairs(data, columns=columns, notify=notify)
    dev_pairs = None if dev is None else read_pairs(dev, columns=columns, notify=notify)
    graded = [pair for pair in (*pairs, *(dev_pairs or ())) if pair.score is not None]
    if graded and task.good_from is None and len(task.labels) == 2:  # teachers that never saw grades
        task = replace(infer_task(graded, "graded", settings.good_from), labels=task.labels)
    check_settings(task, settings)
    train, held = _split(pairs, dev_pairs, task, settings)
    task_data = TaskData(source_name(pairs), task, train, held, held_out=dev is None)
    build_network(task, settings)  # so that a bad encoder fails before the teachers' slow pass
    targets = _soft_targets(models, [*train, *held], task, teacher, progress)
    task_data = _labelled_by(task_data, targets, teacher, names)
    for remark in task_data.remarks:
        notify(remark)
    return train_tasks([task_data], settings, out, progress, notify)


def _voters(name: str | Path) -> Iterator[str | Path]:
    """A model, or each member of an ensemble."""
    manifest = read_pair_manifest(name) if Path(name, MANIFEST).is_file() else {}
    if manifest.get("kind") != ENSEMBLE_KIND:
        yield name
    for member in manifest.get("members", ()):
        yield from _voters(Path(name, member["folder"]))


def _student_settings(settings: TrainingSettings, first: str | Path) -> TrainingSettings:
    if settings.encoder or settings.architecture != "transformer" or not Path(first, MANIFEST).is_file():
        return settings
    manifest = read_pair_manifest(first)
    if manifest["kind"] == WORDS_KIND:
        return settings
    own = manifest["training"]["settings"]
    return replace(settings, encoder=own["encoder"], tokenizer=own["tokenizer"])


def _split(
    pairs: list[Pair], dev: list[Pair] | None, task: PairTask, settings: TrainingSettings
) -> tuple[list[Pair], list[Pair]]:
    """Real labels make the better dev set, so it is held out of the labelled pairs if there are any."""
    if not pairs or dev == []:
        raise InputError("There are no pairs to distil on, or no dev pairs. Give some.")
    labelled = list(filter(has_label, pairs))
    task.classes([*labelled, *(dev or ())])
    if dev is None:
        _, dev = hold_out(labelled or pairs, task if labelled else None, settings.dev_share)
        groups = set(map(group_of, dev))
        pairs = [pair for pair in pairs if group_of(pair) not in groups]
    return subset(pairs, settings.limit), dev


def _soft_targets(
    models: Sequence[PairModel], pairs: Sequence[Pair], task: PairTask, teacher: Teacher, progress: Progress
) -> Outputs:
    def run(number: int, model: PairModel) -> Outputs:
        before, in_all = number * len(pairs), len(models) * len(pairs)
        outputs = run_model(model, pairs, lambda _, done, __: progress("Teachers", before + done, in_all))
        return aligned(outputs, model.task, task)

    outputs = [run(number, model) for number, model in enumerate(models)]
    probabilities = np.array([output.probabilities for output in outputs])
    if teacher == "mean":
        return Outputs(probabilities.mean(axis=0), np.mean([output.scores for output in outputs], axis=0))
    posteriors = label_posteriors(probabilities.argmax(axis=2).T, len(task.labels))
    return Outputs(posteriors, positive(posteriors, task))


def _labelled_by(
    task_data: TaskData, targets: Outputs, teacher: Teacher, names: Sequence[str | Path]
) -> TaskData:
    """The data with the teacher's soft targets, and the teacher's labels on the unlabelled pairs."""
    task, count = task_data.task, len(task_data.train)
    pairs, choices = [*task_data.train, *task_data.dev], targets.probabilities.argmax(axis=1)
    filled = [
        pair if has_label(pair) else _with_class(pair, task, choice)
        for pair, choice in zip(pairs, choices, strict=True)
    ]
    remarks = [f"Distilled from the {teacher} of: {', '.join(Path(name).name for name in names)}."]
    if unlabelled := sum(not has_label(pair) for pair in task_data.train):
        remarks.append(f"{unlabelled:,} training pairs have no label, and are counted under the teacher's.")
    if all(map(has_label, task_data.dev)):
        remarks.append(
            f"The teacher's dev accuracy is {np.mean(choices[count:] == task.classes(task_data.dev)):.3f}."
        )
    else:
        remarks.append("The dev pairs are model-labelled, so dev scores show agreement with the teacher.")
    return replace(
        task_data, train=filled[:count], dev=filled[count:], teacher=targets, remarks=tuple(remarks)
    )


def _with_class(pair: Pair, task: PairTask, column: int) -> Pair:
    if task.good_from is None:
        return replace(pair, label=task.labels[column])
    return replace(pair, score=task.good_from - 1 + int(column))
