"""Choosing the threshold at which a library's answers are proven to reach a precision."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from askwell.answering.tuning import weights_in_force
from askwell.errors import InputError, LibraryError
from askwell.library import Library
from askwell.progress import Progress, silent
from askwell.review import bounds
from askwell.review.judged import judgements_from
from askwell.review.learning import unseen_by
from askwell.review.scoring import present_tuning, score_questions
from askwell.storage.journal import mark_retuned, open_journal, timestamp
from askwell.storage.store import require_library

_NOT_TYPICAL = (
    "Editors mostly see the questions that went badly. The bound holds for questions like those, "
    "so add a random sample of real ones for a figure that you can quote."
)
_ALL_ANSWERABLE = (
    "Every judged question has an answer in the library. Real ones often have none, and those cause most "
    "wrong answers, so add some with the entry 'none'."
)


@dataclass(frozen=True)
class Point:
    """How the judged questions fare at one threshold."""

    threshold: float
    answered: int
    right: int
    coverage: float
    precision: float
    lower_bound: float
    """The Clopper-Pearson bound for this threshold taken alone. Choosing among many takes more."""
    proven: bool


@dataclass(frozen=True)
class Calibration:
    supported: bool
    """Whether the judgements prove the wanted precision at any threshold."""
    threshold: float | None
    coverage: float | None
    precision: float | None
    """As observed at the threshold."""
    wanted_precision: float
    confidence: float
    questions: int
    unanswerable: int
    stored: bool
    best_supported_precision: float | None
    more_questions: int | None
    """If unsupported, about how many more would do. None where more of the same would not help."""
    curve: tuple[Point, ...]
    notices: tuple[str, ...]


def is_calibrated(library: Library) -> bool:
    """Whether a threshold is stored for the library's present models, weights and rules."""
    return present_tuning(library).threshold is not None


def calibrate(
    library: Library,
    judged: str | Path | None = None,
    *,
    precision: float = 0.9,
    confidence: float = 0.95,
    store: bool = True,
    progress: Progress = silent,
) -> Calibration:
    """Find and store the lowest threshold that is proven to reach `precision`. If none is, nothing changes.

    Args:
        library: The library, with the abbreviations that it is served with.
        judged: A sheet of questions and their right entries. Without it, the editors' decisions serve.
        precision: The share of sure answers that must be right.
        confidence: How sure the proof must be.
        store: False only reports.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The threshold, if there is one, and how the questions fare at each.

    Example:
        >>> result = calibrate(Library("clinic.askwell"), "judged.csv", precision=0.9)
        >>> print(result.threshold if result.supported else result.more_questions)
    """
    for name, value in (("precision", precision), ("confidence", confidence)):
        if not 0 < value < 1:
            raise InputError(f"The {name} is {value:g}. Give a share above 0 and below 1, such as 0.9.")
    notices = [] if judged else [_NOT_TYPICAL]
    fingerprints = library.fingerprints()
    with open_journal(library.path) as journal:
        weights_id = weights_in_force(journal, fingerprints.weights)
    judgements = judgements_from(Path(judged) if judged else None, library.path, notices.append)
    judgements = unseen_by(weights_id, judgements, library.path, notices.append)
    unanswerable = sum(not judgement.right for judgement in judgements)
    notices += [] if unanswerable else [_ALL_ANSWERABLE]
    scores = score_questions(
        library, [j.question for j in judgements], present_tuning(library).weights, progress
    )
    outcomes = [(s.confidence, s.first in j.right) for s, j in zip(scores, judgements, strict=True)]
    counts = count_answers(outcomes)
    proven = bounds.proven_thresholds(counts, precision, confidence)
    curve = tuple(
        Point(
            t, n, right, n / len(outcomes), right / n, bounds.lower_bound(right, n, confidence), t in proven
        )
        for t, (n, right) in counts.items()
        if n
    )
    # Of thresholds that answer equally many, the highest comes first, and is the safest.
    chosen = max((point for point in curve if point.proven), key=lambda point: point.answered, default=None)
    needed = None if chosen else bounds.questions_needed(counts, len(outcomes), precision, confidence)
    if chosen and store:
        with open_journal(library.path, write=True) as journal:
            if weights_in_force(journal, fingerprints.weights) != weights_id:
                raise LibraryError("The library's weights changed meanwhile. Calibrate again.")
            row = (
                fingerprints.threshold,
                weights_id,
                chosen.threshold,
                precision,
                confidence,
                len(outcomes),
                timestamp(),
            )
            journal.execute("INSERT INTO thresholds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)
            mark_retuned(journal)
    return Calibration(
        supported=chosen is not None,
        threshold=chosen.threshold if chosen else None,
        coverage=chosen.coverage if chosen else None,
        precision=chosen.precision if chosen else None,
        wanted_precision=precision,
        confidence=confidence,
        questions=len(outcomes),
        unanswerable=unanswerable,
        stored=chosen is not None and store,
        best_supported_precision=bounds.best_proven_precision(counts, confidence),
        more_questions=needed and needed - len(outcomes),
        curve=curve,
        notices=tuple(notices),
    )


def count_answers(outcomes: Sequence[tuple[float, bool]]) -> bounds.Counts:
    """`outcomes` holds each question's first answer: its confidence, and whether it is right."""
    given = {t: [right for sure, right in outcomes if sure >= t] for t in bounds.THRESHOLDS}
    return {threshold: (len(answers), sum(answers)) for threshold, answers in given.items()}


def forget_calibration(library_path: Path) -> bool:
    """Go back to the default threshold. It gives False if none other was stored."""
    require_library(library_path)
    with open_journal(library_path, write=True) as journal:
        mark_retuned(journal)
        return journal.execute("DELETE FROM thresholds").rowcount > 0
