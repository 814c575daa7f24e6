"""A pretrained encoder being fine-tuned: which of its layers are frozen, and its hidden states."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from askwell.errors import InputError, ModelError
from askwell.training.adapters import add_adapters
from askwell.training.frozen import FrozenStates
from askwell.training.packed import PackedPass, Tokens, first_tokens
from askwell.training.settings import TrainingSettings

# About ten minutes on two AVX2 cores. A budget in FLOPs, unlike one in seconds, makes runs reproducible.
_FLOP_BUDGET = 4e13


class EncoderBody(nn.Module):
    def __init__(self, base: Any, takes_types: bool) -> None:
        super().__init__()
        self.base, self._takes_types = base, takes_types
        self.packed = PackedPass.of(base)
        self.layers: int = base.config.num_hidden_layers
        self.cache: FrozenStates | None = None
        self._cached_layers = 0

    @property
    def blocks(self) -> list[nn.Module]:
        lists = (module for module in self.base.modules() if isinstance(module, nn.ModuleList))
        return list(next((blocks for blocks in lists if len(blocks) == self.layers), ()))

    def affordable_freeze(self, tokens: int, settings: TrainingSettings) -> int:
        """The fewest frozen layers with which training fits the budget. The top layer is never frozen."""
        if torch.cuda.is_available() or not self.blocks:
            return 0
        one_pass = 2 * tokens * sum(weight.numel() for weight in self.blocks[0].parameters())
        free_layers = int(self.packed is not None and settings.head != "san")
        frozen_passes = 1 if self.packed else settings.epochs
        for frozen in range(self.layers - 1):
            # The backward pass costs twice the forward pass.
            passes = frozen * frozen_passes + 3 * settings.epochs * (self.layers - frozen - free_layers)
            if passes * one_pass <= _FLOP_BUDGET:
                return frozen
        return self.layers - 1

    def freeze(self, layers: int, settings: TrainingSettings, work: Path) -> None:
        if layers > self.layers:
            raise InputError(f"--freeze is {layers}, but the encoder has {self.layers} layers. Give fewer.")
        if settings.lora_rank and layers == self.layers:
            raise InputError("With every layer frozen, none can take an adapter. Lower --freeze.")
        if not layers and not settings.lora_rank:
            return
        if not self.blocks:
            raise ModelError(
                "The layers of this encoder cannot be told apart. Drop --freeze and --lora-rank."
            )
        embeddings = getattr(self.base, "embeddings", None) or self.base.get_input_embeddings()
        frozen = self.blocks[:layers] if settings.train_embeddings else [embeddings, *self.blocks[:layers]]
        for module in frozen:
            module.requires_grad_(False)
        if settings.lora_rank:
            for block in self.blocks[layers:]:
                add_adapters(block, settings.lora_rank)
        if self.packed and layers and not settings.train_embeddings:
            self._cached_layers = layers
            weights = [weight for module in frozen for weight in module.parameters()]
            self.cache = FrozenStates(
                Path(settings.cache or work), settings.cache_limit, weights, self._frozen_states
            )

    def first_states(self, examples: Sequence[Tokens]) -> Tensor:
        """The last layer's state of each first token."""
        if self.packed is None:
            return self.all_states(examples)[:, 0]
        lengths = [len(example.ids) for example in examples]
        if self._cached_layers == self.layers:
            return first_tokens(self._states_after(self.layers, examples), lengths)
        return self.packed.run_top_block(
            self.blocks[-1], self._states_after(self.layers - 1, examples), lengths
        )

    def all_states(self, examples: Sequence[Tokens]) -> Tensor:
        """The last layer's states, padded: examples by tokens by width."""
        if self.packed is None:
            states: Tensor = self.base(**self.padded_inputs(examples))[0]
            return states
        parts = torch.split(self._states_after(self.layers, examples), [len(e.ids) for e in examples])
        return pad_sequence(list(parts), batch_first=True)

    def padded_inputs(self, examples: Sequence[Tokens]) -> dict[str, Tensor]:
        """The arguments of transformers' own forward pass."""

        def pad(rows: list[list[int]], value: int = 0) -> Tensor:
            padded = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)
            return padded.to(self.base.device)

        inputs = {
            "input_ids": pad([example.ids for example in examples], self.base.config.pad_token_id or 0),
            "attention_mask": pad([[1] * len(example.ids) for example in examples]),
        }
        if self._takes_types:
            inputs["token_type_ids"] = pad([example.types for example in examples])
        return inputs

    def _states_after(self, layers: int, examples: Sequence[Tokens]) -> Tensor:
        assert self.packed
        states = self.cache.read(examples).to(self.base.device) if self.cache else self.packed.embed(examples)
        for block in self.blocks[self._cached_layers : layers]:
            states = self.packed.run_block(block, states, [len(example.ids) for example in examples])
        return states

    def _frozen_states(self, examples: Sequence[Tokens]) -> Tensor:
        assert self.packed
        # Without dropout, since the result serves every epoch.
        self.base.embeddings.eval()
        states = self.packed.embed(examples)
        for block in self.blocks[: self._cached_layers]:
            states = self.packed.run_block(block.eval(), states, [len(example.ids) for example in examples])
        return states
