"""Reading back what was shown, and the feedback on it."""

import json
from dataclasses import dataclass
from pathlib import Path

from askwell.review.privacy import expire_for_reading
from askwell.storage.journal import open_journal


@dataclass(frozen=True)
class Shown:
    id: str
    content_hash: str
    """The first 32 hexadecimal digits of the SHA-256 of the entry's text."""


@dataclass(frozen=True)
class Record:
    """A reply, a rating, or both."""

    time: str
    reply_id: str | None
    status: str | None
    shown: tuple[Shown, ...]
    question: str | None
    helpful: bool | None
    entry_id: str | None
    """The entry that the feedback is about."""
    comment: str | None


def read_records(library_path: Path, limit: int, *, rated: bool = False) -> list[Record]:
    """The latest replies and feedback, newest first; or only those with feedback."""
    since = expire_for_reading(library_path)
    sql = """
        SELECT * FROM (
            SELECT r.time, r.id, r.status, shown, text, helpful, entry_id, comment
            FROM replies r LEFT JOIN questions ON reply_id = r.id
            UNION ALL
            SELECT time, reply_id, status, '[]', text, helpful, entry_id, comment
            FROM questions WHERE NOT EXISTS (SELECT 1 FROM replies WHERE id = reply_id)
        ) WHERE (helpful IS NOT NULL OR NOT ?) AND time >= ? ORDER BY time DESC LIMIT ?
    """
    with open_journal(library_path) as journal:
        rows = journal.execute(sql, (rated, since, limit)).fetchall()
    return [
        Record(
            time=row["time"],
            reply_id=row["id"],
            status=row["status"],
            shown=tuple(Shown(*item) for item in json.loads(row["shown"])),
            question=row["text"],
            helpful=None if row["helpful"] is None else bool(row["helpful"]),
            entry_id=row["entry_id"],
            comment=row["comment"],
        )
        for row in rows
    ]
