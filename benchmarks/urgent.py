"""Recall and false alarms of the built-in urgent-help rules.

The 100 messages are model-labelled, and were written without sight of the rules. They are a test set:
a trigger written from one of them would make this figure worthless.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from askwell.answering.urgent import BUILT_IN_RULES, read_rules
from askwell.answering.urgent_examples import urgent_kinds
from askwell.metrics.intervals import mean_interval
from askwell.models import Models, choose_models


def report(name: str, messages: Sequence[str], models: Models) -> None:
    rules = read_rules(BUILT_IN_RULES)
    ways = {
        "triggers alone": [bool(rules.notices(message)) for message in messages],
        "with likeness": [bool(rules.notices(text, urgent_kinds(text, models))) for text in messages],
    }
    for way, flagged in ways.items():
        interval = mean_interval(flagged)
        print(f"{name}, {way}: {sum(flagged)} of {len(flagged)} ({interval.low:.2f} to {interval.high:.2f})")


def read_rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    default_models = Models(choose_models({}, None, None, None))
    rows = read_rows(Path(__file__).with_name("urgent_messages.jsonl"))
    report("Recall", [row["text"] for row in rows if row["label"] != "none"], default_models)
    for label, name in (("emergency", "Emergencies"), ("self_harm", "Self-harm"), ("none", "False alarms")):
        report(name, [row["text"] for row in rows if row["label"] == label], default_models)
    if data := os.environ.get("ASKWELL_DATA"):
        real = [row["message"] for row in read_rows(Path(data, "meqsum", "meqsum.jsonl"))]
        report("MeQSum, unlabelled", real, default_models)
