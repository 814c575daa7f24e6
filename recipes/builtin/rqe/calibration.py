"""From the trained classifier of four agreements to the small, calibrated folder that Askwell ships."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from askwell.formats.beir import read_judgements
from askwell.formats.pairs import read_pairs
from askwell.pairs.cards import DevFigures
from askwell.pairs.decoding import fit_group_threshold
from askwell.pairs.loading import QUESTIONS_KIND
from askwell.pairs.models import Calibration, texts_of
from askwell.pairs.question_entailment import BOTH, QuestionNetwork
from askwell.pairs.splits import without_first_texts
from askwell.pairs.tasks import Task, group_of
from askwell.records import Pair
from askwell.runtime.manifest import read_manifest, write_manifest

TASK = Task("binary", ("false", "true"))


def calibration_pairs(data: Path, hard: list[Pair]) -> list[Pair]:
    """The hard dev pairs, and the RQE validation pairs whose messages are in no test set."""
    folder = data / "mediqa2019" / "rqe"
    tests = read_pairs(folder / "MEDIQA2019-Task2-RQE-TestSet.xml")
    tests += [Pair(text, "") for text in read_judgements(data / "liveqa")[0].values()]
    validation = read_pairs(folder / "MEDIQA2019-Task2-RQE-ValidationSet-AMIA2016.xml")
    binary = [replace(pair, label=TASK.labels[pair.label == BOTH]) for pair in hard]
    return without_first_texts([*binary, *validation], tests)


def calibrate(folder: Path, dev: list[Pair]) -> DevFigures:
    """Turn the exported classifier in `folder` into a model of question entailment."""
    logits = QuestionNetwork(folder).logits(texts_of(dev)).astype(np.float64)
    truth = TASK.classes(dev)
    calibration = Calibration.fit(logits, truth)
    outputs = calibration.apply(logits, TASK)
    figures = DevFigures.measure(outputs, dev, TASK)
    manifest = read_manifest(folder) | {
        "kind": QUESTIONS_KIND,
        "task": asdict(TASK),
        "second_first": False,  # the network of this kind turns the pair itself
        "calibration": asdict(calibration),
        "group_threshold": fit_group_threshold(outputs.probabilities, list(map(group_of, dev)), truth),
        "dev": asdict(figures),
    }
    write_manifest(folder, QUESTIONS_KIND, manifest)
    return figures
