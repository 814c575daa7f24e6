"""Question entailment in two parts: a message entails a question of the same subject and the same topic."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell.pairs.models import Texts
from askwell.runtime.encoders import CrossEncoder
from askwell.runtime.network import Precision

AGREEMENTS = BOTH, SUBJECT, TOPIC, NEITHER = "both", "subject", "topic", "neither"


@dataclass(frozen=True)
class Agreement:
    """Log-odds, one a pair, before calibration."""

    subject: NDArray[np.float32]
    """That both texts are about the same disease, medicine or procedure."""
    topic: NDArray[np.float32]
    """That they ask the same of it, such as its cause or its treatment."""
    both: NDArray[np.float32]


class QuestionNetwork:
    """A cross-encoder whose classes are `AGREEMENTS`. Its pairs are a message, then a question or title."""

    def __init__(self, folder: Path, precision: Precision = "fp32", base: Path | None = None) -> None:
        self._encoder = CrossEncoder(folder, precision, base=base)
        self.fingerprint = self._encoder.fingerprint

    def agreement(self, pairs: Texts) -> Agreement:
        logits = self._encoder.logits(_question_first(pairs))

        def log_odds(*labels: str) -> NDArray[np.float32]:
            chosen = np.isin(self._encoder.labels, labels)
            inside, outside = (np.logaddexp.reduce(logits[:, part], axis=1) for part in (chosen, ~chosen))
            return np.asarray(inside - outside)

        return Agreement(log_odds(BOTH, SUBJECT), log_odds(BOTH, TOPIC), log_odds(BOTH))

    def logits(self, pairs: Texts) -> NDArray[np.float32]:
        return self.agreement(pairs).both[:, None]

    def count_cut(self, pairs: Texts) -> int:
        return self._encoder.count_cut(_question_first(pairs))


def _question_first(pairs: Texts) -> list[tuple[str, str]]:
    # The base model was trained on (query, passage) pairs, so the shorter text goes first.
    return [(question, message) for message, question in pairs]
