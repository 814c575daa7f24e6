"""Indexing into a copy of the library, which is published only if no test question has begun to fail."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from askwell.errors import InputError
from askwell.files import atomic_file
from askwell.indexing.building import IndexReport
from askwell.indexing.unfinished import unfinished_work
from askwell.library import Library
from askwell.progress import Progress, silent
from askwell.review.judged import check_judged
from askwell.review.testing import Trial, try_questions
from askwell.storage.database import changed_meanwhile, connect, explain
from askwell.storage.side_files import STAGED_SUFFIX
from askwell.storage.store import Store, open_store

_FAILURES_NAMED = 10


def index_tested(
    library_path: Path, questions: Path, build: Callable[[Path], IndexReport], progress: Progress = silent
) -> IndexReport:
    """Run `build` on a staged copy, and publish that unless a question which passed before now fails."""
    check_judged(questions)  # a bad sheet should not show only after the long work
    with unfinished_work(library_path), _stage(library_path) as staged:
        revision, entries = None, 0
        if library_path.exists():
            revision, entries = _state(library_path)
            _copy(library_path, staged)
        before = try_questions(Library(library_path), questions, progress=progress).results if entries else ()
        passed = {trial.question for trial in before if trial.outcome == "passed"}
        report = build(staged)
        after = try_questions(Library(staged), questions, progress=progress)
        if broken := [t for t in after.results if t.outcome != "passed" and t.question in passed]:
            raise _refusal(broken)
        if not library_path.exists():
            with atomic_file(library_path.resolve()) as draft:
                _copy(staged, draft)
        elif _state(staged)[0] != revision:
            _copy(staged, library_path, revision)
    summary = f"{after.passed:,} of {len(after.results):,} test questions pass, and none has begun to fail."
    return replace(report, notices=(*report.notices, *after.notices, summary))


@contextmanager
def _stage(library_path: Path) -> Iterator[Path]:
    """A free path that shares the library's side files. It is fixed, so a killed run's vectors are found."""
    staged = Path(f"{library_path}{STAGED_SUFFIX}")

    def clear() -> None:
        for path in (staged, Path(f"{staged}-journal")):
            path.unlink(missing_ok=True)

    clear()
    try:
        yield staged
    finally:
        clear()


def _state(library_path: Path) -> tuple[str | None, int]:
    with open_store(library_path) as store:
        return store.settings().get("revision"), store.count()


def _copy(source: Path, target: Path, revision: str | None = None) -> None:
    """Replace `target`, which must still be at `revision`, in one transaction: readers see all or nothing."""
    try:
        with closing(connect(source)) as reader, closing(connect(target)) as writer:
            if target.stat().st_size:
                writer.execute("BEGIN IMMEDIATE")
                # A backup cannot run inside a transaction. In this mode the lock outlasts it.
                writer.execute("PRAGMA locking_mode = EXCLUSIVE")
                if Store(writer).settings().get("revision") != revision:
                    raise changed_meanwhile(target)
                writer.execute("COMMIT")
            reader.backup(writer)
    except sqlite3.DatabaseError as error:
        raise explain(error, target) from error


def _refusal(broken: list[Trial]) -> InputError:
    named = [f"{trial.where}: {trial.explain()}" for trial in broken[:_FAILURES_NAMED]]
    more = f"; and {len(broken) - len(named):,} more" if len(broken) > len(named) else ""
    return InputError(
        f"Nothing was published, as {len(broken):,} of the test questions passed before and would now fail. "
        f"{'; '.join(named)}{more}. Mend the content, or change what the sheet expects."
    )
