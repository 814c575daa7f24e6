"""Time and peak memory at a usual size and at ten times that. Run nothing else meanwhile.

`index` has to run before `message`. Inputs and libraries stay in --folder, so parts can run apart.
"""

import argparse
import json
import os
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import askwell
from askwell import Library
from askwell.files import cache_folder
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.hub import DEFAULT_JUDGE
from benchmarks import scale_inputs
from benchmarks.answer_speed import Figures, run_module, sample_messages

MESSAGES, PAIRS, ARTICLES = 60, 230, 100


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    times: int

    def made(self, name: str, write: Callable[..., None], *size: int) -> Path:
        """An input, which is written only once."""
        if not (path := self.folder / name).exists():
            write(self.data, path, *size)
        return path

    def encoder(self) -> Path:
        return self.made("encoder", lambda data, path: scale_inputs.write_encoder(path))

    def library(self, size: int) -> Path:
        return self.folder / f"{size}.askwell"

    def compare(self, command: Callable[[int], list[object]]) -> Figures:
        """Run `askwell` at both sizes. A peak is that of the largest process."""
        (small, small_peak), (large, large_peak) = (
            run_module(["askwell", *map(str, command(size))]) for size in (1, self.times)
        )
        times = {"small_s": small, "large_s": large, "ratio": large / small}
        return times | {"small_peak_mb": small_peak, "large_peak_mb": large_peak}


def index_figures(bench: Bench) -> Figures:
    tables = sorted(bench.made(f"entries-{bench.times}", scale_inputs.write_entries, bench.times).iterdir())
    options = ["--encoder", bench.encoder(), "--workers", usable_cpus()]
    (bench.folder / "warm.askwell").unlink(missing_ok=True)
    # So that neither size pays for what is computed once for a model.
    Library(bench.folder / "warm.askwell", encoder=bench.encoder()).index(
        Path(askwell.__file__).with_name("sample")
    )

    def command(size: int) -> list[object]:
        for path in bench.folder.glob(f"{bench.library(size).name}*"):
            path.unlink()
        return ["index", *tables[:size], "--library", bench.library(size), *options]

    return bench.compare(command) | {"large_mb": bench.library(bench.times).stat().st_size / 1e6}


def message_figures(bench: Bench) -> Figures:
    """Each message is new to both libraries, which take it in turn. The judge is the default one."""
    first, *messages = sample_messages(bench.data, MESSAGES + 1)
    libraries = [Library(bench.library(size)) for size in (1, bench.times)]
    times = np.array(
        [[_seconds(partial(library.ask, text)) for library in libraries] for text in (first, *messages)]
    )[1:]
    small, large = np.median(times, axis=0)
    resampled = np.median(np.random.default_rng(0).choice(times, (2000, len(times))), axis=1)
    low, high = np.percentile(resampled[:, 1] / resampled[:, 0], [2.5, 97.5])
    slow = dict(zip(("small_p95_s", "large_p95_s"), np.percentile(times, 95, axis=0), strict=True))
    return {
        "small_s": small,
        "large_s": large,
        "ratio": large / small,
        "ratio_low": low,
        "ratio_high": high,
    } | slow


def process_figures(bench: Bench) -> Figures:
    """One message in a new process. The first on a large library also has its vectors to compact."""
    (message,) = sample_messages(bench.data, 1)
    shutil.rmtree(cache_folder("scans"))
    first, later = (
        bench.compare(lambda size: ["ask", message, "--library", bench.library(size)]) for _ in range(2)
    )
    return later | {"large_first_s": first["large_s"], "large_first_peak_mb": first["large_peak_mb"]}


def predict_figures(bench: Bench) -> Figures:
    """As many pairs as MEDIQA's RQE test set, on the default judge."""

    def command(size: int) -> list[object]:
        pairs = bench.made(f"pairs-{size}.csv", scale_inputs.write_pairs, PAIRS * size)
        return ["predict", pairs, "--model", DEFAULT_JUDGE, "--out", bench.folder / "predictions.csv"]

    run_module(["askwell", *map(str, command(1))])  # builds the graph
    return bench.compare(command)


def probe_figures(bench: Bench) -> Figures:
    def command(size: int) -> list[object]:
        for part in ("probes", "vectors"):
            shutil.rmtree(cache_folder(part))
        task = bench.made(f"task-{size}.csv", scale_inputs.write_task, size)
        return ["probe", "--task", task, "--embedding", bench.encoder(), "--folds", 5]

    return bench.compare(command)


def sections_figures(bench: Bench) -> Figures:
    def command(size: int) -> list[object]:
        shutil.rmtree(out := bench.folder / "sections", ignore_errors=True)
        articles = bench.made(f"articles-{size}", scale_inputs.write_articles, ARTICLES * size)
        reference = ["--reference", bench.data / "wikisection", "--embedding", bench.encoder()]
        return ["sections", "build", articles, *reference, "--out", out]

    return bench.compare(command)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


MEASURES = {
    "index": index_figures,
    "message": message_figures,
    "process": process_figures,
    "predict": predict_figures,
    "probe": probe_figures,
    "sections": sections_figures,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--times", type=int, default=10, help="How many times larger the large size is.")
    parser.add_argument("--folder", type=Path, default=cache_folder("benchmarks", "scale"))
    options = parser.parse_args()
    os.environ["ASKWELL_CACHE"] = str(options.folder.absolute() / "cache")  # `probe` empties parts of it
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        figures = MEASURES[name](Bench(Path(os.environ["ASKWELL_DATA"]), options.folder, options.times))
        print(name, json.dumps({key: round(float(value), 3) for key, value in figures.items()}), flush=True)
