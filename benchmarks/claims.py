"""How many true claims `check` supports, and how many false ones, beside plain entailment.

    python -m benchmarks.claims MEDQUAD.askwell                        # the test claims
    python -m benchmarks.claims MEDQUAD.askwell --dev SAMPLE.askwell   # the development claims

Both sets are model-labelled. claims.jsonl was written without sight of the code. It is only for reporting:
a rule written from one of its claims would make the figures worthless.
"""

import argparse
import csv
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from scipy.stats import binomtest

from askwell import Library
from askwell.claims.checking import check_claim
from askwell.claims.quotes import find_quotes
from askwell.pairs.loading import STOCK_MODELS, load_pair_model

HERE = Path(__file__).parent
BASELINE_READS = 6


def test_claims() -> list[dict[str, str]]:
    return [json.loads(line) for line in (HERE / "claims.jsonl").read_text(encoding="utf-8").splitlines()]


def dev_claims(library: str) -> list[dict[str, str]]:
    """Each row is a true claim, and the edit that makes it false."""
    with (HERE / "claims_dev.tsv").open(encoding="utf-8") as file:
        rows = [
            r for r in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if r["library"] == library
        ]
    false = [{**r, "label": "false", "claim": r["claim"].replace(r["old"], r["new"], 1)} for r in rows]
    return [{**row, "label": "true"} for row in rows] + false


def share(passed: Sequence[bool]) -> str:
    """With Wilson's interval, which holds near 0 where the bootstrap's does not."""
    low, high = binomtest(sum(passed), len(passed)).proportion_ci(method="wilson")
    return f"{sum(passed)} of {len(passed)}, {sum(passed) / len(passed):.3f} ({low:.3f} to {high:.3f})"


def report(library: Path, claims: list[dict[str, str]]) -> None:
    stock = load_pair_model(STOCK_MODELS["nli"], precision="int8")
    verdicts, entailed = [], []
    with Library(library).snapshot() as snapshot:
        for claim in (row["claim"] for row in claims):
            verdicts.append(check_claim(claim, snapshot).verdict)
            pairs = [(quote.premise, claim) for quote in find_quotes(claim, snapshot)[:BASELINE_READS]]
            entailed.append(bool(pairs) and bool(stock.probability(pairs, "entailment").max() >= 0.5))
    for label in ("true", "false"):
        places = [place for place, row in enumerate(claims) if row["label"] == label]
        print(f"{library.name}, {label} claims: {dict(Counter(verdicts[place] for place in places))}")
        print(f"  supported by check: {share([verdicts[place] == 'supported' for place in places])}")
        print(f"  by the stock model's best entailment: {share([entailed[place] for place in places])}")
    false = [(row["edit"], v) for row, v in zip(claims, verdicts, strict=True) if row["label"] == "false"]
    for edit, count in Counter(edit for edit, _ in false).most_common():
        print(f"  {edit}: {false.count((edit, 'supported'))} of {count} supported")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("medquad", type=Path, help="a library of all MedQuAD")
    parser.add_argument("--dev", type=Path, metavar="SAMPLE", help="a library of the bundled sample")
    arguments = parser.parse_args()
    report(arguments.medquad, dev_claims("medquad") if arguments.dev else test_claims())
    if arguments.dev:
        report(arguments.dev, dev_claims("sample"))
