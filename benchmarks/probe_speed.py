"""Nested 10-fold on CR: Askwell's joint solver against SentEval's loop of scikit-learn fits.

python -m benchmarks.probe_speed
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from askwell.embeddings.protocol import Vectors
from askwell.embeddings.specs import load_embedding
from askwell.probing.cells import Cell, run_cell
from askwell.probing.parts import task_texts
from askwell.probing.splits import SEED, plan_task
from askwell.probing.tasks import ProbeTask, load_task
from askwell.runtime.cpus import usable_cpus

FOLDS = 10
PENALTIES = [2.0**power for power in range(-2, 4)]


def joint(task: ProbeTask, vectors: Vectors) -> float:
    plan = plan_task(task, FOLDS)
    outcome = run_cell(Cell(vectors, plan, "logistic"))
    return float(np.mean(plan.labels[plan.test] == outcome.predictions))


def loop(task: ProbeTask, vectors: Vectors) -> float:
    """610 fits at scikit-learn's defaults, on SentEval's order and folds."""
    labels = np.unique([str(example.label) for example in task.examples], return_inverse=True)[1]
    order = np.lexsort((labels, np.array([len(text.split()) for text in task_texts(task)])))
    vectors, labels = vectors[order], labels[order]
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED)

    def score(penalty: float, train: np.ndarray, test: np.ndarray) -> float:
        model = LogisticRegression(C=penalty).fit(vectors[train], labels[train])
        return float(model.score(vectors[test], labels[test]))

    scores = []
    for train, test in folds.split(vectors, labels):
        inner = [(train[fit], train[dev]) for fit, dev in folds.split(train, labels[train])]
        means = [np.mean([score(penalty, *rows) for rows in inner]) for penalty in PENALTIES]
        scores.append(score(PENALTIES[np.round(means, 4).argmax()], train, test))
    return float(np.mean(scores))


def timed(run: Callable[[], float], threads: int) -> tuple[float, float]:
    with threadpool_limits(threads):
        start = time.perf_counter()
        accuracy = run()
        return time.perf_counter() - start, accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedding", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    task = load_task("CR")
    vectors = load_embedding(options.embedding).encode(task_texts(task))
    joint(task, vectors)  # loads its libraries, which a thread limit must find loaded

    best: dict[str, float] = {}
    for name, method in (("scikit-learn", loop), ("Askwell", joint)):
        for threads in sorted({1, min(2, usable_cpus()), usable_cpus()}):
            runs = [timed(partial(method, task, vectors), threads) for _ in range(options.repeats)]
            seconds, accuracy = min(runs)
            best[name] = min(seconds, best.get(name, seconds))
            print(f"{name:12} {threads:2} threads {seconds:6.2f} s  accuracy {accuracy:.2%}", flush=True)
    print(f"Each at its best thread count: {best['scikit-learn'] / best['Askwell']:.1f} times as fast.")


if __name__ == "__main__":
    main()
