"""The shipped weights, on messages that are in none of their training files."""

import json

import numpy as np
import pytest

from askwell.pairs.loading import BUILT_IN_FOLDER, load_pair_model
from askwell.pairs.question_entailment import QuestionNetwork

# A message, the question that it entails, one of another topic, and one of another subject.
CASES = [
    (
        "My dad was diagnosed with glaucoma last year and the drops are not working. What else can be done?",
        "How is glaucoma treated?",
        "How is glaucoma diagnosed?",
        "How is glioma treated?",
    ),
    (
        "my wife has hemochromatossis, could our two boys end up with it as well",
        "Hemochromatosis (Inheritance)",
        "Hemochromatosis (Treatment)",
        "Hemophilia (Inheritance)",
    ),
    (
        "Left the insulin out on the kitchen table overnight. Can I still use it?",
        "How should I store insulin?",
        "What are the side effects of insulin?",
        "How should I store amoxicillin?",
    ),
    (
        "Never been a drinker, so why have I got high blood pressure?",
        "What causes Hypertension ?",
        "What is the outlook for Hypertension ?",
        "What causes Low Blood Pressure ?",
    ),
]


@pytest.fixture(scope="module")
def network():
    return QuestionNetwork(BUILT_IN_FOLDER / "rqe", "int8")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1])
def test_subject_and_topic_are_judged_apart(network, case):
    message, *questions = case
    found = network.agreement([(message, question) for question in questions])
    assert found.both.argmax() == 0
    assert found.topic.argmin() == 1
    assert found.subject.argmin() == 2


def test_no_pairs_give_no_scores(network):
    assert network.logits([]).shape == (0, 1)


def test_predict_labels_pairs_with_the_built_in(askwell, tmp_path):
    message, *questions = CASES[0]
    rows = [json.dumps({"question1": message, "question2": question}) for question in questions]
    (pairs := tmp_path / "pairs.jsonl").write_text("\n".join(rows))
    result = askwell("predict", pairs, "--model", "rqe", "--precision", "int8", "--json")
    assert [row["label"] for row in json.loads(result.out)["predictions"]] == ["true", "false", "false"]


def test_int8_stays_close_to_fp32():
    pairs = [(message, question) for message, *questions in CASES for question in questions]
    exact, fast = (load_pair_model("rqe", precision=kind).predict(pairs) for kind in ("fp32", "int8"))
    np.testing.assert_allclose(fast, exact, atol=0.06)


def test_a_plain_folder_of_the_same_name_does_not_hide_the_built_in(tmp_path, monkeypatch):
    (tmp_path / "rqe").mkdir()
    monkeypatch.chdir(tmp_path)
    assert load_pair_model("rqe", precision="int8").labels == ("false", "true")
