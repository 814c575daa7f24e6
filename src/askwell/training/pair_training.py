"""Training a pair model from files or pairs."""

from collections.abc import Sequence
from pathlib import Path

from askwell.datasets.pairs import USUAL_COLUMNS, PairColumns, PairSource
from askwell.files import require_vacant
from askwell.notices import Notify, log_notice
from askwell.pairs.inspection import DataReport
from askwell.progress import Progress, silent
from askwell.training.pair_data import TaskData, read_tasks
from askwell.training.pair_run import PairRun, TrainingResult
from askwell.training.settings import USUAL_SETTINGS, TrainingSettings
from askwell.training.signal_training import report_on, train_signal_model


def train_pair_model(
    train: PairSource,
    *,
    out: str | Path,
    dev: PairSource | None = None,
    also: Sequence[str | Path] = (),
    settings: TrainingSettings = USUAL_SETTINGS,
    columns: PairColumns = USUAL_COLUMNS,
    progress: Progress = silent,
    notify: Notify = log_notice,
) -> TrainingResult:
    """Train a model and save it in `out`. Called again after a kill, it goes on from its last checkpoint.

    Without `dev`, whole groups of `train` are held out. Each file in `also` is a further task, with a head of
    its own on the same encoder.
    """
    require_vacant(out)
    tasks = read_tasks(train, dev, also, settings, columns, notify)
    if settings.architecture == "signals":
        return train_signal_model(tasks[0], settings, out, progress, notify)
    return train_tasks(tasks, settings, out, progress, notify)


def check_pairs(
    train: PairSource,
    *,
    dev: PairSource | None = None,
    also: Sequence[str | Path] = (),
    settings: TrainingSettings = USUAL_SETTINGS,
    columns: PairColumns = USUAL_COLUMNS,
    notify: Notify = log_notice,
) -> list[DataReport]:
    """The report on each task's data with which `train_pair_model` begins."""
    tasks = read_tasks(train, dev, also, settings, columns, notify)
    return [report_on(tasks[0])] if settings.architecture == "signals" else PairRun(tasks, settings).reports


def train_tasks(
    tasks: Sequence[TaskData], settings: TrainingSettings, out: str | Path, progress: Progress, notify: Notify
) -> TrainingResult:
    run = PairRun(tasks, settings)
    announce(run.reports, notify)
    return run.train(out, progress, notify)


def announce(reports: Sequence[DataReport], notify: Notify) -> None:
    for report in reports:
        for line in report.lines():
            notify(line)
