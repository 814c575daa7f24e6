"""The journal: a second SQLite file beside the library, for what cannot be rebuilt from its sources."""

import hashlib
import os
import sqlite3
import threading
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from askwell.errors import LibraryError
from askwell.storage.database import error_code
from askwell.storage.side_files import side_file

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"AskJ")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE editors (name TEXT PRIMARY KEY COLLATE NOCASE, token_hash TEXT UNIQUE, added TEXT, revoked TEXT);
CREATE TABLE replies (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time TEXT, status TEXT, shown TEXT);
CREATE INDEX replies_by_time ON replies (time);
CREATE TABLE questions (
    row INTEGER PRIMARY KEY, reply_id TEXT, time TEXT, text TEXT,
    status TEXT, entry_id TEXT, helpful INTEGER, comment TEXT, UNIQUE (reply_id, entry_id)
);
CREATE INDEX questions_by_time ON questions (time);
CREATE TABLE counts (day TEXT, name TEXT, count INTEGER, PRIMARY KEY (day, name)) WITHOUT ROWID;
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, wording TEXT NOT NULL, question TEXT NOT NULL,
    entry_id TEXT, title TEXT, content_hash TEXT, editor TEXT, time TEXT, undone_by TEXT, undone TEXT
);
CREATE INDEX decisions_by_undone ON decisions (undone);
CREATE VIEW standing_decisions AS SELECT * FROM decisions
    WHERE id IN (SELECT max(id) FROM decisions WHERE undone IS NULL GROUP BY wording);
CREATE TABLE weights (
    id INTEGER PRIMARY KEY, fingerprint TEXT, weights TEXT, learnt_from TEXT, time TEXT, rolled_back TEXT
);
CREATE TABLE thresholds (
    id INTEGER PRIMARY KEY, fingerprint TEXT, weights_id INTEGER,
    threshold REAL, precision REAL, confidence REAL, questions INTEGER, time TEXT
);
CREATE TABLE cache (
    question_hash TEXT, stamp TEXT, value BLOB, time TEXT, PRIMARY KEY (question_hash, stamp)
);
CREATE INDEX cache_by_time ON cache (time)
"""
_SECONDS_TO_WAIT = 30
# Threads take turns. Left to SQLite they would poll, and overlapping readers could starve another program.
_turn = threading.Lock()

Journal = sqlite3.Connection


def journal_path(library_path: Path) -> Path:
    # Not ".journal", which is too like the "-journal" file that SQLite itself puts there.
    return side_file(library_path, ".review")


def can_write_journal(library_path: Path) -> bool:
    """False in a read-only folder, where commands that only read go on without their upkeep."""
    path = journal_path(library_path).resolve()
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


@contextmanager
def open_journal(library_path: Path, *, write: bool = False) -> Iterator[Journal]:
    """One transaction, on the disk when the block ends. A missing journal reads as empty."""
    path = journal_path(library_path)
    if write and not path.exists():
        _create(path)
    try:
        with _turn, closing(_begin(path, write)) as journal:
            yield journal
            journal.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise _explain(error, path) from error


def _create(path: Path) -> None:
    try:
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise LibraryError(
            f"{path} cannot be created: {error.strerror}. Check its folder's permissions and the free space."
        ) from error


def _begin(path: Path, write: bool) -> Journal:
    journal = sqlite3.connect(path if path.exists() else ":memory:", _SECONDS_TO_WAIT, isolation_level=None)
    try:
        if write:
            # Without fullfsync, macOS leaves a commit in the drive's cache.
            journal.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON"
            )
        journal.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if journal.execute("PRAGMA schema_version").fetchone()[0]:
            _check_format(journal, path)
        else:
            if not write:  # its first writer has not committed yet, or was killed
                journal.close()
                journal = sqlite3.connect(":memory:", isolation_level=None)
                journal.execute("BEGIN")
            for statement in _SCHEMA.split(";"):
                journal.execute(statement)
    except BaseException:
        journal.close()
        raise
    journal.row_factory = sqlite3.Row
    return journal


def _check_format(journal: Journal, path: Path) -> None:
    if journal.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise LibraryError(f"{path} is not an Askwell journal. Move it away from the library.")
    if (version := journal.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
        raise LibraryError(f"{path} has journal format {version}, newer than this Askwell. Upgrade Askwell.")


def _explain(error: sqlite3.DatabaseError, path: Path) -> LibraryError:
    code = error_code(error)
    if code == sqlite3.SQLITE_BUSY:
        return LibraryError(f"Another program is writing to {path}. Try again when it has finished.")
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return LibraryError(
            f"{path} cannot be used: {error}. Check its permissions (at first only its owner may read it) "
            "and the free space."
        )
    return LibraryError(
        f"{path} is damaged ({error}). Restore it from a backup, or move it away to go on without "
        "the editors' decisions and the calibration."
    )


def setting(journal: Journal, name: str, default: str) -> str:
    found = journal.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return str(found[0]) if found else default


def change_setting(journal: Journal, name: str, value: str) -> None:
    journal.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))


def mark_retuned(journal: Journal) -> None:
    """Tell every running program that the links, the threshold or the weights have changed."""
    change_setting(journal, "tuning", uuid.uuid4().hex)


def timestamp(days_ago: int = 0) -> str:
    """A time in UTC, spelt so that times sort as text."""
    return (datetime.now(UTC) - timedelta(days=days_ago)).isoformat(timespec="milliseconds")


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
