"""One run of training, from checked data to a model folder."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from askwell.errors import InputError
from askwell.files import atomic_folder, write_text
from askwell.formats.abbreviations import read_abbreviations
from askwell.metrics.calibration import Floats
from askwell.notices import Notify
from askwell.pairs.cards import DevFigures, Epoch, write_card
from askwell.pairs.combining import EPOCHS_FOLDER, TASKS_FOLDER
from askwell.pairs.decoding import fit_group_threshold
from askwell.pairs.inspection import DataReport, inspect_pairs
from askwell.pairs.loading import ABBREVIATIONS_FILE
from askwell.pairs.models import LogitCalibration, Preparation, texts_of
from askwell.pairs.tasks import PairTask, group_of
from askwell.progress import Progress
from askwell.runtime.manifest import write_manifest
from askwell.training.loop import DivergedError, Learner, Trainer, best_epoch, start_accelerator
from askwell.training.objectives import Objective
from askwell.training.pair_data import TaskData
from askwell.training.pair_network import PairNetwork
from askwell.training.settings import Head, TrainingSettings


@dataclass(frozen=True)
class TrainingResult:
    folder: Path
    task: PairTask
    settings: TrainingSettings
    """With the automatic choices filled in."""
    data: list[DataReport]
    epochs: list[Epoch]
    best_epoch: int
    """0 for a model over signals, which has no epochs."""
    dev: DevFigures


@dataclass(frozen=True)
class _Chosen:
    epochs: list[Epoch]
    best: int
    logits: dict[int, Floats]
    """The main task's dev logits at each epoch that is to be saved."""
    other_logits: list[Floats]
    """Each other task's, at the best epoch."""


def work_folder(out: str | Path) -> Path:
    """Where an unfinished run keeps its checkpoints. It is deleted when the model is saved."""
    out = Path(out).absolute()
    return out.with_name(f"{out.name}.askwell-partial")


def run_key(tasks: Sequence[TaskData], settings: TrainingSettings) -> str:
    """A hash of a run, so that only the same data and settings resume it."""
    digest = hashlib.sha256(ascii(replace(settings, cache=None, cache_limit=0)).encode())
    for data in tasks:
        pairs = [(p.first, p.second, p.label, p.group, p.score, p.rank) for p in (*data.train, *data.dev)]
        text = ascii((data.task, len(data.train), pairs))
        # Checkpoints on disk are named by keys that spell the class as "Task".
        digest.update(text.replace(PairTask.__name__, "Task", 1).encode())
        if data.teacher:
            digest.update(data.teacher.probabilities.tobytes())
    return digest.hexdigest()[:16]


class PairRun:
    """Building one loads the networks and reports on the data. `train` does the long work."""

    def __init__(self, tasks: Sequence[TaskData], settings: TrainingSettings) -> None:
        self._tasks = tasks
        abbreviations = read_abbreviations(settings.abbreviations) if settings.abbreviations else {}
        self._preparation = Preparation(abbreviations, settings.second_first)
        self.settings = settings
        self._learners = self._build(tasks)
        self.reports = [_report(learner) for learner in self._learners]

    def train(self, out: str | Path, progress: Progress, notify: Notify) -> TrainingResult:
        accelerator, work = start_accelerator(), work_folder(out)
        try:
            trainer, chosen = self._fit(work, progress, notify)
        except DivergedError:
            shutil.rmtree(work, ignore_errors=True)
            raise
        if accelerator.is_main_process:
            with atomic_folder(out) as draft:
                self._save_all(draft, trainer, chosen)
        accelerator.wait_for_everyone()
        shutil.rmtree(work, ignore_errors=True)
        main = self._tasks[0]
        figures = _Calibrated(chosen.logits[chosen.best], main).figures
        return TrainingResult(
            Path(out), main.task, self.settings, self.reports, chosen.epochs, chosen.best, figures
        )

    def _fit(self, work: Path, progress: Progress, notify: Notify) -> tuple[Trainer, _Chosen]:
        """The trainer that holds the weights to save, and what the dev pairs showed."""
        trainer = self._trainer(self._learners, work, progress, notify)
        epochs = trainer.run()
        best = best_epoch(epochs, self.settings.metric).number
        logits = {n: trainer.checkpoints.load_epoch(n) for n in (*self.settings.keep_epochs, best)}
        other_logits = [other.network.infer(other.dev).astype(np.float64) for other in self._learners[1:]]
        if self.settings.retrain:
            notify(f"Training afresh on the training and dev pairs, to epoch {max(logits)}.")
            learners = self._build([data.with_dev_in_training() for data in self._tasks])
            trainer = self._trainer(learners, work, progress, notify, keep_epochs=tuple(logits))
            trainer.run(last_epoch=max(logits))
        return trainer, _Chosen(epochs, best, logits, other_logits)

    def _save_all(self, root: Path, trainer: Trainer, chosen: _Chosen) -> None:
        kept = {root / EPOCHS_FOLDER / str(number): number for number in self.settings.keep_epochs}
        # The best epoch comes last, so that the other tasks are saved with its weights.
        for folder, number in (kept | {root: chosen.best}).items():
            trainer.checkpoints.load_epoch(number)
            self._save(folder, trainer, 0, chosen.logits[number], number, chosen.epochs)
        for index, logits in enumerate(chosen.other_logits, 1):
            self._save(root / TASKS_FOLDER / str(index), trainer, index, logits, chosen.best, ())

    def _build(self, tasks: Sequence[TaskData]) -> list[Learner]:
        torch.manual_seed(self.settings.seed)
        learners: list[Learner] = []
        for data in tasks:
            settings, body = self.settings, None
            if learners:
                body = learners[0].network.body
                head: Head = "san" if settings.head == "san" else "linear"
                encoder = settings.encoder or learners[0].network.source
                settings = replace(settings, head=head, class_weights=None, encoder=encoder)
            objective, network = Objective(data, settings), build_network(data.task, settings, body)
            train, dev = (
                network.encode(self._preparation.apply(texts_of(p))) for p in (data.train, data.dev)
            )
            learners.append(Learner(data, network, objective, train, dev))
        return learners

    def _trainer(
        self, learners: Sequence[Learner], work: Path, progress: Progress, notify: Notify, **changes: Any
    ) -> Trainer:
        tokens = sum(example.tokens_read for learner in learners for example in learner.train)
        network = learners[0].network
        self.settings = settings = network.set_up_training(self.settings, tokens, work)
        frozen = "" if settings.freeze is None else f" and --freeze {settings.freeze}"
        head = f"{'its own' if network.head_is_kept else 'a new'} {settings.head} head"
        notify(f"Training {settings.encoder or settings.architecture} with {head}{frozen}.")
        folder = work / run_key([learner.data for learner in learners], settings)
        folder.mkdir(parents=True, exist_ok=True)
        return Trainer(learners, replace(settings, **changes), folder, progress, notify)

    def _save(
        self, folder: Path, trainer: Trainer, index: int, logits: Floats, epoch: int, epochs: Sequence[Epoch]
    ) -> None:
        """Save the network of task `index` as it now is, calibrated on its dev `logits`."""
        data, network = self._tasks[index], trainer.learners[index].network
        calibrated, report = _Calibrated(logits, data), self.reports[index]
        folder.mkdir(parents=True, exist_ok=True)
        if self._preparation.abbreviations:
            write_text(folder / ABBREVIATIONS_FILE, json.dumps(self._preparation.abbreviations))
        settings = _public(self.settings)
        manifest = {
            "task": asdict(data.task),
            "regression": logits.shape[1] == 1,
            **network.save(folder),
            "second_first": self.settings.second_first,
            "abbreviations": bool(self._preparation.abbreviations),
            "calibration": asdict(calibrated.calibration),
            "group_threshold": calibrated.group_threshold,
            "dev": asdict(calibrated.figures),
            "training": {
                "data": [other.name for other in self._tasks],
                "settings": settings,
                "epoch": epoch,
                "epochs": list(map(asdict, epochs)),
            },
        }
        write_manifest(folder, network.kind, manifest)
        facts = {name: value for name, value in settings.items() if value or name in ("freeze", "seed")}
        lines = [*report.lines(with_rows=False), *data.remarks]
        lines += [f"Trained together with: {other.name}" for other in self._tasks if other is not data]
        if self.settings.retrain:
            lines.append(
                "Retrained with the dev pairs. The figures and calibration are from the run before that."
            )
        write_card(folder, data.task, facts | {"epoch saved": epoch}, calibrated.figures, lines, epochs)


class _Calibrated:
    """All that is fitted or measured on a task's dev pairs."""

    def __init__(self, logits: Floats, data: TaskData) -> None:
        truth = data.task.classes(data.dev)
        self.calibration = LogitCalibration.fit(logits, truth)
        outputs = self.calibration.apply(logits, data.task)
        self.group_threshold = fit_group_threshold(
            outputs.probabilities, list(map(group_of, data.dev)), truth
        )
        self.figures = DevFigures.measure(outputs, data.dev, data.task)


def build_network(task: PairTask, settings: TrainingSettings, body: Any = None) -> PairNetwork[Any]:
    if settings.architecture == "signals":
        raise InputError("--architecture signals makes no pool or student. Train one such model by itself.")
    # Importing transformers takes seconds, which the word-vector models need not wait.
    if settings.architecture == "transformer":
        from askwell.training.transformer import TransformerNetwork

        return TransformerNetwork(task, settings, body)
    from askwell.training.word_network import WordNetwork

    return WordNetwork(task, settings, body)


def _report(learner: Learner) -> DataReport:
    data = learner.data
    return inspect_pairs(
        data.name,
        data.task,
        data.train,
        data.dev,
        held_out=data.held_out,
        tokens=[(example.tokens_read, example.tokens_in_all) for example in (*learner.train, *learner.dev)],
        max_tokens=learner.network.max_tokens,
    )


def _public(settings: TrainingSettings) -> dict[str, Any]:
    """The settings that shaped the model."""
    return {
        name: value for name, value in asdict(settings).items() if not name.startswith(("cache", "context"))
    }
