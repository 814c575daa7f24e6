"""The library file: its format, and whole transactions on it that explain what goes wrong."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from askwell.errors import LibraryError
from askwell.files import atomic_file

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"AskW")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entries (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    own_id TEXT NOT NULL,
    file TEXT NOT NULL,
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    source TEXT NOT NULL,
    url TEXT,
    wordings TEXT NOT NULL,
    synonyms TEXT NOT NULL,
    metadata TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE entry_vectors (
    row INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    position INTEGER NOT NULL,
    key BLOB NOT NULL,
    PRIMARY KEY (row, position)
) WITHOUT ROWID;
CREATE TABLE abbreviations (
    row INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    short TEXT NOT NULL COLLATE NOCASE,
    long TEXT NOT NULL
);
CREATE INDEX abbreviations_by_row ON abbreviations (row);
CREATE INDEX abbreviations_by_short ON abbreviations (short);
CREATE TABLE words (word TEXT PRIMARY KEY, entries INTEGER NOT NULL) WITHOUT ROWID;
CREATE VIRTUAL TABLE terms USING fts5 (names, text, tokenize = "ascii tokenchars '._'''");
CREATE VIRTUAL TABLE term_counts USING fts5vocab (terms, row);
"""
# Later additions to format 1. Earlier versions ignore them, and a library gets them at its next change.
_ADDITIONS = (
    "CREATE TABLE IF NOT EXISTS earlier_versions "
    "(row INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, versions TEXT NOT NULL)",
    "CREATE INDEX IF NOT EXISTS entries_by_title ON entries (title)",
)
_SECONDS_TO_WAIT = 60
# Readers wait from the moment that a change goes to disk, so 512 MB of it stay in memory until the commit.
# SQLite also reads this number as a flag, and takes any multiple of 256 for "off".
_PAGES_HELD_BACK = (1 << 17) - 1
_ONE_READER = threading.RLock()


@contextmanager
def transaction(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    """Writing creates a missing library, and changes nothing if it fails."""
    if path.is_dir():
        raise LibraryError(f"{path} is a folder, not a library. Give the library's file.")
    new = not path.exists()
    if new and not write:
        raise LibraryError(
            f"There is no library at {path}. Build one with: askwell index PATH --library {path}"
        )
    with ExitStack() as stack:
        # A process's readers share one file lock, which a busy service would never let go of.
        # So they take turns while a writer is at work.
        if not write and Path(f"{path.resolve()}-journal").exists():
            stack.enter_context(_ONE_READER)
        # A symlink stays one when the library that it points to is built again.
        real = path.resolve() if path.is_symlink() else path
        file = stack.enter_context(atomic_file(real)) if new else path
        try:
            database = stack.enter_context(closing(connect(file)))
            if new:
                database.executescript(_SCHEMA)
            elif write:
                database.execute(f"PRAGMA cache_spill = {_PAGES_HELD_BACK}")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if not new:
                _check_format(database, path)
            if write:
                for statement in _ADDITIONS:
                    database.execute(statement)
            yield database
            database.execute("COMMIT")
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            raise explain(error, path) from error
        if new:
            if path.exists():
                raise changed_meanwhile(path)
            # SQLite would play a deleted library's journal back into the new one.
            Path(f"{real}-journal").unlink(missing_ok=True)


def connect(file: Path) -> sqlite3.Connection:
    """A connection to a library, outside any transaction."""
    database = sqlite3.connect(file, timeout=_SECONDS_TO_WAIT, isolation_level=None)
    # Without fullfsync, macOS leaves a commit in the drive's cache.
    database.executescript("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA fullfsync = ON")
    return database


def vacuum(path: Path) -> None:
    """Rewrite a library without its free space, all or nothing."""
    try:
        with closing(connect(path)) as database:
            database.execute("VACUUM")
    except sqlite3.DatabaseError as error:
        raise explain(error, path) from error


def changed_meanwhile(path: Path) -> LibraryError:
    return LibraryError(f"Another program changed {path} meanwhile. Run the command again.")


def error_code(error: Exception) -> int:
    """SQLite's primary code for an error, or 0 if it has none."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def explain(error: Exception, path: Path) -> LibraryError:
    code = error_code(error)
    if code == sqlite3.SQLITE_NOTADB:
        return _no_library(path)
    if "no such module: fts5" in str(error):
        return LibraryError(
            f"{path} cannot be used, because this Python's SQLite was built without FTS5. "
            "Install Askwell in a Python that has it, such as those from python.org and conda-forge."
        )
    if code == sqlite3.SQLITE_BUSY:
        return LibraryError(f"Another program is writing to {path}. Try again when it has finished.")
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return LibraryError(
            f"{path} cannot be used: {error}. Check the free space and its permissions, and run this again."
        )
    return _damaged(path, error)


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    application, version, page_size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "page_size")
    )
    if application != _APPLICATION_ID:
        raise _no_library(path)
    if version > FORMAT_VERSION:
        raise LibraryError(f"{path} has library format {version}, newer than this Askwell. Upgrade Askwell.")
    if path.stat().st_size % page_size:  # SQLite would fill the last page with zeros
        raise _damaged(path, "it is cut short")
    if database.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
        raise _damaged(path, "it holds a trigger or a view, which Askwell will not run")


def _no_library(path: Path) -> LibraryError:
    return LibraryError(
        f"{path} is not an Askwell library. Name one that `askwell index` built, or a new file."
    )


def _damaged(path: Path, cause: object) -> LibraryError:
    return LibraryError(f"{path} is damaged ({cause}). Delete it and index its sources again.")
