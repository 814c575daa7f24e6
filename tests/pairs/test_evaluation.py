from dataclasses import replace

import pytest

from askwell.datasets.pairs import PairColumns, read_pairs
from askwell.errors import InputError
from askwell.formats.tables import write_table
from askwell.pairs.evaluation import evaluate_pairs
from askwell.pairs.predictions import predict_pairs, prediction_rows, write_mediqa
from askwell.pairs.tasks import PairTask, group_of
from askwell.records import Pair
from tests.made_pairs import GRADES, INFERENCE, FixedModel, made_pairs


@pytest.mark.parametrize(
    ("xml", "gold", "expected"),
    [
        ("TestSet-wLabels", "testSet_ground_truth_round_2", (0.5167118338, 0.895, 0.3149635036, 0.3435, 137)),
        (
            "ValidationSet",
            "validationSet_ground_truth",
            (0.4017094017, 0.9433333333, 0.2330415961, 0.2657, 23),
        ),
    ],
)
def test_the_official_scripts_values(data, tmp_path, xml, gold, expected):
    xml = data / f"mediqa2019/qa/MEDIQA2019-Task3-QA-{xml}.xml"
    (run := tmp_path / "run.txt").write_text("".join(f"{p.group},{p.id},1\n" for p in read_pairs(xml)))
    for truth in (xml, data / f"mediqa2019/gold/QA_{gold}.txt"):
        result = evaluate_pairs(run, truth)
        assert (result.accuracy, result.mrr, result.spearman_official) == pytest.approx(
            expected[:3], abs=1e-9
        )
        assert (result.spearman, result.spearman_questions) == pytest.approx(expected[3:], abs=5e-5)
        assert result.precision == result.accuracy


def test_rqe_has_its_known_groups_and_a_header_earns_no_point(data):
    pairs = read_pairs(data / "mediqa2019/rqe/MEDIQA2019-Task2-RQE-TestSet-wLabels.xml")
    result = evaluate_pairs(pairs, data / "mediqa2019/gold/RQE_testSet_ground_truth_round_2.txt")
    assert (result.pairs, result.accuracy, result.majority_baseline) == (230, 1, 0.5)
    assert len(set(map(group_of, pairs))) in (100, 101)  # two messages differ in their spacing alone


def test_ids_match_in_any_order_and_missing_rows_are_wrong():
    gold, notices = made_pairs(INFERENCE, 2), []
    predicted = [*gold[:0:-1], replace(gold[1], label=gold[2].label), Pair("", "", "neutral", "stranger")]
    result = evaluate_pairs(predicted, gold, notify=notices.append)
    assert (result.accuracy, result.missing, len(notices)) == (5 / 6, 1, 2)
    assert [(mistake.id, mistake.predicted) for mistake in result.mistakes] == [("p0", None)]
    assert result.recall[gold[0].label] == 0.5


def test_rows_without_ids_match_by_position_and_labels_by_meaning():
    gold = [Pair(str(row), "", label) for row, label in enumerate(["Supports", "Refutes", "Refutes"])]
    predicted = [Pair("", "", label) for label in ("entailment", "neutral", "contradiction")]
    assert evaluate_pairs(predicted, gold).confusion == [[1, 0, 0], [0, 0, 0], [0, 1, 1]]
    with pytest.raises(InputError, match="2 predictions for 3 gold pairs"):
        evaluate_pairs(predicted[:2], gold)
    with pytest.raises(InputError, match="predicts 'cat'"):
        evaluate_pairs([Pair("", "", "cat")] * 3, gold)


def test_intervals_resample_groups():
    gold = [Pair(str(row), "", str(row % 2)) for row in range(200)]
    predicted = [Pair("", "", str((row + row // 100) % 2)) for row in range(200)]
    by_pair = evaluate_pairs(predicted, gold).intervals["accuracy"]
    by_group = evaluate_pairs(predicted, [replace(p, group=str(row // 50)) for row, p in enumerate(gold)])
    assert by_group.intervals["accuracy"].low < 0.3 < 0.4 < by_pair.low < 0.5 < by_pair.high < 0.6


def test_without_ranks_or_scores_the_predictions_own_order_counts():
    gold = [Pair("q", "a", id=name, score=4, rank=rank) for rank, name in enumerate("abc", 1)]
    assert evaluate_pairs([Pair("", "", "1", name) for name in "cba"], gold).spearman == -1


def test_equal_grades_tie():
    gold = [Pair("q", "a", id=name, score=grade) for name, grade in zip("abc", (4, 4, 3), strict=True)]
    for order in ("abc", "bac"):
        result = evaluate_pairs([Pair("", "", "1", name) for name in order], gold)
        assert result.spearman == pytest.approx(3**0.5 / 2)


def test_answers_numbered_within_each_question_match_by_question():
    rows = [("q", "1", 1), ("q", "2", 4), ("r", "1", 4), ("r", "2", 1)]
    gold = [Pair(question, "a", id=name, score=grade) for question, name, grade in rows]
    run = [Pair("", "", label, name, question) for question, name, label in ("121", "110", "211", "220")]
    assert evaluate_pairs(run, gold).accuracy == 1


def test_rows_in_another_order_are_noticed():
    gold = [Pair("a", "x", "1"), Pair("b", "x", "0")]
    with pytest.raises(InputError, match="hold different texts"):
        evaluate_pairs(gold[::-1], gold)


def test_accepting_nothing_is_scored_and_does_not_crash():
    gold = made_pairs(GRADES, 3)
    result = evaluate_pairs([replace(pair, label="0") for pair in gold], gold)
    assert (result.accuracy, result.precision, result.mrr, result.spearman) == (0.5, 0, 0, None)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_submission_has_accepted_answers_first_and_scores_as_the_table_does(tmp_path, has_ids):
    gold = [Pair("q", "a", id=f"A{row}", group="9", score=grade) for row, grade in enumerate([1, 3, 4])]
    gold = gold if has_ids else [replace(pair, id=None, group=None) for pair in gold]
    model = FixedModel(
        PairTask("graded", ("0", "1"), 3), [[0.9, 0.1], [0.2, 0.8], [0.3, 0.7]], scores=[9, 1, 2]
    )
    predictions = predict_pairs(model, gold)
    write_mediqa(run := tmp_path / "run.txt", predictions, model.task)
    assert run.read_text() == ("9,A2,1\n9,A1,1\n9,A0,0\n" if has_ids else "1,3,1\n1,2,1\n1,1,0\n")
    rows = prediction_rows(predictions)
    write_table(table := tmp_path / "run.csv", list(rows[0]), rows)
    assert evaluate_pairs(run, gold) == evaluate_pairs(table, gold)
    assert evaluate_pairs(run, gold).spearman == 1


def test_a_submission_spells_labels_as_the_organisers_do(tmp_path):
    run, pairs = tmp_path / "run.txt", [Pair("a", "b", id="x")]
    for task, row, expected in [
        (PairTask("binary", ("false", "true")), [0.1, 0.9], "x,1\n"),
        (PairTask("inference", ("Supports", "NEI", "Refutes")), [0.1, 0.2, 0.7], "x,contradiction\n"),
    ]:
        write_mediqa(run, predict_pairs(FixedModel(task, [row]), pairs), task)
        assert run.read_text() == expected


def test_a_column_of_predictions_outranks_the_gold_beside_it_and_is_named(tmp_path):
    gold, notices = [Pair("a", "x", "1"), Pair("b", "x", "0")], []
    (run := tmp_path / "run.csv").write_text("first,second,label\na,x,1\nb,x,0\n")
    assert (evaluate_pairs(run, gold, notify=notices.append).accuracy, notices) == (1, [])
    run.write_text("first,second,label,pred\na,x,1,0\nb,x,0,0\n")
    assert evaluate_pairs(run, gold, notify=notices.append).accuracy == 0.5
    assert notices == [
        f"Scoring the column 'pred' of {run}, not 'label'. To score another, name it 'prediction'."
    ]


def test_a_new_name_is_reported_only_if_neither_side_has_the_old_one():
    gold, notices = [Pair("a", "x", "up"), Pair("b", "x", "no")], []
    predicted = [Pair("", "", "yes"), Pair("", "", "down")]
    columns = PairColumns(rename_labels="up=yes,down=no,l=yes")
    assert evaluate_pairs(predicted, gold, columns=columns, notify=notices.append).accuracy == 1
    assert notices == ["--rename-labels matches no label with 'l'. Found: yes, down, up, no."]


def test_pairs_grouped_by_patient_are_not_submitted_as_answers(tmp_path):
    pairs = [Pair("a", "x", id="1", group="patient"), Pair("b", "y", id="2", group="patient")]
    model = FixedModel(PairTask("binary", ("false", "true")), [[0.9, 0.1], [0.2, 0.8]])
    write_mediqa(run := tmp_path / "run.txt", predict_pairs(model, pairs), model.task)
    assert run.read_text() == "1,0\n2,1\n"
