"""Linking accuracy on NCBI Disease, beside exact match and character n-grams.

    python -m benchmarks.entity_linking [--tune] [--model FOLDER]...

Without --model it trains two models, once: on NCBI Disease's training set, and on that with BC5CDR and
MedQuAD. --tune ranks the linker's weights on the development set and never reads the test set.
"""

import argparse
import os
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell.datasets.pubtator import read_pubtator
from askwell.embeddings.entities import EntityEmbedding
from askwell.embeddings.linking import evaluate_linking
from askwell.embeddings.train_entities import train_entities
from askwell.files import cache_folder

GRID = np.array(list(product([1], [0, 0.25, 0.5, 1], [0, 0.25, 0.5, 1], [0, 0.05, 0.1, 0.2, 0.4])))


def trained_models(data: Path) -> list[Path]:
    ncbi = data / "pubtator" / "NCBItrainset_corpus.txt"
    corpora = {"ncbi": [ncbi], "all": [ncbi, *sorted(data.glob("pubtator/CDR_*")), data / "medquad"]}
    folders = [cache_folder("benchmarks", "entities") / name for name in corpora]
    for folder, paths, epochs in zip(folders, corpora.values(), (20, 3), strict=True):
        if not folder.exists():
            train_entities(paths, folder, epochs=epochs)
    return folders


def grid_accuracies(model: EntityEmbedding, gold: Path) -> NDArray[np.float64]:
    ids = np.array([entity.id for entity in model.entities])
    right = []
    for text in read_pubtator(gold):
        for found in text.annotations:
            evidence = model._evidence(text.text[found.start : found.end], text.text)
            right.append(np.isin(ids[(GRID @ evidence).argmax(axis=1)], found.ids))
    return np.mean(right, axis=0)


def tune(folders: list[Path], gold: Path) -> None:
    accuracies = np.array([grid_accuracies(EntityEmbedding(folder), gold) for folder in folders]).T
    order = np.argsort(-accuracies.mean(axis=1), kind="stable")
    without_vectors = next(row for row in order if not GRID[row, 1:3].any())
    print("spelling, mention, context, popularity: accuracy of each model. Last, the best without vectors.")
    for row in [*order[:8], without_vectors]:
        print(f"{GRID[row].tolist()}: {accuracies[row].round(3).tolist()}")


def report(folder: Path, gold: Path) -> None:
    model = EntityEmbedding(folder)
    result = evaluate_linking(model, gold)
    print(f"{folder}: {len(model.entities):,} entities, among them {result.known:.1%} of the mentions'")
    for score in result.methods:
        low, high = score.interval.low, score.interval.high
        print(
            f"  {score.method:<44}{score.accuracy:.1%} ({low:.1%} to {high:.1%})"
            f"  the model's lead: {score.behind.low:+.1%} to {score.behind.high:+.1%}"
        )
    print(
        f"  {result.mentions} mentions; first five {result.top_5:.1%}; finding and linking: "
        f"precision {result.finding_precision:.1%}, recall {result.finding_recall:.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--model", type=Path, action="append")
    arguments = parser.parse_args()
    if not os.environ.get("ASKWELL_DATA"):
        parser.error("ASKWELL_DATA is not set: see docs/data.md")
    data = Path(os.environ["ASKWELL_DATA"])
    folders = arguments.model or trained_models(data)
    if arguments.tune:
        tune(folders, data / "pubtator" / "NCBIdevelopset_corpus.txt")
    else:
        for folder in folders:
            report(folder, data / "pubtator" / "NCBItestset_corpus.txt")


if __name__ == "__main__":
    main()
