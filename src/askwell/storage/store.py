"""Reading and writing the tables of a library."""

import json
import re
import sqlite3
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.formats.askers_words import (
    MARKERS,
    TEXT_MARKERS,
    has_export_text,
    vetted_metadata,
    without_askers_words,
)
from askwell.records import Entry
from askwell.storage.database import transaction
from askwell.storage.journal import text_hash
from askwell.text.definitions import find_definitions
from askwell.text.terms import terms_of_words
from askwell.text.words import split_words

_ENTRY_COLUMNS = "id, title, text, source, url, wordings, synonyms, metadata"
VECTOR_TYPE = np.dtype("<f2")
_VECTORS_IN_BLOCK = 4000
UNRECORDED_VERSIONS = "unrecorded"
"""Stands for the past of an entry that was stored by a version of Askwell which recorded no edits."""
REPLACED = "replaced"
"""Stands for the past of an entry that took its id over from other content."""
# By revision, for the library that was last asked: the first 8 bytes of the hash of each entry's text.
_text_hashes: dict[str, NDArray[np.int64]] = {}


@dataclass(frozen=True, slots=True)
class Stored:
    """Where a stored entry came from, and a hash of its content."""

    row: int
    id: str
    own_id: str
    file: str
    digest: str
    title: str


def entry_version(title: str, content_hash: str) -> str:
    """A name for one state of an entry, from its title and the hash of its text."""
    return text_hash(f"{content_hash} {title}")


@contextmanager
def open_store(path: Path, *, write: bool = False) -> Iterator["Store"]:
    """One transaction on the library. Writing creates a missing library, and changes nothing if it fails."""
    with transaction(path, write) as database:
        yield Store(database)


def require_library(path: Path) -> None:
    """Stop unless `path` is a library that this Askwell can open."""
    with open_store(path):
        pass


class Store:
    """The library's tables, within one transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._word_changes: Counter[str] = Counter()

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._database.execute("SELECT * FROM settings")}

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM entries").fetchone()[0])

    def stored(self) -> list[Stored]:
        rows = self._database.execute("SELECT row, id, own_id, file, digest, title FROM entries ORDER BY row")
        return [Stored(row, id, own, _unescape(file), *rest) for row, id, own, file, *rest in rows]

    def entry(self, row: int) -> Entry:
        # Earlier versions stored askers' words, so every way of reading an entry leaves them out.
        return without_askers_words(self._entry_as_stored(row))

    def rows_with_askers_words(self) -> set[int]:
        likely = " OR ".join(["metadata || wordings LIKE ?"] * len(MARKERS))
        rows = self._database.execute(f"SELECT row FROM entries WHERE {likely}", [f"%{m}%" for m in MARKERS])
        return {row for (row,) in rows.fetchall() if self.entry(row) != self._entry_as_stored(row)}

    def rows_with_export_text(self) -> set[int]:
        """Entries whose very text holds askers' words, since an earlier version read an export as prose."""
        likely = " OR ".join(["title || text LIKE ?"] * len(TEXT_MARKERS))
        rows = self._database.execute(
            f"SELECT row FROM entries WHERE {likely}", [f"%{marker}%" for marker in TEXT_MARKERS]
        )
        return {row for (row,) in rows.fetchall() if has_export_text(self._entry_as_stored(row))}

    def _entry_as_stored(self, row: int) -> Entry:
        sql = f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE row = ?"
        return _entry(self._database.execute(sql, (row,)).fetchone())

    def row_of(self, id: str) -> int | None:
        found = self._database.execute("SELECT row FROM entries WHERE id = ?", (id,)).fetchone()
        return int(found[0]) if found else None

    def file_of(self, id: str) -> str:
        return str(self._database.execute("SELECT file FROM entries WHERE id = ?", (id,)).fetchone()[0])

    def has_other_entry_titled(self, title: str, id: str) -> bool:
        sql = "SELECT 1 FROM entries WHERE title = ? AND id != ?"
        return bool(self._database.execute(sql, (title, id)).fetchone())

    def has_text(self, content_hash: str) -> bool:
        """Whether some entry's text has this `text_hash`. The texts are read once for each revision."""
        (revision,) = self._database.execute("SELECT value FROM settings WHERE name = 'revision'").fetchone()
        if (hashes := _text_hashes.get(revision)) is None:
            texts = self._database.execute("SELECT text FROM entries")
            hashes = np.fromiter((hash(text_hash(text)) for (text,) in texts), dtype=np.int64)
            _text_hashes.clear()
            _text_hashes[revision] = hashes
        return bool((hashes == hash(content_hash)).any())

    def disown_versions(self, owners: Mapping[str, str]) -> None:
        """Cut each entry's past at the last version that is now another's. `owners` gives those ids."""
        sql = "SELECT row, id, versions FROM earlier_versions JOIN entries USING (row) WHERE versions != ''"
        for row, id, joined in self._database.execute(sql).fetchall():
            versions = joined.split()
            if lost := [place for place, version in enumerate(versions) if owners.get(version, id) != id]:
                kept = " ".join([REPLACED, *versions[lost[-1] + 1 :]])
                self._database.execute("UPDATE earlier_versions SET versions = ? WHERE row = ?", (kept, row))

    def earlier_versions(self, id: str) -> list[str]:
        """The `entry_version` that an entry had before each of its edits."""
        found = None
        if self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'earlier_versions'").fetchone():
            sql = "SELECT versions FROM earlier_versions JOIN entries USING (row) WHERE id = ?"
            found = self._database.execute(sql, (id,)).fetchone()
        return str(found[0]).split() if found else [UNRECORDED_VERSIONS]

    def labels(self) -> Iterator[dict[str, str]]:
        """Each entry's metadata and source, in the order of the rows."""
        for source, metadata in self._database.execute("SELECT source, metadata FROM entries ORDER BY row"):
            yield {"source": source, **vetted_metadata(json.loads(metadata))}

    def entries(self) -> Iterator[Entry]:
        """All entries, one at a time, in the order of the rows."""
        rows = self._database.execute(f"SELECT {_ENTRY_COLUMNS} FROM entries ORDER BY row")
        return (without_askers_words(_entry(row)) for row in rows)

    def vector_keys(self) -> set[bytes]:
        return {key for (key,) in self._database.execute("SELECT key FROM vectors")}

    def vector_links(self) -> NDArray[np.int64]:
        """Each vector's entry row and position, in that order."""
        links = self._database.execute("SELECT row, position FROM entry_vectors ORDER BY row, position")
        return np.fromiter(chain.from_iterable(links), dtype=np.int64).reshape(-1, 2)

    def vectors(self) -> Iterator[NDArray[np.float32]]:
        """The vectors in the order of their links, a block at a time."""
        sql = "SELECT vector FROM entry_vectors JOIN vectors USING (key) ORDER BY row, position"
        rows = self._database.execute(sql)
        while found := rows.fetchmany(_VECTORS_IN_BLOCK):
            block = np.frombuffer(b"".join(chain.from_iterable(found)), dtype=VECTOR_TYPE)
            yield block.reshape(len(found), -1).astype(np.float32)

    def match(
        self, terms: Sequence[str], name_weight: float, limit: int, among: Sequence[str] = ()
    ) -> list[tuple[int, float]]:
        """The rows and BM25 scores of the best entries that have any of `terms`, and any of `among`."""
        if not terms:
            return []
        # With the plus, SQLite filters the matches. Without it, it would search again for each row.
        narrowed = "AND +rowid IN (SELECT rowid FROM terms WHERE terms MATCH :among)" if among else ""
        return self._database.execute(
            f"SELECT rowid, -bm25(terms, :weight, 1) FROM terms WHERE terms MATCH :terms {narrowed} "
            "ORDER BY 2 DESC LIMIT :limit",
            {"terms": _any_of(terms), "among": _any_of(among), "weight": name_weight, "limit": limit},
        ).fetchall()

    def titles_with(self, terms: Iterable[str], limit: int) -> list[str]:
        """The titles of some entries that have all of `terms`."""
        sql = "SELECT title FROM entries WHERE row IN (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)"
        query = " AND ".join(f'"{term}"' for term in terms)
        return [title for (title,) in self._database.execute(sql, (query, limit))]

    def entry_terms(self, row: int) -> tuple[list[str], list[str]]:
        """The search terms of an entry's names, and of its text."""
        names, text = self._database.execute(
            "SELECT names, text FROM terms WHERE rowid = ?", (row,)
        ).fetchone()
        return names.split(), text.split()

    def entries_with_term(self, term: str) -> int:
        found = self._database.execute("SELECT doc FROM term_counts WHERE term = ?", (term,)).fetchone()
        return int(found[0]) if found else 0

    def words_starting(self, letter: str) -> dict[str, int]:
        """The library's words that start with `letter`, and how many entries use each."""
        sql = "SELECT word, entries FROM words WHERE word >= ? AND word < ?"
        return dict(self._database.execute(sql, (letter, chr(ord(letter) + 1))))

    def definitions(self, short: str) -> list[tuple[str, str]]:
        """Each entry's definition of `short`, in any case: the short form as written, and the long form."""
        return self._database.execute(
            "SELECT short, long FROM abbreviations WHERE short = ?", (short,)
        ).fetchall()

    def count_abbreviations(self) -> int:
        return int(self._database.execute("SELECT count(DISTINCT short) FROM abbreviations").fetchone()[0])

    def add(self, entry: Entry, *, id: str, file: str, digest: str, earlier: Iterable[str] = ()) -> int:
        """Store an entry under `id`, with its `earlier` versions, and give its row."""
        lists = [json.dumps(value) for value in (entry.wordings, entry.synonyms, dict(entry.metadata))]
        row = self._database.execute(
            f"INSERT INTO entries (own_id, file, digest, {_ENTRY_COLUMNS}) VALUES ({', '.join('?' * 11)})",
            (entry.id, _escape(file), digest, id, entry.title, entry.text, entry.source, entry.url, *lists),
        ).lastrowid
        assert row is not None
        self._database.execute("INSERT INTO earlier_versions VALUES (?, ?)", (row, " ".join(earlier)))
        names = _names(entry)
        name_words, text_words = split_words(names), split_words(entry.text)
        self._database.execute(
            "INSERT INTO terms (rowid, names, text) VALUES (?, ?, ?)",
            (row, " ".join(dict.fromkeys(terms_of_words(name_words))), " ".join(terms_of_words(text_words))),
        )
        defined = find_definitions(f"{names}\n{entry.text}")
        self._database.executemany(
            "INSERT INTO abbreviations VALUES (?, ?, ?)", [(row, *d) for d in defined.items()]
        )
        self._word_changes.update(_counted(name_words + text_words))
        return row

    def delete(self, row: int) -> None:
        entry = self._entry_as_stored(row)
        self._word_changes.subtract(_counted(split_words(f"{_names(entry)}\n{entry.text}")))
        self._database.execute("DELETE FROM terms WHERE rowid = ?", (row,))
        self._database.execute("DELETE FROM entries WHERE row = ?", (row,))

    def move(self, row: int, file: str) -> None:
        self._database.execute("UPDATE entries SET file = ? WHERE row = ?", (_escape(file), row))

    def add_vectors(self, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        """Store each key with its vector, given as the bytes of `VECTOR_TYPE`."""
        self._database.executemany("INSERT INTO vectors VALUES (?, ?)", vectors)

    def link_vectors(self, row: int, keys: Sequence[bytes]) -> None:
        links = [(row, position, key) for position, key in enumerate(keys)]
        # Not INSERT OR REPLACE: its savepoint would make the word index write a segment for every entry.
        self._database.executemany("INSERT INTO entry_vectors VALUES (?, ?, ?)", links)

    def unlink_vectors(self, row: int) -> None:
        self._database.execute("DELETE FROM entry_vectors WHERE row = ?", (row,))

    def rebuild_word_index(self) -> None:
        """Drop the terms of deleted entries, which the index otherwise only marks as deleted."""
        self._database.execute("INSERT INTO terms (terms) VALUES ('rebuild')")

    def finish(self, settings: Mapping[str, Any]) -> None:
        """End a change: settle the word counts, drop unused vectors, and start a new revision."""
        self._database.executemany(
            "INSERT INTO words VALUES (?, ?) "
            "ON CONFLICT (word) DO UPDATE SET entries = entries + excluded.entries",
            self._word_changes.items(),
        )
        self._word_changes.clear()
        self._database.execute("DELETE FROM words WHERE entries <= 0")
        self._database.execute("DELETE FROM vectors WHERE key NOT IN (SELECT key FROM entry_vectors)")
        stamp = {"revision": uuid.uuid4().hex, "updated": datetime.now(UTC).isoformat(timespec="seconds")}
        rows = [(name, json.dumps(value)) for name, value in {**settings, **stamp}.items()]
        self._database.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)


def _escape(file: str) -> str:
    """A path in which bytes that are not UTF-8 are spelt out, since SQLite cannot store them as text."""
    return file.encode(errors="backslashreplace").decode()


def _unescape(file: str) -> str:
    return re.sub(r"\\u(dc[89a-f][0-9a-f])", lambda code: chr(int(code[1], 16)), file)


def _any_of(terms: Sequence[str]) -> str:
    # A term holds no double quote, so quoting keeps it from being read as syntax.
    return " OR ".join(f'"{term}"' for term in terms)


def _entry(found: Sequence[Any]) -> Entry:
    wordings, synonyms, metadata = map(json.loads, found[5:])
    return Entry(found[0], found[1], found[2], found[3], found[4], tuple(wordings), tuple(synonyms), metadata)


def _names(entry: Entry) -> str:
    return "\n".join([entry.title, *entry.wordings, *entry.synonyms])


def _counted(words: list[str]) -> Iterator[str]:
    return filter(str.isalpha, set(words))
