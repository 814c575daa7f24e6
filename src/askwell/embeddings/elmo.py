"""ELMo (Peters et al. 2018) from its original files, in numpy."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from askwell.embeddings.protocol import Embedding, Vectors, counted, sigmoid, stack
from askwell.errors import InputError, ModelError, require_extra
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.hub import read_settings

_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
# ELMo learnt from text with punctuation and clitics split off, and hyphens and "U.S." left whole.
_TOKEN = re.compile(r"(?:[A-Za-z]\.){2,}|\w+?(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+(?:[-.]\w+|,\d{3})*|\S")
_TOKEN_CACHE_SIZE = 50_000
_POOLINGS = ("all", "mean", "top")


class ElmoEmbedding(Embedding):
    """The mean over a text's tokens of all layers side by side, of their mean, or of the top one.

    Every text starts from a zero state. The original carries its state from one batch to the next.
    """

    def __init__(self, path: str | Path, *, layers: str = "all") -> None:
        if layers not in _POOLINGS:
            raise InputError(f"ELMo's layers cannot be '{layers}'. Choose from: {', '.join(_POOLINGS)}.")
        require_extra("probe", "Reading ELMo's weights", "h5py")
        options_file, weights_file = _locate(Path(path))
        self._pooling = layers
        self._token_vector = lru_cache(_TOKEN_CACHE_SIZE)(self._embed_token)
        try:
            options = read_settings(options_file)
            self._cnn, self._lstm = options["char_cnn"], options["lstm"]
            self._most_bytes: int = self._cnn["max_characters_per_token"] - 2
            self._weights = _read_weights(weights_file)
            self.dimension = len(self._pool(["a"]))
        except (OSError, KeyError, TypeError, ValueError) as error:
            raise ModelError(
                f"{weights_file} and {options_file} are damaged, or are not one ELMo model. Fetch both again."
            ) from error
        self.fingerprint = fingerprint([options_file, weights_file], layers)

    def encode(self, texts: Sequence[str]) -> Vectors:
        zero = np.zeros(self.dimension, dtype=np.float32)
        return stack(
            [self._pool(tokens) if tokens else zero for tokens in map(_split, texts)], self.dimension
        )

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        longest = [max(map(len, map(_bytes, _split(text))), default=0) for text in texts]
        return counted(
            {
                "empty texts, given a zero vector": longest.count(0),
                f"texts with a word cut at {self._most_bytes} bytes": sum(
                    n > self._most_bytes for n in longest
                ),
            }
        )

    def layers(self, tokens: Sequence[str]) -> Vectors:
        """States shaped (layers, tokens, dimension). Layer 0 is the token embedding, repeated twice."""
        spellings = [(_SENTENCE_START,), *(tuple(_bytes(token)) for token in tokens), (_SENTENCE_END,)]
        inputs = np.stack([self._token_vector(spelling[: self._most_bytes]) for spelling in spellings])
        forward, backward = self._run(inputs, 0), self._run(inputs[::-1], 1)
        return np.concatenate([forward, backward[:, ::-1]], axis=2)[:, 1:-1]

    def _pool(self, tokens: Sequence[str]) -> Vectors:
        means = self.layers(tokens).mean(axis=1)
        pooled: Vectors = {"all": means.ravel(), "mean": means.mean(axis=0), "top": means[-1]}[self._pooling]
        return pooled

    def _embed_token(self, spelling: tuple[int, ...]) -> Vectors:
        weights = self._weights
        padding = [_PADDING] * (self._most_bytes - len(spelling))
        characters = weights["char_embed"][[_WORD_START, *spelling, _WORD_END, *padding]]
        features = []
        for number in range(len(self._cnn["filters"])):
            kernel = weights[f"CNN/W_cnn_{number}"][0]
            windows = sliding_window_view(characters, kernel.shape[:2])[:, 0]
            features.append(np.tensordot(windows, kernel).max(axis=0) + weights[f"CNN/b_cnn_{number}"])
        vector = np.concatenate(features)
        vector = np.tanh(vector) if self._cnn["activation"] == "tanh" else np.maximum(vector, 0)
        for number in range(self._cnn["n_highway"]):
            gate = sigmoid(self._linear(vector, f"CNN_high_{number}", "carry"))
            changed = np.maximum(self._linear(vector, f"CNN_high_{number}", "transform"), 0)
            vector = gate * changed + (1 - gate) * vector
        return self._linear(vector, "CNN_proj", "proj")

    def _linear(self, vector: Vectors, group: str, name: str) -> Vectors:
        return vector @ self._weights[f"{group}/W_{name}"] + self._weights[f"{group}/b_{name}"]

    def _run(self, inputs: Vectors, direction: int) -> Vectors:
        """The inputs, then the outputs of each LSTM layer of one direction."""
        states = [inputs]
        for layer in range(self._lstm["n_layers"]):
            outputs = self._run_layer(states[-1], f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell")
            states.append(outputs + states[-1] if layer and self._lstm["use_skip_connections"] else outputs)
        return np.stack(states)

    def _run_layer(self, inputs: Vectors, group: str) -> Vectors:
        from_input, from_output = np.split(self._weights[f"{group}/W_0"], [inputs.shape[1]])
        projection = self._weights[f"{group}/W_P_0"]
        cell_clip, output_clip = (self._lstm.get(name) or np.inf for name in ("cell_clip", "proj_clip"))
        cell, output = (np.zeros(size, dtype=np.float32) for size in projection.shape)
        outputs = []
        for gates in inputs @ from_input + self._weights[f"{group}/B"]:
            input_gate, candidate, forget_gate, output_gate = (gates + output @ from_output).reshape(4, -1)
            cell = sigmoid(input_gate) * np.tanh(candidate) + sigmoid(forget_gate + 1) * cell
            cell = cell.clip(-cell_clip, cell_clip)
            output = (sigmoid(output_gate) * np.tanh(cell) @ projection).clip(-output_clip, output_clip)
            outputs.append(output)
        return np.stack(outputs)


def _split(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


def _bytes(token: str) -> bytes:
    return token.encode(errors="replace")


def _locate(path: Path) -> tuple[Path, Path]:
    """The options and the weights, from their folder or from the weights' own path."""
    folder = path if path.is_dir() else path.parent
    weights = (
        [path] if path.is_file() else sorted(folder.glob("*weights*.hdf5")) or sorted(folder.glob("*.hdf5"))
    )
    if len(weights) != 1:
        raise ModelError(f"{folder} holds {len(weights)} ELMo weight files. Give the path of one .hdf5 file.")
    twin = folder / f"{weights[0].stem.replace('weights', 'options')}.json"
    options = [twin] if twin.is_file() else sorted(folder.glob("*options.json"))
    if len(options) != 1:
        raise ModelError(
            f"{folder} holds {len(options)} options.json files. Put ELMo's own beside its weights."
        )
    return options[0], weights[0]


def _read_weights(path: Path) -> dict[str, Vectors]:
    import h5py

    names: list[str] = []
    with h5py.File(path, "r") as file:
        file.visit(names.append)
        return {
            name: file[name][()].astype(np.float32) for name in names if isinstance(file[name], h5py.Dataset)
        }
