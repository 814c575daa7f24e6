"""The models of a library: the encoder that finds entries, and the judge that reads them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from askwell.embeddings.protocol import unit_length
from askwell.errors import LibraryError, ModelError
from askwell.files import BUILT_IN_FOLDER
from askwell.pairs.aspects import AspectModel
from askwell.pairs.question_entailment import QuestionNetwork
from askwell.runtime.adapters import read_adapter
from askwell.runtime.encoders import CrossEncoder, SentenceEncoder
from askwell.runtime.fingerprints import file_hash
from askwell.runtime.hub import DEFAULT_ENCODER, DEFAULT_JUDGE, RECORDED_HASHES, locate_model, weight_files
from askwell.runtime.network import Precision

VECTOR_TOKENS = 128
_WINDOW_WORDS = 85
_JUDGE_TOKENS = 192
_MOST_PHRASES, _LONGEST_PHRASE = 5000, 60
_POSITIVE_LABELS = ("entailment", "relevant", "true", "yes", "1")


@dataclass(frozen=True)
class ModelChoice:
    encoder: str
    judge: str
    precision: Precision


def choose_models(
    settings: Mapping[str, Any],
    encoder: str | Path | None,
    judge: str | Path | None,
    precision: Precision | None,
) -> ModelChoice:
    """The models that were asked for, else those in a library's `settings`, else the defaults."""
    return ModelChoice(
        _portable(encoder) if encoder else settings.get("encoder", DEFAULT_ENCODER),
        _portable(judge) if judge else settings.get("judge", DEFAULT_JUDGE),
        precision or settings.get("precision", "int8"),
    )


def _portable(name: str | Path) -> str:
    # A folder has to be found again from any working directory.
    return str(Path(name).resolve()) if Path(name).is_dir() else str(name)


class Models:
    """The loaded models of one library. One object may serve many threads."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice
        self.precision = choice.precision
        self.are_default = (choice.encoder, choice.judge) == (DEFAULT_ENCODER, DEFAULT_JUDGE)
        self.encoder = SentenceEncoder(choice.encoder, choice.precision, VECTOR_TOKENS)
        self._judge = CrossEncoder(choice.judge, choice.precision, _JUDGE_TOKENS)
        self._positive = _positive_column(self._judge.labels, choice.judge)
        self._entailment = _entailment_network(choice)
        self.encoder_key = f"{self.encoder.fingerprint} {choice.precision}"
        self._phrases: dict[str, NDArray[np.float32]] = {}
        self._aspects = AspectModel(self.embed_queries, self.encoder_key)

    def settings(self) -> dict[str, str]:
        """What a library records of its models."""
        return {
            "encoder": self.choice.encoder,
            "encoder_fingerprint": self.encoder.fingerprint,
            "judge": self.choice.judge,
            "judge_fingerprint": self._judge.fingerprint,
            "precision": self.choice.precision,
        }

    def require_same(self, settings: Mapping[str, Any], library_path: Path) -> None:
        """Stop unless these are the models that the library was indexed with."""
        own = self.settings()
        for role in ("encoder", "judge"):
            if own[f"{role}_fingerprint"] != settings[f"{role}_fingerprint"]:
                raise LibraryError(
                    f"{library_path} was indexed with another {role} ({settings[role]}) than the one now in "
                    f"{own[role]}. Re-index it with: "
                    f"askwell index PATH --library {library_path} --{role} {own[role]}"
                )

    def is_one_token(self, word: str) -> bool:
        """Whether the encoder's vocabulary has this folded word, as it has most common ones."""
        return self.encoder.knows(word)

    def topics(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Each question's or heading's shares of the topics. Mask its subject first."""
        return self._aspects.predict(texts)

    def embed(self, texts: Sequence[str], role: Literal["query", "document"]) -> NDArray[np.float32]:
        """Vectors of length 1."""
        return unit_length(self.encoder.encode(texts, role))

    def embed_queries(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """As `embed`. Words and headings recur from message to message, so short texts are remembered."""
        known = {text: vector for text in texts if (vector := self._phrases.get(text)) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, self.embed(new, "query"), strict=True))
        if len(self._phrases) > _MOST_PHRASES:
            self._phrases = {}
        self._phrases.update((text, known[text].copy()) for text in new if len(text) <= _LONGEST_PHRASE)
        return np.array([known[text] for text in texts], np.float32).reshape(-1, self.encoder.dimension)

    def embed_windows(self, message: str) -> NDArray[np.float32]:
        """A vector for each of the equal stretches, short enough to be read whole, that make up a message."""
        words = message.split() or [""]
        size = math.ceil(len(words) / math.ceil(len(words) / _WINDOW_WORDS))
        return self.embed_queries([" ".join(words[at : at + size]) for at in range(0, len(words), size)])

    def embed_message(self, message: str) -> NDArray[np.float32]:
        """One vector of length 1 for a message of any length."""
        return unit_length(self.embed_windows(message).mean(axis=0))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """The log-odds that the second text of each pair answers the first."""
        logits = self._judge.logits(pairs)
        if logits.shape[1] == 1:
            return logits[:, 0]
        others = np.logaddexp.reduce(np.delete(logits, self._positive, axis=1), axis=1)
        return np.asarray(logits[:, self._positive] - others)

    def entails(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """The log-odds that the message of each pair entails the title.

        The built-in `rqe` is a change to the default judge. An owner's own judge does this work itself.
        """
        return self._entailment.agreement(pairs).both if self._entailment else self.judge(pairs)


def _entailment_network(choice: ModelChoice) -> QuestionNetwork | None:
    if read_adapter(Path(choice.judge)):
        return None
    base = locate_model(choice.judge)
    is_default = [file_hash(path) for path in weight_files(base)] == [RECORDED_HASHES[DEFAULT_JUDGE]]
    return QuestionNetwork(BUILT_IN_FOLDER / "rqe", choice.precision, base) if is_default else None


def _positive_column(labels: Sequence[str], name: str) -> int:
    columns = [column for column, label in enumerate(labels) if label.lower() in _POSITIVE_LABELS]
    if len(labels) > 1 and len(columns) != 1:
        raise ModelError(
            f"The labels of {name} ({', '.join(labels)}) do not say which one means a match. "
            "Name that one 'relevant' under id2label in its config.json."
        )
    return columns[0] if columns else 0
