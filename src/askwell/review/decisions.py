"""What editors decide about a question: its entry, or that it has none."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from askwell.answering.links import wording_key
from askwell.errors import InputError
from askwell.records import Entry
from askwell.review.editors import checked_name
from askwell.review.feedback import LONGEST_QUESTION, storable
from askwell.review.privacy import expire
from askwell.storage.journal import Journal, mark_retuned, open_journal, text_hash, timestamp
from askwell.storage.links import LinkTarget, read_target, record_file, target_of
from askwell.storage.store import Store, open_store, require_library

State = Literal["ok", "changed", "replaced", "gone", "superseded", "undone"]
STATE_NOTES: dict[State, str] = {
    "ok": "",
    "changed": "The entry's text has changed since. The link still applies: read it, and link it again.",
    "replaced": "Its id may have passed to other content. The link is off until it is made again.",
    "gone": "The entry is no longer in the library. The link is off until the entry returns.",
    "superseded": "A later decision on the same question applies.",
    "undone": "It was undone.",
}
_WHERE = "See Decisions on the desk, or `askwell review decisions`."


@dataclass(frozen=True)
class Decision:
    id: int
    question: str
    entry_id: str | None
    """None where the question has no answer."""
    title: str | None
    """The entry's title at the time."""
    editor: str
    time: str
    state: State
    undone_by: str | None
    undone: str | None
    entry_now: str | None
    """The entry's title and text as they are now, if they have changed."""

    @property
    def applies(self) -> bool:
        return self.state in ("ok", "changed")


def entry_with_id(store: Store, id: str) -> Entry | None:
    row = store.row_of(storable(id))
    return None if row is None else store.entry(row)


def decide(library_path: Path, questions: Sequence[str], entry_id: str | None, editor: str) -> list[Decision]:
    """Link each wording to an entry or, with None, mark it as having no answer. It applies at once."""
    editor = checked_name(editor)
    wordings = {wording_key(question): question for question in map(storable, questions)}
    if not wordings or "" in wordings:
        raise InputError("A question to decide on has no words. Give it as someone would ask it.")
    if max(map(len, wordings.values())) > LONGEST_QUESTION:
        raise InputError(f"A question has more than {LONGEST_QUESTION:,} characters. Shorten it.")
    with open_store(library_path) as store:
        entry = None if entry_id is None else entry_with_id(store, entry_id)
        target = target_of(entry, store) if entry else None
    if entry_id is not None and entry is None:
        raise InputError(f"The library has no entry '{entry_id}'. `askwell review find WORDS` shows ids.")
    linked = (entry.id, target.title, target.content_hash) if entry and target else (None, None, None)
    sql = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)"
    with open_journal(library_path, write=True) as journal:
        expire(journal)
        ids = {
            journal.execute(sql, (*item, *linked, editor, timestamp())).lastrowid for item in wordings.items()
        }
        if target:
            for id in filter(None, ids):
                record_file(journal, id, target.file_hash)
        mark_retuned(journal)
    return [
        decision for decision in reversed(list_decisions(library_path, history=True)) if decision.id in ids
    ]


def undo(library_path: Path, ids: Sequence[int], editor: str) -> list[Decision]:
    """Take decisions back, all or none. Any earlier ones that so apply again are given after them."""
    editor = checked_name(editor)
    require_library(library_path)
    with open_journal(library_path, write=True) as journal:
        standing = _standing(journal)
        open_to_undo = {id for (id,) in journal.execute("SELECT id FROM decisions WHERE undone IS NULL")}
        for id in ids:
            if id not in open_to_undo:
                raise InputError(
                    f"There is no decision {id} to undo, so none was. `askwell review decisions` lists them."
                )
            sql = "UPDATE decisions SET undone_by = ?, undone = ? WHERE id = ?"
            journal.execute(sql, (editor, timestamp(), id))
        revived = _standing(journal) - standing
        mark_retuned(journal)
    history = list_decisions(library_path, history=True)
    undone = [decision for decision in history if decision.id in ids]
    return undone + [decision for decision in history if decision.id in revived]


def list_decisions(library_path: Path, history: bool = False) -> list[Decision]:
    """The latest decision on each question, newest first; with `history`, also those undone or superseded."""
    with open_journal(library_path) as journal:
        standing = _standing(journal)
        rows = journal.execute("SELECT * FROM decisions ORDER BY id DESC").fetchall()
        targets = {row["id"]: read_target(journal, row) for row in rows if row["id"] in standing}
    with open_store(library_path) as store:
        return [
            _decision(row, targets.get(row["id"]), store) for row in rows if history or row["id"] in standing
        ]


def link_notices(library_path: Path) -> list[str]:
    """A line about the links whose entries have changed or gone, if there are any."""
    states = [decision.state for decision in list_decisions(library_path)]
    changed, off = states.count("changed"), states.count("gone") + states.count("replaced")
    parts = [f"{changed:,} whose entry's text changed"] if changed else []
    parts += [f"{off:,} switched off, as the entry is gone or replaced"] if off else []
    return [f"Editors' links need a look: {'; '.join(parts)}. {_WHERE}"] if parts else []


def no_answer_notices(library_path: Path) -> list[str]:
    """A line for whoever adds entries, which the questions marked as having no answer would never get."""
    marked = sum(decision.entry_id is None for decision in list_decisions(library_path))
    advice = f"Undo those that a new entry answers. {_WHERE}"
    return [f"Questions that editors marked as having no answer: {marked:,}. {advice}"] if marked else []


def _standing(journal: Journal) -> set[int]:
    return {id for (id,) in journal.execute("SELECT id FROM standing_decisions")}


def _decision(row: sqlite3.Row, target: LinkTarget | None, store: Store) -> Decision:
    """`target` is None for a decision that no longer stands."""
    entry = None if row["entry_id"] is None else entry_with_id(store, row["entry_id"])
    state = _state(row, target, entry, store)
    return Decision(
        id=row["id"],
        question=row["question"],
        entry_id=row["entry_id"],
        title=row["title"],
        editor=row["editor"],
        time=row["time"],
        state=state,
        undone_by=row["undone_by"],
        undone=row["undone"],
        entry_now=f"{entry.title}\n{entry.text}" if entry and state in ("changed", "replaced") else None,
    )


def _state(row: sqlite3.Row, target: LinkTarget | None, entry: Entry | None, store: Store) -> State:
    if target is None:
        return "undone" if row["undone"] else "superseded"
    if row["entry_id"] is None:
        return "ok"
    if entry is None:
        return "gone"
    if not target.is_still(entry, store):
        return "replaced"
    return "ok" if text_hash(entry.text) == row["content_hash"] else "changed"
