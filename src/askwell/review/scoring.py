"""What the library makes of questions without the editors' links. Finished work is kept in the journal."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell import __version__
from askwell.answering.pipeline import AskOptions, answer_message
from askwell.answering.replies import Reply, Weighed
from askwell.answering.tuning import Tuning, read_tuning
from askwell.answering.weights import BUILT_IN_WEIGHTS, Weights
from askwell.errors import LibraryError
from askwell.library import Library, check_message
from askwell.progress import Progress, silent
from askwell.review.grouping import meaning_vector
from askwell.storage.journal import can_write_journal, open_journal, text_hash, timestamp
from askwell.storage.store import open_store

_SAVE_EVERY = 20


@dataclass(frozen=True)
class Scored:
    first: str | None
    """The id of the entry that would be given, at a threshold up to `confidence`."""
    confidence: float
    """0 if the entry has a caution, since no threshold would give it."""
    candidates: tuple[Weighed, ...]


def present_tuning(library: Library) -> Tuning:
    return read_tuning(library.path, library.fingerprints())


def untuned_reply(library: Library, question: str, weights: Weights = BUILT_IN_WEIGHTS) -> Reply:
    """An explained reply at threshold 0, without the editors' links, so that their decisions can test it."""
    check_message(question)
    with library.snapshot() as snapshot:
        return answer_message(question, snapshot, Tuning(weights=weights), AskOptions(threshold=0))[0]


def score_questions(
    library: Library, questions: Sequence[str], weights: Weights, progress: Progress = silent
) -> list[Scored]:
    def score(question: str) -> bytes:
        reply = untuned_reply(library, question, weights)
        best = reply.answers[0] if reply.answers else None
        first = (best.id, 0.0 if best.caution else best.confidence) if best else (None, 0.0)
        candidates = reply.explanation.candidates if reply.explanation else ()
        return zlib.compress(json.dumps([*first, list(map(asdict, candidates))]).encode())

    def stamp() -> str:
        with open_store(library.path) as store:
            revision = store.settings()["revision"]
        return json.dumps([revision, library.fingerprints().threshold, weights.to_json()])

    saved = _cached(library.path, "Asking", stamp, questions, score, progress)
    found = (json.loads(zlib.decompress(value)) for value in saved)
    return [Scored(id, sure, tuple(Weighed(**item) for item in items)) for id, sure, items in found]


def question_vectors(library: Library, messages: Sequence[str], progress: Progress) -> NDArray[np.float32]:
    def embed(message: str) -> bytes:
        with library.snapshot() as snapshot:
            return meaning_vector(message, snapshot.models).astype("<f2").tobytes()

    found = _cached(
        library.path, "Grouping", lambda: library.fingerprints().threshold, messages, embed, progress
    )
    return np.array([np.frombuffer(vector, "<f2") for vector in found], dtype=np.float32)


def _cached(
    library_path: Path,
    step: str,
    stamp: Callable[[], str],
    questions: Sequence[str],
    compute: Callable[[str], bytes],
    progress: Progress,
) -> list[bytes]:
    """`compute` of each question. `stamp` names all else that a result depends on. No question is stored."""
    at_start = stamp()
    key = text_hash(f"{__version__} {step} {at_start}")
    with open_journal(library_path) as journal:
        sql = "SELECT value FROM cache WHERE question_hash = ? AND stamp = ?"
        rows = {
            question: journal.execute(sql, (text_hash(question), key)).fetchone() for question in questions
        }
    values: dict[str, bytes] = {question: row[0] for question, row in rows.items() if row}
    missing = [question for question in rows if question not in values]
    for start in range(0, len(missing), _SAVE_EVERY):
        batch = missing[start : start + _SAVE_EVERY]
        for question in batch:
            values[question] = compute(question)
            progress(step, len(values), len(rows))
        if stamp() != at_start:
            raise LibraryError(f"Another program changed {library_path} meanwhile. Try again.")
        if not can_write_journal(library_path):
            continue
        with open_journal(library_path, write=True) as journal:
            saved = [(text_hash(question), key, values[question], timestamp()) for question in batch]
            journal.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?, ?, ?)", saved)
            # Each re-index outdates every score, so only a question's latest few are worth their room.
            journal.executemany(
                "DELETE FROM cache WHERE question_hash = ?1 AND stamp NOT IN "
                "(SELECT stamp FROM cache WHERE question_hash = ?1 ORDER BY time DESC LIMIT 4)",
                [row[:1] for row in saved],
            )
    return [values[question] for question in questions]
