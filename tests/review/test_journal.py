import hashlib
import json
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from askwell.answering.replies import Reply
from askwell.errors import InputError, LibraryError
from askwell.review import feedback
from askwell.review.decisions import decide, list_decisions, undo
from askwell.review.editors import add_editor, editor_for, list_editors, revoke_editor
from askwell.review.feedback import JournalFullError, record_reply, take_feedback
from askwell.review.log import read_records
from askwell.review.privacy import Purged, purge, read_privacy, set_privacy
from askwell.review.queue import read_queue
from askwell.review.trends import read_trends
from askwell.storage.journal import journal_path, open_journal, timestamp

SECRET = "is my zzyzx rash catching"


def on_disk(site):
    return b"".join(path.read_bytes() for path in site.path.parent.iterdir())


def age(site, days):
    with open_journal(site.path, write=True) as journal:
        for table in ("replies", "questions"):
            journal.execute(f"UPDATE {table} SET time = ?", (timestamp(days),))
        journal.execute("UPDATE decisions SET undone = ? WHERE undone IS NOT NULL", (timestamp(days),))


def test_reading_creates_no_file(site):
    site.given("Where can I park?")
    assert not read_privacy(site.path).recording
    assert editor_for(site.path, "") is None
    assert read_queue(site.library).total == 0
    assert (purge(site.path), list_decisions(site.path), read_records(site.path, 5)) == (Purged(), [], [])
    assert list(site.path.parent.iterdir()) == [site.path]


def test_what_was_shown_is_recorded_without_the_question(site):
    reply = site.library.ask("zzyzx, where can I park?")
    reply_id = record_reply(site.path, reply)
    [record] = read_records(site.path, 5)
    assert (record.reply_id, record.status, record.question) == (reply_id, reply.status, None)
    assert record.shown[0].id == "parking"
    assert record.shown[0].content_hash == hashlib.sha256(reply.answers[0].text.encode()).hexdigest()[:32]
    set_privacy(site.path, recording=True)
    record_reply(site.path, reply, keep_question=False)
    assert b"zzyzx" not in on_disk(site)
    assert journal_path(site.path).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("how", ["all", "containing", "expiry", "shorter"])
def test_deleted_questions_leave_no_trace(site, how):
    set_privacy(site.path, recording=True)
    reply_id = record_reply(site.path, Reply(f"{SECRET} {'x' * 9000} zzyzx?", "no_answer"))
    take_feedback(site.path, reply_id=reply_id, helpful=False, comment="zzyzx again")
    read_queue(site.library)
    assert b"zzyzx" in on_disk(site)
    if how == "all":
        assert purge(site.path, everything=True) == Purged(1, 1, 0)
    elif how == "containing":
        assert purge(site.path, containing="ZZYZX  rash") == Purged(0, 1, 0)
    elif how == "expiry":
        age(site, 91)
        record_reply(site.path, Reply("another", "no_answer"))
    else:
        age(site, 10)
        assert purge(site.path) == Purged()
        set_privacy(site.path, retention_days=7)
    assert b"zzyzx" not in on_disk(site)
    with open_journal(site.path) as journal:
        assert not journal.execute("SELECT * FROM cache").fetchall()
    assert read_trends(site.path).total.unhelpful == 1


def test_decisions_outlast_the_retention_period_until_undone_or_erased(site):
    decide(site.path, [SECRET], "parking", "ann")
    [taken_back] = decide(site.path, ["another wording"], "parking", "ann")
    undo(site.path, [taken_back.id], "ann")
    age(site, 100)
    assert purge(site.path).decisions == 1
    assert purge(site.path, everything=True).decisions == 0
    assert site.given(SECRET) == "parking"
    assert purge(site.path, containing="zzyzx").decisions == 1
    assert site.given(SECRET) is None
    assert b"zzyzx" not in on_disk(site)


def test_a_reply_has_one_vote(site):
    reply_id = record_reply(site.path, site.library.ask("Where can I park?"))
    take_feedback(site.path, reply_id=reply_id, helpful=True, question="Where can I park?")
    take_feedback(site.path, reply_id=reply_id, helpful=False, comment="It was full")
    [record] = read_records(site.path, 5, rated=True)
    assert (record.helpful, record.entry_id, record.question) == (False, "parking", "Where can I park?")
    total = read_trends(site.path).total
    assert (total.asked, total.answer_rate, total.helpful, total.unhelpful) == (1, 1, 0, 1)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "about nothing"),
        ({"reply_id": "\ud800"}, "No reply has that id"),
        ({"question": "zzyzx" * 5000}, "25,000 characters"),
        ({"question": "zzyzx", "comment": "x" * 2001}, "comment has 2,001"),
        ({"question": "zzyzx", "entry_id": "nothing"}, "no entry"),
    ],
)
def test_bad_feedback_is_refused_without_quoting_it(site, fields, cause):
    with pytest.raises(InputError, match=cause) as error:
        take_feedback(site.path, helpful=False, **fields)
    assert "zzyzx" not in str(error.value)


def test_the_journal_cannot_fill_the_disk(site, monkeypatch):
    monkeypatch.setattr(feedback, "MOST_REPLIES", 3)
    monkeypatch.setattr(feedback, "RECORDING_BYTES", 150_000)
    monkeypatch.setattr(feedback, "FEEDBACK_BYTES", 250_000)
    set_privacy(site.path, recording=True)
    for _ in range(10):
        record_reply(site.path, Reply("x" * 30_000, "answered"))
    with open_journal(site.path) as journal:
        assert journal.execute("SELECT count(*) FROM replies").fetchone()[0] == 3
    assert "no longer recorded" in read_queue(site.library).notices[0]
    take_feedback(site.path, helpful=True, question="There is still room for this")
    with pytest.raises(JournalFullError):
        for _ in range(10):
            take_feedback(site.path, helpful=True, question="x" * 20_000)
    assert journal_path(site.path).stat().st_size < 300_000
    purge(site.path, everything=True)
    assert take_feedback(site.path, helpful=True, question="And again").question_stored


def test_threads_lose_nothing(site):
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda _: record_reply(site.path, Reply("q", "no_answer")), range(40)))
    assert {record.reply_id for record in read_records(site.path, 100)} == set(ids)
    assert read_trends(site.path, "month", 2).total.no_answer == 40


def test_a_kill_keeps_what_was_acknowledged_and_nothing_else(site):
    script = """
import os, pathlib, sys
from askwell.storage.journal import open_journal
from askwell.review.feedback import take_feedback
library = pathlib.Path(sys.argv[1])
take_feedback(library, helpful=False, question="acknowledged")
with open_journal(library, write=True) as journal:
    journal.execute("PRAGMA cache_size = 1")
    journal.execute("UPDATE questions SET text = hex(zeroblob(1000000))")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script, site.path]).returncode == -signal.SIGKILL
    assert site.given("Where can I park?") == "parking"
    assert [record.question for record in read_records(site.path, 5)] == ["acknowledged"]


def test_foreign_newer_and_damaged_files_are_explained(site):
    path = journal_path(site.path)
    path.touch()  # as a kill during its creation leaves it
    assert list_decisions(site.path) == []
    add_editor(site.path, "ann")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(LibraryError, match="Upgrade Askwell"):
        read_privacy(site.path)
    path.write_bytes(site.path.read_bytes())
    with pytest.raises(LibraryError, match="not an Askwell journal"):
        set_privacy(site.path, recording=True)
    path.write_text("not a database " * 100)
    with pytest.raises(LibraryError, match="Restore it from a backup"):
        site.library.ask("Where can I park?")


def test_tokens_are_stored_hashed_and_can_be_revoked(site, askwell):
    token = json.loads(askwell("review", "add-editor", " Ann  Lee", "--json").out)["token"]
    assert editor_for(site.path, token) == "Ann Lee"
    assert editor_for(site.path, token[:-1]) is None
    assert token.encode() not in on_disk(site)
    assert "already" in askwell("review", "add-editor", "ann lee").err
    assert revoke_editor(site.path, "ann lee").revoked
    assert editor_for(site.path, token) is None
    assert editor_for(site.path, add_editor(site.path, "Ann Lee")) == "Ann Lee"
    assert editor_for(site.path, token) is None
    assert [editor.name for editor in list_editors(site.path)] == ["Ann Lee"]


@pytest.mark.parametrize(
    "command",
    ["purge", "privacy --record", "add-editor ann", "editors", "trends", "log", "decisions", "undo 1"],
)
def test_a_mistyped_library_is_an_error(askwell, tmp_path, command):
    run = askwell("review", *command.split(), "--library", tmp_path / "typo.askwell")
    assert (run.status, list(tmp_path.iterdir())) == (1, [])
    assert "no library" in run.err
