"""The pair-model figures: runs recipes from recipes/small, and prints each as a Markdown table.

    python -m benchmarks.pair_models [rqe] [nli] [qa] [healthver]

Finished steps are kept, so a run that was stopped goes on where it was.
"""

import argparse
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from askwell.datasets.pairs import read_pairs
from askwell.files import cache_folder
from askwell.metrics.intervals import mean_interval
from askwell.pairs.decoding import rows_by_group
from askwell.pairs.predictions import read_predictions
from askwell.pairs.tasks import group_of
from askwell.training.experiments import NO_RULE, StepResult, predictions_file, run_recipe

RECIPES = Path(__file__).parents[1] / "recipes" / "small"
_RANKING = {"mrr": "MRR", "spearman": "rho", "spearman_official": "official rho"}


def with_interval(figures: Mapping[str, Any], name: str) -> str:
    interval = figures["intervals"][name]
    return f"{figures['scores'][name]:.3f} ({interval['low']:.2f} to {interval['high']:.2f})"


def cells(result: StepResult) -> dict[str, str]:
    test = result.test[NO_RULE]
    row = {"Step": result.name, "Paper": result.paper}
    row["Dev"] = f"{result.dev['scores']['accuracy']:.3f}" if result.dev else ""
    row["Test"] = with_interval(test, "accuracy")
    for rule, figures in result.test.items():
        if rule != NO_RULE:
            row[f"Test, rule `{rule}`"] = with_interval(figures, "accuracy")
    return row | {
        title: with_interval(test, name) for name, title in _RANKING.items() if name in test["scores"]
    }


def print_table(results: Sequence[StepResult]) -> None:
    tested = [result for result in results if result.test]
    rows = [cells(result) for result in tested]
    for line in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print(f"| {' | '.join(line)} |")
    test = tested[0].test[NO_RULE]
    print(
        f"\n{test['pairs']:,} test pairs, of which the majority label has {test['majority_baseline']:.3f}.\n"
    )


def print_evidence_baseline(result: StepResult) -> None:
    """HealthVer's files share most of their evidence, so a look-up that ignores the claim does well."""
    data = Path(os.environ["ASKWELL_DATA"], "healthver")
    train, test = read_pairs(data / "healthver_dev.csv"), read_pairs(data / "healthver_test.csv")
    usual = {
        text: mode(train[row].label for row in rows)
        for text, rows in rows_by_group(p.first for p in train).items()
    }
    majority = mode(pair.label for pair in train)
    looked_up = np.array([usual.get(pair.first, majority) == pair.label for pair in test], dtype=float)
    predicted = read_predictions(predictions_file(result.folder))
    modelled = np.array(
        [ours.label == gold.label for ours, gold in zip(predicted, test, strict=True)], dtype=float
    )
    gain = mean_interval(modelled - looked_up, list(map(group_of, test)))
    is_new = np.array([pair.first not in usual for pair in test])
    print(f"Macro-F1: {with_interval(result.test[NO_RULE], 'macro_f1')}.")
    print(f"The look-up: {looked_up.mean():.3f}. The model gains {gain.low:+.3f} to {gain.high:+.3f}.")
    print(f"{is_new.sum()} pairs have new evidence. On those: {modelled[is_new].mean():.3f}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("recipes", nargs="*", default=[path.stem for path in sorted(RECIPES.glob("*.toml"))])
    parser.add_argument("--work", type=Path, help="the folder for the models (default: Askwell's cache)")
    arguments = parser.parse_args()
    work = arguments.work or cache_folder("benchmarks", "pair-models")
    for name in arguments.recipes:
        print(f"## {name}\n")
        results = run_recipe(
            RECIPES / f"{name}.toml", out=work / name, overrides={"cache": str(work / "states")}
        )
        print_table(results)
        if name == "healthver":
            print_evidence_baseline(results[-1])


if __name__ == "__main__":
    main()
