"""What SentEval's batches give away to an encoder that reads a batch as a document.

python -m benchmarks.label_leak TOPIC_MODEL...
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from askwell.embeddings.protocol import Embedding, Vectors
from askwell.embeddings.random import RandomEmbedding
from askwell.embeddings.specs import load_embedding
from askwell.probing.grid import probe
from askwell.probing.parts import task_texts
from askwell.probing.splits import plan_task
from askwell.probing.tasks import ProbeTask, load_task

BATCH = 128
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


class BlurredNoise(RandomEmbedding):
    """Random vectors, each mixed with those near it: context, and no knowledge of language."""

    def encode_documents(self, documents: Sequence[Sequence[str]]) -> Vectors:
        blocks = []
        for document in documents:
            places = np.arange(len(document))
            blocks.append(0.9 ** np.abs(places[:, None] - places) @ self.encode(document))
        return np.vstack(blocks, dtype=np.float32)


def three_ways(embedding: Embedding, task: ProbeTask) -> dict[str, Vectors]:
    """Vectors in file order: of each text alone, and of batches that are read as documents."""
    texts = task_texts(task)
    lengths = np.array([len(text.split()) for text in texts])
    ties = {"length": np.random.default_rng(0).random(len(texts)), "label": plan_task(task, 10).labels}
    ways = {"alone": embedding.encode(texts)}
    for name, tie in ties.items():
        order = np.lexsort((tie, lengths))
        batches = [[texts[row] for row in order[at : at + BATCH]] for at in range(0, len(order), BATCH)]
        ways[name] = embedding.encode_documents(batches)[np.argsort(order)]
    return ways


def scores(embedding: Embedding, task: ProbeTask, beside: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        named = {}
        for name, vectors in three_ways(embedding, task).items():
            named[name] = Path(folder, f"{name}.npy")
            np.save(named[name], vectors)
        report = probe([task], [*named, f"{beside}+alone", f"{beside}+label"], named=named)
    return [
        f"{100 * each.accuracy:.1f} ± {50 * (each.interval.high - each.interval.low):.1f}"
        for each in report.results
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="the specs of embeddings that read context")
    parser.add_argument("--tasks", nargs="+", default=["MPQA", "SUBJ", "MR", "CR"])
    parser.add_argument("--beside", default=MINILM, help="the language model to combine them with")
    options = parser.parse_args()
    embeddings = {Path(spec).name: load_embedding(spec) for spec in options.models}
    embeddings["blurred noise"] = BlurredNoise(128)

    print("| Task | Encoder | Alone | By length | By length and label | LM + alone | LM + by label |")
    print("|---" * 7 + "|")
    for task in map(load_task, options.tasks):
        for name, embedding in embeddings.items():
            print(
                f"| {task.name} | {name} | {' | '.join(scores(embedding, task, options.beside))} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
