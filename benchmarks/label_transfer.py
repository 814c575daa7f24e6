"""How well `sections build` transfers labels to PubMed Central articles, and the PMC topic task and model.

    python -m benchmarks.label_transfer [--work FOLDER] [--words SPEC] [--train]

Some articles' `sec-type` headings are the reference, and the hidden `sec-type` of the others is the truth.
"""

import argparse
import os
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from askwell.datasets.wikisection import read_wikisection, write_wikisection
from askwell.embeddings.specs import load_embedding
from askwell.files import cache_folder
from askwell.formats.tables import read_table
from askwell.records import Document
from askwell.sections.building import build_sections
from askwell.sections.corpora import read_documents
from askwell.sections.evaluation import score_of
from askwell.sections.headings import OTHER, HeadingMatcher, heading_levels, reference_headings
from askwell.sections.steps import SPLITS
from benchmarks.topic_context import show, show_report, trained

TOPICS = ("introduction", "methods", "results", "discussion", "conclusions")
REFERENCE_ARTICLES = 100
TOP = 100


def draw_reference(articles: Sequence[Document]) -> list[Document]:
    typed = [article for article in articles if any(section.label in TOPICS for section in article.sections)]
    return [
        replace(article, sections=tuple(section for section in article.sections if section.label in TOPICS))
        for article in random.Random(0).sample(typed, REFERENCE_ARTICLES)
    ]


def report_transfer(articles: Sequence[Document], reference: Sequence[Document], words: str) -> None:
    """Each outermost section counts once, however many subsections it has."""
    embedding, headings = load_embedding(words), reference_headings(reference)
    for name, least in (("nearest heading", None), ("identical heading", 1.0)):
        matches = HeadingMatcher(headings, embedding, least).match(articles, embedding)
        label_pairs = []
        for article, found in zip(articles, matches, strict=True):
            rows = zip(heading_levels(article), article.sections, found, strict=True)
            runs = groupby(rows, lambda row: (row[0][:1], row[1].label))
            firsts = (next(run) for (_, own), run in runs if own in TOPICS)
            label_pairs.append([(section.label, match.label) for _, section, match in firsts])
        show(name, score_of([[own == given for own, given in pairs] for pairs in label_pairs]))
    counts = Counter(own for pairs in label_pairs for own, _ in pairs)
    commonest = counts.most_common(1)[0][0]
    show("commonest label", score_of([[own == commonest for own, _ in pairs] for pairs in label_pairs]))
    print(f"  {counts.total()} sections of {sum(map(bool, label_pairs))} articles")


def report_disease_topics(data: Path, reference: Path, words: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "built")
        build_sections([data / "pmc"], folder, reference=[reference], embedding=words, keep_boilerplate=True)
        built = {one.id: one for split in SPLITS for one in read_wikisection(folder / f"{split}.json")}
        ranked = [built[row["id"]] for row in read_table(folder / "ranking.csv").rows]
    for name, articles in ((f"all {len(ranked)}", ranked), (f"the top {TOP}", ranked[:TOP])):
        others = [[section.label == OTHER for section in article.sections] for article in articles]
        show(f"share of '{OTHER}' in {name}", score_of(others))
        reviews = [[article.metadata["type"] == "review-article"] for article in articles]
        show(f"share of reviews in {name}", score_of(reviews))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--words", help="encodes headings; by default, fastText is trained on the articles")
    parser.add_argument("--train", action="store_true", help="also train and score the PMC topic model")
    options = parser.parse_args()
    data, work = Path(os.environ["ASKWELL_DATA"]), options.work or cache_folder("benchmarks")
    task, reference_file = work / "tasks" / "pmc", work / "pmc-reference.json"

    articles = list(read_documents([data / "pmc"]))
    reference = draw_reference(articles)
    if not task.exists():
        write_wikisection(reference_file, reference)
        print(build_sections([data / "pmc"], task, reference=[reference_file], embedding=options.words))
    words, test = options.words or str(task / "words"), read_wikisection(task / "test.json")
    print("Label transfer on the test articles")
    test_ids = {article.id for article in test}
    report_transfer([article for article in articles if article.id in test_ids], reference, words)
    for name in ("wikisection", "medquad"):
        print(f"With the disease topics of {name}")
        report_disease_topics(data, data / name, words)
    if options.train:
        print("The topic model on the test articles")
        show_report(test, trained(task, work / "topic-pmc", context=True))


if __name__ == "__main__":
    main()
