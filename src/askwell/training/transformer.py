"""A Hugging Face encoder under a linear, SAN or regression head."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from askwell.errors import ModelError
from askwell.pairs.loading import ENCODER_KIND, STOCK_MODELS
from askwell.pairs.models import Texts
from askwell.pairs.tasks import PairTask
from askwell.progress import Progress
from askwell.runtime.kinds import SAN_KIND
from askwell.runtime.manifest import MANIFEST
from askwell.training.adapters import merged
from askwell.training.encoder_body import EncoderBody
from askwell.training.packed import Tokens
from askwell.training.pair_network import PairNetwork
from askwell.training.pretrained import encoder_folder, load_classifier, load_tokenizer, quietly
from askwell.training.san import AnswerNetwork
from askwell.training.settings import TrainingSettings

_SAN_FILE = "san.safetensors"
_DROPOUT = 0.1


class TransformerNetwork(PairNetwork[Tokens]):
    body: EncoderBody

    def __init__(self, task: PairTask, settings: TrainingSettings, body: EncoderBody | None = None) -> None:
        """`body` is that of another task's network, to share."""
        super().__init__()
        self.source = settings.encoder or STOCK_MODELS["nli" if task.kind == "inference" else "qa"]
        folder = encoder_folder(self.source, settings.tokenizer)
        self.classifier, self._tokenizer = load_classifier(folder), load_tokenizer(folder)
        if body:
            setattr(self.classifier, self.classifier.base_model_prefix, body.base)
        takes_types = "token_type_ids" in self._tokenizer.model_input_names
        self.body = body or EncoderBody(self.classifier.base_model, takes_types)
        # In a model of our own, the tokenizer's limit is only what that model was trained at.
        limit = settings.max_tokens if (folder / MANIFEST).is_file() else self._tokenizer.model_max_length
        self.max_tokens = min(settings.max_tokens, limit, self._positions())
        self._splitter, self._joiner = _unpadded(self._tokenizer), _unpadded(self._tokenizer)
        self._joiner.enable_truncation(self.max_tokens)
        self._second_first = settings.second_first
        self._dropout = _DROPOUT if settings.dropout is None else settings.dropout
        self._init_std = getattr(self.classifier.config, "initializer_range", 0.02)
        self.san: AnswerNetwork | None = None
        if settings.head == "san":
            self._set_san(task, folder)
        else:
            self._set_linear_head(task, settings.gives_score)

    def encode(self, pairs: Texts) -> list[Tokens]:
        examples = []
        for pair in pairs:
            # The tokenizer refuses the lone surrogates that badly decoded text holds.
            texts = [text.encode(errors="replace").decode() for text in pair]
            first, second = self._splitter.encode_batch(texts, add_special_tokens=False)
            whole = len(first) + len(second) + self._joiner.num_special_tokens_to_add(True)
            joined = self._joiner.post_process(first, second)
            segments = joined.sequence_ids
            boundary = segments.index(1) if 1 in segments else len(joined) - 1
            examples.append(Tokens(len(joined), whole, joined.ids, joined.type_ids, boundary))
        return examples

    def forward(self, examples: Sequence[Tokens]) -> Tensor:
        if self.san:
            states = self.body.all_states(examples)
            places = torch.arange(states.shape[1], device=states.device)
            boundaries, ends = places.new_tensor([(e.boundary, e.tokens_read) for e in examples]).T[..., None]
            early, late = places < boundaries, (places >= boundaries) & (places < ends)
            logits = self.san(states, late, early) if self._second_first else self.san(states, early, late)
        elif self.body.packed:
            pooled = self.body.packed.pool(self.classifier, self.body.first_states(examples))
            logits = self.output(functional.dropout(pooled, self._dropout, self.training))
        else:
            logits = self.classifier(**self.body.padded_inputs(examples)).logits
        return cast(Tensor, logits)

    def set_up_training(self, settings: TrainingSettings, tokens: int, work: Path) -> TrainingSettings:
        freeze = self.body.affordable_freeze(tokens, settings) if settings.freeze is None else settings.freeze
        self.body.freeze(freeze, settings, work)
        # Wider encoders need a lower learning rate: 1e-4 for a MiniLM, 5e-5 for BERT base.
        rate = 0.0384 / self.classifier.config.hidden_size
        # With fewer trainable parameters (LoRA or frozen layers), a higher learning rate works better.
        rate *= 5 if settings.lora_rank else (self.body.layers / max(self.body.layers - freeze, 1)) ** 0.5
        return replace(
            settings,
            encoder=self.source,
            dropout=self._dropout,
            max_tokens=self.max_tokens,
            freeze=freeze,
            learning_rate=float(f"{rate:.2g}") if settings.learning_rate is None else settings.learning_rate,
        )

    def precompute(self, examples: Sequence[Tokens], seed: int, progress: Progress) -> None:
        if self.body.cache:
            self.body.cache.fill(examples, seed, progress)

    def save(self, folder: Path) -> dict[str, Any]:
        model = merged(self.classifier)
        self._tokenizer.model_max_length = self.max_tokens
        with quietly():
            (model.base_model if self.san else model).save_pretrained(folder)
            self._tokenizer.save_pretrained(folder)
        if self.san:
            # An encoder that several tasks share carries the labels of the first.
            config, own = deepcopy(model.base_model.config), model.config
            config.id2label, config.label2id = own.id2label, own.label2id
            config.save_pretrained(folder)
            save_file(self.san.state_dict(), folder / _SAN_FILE)
        return {"max_tokens": self.max_tokens}

    def _positions(self) -> int:
        config = self.classifier.config
        reserved = getattr(getattr(self.body.base, "embeddings", None), "padding_idx", -1) + 1
        return int(getattr(config, "max_position_embeddings", 512) - reserved)

    def _set_san(self, task: PairTask, folder: Path) -> None:
        config = self.classifier.config
        self.san = AnswerNetwork(config.hidden_size, len(task.labels), self._dropout, self._init_std)
        self.kind, self.output = SAN_KIND, self.san.output
        order = task.order_of(_labels_of(config))
        if (folder / _SAN_FILE).is_file() and order:
            try:
                weights = load_file(folder / _SAN_FILE)
            except SafetensorError as error:
                raise ModelError(f"{folder / _SAN_FILE} is damaged. Restore it from a copy.") from error
            self.san.load_state_dict(
                {k: v[order] if k.startswith("output.") else v for k, v in weights.items()}
            )
            self.head_is_kept = True
        _name_outputs(self.classifier, task.labels)

    def _set_linear_head(self, task: PairTask, gives_score: bool) -> None:
        config, prefix = self.classifier.config, f"{self.classifier.base_model_prefix}."
        head = {
            name: module for name, module in self.classifier.named_modules() if not name.startswith(prefix)
        }
        name, old = [(name, module) for name, module in head.items() if isinstance(module, nn.Linear)][-1]
        labels = ("score",) if gives_score else task.labels
        self.kind = ENCODER_KIND
        self.output = nn.Linear(old.in_features, len(labels), bias=old.bias is not None)
        is_trained = any("SequenceClassification" in kind for kind in config.architectures or ())
        mapping = _head_mapping(_labels_of(config), task, gives_score) if is_trained else None
        self.head_is_kept = mapping is not None
        if mapping is None:
            weights = {
                "weight": torch.randn_like(self.output.weight) * self._init_std,
                "bias": torch.zeros(len(labels)),
            }
        else:
            weights = {key: mapping @ value for key, value in old.state_dict().items()}
        self.output.load_state_dict(weights, strict=False)
        self.classifier.set_submodule(name, self.output)
        for module in head.values():
            if isinstance(module, nn.Dropout):
                module.p = self._dropout
        _name_outputs(self.classifier, labels)


def load(folder: Path, manifest: Mapping[str, Any]) -> TransformerNetwork:
    """The network of a saved model with the SAN head, which the fast runtime lacks."""
    settings = TrainingSettings(
        encoder=str(folder),
        head="san",
        max_tokens=manifest["max_tokens"],
        second_first=manifest["second_first"],
    )
    network = TransformerNetwork(PairTask.from_json(manifest["task"]), settings)
    if not network.head_is_kept:
        raise ModelError(f"{folder} has lost its {_SAN_FILE}. Restore the folder from a copy.")
    return network


def _head_mapping(own: Sequence[str], task: PairTask, gives_score: bool) -> Tensor | None:
    """The matrix that turns a pretrained head's outputs into the task's, or None if its labels do not fit."""
    if len(own) == 1 and gives_score:
        return torch.ones(1, 1)
    if len(own) == 1 and task.kind in ("binary", "graded"):
        return torch.tensor([[-0.5], [0.5]])  # the softmax of these is the sigmoid of the score
    order = None if gives_score else task.order_of(own)
    return torch.eye(len(own))[order] if order else None


def _labels_of(config: Any) -> list[str]:
    return [str(config.id2label[index]) for index in sorted(config.id2label)]


def _name_outputs(classifier: Any, labels: Sequence[str]) -> None:
    config = classifier.config
    config.id2label, config.label2id = dict(enumerate(labels)), {label: i for i, label in enumerate(labels)}
    config.problem_type = None
    # sentence-transformers would otherwise apply a sigmoid to a single score.
    config.sentence_transformers = {"activation_fn": "torch.nn.modules.linear.Identity"}


def _unpadded(tokenizer: Any) -> Any:
    copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    copy.no_padding()
    copy.no_truncation()
    return copy
