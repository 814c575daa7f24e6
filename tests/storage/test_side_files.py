"""A library's journal and rules, through a symlink, in a read-only folder and in a backup."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from askwell import Library, LibraryError
from askwell.review.decisions import decide, list_decisions
from askwell.review.feedback import take_feedback
from askwell.storage.journal import journal_path, open_journal, timestamp
from askwell.storage.store import open_store
from tests.test_released_journal import RELEASED

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs symlinks and file modes")
LINKED = "somewhere to leave the motor"


@pytest.fixture
def real(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "data") / "clinic.askwell"


@pytest.fixture
def link(real, tmp_path):
    (tmp_path / "current.askwell").symlink_to("data/clinic.askwell")
    return tmp_path / "current.askwell"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def has_its_side_files(path):
    library = Library(path)
    is_linked = [answer.confidence for answer in library.ask(LINKED).answers[:1]] == [1]
    return is_linked and "555 0100" in library.ask("My stitches have burst").notices[0]


@posix_only
def test_a_symlink_has_the_same_journal_and_rules(real, link):
    assert has_its_side_files(link)
    decide(link, ["a new wording"], "parking", "ann")
    assert list_decisions(real)[0].question == "a new wording"
    assert names(link.parent) == ["current.askwell", "data"]


@posix_only
def test_files_that_were_written_beside_a_symlink_still_apply(real, link, caplog):
    for suffix in (".review", ".urgent.toml"):
        Path(f"{real}{suffix}").rename(f"{link}{suffix}")
    assert has_its_side_files(link) and not caplog.text
    decide(real, ["a new wording"], "parking", "ann")
    assert has_its_side_files(link)
    assert caplog.text.count(f"{real}.review is ignored") == 1


@posix_only
@pytest.mark.parametrize("tested", [False, True])
def test_rebuilding_through_a_symlink_keeps_it(real, link, askwell, save, tested):
    real.unlink()
    flags = ["--test", save("q.csv", f"question,entry\n{LINKED},parking\n")] * tested
    assert askwell("index", real.with_name("content"), "--library", link, *flags).status == 0
    assert link.is_symlink() and has_its_side_files(real)


def test_a_staged_library_has_the_links_without_a_symlink(real, askwell, save, monkeypatch):
    monkeypatch.delattr(os, "symlink")
    questions = save("q.csv", f"question,entry\n{LINKED},parking\n")
    run = askwell("index", real.with_name("content"), "--library", real, "--test", questions)
    assert (run.status, "1 of 1 test questions pass" in run.err) == (0, True)
    assert names(real.parent) == names(RELEASED)


@posix_only
@pytest.mark.skipif(not shutil.which("sqlite3"), reason="the sqlite3 program is not installed")
def test_the_documented_backup_is_private(real):
    page = (Path(__file__).parents[2] / "docs" / "serving.md").read_text(encoding="utf-8")
    commands = re.search(r"## Backing up.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    subprocess.run(["sh", "-ec", commands], cwd=real.parent, umask=0o022, check=True)
    copy = real.parent / "backup" / real.name
    assert journal_path(copy).stat().st_mode & 0o777 == 0o600
    assert list_decisions(copy) == list_decisions(real)


# Root may write anywhere, so the child gives that power up. It still owns the test's files.
RUN_READ_ONLY = """
import ctypes, os, sys
if os.getuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
try:
    open("probe", "w")
    sys.exit("the folder can be written")
except PermissionError:
    pass
from askwell.cli.main import main
for command in sys.argv[1:]:
    print("$", command, flush=True)
    try:
        main([*command.split(), "--library", "clinic.askwell"])
    except SystemExit as stop:
        assert stop.code == 0, command
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's capabilities")
def test_commands_that_only_read_work_in_a_read_only_folder(real, tmp_path):
    take_feedback(real, helpful=False, question="an expired question")
    take_feedback(real, helpful=False, question="a recent question")
    with open_journal(real, write=True) as journal:
        journal.execute("DELETE FROM cache")
        journal.execute("UPDATE questions SET time = ? WHERE text LIKE '%expired%'", (timestamp(40_000),))
    commands = [
        f"review export --out {tmp_path / 'pairs.csv'}",
        "calibrate judged.csv --dry-run --precision 0.7",
    ]
    commands += [f"review {name}" for name in ("queue", "log", "decisions", "trends", "editors", "privacy")]
    commands += ["review find parking", "info", "urgent", "ask parking"]
    journal_path(real).chmod(0o400)
    real.chmod(0o400)
    real.parent.chmod(0o500)
    try:
        done = subprocess.run(
            [sys.executable, "-c", RUN_READ_ONLY, *commands], cwd=real.parent, capture_output=True, text=True
        )
    finally:
        real.parent.chmod(0o700)
    assert done.returncode == 0, done.stderr
    assert LINKED in (tmp_path / "pairs.csv").read_text().lower()
    assert "No plot was written" in done.stderr
    assert (done.stdout.count("a recent question"), "expired" in done.stdout) == (2, False)


def test_commits_are_flushed_and_a_large_change_spills_to_disk(real):
    with open_store(real, write=True) as store, open_journal(real, write=True) as journal:
        for database in (store._database, journal):
            assert database.execute("PRAGMA fullfsync").fetchone()[0] == 1
        assert store._database.execute("PRAGMA cache_spill").fetchone()[0] > 100_000


def test_sqlite_without_fts5_is_not_taken_for_damage(real):
    with pytest.raises(LibraryError, match="built without FTS5") as error, open_store(real):
        raise sqlite3.OperationalError("no such module: fts5")
    assert "Delete" not in str(error.value)
