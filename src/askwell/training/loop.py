"""The training loop: one or more tasks, on one device or, under `accelerate launch`, on many."""

import math
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import gather_object
from torch import Tensor, nn

from askwell.errors import InputError, ModelError
from askwell.metrics.calibration import Floats, log_loss
from askwell.notices import Notify
from askwell.pairs.cards import Epoch
from askwell.pairs.evaluation import score_predictions
from askwell.pairs.models import LogitCalibration
from askwell.pairs.predictions import decide
from askwell.progress import Progress
from askwell.runtime.cpus import usable_cpus
from askwell.training.checkpoints import Checkpoints, Position
from askwell.training.objectives import Objective
from askwell.training.pair_data import TaskData
from askwell.training.pair_network import EncodedPair, PairNetwork
from askwell.training.schedule import Batch, plan_epoch, rate_factor
from askwell.training.settings import TrainingSettings

_SECONDS_BETWEEN_CHECKPOINTS = 120
_GRADIENT_NORM = 1.0
_PAIRS_TO_SCALE_BY = 64


class DivergedError(ModelError):
    """The loss is no longer a number, so the run is not worth resuming."""


@dataclass(frozen=True)
class Learner:
    """One task with its network, and its pairs as that network reads them."""

    data: TaskData
    network: PairNetwork[Any]
    objective: Objective
    train: Sequence[EncodedPair]
    dev: Sequence[EncodedPair]


def start_accelerator() -> Any:
    torch.set_num_threads(min(torch.get_num_threads(), usable_cpus()))
    # A step passes through one task's head and leaves the others unused.
    options = DistributedDataParallelKwargs(find_unused_parameters=True)
    # Several processes cannot share Apple's GPU.
    use_mps = torch.backends.mps.is_available() and os.environ.get("WORLD_SIZE", "1") == "1"
    return Accelerator(cpu=not (torch.cuda.is_available() or use_mps), kwargs_handlers=[options])


def require_one_process(what: str) -> None:
    if start_accelerator().num_processes > 1:
        raise InputError(
            f"{what} spreads its own jobs. Run it without `accelerate launch`, and give --workers."
        )


def best_epoch(epochs: Sequence[Epoch], metric: str) -> Epoch:
    """The best by `metric`, and of equals the one with the least dev loss."""
    return max(
        epochs, key=lambda e: (0 if metric == "loss" else e.dev.get(metric, -math.inf), -e.dev["loss"])
    )


class Trainer:
    def __init__(
        self,
        learners: Sequence[Learner],
        settings: TrainingSettings,
        folder: Path,
        progress: Progress,
        notify: Notify,
    ) -> None:
        """`settings` has no choice left open. `folder` is for checkpoints."""
        self.learners, self.settings, self._progress, self._notify = learners, settings, progress, notify
        self.accelerator = start_accelerator()
        model = _Networks(learner.network for learner in learners).to(self.accelerator.device)
        self.checkpoints = Checkpoints(folder, model)
        self._weights = [weight for weight in model.parameters() if weight.requires_grad]
        self._model, self._optimizer = self.accelerator.prepare(model, _optimizer(self._weights, settings))
        units = [learner.objective.units for learner in learners]
        self._plans = [plan_epoch(units, settings, epoch) for epoch in range(settings.epochs)]
        self._steps = sum(map(len, self._plans))
        self._saved_at = time.monotonic()

    def run(self, last_epoch: int | None = None) -> list[Epoch]:
        """Train until the epochs or the patience run out. With `last_epoch`, that far and no further."""
        for learner in self.learners:
            seed = self.settings.seed + self.accelerator.process_index
            learner.network.precompute([*learner.train, *learner.dev], seed, self._progress)
        position = self.checkpoints.resume(self._optimizer)
        if position.step:
            self._notify(f"Resuming from step {position.step:,} of {self._steps:,}.")
        elif self.settings.head == "regression":
            _match_scale(self.learners[0])
        while len(position.epochs) < (last_epoch or self.settings.epochs) and (
            last_epoch or not self._is_out_of_patience(position.epochs)
        ):
            self._train_epoch(position)
            self._finish_epoch(position)
        self.accelerator.wait_for_everyone()
        return position.epochs

    def _is_out_of_patience(self, epochs: Sequence[Epoch]) -> bool:
        patience = self.settings.patience
        if not patience or len(epochs) < max(self.settings.keep_epochs, default=1):
            return False
        return len(epochs) - best_epoch(epochs, self.settings.metric).number >= patience

    def _train_epoch(self, position: Position) -> None:
        self._model.train()
        finished = len(position.epochs)
        for batch in self._plans[finished][position.step - sum(map(len, self._plans[:finished])) :]:
            self._progress("Training", position.step, self._steps)
            loss = self._step(batch, position.step)
            position.step += 1
            if batch.task == 0:
                position.losses.append(loss)
            if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                self._save(position)
        self._progress("Training", position.step, self._steps)

    def _step(self, batch: Batch, step: int) -> float:
        accelerator, learner = self.accelerator, self.learners[batch.task]
        # Seeding each step makes a resumed run draw the same dropout as an unbroken one.
        torch.manual_seed(hash((self.settings.seed, step, accelerator.process_index)))
        share = batch.units[accelerator.process_index :: accelerator.num_processes]
        # A process with no share of a small batch must still take part in the exchange of gradients.
        units, weight = (share, 1) if share else (batch.units[:1], 0)
        outputs = self._model(batch.task, [learner.train[row] for unit in units for row in unit])
        loss = learner.objective.loss(outputs, units) * weight / len(batch.units)
        total = float(accelerator.reduce(loss.detach(), "sum"))
        if not math.isfinite(total):
            place = learner.data.train[batch.units[0][0]].origin
            raise DivergedError(
                f"The loss turned NaN at step {step + 1}, in the batch that starts with {place}. "
                f"Nothing was saved. Lower --learning-rate from {self.settings.learning_rate:g}."
            )
        accelerator.backward(loss * accelerator.num_processes)  # gradients are averaged over the processes
        accelerator.clip_grad_norm_(self._weights, _GRADIENT_NORM)
        for group in self._optimizer.param_groups:
            group["lr"] = (self.settings.learning_rate or 0) * rate_factor(step, self._steps)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def _finish_epoch(self, position: Position) -> None:
        number, main = len(position.epochs) + 1, self.learners[0]
        logits = self._dev_logits(main)
        epoch = Epoch(
            number, float(np.mean(position.losses)), _dev_scores(logits, main.data) if main.dev else {}
        )
        position.epochs.append(epoch)
        position.losses.clear()
        scores = "".join(
            f", dev {name} {value:.3f}" for name, value in epoch.dev.items() if self._is_shown(name)
        )
        self._notify(f"Epoch {number}: training loss {epoch.train_loss:.3f}{scores}")
        best = best_epoch(position.epochs, self.settings.metric).number if main.dev else number
        if self.accelerator.is_main_process:
            kept = {best, *self.settings.keep_epochs}
            if number in kept:
                self.checkpoints.save_epoch(number, logits)
            self._save(position)
            self.checkpoints.keep_only(kept)

    def _is_shown(self, metric: str) -> bool:
        return metric in ("loss", "accuracy", self.settings.metric)

    def _dev_logits(self, learner: Learner) -> Floats:
        index, count = self.accelerator.process_index, self.accelerator.num_processes
        logits = np.zeros((len(learner.dev), learner.network.output.out_features))
        for start, part in enumerate(gather_object([learner.network.infer(learner.dev[index::count])])):
            logits[start::count] = part
        if not np.isfinite(logits).all():
            raise DivergedError("The model's outputs turned NaN. Nothing was saved. Lower --learning-rate.")
        return logits

    def _save(self, position: Position) -> None:
        if self.accelerator.is_main_process:
            self.checkpoints.save(position, self._optimizer)
        self._saved_at = time.monotonic()


class _Networks(nn.ModuleList):
    """All tasks' networks as the one module that accelerate wraps."""

    def forward(self, task: int, examples: Sequence[EncodedPair]) -> Tensor:
        outputs: Tensor = self[task](examples)
        return outputs


def _optimizer(weights: list[nn.Parameter], settings: TrainingSettings) -> torch.optim.Optimizer:
    if settings.optimizer == "adamax":
        return torch.optim.Adamax(weights)
    groups = [
        {"params": [weight for weight in weights if weight.ndim > 1], "weight_decay": 0.01},
        {"params": [weight for weight in weights if weight.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _match_scale(learner: Learner) -> None:
    """Shift and shrink a regression's first outputs to its targets. MS MARCO's span 20, and grades span 4."""
    outputs = learner.network.infer(learner.train[:: math.ceil(len(learner.train) / _PAIRS_TO_SCALE_BY)])
    targets, layer = learner.objective.targets.numpy(), learner.network.output
    factor = min(1.0, float(targets.std() / max(outputs.std(), 1e-6)))
    layer.weight.data *= factor
    if layer.bias is not None:
        layer.bias.data = (layer.bias.data - float(outputs.mean())) * factor + float(targets.mean())


def _dev_scores(logits: Floats, data: TaskData) -> dict[str, float]:
    truth = data.task.classes(data.dev)
    outputs = LogitCalibration.fit(logits, truth).apply(logits, data.task)
    scores = score_predictions(decide(outputs, data.dev, data.task), data.dev, data.task).scores()
    return {"loss": log_loss(outputs.probabilities, truth), **scores}
