"""Writes an ensemble's folder, which holds a copy of each member."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import get_args

from askwell.datasets.pairs import USUAL_COLUMNS, PairColumns, PairSource, read_pairs
from askwell.errors import InputError, ModelError
from askwell.files import atomic_folder, require_vacant
from askwell.notices import Notify, log_notice
from askwell.pairs.cards import DevFigures, write_card
from askwell.pairs.decoding import fit_group_threshold
from askwell.pairs.ensembles import Ensemble, Method, shared_task
from askwell.pairs.loading import ENSEMBLE_KIND, load_pair_model, model_folder, read_pair_manifest
from askwell.pairs.models import LogitCalibration
from askwell.pairs.predictions import run_model
from askwell.pairs.tasks import PairTask, group_of, require_labels
from askwell.progress import Progress, silent
from askwell.records import Pair
from askwell.runtime.manifest import write_manifest

EPOCHS_FOLDER, TASKS_FOLDER = "epochs", "tasks"
"""Inside a model's folder: further models from the same run."""


@dataclass(frozen=True)
class EnsembleResult:
    folder: Path
    task: PairTask
    method: Method
    members: int
    dev: DevFigures | None


def ensemble_pair_models(
    members: Sequence[str | Path],
    *,
    out: str | Path,
    method: Method = "mean",
    dev: PairSource | None = None,
    columns: PairColumns = USUAL_COLUMNS,
    progress: Progress = silent,
    notify: Notify = log_notice,
) -> EnsembleResult:
    """Combine pair models of one task into an ensemble, whose folder holds a copy of each.

    Args:
        members: The folders of two or more models.
        out: The folder to write. It must be new or empty.
        method: "mean" averages the probabilities. "mean-score" and "max-score" combine the ranking scores
            of two-label models. "combined" labels with the classifiers and ranks with the regressions.
        dev: Labelled pairs, on which the ensemble gets a calibration and thresholds of its own.
        columns: The names of a table's columns and labels, where they are not the usual ones.
        progress: Called with a step's name, the units done and the units in all.
        notify: Called with each notice, as a line of text. By default notices go to the logger "askwell".

    Returns:
        The folder, the task and, with `dev`, the scores on it.

    Raises:
        InputError: There are fewer than two members, or the method is unknown.
        ModelError: The members' labels differ, or the method does not suit them.

    Example:
        >>> result = askwell.ensemble_pair_models(["model-1", "model-2"], out="ensemble", dev="dev.csv")
        >>> model = askwell.load_pair_model(result.folder)
    """
    require_vacant(out)
    if len(members) < 2:
        raise InputError("An ensemble needs two or more models. Give more folders.")
    if any(Path(out).resolve().is_relative_to(Path(member).resolve()) for member in members):
        raise InputError(f"{out} lies inside one of the members. Choose a folder outside them.")
    members = [model_folder(str(member)) for member in members]
    manifests = [read_pair_manifest(member) for member in members]
    task = shared_task(
        list(map(str, members)), [PairTask.from_json(manifest["task"]) for manifest in manifests]
    )
    regressions = [manifest["regression"] for manifest in manifests]
    _check_method(method, task, regressions)
    pairs = [] if dev is None else read_pairs(dev, columns=columns, notify=notify)
    require_labels(pairs)
    task.classes(pairs)
    ensemble = Ensemble([load_pair_model(Path(member)) for member in members], task, method, regressions)
    ensemble.group_threshold = fmean(member.group_threshold for member in ensemble.members)
    figures = _calibrate(ensemble, pairs, progress) if pairs else None
    if not pairs and method.endswith("-score"):
        notify("Without --dev, the scores only rank: labels follow the members' mean probability.")
    with atomic_folder(out) as draft:
        _write(draft, ensemble, list(map(Path, members)), figures)
    return EnsembleResult(Path(out), task, method, len(members), figures)


def _check_method(method: Method, task: PairTask, regressions: Sequence[bool]) -> None:
    if method not in get_args(Method):
        raise InputError(f"There is no method '{method}'. Choose from: {', '.join(get_args(Method))}.")
    if method != "mean" and len(task.labels) != 2:
        raise ModelError(f"The method '{method}' is for models with two labels. Use 'mean'.")
    if method == "combined" and len(set(regressions)) < 2:
        raise ModelError(
            "The method 'combined' needs a classifier and a regression. Give both, or use 'mean'."
        )
    if method.endswith("-score") and len(set(regressions)) > 1:
        raise ModelError("The scores of a classifier and a regression have different scales. Use 'combined'.")


def _calibrate(ensemble: Ensemble, dev: Sequence[Pair], progress: Progress) -> DevFigures:
    truth, combined = ensemble.task.classes(dev), run_model(ensemble, dev, progress)
    ensemble.calibration = LogitCalibration.fit(ensemble.logits(combined), truth)
    outputs = ensemble.calibrate(combined)
    ensemble.group_threshold = fit_group_threshold(outputs.probabilities, list(map(group_of, dev)), truth)
    return DevFigures.measure(outputs, dev, ensemble.task)


def _write(folder: Path, ensemble: Ensemble, members: Sequence[Path], figures: DevFigures | None) -> None:
    copies = [f"members/{number}" for number in range(1, len(members) + 1)]
    for member, copy in zip(members, copies, strict=True):
        shutil.copytree(member, folder / copy, ignore=shutil.ignore_patterns(EPOCHS_FOLDER, TASKS_FOLDER))
    manifest = {
        "task": asdict(ensemble.task),
        "method": ensemble.method,
        "regression": ensemble.method != "mean" and any(ensemble.regressions),
        "members": [
            {"folder": copy, "regression": regression}
            for copy, regression in zip(copies, ensemble.regressions, strict=True)
        ],
        "calibration": ensemble.calibration and asdict(ensemble.calibration),
        "group_threshold": ensemble.group_threshold,
        "dev": figures and asdict(figures),
    }
    write_manifest(folder, ENSEMBLE_KIND, manifest)
    facts = {
        copy: f"{member.name}, with a card of its own" for copy, member in zip(copies, members, strict=True)
    }
    write_card(folder, ensemble.task, {"ensemble": ensemble.method, **facts}, figures)
