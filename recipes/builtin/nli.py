"""Rebuilds the built-in `nli`. It takes under ten minutes on two cores, and goes on after a kill.

ASKWELL_DATA=FOLDER python recipes/builtin/nli.py --out FOLDER
"""

import argparse
import os
import random
import shutil
from pathlib import Path

import nli_pairs
import numpy as np
from safetensors.numpy import load_file, save

from askwell.files import atomic_folder, require_vacant
from askwell.pairs.loading import STOCK_MODELS
from askwell.pairs.tasks import CONTRADICTION, ENTAILMENT, meaning
from askwell.records import Pair
from askwell.runtime.adapters import ADAPTER_FILE
from askwell.runtime.manifest import MANIFEST, read_manifest
from askwell.training.export import export_adapter
from askwell.training.pair_training import train_pair_model
from askwell.training.settings import TrainingSettings

BASE, RANK = STOCK_MODELS["nli"], 16
SETTINGS = TrainingSettings(
    encoder=BASE, lora_rank=RANK, freeze=3, epochs=2, learning_rate=6e-4, dev_share=0.06, metric="loss"
)
# Added to the logits. Chosen for the mean recall of the three labels on HealthVer's dev file.
OFFSETS = {ENTAILMENT: 2.0, CONTRADICTION: 2.0}


def pairs(data: Path) -> list[Pair]:
    entries = nli_pairs.medquad(data)
    return [
        *nli_pairs.reworded(entries, random.Random(0)),
        *nli_pairs.findings(random.Random(0)),
    ]


def export(model: Path, out: Path) -> None:
    with atomic_folder(out) as draft:
        adapter = draft / "adapter"
        export_adapter(model, base=BASE, rank=RANK, out=adapter)
        labels = read_manifest(adapter, "pair-encoder")["adapter"]["labels"]
        arrays = load_file(adapter / ADAPTER_FILE)
        arrays["classifier.bias"] += np.array(
            [OFFSETS.get(meaning(label), 0) for label in labels], np.float16
        )
        (draft / ADAPTER_FILE).write_bytes(save(arrays))
        shutil.move(adapter / MANIFEST, draft)
        shutil.rmtree(adapter)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    out = parser.parse_args().out
    require_vacant(out)
    if "ASKWELL_DATA" not in os.environ:
        parser.error("Set ASKWELL_DATA to the folder of public data: see docs/data.md.")
    whole = out.with_name(f"{out.name}-whole")
    if not whole.exists():
        train_pair_model(pairs(Path(os.environ["ASKWELL_DATA"])), out=whole, settings=SETTINGS, notify=print)
    export(whole, out)
    shutil.rmtree(whole)


if __name__ == "__main__":
    main()
