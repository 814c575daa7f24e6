"""The signals for every development message, with the grade of each candidate."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import askwell
from askwell.answering.weights import Signals
from askwell.files import write_text
from askwell.formats.beir import read_judgements
from askwell.review.scoring import untuned_reply
from benchmarks.retrieval_dev import write_qa_set, write_real_set

HERE = Path(__file__).parent
MESSAGES = {"sample": HERE / "sample_messages.jsonl", "hospital": HERE / "hospital" / "messages.jsonl"}
RIGHT = 2


@dataclass(frozen=True)
class Case:
    set: str
    ids: list[str]
    signals: list[Signals]
    grades: list[int | None]

    @property
    def has_answer(self) -> bool:
        return any(grade is not None and grade >= RIGHT for grade in self.grades)

    def without_answers(self) -> "Case":
        """As if the library lacked the entries that are right."""
        kept = [place for place, grade in enumerate(self.grades) if grade is None or grade < RIGHT]
        lists = {
            name: [getattr(self, name)[place] for place in kept] for name in ("ids", "signals", "grades")
        }
        return replace(self, **lists)


def development_cases(data: Path, folder: Path, reuse: bool) -> list[Case]:
    """`reuse` takes the signals that an earlier run left in `folder`."""
    write_qa_set(data, folder / "qa")
    write_real_set(data, folder / "real")
    sources = {
        "real": [folder / "qa", data / "medquad"],
        "hospital": [HERE / "hospital" / "corpus.jsonl"],
        "sample": [Path(askwell.__file__).with_name("sample")],
        "qa": [folder / "qa"],
    }
    cases = []
    for name, paths in sources.items():
        messages, saved = judged_messages(name, folder), folder / f"{name}-signals.json"
        if not (reuse and saved.exists()):
            library = askwell.Library(folder / f"{name}.askwell")
            library.index(paths)
            replies = (untuned_reply(library, message).explanation for message, _ in messages)
            write_text(saved, json.dumps([{c.id: c.signals for c in reply.candidates} for reply in replies]))
        # The model-written messages list every acceptable answer, so there the rest are known to be wrong.
        unlisted = 0 if name in MESSAGES else None
        for found, (_, grades) in zip(json.loads(saved.read_text("utf-8")), messages, strict=True):
            cases.append(Case(name, [*found], [*found.values()], [grades.get(id, unlisted) for id in found]))
    return cases


def judged_messages(name: str, folder: Path) -> list[tuple[str, Mapping[str, int]]]:
    if name in MESSAGES:
        rows = map(json.loads, MESSAGES[name].read_text("utf-8").splitlines())
        return [(row["text"], dict.fromkeys(row["answers"], 3)) for row in rows]
    queries, grades = read_judgements(folder / name)
    return [(queries[query], grades[query]) for query in queries]
