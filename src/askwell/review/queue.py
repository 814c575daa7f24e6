"""The questions that went unanswered or were badly rated, grouped by meaning: what the content lacks."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.answering.links import wording_key
from askwell.answering.replies import Weighed
from askwell.errors import InputError
from askwell.library import Library
from askwell.progress import Progress, silent
from askwell.review.decisions import Decision, entry_with_id, link_notices, list_decisions
from askwell.review.feedback import recording_is_full
from askwell.review.grouping import group_by_meaning
from askwell.review.privacy import expire_for_reading
from askwell.review.scoring import present_tuning, question_vectors, score_questions, untuned_reply
from askwell.snapshot import library_vocabulary
from askwell.storage.journal import open_journal, text_hash
from askwell.storage.store import open_store

MOST_WORDINGS = 2000
_CANDIDATES, _COMMENTS = 3, 5
_KEY_LENGTH = 8
_FULL = "The journal is full, so questions are no longer recorded. Shorten the retention period, or purge it."

Rows = list[sqlite3.Row]


@dataclass(frozen=True)
class Wording:
    key: str
    """A short name for it, which stays the same."""
    question: str
    count: int


@dataclass(frozen=True)
class Suggestion:
    id: str
    title: str
    text: str
    confidence: float
    helpful: int = 0
    """How many who asked the group's questions said that this entry helped."""
    unhelpful: int = 0


@dataclass(frozen=True)
class Group:
    question: str
    """Its most frequent wording."""
    count: int
    unanswered: int
    unhelpful: int
    last_asked: str
    wordings: tuple[Wording, ...]
    comments: tuple[str, ...]
    """The latest few."""
    candidates: tuple[Suggestion, ...]


@dataclass(frozen=True)
class Queue:
    groups: tuple[Group, ...]
    """Most frequent first."""
    total: int
    """How many groups there are, on this page and others."""
    notices: tuple[str, ...]


def read_queue(library: Library, limit: int = 20, offset: int = 0, progress: Progress = silent) -> Queue:
    if limit < 1 or offset < 0:
        raise InputError("Ask for 1 group or more, from an offset of 0 or more.")
    since = expire_for_reading(library.path)
    # The sort is stable, so among equally frequent wordings the latest comes first.
    waiting = sorted(_waiting(library.path, since), key=_askers, reverse=True)
    notices = link_notices(library.path)
    if len(waiting) > MOST_WORDINGS:
        notices.append(f"Only the {MOST_WORDINGS:,} most frequent of {len(waiting):,} wordings are shown.")
        del waiting[MOST_WORDINGS:]
    with open_journal(library.path) as journal:
        notices += [_FULL] if recording_is_full(journal) else []
    questions = [rows[-1]["text"] for rows in waiting]
    with open_store(library.path) as store:
        vocabulary = library_vocabulary(store.settings())
    places = group_by_meaning(questions, question_vectors(library, questions, progress), vocabulary)
    groups = sorted(([waiting[p] for p in group] for group in places), key=lambda g: -sum(map(_askers, g)))
    page = groups[offset : offset + limit]
    leaders = [group[0][-1]["text"] for group in page]
    scores = score_questions(library, leaders, present_tuning(library).weights, progress)
    shown = (
        _group(group, _suggestions(library.path, scored.candidates))
        for group, scored in zip(page, scores, strict=True)
    )
    return Queue(tuple(shown), len(groups), tuple(notices))


def find_entries(library: Library, text: str) -> list[Suggestion]:
    """The entries nearest to an editor's own words, best first."""
    explanation = untuned_reply(library, text, present_tuning(library).weights).explanation
    return _suggestions(library.path, explanation.candidates if explanation else ())


def resolve_keys(library_path: Path, questions: Sequence[str]) -> list[str]:
    """The questions, with each key of the queue replaced by its wording."""
    with open_journal(library_path) as journal:
        rows = journal.execute(
            "SELECT text FROM questions WHERE text IS NOT NULL ORDER BY time DESC"
        ).fetchall()
    by_key = {_key(text): text for (text,) in rows}
    for question in questions:
        if question not in by_key and re.fullmatch(r"[0-9a-f]{6,10}|\d+", question):
            raise InputError(f"No question has the key '{question}'. `askwell review queue` shows the keys.")
    return [by_key.get(question, question) for question in questions]


def _waiting(library_path: Path, since: str) -> list[Rows]:
    """The rows of each wording that needs an editor, newest first."""
    decided = {wording_key(d.question): d for d in list_decisions(library_path) if d.applies}
    with open_store(library_path) as store:
        indexed = store.settings()["updated"]

    def reopens(row: sqlite3.Row, decision: Decision) -> bool:
        """A complaint reopens a link; and "no answer" too, if the missing entry may have come since."""
        complaint = row["helpful"] == 0 and row["time"] > decision.time
        return bool(complaint and (decision.entry_id or decision.time < indexed < row["time"]))

    with open_journal(library_path) as journal:
        rows = journal.execute(
            "SELECT * FROM questions WHERE text IS NOT NULL AND (status != 'answered' OR NOT helpful "
            "OR reply_id IN (SELECT reply_id FROM questions WHERE NOT helpful)) "
            "AND time >= ? ORDER BY time DESC, row DESC",
            (since,),
        ).fetchall()
    waiting = defaultdict(list)
    for row in rows:
        wording = wording_key(row["text"])
        decision = decided.get(wording)
        if wording and (not decision or reopens(row, decision)):
            waiting[wording].append(row)
    return list(waiting.values())


def _askers(rows: Iterable[sqlite3.Row]) -> int:
    """One asker may have rated several entries of a reply."""
    return len({row["reply_id"] or row["row"] for row in rows})


def _key(question: str) -> str:
    return text_hash(wording_key(question))[:_KEY_LENGTH]


def _suggestions(library_path: Path, candidates: Sequence[Weighed]) -> list[Suggestion]:
    with open_store(library_path) as store:
        return [
            Suggestion(entry.id, entry.title, entry.text, round(candidate.confidence, 4))
            for candidate in candidates
            if (entry := entry_with_id(store, candidate.id))
        ]


def _group(wordings: Sequence[Rows], candidates: Sequence[Suggestion]) -> Group:
    rows = sorted((row for own in wordings for row in own), key=lambda row: row["time"], reverse=True)
    votes = Counter((row["entry_id"], row["helpful"]) for row in rows)
    rated = [replace(c, helpful=votes[c.id, 1], unhelpful=votes[c.id, 0]) for c in candidates]
    return Group(
        question=wordings[0][-1]["text"],
        count=_askers(rows),
        unanswered=_askers(row for row in rows if row["status"] in ("suggestions", "no_answer")),
        unhelpful=_askers(row for row in rows if row["helpful"] == 0),
        last_asked=rows[0]["time"],
        wordings=tuple(Wording(_key(own[-1]["text"]), own[-1]["text"], _askers(own)) for own in wordings),
        comments=tuple(dict.fromkeys(row["comment"] for row in rows if row["comment"]))[:_COMMENTS],
        candidates=tuple(
            c for place, c in enumerate(rated) if place < _CANDIDATES or c.helpful or c.unhelpful
        ),
    )
