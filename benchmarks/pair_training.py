"""Training speed against sentence-transformers' CrossEncoderTrainer, with the same layers frozen.

    python -m benchmarks.pair_training --freeze 5 --epochs 5
    python -m benchmarks.pair_training --freeze 0 --epochs 2

Each side is timed from loading the encoder to the saved model. Askwell's time also holds its data report, a
dev pass and a checkpoint after each epoch, and the calibration. The peer's holds nothing of the kind.
"""

import argparse
import os
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from datasets import Dataset
from sentence_transformers.cross_encoder import (
    CrossEncoder,
    CrossEncoderTrainer,
    CrossEncoderTrainingArguments,
)
from sentence_transformers.cross_encoder.losses import BinaryCrossEntropyLoss

import askwell.training.transformer  # noqa: F401  (neither side's time holds its imports)
from askwell.datasets.pairs import read_pairs
from askwell.metrics.intervals import mean_interval
from askwell.notices import ignore_notice
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import texts_of
from askwell.pairs.splits import subset
from askwell.pairs.tasks import group_of
from askwell.records import Pair
from askwell.runtime.hub import DEFAULT_JUDGE, locate_model
from askwell.training.pair_training import train_pair_model
from askwell.training.settings import TrainingSettings


def train_peer(pairs: Sequence[Pair], settings: TrainingSettings, out: Path) -> None:
    model = CrossEncoder(str(locate_model(DEFAULT_JUDGE)), max_length=settings.max_tokens, device="cpu")
    if settings.freeze:
        encoder = model.model.base_model
        for module in (encoder.embeddings, *encoder.encoder.layer[: settings.freeze]):
            module.requires_grad_(False)
    rows = [{"first": p.first, "second": p.second, "label": float(p.label == "true")} for p in pairs]
    arguments = CrossEncoderTrainingArguments(
        output_dir=str(out),
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        warmup_steps=0.1,
        weight_decay=0.01,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
        use_cpu=True,
    )
    loss = BinaryCrossEntropyLoss(model)
    CrossEncoderTrainer(model, arguments, Dataset.from_list(rows), loss=loss).train()
    model.save_pretrained(str(out), create_model_card=False)


def correct(folder: Path, dev: Sequence[Pair]) -> np.ndarray:
    return (load_pair_model(folder).probability(texts_of(dev), "true") > 0.5) == [
        p.label == "true" for p in dev
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--freeze", type=int, default=5)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--pairs", type=int, default=640)
    arguments = parser.parse_args()
    data = Path(os.environ["ASKWELL_DATA"], "mediqa2019", "rqe")
    train = subset(read_pairs(data / "MEDIQA2019-Task2-RQE-TrainingSet-AMIA2016.xml"), arguments.pairs)
    dev = read_pairs(data / "MEDIQA2019-Task2-RQE-ValidationSet-AMIA2016.xml")
    settings = TrainingSettings(
        encoder=DEFAULT_JUDGE,
        freeze=arguments.freeze,
        epochs=arguments.epochs,
        keep_epochs=(arguments.epochs,),  # the peer keeps its last epoch, so that is the one to compare
        learning_rate=1e-4,
        max_tokens=96,
    )
    with TemporaryDirectory() as scratch:
        ours, peers = Path(scratch, "askwell"), Path(scratch, "peer")
        start = time.perf_counter()
        train_pair_model(train, dev=dev, out=ours, settings=settings, notify=ignore_notice)
        middle = time.perf_counter()
        train_peer(train, settings, peers)
        our_time, peer_time = middle - start, time.perf_counter() - middle
        our_hits, peer_hits = correct(ours / "epochs" / str(settings.epochs), dev), correct(peers, dev)
    gap = mean_interval(our_hits.astype(float) - peer_hits, list(map(group_of, dev)))
    print(f"{len(train)} pairs, {settings.epochs} epochs, {settings.freeze} of 6 layers frozen")
    print(f"Askwell {our_time:.1f} s, the peer {peer_time:.1f} s: {peer_time / our_time:.1f} times as fast")
    print(f"Dev accuracy {our_hits.mean():.3f} and {peer_hits.mean():.3f}")
    print(f"Their difference, with 95% confidence: {gap.low:+.3f} to {gap.high:+.3f}")


if __name__ == "__main__":
    main()
