import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from askwell.answering.fingerprints import library_fingerprints
from askwell.answering.fitting import LabelledCandidates, fit_weights
from askwell.answering.weights import BUILT_IN_WEIGHTS, Weights

BLANK = Weights({"good": 0.0, "noise": 0.0}, {"score": 0.0}, 0.0)


def made_cases(count, candidates):
    random = np.random.default_rng(0)
    cases = []
    for good, noise, luck in random.normal(size=(count, 3, candidates)):
        signals = [
            {"good": a, "noise": b, "caution": 0, "conflict": 0} for a, b in zip(good, noise, strict=True)
        ]
        cases.append(LabelledCandidates(signals, (2 * good + luck > 1).astype(float).tolist()))
    return cases


def test_the_signal_that_tells_gets_the_weight():
    weights = fit_weights(made_cases(300, 5), BLANK)
    assert weights.ranking["good"] > 10 * abs(weights.ranking["noise"])


def test_calibration_equals_scikit_learns():
    cases = made_cases(500, 1)
    weights = fit_weights(cases, Weights({"good": 1.0}, {"score": 0.0}, 0.0), penalty=1e-6)
    oracle = LogisticRegression(C=1e9, tol=1e-9)
    oracle.fit([[case.signals[0]["good"]] for case in cases], [case.right[0] for case in cases])
    assert weights.calibration["score"] == pytest.approx(oracle.coef_[0, 0], abs=1e-3)
    assert weights.intercept == pytest.approx(oracle.intercept_[0], abs=1e-3)


def test_few_judgements_move_the_weights_little():
    few, many = (fit_weights(made_cases(count, 5), BLANK).ranking["good"] for count in (2, 300))
    assert 0 < few < many / 3
    assert fit_weights([LabelledCandidates([], [])], BLANK) == BLANK


def test_a_caution_keeps_confidence_under_a_half():
    weights = Weights({"good": 1.0}, {"score": 1.0}, 0.0)
    assert weights.confidence({"good": 5000, "caution": 0, "conflict": 0}) == 1
    assert weights.confidence({"good": 5000, "caution": 1, "conflict": 0}) == 0.5


def test_weights_survive_json_and_fingerprints_follow_the_models():
    assert Weights.from_json(BUILT_IN_WEIGHTS.to_json()) == BUILT_IN_WEIGHTS
    settings = {"encoder_fingerprint": "a", "judge_fingerprint": "b", "precision": "int8"}
    changed = [{**settings, name: "other"} for name in settings]
    assert len({library_fingerprints(each, "").weights for each in [settings, *changed]}) == 4
