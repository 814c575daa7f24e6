"""MEDIQA 2019's answer task: the signal models in each context, beside two baselines.

python -m benchmarks.answer_filtering
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from askwell.datasets.pairs import read_pairs
from askwell.files import cache_folder
from askwell.pairs.context import CONTEXTS
from askwell.pairs.evaluation import score_predictions
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import Outputs, texts_of
from askwell.pairs.predictions import decide, run_model
from askwell.pairs.signals import FeatureExtractor
from askwell.pairs.tasks import infer_task
from askwell.records import Pair
from askwell.runtime.hub import DEFAULT_JUDGE
from askwell.training.experiments import run_recipe

RECIPE = Path(__file__).parents[1] / "recipes" / "small" / "qa-signals.toml"
SCORES = {"accuracy": "Accuracy", "mrr": "MRR", "spearman": "True rho", "spearman_official": "Official rho"}


def systems(test: Sequence[Pair], work: Path) -> Iterator[tuple[str, Outputs]]:
    yield "Changing nothing", Outputs(np.tile([0.0, 1.0], (len(test), 1)), -np.arange(float(len(test))))
    yield "Stock re-ranker", run_model(load_pair_model(DEFAULT_JUDGE, precision="int8"), test)
    # A model keeps the scorers of each narrower context, so one run and one set of features serve all.
    (trained,) = run_recipe(RECIPE, out=work / "qa-signals", overrides={"test": ()})
    features = FeatureExtractor("int8").extract(texts_of(test))
    for title, name, contexts in (
        ("Built-in `qa`", "qa", CONTEXTS[:2]),
        ("Recipe", trained.folder, CONTEXTS),
    ):
        for context in contexts:
            model = load_pair_model(name, precision="int8", context=context)
            yield (
                f"{title}, `--context {context}`",
                model.run_on_features(features, [pair.first for pair in test]),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, help="the folder for the model (default: Askwell's cache)")
    work = parser.parse_args().work or cache_folder("benchmarks", "answer-filtering")
    folder = Path(os.environ["ASKWELL_DATA"], "mediqa2019", "qa")
    test = read_pairs(folder / "MEDIQA2019-Task3-QA-TestSet-wLabels.xml")
    task = infer_task(test)
    print(f"| System | {' | '.join(SCORES.values())} |\n|{' --- |' * (len(SCORES) + 1)}")
    for title, outputs in systems(test, work):
        result = score_predictions(decide(outputs, test, task), test, task, intervals=True)
        scores, ends = result.scores(), result.intervals
        cells = [f"{scores[name]:.3f} ({ends[name].low:.2f} to {ends[name].high:.2f})" for name in SCORES]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
