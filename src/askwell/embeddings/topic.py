"""SECTOR's topic embedding (Arnold et al. 2019): two LSTMs read a document, one from each end."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from askwell.embeddings.protocol import Embedding, Vectors, counted, sigmoid, stack
from askwell.embeddings.topic_inputs import BLOOM, Target, bloom_bits
from askwell.errors import AskwellError, ModelError
from askwell.files import BUILT_IN_FOLDER
from askwell.notices import ignore_notice
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.manifest import read_manifest
from askwell.text.words import WORD

WEIGHTS = "topic.safetensors"
BUILT_IN_TOPICS = BUILT_IN_FOLDER / "topic"

_BATCH_SIZE = 256


@dataclass(frozen=True)
class SentenceTopics:
    """The topic model's output for one document. Each array has one row per sentence."""

    forward: Vectors
    """The bottleneck of the LSTM that has read from the start to this sentence."""
    backward: Vectors
    scores: Vectors
    """The probability of each of the model's topics."""

    @property
    def vectors(self) -> Vectors:
        return (self.forward + self.backward) / 2


class TopicEmbedding(Embedding):
    """SECTOR's topic model: a vector and topic probabilities for each sentence. It needs no torch.

    Args:
        folder: A model that `train_topic` wrote. By default, the built-in model.

    Raises:
        ModelError: The folder is damaged, or the embedding that it was trained on is missing or changed.

    Example:
        >>> "treatment" in askwell.TopicEmbedding().topics
        True
    """

    contextual = True

    def __init__(self, folder: str | Path = BUILT_IN_TOPICS) -> None:
        manifest = read_manifest(folder, "topic")
        try:
            self.topics: tuple[str, ...] = tuple(manifest["topics"])
            self.target: Target = manifest["target"]
            self.smoothing, self.penalty = float(manifest["smoothing"]), float(manifest["penalty"])
            # After the projection, each array holds the forward and then the backward direction.
            self._weights = load_file(Path(folder, WEIGHTS))
            self.dimension = self._weights["bottleneck"].shape[-1]
            spec, trained_on = manifest["input"], manifest["input_fingerprint"]
        except (KeyError, TypeError, ValueError, OSError, SafetensorError) as error:
            raise ModelError(f"{folder} is damaged. Restore it from a copy, or train it again.") from error
        self._input = None if spec == BLOOM else _load_input(spec, trained_on, folder)
        self.fingerprint = fingerprint([Path(folder, WEIGHTS)], "topic", trained_on)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Encode each text as a document of one sentence, so that no vector depends on the other texts.

        Args:
            texts: The texts to encode.

        Returns:
            A float32 array shaped (texts, dimension).

        Example:
            >>> vectors = askwell.TopicEmbedding().encode(["What causes gout?", "How is gout treated?"])
        """
        vectors = np.empty((len(texts), self.dimension), dtype=np.float32)
        for start in range(0, len(texts), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            vectors[batch] = self._bottleneck(self._states_alone(texts[batch])).mean(axis=0)
        return vectors

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        """Encode each sentence in the context of its document.

        Args:
            documents: Each document as a list of sentences.

        Returns:
            A float32 array with one row per sentence, document after document.

        Example:
            >>> documents = [["Gout hurts.", "Rest helps."], ["Flu spreads."]]
            >>> len(askwell.TopicEmbedding().encode_documents(documents))
            3
        """
        none = stack([], self.dimension)
        return np.concatenate([none, *(self.read(sentences).vectors for sentences in documents)])

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        """Count what encoding would lose: texts without words, or what the input embedding loses.

        Args:
            texts: The texts to check.

        Returns:
            A description of each loss that occurs, with its count.

        Example:
            >>> askwell.TopicEmbedding().notices(["Gout hurts.", "gout " * 100])
            {'texts cut at 64 tokens': 1}
        """
        if self._input:
            return self._input.notices(texts)
        return counted({"texts with no word, read as empty": sum(not WORD.search(text) for text in texts)})

    def read(self, sentences: Sequence[str], *, context: bool = True) -> SentenceTopics:
        """Compute the topic probabilities and vectors of one document's sentences.

        Args:
            sentences: The document's sentences, in order.
            context: If false, each sentence is encoded without the others.

        Returns:
            Arrays with one row per sentence: `scores`, with a column for each of `topics`; the `forward` and
            `backward` vectors; and their mean, `vectors`.

        Example:
            >>> model = askwell.TopicEmbedding()
            >>> scores = model.read(["Gout is treated with medicines such as colchicine."]).scores
            >>> model.topics[scores[0].argmax()]
            'treatment'
        """
        states = self._states_in_context(sentences) if context else self._states_alone(sentences)
        both = self._bottleneck(states)
        logits = both @ self._weights["output"] + self._weights["output_bias"][:, None]
        if self.target == "labels":
            scores = np.exp(logits - logits.max(axis=-1, keepdims=True))
            scores /= scores.sum(axis=-1, keepdims=True)
        else:
            scores = sigmoid(logits)
        return SentenceTopics(both[0], both[1], scores.mean(axis=0))

    def _gates(self, sentences: Sequence[str]) -> Vectors:
        """The input's contribution to the LSTMs' gate pre-activations, without the recurrent term."""
        projection = self._weights["projection"]
        if self._input:
            projected = self._input.encode(sentences) @ projection
        else:
            filters = map(bloom_bits, sentences)
            rows = [projection.take(bits, axis=0).sum(axis=0) / max(len(bits), 1) ** 0.5 for bits in filters]
            projected = stack(rows, projection.shape[1])
        gates: Vectors = (projected + self._weights["projection_bias"]) @ self._weights["gates"]
        gates += self._weights["gates_bias"][:, None]
        return gates

    def _states_alone(self, sentences: Sequence[str]) -> Vectors:
        # One LSTM step from a zero state: the recurrent term and the forget gate have no effect.
        input_gate, _, candidate, output_gate = np.split(self._gates(sentences), 4, axis=-1)
        return sigmoid(output_gate) * np.tanh(sigmoid(input_gate) * np.tanh(candidate))

    def _states_in_context(self, sentences: Sequence[str]) -> Vectors:
        recurrent = self._weights["recurrent"]
        size = recurrent.shape[1]
        gates = _reverse_backward_direction(self._gates(sentences))
        states = np.empty((2, len(sentences), size), dtype=np.float32)
        state, cell = np.zeros((2, 2, size), dtype=np.float32)
        for step in range(len(sentences)):
            total = (gates[:, step] + (state[:, None] @ recurrent)[:, 0]).reshape(2, 4, size)
            input_gate, forget_gate, _, output_gate = sigmoid(total).swapaxes(0, 1)
            cell = forget_gate * cell + input_gate * np.tanh(total[:, 2])
            states[:, step] = state = output_gate * np.tanh(cell)
        return _reverse_backward_direction(states)

    def _bottleneck(self, states: Vectors) -> Vectors:
        narrow: Vectors = states @ self._weights["bottleneck"] + self._weights["bottleneck_bias"][:, None]
        return np.tanh(narrow)


def _reverse_backward_direction(both: Vectors) -> Vectors:
    return np.stack([both[0], both[1, ::-1]])


def _load_input(spec: str, trained_on: str, folder: str | Path) -> Embedding:
    from askwell.embeddings.specs import load_embedding  # which imports this module

    try:
        embedding = load_embedding(spec, notify=ignore_notice)
    except AskwellError as error:
        raise ModelError(f"{folder} needs the embedding '{spec}' as its input. {error}") from error
    if embedding.fingerprint != trained_on:
        raise ModelError(
            f"'{spec}' has changed since {folder} was trained on it. Restore it, or train the model again."
        )
    return embedding
