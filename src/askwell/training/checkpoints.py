"""Checkpoints for resuming a run: the trainable weights, the optimiser's state and the step reached."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from askwell.errors import ModelError
from askwell.files import atomic_file
from askwell.metrics.calibration import Floats
from askwell.pairs.cards import Epoch


@dataclass
class Position:
    step: int = 0
    epochs: list[Epoch] = field(default_factory=list)
    """Those that are finished."""
    losses: list[float] = field(default_factory=list)
    """Of the main task's steps in the current epoch."""


class Checkpoints:
    def __init__(self, folder: Path, model: nn.Module) -> None:
        self._folder, self._latest = folder, folder / "latest.safetensors"
        self._weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}

    def save(self, position: Position, optimizer: torch.optim.Optimizer) -> None:
        moments = {
            f"optimizer {index} {name}": value
            for index, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        self._write(self._latest, moments, {"position": json.dumps(asdict(position))})

    def resume(self, optimizer: torch.optim.Optimizer) -> Position:
        """Restore the last saved state, if there is one."""
        if not self._latest.is_file():
            return Position()
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in self._read(self._latest).items():
            _, index, name = key.split()
            moments.setdefault(int(index), {})[name] = value
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        with safe_open(self._latest, "pt") as file:
            stored = json.loads(file.metadata()["position"])
        return Position(stored["step"], [Epoch(**epoch) for epoch in stored["epochs"]], stored["losses"])

    def save_epoch(self, number: int, dev_logits: Floats) -> None:
        self._write(self._epoch_file(number), {"dev": torch.from_numpy(np.ascontiguousarray(dev_logits))}, {})

    def load_epoch(self, number: int) -> Floats:
        """Restore an epoch's weights, and return the main task's dev logits under them."""
        return self._read(self._epoch_file(number))["dev"].numpy()

    def keep_only(self, numbers: Collection[int]) -> None:
        for file in set(self._folder.glob("epoch-*")) - set(map(self._epoch_file, numbers)):
            file.unlink()

    def _epoch_file(self, number: int) -> Path:
        return self._folder / f"epoch-{number}.safetensors"

    def _write(self, path: Path, extra: dict[str, Tensor], notes: dict[str, str]) -> None:
        tensors = {name: value.detach().cpu().contiguous() for name, value in (self._weights | extra).items()}
        try:
            with atomic_file(path) as draft:
                save_file(tensors, draft, notes)
        except SafetensorError as error:
            raise ModelError(
                f"{path} cannot be written ({error}). Free some space, and run again."
            ) from error

    def _read(self, path: Path) -> dict[str, Tensor]:
        """Load the weights into the model, and return the other tensors."""
        try:
            tensors = load_file(path)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{path} is damaged. Delete {self._folder} to train from the start.") from error
        for name, weight in self._weights.items():
            weight.data.copy_(tensors.pop(name))
        return {name: value.clone() for name, value in tensors.items()}
