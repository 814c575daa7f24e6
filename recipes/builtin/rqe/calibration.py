"""From the trained classifier of four agreements to the small, calibrated folder that Askwell ships."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from askwell.datasets.pairs import read_pairs
from askwell.formats.beir import read_judgements
from askwell.metrics.calibration import Floats
from askwell.pairs.cards import DevFigures
from askwell.pairs.loading import QUESTIONS_KIND
from askwell.pairs.models import LogitCalibration, texts_of
from askwell.pairs.question_entailment import BOTH, QuestionNetwork
from askwell.pairs.splits import without_first_texts
from askwell.pairs.tasks import PairTask
from askwell.records import Pair
from askwell.runtime.manifest import read_manifest, write_manifest

TASK = PairTask("binary", ("false", "true"))


def calibration_pairs(data: Path, hard: list[Pair]) -> list[Pair]:
    """The hard dev pairs, and the RQE validation pairs whose messages are in no test set."""
    folder = data / "mediqa2019" / "rqe"
    tests = read_pairs(folder / "MEDIQA2019-Task2-RQE-TestSet.xml")
    tests += [Pair(text, "") for text in read_judgements(data / "liveqa")[0].values()]
    validation = read_pairs(folder / "MEDIQA2019-Task2-RQE-ValidationSet-AMIA2016.xml")
    binary = [replace(pair, label=TASK.labels[pair.label == BOTH]) for pair in hard]
    return without_first_texts([*binary, *validation], tests)


def fit_calibration(logits: Floats, dev: list[Pair]) -> LogitCalibration:
    """Platt's scaling. Accuracy is flat over a wide range of thresholds, so the best one would be noise."""
    fitted = LogisticRegression(C=1000, class_weight="balanced").fit(logits, TASK.classes(dev))
    slope, intercept = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
    return LogitCalibration(temperature=1 / slope, threshold=-intercept / slope)


def calibrate(folder: Path, dev: list[Pair]) -> DevFigures:
    """Turn the exported classifier in `folder` into a model of question entailment."""
    logits = QuestionNetwork(folder).logits(texts_of(dev)).astype(np.float64)
    calibration = fit_calibration(logits, dev)
    figures = DevFigures.measure(calibration.apply(logits, TASK), dev, TASK)
    manifest = read_manifest(folder) | {
        "kind": QUESTIONS_KIND,
        "task": asdict(TASK),
        "second_first": False,  # the network of this kind turns the pair itself
        "calibration": asdict(calibration),
        "group_threshold": 0.5,  # the group rule leaves too few dev pairs open to choose another
        "dev": asdict(figures),
    }
    del manifest["training"]["epochs"]  # scores of the four classes, which would mislead here
    write_manifest(folder, QUESTIONS_KIND, manifest)
    return figures
