from dataclasses import replace

import pytest

from askwell.errors import InputError
from askwell.pairs.inspection import Finding, inspect_pairs
from askwell.pairs.splits import hold_out, subset, without_first_texts
from askwell.pairs.tasks import PairTask, infer_task
from askwell.records import Pair
from tests.made_pairs import INFERENCE, made_pairs


def labelled(labels):
    return [Pair("a", "b", label, origin=f"row {row}") for row, label in enumerate(labels.split(), 1)]


@pytest.mark.parametrize(
    ("labels", "task"),
    [
        ("true false TRUE", PairTask("binary", ("false", "true"))),
        ("1 0 1.0 1", PairTask("binary", ("0", "1"))),
        ("entailment not_entailment", PairTask("binary", ("not_entailment", "entailment"))),
        ("Neutral Refutes Supports", PairTask("inference", ("Supports", "Neutral", "Refutes"))),
        ("1 2 3 4", PairTask("graded", ("0", "1"), 3)),
        ("0 1 2 3", PairTask("graded", ("0", "1"), 2)),
        ("0 1 2", PairTask("classes", ("0", "1", "2"))),
        ("HER2+ HER2- ?", PairTask("classes", ("?", "HER2+", "HER2-"))),
        ("-1 0 1 2", PairTask("classes", ("-1", "0", "1", "2"))),
        ("up down", PairTask("classes", ("down", "up"))),
    ],
)
def test_the_labels_set_the_task(labels, task):
    assert infer_task(labelled(labels)) == task


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("true false maybe maybe", "row 3 has the unknown label 'maybe'"),
        ("entailment neutral contradiction entailmnt", "row 4 has the unknown label 'entailmnt'"),
        ("9 " + "0 1 " * 20, "row 1 has the unknown label '9'"),
        ("2 " + "0 1 " * 20, "row 1 has the unknown label '2'"),
    ],
)
def test_an_unknown_label_is_named(labels, message):
    with pytest.raises(InputError, match=message):
        infer_task(labelled(labels))


def test_grades_give_a_class_and_the_papers_regression_target():
    pairs = [
        Pair("q", "a", score=4, rank=1),
        Pair("q", "b", score=3, rank=2),
        Pair("q", "c", score=2, rank=4),
    ]
    task = infer_task(pairs)
    assert task.classes(pairs).tolist() == [1, 1, 0]
    assert task.relevance(pairs).tolist() == [5, 3.5, 2.25]
    assert infer_task(pairs, good_from=4).classes(pairs).tolist() == [1, 0, 0]


@pytest.mark.parametrize("key", ["first", "group"])
def test_whole_groups_are_held_out(key):
    pairs = made_pairs(INFERENCE, 40)
    if key == "group":
        pairs = [replace(pair, group=f"patient {row % 20}") for row, pair in enumerate(pairs)]
    train, dev = hold_out(pairs, infer_task(pairs), 0.2)
    assert (len(train), len(dev)) == (96, 24)
    assert not {getattr(pair, key) for pair in train} & {getattr(pair, key) for pair in dev}


def test_a_rare_class_reaches_both_sides_and_one_group_cannot_be_split():
    pairs = [Pair(str(row), "b", "1" if row < 2 else "0") for row in range(60)]
    for side in hold_out(pairs, infer_task(pairs), 0.1):
        assert {pair.label for pair in side} == {"0", "1"}
    with pytest.raises(InputError, match="Give --dev"):
        hold_out(labelled("0 1 0 1"), PairTask("binary", ("0", "1")), 0.5)


def test_a_larger_subset_holds_the_smaller():
    pairs = made_pairs(INFERENCE, 20)
    assert len(subset(pairs, 10)) == 12
    assert set(subset(pairs, 10)) < set(subset(pairs, 30)) < set(subset(pairs, None))


def test_a_message_is_excluded_though_lightly_edited():
    texts = ["My son has had a rash for a week, is it measles?", "What is flu?", "What is gout?"]
    others = [Pair("RASH. my son has had a rash for a week is it measles", ""), Pair("what is flu", "")]
    assert without_first_texts([Pair(text, "x") for text in texts], others) == [Pair("What is gout?", "x")]


def test_the_report_counts_each_kind_of_trouble():
    rows = [
        ("a", "A ", "1"),
        ("b", "c", "1"),
        ("b", "c", "0"),
        ("", "d", "1"),
        ("B", "c", "1"),
        ("a", "e", "0"),
    ]
    pairs = [Pair(*row, origin=f"row {number}") for number, row in enumerate(rows, 1)]
    tokens = [(8, 8)] * 5 + [(8, 24)]
    report = inspect_pairs(
        "x", infer_task(pairs), pairs[:4], pairs[4:], held_out=False, tokens=tokens, max_tokens=8
    )
    assert (report.train_labels, report.cut_share) == ({"0": 1, "1": 3}, 0.25)
    assert report.findings == {
        "empty": Finding(1, "row 4"),
        "identical": Finding(1, "row 1"),
        "repeated": Finding(2, "row 3"),
        "conflicting": Finding(1, "row 3"),
        "dev_pairs_in_training": Finding(1, "row 5"),
        "dev_first_texts_in_training": Finding(2, "row 5"),
        "dev_second_texts_in_training": Finding(1, "row 5"),
        "cut": Finding(1, "row 6"),
    }


def test_a_file_without_labels_is_named_beside_one_with_them():
    pairs = [*labelled("0 1"), Pair("a", "b", origin="new.csv, row 2")]
    with pytest.raises(InputError, match=r"^new\.csv has no label column"):
        infer_task(pairs)
