"""Sentence encoders and cross-encoders, by Hub name or folder, without torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from askwell.errors import ModelError
from askwell.runtime.adapters import read_adapter
from askwell.runtime.fingerprints import file_hash, fingerprint
from askwell.runtime.hub import locate_model, read_settings, weight_files
from askwell.runtime.network import Network, Precision
from askwell.runtime.saved_settings import POOLINGS, Role, Vector, read_saved_settings


class SentenceEncoder:
    """Encodes texts as vectors on ONNX Runtime, without torch.

    It uses the token limit, pooling and prefixes that sentence-transformers would. A model that is not a
    sentence-transformers model gets the mean of its last layer.

    Args:
        name: A Hugging Face name, or a model's folder.
        precision: "fp32", or "int8" for faster inference with slightly different vectors.
        max_tokens: Longer texts are truncated. By default, the model's own limit.

    Raises:
        ModelError: The model is missing or damaged, or has a module that Askwell cannot run.

    Example:
        >>> askwell.SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2").dimension
        384
    """

    def __init__(
        self, name: str | Path, precision: Precision = "fp32", max_tokens: int | None = None
    ) -> None:
        folder = locate_model(name)
        self._saved = saved = read_saved_settings(folder, str(name), "SentenceTransformer")
        self.prefixes = saved.prefixes
        """What goes before a "query", before a "document" and by "default"."""
        skips_prefix = not saved.pools_prefix and any(self.prefixes.values())
        first_only = saved.poolings == ["cls"] and not skips_prefix
        self._network = Network(folder, "first" if first_only else "tokens", precision)
        load_tokenizer = cache(self._network.load_tokenizer)
        self._tokenizers = {
            role: load_tokenizer(
                min(filter(None, (max_tokens, saved.role_tokens.get(role))), default=saved.max_tokens)
            )
            for role in self.prefixes
        }
        self.max_tokens = self.limit()
        self.dimension: int = self.encode(["a"]).shape[1]
        self.fingerprint = _model_fingerprint(
            folder,
            saved.poolings,
            len(saved.steps),
            self.prefixes,
            skips_prefix=skips_prefix,
            residual=saved.residual,
            dimension=saved.dimension,
            role_tokens=saved.role_tokens,
            cuts_left=self._network.cut_side == "left",
        )
        """Names the model's content. The precision and `max_tokens` are not part of it."""

    def encode(self, texts: Sequence[str], role: Role | None = None) -> Vector:
        """Encode texts as vectors.

        Args:
            texts: The texts to encode.
            role: "query" or "document". It chooses the prefix, for models that were trained with one.

        Returns:
            A float32 array shaped (texts, dimension).

        Example:
            >>> encoder = askwell.SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2")
            >>> encoder.encode(["What causes gout?"], role="query").shape
            (1, 384)
        """
        if not texts:
            return np.zeros((0, self.dimension), dtype=np.float32)
        saved, tokenizer = self._saved, self._tokenizers[role or "default"]
        prefix = self.prefixes[role or "default"]
        skipped = tokenizer.count_opening(prefix) if prefix and not saved.pools_prefix else 0

        def pool(states: Vector) -> Vector:
            states = states[min(skipped, len(states) - 1) :]
            vector: Vector = np.concatenate([POOLINGS[pooling](states) for pooling in saved.poolings])
            for step in saved.steps:
                vector = step(vector)
            return vector[: saved.dimension]

        return np.stack(self._network.run(self._prepare(texts, role), tokenizer, pool))

    def limit(self, role: Role | None = None) -> int:
        """Give the token limit, which some models set separately for queries and documents.

        Args:
            role: "query" or "document", as for `encode`.

        Returns:
            The number of tokens at which a text in this role is truncated.

        Example:
            >>> askwell.SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2").limit("query")
            256
        """
        return self._tokenizers[role or "default"].max_tokens

    def count_cut(self, texts: Sequence[str], role: Role | None = None) -> int:
        """Count the texts that `encode` would truncate.

        Args:
            texts: The texts to check.
            role: "query" or "document", as for `encode`.

        Returns:
            How many are longer than `limit(role)`, with their prefix.

        Example:
            >>> encoder = askwell.SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2")
            >>> encoder.count_cut(["gout", "gout " * 500])
            1
        """
        return sum(map(self._tokenizers[role or "default"].is_cut, self._prepare(texts, role)))

    def knows(self, word: str) -> bool:
        """Tell whether a word is common enough to be a single token of the model's vocabulary.

        Args:
            word: A word in lower case.

        Returns:
            True if the tokenizer does not split it.

        Example:
            >>> encoder = askwell.SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2")
            >>> encoder.knows("fever"), encoder.knows("colchicine")
            (True, False)
        """
        tokens = self._tokenizers["default"].split(f" {word}")
        return len(tokens) == 1 and tokens[0].lower().endswith(word)

    def _prepare(self, texts: Sequence[str], role: Role | None) -> list[str]:
        prefix = self.prefixes[role or "default"]
        return [prefix + (text.lower() if self._saved.lowercase else text) for text in texts]


class CrossEncoder:
    """Runs a sequence classifier over pairs of texts on ONNX Runtime, without torch.

    Args:
        name: A Hugging Face name, a model's folder, or the folder of an adapter, which names its base model.
        precision: "fp32", or "int8" for faster inference with slightly different logits.
        max_tokens: Longer pairs are truncated. By default, the model's own limit.
        base: For an adapter, a folder to take its base model from.

    Raises:
        ModelError: The model is missing or damaged, or has no classification head.

    Example:
        >>> askwell.CrossEncoder("cross-encoder/nli-MiniLM2-L6-H768").labels
        ('contradiction', 'entailment', 'neutral')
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
            self.labels, self._prefix, self._lowercase = adapter.labels, "", False
            self._network = Network(adapter.base, "logits", precision, adapter.weights)
            self._tokenizer = self._network.load_tokenizer(max_tokens or adapter.max_tokens)
            self.fingerprint = _model_fingerprint(adapter.base, self.labels, file_hash(adapter.weights))
        else:
            folder = locate_model(name)
            saved = read_saved_settings(folder, str(name), "CrossEncoder")
            self.labels = _read_labels(folder, str(name))
            self._prefix, self._lowercase = saved.prefixes["default"], saved.lowercase
            self._network = Network(folder, "logits", precision)
            self._tokenizer = self._network.load_tokenizer(max_tokens or saved.max_tokens)
            self.fingerprint = _model_fingerprint(
                folder,
                self.labels,
                prefix=self._prefix,
                lowercase=self._lowercase,
                cuts_left=self._network.cut_side == "left",
            )
        self.max_tokens = self._tokenizer.max_tokens

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Vector:
        """Compute the classifier's logits.

        Args:
            pairs: Tuples of two texts. The longer text of an over-long pair is truncated first.

        Returns:
            A float32 array with one row per pair, and a column for each of `labels`.

        Example:
            >>> encoder = askwell.CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
            >>> encoder.logits([("What causes gout?", "Gout is caused by uric acid.")]).shape
            (1, 1)
        """
        rows = self._network.run(self._prepare(pairs), self._tokenizer, np.ravel)
        return np.array(rows, dtype=np.float32).reshape(len(pairs), len(self.labels))

    def count_cut(self, pairs: Sequence[tuple[str, str]]) -> int:
        """Count the pairs that `logits` would truncate.

        Args:
            pairs: Tuples of two texts.

        Returns:
            How many are longer than `max_tokens`.

        Example:
            >>> encoder = askwell.CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
            >>> encoder.count_cut([("What causes gout?", "gout " * 1000)])
            1
        """
        return sum(map(self._tokenizer.is_cut, self._prepare(pairs)))

    def _prepare(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        if self._lowercase:
            pairs = [(first.lower(), second.lower()) for first, second in pairs]
        return [(self._prefix + first, second) for first, second in pairs]


def _model_fingerprint(folder: Path, *settings: object, **rare: object) -> str:
    """A `rare` setting counts only where it is set, so that libraries on models without it stay valid."""
    vocabulary = [path for path in (folder / "tokenizer.json", folder / "vocab.txt") if path.is_file()][:1]
    files = [*weight_files(folder), *sorted(folder.glob("*_Dense/*.safetensors")), *vocabulary]
    return fingerprint(files, *settings, *(f"{name}={value}" for name, value in rare.items() if value))


def _read_labels(folder: Path, name: str) -> tuple[str, ...]:
    config = read_settings(folder / "config.json")
    if not any("SequenceClassification" in kind for kind in config.get("architectures") or []):
        raise ModelError(f"'{name}' has no classification head. Give a cross-encoder, or train one.")
    names = config.get("id2label") or {str(i): f"LABEL_{i}" for i in range(config.get("num_labels", 2))}
    return tuple(names[key] for key in sorted(names, key=int))
