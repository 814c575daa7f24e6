"""Libraries that are shared, cut short or tampered with."""

import json
import sqlite3
from contextlib import closing

import pytest

from askwell import Library, LibraryError, describe_library
from askwell.records import Entry
from askwell.storage.store import open_store
from tests.indexing.test_indexing import tables


@pytest.fixture
def index(tmp_path, tiny_bert, tiny_judge):
    """Index an FAQ of this name, whose one entry has it as its id."""

    def run(name, library="a.askwell", **options):
        (faq := tmp_path / f"{name}.csv").write_text(
            f"id,question,answer\n{name},Why {name}?,It is {name}.\n"
        )
        Library(tmp_path / library, encoder=tiny_bert, judge=tiny_judge).index(faq, **options)
        return tmp_path / library

    return run


@pytest.mark.parametrize("earlier", [[], ["old"]], ids=["new library", "earlier library"])
def test_a_second_writer_is_told_and_the_first_finishes(index, earlier):
    refused = []

    def second_writer(step, done, total):
        if step != "Reading":
            with pytest.raises(LibraryError, match=r"Another program is (indexing|writing)"):
                index("second")
            refused.append(step)

    for name in earlier:
        index(name)
    index("first", progress=second_writer)
    assert refused == ["Embedding", "Storing"]
    assert describe_library(index("second")).entries == 2 + len(earlier)


def test_a_library_that_appears_meanwhile_is_not_replaced(index, tmp_path):
    with pytest.raises(LibraryError, match="meanwhile"):
        index("first", progress=lambda step, done, total: step == "Reading" and index("second"))
    with pytest.raises(LibraryError, match="meanwhile"), open_store(tmp_path / "b.askwell", write=True):
        index("third", "b.askwell")
    assert [describe_library(tmp_path / name).entries for name in ("a.askwell", "b.askwell")] == [1, 1]


def test_a_large_change_does_not_keep_readers_waiting(index):
    library = index("old")
    with open_store(library, write=True) as store:
        store.add(Entry("big", "Big", "flu", url="x" * 20_000_000), id="big", file="", digest="")
        with closing(sqlite3.connect(library, timeout=0)) as reader:
            assert reader.execute("SELECT id FROM entries").fetchall() == [("old",)]


@pytest.mark.parametrize("kept", [100, 4096, 30_000, -4096, -1])
def test_a_truncated_library_is_refused_by_every_command(index, askwell, tmp_path, kept):
    library = index("flu")
    library.write_bytes(cut := library.read_bytes()[:kept])
    for command in (["ask", "flu"], ["info"], ["remove", "flu"], ["index", tmp_path / "flu.csv"]):
        run = askwell(*command, "--library", library)
        assert (run.status, "is damaged" in run.err, library.read_bytes()) == (1, True, cut)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 2", "Upgrade Askwell"),
        ("UPDATE entries SET metadata = '{'", "is damaged"),
        ("CREATE TRIGGER t AFTER DELETE ON entries BEGIN DELETE FROM settings; END", "will not run"),
        ("ALTER TABLE settings RENAME TO s; CREATE VIEW settings AS SELECT * FROM s", "will not run"),
    ],
)
def test_a_newer_or_altered_library_is_refused_and_left_alone(index, askwell, change, message):
    library = index("flu")
    with closing(sqlite3.connect(library)) as database:
        database.executescript(change)
    before = library.read_bytes()
    for command in (["ask", "flu"], ["info"], ["remove", "flu"]):
        run = askwell(*command, "--library", library)
        assert (run.status, message in run.err, library.read_bytes() == before) == (1, True, True)


def test_workers_build_the_same_library(index):
    assert tables(index("flu", workers=2)) == tables(index("flu", "b.askwell"))


def test_info_lists_duplicates_and_overdue_entries(askwell, tmp_path, tiny_bert, tiny_judge):
    faq = tmp_path / "faq.jsonl"
    rows = [
        ("a", "What is flu?", "A virus.", "2001-05-01"),
        ("b", "what is  FLU", "A virus.", "2000-01-31"),
        ("c", "Why a rash?", "Heat.", "2999-01-01"),
        ("d", "Why a rash?", "Allergy.", "soon"),
        ("e", "Why a fever?", "Heat.", ""),
    ]
    library = Library(tmp_path / "a.askwell", encoder=tiny_bert, judge=tiny_judge)
    faq.write_text('{"question": "Why not?", "answer": "No."}')
    library.index(faq)
    with open_store(library.path, write=True) as store:
        for id, title, text, due in rows:
            store.add(Entry(id, title, text, metadata={"review_by": due}), id=id, file="", digest="")
    info = json.loads(askwell("info", "--library", library.path, "--json").out)
    groups = {group["shared"]: group["ids"] for group in info["duplicates"]}
    assert groups == {"title and text": ["a", "b"], "title": ["c", "d"], "text": ["c", "e"]}
    assert ([item["id"] for item in info["overdue"]], info["unreadable_dates"]) == (["b", "a"], ["d"])
    shown = askwell("info", "--library", library.path)
    assert "Why a rash? (same title: c, d)" in shown.out and "(b, due 2000-01-31)" in shown.out
    assert "never fall due" in shown.err
