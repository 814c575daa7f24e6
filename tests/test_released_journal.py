"""A released library opens whole with its journal and its urgent-help rules. See fixtures/README.md."""

import json
import shutil
from pathlib import Path

import pytest

from askwell import Library, calibrate, describe_library
from askwell.runtime.fingerprints import fingerprint
from tests.web.conftest import running

RELEASED = Path(__file__).parent / "fixtures" / "release-2c49c89"
EXPECTED = json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "released")


@pytest.fixture
def library(folder):
    return Library(folder / "clinic.askwell")


@pytest.fixture
def run(askwell, library):
    def run(*arguments):
        result = askwell(*arguments, "--json", "--library", library.path)
        assert result.status == 0, result.err
        return json.loads(result.out)

    return run


def holds(found, expected):
    """Whether `found` is `expected`, but for added fields."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def test_the_fixtures_were_not_rewritten():
    files = sorted((path for path in RELEASED.rglob("*") if path.is_file()), key=Path.as_posix)
    assert fingerprint(files) == "7bfdffd55aa3537a214f1d0039c834ef"


@pytest.mark.parametrize("command", [name for name in EXPECTED if name.startswith("review ")])
def test_the_journal_lists_what_it_did(run, command):
    found = run(*command.split())
    assert holds(found, EXPECTED[command]), found


def test_feedback_is_in_the_queue_and_the_trends(run):
    queue = json.dumps(run("review", "queue"))
    assert "Do you have a hearing loop?" in queue
    assert "leave the motor" not in queue
    total = run("review", "trends", "--by", "month", "--periods", 366)["total"]
    assert holds(total, {"answered": 1, "helpful": 1, "unhelpful": 2})


def test_decisions_apply_unless_they_were_undone(library):
    linked = library.ask("somewhere to leave the motor")
    assert (linked.status, linked.answers[0].id, linked.answers[0].confidence) == ("answered", "parking", 1)
    marked = library.ask("Who can have the travel vaccine?")
    assert (marked.status, len(marked.answers)) == ("no_answer", 0)
    assert all(answer.confidence < 1 for answer in library.ask("Do you treat pets?").answers)


def test_the_threshold_is_in_force_or_the_owner_is_told(library):
    reply = library.ask("When are you open?", explain=True)
    told = any("askwell calibrate" in notice for notice in reply.notices)
    assert (reply.explanation.threshold == EXPECTED["threshold"]) != told


def test_the_learnt_weights_apply_until_they_are_rolled_back(library, run):
    def score():
        reply = library.ask("When are you open?", explain=True)
        assert not any("askwell learn" in notice for notice in reply.notices)
        return reply.explanation.candidates[0].score

    learnt = score()
    assert run("learn", "--rollback")["built_in"]
    assert score() != pytest.approx(learnt)


def test_calibrating_again_leaves_out_what_the_weights_were_learnt_from(library, folder):
    result = calibrate(library, folder / "judged.csv", precision=0.7)
    assert (result.questions, result.stored) == (36, True)
    assert library.ask("When are you open?", explain=True).explanation.threshold == result.threshold


def test_the_editors_token_opens_the_desk(library):
    with running(library) as client:
        reply = client.get("/api/desk/session", headers={"Authorization": f"Bearer {EXPECTED['token']}"})
    assert reply.json()["editor"] == "Sam Example"


def test_the_owners_urgent_help_rules_apply(library, run):
    assert not run("urgent")["created"]
    reply = library.ask("My stitches have burst")
    assert reply.urgent
    assert "Ring the ward on 555 0100 now." in reply.notices[0]
    assert library.ask("I have chest pain").urgent


def test_indexing_again_keeps_the_entries_and_the_links(library, folder, run):
    assert describe_library(library.path).files == {"/srv/clinic/faq.csv": 8, "/srv/clinic/stitches.md": 2}
    report = library.index(folder / "content")
    assert (report.added, report.removed, report.entries) == (0, 0, 10)
    assert holds(run("review", "decisions", "--history"), EXPECTED["review decisions --history"])


def test_a_library_from_an_azure_export_answers(folder):
    assert describe_library(folder / "azure.askwell").files == {"/srv/azure/export.tsv": 3}
    reply = Library(folder / "azure.askwell").ask("Is there a car park?")
    assert (reply.status, reply.answers[0].id, reply.answers[0].metadata["site"]) == (
        "answered",
        "1",
        "north",
    )
