"""What a library's owner and editors have taught it: links, a threshold and weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from askwell.answering.fingerprints import Fingerprints
from askwell.answering.notices import Notice, NoticeKind
from askwell.answering.weights import BUILT_IN_WEIGHTS, DEFAULT_THRESHOLD, Weights
from askwell.models import Models
from askwell.storage.journal import Journal, journal_path, open_journal, setting
from askwell.storage.links import LinkTarget, read_target


@dataclass(frozen=True)
class Tuning:
    threshold: float | None = None
    weights: Weights = BUILT_IN_WEIGHTS
    links: Mapping[str, str | None] = field(default_factory=dict)
    """An editor's wording and its entry's id, or None where it has no answer."""
    notices: tuple[Notice, ...] = ()
    linked_as: Mapping[str, LinkTarget] = field(default_factory=dict)
    """Each wording's entry as it was when it was linked."""

    def threshold_in_force(self, asked: float | None) -> float:
        return next(value for value in (asked, self.threshold, DEFAULT_THRESHOLD) if value is not None)

    def notices_for(self, models: Models) -> tuple[Notice, ...]:
        """All that the owner should know before relying on a confidence."""
        is_calibrated = models.are_default or self.threshold is not None
        return self.notices if is_calibrated else (*self.notices, Notice(NoticeKind.OTHER_MODELS))


def read_tuning(library_path: Path, fingerprints: Fingerprints) -> Tuning:
    """The tuning that holds for these fingerprints. It is cheap, and creates no file."""
    if not journal_path(library_path).exists():
        return Tuning()
    with open_journal(library_path) as journal:
        change = setting(journal, "tuning", "")
    return _load(library_path, fingerprints, change) if change else Tuning()


def weights_in_force(journal: Journal, fingerprint: str) -> int:
    """The id of the learnt weights, or 0 for the built-in ones."""
    sql = "SELECT max(id) FROM weights WHERE fingerprint = ? AND rolled_back IS NULL"
    return int(journal.execute(sql, (fingerprint,)).fetchone()[0] or 0)


@lru_cache(maxsize=8)
def _load(library_path: Path, fingerprints: Fingerprints, change: str) -> Tuning:
    """`change` is unique to each change of the tuning, and serves only as the cache's key."""
    with open_journal(library_path) as journal:
        weights_id = weights_in_force(journal, fingerprints.weights)
        weights = journal.execute("SELECT weights FROM weights WHERE id = ?", (weights_id,)).fetchone()
        threshold = journal.execute(
            "SELECT threshold FROM thresholds WHERE fingerprint = ? AND weights_id = ? ORDER BY id DESC",
            (fingerprints.threshold, weights_id),
        ).fetchone()
        notices = []
        if not weights and journal.execute("SELECT 1 FROM weights WHERE rolled_back IS NULL").fetchone():
            notices.append(Notice(NoticeKind.STALE_WEIGHTS))
        if not threshold and journal.execute("SELECT 1 FROM thresholds").fetchone():
            notices.append(Notice(NoticeKind.STALE_THRESHOLD))
        decisions = journal.execute("SELECT * FROM standing_decisions ORDER BY id").fetchall()
        linked_as = {row["question"]: read_target(journal, row) for row in decisions}
    return Tuning(
        threshold=threshold[0] if threshold else None,
        weights=Weights.from_json(json.loads(weights[0])) if weights else BUILT_IN_WEIGHTS,
        links={row["question"]: row["entry_id"] for row in decisions},
        notices=tuple(notices),
        linked_as=linked_as,
    )
