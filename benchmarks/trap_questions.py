"""How often `ask` is sure of a wrong entry on traps, and of a right one on plain questions.

    python -m benchmarks.trap_questions dev --save new.json
    python -m benchmarks.trap_questions test --baseline old.json

A trap looks very like an entry that does not answer it. All messages are model-written and model-labelled,
without sight of the code. The test split is only for reporting. The script uses the public API alone, so
that it can save a baseline with an earlier version of Askwell on the path.
"""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest

import askwell
from askwell.files import cache_folder
from askwell.metrics.intervals import mean_interval

HERE = Path(__file__).parent
# Libraries of the development split that have plain questions elsewhere.
MORE_MESSAGES = {"sample": HERE / "sample_messages.jsonl", "hospital": HERE / "hospital" / "messages.jsonl"}

Row = dict[str, Any]


def source(folder: Path) -> Path:
    data = Path(os.environ["ASKWELL_DATA"])
    return {
        "sample": Path(askwell.__file__).with_name("sample"),
        "hospital": HERE / "hospital" / "corpus.jsonl",
        "senior-health": data / "medquad" / "7_SeniorHealth_QA",
        "nhs-pages": data / "nhs-pages",
    }.get(folder.name, folder / "corpus.jsonl")


def messages(folder: Path) -> Iterator[Row]:
    yield from map(json.loads, (folder / "messages.jsonl").read_text("utf-8").splitlines())
    if more := MORE_MESSAGES.get(folder.name):
        for row in map(json.loads, more.read_text("utf-8").splitlines()):
            yield {**row, "trap": not row["answers"], "kind": "plain" if row["answers"] else "not covered"}


def ask_all(split: str) -> Iterator[Row]:
    for folder in sorted((HERE / "traps" / split).iterdir()):
        library = askwell.Library(cache_folder("benchmarks", "traps") / f"{folder.name}.askwell")
        if not library.path.exists():
            library.index(source(folder))
        for row in messages(folder):
            answers = library.ask(row["text"]).answers
            sure = [answer.id for answer in answers if answer.confident]
            yield {
                **row,
                "library": folder.name,
                "right": bool(sure) and sure[0] in row["answers"],
                "wrong": bool(sure) and sure[0] not in row["answers"],
                "shown": [(a.id, a.title, a.confidence, a.caution) for a in answers],
            }


def share(rows: list[Row], outcome: str) -> str:
    """With Wilson's interval, which holds near 0 where the bootstrap's does not."""
    count = sum(row[outcome] for row in rows)
    low, high = binomtest(count, len(rows)).proportion_ci(method="wilson")
    return f"{count} of {len(rows)}, {count / len(rows):.1%} ({low:.1%} to {high:.1%})"


def report(rows: list[Row]) -> None:
    print("library | traps: sure and wrong | plain: sure and right | plain: sure and wrong")
    for name in [*dict.fromkeys(row["library"] for row in rows), "all"]:
        traps, plain = (
            [row for row in rows if name in (row["library"], "all") and row["trap"] == trap]
            for trap in (True, False)
        )
        print(name, share(traps, "wrong"), share(plain, "right"), share(plain, "wrong"), sep=" | ")
    for kind in sorted({row["kind"] for row in rows if row["trap"]}):
        print(f"  {kind}: {share([row for row in rows if row['kind'] == kind], 'wrong')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--save", type=Path, help="write every message's outcome to this JSON file")
    parser.add_argument("--baseline", type=Path, help="compare with the outcomes that --save wrote")
    arguments = parser.parse_args()
    outcomes = list(ask_all(arguments.split))
    report(outcomes)
    if arguments.save:
        arguments.save.write_text(json.dumps(outcomes), encoding="utf-8")
    if arguments.baseline:
        paired = zip(outcomes, json.loads(arguments.baseline.read_text("utf-8")), strict=True)
        change = np.array([new["right"] - old["right"] for new, old in paired if not new["trap"]])
        interval = mean_interval(change)
        print(f"change in sure and right: {change.mean():+.1%} ({interval.low:+.1%} to {interval.high:+.1%})")
