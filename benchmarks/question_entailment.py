"""Score the built-in `rqe` on its dev sets, and with --test on MEDIQA's test set, beside plain cosine.

python -m benchmarks.question_entailment [--test]
"""

import argparse
import os
from pathlib import Path

import numpy as np

from askwell.datasets.pairs import read_pairs
from askwell.pairs.evaluation import score_predictions
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import PairModel, SingleModel, Texts, texts_of
from askwell.pairs.predictions import decide
from askwell.records import Pair
from askwell.runtime.encoders import SentenceEncoder
from askwell.runtime.hub import DEFAULT_ENCODER
from recipes.builtin.rqe.calibration import TASK, calibration_pairs, fit_calibration
from recipes.builtin.rqe.lessons import hard_dev_pairs
from recipes.builtin.rqe.subjects import Subjects


class Cosine:
    def __init__(self) -> None:
        self._encoder = SentenceEncoder(DEFAULT_ENCODER, "int8")

    def logits(self, pairs: Texts) -> np.ndarray:
        texts = list({text for pair in pairs for text in pair})
        vectors = dict(zip(texts, self._encoder.encode(texts), strict=True))
        return np.array([[vectors[first] @ vectors[second]] for first, second in pairs])

    def count_cut(self, pairs: Texts) -> int:
        return self._encoder.count_cut([first for first, _ in pairs])


def cosine_model(dev: list[Pair]) -> PairModel:
    """Calibrated on the same pairs as the built-in."""
    network = Cosine()
    return SingleModel(network, TASK, fit_calibration(network.logits(texts_of(dev)), dev))


def accuracies(model: PairModel, pairs: list[Pair]) -> str:
    outputs, cells = model.run(texts_of(pairs)), []
    for rule in (None, "paper"):
        predictions = decide(outputs, pairs, TASK, rule, model.group_threshold)
        result = score_predictions(predictions, pairs, TASK, intervals=True)
        interval = result.intervals["accuracy"]
        cells.append(f"{result.accuracy:.3f} ({interval.low:.3f} to {interval.high:.3f})")
    return " | ".join(cells)


def main(data: Path, test: bool) -> None:
    dev = calibration_pairs(data, hard_dev_pairs(data, Subjects(data / "medquad")))
    sets = {
        "Held-out MeQSum": [pair for pair in dev if not pair.origin],
        "RQE validation": [pair for pair in dev if pair.origin],
    }
    if test:
        sets["RQE test"] = read_pairs(data / "mediqa2019/rqe/MEDIQA2019-Task2-RQE-TestSet-wLabels.xml")
    models = {"cosine": cosine_model(dev), "`rqe`": load_pair_model("rqe")}
    print("| Set | Pairs | Model | Pair by pair | With the group rule |\n|---|---|---|---|---|")
    for title, pairs in sets.items():
        for name, model in models.items():
            print(f"| {title} | {len(pairs)} | {name} | {accuracies(model, pairs)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", action="store_true", help="also score the test set")
    main(Path(os.environ["ASKWELL_DATA"]), parser.parse_args().test)
