"""The file beside a library in which a run keeps its finished vectors. It is the writers' lock too."""

import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from askwell.errors import LibraryError
from askwell.storage.database import error_code, explain

_SUFFIX = ".unfinished"


class Unfinished:
    """Vectors by key. A key names the model and the text, so what an earlier run left cannot be stale."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def keys(self) -> set[bytes]:
        return {key for (key,) in self._database.execute("SELECT key FROM vectors")}

    def add(self, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        with self._database:
            self._database.executemany("INSERT INTO vectors VALUES (?, ?)", vectors)

    def vectors(self, keys: set[bytes]) -> Iterator[tuple[bytes, bytes]]:
        return (row for row in self._database.execute("SELECT key, vector FROM vectors") if row[0] in keys)


@contextmanager
def unfinished_work(library_path: Path) -> Iterator[Unfinished]:
    """Keep other runs off `library`. The vectors are kept for the next run unless the block succeeds."""
    real = library_path.resolve()
    path = real.with_name(real.name + _SUFFIX)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(_lock(path)) as database:
            try:
                yield Unfinished(database)
            except BaseException:
                with suppress(sqlite3.DatabaseError):
                    if not database.execute("SELECT 1 FROM vectors").fetchone():
                        _remove(path, database)
                raise
            _remove(path, database)
    except sqlite3.DatabaseError as error:
        if error_code(error) == sqlite3.SQLITE_BUSY:
            raise LibraryError(
                f"Another program is indexing {library_path}. Try again when it has finished."
            ) from error
        raise explain(error, library_path) from error


def _lock(path: Path, mend: bool = True) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=0.5)
    try:
        # In this mode the lock lasts until the connection closes, or its process dies.
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.execute("PRAGMA trusted_schema = OFF")
        with database:
            database.execute("BEGIN EXCLUSIVE")
            # With no index, a batch is appended and touches no other page.
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB, vector BLOB)")
        if database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok":
            return database
    except sqlite3.DatabaseError as error:
        if not mend or error_code(error) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            database.close()
            raise
    _remove(path, database)  # it is damaged, and holds nothing that cannot be computed again
    return _lock(path, mend=False)


def _remove(path: Path, database: sqlite3.Connection) -> None:
    # Windows removes no open file. Elsewhere the lock keeps others from taking a file that is about to go.
    if sys.platform == "win32":
        database.close()
    for file in (path.with_name(f"{path.name}-journal"), path):
        file.unlink(missing_ok=True)
    database.close()
