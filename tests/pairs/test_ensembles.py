import numpy as np
import pytest

from askwell.errors import ModelError
from askwell.pairs.ensembles import Ensemble, shared_task
from askwell.pairs.loading import load_pair_model
from askwell.pairs.tasks import PairTask
from askwell.runtime.encoders import CrossEncoder
from tests.made_pairs import FixedModel
from tests.tiny_models import build_tiny_model

GRADED, TEXTS = PairTask("graded", ("0", "1"), 3), [("is it flu", "yes"), ("why", "no")]


def test_probabilities_are_averaged_by_label_name():
    members = [
        FixedModel(PairTask("classes", ("a", "b", "c")), [[0.6, 0.3, 0.1]]),
        FixedModel(PairTask("classes", ("B", "C", "A")), [[0.1, 0.7, 0.2]]),
    ]
    assert Ensemble(members, members[0].task).predict(TEXTS)[0] == pytest.approx([0.4, 0.2, 0.4])


def test_scores_by_mean_by_max_and_beside_a_classifier():
    one, other = FixedModel(GRADED, [[1, 0], [1, 0]], [1, 3]), FixedModel(GRADED, [[1, 0], [1, 0]], [4, 3])
    assert Ensemble([one, other], GRADED, "mean-score").run(TEXTS).scores.tolist() == [2.5, 3]
    assert Ensemble([one, other], GRADED, "max-score").run(TEXTS).scores.tolist() == [4, 3]
    classifier = FixedModel(GRADED, [[0.1, 0.9], [0.4, 0.6]])
    combined = Ensemble([classifier, one], GRADED, "combined", [False, True]).run(TEXTS)
    assert (combined.probabilities[:, 1].tolist(), combined.scores.tolist()) == ([0.9, 0.6], [1, 3])


def test_members_whose_labels_differ_are_named():
    with pytest.raises(ModelError, match=r"labels of two \(a, b\) differ from those of one \(0, 1\)"):
        shared_task(["one", "two"], [GRADED, PairTask("classes", ("a", "b"))])


def test_a_cross_encoders_labels_are_mapped_by_name(tmp_path):
    folder = build_tiny_model(tmp_path, labels=["CONTRADICTION", "ENTAILMENT", "NEUTRAL"])
    odds = np.exp(CrossEncoder(folder).logits(TEXTS))
    model = load_pair_model(folder)
    assert model.probability(TEXTS, "supports") == pytest.approx(odds[:, 1] / odds.sum(axis=1))
    assert model.probability(TEXTS, "refutes") == pytest.approx(odds[:, 0] / odds.sum(axis=1))


def test_nameless_labels_are_asked_for(tmp_path):
    folder = build_tiny_model(tmp_path, labels=["LABEL_0", "LABEL_1"])
    with pytest.raises(ModelError, match="--model-labels"):
        load_pair_model(folder)
    forward, backward = (load_pair_model(folder, labels=names) for names in (["no", "yes"], ["yes", "no"]))
    assert forward.probability(TEXTS, "yes") == pytest.approx(backward.probability(TEXTS, "no"))
