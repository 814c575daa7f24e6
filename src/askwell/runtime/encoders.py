"""Sentence encoders and cross-encoders, by Hub name or folder, without torch."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from askwell.errors import ModelError
from askwell.runtime.adapters import read_adapter
from askwell.runtime.fingerprints import file_hash, fingerprint
from askwell.runtime.hub import locate_model, read_settings, weight_files
from askwell.runtime.network import Network, Precision

Vector = NDArray[np.float32]

_POOLINGS: dict[str, Callable[[Vector], Any]] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / len(states) ** 0.5,
    "lasttoken": lambda states: states[-1],
}
_OLD_POOLING_NAMES = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean"}


class SentenceEncoder:
    """Texts to vectors, with the limit, pooling and prefixes that sentence-transformers would use.

    A model that is not a sentence-transformers model gets the mean of its last layer.
    """

    def __init__(
        self, name: str | Path, precision: Precision = "fp32", max_tokens: int | None = None
    ) -> None:
        folder = locate_model(name)
        settings = read_settings(folder / "sentence_bert_config.json")
        self._lowercase = bool(settings.get("do_lower_case"))
        self._poolings, self._steps = _read_modules(folder)
        self._prefixes = _read_prefixes(folder, str(name))
        limit = max_tokens or settings.get("max_seq_length") or _tokenizer_limit(folder)
        self._network = Network(folder, "first" if self._poolings == ["cls"] else "tokens", precision, limit)
        self.max_tokens = self._network.max_tokens
        self.dimension: int = self.encode(["a"]).shape[1]
        self.fingerprint = _model_fingerprint(folder, self._poolings, len(self._steps), self._prefixes)
        """Names the model's content. The precision and the token limit are not part of it."""

    def encode(self, texts: Sequence[str], role: Literal["query", "document"] | None = None) -> Vector:
        """One row a text. `role` chooses the prefix, for the models that were trained with one."""
        if not texts:
            return np.zeros((0, self.dimension), dtype=np.float32)
        return np.stack(self._network.run(self._prepare(texts, role), self._pool))

    def count_cut(self, texts: Sequence[str]) -> int:
        """How many of the texts are longer than `max_tokens`."""
        return self._network.count_cut(self._prepare(texts, None))

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is common enough to be a token of its own."""
        return self._network.is_one_token(word)

    def _prepare(self, texts: Sequence[str], role: str | None) -> list[str]:
        prefix = self._prefixes.get(role or "default", "")
        return [prefix + (text.lower() if self._lowercase else text) for text in texts]

    def _pool(self, states: Vector) -> Vector:
        vector: Vector = np.concatenate([_POOLINGS[pooling](states) for pooling in self._poolings])
        for step in self._steps:
            vector = step(vector)
        return vector


class CrossEncoder:
    """Pairs of texts to the logits of a sequence classifier.

    `name` may also be the folder of an adapter, which names the model that it changes. `base` is then a
    folder to take that model from.
    """

    def __init__(
        self,
        name: str | Path,
        precision: Precision = "fp32",
        max_tokens: int | None = None,
        *,
        base: Path | None = None,
    ) -> None:
        self.labels: tuple[str, ...]
        if adapter := read_adapter(Path(name), base):
            self.labels = adapter.labels
            limit = max_tokens or adapter.max_tokens
            self._network = Network(adapter.base, "logits", precision, limit, adapter.weights)
            self.fingerprint = _model_fingerprint(adapter.base, self.labels, file_hash(adapter.weights))
        else:
            folder = locate_model(name)
            self.labels = _read_labels(folder, str(name))
            self._network = Network(folder, "logits", precision, max_tokens or _tokenizer_limit(folder))
            self.fingerprint = _model_fingerprint(folder, self.labels)
        self.max_tokens = self._network.max_tokens

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Vector:
        """One row a pair, one column a label. The longer text of an over-long pair is cut first."""
        rows = self._network.run(pairs, np.ravel)
        return np.array(rows, dtype=np.float32).reshape(len(pairs), len(self.labels))

    def count_cut(self, pairs: Sequence[tuple[str, str]]) -> int:
        """How many of the pairs are longer than `max_tokens`."""
        return self._network.count_cut(pairs)


def _model_fingerprint(folder: Path, *settings: object) -> str:
    vocabulary = [path for path in (folder / "tokenizer.json", folder / "vocab.txt") if path.is_file()][:1]
    return fingerprint(
        [*weight_files(folder), *sorted(folder.glob("*_Dense/*.safetensors")), *vocabulary], *settings
    )


def _read_labels(folder: Path, name: str) -> tuple[str, ...]:
    config = read_settings(folder / "config.json")
    if not any("SequenceClassification" in kind for kind in config.get("architectures") or []):
        raise ModelError(f"'{name}' has no classification head. Give a cross-encoder, or train one.")
    names = config.get("id2label") or {str(i): f"LABEL_{i}" for i in range(config.get("num_labels", 2))}
    return tuple(names[key] for key in sorted(names, key=int))


def _tokenizer_limit(folder: Path) -> int | None:
    limit = read_settings(folder / "tokenizer_config.json").get("model_max_length")
    return int(limit) if limit else None


def _read_prefixes(folder: Path, name: str) -> dict[str, str]:
    settings = read_settings(folder / "config_sentence_transformers.json")
    prompts = {role: prompt for role, prompt in (settings.get("prompts") or {}).items() if prompt}
    if not prompts and "e5" in Path(name).name.lower().split("-"):
        # The e5 models need these, and say so only in their model cards.
        prompts = {"query": "query: ", "document": "passage: "}
    default = prompts.get(settings.get("default_prompt_name"), "")
    return {
        "default": default,
        "query": prompts.get("query", default),
        "document": prompts.get("document") or prompts.get("passage", default),
    }


def _read_modules(folder: Path) -> tuple[list[str], list[Callable[[Vector], Vector]]]:
    """The poolings of a sentence-transformers model, and the steps that follow them."""
    poolings = ["mean"]
    steps: list[Callable[[Vector], Vector]] = []
    for module in read_settings(folder / "modules.json"):
        kind, path = module["type"].rsplit(".", 1)[-1], folder / module["path"]
        if kind == "Pooling":
            poolings = _read_poolings(path)
        elif kind == "Dense":
            steps.append(_read_dense(path))
        elif kind == "Normalize":
            steps.append(lambda vector: vector / max(float(np.linalg.norm(vector)), 1e-12))
        elif kind != "Transformer":
            raise ModelError(
                f"{folder} has a '{kind}' module, which Askwell cannot run. Choose another model."
            )
    return poolings, steps


def _read_poolings(folder: Path) -> list[str]:
    settings = read_settings(folder / "config.json")
    flags = [key.removeprefix("pooling_mode_") for key, on in settings.items() if "mode_" in key and on]
    chosen = settings.get("pooling_mode") or sorted(_OLD_POOLING_NAMES.get(flag, flag) for flag in flags)
    poolings = [chosen] if isinstance(chosen, str) else list(chosen)
    if not poolings or not _POOLINGS.keys() >= set(poolings):
        raise ModelError(
            f"{folder} sets a pooling that Askwell cannot run: {poolings}. Choose another model."
        )
    return poolings


def _read_dense(folder: Path) -> Callable[[Vector], Vector]:
    activation = read_settings(folder / "config.json").get("activation_function", "Tanh").rsplit(".", 1)[-1]
    if activation not in ("Tanh", "Identity") or not (folder / "model.safetensors").is_file():
        raise ModelError(f"{folder} is a dense layer that Askwell cannot run. Choose another model.")
    weights = load_file(folder / "model.safetensors")

    def dense(vector: Vector) -> Vector:
        result: Vector = weights["linear.weight"] @ vector + weights.get("linear.bias", 0)
        return np.tanh(result) if activation == "Tanh" else result

    return dense
