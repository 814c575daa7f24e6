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
    """Train a pair model, by default by fine-tuning a pretrained encoder, and save it.

    If the run is interrupted, the same call resumes it from its last checkpoint.

    Args:
        train: Labelled pairs, as `read_pairs` takes them. Their labels decide the task.
        out: The folder to write. It must be new or empty.
        dev: Pairs that choose the best epoch and calibrate the model. By default, whole groups are held out.
        also: Files of further tasks, for multi-task training. Each gets its own head on the same encoder.
        settings: The architecture, the encoder and the hyperparameters.
        columns: The names of a table's columns and labels, where they are not the usual ones.
        progress: Called with a step's name, the units done and the units in all.
        notify: Called with each notice, as a line of text. By default notices go to the logger "askwell".

    Returns:
        The folder, the settings as used, a report on the data, the learning curve and the dev scores.

    Raises:
        InputError: The data has fewer than two classes, or the settings do not suit the task.
        ModelError: The encoder cannot be loaded, or training diverges.

    Example:
        >>> settings = askwell.TrainingSettings(epochs=2)
        >>> result = askwell.train_pair_model("train.csv", dev="dev.csv", out="model", settings=settings)
        >>> accuracy = result.dev.scores["accuracy"]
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
