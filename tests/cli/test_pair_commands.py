import json
import subprocess
import sys
from dataclasses import replace

import pytest

from askwell.errors import ModelError
from askwell.formats.tables import read_table
from askwell.pairs.ensembles import shared_task
from askwell.pairs.loading import read_pair_manifest
from askwell.pairs.tasks import PairTask
from askwell.training.pair_training import train_pair_model
from tests.made_pairs import GRADES, INFERENCE, made_pairs, quick, write_pairs

QUICK = ("--epochs", 4, "--batch-size", 8, "--learning-rate", 0.005)


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiny_bert):
    out = tmp_path_factory.mktemp("trained") / "model"
    return train_pair_model(made_pairs(), out=out, settings=quick(tiny_bert, keep_epochs=(3,))).folder


@pytest.fixture
def pairs(tmp_path):
    return write_pairs(tmp_path / "pairs.csv", made_pairs(seed=3))


@pytest.mark.parametrize("layout", ["table", "mediqa"])
def test_train_predict_evaluate(askwell, tiny_bert, tmp_path, layout):
    answers, model, run = (
        write_pairs(tmp_path / "qa.tsv", made_pairs(GRADES)),
        tmp_path / "m",
        tmp_path / "run.csv",
    )
    trained = askwell(
        "train", answers, "--out", model, "--encoder", tiny_bert, "--head", "regression", *QUICK
    )
    assert trained.err.index("graded answers") < trained.err.index("Text cut") < trained.err.index("Epoch 1")
    assert "majority baseline" in trained.out
    run.write_text("replace me")
    assert askwell("predict", answers, "--model", model, "--out", run, "--format", layout).status == 0
    scores = json.loads(askwell("evaluate", run, "--gold", answers, "--json").out)
    assert min(scores[name] for name in ("accuracy", "macro_f1", "precision", "mrr")) > 0.9
    assert scores["intervals"].keys() >= {"accuracy", "spearman", "spearman_official"}
    assert (
        f"{scores['spearman_questions']} of 24 questions" in askwell("evaluate", run, "--gold", answers).out
    )


def test_evaluate_shows_the_confusion_and_writes_the_errors(askwell, pairs, tmp_path):
    (run := tmp_path / "run.txt").write_text("".join(f"p{row},1\n" for row in range(48)))
    shown = askwell("evaluate", run, "--gold", pairs, "--errors", tmp_path / "errors.csv").out
    assert ["false", "0", "24", "0.000"] in [line.split() for line in shown.splitlines()]
    errors = read_table(tmp_path / "errors.csv").rows
    assert {(row["gold"], row["predicted"], row["second"][:2]) for row in errors} == {("false", "true", "no")}
    assert len(errors) == 24


def test_groups_are_decoded_only_when_asked(askwell, model, tmp_path):
    (file := tmp_path / "two.csv").write_text(
        "premise,hypothesis\nis it flu,yes yes a\nis it flu,yes yes rash\n"
    )
    for flags, expected in [((), ["true", "true"]), (("--groups",), ["false", "true"])]:
        rows = json.loads(askwell("predict", file, "--model", model, "--json", *flags).out)["predictions"]
        assert sorted(row["label"] for row in rows) == expected


def test_predict_says_what_it_cut(askwell, model, tmp_path):
    (file := tmp_path / "long.csv").write_text(f"premise,hypothesis\n{'flu ' * 99},yes yes\n")
    shown = askwell("predict", file, "--model", model)
    assert "1 of 1 pairs are longer" in shown.err
    assert "confidence" in shown.out


def test_an_ensemble_predicts_without_torch(askwell, model, pairs, tmp_path):
    assert (
        askwell("ensemble", model, model / "epochs/3", "--out", tmp_path / "both", "--dev", pairs).status == 0
    )
    script = "import sys; sys.modules['torch'] = None; from askwell.cli.main import main; main()"
    command = [sys.executable, "-c", script, "predict", pairs, "--model", tmp_path / "both", "--json"]
    rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["predictions"]
    assert [row["label"] for row in rows] == [pair.label for pair in made_pairs(seed=3)]


def test_a_student_starts_from_its_teachers_encoder(askwell, model, pairs, tiny_bert, tmp_path):
    result = askwell("distill", model, "--data", pairs, "--out", tmp_path / "student", *QUICK, "--json")
    assert json.loads(result.out)["dev"]["scores"]["accuracy"] > 0.8
    assert read_pair_manifest(tmp_path / "student")["training"]["settings"]["encoder"] == str(tiny_bert)
    refused = askwell("distill", model, "--data", pairs, "--out", tmp_path / "x", "--teacher", "label-model")
    assert "3 or more teachers" in refused.err


def test_check_reports_and_trains_nothing(askwell, pairs, tiny_bert, tmp_path):
    (report,) = json.loads(
        askwell("train", pairs, "--dev", pairs, "--check", "--encoder", tiny_bert, "--json").out
    )["data"]
    assert report["findings"]["dev_pairs_in_training"]["count"] == 48
    assert list(tmp_path.iterdir()) == [pairs]


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda row, pair: replace(pair, label="true"), (), "bad.csv has only one class, 'true'"),
        (
            lambda row, pair: replace(pair, label="maybe") if row == 4 else pair,
            (),
            "bad.csv, row 6 has the unknown",
        ),
        (
            lambda row, pair: replace(pair, label=None) if row == 4 else pair,
            (),
            "bad.csv, row 6 has no label",
        ),
        (lambda row, pair: replace(pair, label=None), (), "bad.csv has no label column"),
        (lambda row, pair: replace(pair, second=""), (), "bad.csv has no 'hypothesis' column"),
        (lambda row, pair: pair, ("--group-by", "patient"), "bad.csv has no column 'patient'"),
        (lambda row, pair: pair, ("--metric", "mrr"), "needs graded answers"),
        (lambda row, pair: pair, ("--freeze", 3), "has 2 layers"),
    ],
)
def test_bad_training_input_stops_before_any_work(askwell, tiny_bert, tmp_path, change, flags, message):
    file = write_pairs(tmp_path / "bad.csv", [change(row, pair) for row, pair in enumerate(made_pairs())])
    result = askwell("train", file, "--out", tmp_path / "model", "--encoder", tiny_bert, *flags)
    assert (result.status, list(tmp_path.iterdir())) == (1, [file])
    assert message in result.err


def test_nothing_is_overwritten(askwell, model, pairs):
    before = (model / "model.safetensors").read_bytes(), pairs.read_bytes()
    for arguments in (("train", pairs), ("ensemble", model, model), ("distill", model, "--data", pairs)):
        result = askwell(*arguments, "--out", model)
        assert (result.status, "already exists" in result.err) == (1, True)
    assert askwell("predict", pairs, "--model", model, "--out", pairs).status == 1
    assert askwell("evaluate", pairs, "--gold", pairs, "--errors", pairs).status == 1
    assert ((model / "model.safetensors").read_bytes(), pairs.read_bytes()) == before


def test_models_of_different_tasks_do_not_combine(askwell, model, pairs, tiny_bert, tmp_path):
    other = train_pair_model(made_pairs(INFERENCE), out=tmp_path / "nli", settings=quick(tiny_bert, epochs=1))
    for command in (("ensemble",), ("distill", "--data", pairs)):
        result = askwell(*command, model, other.folder, "--out", tmp_path / "out")
        assert (result.status, (tmp_path / "out").exists()) == (1, False)
        assert "differ from those of" in result.err


def test_evaluate_shows_which_grades_count_as_good(askwell, tmp_path):
    (gold := tmp_path / "gold.csv").write_text("question,answer,grade\nq,a,1\nq,b,2\nq,c,3\n")
    (run := tmp_path / "run.csv").write_text("label\n0\n1\n1\n")
    assert "Grades from 3 count as good" in askwell("evaluate", run, "--gold", gold).out
    scores = json.loads(askwell("evaluate", run, "--gold", gold, "--good-from", 2, "--json").out)
    assert (scores["good_from"], scores["accuracy"]) == (2, 1)


def test_models_that_call_other_grades_good_do_not_combine():
    with pytest.raises(ModelError, match="b calls grades from 3 good, and a from 2"):
        shared_task(["a", "b"], [PairTask("graded", ("0", "1"), grade) for grade in (2, 3)])


@pytest.mark.parametrize(("label", "message"), [("true", "only one class"), (None, "no label column")])
def test_a_dev_file_that_can_choose_nothing_is_refused(askwell, pairs, tiny_bert, tmp_path, label, message):
    dev = write_pairs(tmp_path / "dev.csv", [replace(pair, label=label) for pair in made_pairs()])
    result = askwell("train", pairs, "--dev", dev, "--out", tmp_path / "model", "--encoder", tiny_bert)
    assert (result.status, (tmp_path / "model").exists()) == (1, False)
    assert f"dev.csv has {message}" in result.err


@pytest.mark.parametrize(("label", "is_merged"), [("yes", True), ("TRUE", False)])
def test_training_reports_merged_labels_and_unused_names(askwell, tiny_bert, tmp_path, label, is_merged):
    rows = made_pairs()
    file = write_pairs(tmp_path / "mixed.csv", [*rows, replace(rows[0], id="new", label=label)])
    result = askwell("train", file, "--check", "--encoder", tiny_bert, "--rename-labels", "l=yes")
    assert (result.status, f"'true' and '{label}' count as one" in result.err) == (0, is_merged)
    assert "--rename-labels matches no label with 'l'" in result.err


def test_an_ensembles_dev_file_needs_a_label_column(askwell, model, tmp_path):
    (dev := tmp_path / "dev.csv").write_text("premise,hypothesis\na,b\n")
    result = askwell("ensemble", model, model / "epochs/3", "--out", tmp_path / "both", "--dev", dev)
    assert (result.status, "dev.csv has no label column" in result.err) == (1, True)
