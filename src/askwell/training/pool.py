"""A pool of models that differ in seed and dropout, trained as independent jobs and saved as an ensemble."""

import shutil
from collections.abc import Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from pathlib import Path

from askwell.datasets.pairs import USUAL_COLUMNS, PairColumns, PairSource
from askwell.errors import InputError
from askwell.files import require_vacant
from askwell.notices import Notify, ignore_notice, log_notice
from askwell.pairs.combining import EnsembleResult, ensemble_pair_models
from askwell.pairs.ensembles import Method
from askwell.progress import Progress, silent
from askwell.runtime.executor import open_executor
from askwell.training.loop import require_one_process
from askwell.training.pair_data import TaskData, read_tasks
from askwell.training.pair_run import PairRun, run_key, work_folder
from askwell.training.pair_training import announce
from askwell.training.settings import USUAL_SETTINGS, TrainingSettings


def train_pair_pool(
    train: PairSource,
    *,
    out: str | Path,
    members: int | None = None,
    dropouts: Sequence[float] = (),
    dev: PairSource | None = None,
    also: Sequence[str | Path] = (),
    settings: TrainingSettings = USUAL_SETTINGS,
    columns: PairColumns = USUAL_COLUMNS,
    workers: int | None = 1,
    cluster: str | None = None,
    progress: Progress = silent,
    notify: Notify = log_notice,
) -> EnsembleResult:
    """Train several pair models that differ in seed and dropout, and save them as one ensemble.

    The members share the cached output of their frozen layers.

    Args:
        train: Labelled pairs, as `read_pairs` takes them.
        out: The folder to write. It must be new or empty.
        members: The number of models, two or more. By default, one for each of `dropouts`.
        dropouts: Dropout rates, which the members take in turn. By default, that of `settings`.
        dev: Pairs that choose the best epoch and calibrate the model. By default, whole groups are held out.
        also: Files of further tasks, for multi-task training. Only the main task's heads are kept.
        settings: The settings of every member. Their seeds count up from `settings.seed`.
        columns: The names of a table's columns and labels, where they are not the usual ones.
        workers: The number of processes, or None for one per CPU.
        cluster: The address of a Dask scheduler. Its workers must see `out` and the encoder at the same
            paths as this machine.
        progress: Called with a step's name, the units done and the units in all.
        notify: Called with each notice, as a line of text. By default notices go to the logger "askwell".

    Returns:
        The ensemble's folder and its dev scores. There are no scores if `settings.retrain` is set.

    Raises:
        InputError: There are too few members, or the data or settings are invalid.

    Example:
        >>> settings = askwell.TrainingSettings(epochs=2)
        >>> askwell.train_pair_pool("train.csv", out="pool", dropouts=[0.1, 0.3], settings=settings).members
        2
    """
    require_vacant(out)
    require_one_process("A pool")
    members = len(dropouts) if members is None else members
    if members < max(2, len(dropouts)):
        raise InputError(
            "A pool needs two or more members, and at least one for each dropout. Raise --members."
        )
    if settings.keep_epochs or also:
        notify("The pool keeps each member's best epoch of the main task, and no other epoch or task.")
    work = work_folder(out)
    shared = settings.with_absolute_paths()
    shared = replace(shared, cache=shared.cache or str(work))
    rates: Sequence[float | None] = dropouts or [settings.dropout]
    pool = [replace(shared, seed=settings.seed + i, dropout=rates[i % len(rates)]) for i in range(members)]
    tasks = read_tasks(train, dev, also, settings, columns, notify)
    announce(PairRun(tasks, settings).reports, notify)
    folders = [work / f"seed-{member.seed}-{run_key(tasks, member)}" for member in pool]
    # Other processes cannot report to this one's display.
    listeners = (progress, notify) if workers == 1 and not cluster else (silent, ignore_notice)
    with open_executor(workers, cluster) as executor:
        jobs = []
        for member, folder in zip(pool, folders, strict=True):
            jobs.append(executor.submit(_train_member, tasks, member, folder, *listeners))
            if jobs[-1].done():
                jobs[-1].result()
        progress("Members", 0, members)
        for done, job in enumerate(as_completed(jobs), 1):
            job.result()
            progress("Members", done, members)
    # Retrained members have learnt the dev pairs, which would then make the ensemble overconfident.
    held = None if settings.retrain else tasks[0].dev
    method: Method = "mean-score" if settings.gives_score else "mean"
    result = ensemble_pair_models(folders, out=out, method=method, dev=held, progress=progress, notify=notify)
    shutil.rmtree(work)
    return result


def _train_member(
    tasks: Sequence[TaskData], settings: TrainingSettings, folder: Path, progress: Progress, notify: Notify
) -> None:
    if not folder.exists():  # else it was finished before a kill
        PairRun(tasks, settings).train(folder, progress, notify)
