import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from askwell.datasets.wikisection import write_wikisection
from askwell.embeddings.topic import SentenceTopics, TopicEmbedding
from askwell.sections.evaluation import evaluate_segmentation, shuffled
from askwell.sections.segmenting import deviation, find_starts
from askwell.training.topic import train_topic
from tests.sections.made_up import documents

HELD_OUT = documents(15, seed=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("topic") / "model"
    train_topic(documents(60), folder, epochs=5, dimension=8, hidden=16, keep_boilerplate=True)
    return folder


@pytest.fixture
def leaflet(tmp_path):
    path = tmp_path / "leaflet $1$.txt"
    path.write_text("\n  " + "\n\n".join(section.text for section in HELD_OUT[0].sections))
    return path


@pytest.mark.parametrize("method", ["bemd", "emd"])
@pytest.mark.parametrize("smoothing", [0, 1.5])
def test_a_section_starts_where_the_embedding_jumps(method, smoothing):
    steps = np.eye(3, dtype=np.float32).repeat([6, 9, 7], axis=0)
    moves = deviation(SentenceTopics(steps, steps, steps), method, smoothing)
    assert find_starts(steps, moves, 0) == [0, 6, 15]
    assert find_starts(steps, moves, 0, allowed=[0, 5, 11, 16]) == [0, 5, 16]
    assert find_starts(np.ones_like(steps), moves, 0) == [0]


def test_the_penalty_passes_over_a_weak_change_but_not_a_strong_one():
    first = np.array([0.9, 0.9, 0.3, 0.3, 0.9, 0.9, 0.1, 0.1], dtype=np.float32)
    scores, moves = np.stack([first, 1 - first], axis=1), np.array([0, 0, 1, 0, 1, 0, 1, 0], dtype=np.float32)
    assert [find_starts(scores, moves, penalty) for penalty in (0, 1, 20)] == [[0, 2, 4, 6], [0, 6], [0]]


def test_bemd_needs_both_directions_to_move():
    steps = np.eye(2, dtype=np.float32).repeat(5, axis=0)
    encoded = SentenceTopics(steps, np.ones_like(steps), steps)
    assert not deviation(encoded, "bemd", 0).any()
    assert deviation(encoded, "emd", 0).argmax() == 5


def test_the_model_beats_its_baselines(folder):
    report = evaluate_segmentation(HELD_OUT, TopicEmbedding(folder))
    assert (report.documents, report.sections) == (15, 45)
    assert report.accuracy.value > report.accuracy_alone.value + 0.1
    assert report.accuracy_alone.value > report.accuracy_majority.value + 0.25
    assert report.pk.value < min(report.pk_even.value, report.pk_no_boundaries.value) / 2
    assert report.map.value >= report.f1.value > 0.9


def test_labels_that_the_model_lacks_are_named_and_count_as_wrong(folder):
    first, second, third = HELD_OUT[0].sections
    sections = (replace(first, label="history"), second, replace(third, label=None))
    report = evaluate_segmentation([replace(HELD_OUT[0], sections=sections)], TopicEmbedding(folder))
    assert (report.unknown_labels, report.unlabelled_sections, report.f1.value) == (("history",), 1, 0.5)


def test_shuffling_only_reorders_sections():
    mixed = shuffled(HELD_OUT)
    assert mixed != HELD_OUT
    assert [set(one.sections) for one in mixed] == [set(one.sections) for one in HELD_OUT]


def test_the_command_cuts_and_draws_a_text_file(folder, leaflet, tmp_path, askwell):
    picture = tmp_path / "topics.svg"
    run = askwell(
        "sections", "segment", leaflet, "--model", folder, "--paragraphs", "--picture", picture, "--json"
    )
    found = json.loads(run.out)["documents"][0]["sections"]
    expected = [(section.label, section.text) for section in HELD_OUT[0].sections]
    assert [(one["label"], leaflet.read_text()[one["begin"] : one["end"]]) for one in found] == expected
    assert all(f">{text}<" in picture.read_text() for text in ("treatment", "leaflet $1$"))


def test_the_command_evaluates(folder, tmp_path, askwell):
    write_wikisection(tmp_path / "test.json", HELD_OUT)
    run = askwell("sections", "segment", tmp_path / "test.json", "--model", folder, "--evaluate", "--shuffle")
    report = evaluate_segmentation(shuffled(HELD_OUT), TopicEmbedding(folder))
    assert f"{report.pk_even.value:.1%}" in run.out
    assert f"{report.accuracy.value:.1%}" in run.out


def test_segmenting_needs_no_torch(folder, leaflet):
    script = "import sys; sys.modules['torch'] = None; from askwell.cli.main import main; main()"
    command = [sys.executable, "-c", script, "sections", "segment", leaflet, "--model", folder]
    assert "treatment" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_bad_input(folder, leaflet, tmp_path, askwell):
    for name, text in {"empty.txt": " \n", "marks.txt": "?! …", "one.txt": "Fever."}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    damaged = shutil.copytree(folder, tmp_path / "damaged")
    (damaged / "topic.safetensors").write_bytes(b"cut")
    for arguments, message in [
        ([tmp_path / "empty.txt", "--model", folder], "no text"),
        ([tmp_path / "marks.txt", "--model", folder], "no words"),
        ([leaflet, "--model", folder, "--evaluate"], "Give labelled documents"),
        ([leaflet, "--model", folder, "--picture", tmp_path / "a.doc"], ".png"),
        ([leaflet, "--model", folder, "--smoothing", "nan"], "smoothing"),
        ([leaflet, "--model", damaged], "damaged"),
    ]:
        run = askwell("sections", "segment", *arguments)
        assert (run.status, run.out) == (1, "")
        assert message in run.err
    assert "Fever." in askwell("sections", "segment", tmp_path / "one.txt", "--model", folder).out
