import shutil
import sqlite3
from contextlib import closing

import pytest

from askwell import InputError, Library, LibraryError, ModelError, describe_library
from askwell.storage.store import open_store
from tests.tiny_models import build_tiny_model

FAQ = "id,question,answer,reviewed\nflu,What is flu?,A virus.,2026\ncold,What is a cold?,A sniffle.,2026\n"


@pytest.fixture
def content(tmp_path):
    folder = tmp_path / "content"
    folder.mkdir()
    (folder / "faq.csv").write_text(FAQ)
    (folder / "rash.md").write_text("# Rash\n\n## Causes\n\nHeat.\n")
    return folder


@pytest.fixture
def library(tmp_path, content, tiny_bert, tiny_judge):
    library = Library(tmp_path / "test.askwell", encoder=tiny_bert, judge=tiny_judge)
    assert counts(library.index(content)) == (3, 0, 0, 0)
    return library


def counts(report):
    return report.added, report.changed, report.removed, report.unchanged


def texts(library):
    return {answer.id: answer.text for answer in library.ask("flu", top=50, threshold=0).answers}


def tables(path):
    """What a library holds, without the row numbers that depend on its history."""
    queries = [
        "SELECT id, title, entries.text, metadata, terms.* FROM entries JOIN terms ON terms.rowid = row",
        "SELECT id, position, vector FROM entries JOIN entry_vectors USING (row) JOIN vectors USING (key)",
        "SELECT key FROM vectors",
        "SELECT * FROM words",
        "SELECT * FROM term_counts",
        "SELECT short, long FROM abbreviations",
    ]
    with closing(sqlite3.connect(path)) as database:
        return [sorted(database.execute(query)) for query in queries]


def test_an_unchanged_index_embeds_and_writes_nothing(library, content):
    before = library.path.read_bytes()
    report = library.index(content)
    assert (counts(report), report.embedded, report.entries) == ((0, 0, 0, 3), 0, 3)
    assert library.path.read_bytes() == before


def test_only_what_changed_is_embedded(library, content):
    (content / "faq.csv").write_text(
        FAQ.replace("A virus.", "An infection.").replace("sniffle.,2026", "sniffle.,2027")
    )
    report = library.index(content)
    assert (counts(report), report.embedded) == ((0, 2, 0, 1), 1)
    assert texts(library)["flu"] == "An infection."


def test_an_updated_library_equals_a_fresh_one(library, content, tmp_path, tiny_bert, tiny_judge):
    (content / "faq.csv").write_text(FAQ.replace("A virus.", "Not irritable bowel syndrome (IBS)."))
    library.index(content)
    (content / "faq.csv").write_text("id,question,answer\nnew,Why?,Because.\ncold,What is a cold?,A cough.\n")
    (content / "rash.md").unlink()
    assert counts(library.index(content)) == (1, 1, 2, 0)
    Library(tmp_path / "fresh.askwell", encoder=tiny_bert, judge=tiny_judge).index(content)
    assert tables(library.path) == tables(tmp_path / "fresh.askwell")


def test_other_files_stay_and_vanished_ones_are_named(library, content):
    (content / "rash.md").unlink()
    report = library.index(content / "faq.csv")
    assert report.entries == 3
    assert f"askwell remove {content / 'rash.md'}" in report.notices[0]


def test_a_moved_folder_is_not_indexed_twice(library, content, tmp_path):
    report = library.index(shutil.move(content, tmp_path / "moved"))
    assert (counts(report), report.notices) == ((0, 0, 0, 3), ())
    assert all("moved" in file for file in describe_library(library.path).files)


def test_a_renamed_file_leaves_no_stale_answers(library, content):
    (content / "rash.md").unlink()
    (content / "rash-2027.md").write_text("# Rash\n\n## Causes\n\nAllergy.\n")
    assert library.index(content / "rash-2027.md").entries == 3
    assert "Heat." not in texts(library).values()


def test_an_emptied_sheet_loses_its_entries(library, content):
    (content / "faq.csv").write_text("id,question,answer\n")
    assert counts(library.index(content / "faq.csv")) == (0, 0, 2, 0)


def test_a_chosen_column_is_remembered(library, content):
    library.index(content / "faq.csv", columns={"answer": "reviewed"})
    assert counts(library.index(content)) == (0, 0, 0, 3)
    assert texts(library)["flu"] == "2026"


def test_ids_that_repeat_are_made_unique_and_stay_put(library, content):
    (content / "a.csv").write_text("id,question,answer\nflu,Is flu bad?,Yes.\n")
    assert "'a:flu'" in library.index(content).notices[0]
    assert counts(library.index(content)) == (0, 0, 0, 4)
    assert {"flu": "A virus.", "a:flu": "Yes."}.items() <= texts(library).items()


def test_rows_that_share_an_id_keep_theirs_when_reordered_and_edited(library, content):
    rows = [f"same,Question {number}?,Answer {number}.\n" for number in range(5)]
    (content / "a.csv").write_text("id,question,answer\n" + "".join(rows))
    library.index(content)
    before = texts(library)
    (content / "a.csv").write_text(
        "id,question,answer\n" + "".join(reversed(rows)).replace("Answer", "Reply")
    )
    assert counts(library.index(content)) == (0, 5, 0, 3)
    assert texts(library) == {id: text.replace("Answer", "Reply") for id, text in before.items()}


def test_a_broken_file_in_a_folder_is_skipped_and_keeps_its_entries(library, content):
    (content / "faq.csv").write_text("colour,size\nred,3\n")
    report = library.index(content)
    assert report.entries == 3
    assert [skipped.where for skipped in report.skipped] == [str(content / "faq.csv")]
    assert "earlier entries stay" in report.notices[0]


def test_a_failure_leaves_the_library_as_it_was(library, content, monkeypatch):
    before = library.path.read_bytes()
    (content / "bad.csv").write_text("colour,size\nred,3\n")
    (content / "faq.csv").write_text(FAQ.replace("virus", "bug"))
    with pytest.raises(InputError, match="--question-column"):
        library.index([content / "faq.csv", content / "bad.csv"])
    with pytest.raises(ModelError):
        Library(library.path, encoder="./nowhere").index(content)

    def interrupt(step, done, total):
        if step == "Storing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.index(content, progress=interrupt)
    assert library.path.read_bytes() == before


def test_a_change_by_another_program_meanwhile_is_not_overwritten(library, content):
    (content / "faq.csv").write_text(FAQ.replace("virus", "bug"))

    def meddle(step, done, total):
        if step == "Embedding":
            Library(library.path).remove("cold")

    with pytest.raises(LibraryError, match="meanwhile"):
        library.index(content, progress=meddle)


def test_nothing_to_index_makes_no_library(tmp_path):
    (tmp_path / "photo.png").touch()
    with pytest.raises(InputError, match="Found no entries"):
        Library(tmp_path / "new.askwell").index(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["photo.png"]


def test_another_model_of_the_same_width_is_refused_until_reindexed(library, content, tmp_path):
    other = Library(library.path, encoder=build_tiny_model(tmp_path / "other", seed=1))
    with pytest.raises(LibraryError, match=r"another encoder .* askwell index"):
        other.ask("flu")
    assert other.index(content / "faq.csv").embedded == 6  # the leaflet's entry too
    assert len(texts(Library(library.path))) == 3
    with pytest.raises(LibraryError, match="another encoder"):
        library.ask("flu")


def test_a_judge_has_to_say_which_label_means_a_match(library, content, tmp_path):
    unnamed = build_tiny_model(tmp_path / "unnamed", labels=["LABEL_0", "LABEL_1"])
    with pytest.raises(ModelError, match="which one means a match"):
        Library(library.path, judge=unnamed).index(content)


def test_remove_by_id_file_and_folder(library, content):
    with pytest.raises(InputError, match="nothing was removed"):
        library.remove(["flu", "unknown"])
    with pytest.raises(InputError):
        library.remove("")
    assert library.remove("flu") == ["flu"]
    assert len(library.remove(content / "rash.md")) == 1
    assert list(texts(library)) == ["cold"]
    library.remove(str(content))
    with pytest.raises(LibraryError, match="is empty"):
        library.ask("flu")


@pytest.mark.parametrize("kind", ["text", "empty", "database"])
def test_a_file_that_is_no_library_is_left_alone(kind, content, tmp_path):
    path = tmp_path / "other"
    path.write_text("Dear diary, " * 50 if kind == "text" else "")
    if kind == "database":
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE patients (name)")
    before = path.read_bytes()
    for action, argument in (("index", content), ("ask", "flu"), ("remove", "flu")):
        with pytest.raises(LibraryError, match="not an Askwell library"):
            getattr(Library(path), action)(argument)
    assert path.read_bytes() == before


def test_a_newer_or_damaged_library_says_what_to_do(library):
    whole = library.path.read_bytes()
    with closing(sqlite3.connect(library.path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(LibraryError, match="Upgrade Askwell"):
        library.ask("flu")
    library.path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(LibraryError, match="damaged"), open_store(library.path) as store:
        store.stored()
