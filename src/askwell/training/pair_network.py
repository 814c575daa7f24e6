"""What the training loop needs of a network that reads pairs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from askwell.pairs.models import Texts
from askwell.progress import Progress
from askwell.training.settings import TrainingSettings

_INFERENCE_BATCH_SIZE = 32


@dataclass(frozen=True)
class EncodedPair:
    """A tokenised pair, with its length after and before truncation."""

    tokens_read: int
    tokens_in_all: int


Encoded = TypeVar("Encoded", bound=EncodedPair)


class PairNetwork(nn.Module, ABC, Generic[Encoded]):
    """A body, which several tasks may share, and the head of one task."""

    kind: str
    """The kind of model folder that `save` writes."""
    max_tokens: int
    body: nn.Module
    output: nn.Linear
    """The head's last layer."""
    source: str | None = None
    """The pretrained encoder that it started from."""
    head_is_kept = False

    @abstractmethod
    def encode(self, pairs: Texts) -> list[Encoded]: ...

    @abstractmethod
    def forward(self, examples: Sequence[Encoded]) -> Tensor:
        """Logits shaped (examples, classes), or (examples, 1) for a head that gives one score."""

    @abstractmethod
    def set_up_training(self, settings: TrainingSettings, tokens: int, work: Path) -> TrainingSettings:
        """Choose the trainable parameters, given `tokens` per epoch, and fill in the unset settings."""

    @abstractmethod
    def save(self, folder: Path) -> dict[str, Any]:
        """Write the network's files, and return what the manifest must hold to load them."""

    def precompute(self, examples: Sequence[Encoded], seed: int, progress: Progress) -> None:
        """Do the work that is the same in every epoch."""

    def infer(self, examples: Sequence[Encoded]) -> NDArray[np.float32]:
        self.eval()
        result = np.zeros((len(examples), self.output.out_features), dtype=np.float32)
        by_length = sorted(range(len(examples)), key=lambda row: examples[row].tokens_read)
        with torch.no_grad():
            for start in range(0, len(examples), _INFERENCE_BATCH_SIZE):
                rows = by_length[start : start + _INFERENCE_BATCH_SIZE]
                result[rows] = self([examples[row] for row in rows]).float().cpu().numpy()
        return result

    def logits(self, pairs: Texts) -> NDArray[np.float32]:
        return self.infer(self.encode(pairs))

    def count_cut(self, pairs: Texts) -> int:
        return sum(example.tokens_read < example.tokens_in_all for example in self.encode(pairs))


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """The softmax over the last dimension, among the places where `mask` is true."""
    return scores.masked_fill(~mask, -torch.inf).softmax(dim=-1)


def comparison(u: Tensor, v: Tensor) -> Tensor:
    """The features of two vectors that Bowman et al. 2015 and SAN classify."""
    return torch.cat([u, v, (u - v).abs(), u * v], dim=-1)
