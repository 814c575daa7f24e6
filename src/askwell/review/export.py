"""The editors' decisions as labelled pairs, for `askwell train`, `calibrate`, `learn` and `test`."""

from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.tables import write_table
from askwell.library import Library
from askwell.progress import Progress, silent
from askwell.review.decisions import entry_with_id, link_notices, list_decisions
from askwell.review.scoring import present_tuning, score_questions
from askwell.storage.store import open_store

_COLUMNS = ("question", "answer", "label", "entry_id", "basis", "editor", "time")
_RIVALS = 3


@dataclass(frozen=True)
class Exported:
    path: Path
    questions: int
    pairs: int
    notices: tuple[str, ...] = ()


def export_judgements(library: Library, out: Path, progress: Progress = silent) -> Exported:
    """Write each linked entry with label 1, and the library's nearest other entries with label 0."""
    decisions = [decision for decision in reversed(list_decisions(library.path)) if decision.applies]
    if not decisions:
        raise InputError("Editors have decided nothing yet. `askwell review queue` shows what waits.")
    questions = [decision.question for decision in decisions]
    scores = score_questions(library, questions, present_tuning(library).weights, progress)
    rows = []
    with open_store(library.path) as store:
        for decision, scored in zip(decisions, scores, strict=True):
            linked = [decision.entry_id] if decision.entry_id else []
            rivals = [candidate.id for candidate in scored.candidates if candidate.id not in linked]
            for id in [*linked, *rivals[:_RIVALS]]:
                if entry := entry_with_id(store, id):
                    # That an editor chose one entry makes the others unlikely, but nobody said so.
                    basis = "linked" if id in linked else "not chosen" if linked else "no answer"
                    pair = (decision.question, f"{entry.title}\n{entry.text}", int(id in linked))
                    cells = (*pair, id, basis, decision.editor, decision.time)
                    rows.append(dict(zip(_COLUMNS, cells, strict=True)))
    write_table(out, _COLUMNS, rows)
    return Exported(out, len(decisions), len(rows), tuple(link_notices(library.path)))
