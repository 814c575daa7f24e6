"""From a candidate's signals to its rank, and to the chance that it is right."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from askwell.files import BUILT_IN_FOLDER

Signals = Mapping[str, float]

DEFAULT_THRESHOLD = 0.75
BUILT_IN_FILE = BUILT_IN_FOLDER / "ask" / "weights.json"
# These two are not learnt, so that an entry with a caution can never be more likely right than wrong.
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
        inputs = {**signals, "score": self.score(signals)}
        odds = self.intercept + sum(weight * inputs[name] for name, weight in self.calibration.items())
        return (_CAUTION_FACTOR if signals["caution"] else 1) * (1 + math.tanh(odds / 2)) / 2

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Weights":
        return cls(dict(fields["ranking"]), dict(fields["calibration"]), float(fields["intercept"]))


BUILT_IN_WEIGHTS = Weights.from_json(json.loads(BUILT_IN_FILE.read_text("utf-8")))
