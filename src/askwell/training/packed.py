"""The forward pass of BERT, RoBERTa and DistilBERT over packed (concatenated) sequences, with no padding.

It runs the modules of the transformers model itself, so what is trained is saved in the usual layout.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from askwell.training.pair_network import EncodedPair


@dataclass(frozen=True)
class Tokens(EncodedPair):
    ids: list[int]
    types: list[int]
    boundary: int
    """Where the second segment starts."""


@dataclass(frozen=True)
class ModulePaths:
    """The attribute paths of a model family's modules in transformers."""

    attention: tuple[str, str, str]
    """In a block: the query, key and value layers."""
    rest: tuple[str, ...]
    """In a block: attention's output and norm; the feed-forward's input, activation, output and norm."""
    pooler: str
    """In the classifier: the dense layer on the first token."""
    positions_follow_padding: bool = False


_ATTENTION = ("attention.self.query", "attention.self.key", "attention.self.value")
_REST = (
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "intermediate.intermediate_act_fn", "output.dense", "output.LayerNorm"),
)
_ROBERTA = ModulePaths(_ATTENTION, _REST, "classifier.dense", positions_follow_padding=True)
_LAYOUTS = {
    "bert": ModulePaths(_ATTENTION, _REST, "bert.pooler.dense"),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "distilbert": ModulePaths(
        ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        ("attention.out_lin", "sa_layer_norm", "ffn.lin1", "ffn.activation", "ffn.lin2", "output_layer_norm"),
        "pre_classifier",
    ),
}


class PackedPass:
    def __init__(self, base: Any, layout: ModulePaths) -> None:
        self.base, self.layout, config = base, layout, base.config
        self.is_distilbert = config.model_type == "distilbert"
        self.heads: int = config.num_attention_heads
        self.dropout: float = config.dropout if self.is_distilbert else config.hidden_dropout_prob
        self.attention_dropout: float = (
            config.attention_dropout if self.is_distilbert else config.attention_probs_dropout_prob
        )

    @classmethod
    def of(cls, base: Any) -> "PackedPass | None":
        """The pass for a model, or None if only transformers can run it."""
        config = base.config
        is_plain = getattr(config, "position_embedding_type", "absolute") == "absolute"
        if config.model_type not in _LAYOUTS or not is_plain or getattr(config, "is_decoder", False):
            return None
        return cls(base, _LAYOUTS[config.model_type])

    def embed(self, examples: Sequence[Tokens]) -> Tensor:
        config = self.base.config
        start = config.pad_token_id + 1 if self.layout.positions_follow_padding else 0
        inputs = {
            "input_ids": [token for example in examples for token in example.ids],
            "position_ids": [start + place for example in examples for place in range(len(example.ids))],
        }
        if not self.is_distilbert:
            last = config.type_vocab_size - 1
            inputs["token_type_ids"] = [min(kind, last) for example in examples for kind in example.types]
        tensors = {name: torch.tensor([values], device=self.base.device) for name, values in inputs.items()}
        states: Tensor = self.base.embeddings(**tensors)[0]
        return states

    def run_block(self, block: nn.Module, states: Tensor, lengths: list[int]) -> Tensor:
        """The states of all tokens after `block`."""
        dropout = self.attention_dropout if block.training else 0.0
        projected = [
            layer(states).unflatten(1, (self.heads, -1)).split(lengths)
            for layer in attrgetter(*self.layout.attention)(block)
        ]
        attended = []
        for sequence in zip(*projected, strict=True):
            query, key, value = (part.transpose(0, 1)[None] for part in sequence)
            heads = functional.scaled_dot_product_attention(query, key, value, dropout_p=dropout)
            attended.append(heads[0].transpose(0, 1))
        return self._finish(block, torch.cat(attended).flatten(1), states)

    def run_top_block(self, block: nn.Module, states: Tensor, lengths: list[int]) -> Tensor:
        """The state of each sequence's first token after `block`.

        With one query, q . (K x) = (K' q) . x and sum(a V x) = V sum(a x). So no layer is applied to the
        other tokens at all, and the top block costs almost nothing.
        """
        query, key, value = attrgetter(*self.layout.attention)(block)
        first = first_tokens(states, lengths)
        asked = query(first).unflatten(1, (self.heads, -1))
        # The key's bias adds the same to every token's score, so the softmax cancels it.
        probes = torch.einsum("bhe,hed->bhd", asked, key.weight.unflatten(0, (self.heads, -1)))
        mixes, totals = [], []
        for probe, tokens in zip(probes * asked.shape[-1] ** -0.5, torch.split(states, lengths), strict=True):
            weights = functional.dropout(
                (probe @ tokens.T).softmax(dim=1), self.attention_dropout, block.training
            )
            mixes.append(weights @ tokens)
            totals.append(weights.sum(dim=1, keepdim=True))
        attended = torch.einsum(
            "bhd,hed->bhe", torch.stack(mixes), value.weight.unflatten(0, (self.heads, -1))
        )
        attended = attended + torch.stack(totals) * value.bias.unflatten(0, (self.heads, -1))
        return self._finish(block, attended.flatten(1), first)

    def pool(self, classifier: nn.Module, first: Tensor) -> Tensor:
        dense = classifier.get_submodule(self.layout.pooler)
        return torch.relu(dense(first)) if self.is_distilbert else torch.tanh(dense(first))

    def _finish(self, block: nn.Module, attended: Tensor, residual: Tensor) -> Tensor:
        project, norm, widen, activate, narrow, final_norm = attrgetter(*self.layout.rest)(block)
        drops_here = block.training and not self.is_distilbert
        mixed = norm(residual + functional.dropout(project(attended), self.dropout, drops_here))
        change = functional.dropout(narrow(activate(widen(mixed))), self.dropout, block.training)
        result: Tensor = final_norm(mixed + change)
        return result


def first_tokens(states: Tensor, lengths: list[int]) -> Tensor:
    return states[[0, *accumulate(lengths[:-1])]]
