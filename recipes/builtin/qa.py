"""Rebuilds the built-in model `qa` from open data, in about five minutes on two cores.

    python recipes/builtin/qa.py --out src/askwell/builtin/qa

MEDIQA's validation answers set its thresholds and nothing else.
"""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path

from qa_pairs import open_pairs
from qa_short_pairs import short_pairs

from askwell import Pair, TrainingSettings, read_pairs, train_pair_model
from askwell.files import write_text
from askwell.formats.beir import read_judgements
from askwell.pairs.signal_model import SCORERS_FILE
from askwell.pairs.splits import without_first_texts
from askwell.runtime.manifest import MANIFEST


def validation_pairs(data: Path) -> list[Pair]:
    """Without the questions that are also in a test set."""
    folder = data / "mediqa2019" / "qa"
    tests = read_pairs(folder / "MEDIQA2019-Task3-QA-TestSet.xml")
    tests += [Pair(message, "") for message in read_judgements(data / "liveqa")[0].values()]
    return without_first_texts(read_pairs(folder / "MEDIQA2019-Task3-QA-ValidationSet.xml"), tests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder to write its two files into")
    data, out = Path(os.environ["ASKWELL_DATA"]), parser.parse_args().out
    pairs = [*open_pairs(data), *short_pairs()]
    settings = TrainingSettings(architecture="signals", context="answers")
    with tempfile.TemporaryDirectory() as work:
        model = Path(work, "qa")
        result = train_pair_model(
            pairs, dev=validation_pairs(data), out=model, settings=settings, notify=print
        )
        print("With --context answers:", result.dev.scores)
        # Unless asked to compare, it gives a pair the same score whatever stands beside it.
        manifest = json.loads((model / MANIFEST).read_text(encoding="utf-8")) | {
            "context": "none",
            "dev": None,
        }
        out.mkdir(parents=True, exist_ok=True)
        write_text(out / MANIFEST, json.dumps(manifest, indent=2) + "\n")
        shutil.copy(model / SCORERS_FILE, out)


if __name__ == "__main__":
    main()
