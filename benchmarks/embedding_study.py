"""The study of Schneider et al. (2020) on Askwell's embeddings. Run it again to go on after a stop.

python -m benchmarks.embedding_study MODELS [--report study.html]

docs/benchmarks.md says how to fill the folder MODELS.
"""

import argparse
from pathlib import Path

from askwell.cli.output import notice, progress_bar
from askwell.datasets.senteval import LAYOUTS
from askwell.probing.grid import probe
from askwell.probing.page import write_probe_page
from askwell.probing.tables import FigureTable, report_tables
from askwell.probing.tasks import ProbeTask, load_task

FOLDERS = {"FT": "words", "FQ": "words-medquad", "EN": "entity", "TQ": "topic-medquad", "TP": "topic-pmc"}
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SINGLES = ["RND", "FT", "FQ", "ML", "EN", "TQ", "TP"]
PAPERS_KINDS = ["ML+TQ", "ML+TP", "FT+TQ", "FT+TP", "ML+EN", "FT+EN", "TQ+EN", "TP+EN"]
# Two language models; TQ's corpus without its training task; and more dimensions with nothing new in them.
CONTROLS = ["ML+FT", "ML+FQ", "FT+FQ", "FT+FT", "ML+RND"]

SST_2_TRAIN = 8_000
TOPIC_SENTENCES = {"train": 4_000, "dev": 1_000, "test": 3_000}


def study_tasks(models: Path) -> list[ProbeTask]:
    tasks = [load_task(name).sample(SST_2_TRAIN) if name == "SST-2" else load_task(name) for name in LAYOUTS]
    for name in ("medquad", "pmc"):
        task = load_task(models / "tasks" / name)
        for split, size in TOPIC_SENTENCES.items():
            task = task.sample(size, split=split)
        tasks.append(task)
    return tasks


def markdown(table: FigureTable) -> str:
    """With intervals in the last column alone, which is the mean."""
    lines = [
        f"### {table.title}\n",
        f"| | {' | '.join(table.columns)} |",
        "|---" * (len(table.columns) + 1) + "|",
    ]
    for name, figures in table.rows:
        cells = [f"**{each.text.rstrip('*')}**" if each.bold else each.text for each in figures]
        interval = f" ({figures[-1].interval})" if figures[-1].interval else ""
        lines.append(f"| {name} | {' | '.join(cells)}{interval} |")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("--report", type=Path)
    parser.add_argument("--only", nargs="+", metavar="TASK", help="run these tasks alone")
    options = parser.parse_args()
    named = {"RND": "random", "ML": MINILM} | {name: str(options.models / at) for name, at in FOLDERS.items()}
    tasks = [task for task in study_tasks(options.models) if task.name in (options.only or [task.name])]
    with progress_bar() as progress:
        report = probe(tasks, SINGLES + PAPERS_KINDS + CONTROLS, named=named, workers=None, progress=progress)
    for message in report.notices:
        notice(message)
    print(*map(markdown, report_tables(report)), report.recommendation.text, sep="\n")
    if options.report:
        write_probe_page(report, options.report)


if __name__ == "__main__":
    main()
