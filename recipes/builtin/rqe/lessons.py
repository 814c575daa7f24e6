"""The dev pairs, and the training pairs without any message that Askwell is measured on."""

import json
import random
from pathlib import Path

from askwell.datasets.pairs import read_pairs
from askwell.formats.beir import read_judgements
from askwell.pairs.splits import without_first_texts
from askwell.records import Pair

from .contrasts import dev_pairs, read_meqsum, training_pairs
from .subjects import Subjects
from .wording import HERE

_ROUNDS = 7
_BENCHMARKS = HERE.parents[2] / "benchmarks"


def draw_pairs(data: Path, subjects: Subjects) -> list[Pair]:
    real = read_meqsum(data / "meqsum" / "meqsum.jsonl", "train")
    drawn = training_pairs(real, subjects, _ROUNDS, random.Random(0))
    return without_first_texts(list(filter(None, drawn)), _held_out(data))


def hard_dev_pairs(data: Path, subjects: Subjects) -> list[Pair]:
    real = read_meqsum(data / "meqsum" / "meqsum.jsonl", "dev")
    return list(dev_pairs(real, subjects, random.Random(1)))


def _held_out(data: Path) -> list[Pair]:
    mediqa = [path for path in (data / "mediqa2019").glob("*/*.xml") if "RQE-Training" not in path.name]
    texts = [pair.first for path in mediqa for pair in read_pairs(path)]
    texts += read_judgements(data / "liveqa")[0].values()
    for path in (_BENCHMARKS / "hospital" / "messages.jsonl", _BENCHMARKS / "sample_messages.jsonl"):
        texts += [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]
    return [Pair(text, "") for text in set(texts)]
