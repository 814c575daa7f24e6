"""kill -9 at random moments, and a full disk: nothing is damaged, and finished work is not done again."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from askwell import Library, describe_library
from tests.faults.children import run_child
from tests.indexing.test_indexing import tables
from tests.made_pairs import made_pairs, write_pairs, write_vectors

ENTRIES, VECTORS = 500, 1000


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture(scope="module")
def content(tmp_path_factory, tiny_bert, tiny_judge):
    """A large FAQ, a library of one other entry, and what that becomes when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("content")
    (folder / "old.csv").write_text("question,answer\nWhat is flu?,A virus.\n")
    rows = "".join(f"{n},Why {n}?,The cause is {n}.\n" for n in range(ENTRIES))
    (folder / "faq.csv").write_text("id,question,answer\n" + rows)
    Library(folder / "before", encoder=tiny_bert, judge=tiny_judge).index(folder / "old.csv")
    Library(shutil.copy(folder / "before", folder / "after")).index(folder / "faq.csv")
    return folder


@pytest.mark.parametrize("seed", range(3))
def test_a_killed_index_leaves_the_earlier_library_and_goes_on(content, tmp_path, seed):
    dice, library = random.Random(seed), tmp_path / "a.askwell"
    shutil.copy(content / "before", library)
    command, finished = ("index", content / "faq.csv", "--library", library), 0
    for moment in [("Embedding", dice.choice([1, 257])), ("Storing", dice.randint(1, ENTRIES))]:
        killed = run_child(
            *command, kill_at=lambda *at, m=moment: at[0] == m[0] and at[1] >= m[1], delay=dice.random() / 100
        )
        finished += max(killed.done("Embedding"), default=0)
        assert tables(library) in (tables(content / "before"), tables(content / "after"))
    assert 0 < finished <= VECTORS
    assert Library(library).index(content / "faq.csv").embedded == 0
    assert tables(library) == tables(content / "after")
    assert names(tmp_path) == ["a.askwell"]


def test_a_killed_first_index_leaves_no_library_and_its_draft_is_swept(
    content, tmp_path, tiny_bert, tiny_judge
):
    library, models = tmp_path / "a.askwell", ("--encoder", tiny_bert, "--judge", tiny_judge)
    command = ("index", content / "faq.csv", "--library", library, *models)
    run_child(*command, kill_at=lambda step, done, total: step == "Storing")
    assert names(tmp_path)[0].startswith(".draft") and not library.exists()
    again = run_child(*command)
    assert (again.status, again.done("Embedding"), names(tmp_path)) == (0, [], ["a.askwell"])
    assert f"had finished {VECTORS:,} vectors" in again.err


@pytest.mark.parametrize("room", [60_000, 200_000], ids=["while embedding", "while storing"])
def test_index_on_a_full_disk_says_so_and_goes_on_later(content, tmp_path, room):
    library = shutil.copy(content / "before", tmp_path / "a.askwell")
    full = run_child("index", content / "faq.csv", "--library", library, largest_file=room)
    assert (full.status, "free space" in full.err) == (1, True)
    assert tables(library) == tables(content / "before")
    assert Library(library).index(content / "faq.csv").embedded == VECTORS - full.done("Embedding")[-1]
    assert tables(library) == tables(content / "after")


def test_damaged_unfinished_work_is_done_again(content, tmp_path):
    library = shutil.copy(content / "before", tmp_path / "a.askwell")
    (tmp_path / "a.askwell.unfinished").write_text("not a database " * 100)
    assert Library(library).index(content / "faq.csv").embedded == VECTORS
    assert names(tmp_path) == ["a.askwell"]


def test_the_journal_of_a_deleted_library_does_not_damage_its_successor(
    content, tmp_path, tiny_bert, tiny_judge
):
    library, journal = tmp_path / "a.askwell", tmp_path / "a.askwell-journal"
    with closing(sqlite3.connect(shutil.copy(content / "after", library))) as database:
        database.executescript("PRAGMA cache_size = 1; BEGIN; DELETE FROM entries; DELETE FROM vectors")
        left_by_a_kill = journal.read_bytes()
    library.unlink()
    journal.write_bytes(left_by_a_kill)
    Library(library, encoder=tiny_bert, judge=tiny_judge).index(content / "old.csv")
    assert describe_library(library).entries == 1


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    """A command that lacks only its --out, and the weights that it gives when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("training")
    pairs, vectors = write_pairs(folder / "pairs.csv", made_pairs()), write_vectors(folder / "glove.txt")
    command = ("train", pairs, "--architecture", "rcnn", "--vectors", vectors, "--hidden-size", 8)
    command += ("--epochs", 6, "--batch-size", 8, "--out")
    assert run_child(*command, folder / "model").status == 0
    return command, (folder / "model" / "model.safetensors").read_bytes()


def test_killed_training_resumes_to_the_same_model(training, tmp_path):
    (command, weights), dice, steps_an_epoch, reached = training, random.Random(0), 5, 0
    for step in [*sorted(dice.sample(range(6, 24), 2)), None]:
        run = run_child(
            *command,
            tmp_path / "model",
            kill_at=lambda _, done, total, at=step: at and done >= at,
            delay=dice.random() / 100,
        )
        assert run.done("Training")[0] >= reached - steps_an_epoch
        assert (tmp_path / "model").exists() == (step is None)
        reached = run.done("Training")[-1]
    assert (tmp_path / "model" / "model.safetensors").read_bytes() == weights
    assert names(tmp_path) == ["model"]


def test_training_on_a_full_disk_says_so_and_leaves_no_model(training, tmp_path):
    command, weights = training
    full = run_child(*command, tmp_path / "model", largest_file=2_000)
    assert (full.status, "space" in full.err, (tmp_path / "model").exists()) == (1, True, False)
    assert run_child(*command, tmp_path / "model").status == 0
    assert (tmp_path / "model" / "model.safetensors").read_bytes() == weights


@pytest.fixture
def probing(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path / "cache"))
    task = tmp_path / "task.csv"
    task.write_text(
        "text,label\n" + "".join(f"{pair.second} {pair.id},{pair.label}\n" for pair in made_pairs())
    )
    embeddings = [word for width in range(2, 10) for word in ("--embedding", f"random:{width}")]
    return (
        "probe",
        "--task",
        task,
        *embeddings,
        "--folds",
        3,
        "--workers",
        1,
        "--report",
        tmp_path / "r.json",
    )


def test_a_killed_probe_keeps_its_cells_and_the_earlier_report(probing, tmp_path):
    dice, report, finished = random.Random(0), tmp_path / "r.json", 0
    report.write_text("earlier")
    for cell in sorted(dice.sample(range(1, 5), 2)):
        run = run_child(
            *probing,
            kill_at=lambda step, done, _, at=cell: "fitting" in step and done >= at,
            delay=dice.random() / 100,
        )
        assert run.done("fitting")[0] >= finished
        assert report.read_text() == "earlier" or report.read_text().endswith("}\n")
        finished = run.done("fitting")[-1]
    run = run_child(*probing)
    assert (run.status, run.done("fitting")[0] >= finished > 0) == (0, True)
    assert report.read_text().count('"random:') >= 8


def test_probing_on_a_full_disk_keeps_its_cells_and_the_earlier_report(probing, tmp_path):
    (report := tmp_path / "r.json").write_text("earlier")
    full = run_child(*probing, largest_file=1_000)
    assert (full.status, report.read_text()) == (1, "earlier")
    assert f"{report}: File too large" in full.err
    assert run_child(*probing).done("fitting") == [8]
