"""Checking a sheet of questions against the entries that should answer them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from askwell.answering.replies import Reply, Status
from askwell.errors import LibraryError
from askwell.library import Library
from askwell.progress import Progress, silent
from askwell.review.judged import Judgement, read_judged

Outcome = Literal["passed", "wrong_answer", "unanswered", "unknown_entry"]


@dataclass(frozen=True)
class Trial:
    question: str
    where: str
    expected: tuple[str, ...]
    """Any of these entries passes. With none, only the lack of an answer does."""
    outcome: Outcome
    status: Status
    given: str | None
    """The first answer or suggestion."""
    confidence: float | None

    def explain(self) -> str:
        expected = " or ".join(f"'{id}'" for id in self.expected) or "no answer"
        if self.outcome == "unknown_entry":
            return f"expected {expected}, which the library lacks"
        if self.status == "answered":
            return f"expected {expected}, got '{self.given}' ({self.confidence:.2f})"
        nearest = f" (nearest: '{self.given}', {self.confidence:.2f})" if self.given else ""
        return f"expected {expected}, got no sure answer{nearest}"


@dataclass(frozen=True)
class Trials:
    passed: int
    failed: int
    results: tuple[Trial, ...]
    notices: tuple[str, ...]


def try_questions(
    library: Library, questions: str | Path, *, threshold: float | None = None, progress: Progress = silent
) -> Trials:
    """Ask each question of a sheet as an asker would, with the links, weights and threshold in force.

    Args:
        library: The library to test.
        questions: A sheet of questions and their right entries.
        threshold: One to use in place of the library's own.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        How many passed, and the outcome of each.

    Example:
        >>> trials = try_questions(Library("clinic.askwell"), "questions.csv")
        >>> print(trials.passed, "of", len(trials.results))
    """
    notices: list[str] = []
    judgements = read_judged(Path(questions), library.path, notices.append)
    results = []
    for judgement in judgements:
        reply = library.ask(judgement.question, threshold=threshold)
        if reply.error:
            raise LibraryError(reply.error)
        first = reply.answers[0] if reply.answers else None
        results.append(
            Trial(
                question=judgement.question,
                where=judgement.where,
                expected=judgement.right or judgement.unknown,
                outcome=_outcome(judgement, reply),
                status=reply.status,
                given=first.id if first else None,
                confidence=first.confidence if first else None,
            )
        )
        progress("Testing", len(results), len(judgements))
    if lacking := [judgement for judgement in judgements if judgement.right and judgement.unknown]:
        notices.append(
            f"Questions that also name an entry which the library lacks: {len(lacking):,}, "
            f"first {lacking[0].where} ('{lacking[0].unknown[0]}')."
        )
    passed = sum(result.outcome == "passed" for result in results)
    return Trials(passed, len(results) - passed, tuple(results), tuple(notices))


def _outcome(judgement: Judgement, reply: Reply) -> Outcome:
    if judgement.unknown and not judgement.right:
        return "unknown_entry"
    if reply.status == "answered":
        return "passed" if reply.answers[0].id in judgement.right else "wrong_answer"
    return "unanswered" if judgement.right else "passed"
