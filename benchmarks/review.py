"""Whether `calibrate` keeps its promise, what `learn` gains, and how well the queue groups questions.

python -m benchmarks.review [LIBRARY]    # a library of benchmarks/hospital/corpus.jsonl, built if missing
"""

import json
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np

from askwell import Library
from askwell.answering.weights import BUILT_IN_WEIGHTS
from askwell.metrics.intervals import mean_interval
from askwell.notices import ignore_notice
from askwell.progress import silent
from askwell.review import bounds
from askwell.review.calibration import count_answers
from askwell.review.grouping import group_by_meaning
from askwell.review.judged import judgements_from
from askwell.review.learning import learn
from askwell.review.scoring import question_vectors, score_questions

HOSPITAL = Path(__file__).parent / "hospital"
PRECISION, DRAWS = 0.9, 1000


def summary(values, groups=None):
    interval = mean_interval(values, groups)
    return f"{np.mean(values):.3f} ({interval.low:.3f} to {interval.high:.3f})"


def calibration(library, judgements):
    """The judged questions stand for all askers, so each threshold's true precision is known."""
    scores = score_questions(library, [j.question for j in judgements], BUILT_IN_WEIGHTS)
    outcomes = [(s.confidence, s.first in j.right) for s, j in zip(scores, judgements, strict=True)]
    truth, random = count_answers(outcomes), np.random.default_rng(0)
    methods = {
        "observed precision": lambda c: [t for t, (n, right) in c.items() if n and right >= PRECISION * n],
        "calibrate": lambda c: bounds.proven_thresholds(c, PRECISION, 0.95),
    }
    for size in (100, 300, 1000):
        draws = random.integers(len(outcomes), size=(DRAWS, size))
        samples = [count_answers([outcomes[place] for place in draw]) for draw in draws]
        for name, method in methods.items():
            chosen = [truth[min(found)] for counts in samples if (found := method(counts))]
            short = [right < PRECISION * n for n, right in chosen] + [False] * (DRAWS - len(chosen))
            coverage = sum(n for n, _ in chosen) / max(len(chosen), 1) / len(outcomes)
            print(
                f"{size} questions, {name}: chooses {len(chosen) / DRAWS:.3f}, "
                f"falls short {summary(short)}, coverage {coverage:.3f}"
            )


def grouping(library):
    lines = (HOSPITAL.parent / "queue_questions.jsonl").read_text("utf-8").splitlines()
    meanings = {question: row["meaning"] for row in map(json.loads, lines) for question in row["questions"]}
    questions = list(meanings)
    groups = group_by_meaning(questions, question_vectors(library, questions, silent))
    joined = {(questions[a], questions[b]) for group in groups for a, b in combinations(group, 2)}
    alike = {(a, b) for a, b in combinations(questions, 2) if meanings[a] == meanings[b]}
    print(f"{len(questions)} questions with {len(set(meanings.values()))} meanings make {len(groups)} groups")
    for name, pairs, others in (("precision", joined, alike), ("recall", alike, joined)):
        pairs = sorted(pairs)
        print(name, summary([pair in others for pair in pairs], [meanings[a] for a, _ in pairs]))


def main(path):
    library = Library(path)
    library.index(HOSPITAL / "corpus.jsonl")
    judgements = judgements_from(HOSPITAL / "messages.jsonl", path, ignore_notice)
    calibration(library, judgements)
    print(learn(library, HOSPITAL / "messages.jsonl", store=False))
    grouping(library)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(folder) / "hospital.askwell")
