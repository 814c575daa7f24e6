"""From a candidate's signals to its rank, and to the chance that it is right."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from askwell.files import BUILT_IN_FOLDER
from askwell.runtime.fingerprints import fingerprint

Signals = Mapping[str, float]

DEFAULT_THRESHOLD = 0.75
BUILT_IN_FILE = BUILT_IN_FOLDER / "ask" / "weights.json"
# Policy, not fit: an entry that may be about something else never counts as more likely right than wrong.
CONFLICT_PENALTY, _CAUTION_FACTOR = 2.5, 0.5


@dataclass(frozen=True)
class Weights:
    ranking: Mapping[str, float]
    """Each signal's weight in the score."""
    calibration: Mapping[str, float]
    """The weight of the score, and of other signals, in the log-odds of being right."""
    intercept: float

    def score(self, signals: Signals) -> float:
        total = sum(weight * signals[name] for name, weight in self.ranking.items())
        return total - CONFLICT_PENALTY * signals["conflict"]

    def confidence(self, signals: Signals) -> float:
        grounds = {**signals, "score": self.score(signals)}
        odds = self.intercept + sum(weight * grounds[name] for name, weight in self.calibration.items())
        return (_CAUTION_FACTOR if signals["caution"] else 1) * (1 + math.tanh(odds / 2)) / 2

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Weights":
        return cls(dict(fields["ranking"]), dict(fields["calibration"]), float(fields["intercept"]))


BUILT_IN_WEIGHTS = Weights.from_json(json.loads(BUILT_IN_FILE.read_text("utf-8")))
# The weights are refitted whenever a signal changes, so they stand for the whole built-in judge.
_BUILT_IN_JUDGE = json.dumps(BUILT_IN_WEIGHTS.to_json(), sort_keys=True)


def judge_fingerprint(settings: Mapping[str, Any]) -> str:
    """What a library's confidences depend on, and so what its threshold and learnt weights belong to."""
    models = (settings[name] for name in ("encoder_fingerprint", "judge_fingerprint", "precision"))
    return fingerprint([], *models, _BUILT_IN_JUDGE)
