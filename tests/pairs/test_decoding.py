import numpy as np
import pytest

from askwell.pairs.decoding import decode_groups, fit_group_threshold
from askwell.pairs.label_model import label_posteriors
from askwell.pairs.tasks import INFERENCE, PairTask

THREE_WAY, BINARY = PairTask("inference", INFERENCE), PairTask("binary", ("0", "1"))


def two_columns(scores):
    return np.column_stack([1 - np.array(scores), scores])


def test_the_papers_rule_is_greedy_and_the_assignment_is_best():
    probabilities = np.array([[0.5, 0.05, 0.45], [0.05, 0.55, 0.4], [0.05, 0.9, 0.05]])
    assert decode_groups(probabilities, "aaa", THREE_WAY, "paper").tolist() == [2, 0, 1]
    assert decode_groups(probabilities, "aaa", THREE_WAY, "assignment").tolist() == [0, 2, 1]


def test_only_triples_in_conflict_are_changed():
    agreed = np.array([[0.5, 0.01, 0.49], [0.3, 0.4, 0.3], [0.3, 0.3, 0.4]])
    assert decode_groups(agreed, "aaa", THREE_WAY, "paper").tolist() == [0, 1, 2]
    assert decode_groups(agreed[[0, 0, 0]], "aab", THREE_WAY, "paper").tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.1, 0.2], [0, 1]),
        ([0.9, 0.8], [1, 0]),
        ([0.65], [0]),
        ([0.75], [1]),
        ([0.9, 0.8, 0.6, 0.5], [1, 1, 0, 0]),
        ([0.99, 0.98, 0.97, 0.96, 0.95], [1, 1, 1, 1, 0]),
        ([0.99, 0.98, 0.97, 0.96, 0.95, 0.94], [1, 1, 1, 1, 0, 0]),
    ],
)
def test_the_rule_for_questions(scores, expected):
    assert decode_groups(two_columns(scores), "a" * len(scores), BINARY, "paper", 0.7).tolist() == expected


def test_its_threshold_is_fitted_on_the_open_pairs_alone():
    scores, truth = [0.1, 0.05, 0.15, 0.02, 0.8, 0.9], np.array([1, 0, 1, 0, 0, 1])
    assert fit_group_threshold(two_columns(scores), "aabbcd", truth) == pytest.approx(0.85)


def test_the_label_model_beats_the_majority_vote():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=2000)
    is_right = random.random((2000, 5)) < [0.95, 0.9, 0.5, 0.45, 0.45]
    votes = np.where(is_right, truth[:, None], (truth[:, None] + random.integers(1, 3, size=(2000, 5))) % 3)
    posteriors = label_posteriors(votes, 3)
    accuracy = (posteriors.argmax(axis=1) == truth).mean()
    assert accuracy > 0.94 > 0.89 > (np.eye(3)[votes].sum(axis=1).argmax(axis=1) == truth).mean()
    assert posteriors.max(axis=1).mean() == pytest.approx(accuracy, abs=0.02)
