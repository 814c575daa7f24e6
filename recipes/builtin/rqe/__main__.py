"""Rebuilds the built-in `rqe` from MeQSum, MedQuAD and the model-written files beside this one.

python -m recipes.builtin.rqe --out FOLDER

The model is FOLDER/rqe. Run it again after a kill, and it goes on.
"""

import argparse
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

from askwell.files import atomic_folder, require_vacant, write_text
from askwell.runtime.hub import DEFAULT_JUDGE, locate_model, read_settings
from askwell.training.export import export_adapter
from askwell.training.pair_training import train_pair_model
from askwell.training.settings import TrainingSettings

from .calibration import calibrate, calibration_pairs
from .lessons import draw_pairs, hard_dev_pairs
from .subjects import Subjects

RANK = 20
# The pairs are drawn afresh in each round over the messages, so one epoch reads them all.
SETTINGS = TrainingSettings(
    task="classes", second_first=True, lora_rank=RANK, freeze=0, epochs=1, dropout=0.0, learning_rate=1e-3
)


def build(data: Path, out: Path) -> None:
    require_vacant(out / "rqe")
    subjects = Subjects(data / "medquad")
    dev, trained = hard_dev_pairs(data, subjects), out / "trained"
    if not trained.exists():
        settings = replace(SETTINGS, encoder=str(_base_without_dropout(out / "base")))
        train_pair_model(draw_pairs(data, subjects), dev=dev, out=trained, settings=settings, notify=print)
    export_adapter(trained, base=DEFAULT_JUDGE, rank=RANK, out=out / "rqe")
    figures = calibrate(out / "rqe", calibration_pairs(data, dev))
    print(f"Wrote {out / 'rqe'}. Its dev accuracy is {figures.scores['accuracy']:.3f}.")


def _base_without_dropout(folder: Path) -> Path:
    """In a single epoch, dropout would only cost time."""
    if not folder.exists():
        with atomic_folder(folder) as draft:
            shutil.copytree(locate_model(DEFAULT_JUDGE), draft, dirs_exist_ok=True)
            rates = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
            write_text(draft / "config.json", json.dumps(read_settings(draft / "config.json") | rates))
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder to work in")
    build(Path(os.environ["ASKWELL_DATA"]), parser.parse_args().out)
