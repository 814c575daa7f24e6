"""Recording what was shown, and what askers thought of it. None of it changes an answer."""

import json
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from askwell.answering.replies import Reply
from askwell.errors import AskwellError, InputError
from askwell.review.privacy import expire, privacy_in
from askwell.storage.journal import Journal, open_journal, text_hash, timestamp
from askwell.storage.store import open_store

LONGEST_QUESTION, LONGEST_COMMENT = 20_000, 2_000
MOST_REPLIES = 300_000
# Recording stops first, so that it leaves room for feedback.
RECORDING_BYTES, FEEDBACK_BYTES = 200 * 2**20, 250 * 2**20
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class JournalFullError(AskwellError):
    """The journal has reached its size limit."""


@dataclass(frozen=True)
class Receipt:
    reply_id: str | None
    helpful: bool
    question_stored: bool
    kept_days: int


def record_reply(library_path: Path, reply: Reply, *, keep_question: bool = True) -> str:
    """Note what was shown, and give the id for feedback.

    The question is stored only while recording is on, and even then not without `keep_question`.
    """
    reply_id, now = secrets.token_hex(12), timestamp()
    shown = json.dumps([(answer.id, text_hash(answer.text)) for answer in reply.answers])
    with open_journal(library_path, write=True) as journal:
        expire(journal)
        row = journal.execute(
            "INSERT INTO replies VALUES (NULL, ?, ?, ?, ?)", (reply_id, now, reply.status, shown)
        ).lastrowid
        journal.execute("DELETE FROM replies WHERE row <= ? - ?", (row, MOST_REPLIES))
        _count(journal, now, reply.status, 1)
        if keep_question and privacy_in(journal).recording and not recording_is_full(journal):
            question = storable(reply.question)
            if len(question) > LONGEST_QUESTION:
                question = "…" + question[-LONGEST_QUESTION + 1 :]  # people put their question last
            journal.execute(
                "INSERT INTO questions (reply_id, time, text, status) VALUES (?, ?, ?, ?)",
                (reply_id, now, question, reply.status),
            )
    return reply_id


def take_feedback(
    library_path: Path,
    *,
    helpful: bool,
    reply_id: str | None = None,
    question: str | None = None,
    entry_id: str | None = None,
    comment: str | None = None,
) -> Receipt:
    """Store a rating of a recorded reply, or of the answer to a question.

    Each entry that a reply showed has one rating: the last.
    """
    question = _bounded("question", question, LONGEST_QUESTION)
    comment = _bounded("comment", comment, LONGEST_COMMENT)
    if reply_id is None:
        if question is None:
            raise InputError("The feedback is about nothing. Give the question, or the id of the reply.")
        with open_store(library_path) as store:
            if entry_id is not None and store.row_of(storable(entry_id)) is None:
                raise InputError("The library has no entry with that id. An answer shows its entry's id.")
    now = timestamp()
    with open_journal(library_path, write=True) as journal:
        expire(journal)
        if _bytes_used(journal) >= FEEDBACK_BYTES:
            raise JournalFullError(
                "There is no room for more feedback. The owner can make some with `askwell review purge`."
            )
        status = None
        if reply_id is not None:
            status, entry_id = _rated(journal, storable(reply_id), entry_id)
        for earlier in journal.execute("SELECT * FROM questions WHERE reply_id = ?", (reply_id,)).fetchall():
            question = earlier["text"] or question
            if earlier["helpful"] is not None and earlier["entry_id"] == entry_id:
                comment = comment or earlier["comment"]
                _count(journal, earlier["time"], _vote(earlier["helpful"]), -1)
        replaced = "DELETE FROM questions WHERE reply_id = ? AND (helpful IS NULL OR entry_id IS ?)"
        journal.execute(replaced, (reply_id, entry_id))
        journal.execute(
            "INSERT INTO questions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (reply_id, now, question, status, entry_id, helpful, comment),
        )
        _count(journal, now, _vote(helpful), 1)
        return Receipt(reply_id, helpful, question is not None, privacy_in(journal).retention_days)


def storable(text: str) -> str:
    """`text` as SQLite can hold it, and as it reads back from an exported sheet."""
    return _UNSTORABLE.sub("\ufffd", re.sub(r"\r\n?", "\n", text)).strip()


def recording_is_full(journal: Journal) -> bool:
    return _bytes_used(journal) >= RECORDING_BYTES


def _bounded(name: str, text: str | None, longest: int) -> str | None:
    if text and len(text) > longest:
        raise InputError(f"The {name} has {len(text):,} characters. Shorten it to {longest:,}.")
    return storable(text or "") or None


def _rated(journal: Journal, reply_id: str, entry_id: str | None) -> tuple[str, str | None]:
    """The status of a reply, and the entry that feedback on it is about."""
    reply = journal.execute("SELECT status, shown FROM replies WHERE id = ?", (reply_id,)).fetchone()
    if reply is None:
        raise InputError("No reply has that id, or it is past the retention period. Ask the question again.")
    shown = [id for id, _ in json.loads(reply["shown"])]
    if entry_id is not None and entry_id not in shown:
        raise InputError("That reply did not show that entry. Give the id of one of its answers, or none.")
    return reply["status"], entry_id or (shown[0] if reply["status"] == "answered" else None)


def _vote(helpful: bool) -> str:
    return "helpful" if helpful else "unhelpful"


def _count(journal: Journal, time: str, name: str, change: int) -> None:
    journal.execute(
        "INSERT INTO counts VALUES (date(?), ?, ?) "
        "ON CONFLICT (day, name) DO UPDATE SET count = count + excluded.count",
        (time, name, change),
    )


def _bytes_used(journal: Journal) -> int:
    sql = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    return int(journal.execute(sql).fetchone()[0])
