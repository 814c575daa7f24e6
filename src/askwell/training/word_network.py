"""A model over fixed word vectors under a linear or regression head."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from askwell.embeddings.words import load_word_vectors, save_table
from askwell.errors import ModelError
from askwell.pairs.models import Texts
from askwell.pairs.tasks import PairTask
from askwell.runtime.kinds import WORDS_KIND
from askwell.runtime.manifest import read_manifest, write_manifest
from askwell.training.pair_network import EncodedPair, PairNetwork
from askwell.training.settings import TrainingSettings
from askwell.training.word_models import WORD_MODELS, WordModel

_WEIGHTS, _VECTORS = "model.safetensors", "vectors"
_LEARNING_RATE = 1e-3


@dataclass(frozen=True)
class Words(EncodedPair):
    first: list[str]
    second: list[str]


class WordNetwork(PairNetwork[Words]):
    kind = WORDS_KIND
    body: WordModel

    def __init__(self, task: PairTask, settings: TrainingSettings, body: WordModel | None = None) -> None:
        """`body` is that of another task's network, to share."""
        super().__init__()
        earlier = read_manifest(settings.encoder, WORDS_KIND) if settings.encoder else None
        if earlier and earlier["architecture"] != settings.architecture:
            raise ModelError(f"{settings.encoder} needs --architecture {earlier['architecture']}. Give that.")
        model = WORD_MODELS[settings.architecture]
        self.max_tokens, self._architecture = settings.max_tokens, settings.architecture
        self._size: int = earlier["hidden_size"] if earlier else settings.hidden_size or model.default_size
        self._vectors = load_word_vectors(settings.vectors or Path(str(settings.encoder), _VECTORS))
        self.drop = nn.Dropout(model.default_dropout if settings.dropout is None else settings.dropout)
        self.body = body or model(self._vectors.dimension, self._size, self.drop.p)
        self.output = nn.Linear(self.body.features, 1 if settings.gives_score else len(task.labels))
        if earlier:
            order = (
                task.order_of(earlier["task"]["labels"])
                if earlier["regression"] == settings.gives_score
                else None
            )
            self._take_weights(
                Path(str(settings.encoder), _WEIGHTS), order and ([0] if settings.gives_score else order)
            )

    def encode(self, pairs: Texts) -> list[Words]:
        examples = []
        for pair in pairs:
            first, second = map(self._vectors.tokenize, pair)
            whole = len(first) + len(second)
            # As for a transformer, the longer text is cut first.
            first = first[: max(self.max_tokens // 2, self.max_tokens - len(second))]
            second = second[: self.max_tokens - len(first)]
            examples.append(Words(len(first) + len(second), whole, first, second))
        return examples

    def forward(self, examples: Sequence[Words]) -> Tensor:
        firsts, seconds = (
            self._padded([e.first for e in examples]),
            self._padded([e.second for e in examples]),
        )
        logits: Tensor = self.output(self.drop(self.body(*firsts, *seconds)))
        return logits

    def set_up_training(self, settings: TrainingSettings, tokens: int, work: Path) -> TrainingSettings:
        rate = _LEARNING_RATE if settings.learning_rate is None else settings.learning_rate
        return replace(settings, hidden_size=self._size, dropout=self.drop.p, learning_rate=rate)

    def save(self, folder: Path) -> dict[str, Any]:
        save_file(
            {name: weight.cpu().clone() for name, weight in self.state_dict().items()}, folder / _WEIGHTS
        )
        (folder / _VECTORS).mkdir()
        write_manifest(folder / _VECTORS, "words", save_table(self._vectors.table, folder / _VECTORS))
        return {"architecture": self._architecture, "hidden_size": self._size, "max_tokens": self.max_tokens}

    def _padded(self, texts: Sequence[list[str]]) -> tuple[Tensor, Tensor]:
        """The vectors and their mask. An empty text is one zero vector, like a word without a vector."""
        device, nothing = self.output.weight.device, torch.zeros(1, self._vectors.dimension)
        rows = [torch.from_numpy(self._vectors.lookup(words)[0]) if words else nothing for words in texts]
        vectors = pad_sequence(rows, batch_first=True)
        mask = torch.arange(vectors.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
        return vectors.to(device), mask.to(device)

    def _take_weights(self, path: Path, head_rows: list[int] | None) -> None:
        """Load an earlier model's body, and these rows of its head if its labels fit."""
        try:
            weights = load_file(path)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{path} is missing or damaged. Restore it from a copy.") from error
        for name, own in self.output.state_dict(prefix="output.").items():
            weights[name] = weights[name][head_rows] if head_rows else own
        self.load_state_dict(weights)
        self.head_is_kept = bool(head_rows)


def load(folder: Path, manifest: Mapping[str, Any]) -> WordNetwork:
    settings = TrainingSettings(
        architecture=manifest["architecture"],
        encoder=str(folder),
        head="regression" if manifest["regression"] else "linear",
        max_tokens=manifest["max_tokens"],
    )
    return WordNetwork(PairTask.from_json(manifest["task"]), settings)
