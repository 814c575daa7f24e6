"""SECTOR's network in torch. `embeddings.topic` runs the same one from the arrays that `export` gives."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from askwell.embeddings.protocol import Vectors
from askwell.embeddings.topic_inputs import BLOOM_BITS

_PROJECTED = 128
_BIT_DROPOUT, _DROPOUT = 0.3, 0.3


class BloomInput(nn.Module):
    """Projects the Bloom filters of a corpus's sentences, scaled to length 1, without making them dense."""

    def __init__(self, filters: Sequence[NDArray[np.int16]]) -> None:
        super().__init__()
        self.filters = filters
        self.projection = nn.Parameter(torch.randn(BLOOM_BITS, _PROJECTED) * 0.1)

    def forward(self, rows: NDArray[np.intp]) -> Tensor:
        chosen = [self.filters[row] for row in rows]
        sizes = torch.tensor([len(bits) for bits in chosen])
        scales = nn.functional.dropout(sizes.rsqrt().repeat_interleave(sizes), _BIT_DROPOUT, self.training)
        bits = torch.from_numpy(np.concatenate(chosen)).long()
        return nn.functional.embedding_bag(
            bits, self.projection, sizes.cumsum(0) - sizes, mode="sum", per_sample_weights=scales
        )

    def export(self) -> dict[str, Tensor]:
        return {"projection": self.projection, "projection_bias": torch.zeros(_PROJECTED)}


class VectorInput(nn.Module):
    """Projects the vectors of a corpus's sentences, standardised on those that are trained on."""

    def __init__(self, vectors: Vectors, training_rows: int) -> None:
        super().__init__()
        self.vectors = torch.tensor(vectors)
        self.mean = self.vectors[:training_rows].mean(0)
        spread = self.vectors[:training_rows].std(0, correction=0)
        self.spread = torch.where(spread > 1e-6, spread, 1.0)
        self.projection = nn.Parameter(nn.init.xavier_uniform_(torch.empty(vectors.shape[1], _PROJECTED)))

    def forward(self, rows: NDArray[np.intp]) -> Tensor:
        return (self.vectors[rows] - self.mean) / self.spread @ self.projection

    def export(self) -> dict[str, Tensor]:
        scaled = self.projection / self.spread[:, None]
        return {"projection": scaled, "projection_bias": -self.mean @ scaled}


class _Direction(nn.Module):
    def __init__(self, hidden: int, dimension: int, topics: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(_PROJECTED, hidden)
        self.bottleneck = nn.Linear(hidden, dimension)
        self.output = nn.Linear(dimension, topics)

    def in_context(self, documents: Sequence[Tensor]) -> list[Tensor]:
        # Padding follows each document, so it cannot reach a real sentence.
        states, _ = self.lstm(pad_sequence(list(documents)))
        return [own[: len(document)] for own, document in zip(states.unbind(1), documents, strict=True)]

    def alone(self, sentences: Tensor) -> Tensor:
        """One LSTM step from a zero state. Computed directly, it costs a third of a call to `nn.LSTM`."""
        weights = dict(self.lstm.named_parameters())
        gates = nn.functional.linear(
            sentences, weights["weight_ih_l0"], weights["bias_ih_l0"] + weights["bias_hh_l0"]
        )
        input_gate, _, candidate, output = gates.chunk(4, dim=1)
        return output.sigmoid() * (input_gate.sigmoid() * candidate.tanh()).tanh()

    def forward(self, states: Tensor) -> Tensor:
        logits: Tensor = self.output(self.bottleneck(states).tanh())
        return logits

    def export(self) -> dict[str, Tensor]:
        weights = dict(self.lstm.named_parameters())
        return {
            "gates": weights["weight_ih_l0"].T,
            "gates_bias": weights["bias_ih_l0"] + weights["bias_hh_l0"],
            "recurrent": weights["weight_hh_l0"].T,
            "bottleneck": self.bottleneck.weight.T,
            "bottleneck_bias": self.bottleneck.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }


class TopicNetwork(nn.Module):
    def __init__(self, source: BloomInput | VectorInput, hidden: int, dimension: int, topics: int) -> None:
        super().__init__()
        self.source = source
        self.ahead = _Direction(hidden, dimension, topics)
        self.behind = _Direction(hidden, dimension, topics)

    def forward(self, documents: Sequence[NDArray[np.intp]]) -> tuple[Tensor, Tensor]:
        """Logits (direction, sentence, topic) for documents of sentence numbers: in context, and alone."""
        sentences = nn.functional.dropout(self.source(np.concatenate(documents)), _DROPOUT, self.training)
        alone = torch.stack(
            [direction(direction.alone(sentences)) for direction in (self.ahead, self.behind)]
        )
        if len(sentences) == len(documents):
            return alone, alone
        pieces = torch.split(sentences, [len(document) for document in documents])
        forward = self.ahead.in_context(pieces)
        backward = [states.flip(0) for states in self.behind.in_context([piece.flip(0) for piece in pieces])]
        return torch.stack([self.ahead(torch.cat(forward)), self.behind(torch.cat(backward))]), alone

    def export(self) -> dict[str, Vectors]:
        ahead, behind = self.ahead.export(), self.behind.export()
        arrays = self.source.export() | {name: torch.stack([ahead[name], behind[name]]) for name in ahead}
        return {name: array.detach().numpy().copy(order="C") for name, array in arrays.items()}
