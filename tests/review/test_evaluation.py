import json

import pytest

from askwell import InputError, evaluate_library
from askwell.review.evaluation import score_rankings


def write_gold(folder, rows):
    (folder / "qrels").mkdir()
    queries = [json.dumps({"_id": str(number), "text": row[0]}) for number, row in enumerate(rows)]
    grades = [f"{number}\t{id}\t{grade}" for number, (_, id, grade) in enumerate(rows)]
    (folder / "queries.jsonl").write_text("\n".join(queries))
    (folder / "qrels" / "test.tsv").write_text("\n".join(["query-id\tcorpus-id\tscore", *grades]))
    return folder


def test_abstentions_and_unjudged_answers_count():
    rankings = [["a", "b"], ["x", "a"], ["b"], []]
    scores = score_rankings(rankings, [{"a": 3, "b": 1}] * 4, [True, True, False, False])
    assert (scores.mean_grade, scores.best_mean_grade, scores.p_at_1, scores.mrr) == (1, 3, 0.25, 0.375)
    assert (scores.unjudged, scores.coverage, scores.precision) == (0.25, 0.5, 0.5)


def test_binary_judgements_and_no_answers():
    scores = score_rankings([["a"]], [{"a": 1}], [False])
    assert (scores.p_at_1, scores.coverage, scores.precision) == (1, 0, None)


def test_evaluate_a_library(clinic, askwell, tmp_path):
    gold = write_gold(
        tmp_path, [("When is the clinic open?", "opening-hours", 3), ("best pizza?", "gone", 2)]
    )
    run = askwell("evaluate", "--library", clinic.path, "--gold", gold, "--json")
    scores = json.loads(run.out)
    assert [scores[name] for name in ("mean_grade", "coverage", "precision", "unjudged")] == [
        1.5,
        0.5,
        1,
        0.5,
    ]
    assert "lacks 1 of the 2" in run.err
    assert "nDCG@10" in askwell("evaluate", "--library", clinic.path, "--gold", gold).out


def test_judgements_of_another_library_are_refused(clinic, tmp_path):
    with pytest.raises(InputError, match="none of the entries"):
        evaluate_library(clinic, write_gold(tmp_path, [("why?", "other", 1)]))
