"""Speed and memory of indexing and asking, beside the peer in the same run. Run nothing else meanwhile.

`library` indexes all of MedQuAD, and has to run before `message` and `process`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from askwell import Library
from askwell.files import cache_folder
from askwell.formats.entries import read_entries
from askwell.records import Entry
from askwell.runtime.encoders import CrossEncoder
from askwell.runtime.hub import DEFAULT_JUDGE
from askwell.storage.search import Index
from askwell.storage.store import open_store

MESSAGES, PROCESSES, SAMPLE_FILES, PAIRS = 40, 3, 250, 200
Figures = dict[str, float]


def library_figures(data: Path, library: Path) -> Figures:
    library.unlink(missing_ok=True)
    command = ["askwell", "index", str(data / "medquad"), "--library", str(library)]
    (first, memory), (again, _) = run_module(command), run_module(command)
    return {"first_s": first, "peak_mb": memory, "unchanged_s": again, "unchanged_share": again / first}


def process_figures(data: Path, library: Path) -> Figures:
    peer_folder = save_peer_index(library)
    ours, theirs = [], []
    for message in sample_messages(data, PROCESSES + 1):
        ours.append(run_module(["askwell", "ask", message, "--library", str(library)]))
        theirs.append(run_module(["benchmarks.peer", str(peer_folder), message]))
    # The first run of each only fills the disk cache.
    figures = compare(*(float(np.median([seconds for seconds, _ in runs[1:]])) for runs in (ours, theirs)))
    return figures | {"askwell_peak_mb": max(m for _, m in ours), "peer_peak_mb": max(m for _, m in theirs)}


def message_figures(data: Path, library: Path) -> Figures:
    from benchmarks.peer import Peer

    askwell, peer = Library(library), Peer()
    peer.load(save_peer_index(library))
    times = []
    for message in sample_messages(data, MESSAGES + 1):
        times.append([seconds(partial(askwell.ask, message)), seconds(partial(peer.rank, message))])
    medians, slow = np.percentile(times[1:], [50, 95], axis=0)
    return compare(*medians) | {"askwell_p95_s": slow[0], "peer_p95_s": slow[1]}


def index_figures(data: Path, library: Path) -> Figures:
    """Askwell's time includes loading its models, reading the files and storing; the peer only encodes."""
    from benchmarks.peer import Peer

    files, peer = sample_files(data), Peer()
    texts = entry_texts(files)
    peer.index(texts[:8])
    with tempfile.TemporaryDirectory() as folder:
        ours = seconds(lambda: Library(Path(folder, "sample.askwell")).index(files))
    return compare(ours, seconds(lambda: peer.index(texts))) | {"entries": len(texts)}


def judge_figures(data: Path, library: Path) -> Figures:
    import torch

    from benchmarks.peer import RERANK_TOKENS, Peer

    # Cut beforehand, so that neither side is timed on tokenising what it will not read.
    texts = [text[:2000] for text in entry_texts(sample_files(data))]
    pairs = list(zip(sample_messages(data, PAIRS), texts, strict=False))
    scorers = {
        "peer": partial(Peer().judge.predict, activation_fn=torch.nn.Identity()),
        "int8": CrossEncoder(DEFAULT_JUDGE, "int8", RERANK_TOKENS).logits,
        "fp32": CrossEncoder(DEFAULT_JUDGE, "fp32", RERANK_TOKENS).logits,
    }
    figures, scores = {}, {}
    for name, score in scorers.items():
        score(pairs[:4])
        start = time.perf_counter()
        scores[name] = score(pairs).ravel()
        figures[f"{name}_pairs_per_s"] = len(pairs) / (time.perf_counter() - start)
        if name != "peer":
            figures[f"{name}_times_faster"] = figures[f"{name}_pairs_per_s"] / figures["peer_pairs_per_s"]
            figures[f"{name}_correlation"] = np.corrcoef(scores[name], scores["peer"])[0, 1]
    return figures


def compare(ours: float, theirs: float) -> Figures:
    return {"askwell_s": ours, "peer_s": theirs, "times_faster": theirs / ours}


def seconds(work: Callable[[], object]) -> float:
    time.sleep(0.1)  # lets the other side's threads stop spinning
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_module(arguments: Sequence[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of `python -m ...`."""
    # A child's peak starts at its parent's, so a small process stands between.
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter()\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", watcher, sys.executable, "-m", *arguments]
    elapsed, kibibytes = map(float, subprocess.check_output(command).split())
    return elapsed, kibibytes * 1024 / 1e6


def sample_messages(data: Path, count: int) -> list[str]:
    lines = (data / "meqsum" / "meqsum.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["message"] for line in random.Random(0).sample(lines, count)]


def sample_files(data: Path) -> list[Path]:
    """A fixed sample from the nine folders of MedQuAD that have answers."""
    return random.Random(0).sample(sorted((data / "medquad").glob("[1-9]_*/*.xml")), SAMPLE_FILES)


def entry_texts(files: Sequence[Path]) -> list[str]:
    return [
        f"{item.title} {item.text}"
        for file in files
        for item in read_entries(file)
        if isinstance(item, Entry)
    ]


def save_peer_index(library: Path) -> Path:
    """The peer's index. It borrows the library's vectors, which are as costly to search as its own."""
    with open_store(library) as store:
        index = Index(store)
        entries = [store.entry(int(row)) for row in index.rows]
        vectors = np.concatenate(list(store.vectors()))
    folder = cache_folder("benchmarks", "peer")
    np.save(folder / "vectors.npy", vectors[index.starts])
    (folder / "texts.json").write_text(json.dumps([f"{entry.title} {entry.text}" for entry in entries]))
    return folder


MEASURES = {
    "library": library_figures,
    "message": message_figures,
    "process": process_figures,
    "index": index_figures,
    "judge": judge_figures,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--library", type=Path, default=cache_folder("benchmarks") / "medquad.askwell")
    options = parser.parse_args()
    for name in options.only:
        figures = MEASURES[name](Path(os.environ["ASKWELL_DATA"]), options.library)
        print(name, json.dumps({key: round(float(value), 4) for key, value in figures.items()}), flush=True)
