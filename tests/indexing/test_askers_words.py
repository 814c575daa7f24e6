"""What askers typed into Azure's bots is never stored, and never served from a library that holds it."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from askwell import InputError, Library
from askwell.formats.entries import read_entries
from askwell.indexing.changes import entry_digest
from askwell.storage.store import open_store
from tests.formats.made_documents import read, zipped
from tests.test_released_journal import RELEASED
from tests.web.conftest import running

WORDS = "I am Quillfeather; where do I park"
CLUSTERS = [{"clusterHead": WORDS, "alternateQuestionList": [{"question": WORDS}]}]
RECORD = {"id": 1, "questions": ["Parking?"], "answer": "Behind.", "metadata": {"site": "north"}}


def rows(column="SuggestedQuestions", cell=CLUSTERS):
    header = ["Question", "Answer", "Metadata", column, "QnaId"]
    return [header, ["Parking?", "Behind.", "site:north", json.dumps(cell), "1"]]


def delimited(rows, delimiter="\t"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


EXPORTS = {
    "a.tsv": delimited(rows()),
    "plain.tsv": delimited(rows(cell=[WORDS])),
    "retyped.csv": delimited(rows("Suggested questions", WORDS), ";"),
    "renamed.csv": delimited(rows("Vorschläge"), ","),
    "prompts.tsv": delimited(rows("Prompts", [{"qna": {"alternateQuestionClusters": CLUSTERS}}])),
    "a.xlsx": {"QnAs": rows()},
    "a.zip": zipped({"QnAs.tsv": delimited(rows())}),
    "maker.json": json.dumps({"qnaDocuments": [RECORD | {"alternateQuestionClusters": CLUSTERS}]}),
    "older.json": json.dumps({"qnaList": [RECORD | {"alternateQuestions": json.dumps(CLUSTERS)}]}),
    "azure.json": json.dumps({"Assets": {"Qnas": [RECORD | {"ActiveLearningSuggestions": CLUSTERS}]}}),
    "api.json": json.dumps({"value": [RECORD | {"activeLearningSuggestions": CLUSTERS}]}),
    "a.jsonl": json.dumps(RECORD | {"suggestedQuestions": [WORDS]}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_without_them(save, name):
    (entry,), (skipped,) = read(save(name, EXPORTS[name]))
    assert (entry.title, entry.text, entry.metadata["site"]) == ("Parking?", "Behind.", "north")
    assert "Quillfeather" not in repr([entry, skipped])
    assert "askers' own words" in skipped.reason


def test_an_export_without_suggestions_loses_nothing(save):
    prompts = [{"displayText": "More", "qna": {"suggestedQuestions": []}}]
    (entry,), skipped = read(save("a.tsv", delimited(rows("Prompts", prompts))))
    assert (json.loads(entry.metadata["Prompts"]), skipped) == (prompts, [])
    assert read(save("b.tsv", delimited(rows(cell=[]))))[1] == []


def test_a_flag_cannot_choose_them(save):
    with pytest.raises(InputError, match="askers' own words"):
        list(read_entries(save("a.tsv", EXPORTS["plain.tsv"]), {"wordings": "SuggestedQuestions"}))


def test_an_export_that_was_saved_as_text_is_not_read_as_a_leaflet(save):
    with pytest.raises(InputError, match=r"End its name in \.tsv"):
        read(save("a.txt", EXPORTS["a.tsv"].encode("utf-16")))


def marked_up(rows, start, between, end):
    return "".join(start + between.join(row) + end for row in rows)


PLAIN = rows(cell=WORDS)
DOCUMENTS = {
    "titled.txt": "KB export\n\n" + delimited(PLAIN),
    "commas.txt": delimited(PLAIN, ","),
    "renamed.txt": EXPORTS["renamed.csv"],
    "json.txt": EXPORTS["maker.json"],
    "a.html": f"<table>{marked_up(PLAIN, '<tr><td>', '<td>', '</tr>')}</table>",
    "a.md": "# KB\n\n" + marked_up([PLAIN[0], ["---"] * 5, PLAIN[1]], "|", "|", "|\n"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_that_is_an_export_is_refused(save, name):
    with pytest.raises(InputError, match="holds askers' own words"):
        read(save(name, DOCUMENTS[name]))


def test_a_leaflet_may_speak_of_suggested_questions(save):
    text = "Suggested questions: am I a clusterhead, and is it a cluster headache?"
    assert read(save("a.md", f"# Suggested questions\n\n{text}\n"))[0][0].text == text


def test_a_row_with_them_as_its_answer_is_left_out(save):
    slipped = ["Open?", json.dumps(CLUSTERS), "", "", "2"]
    entries, (skipped,) = read(save("a.tsv", delimited([*rows(cell=[]), slipped])))
    assert [entry.text for entry in entries] == ["Behind."] and "askers' own words" in skipped.reason


@pytest.mark.parametrize("again", ["kb", "other.csv"])
def test_a_stored_document_is_withheld_and_then_erased(tiny_bert, tiny_judge, tmp_path, save, again):
    library = Library(tmp_path / "a.askwell", encoder=tiny_bert, judge=tiny_judge)
    other = save("other.csv", "question,answer\nIs it free?,Yes.\n")
    library.index([save("kb/a.md", f"# KB\n\nParking\n\n## More\n\n{WORDS}\n"), other])
    with open_store(library.path, write=True) as store:
        old = store.stored()[0]
        entry = replace(store.entry(old.row), text=DOCUMENTS["commas.txt"])
        store.delete(old.row)
        store.add(entry, id=old.id, file=old.file, digest=entry_digest(entry))
        store.finish({})
        assert "withheld" in store.entry(store.row_of(old.id)).text
    save("kb/a.md", DOCUMENTS["a.md"])
    report = library.index(tmp_path / again)
    assert (report.removed, report.entries) == (2, 1)
    assert not has_them(library.path.read_text("latin-1"))


def has_them(text):
    return "quillfeather" in text.lower() or "marrowbank" in text.lower()


@pytest.fixture
def released(tmp_path):
    library = Library(shutil.copy(RELEASED / "azure.askwell", tmp_path))
    assert has_them(library.path.read_text("latin-1"))
    return library


def test_a_library_that_holds_them_does_not_serve_them(released):
    with open_store(released.path) as store:
        assert not has_them(repr([*store.entries(), *store.labels(), store.entry(1)]))
    with pytest.raises(InputError, match=r"these keys: site, source$"):
        released.ask("Where can I park?", where={"SuggestedQuestions": "x"})
    with running(released) as client:
        reply = client.post("/api/ask", json={"question": "Where can I park?"})
    assert reply.json()["answers"][0]["metadata"] == {"site": "north"}
    assert not has_them(reply.text)


@pytest.mark.parametrize("how", ["same export", "other file", "tested", "deleted before"])
def test_indexing_again_erases_them_from_the_file(released, save, askwell, how):
    source = save("other.csv", "question,answer\nIs it free?,Yes.\n")
    if how == "same export":
        source = RELEASED / "azure-content"
    elif how == "deleted before":
        with closing(sqlite3.connect(released.path)) as database:
            database.executescript("PRAGMA secure_delete = OFF; UPDATE entries SET metadata = '{}'")
        assert has_them(released.path.read_text("latin-1"))
    flags = ["--test", save("q.csv", "question,entry\nWhere can I park?,1\n")] * (how == "tested")
    run = askwell("index", source, "--library", released.path, *flags)
    assert (run.status, "Erased askers' own words" in run.err) == (0, how != "deleted before")
    assert not any(has_them(file.read_text("latin-1")) for file in released.path.parent.iterdir())
    assert released.ask("Where can I park?").answers[0].id == "1"
    before = released.path.read_bytes()
    released.index(source)
    assert released.path.read_bytes() == before
