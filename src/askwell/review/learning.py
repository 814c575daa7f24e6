"""Refitting the weights of the signals to a library's own judgements, and going back."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist

import numpy as np

from askwell.answering.fitting import LabelledCandidates, fit_weights
from askwell.answering.links import wording_key
from askwell.answering.tuning import weights_in_force
from askwell.answering.weights import BUILT_IN_WEIGHTS, Weights
from askwell.errors import InputError, LibraryError
from askwell.library import Library
from askwell.metrics.intervals import Interval, mean_interval
from askwell.notices import Notify
from askwell.progress import Progress, silent
from askwell.review.judged import Judgement, judgements_from
from askwell.review.scoring import present_tuning, score_questions
from askwell.storage.journal import mark_retuned, open_journal, text_hash, timestamp

FEWEST_QUESTIONS = 30
_FOLDS = 5
# One-sided. At 97.5%, a few hundred questions would seldom show even a large gain.
_SURE_OF_GAIN = 0.9
# Adoption costs the library its threshold, so a gain that is sure but tiny is not worth it.
_LEAST_GAIN = 0.002
_RESERVE_ONE_IN = 3
# Enough digits to tell a few thousand questions apart, and too few to single out anyone's text.
_MARK_DIGITS = 6


@dataclass(frozen=True)
class Quality:
    first_right: float | None
    """The share of the questions with an answer whose first candidate is right."""
    error: float
    """The mean squared gap between the first candidate's confidence and the truth (the Brier score)."""


@dataclass(frozen=True)
class Learning:
    adopted: bool
    reason: str
    questions: int
    """How many were learnt from. Each was scored by weights that had not seen it."""
    reserved: int
    """How many were left untouched, for `calibrate`."""
    before: Quality
    after: Quality
    gain: Interval
    """By how much the error falls, as a 95% interval."""
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Rollback:
    built_in: bool
    """Whether the built-in weights apply now, and not earlier learnt ones."""
    threshold: float | None
    """The threshold that was calibrated for those weights."""


def learn(
    library: Library, judged: str | Path | None = None, *, store: bool = True, progress: Progress = silent
) -> Learning:
    """Refit the weights, and adopt them if they are clearly better on questions that they have not seen.

    Args:
        library: The library, with the abbreviations that it is served with.
        judged: A sheet of questions and their right entries. Without it, the editors' decisions serve.
        store: False only reports.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        Whether the weights were adopted and why, with the quality before and after.

    Example:
        >>> print(learn(Library("clinic.askwell"), "judged.csv").reason)
    """
    notices: list[str] = []
    everything = judgements_from(Path(judged) if judged else None, library.path, notices.append)
    judgements = [judgement for judgement in everything if int(_mark(judgement), 16) % _RESERVE_ONE_IN]
    if len(judgements) < FEWEST_QUESTIONS:
        raise InputError(
            f"Learning needs {FEWEST_QUESTIONS} judged questions besides the third that is kept for "
            f"calibration, and has {len(judgements)} (of {len(everything)}). Judge a few hundred."
        )
    fingerprint, present = library.fingerprints().weights, present_tuning(library).weights
    # Every fit starts from the built-in weights, so that learning twice does not count a judgement twice.
    scores = score_questions(library, [j.question for j in judgements], BUILT_IN_WEIGHTS, progress)
    cases = [
        LabelledCandidates(
            [c.signals for c in scored.candidates], [float(c.id in j.right) for c in scored.candidates]
        )
        for scored, j in zip(scores, judgements, strict=True)
    ]
    before, old_errors = _quality(judgements, cases, [present] * len(cases))
    after, new_errors = _quality(judgements, cases, _held_out_weights(judgements, cases))
    gain = mean_interval(np.subtract(old_errors, new_errors), list(map(_subject, judgements)))
    weights = fit_weights(cases, BUILT_IN_WEIGHTS)
    objection = (
        "These very weights are in use already." if weights == present else _objection(before, after, gain)
    )
    if store and not objection:
        _adopt(library, fingerprint, weights, judgements)
    return Learning(
        adopted=store and not objection,
        reason=objection or "The new weights do better on held-out questions.",
        questions=len(judgements),
        reserved=len(everything) - len(judgements),
        before=before,
        after=after,
        gain=gain,
        notices=tuple(notices),
    )


def roll_back(library: Library) -> Rollback:
    """Return to the weights before the last that were adopted, and to the threshold calibrated for them."""
    fingerprint = library.fingerprints().weights
    with open_journal(library.path, write=True) as journal:
        # With none in force, the last ones belong to other models, and all such are dropped.
        sql = "UPDATE weights SET rolled_back = ?1 WHERE rolled_back IS NULL AND ?2 IN (id, 0)"
        if not journal.execute(sql, (timestamp(), weights_in_force(journal, fingerprint))).rowcount:
            raise InputError(f"{library.path} uses the built-in weights, so there is nothing to roll back.")
        journal.execute(
            "DELETE FROM thresholds WHERE weights_id IN (SELECT id FROM weights WHERE rolled_back)"
        )
        mark_retuned(journal)
    tuning = present_tuning(library)
    return Rollback(tuning.weights is BUILT_IN_WEIGHTS, tuning.threshold)


def unseen_by(
    weights_id: int, judgements: list[Judgement], library_path: Path, notify: Notify
) -> list[Judgement]:
    """The judgements that these weights were not fitted to. The others would flatter them."""
    with open_journal(library_path) as journal:
        found = journal.execute("SELECT learnt_from FROM weights WHERE id = ?", (weights_id,)).fetchone()
    seen = set(found[0].split() if found else ())
    unseen = [judgement for judgement in judgements if _mark(judgement) not in seen]
    if not unseen:
        raise InputError("The weights were learnt from all these questions. Calibrate on others.")
    if left_out := len(judgements) - len(unseen):
        notify(f"Left out the {left_out:,} questions that the weights were learnt from.")
    return unseen


def _mark(judgement: Judgement) -> str:
    return text_hash(wording_key(judgement.question))[:_MARK_DIGITS]


def _subject(judgement: Judgement) -> str:
    """Questions with one entry are often near copies, so they are held out and resampled together."""
    return min(judgement.right, default=judgement.question)


def _held_out_weights(judgements: Sequence[Judgement], cases: Sequence[LabelledCandidates]) -> list[Weights]:
    """For each question, weights that were fitted without its fold."""
    subjects = list(map(_subject, judgements))
    by_size = [subject for subject, _ in Counter(subjects).most_common()]
    fold_of = {subject: place % _FOLDS for place, subject in enumerate(by_size)}
    fitted = [
        fit_weights([c for c, s in zip(cases, subjects, strict=True) if fold_of[s] != fold], BUILT_IN_WEIGHTS)
        for fold in range(_FOLDS)
    ]
    return [fitted[fold_of[subject]] for subject in subjects]


def _quality(
    judgements: Sequence[Judgement], cases: Sequence[LabelledCandidates], weights: Sequence[Weights]
) -> tuple[Quality, list[float]]:
    """The summary, and each question's error."""
    hits, errors = [], []
    for judgement, case, own in zip(judgements, cases, weights, strict=True):
        first = int(np.argmax([own.score(signals) for signals in case.signals]))
        right = case.right[first] or 0.0
        errors.append((own.confidence(case.signals[first]) - right) ** 2)
        hits += [right] if judgement.right else []
    return Quality(float(np.mean(hits)) if hits else None, float(np.mean(errors))), errors


def _objection(before: Quality, after: Quality, gain: Interval) -> str | None:
    if (after.first_right or 0) < (before.first_right or 0):
        return "The new weights put the right entry first less often on held-out questions."
    standard_error = (gain.high - gain.low) / (2 * NormalDist().inv_cdf(0.975))
    if before.error - after.error <= max(_LEAST_GAIN, NormalDist().inv_cdf(_SURE_OF_GAIN) * standard_error):
        return "The new weights are not clearly better on held-out questions."
    return None


def _adopt(library: Library, fingerprint: str, weights: Weights, judgements: Sequence[Judgement]) -> None:
    if library.fingerprints().weights != fingerprint:
        raise LibraryError(f"The models of {library.path} changed meanwhile. Run the command again.")
    with open_journal(library.path, write=True) as journal:
        row = (fingerprint, json.dumps(weights.to_json()), " ".join(map(_mark, judgements)), timestamp())
        journal.execute("INSERT INTO weights VALUES (NULL, ?, ?, ?, ?, NULL)", row)
        mark_retuned(journal)
