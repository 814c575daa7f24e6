"""The choices in training a pair model. Python, the command line and recipes all take them from here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from askwell.errors import InputError
from askwell.pairs.context import Context
from askwell.pairs.tasks import Kind

Architecture = Literal[
    "transformer", "esim", "decomposable-attention", "rcnn", "weighted-transformer", "signals"
]
Head = Literal["linear", "san", "regression", "ranking"]
Metric = Literal["accuracy", "macro_f1", "precision", "mrr", "spearman", "spearman_official", "loss"]

_TRANSFORMER_ONLY = ("tokenizer", "freeze", "train_embeddings", "lora_rank")
_WORD_MODELS_ONLY = ("vectors", "hidden_size")
_FOR_SIGNALS = (
    "architecture",
    "context",
    "task",
    "good_from",
    "limit",
    "dev_share",
    "retrain",
    "seed",
    "cache",
)


def _option(text: str, least: float = -math.inf, below: float = math.inf) -> Mapping[str, Any]:
    return {"help": text, "least": least, "below": below}


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """The architecture and hyperparameters of a pair model. Each is also a flag of `askwell train`.

    A setting left at None is chosen to suit the task, the encoder and the amount of text.

    Args:
        architecture: "transformer"; a model over word vectors ("esim", "decomposable-attention", "rcnn" or
            "weighted-transformer"); or "signals", which filters and ranks answers with small scorers.
        context: With "signals", also use a question's other "answers", or their "order" too.
        encoder: The model to fine-tune: a Hugging Face name, a folder, a .pt file or an earlier model.
        tokenizer: The model whose tokenizer fits a bare .pt file. By default bert-base-uncased.
        vectors: GloVe or fastText vectors, for a model over word vectors.
        hidden_size: The hidden size of a model over word vectors.
        head: "linear" or "san" to classify, "regression" or "ranking" to give one score.
        dropout: The dropout rate of the head.
        max_tokens: Longer pairs are truncated, the longer text first.
        second_first: Swap the two texts, as MT-DNN does.
        abbreviations: A table, LRABR or MRCONSO file of abbreviations to write out in the texts.
        task: "binary", "inference", "graded" or "classes". By default it is inferred from the labels.
        good_from: For graded answers, the lowest grade that counts as good.
        limit: Train on about this many pairs, drawn in whole groups.
        dev_share: The share of pairs to hold out when there is no dev set.
        mix_ratio: In multi-task training, the most batches of other tasks per batch of the main task.
        freeze: The number of lowest layers to freeze. By default, enough for ten minutes on two cores.
        train_embeddings: Train the embeddings below the frozen layers too, as MT-DNN does. It is slow.
        lora_rank: Train LoRA adapters of this rank instead of the layers' own weights.
        epochs: The most epochs to train.
        batch_size: The pairs in one optimiser step, over all processes.
        learning_rate: The peak learning rate, between a linear warm-up and a linear decay.
        optimizer: "adamw" or "adamax".
        class_weights: "balanced", or weights such as "true=3,false=1".
        metric: The dev score that picks the best epoch.
        patience: Stop early after this many epochs without a gain.
        keep_epochs: Epochs to save besides the best, under the model's folder "epochs".
        retrain: Then train afresh on the training and dev pairs together, up to the best epoch.
        seed: The same seed gives the same model.
        cache: A folder in which to keep the frozen layers' output between runs.
        cache_limit: The most megabytes of that output on disk.

    Raises:
        InputError: A value is out of range, or does not apply to the architecture.

    Example:
        >>> settings = askwell.TrainingSettings(epochs=3, lora_rank=8, metric="macro_f1")
    """

    architecture: Architecture = field(
        default="transformer",
        metadata=_option("A pretrained encoder, a model over word vectors, or signals for answers."),
    )
    context: Context = field(
        default="none",
        repr=False,  # the keys of finished runs are made from the repr, and must stay as they are
        metadata=_option("With signals: also read a question's other answers, or their order too."),
    )
    encoder: str | None = field(
        default=None, metadata=_option("A Hub name, a folder, a .pt file, or an earlier model to go on from.")
    )
    tokenizer: str | None = field(
        default=None, metadata=_option("The model whose tokenizer fits a bare .pt file (bert-base-uncased).")
    )
    vectors: str | None = field(
        default=None, metadata=_option("GloVe or fastText vectors: a file or folder.")
    )
    hidden_size: int | None = field(default=None, metadata=_option("The width of a word-vector model.", 4))
    head: Head = field(default="linear", metadata=_option("What lies on top: classes, or one score."))
    dropout: float | None = field(default=None, metadata=_option("The dropout rate of the head.", 0, 1))
    max_tokens: int = field(default=256, metadata=_option("Longer pairs are cut, the longer text first.", 8))
    second_first: bool = field(default=False, metadata=_option("Read the second text first, as MT-DNN does."))
    abbreviations: str | None = field(
        default=None, metadata=_option("Write out the abbreviations in this table, LRABR or MRCONSO file.")
    )

    task: Kind | None = field(default=None, metadata=_option("The task, where the labels leave it open."))
    good_from: float | None = field(default=None, metadata=_option("The lowest grade of a good answer."))
    limit: int | None = field(default=None, metadata=_option("Train on whole groups of so many pairs.", 2))
    dev_share: float = field(default=0.15, metadata=_option("The share held out without --dev.", 0.001, 1))
    mix_ratio: float | None = field(
        default=None, metadata=_option("At most so many batches of other tasks to one of the main task.", 0)
    )

    freeze: int | None = field(
        default=None,
        metadata=_option(
            "Freeze the lowest N layers. By default, enough for about ten minutes on two cores.", 0
        ),
    )
    train_embeddings: bool = field(
        default=False, metadata=_option("Train the embeddings below frozen layers, as MT-DNN does. Slow.")
    )
    lora_rank: int | None = field(default=None, metadata=_option("Train adapters of this rank alone.", 1))
    epochs: int = field(default=8, metadata=_option("The most passes over the data.", 1))
    batch_size: int = field(default=16, metadata=_option("Pairs in a step, over all processes.", 1))
    learning_rate: float | None = field(default=None, metadata=_option("The peak learning rate.", 0))
    optimizer: Literal["adamw", "adamax"] = field(default="adamw", metadata=_option("MT-DNN uses Adamax."))
    class_weights: str | None = field(
        default=None, metadata=_option("'balanced', or weights such as true=3,false=1.")
    )
    metric: Metric = field(default="accuracy", metadata=_option("The dev score that picks the best epoch."))
    patience: int | None = field(default=None, metadata=_option("Stop after N epochs without a gain.", 1))
    keep_epochs: tuple[int, ...] = field(
        default=(), metadata=_option("Also save these epochs, such as 2,3, under OUT/epochs.")
    )
    retrain: bool = field(
        default=False,
        metadata=_option("Then train afresh on the training and dev pairs, up to the best epoch."),
    )
    seed: int = field(default=0, metadata=_option("The same seed gives the same model.", 0, 2**32))
    cache: str | None = field(
        default=None, metadata=_option("Keep the frozen layers' output in this folder.")
    )
    cache_limit: int = field(default=4000, metadata=_option("The most megabytes of that output on disk.", 0))

    def __post_init__(self) -> None:
        check_options(self)
        if self.architecture == "signals":
            for option in fields(self):
                if option.name not in _FOR_SIGNALS and getattr(self, option.name) != option.default:
                    raise InputError(
                        f"{flag(option.name)} does not apply to --architecture signals. Drop it."
                    )
            return
        if self.context != "none":
            raise InputError("--context needs --architecture signals. Add that, or drop it.")
        is_transformer = self.architecture == "transformer"
        for name in _WORD_MODELS_ONLY if is_transformer else _TRANSFORMER_ONLY:
            if getattr(self, name):
                raise InputError(
                    f"{flag(name)} does not apply to --architecture {self.architecture}. Drop it."
                )
        if not is_transformer and self.head == "san":
            raise InputError("The SAN head needs --architecture transformer. Choose another head.")
        if not is_transformer and bool(self.vectors) == bool(self.encoder):
            raise InputError(
                f"--architecture {self.architecture} needs either --vectors, such as the folder that "
                "`askwell embeddings train words` writes, or an earlier model as --encoder."
            )
        if any(not 1 <= epoch <= self.epochs for epoch in self.keep_epochs):
            raise InputError(f"--keep-epochs must lie between 1 and --epochs, which is {self.epochs}.")
        if self.class_weights and self.head == "ranking":
            raise InputError("The ranking loss has no classes to weigh. Drop --class-weights.")

    @property
    def gives_score(self) -> bool:
        """Whether the head gives one score, rather than a logit for each class."""
        return self.head in ("regression", "ranking")

    def with_absolute_paths(self) -> "TrainingSettings":
        """Make the paths absolute, for a worker process that may have another working folder.

        Returns:
            A copy of the settings. Hugging Face names stay as they are.

        Example:
            >>> from pathlib import Path
            >>> Path(askwell.TrainingSettings(cache="states").with_absolute_paths().cache).is_absolute()
            True
        """
        given = {name: getattr(self, name) for name in ("encoder", "tokenizer", "vectors", "abbreviations")}
        paths: dict[str, Any] = {
            n: str(Path(v).absolute()) for n, v in given.items() if v and Path(v).exists()
        }
        return replace(self, cache=self.cache and str(Path(self.cache).absolute()), **paths)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def check_options(options: Any) -> None:
    """Stop unless each field of a dataclass has its declared type, and lies in its range."""
    for option in fields(options):
        value = getattr(options, option.name)
        if not _has_type(value, option.type):
            raise InputError(f"{flag(option.name)} cannot be {value!r}. Give {_describe(option.type)}.")
        least, below = option.metadata.get("least", -math.inf), option.metadata.get("below", math.inf)
        if isinstance(value, int | float) and not least <= value < below:
            bounds = (f" from {least:g}" if least > -math.inf else "") + (
                f" below {below}" if below < math.inf else ""
            )
            raise InputError(f"{flag(option.name)} cannot be {value}. Give a number{bounds}.")


def _has_type(value: object, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_has_type(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is tuple:
        return isinstance(value, tuple | list) and all(_has_type(item, parts[0]) for item in value)
    if kind in (int, float):
        return isinstance(value, int | kind) and not isinstance(value, bool)
    return isinstance(value, kind)


def _describe(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _describe(parts[0])
    if origin is Literal:
        return "one of: " + ", ".join(parts)
    if origin is tuple:
        return f"a list, each item {_describe(parts[0])}"
    return {int: "a whole number", float: "a number", bool: "true or false", str: "a string"}[kind]


USUAL_SETTINGS = TrainingSettings()
