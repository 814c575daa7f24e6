import json

import pytest

from askwell.datasets.pairs import PairColumns, read_pairs
from askwell.errors import InputError
from askwell.records import Pair


@pytest.fixture
def read(tmp_path):
    def run(text, name="pairs.csv", **columns):
        (tmp_path / name).write_text(text)
        return read_pairs(tmp_path / name, columns=PairColumns(**columns))

    return run


@pytest.mark.parametrize(
    "header",
    [
        "hypothesis,label,premise",
        "Question 2,is_duplicate,Question 1",
        "answer,Label,query",
    ],
)
def test_columns_are_found_by_name_not_place(read, header):
    assert read(f"{header}\nB,1,A\n") == [Pair("A", "B", "1")]


def test_healthver_pairs_evidence_with_claim_and_not_with_its_question(read):
    text = "id,evidence,claim,label,topic_ip,question\n7,E,C,Supports,1,Q\n"
    assert read(text) == [Pair("E", "C", "Supports", "7", "C")]


def test_flags_override_the_names(read):
    text = "premise,hypothesis,a,b,y,patient\nP,H,A,B,2,p1\n"
    chosen = {"first_column": "a", "second_column": "b", "label_column": "y", "group_by": "patient"}
    assert read(text, **chosen, rename_labels="2=neutral") == [Pair("A", "B", "neutral", group="p1")]


def test_a_score_is_a_grade_only_without_a_label(read):
    assert read("query,answer,score,rank\nQ,A,4,2\n") == [Pair("Q", "A", score=4, rank=2)]
    assert read("query,answer,score,label\nQ,A,17.2,1\n") == [Pair("Q", "A", "1")]


def test_json_lines_without_agreement_are_left_out_with_a_notice(tmp_path):
    rows = [
        {"sentence1": "A", "sentence2": "B", "gold_label": label, "pairID": label}
        for label in ("neutral", "-")
    ]
    (file := tmp_path / "mli.jsonl").write_text("\n".join(map(json.dumps, rows)))
    notices = []
    assert read_pairs(file, notify=notices.append) == [Pair("A", "B", "neutral", "neutral")]
    assert "mli.jsonl, row 2" in notices[0]


def test_any_of_sentevals_three_files_names_the_split(tmp_path):
    for name, text in {
        "s1.dev": "A \nC\n",
        "s2.dev": "B\nD\n",
        "labels.dev": "neutral\nentailment\n",
    }.items():
        (tmp_path / name).write_text(text)
    expected = [Pair("A", "B", "neutral"), Pair("C", "D", "entailment")]
    assert read_pairs(tmp_path / "s1.dev") == read_pairs(tmp_path / "labels.dev") == expected
    (tmp_path / "s2.dev").write_text("B\n")
    with pytest.raises(InputError, match=r"s2\.dev has 1"):
        read_pairs(tmp_path / "s1.dev")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("premise,other,label\nA,B,1\n", "pairs.csv has no 'hypothesis' column.*--second-column"),
        ("a,b,label\nA,B,1\n", "no 'premise' column.*--first-column"),
        ("premise,hypothesis,label\n", "holds no pairs"),
        ("query,answer,score\nQ,A,3\nQ,B,high\n", "row 3: 'score' is 'high'"),
        ("qid,query,answer,score\n1,Q,A,3\nTotal,,,3\n", "row 3 has neither 'query' nor 'answer'"),
        ("query,answer,score\nQ,A,nan\n", "row 2: 'score' is 'nan'"),
        ("query,answer,score,rank\nQ,A,3,0\n", "row 2: 'rank' is '0'"),
    ],
)
def test_bad_tables(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
