"""Whether questions are recorded, how long anything is kept, and deleting it."""

from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.storage.journal import (
    Journal,
    can_write_journal,
    change_setting,
    journal_path,
    mark_retuned,
    open_journal,
    setting,
    text_hash,
    timestamp,
)
from askwell.storage.store import require_library
from askwell.text.words import fold

DEFAULT_RETENTION_DAYS = 90
_LONGEST_RETENTION_DAYS = 36_500


@dataclass(frozen=True)
class Privacy:
    recording: bool
    """Whether every question is stored. If not, only those that come with feedback are."""
    retention_days: int


@dataclass(frozen=True)
class Purged:
    replies: int = 0
    questions: int = 0
    """Recorded questions and feedback."""
    decisions: int = 0


def read_privacy(library_path: Path) -> Privacy:
    with open_journal(library_path) as journal:
        return privacy_in(journal)


def privacy_in(journal: Journal) -> Privacy:
    days = setting(journal, "retention_days", str(DEFAULT_RETENTION_DAYS))
    return Privacy(setting(journal, "recording", "off") == "on", int(days))


def set_privacy(
    library_path: Path, recording: bool | None = None, retention_days: int | None = None
) -> Privacy:
    """Change what is given. A shorter retention period deletes at once what is then too old."""
    if retention_days is not None and not 1 <= retention_days <= _LONGEST_RETENTION_DAYS:
        raise InputError(
            f"The retention period is {retention_days} days. Give 1 to {_LONGEST_RETENTION_DAYS:,}."
        )
    require_library(library_path)
    if recording is None and retention_days is None:
        return read_privacy(library_path)
    with open_journal(library_path, write=True) as journal:
        if recording is not None:
            change_setting(journal, "recording", "on" if recording else "off")
        if retention_days is not None:
            change_setting(journal, "retention_days", str(retention_days))
        expire(journal)
        return privacy_in(journal)


def expire(journal: Journal) -> Purged:
    """Delete what is past the retention period."""
    return _delete_before(journal, timestamp(privacy_in(journal).retention_days))


def expire_for_reading(library_path: Path) -> str:
    """Delete what is past its time, unless the journal is read-only. Gives the earliest time to show."""
    if can_write_journal(library_path) or not journal_path(library_path).exists():
        purge(library_path)
    return timestamp(read_privacy(library_path).retention_days)


def purge(library_path: Path, *, everything: bool = False, containing: str | None = None) -> Purged:
    """Delete what is past the retention period, or all that askers left, or all that holds some text.

    Only `containing` touches the editors' decisions that are in force.
    """
    if containing is not None and not containing.strip():
        raise InputError("The text to look for is empty. Give words of the question that has to go.")
    if not journal_path(library_path).exists():
        require_library(library_path)  # a mistyped name must not pass for a purge
        return Purged()
    with open_journal(library_path, write=True) as journal:
        if containing is not None:
            purged = _delete_containing(journal, containing)
        else:
            purged = _delete_before(journal, "9999") if everything else expire(journal)
        if everything or containing is not None:
            journal.execute("DELETE FROM cache")
        return purged


def _delete_before(journal: Journal, time: str) -> Purged:
    old = journal.execute(
        "SELECT text FROM questions WHERE time < ?1 "
        "UNION ALL SELECT question FROM decisions WHERE undone < ?1",
        (time,),
    ).fetchall()
    journal.executemany("DELETE FROM cache WHERE question_hash = ?", [(text_hash(t or ""),) for (t,) in old])
    journal.execute("DELETE FROM cache WHERE time < ?", (time,))
    return Purged(
        journal.execute("DELETE FROM replies WHERE time < ?", (time,)).rowcount,
        journal.execute("DELETE FROM questions WHERE time < ?", (time,)).rowcount,
        journal.execute("DELETE FROM decisions WHERE undone < ?", (time,)).rowcount,
    )


def _delete_containing(journal: Journal, wanted: str) -> Purged:
    def plain(text: str | None) -> str:
        return " ".join(fold(text or "").split())

    journal.create_function("holds", 1, lambda text: plain(wanted) in plain(text))
    questions = journal.execute("DELETE FROM questions WHERE holds(text) OR holds(comment)").rowcount
    decisions = journal.execute("DELETE FROM decisions WHERE holds(question)").rowcount
    if decisions:
        mark_retuned(journal)
    return Purged(0, questions, decisions)
