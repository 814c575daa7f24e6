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
# A lesson reads fresh pairs once: rounds over the real messages, loose pairs, frozen layers, learning rate.
LESSONS = ((7, 0, 0, 1e-3), (1, 5500, 2, 6e-4))
SETTINGS = TrainingSettings(task="classes", second_first=True, lora_rank=RANK, epochs=1, dropout=0.0)


def build(data: Path, out: Path) -> None:
    require_vacant(out / "rqe")
    subjects = Subjects(data / "medquad")
    dev = hard_dev_pairs(data, subjects)
    model = _base_without_dropout(out / "base")
    for seed, (rounds, loose, freeze, rate) in enumerate(LESSONS):
        settings = replace(SETTINGS, encoder=str(model), freeze=freeze, learning_rate=rate)
        model = out / f"lesson-{seed + 1}"
        if not model.exists():
            pairs = draw_pairs(data, subjects, rounds, loose, seed)
            train_pair_model(pairs, dev=dev, out=model, settings=settings, notify=print)
    export_adapter(model, base=DEFAULT_JUDGE, rank=RANK * len(LESSONS), out=out / "rqe")
    print(calibrate(out / "rqe", calibration_pairs(data, dev)))


def _base_without_dropout(folder: Path) -> Path:
    """No pair is read twice, so dropout would only cost time."""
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
