"""Fit the weights of the signals on the development sets, and print what each kind of signal is worth.

With --save it rebuilds the built-in weights. They learn only from open and model-written data: MEDIQA's
answers and grades serve as a check. Every printed figure is cross-validated.
"""

import argparse
import json
import os
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from askwell.answering.fitting import LabelledCandidates, fit_weights
from askwell.answering.weights import BUILT_IN_FILE, BUILT_IN_WEIGHTS, DEFAULT_THRESHOLD, Weights
from askwell.files import cache_folder, write_text
from askwell.metrics.intervals import mean_interval
from benchmarks.answer_cases import RIGHT, Case, development_cases

FOLDS, PENALTY = 5, 3.0
KINDS = {
    "entailment": {"entailment"},
    "passage relevance": {"relevance", "approval"},
    "topic": {"topic", "overview", "other_topic"},
    "entity": {"subject", "has_entity", "other_topic"},
}
ABLATIONS = {
    "all signals": set(),
    **{f"without {kind}": names for kind, names in KINDS.items()},
    "without topic and entity": KINDS["topic"] | KINDS["entity"],
    "without the lead": {"lead"},
    "words and vectors alone": {"lead"}.union(*KINDS.values()),
}


def fit(cases: Sequence[Case], without: Collection[str] = ()) -> Weights:
    names = BUILT_IN_WEIGHTS.ranking, BUILT_IN_WEIGHTS.calibration
    ranking, calibration = ({name: 0.0 for name in part if name not in without} for part in names)
    judged = [
        LabelledCandidates(
            case.signals,
            [
                None if grade is None or id.startswith("QA_") else grade / 3
                for id, grade in zip(case.ids, case.grades, strict=True)
            ],
        )
        for case in cases
    ]
    return fit_weights(judged, Weights(ranking, calibration, 0.0), PENALTY)


def held_out_weights(cases: Sequence[Case], without: Collection[str] = ()) -> list[Weights]:
    """For each case, weights that were fitted without it."""
    folds = [fit([c for n, c in enumerate(cases) if n % FOLDS != fold], without) for fold in range(FOLDS)]
    return [folds[number % FOLDS] for number in range(len(cases))]


def first_answers(cases: Sequence[Case], weights: Sequence[Weights]) -> tuple[np.ndarray, np.ndarray]:
    """The grade of each case's first answer (NaN where it has none), and its confidence."""
    grades, confidences = [], []
    for case, own in zip(cases, weights, strict=True):
        best = max(range(len(case.ids)), key=lambda place: own.score(case.signals[place]), default=None)
        grades.append(None if best is None else case.grades[best])
        confidences.append(0 if best is None else own.confidence(case.signals[best]))
    return np.array(grades, dtype=float), np.array(confidences)


def shown(values: np.ndarray, digits: int = 2) -> str:
    interval = mean_interval(values)
    return f"{values.mean():.{digits}f} ({interval.low:.{digits}f} to {interval.high:.{digits}f})"


def report_ablation(cases: Sequence[Case]) -> None:
    has_answer = np.array([case.has_answer for case in cases])
    print(f"grade of {has_answer.sum()} answerable messages | AUC | Brier score | its rise")
    reference = None
    for name, without in ABLATIONS.items():
        grades, confidences = first_answers(cases, held_out_weights(cases, without))
        errors = (confidences - (grades >= RIGHT)) ** 2 + 0 * grades
        reference = errors if reference is None else reference
        known, rise = ~np.isnan(grades), errors - reference
        auc = roc_auc_score(grades[known] >= RIGHT, confidences[known])
        columns = shown(np.nan_to_num(grades[has_answer])), f"{auc:.3f}", f"{errors[known].mean():.3f}"
        print(name, *columns, shown(rise[~np.isnan(rise)], 3), sep=" | ")


def report_thresholds(cases: Sequence[Case]) -> None:
    weights, sets = held_out_weights(cases), np.array([case.set for case in cases])
    grades, confidences = first_answers(cases, weights)
    left, left_confidences = first_answers([case.without_answers() for case in cases], weights)
    emptied = np.array([case.has_answer for case in cases]) & ~np.isnan(left)
    print("set | messages | right of those answered at 0.5, the default, 0.9 | answered without the answers")
    for name in dict.fromkeys(sets):
        within = (sets == name) & ~np.isnan(grades)
        given = [grades[within & (confidences >= limit)] for limit in (0.5, DEFAULT_THRESHOLD, 0.9)]
        fooled = left_confidences[emptied & (sets == name)] >= DEFAULT_THRESHOLD
        counts = [f"{(part >= RIGHT).sum()} of {len(part)}" for part in given]
        print(name, within.sum(), *counts, f"{fooled.sum()} of {len(fooled)}", sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=cache_folder("benchmarks", "retrieval-dev"))
    parser.add_argument("--reuse", action="store_true", help="take the signals of an earlier run")
    parser.add_argument("--save", action="store_true", help="replace the built-in weights")
    arguments = parser.parse_args()
    all_cases = development_cases(Path(os.environ["ASKWELL_DATA"]), arguments.folder, arguments.reuse)
    report_ablation(all_cases)
    report_thresholds(all_cases)
    if arguments.save:
        rounded = json.loads(json.dumps(fit(all_cases).to_json()), parse_float=lambda x: round(float(x), 3))
        write_text(BUILT_IN_FILE, json.dumps(rounded, indent=2) + "\n")
