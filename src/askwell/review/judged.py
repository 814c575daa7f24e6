"""Questions with their right entries: from a sheet, a BEIR folder or the editors' decisions."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.answering.links import wording_key
from askwell.errors import InputError
from askwell.formats.beir import read_judgements
from askwell.formats.limits import MAX_MESSAGE_CHARACTERS
from askwell.formats.tables import Row, Table, read_table
from askwell.formats.values import label_key, parse_yes_or_no
from askwell.notices import Notify
from askwell.review.decisions import link_notices, list_decisions
from askwell.review.evaluation import lowest_correct_grade
from askwell.storage.store import open_store

_QUESTION = ("question", "message", "query", "text", "questions")
_ENTRY = (
    *("entry", "entry id", "entry ids", "entries", "expected", "expected id", "expected entry"),
    *("expected entries", "right entry", "answer id", "answer ids", "answers", "expected answer", "answer"),
)
_LABEL = ("label", "correct", "is correct", "right", "relevant", "grade", "judgement", "verdict")
_NO_ENTRY = ("", "none", "no answer", "no_answer", "n/a", "-")


@dataclass(frozen=True)
class Judgement:
    question: str
    right: tuple[str, ...]
    """The ids of the entries that answer it. There are none where the library should not answer."""
    where: str
    unknown: tuple[str, ...] = ()
    """The entries that the sheet expects, but the library lacks."""


def check_judged(sheet: Path) -> None:
    """Raise whatever can be found wrong without a library."""
    (read_judgements if sheet.is_dir() else _read_sheet)(sheet)


def _read_sheet(sheet: Path) -> tuple[Table, str, str]:
    """The table, with its columns of questions and of entries."""
    table = read_table(sheet, expect=[*_QUESTION, *_ENTRY])
    if not table.rows:
        raise InputError(f"{sheet} holds no questions. Add a row for each below the header.")
    return table, table.require(_QUESTION), table.require(_ENTRY)


def read_judged(sheet: Path, library_path: Path, notify: Notify) -> list[Judgement]:
    """One judgement a question. Rows of one question add up, and a row labelled 0 names a wrong entry."""
    if sheet.is_dir():
        return _graded_judgements(sheet, library_path, notify)
    table, question, entry = _read_sheet(sheet)
    for skipped in table.skipped:
        notify(f"Left out {skipped.where}: {skipped.reason}.")
    label, ids = table.find(_LABEL), _ids_by_name(library_path)
    judged: dict[str, Judgement] = {}
    for row in table.rows:
        if not row[question]:
            raise InputError(f"{row.where} has no question. Fill it in, or remove the row.")
        if len(row[question]) > MAX_MESSAGE_CHARACTERS:
            raise InputError(
                f"{row.where} has a question longer than the limit of {MAX_MESSAGE_CHARACTERS:,} characters. "
                "Keep the part that asks."
            )
        names = _names(row[entry], ids) if label is None or _says_right(row, label) else []
        key = wording_key(row[question]) or row[question]
        earlier = judged.get(key) or Judgement(row[question], (), row.where)
        if label is None and key in judged and bool(names) != bool(earlier.right or earlier.unknown):
            raise InputError(
                f"{row.where} repeats the question of {earlier.where}, but only one of them expects an "
                "answer. Remove the other."
            )
        found = {name: _look_up(name, ids) for name in names}
        judged[key] = replace(
            earlier,
            right=tuple(dict.fromkeys([*earlier.right, *(id for own in found.values() for id in own)])),
            unknown=(*earlier.unknown, *(name for name, own in found.items() if not own)),
        )
    if label is None and (repeats := len(table.rows) - len(judged)):
        notify(f"Rows that repeat a question ({repeats:,}) were joined, so each question counts once.")
    return list(judged.values())


def judgements_from(sheet: Path | None, library_path: Path, notify: Notify) -> list[Judgement]:
    """A sheet's judgements, all of whose entries must exist; or without a sheet, the editors'."""
    if sheet is None:
        return _editors_judgements(library_path, notify)
    judged = read_judged(sheet, library_path, notify)
    if lacking := [judgement for judgement in judged if judgement.unknown]:
        more = f" (and so for {len(lacking) - 1:,} more questions)" if len(lacking) > 1 else ""
        raise InputError(
            f"{lacking[0].where}: {library_path} has no entry '{lacking[0].unknown[0][:80]}'{more}. "
            "Give an entry's id or title, or 'none'. `askwell review find WORDS` shows ids."
        )
    return judged


def entry_id_for(name: str, library_path: Path) -> str:
    """The id of the one entry with this id or title. Any other name comes back as it is."""
    found = _look_up(name, _ids_by_name(library_path))
    if len(found) > 1:
        raise InputError(f"{len(found):,} entries have that title. Give one id, such as '{found[0]}'.")
    return found[0] if found else name


def _graded_judgements(folder: Path, library_path: Path, notify: Notify) -> list[Judgement]:
    """A BEIR folder's, read as `askwell evaluate` reads them: an entry that nobody graded is wrong."""
    queries, grades = read_judgements(folder)
    lowest = lowest_correct_grade(grades.values())
    with open_store(library_path) as store:
        ids = {entry.id for entry in store.stored()}
    judged = []
    for query, question in queries.items():
        if not question.strip():
            notify(f"Left out query {query}: it is empty.")
            continue
        correct = [id for id, grade in grades[query].items() if grade >= lowest]
        right, unknown = (
            tuple(id for id in correct if id in ids),
            tuple(id for id in correct if id not in ids),
        )
        judged.append(Judgement(question, right, f"{folder}, query {query}", unknown))
    if not judged:
        raise InputError(f"{folder} holds no questions. Fill in the texts in queries.jsonl.")
    notify(f"Grades from {lowest} count as right.")
    return judged


def _editors_judgements(library_path: Path, notify: Notify) -> list[Judgement]:
    for notice in link_notices(library_path):
        notify(notice)
    judged = [
        Judgement(
            decision.question, (decision.entry_id,) if decision.entry_id else (), f"decision {decision.id}"
        )
        for decision in reversed(list_decisions(library_path))
        if decision.applies
    ]
    if not judged:
        raise InputError(
            "Editors have decided nothing yet. Give a sheet with the columns 'question' and 'entry', "
            "or work through `askwell review queue`."
        )
    return judged


def _ids_by_name(library_path: Path) -> dict[str, list[str]]:
    """An entry goes by its id, or by the words of its title. An id may be respelt: FLU for flu, 7.0 for 7."""
    with open_store(library_path) as store:
        stored = store.stored()
    by_title, by_key = defaultdict(list), defaultdict(list)
    for entry in stored:
        by_title[wording_key(entry.title)].append(entry.id)
        by_key[label_key(entry.id)].append(entry.id)
    by_title.pop("", None)
    respelt = {key: ids for key, ids in by_key.items() if len(ids) == 1}
    return {**respelt, **by_title, **{entry.id: [entry.id] for entry in stored}}


def _look_up(name: str, ids: Mapping[str, Sequence[str]]) -> Sequence[str]:
    # "1,2" is a list of ids, and not the number 1.2.
    return (
        ids.get(name) or ids.get(wording_key(name)) or (() if "," in name else ids.get(label_key(name), ()))
    )


def _names(cell: str, ids: Mapping[str, Sequence[str]]) -> list[str]:
    if _look_up(cell, ids):
        return [cell]
    if label_key(cell) in _NO_ENTRY:
        return []
    names = [name.strip() for name in re.split(r"[\n|]", cell) if name.strip()] or [cell]
    # Titles hold commas, so those separate only where nothing but ids lies between them.
    listed = [name.strip() for name in re.split(r"[\n|,;]", cell) if name.strip()]
    return listed if listed and all(name in ids or label_key(name) in ids for name in listed) else names


def _says_right(row: Row, label: str) -> bool:
    if (right := parse_yes_or_no(row[label])) is None:
        raise InputError(
            f"{row.where}: '{label}' is '{row[label][:40]}'. Give 1 where the entry answers the question and "
            "0 where it does not, or rename the column."
        )
    return right
