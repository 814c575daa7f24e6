"""The grade of Askwell's first answer beside the peer's, on a BEIR folder.

LiveQA is a test set: tune nothing on it.
"""

import argparse
import os
import tempfile
from pathlib import Path

from askwell import Library
from askwell.answering.weights import DEFAULT_THRESHOLD
from askwell.cli.output import print_json
from askwell.formats.beir import read_judgements
from askwell.formats.entries import read_entries
from askwell.metrics.intervals import mean_interval
from askwell.records import Entry
from askwell.review.evaluation import DEPTH, score_rankings
from benchmarks.peer import Peer


def main(gold: Path) -> None:
    queries, by_query = read_judgements(gold)
    grades = [by_query[query] for query in queries]
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Path(folder, "quality.askwell"))
        library.index(gold)
        replies = [library.ask(text, top=DEPTH, threshold=0).answers for text in queries.values()]
    ours = [[answer.id for answer in answers] for answers in replies]
    answered = [answers[0].confidence >= DEFAULT_THRESHOLD for answers in replies]
    print_json({"askwell": score_rankings(ours, grades, answered)})

    entries = [item for item in read_entries(gold / "corpus.jsonl") if isinstance(item, Entry)]
    peer = Peer()
    peer.index([f"{entry.title} {entry.text}" for entry in entries])
    theirs = [[entries[position].id for position in peer.rank(text)] for text in queries.values()]
    print_json({"peer": score_rankings(theirs, grades, [True] * len(theirs))})

    gains = [
        by_id.get(a[0], 0) - by_id.get(b[0], 0) for a, b, by_id in zip(ours, theirs, grades, strict=True)
    ]
    print_json({"gain_in_mean_grade": sum(gains) / len(gains), "paired_interval": mean_interval(gains)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, nargs="?", help="by default liveqa/ in ASKWELL_DATA")
    main(parser.parse_args().gold or Path(os.environ["ASKWELL_DATA"], "liveqa"))
