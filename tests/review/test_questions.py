import json
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from threading import Event

import pytest

from askwell import Library
from askwell.errors import InputError, LibraryError
from askwell.notices import ignore_notice
from askwell.review import staging
from askwell.review.decisions import decide
from askwell.review.judged import judgements_from
from askwell.review.staging import index_tested

PARK, HOURS = "Where can I park?", "What are the opening hours?"


@pytest.mark.parametrize(
    ("cell", "right"),
    [
        ("parking", ("parking",)),
        ("where can i park", ("parking",)),
        ("parking | hours", ("parking", "hours")),
        ("parking, hours", ("parking", "hours")),
        (f"{PARK}\nhours", ("parking", "hours")),
        ("None", ()),
        ("", ()),
    ],
)
def test_a_sheet_names_entries_by_id_or_title(site, cell, right):
    [judgement] = judgements_from(site.questions(("Why?", cell)), site.path, ignore_notice)
    assert judgement.right == right


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("question,entry\n", "holds no questions"),
        ("question,topic\nWhy?,x\n", "no 'entry' column"),
        ("question,entry\n,parking\n", "row 2 has no question"),
        ("question,entry\nWhy?,parkign\n", "row 2: .* no entry 'parkign'"),
        ("question,entry\nWhy?,|\n", "no entry"),
        ("question,entry\nWhy?,parking\nwhy,none\n", "row 3 repeats"),
        ("question,entry,label\nWhy?,parking,maybe\n", "Give 1"),
    ],
)
def test_a_bad_sheet_is_explained(site, tmp_path, text, cause):
    (sheet := tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        judgements_from(sheet, site.path, ignore_notice)


@pytest.mark.parametrize("column", ["label", "Correct?", "relevant"])
def test_an_entry_judged_wrong_is_not_taken_for_right(site, tmp_path, column):
    (sheet := tmp_path / "judged.csv").write_text(f"question,entry,{column}\nWhy?,flu,no\nHow?,flu,yes\n")
    assert [j.right for j in judgements_from(sheet, site.path, ignore_notice)] == [(), ("flu",)]


def test_each_kind_of_failure_is_told_apart(site, askwell):
    good = [(PARK, "parking"), ("Write me a poem", "none")]
    assert askwell("test", site.questions(*good)).status == 0
    bad = [(HOURS, "flu"), ("Who can have the flu vaccine?", ""), ("Sing a song", "flu"), ("Why?", "lost")]
    run = askwell("test", site.questions(*good, *bad), "--json")
    outcomes = [result["outcome"] for result in json.loads(run.out)["results"]]
    assert outcomes == ["passed", "passed", "wrong_answer", "wrong_answer", "unanswered", "unknown_entry"]
    assert run.status == 1
    assert "row 2: expected 'flu', got 'hours'" in askwell("test", site.questions(*bad)).out


def test_a_beir_folder_serves_as_a_sheet(site, tmp_path, askwell):
    (tmp_path / "gold" / "qrels").mkdir(parents=True)
    queries = [json.dumps({"_id": id, "text": text}) for id, text in (("a", PARK), ("b", "Sing"), ("c", ""))]
    (tmp_path / "gold" / "queries.jsonl").write_text("\n".join(queries))
    grades = ["query-id corpus-id score", "a parking 3", "a hours 1", "b flu 1", "c flu 3"]
    (tmp_path / "gold" / "qrels" / "test.tsv").write_text("\n".join(grades).replace(" ", "\t"))
    judged = judgements_from(tmp_path / "gold", site.path, ignore_notice)
    assert [(j.question, j.right) for j in judged] == [(PARK, ("parking",)), ("Sing", ())]
    run = askwell("test", tmp_path / "gold")
    assert "2 of 2 passed" in run.out and "Left out query c" in run.err


def test_questions_are_tried_with_the_abbreviations_that_askers_get(site, tmp_path, askwell, monkeypatch):
    def library_with(path, abbreviations):
        library = Library(path, abbreviations=abbreviations)
        library._models = site.library._models
        return library

    def right_answers():
        curve = json.loads(askwell("calibrate", sheet, "--json").out)["curve"]
        return next(point["right"] for point in curve if point["threshold"] == 0.5)

    for module in ("test", "calibrate"):
        monkeypatch.setattr(f"askwell.cli.{module}.Library", library_with)
    sheet = site.questions(("What are the QZX?", "hours"), (PARK, "parking"))
    assert (askwell("test", sheet).status, right_answers()) == (1, 1)
    (table := tmp_path / "short.csv").write_text("abbreviation,meaning\nQZX,opening hours\n")
    monkeypatch.setenv("ASKWELL_ABBREVIATIONS", str(table))
    assert (askwell("test", sheet).status, right_answers()) == (0, 2)


@pytest.fixture
def publish(site, monkeypatch):
    def library_at(path):
        library = copy(site.library)  # it shares the loaded models
        library.path = path
        return library

    def run(*rows, meanwhile=lambda: None):
        def build(path):
            meanwhile()
            return library_at(path).index(site.sheet)

        return index_tested(site.path, site.questions(*rows), build)

    monkeypatch.setattr(staging, "Library", library_at)
    return run


def test_nothing_is_published_if_a_passing_question_fails(site, publish):
    before = site.path.read_bytes()
    site.write(parking=None)
    with pytest.raises(InputError, match=r"Nothing was published.*row 3: expected 'parking'"):
        publish((HOURS, "hours"), (PARK, "parking"))
    assert site.path.read_bytes() == before
    assert {path.name for path in site.path.parent.iterdir()} == {site.path.name, "questions.csv"}


def test_links_count_and_old_failures_do_not(site, publish):
    decide(site.path, ["Somewhere to leave the motor?"], "parking", "ann")
    site.write(flu=None)
    report = publish(("Somewhere to leave the motor?", "parking"), ("Sing a song", "hours"))
    assert (report.removed, report.notices[-1][:6]) == (1, "1 of 2")
    assert site.given("Who can have the flu vaccine?") is None


def test_readers_go_on_while_it_is_published(site, publish):
    done = Event()

    def read():
        texts = []
        while not done.is_set():
            texts.append(site.library.ask(PARK).answers[0].text)
        return {*texts, site.library.ask(PARK).answers[0].text}

    old, new = site.library.ask(PARK).answers[0].text, "You can park in the new car park."
    site.write(parking=(PARK, new))
    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(read)
        try:
            publish((PARK, "parking"))
        finally:
            done.set()
    assert reader.result() == {old, new}


def test_a_change_made_meanwhile_is_not_overwritten(site, publish):
    site.write(flu=None)
    with pytest.raises(LibraryError, match="meanwhile"):
        publish((PARK, "parking"), meanwhile=lambda: site.library.remove("hours"))
    assert site.given(HOURS) is None


def test_a_new_library_is_published(site, publish):
    site.path.unlink()
    assert publish((PARK, "parking")).added == 4
    assert site.given(PARK) == "parking"
