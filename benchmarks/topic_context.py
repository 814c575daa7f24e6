"""What context is worth to a topic model, and how well it segments, on held-out MedQuAD diseases.

    python -m benchmarks.topic_context [--work FOLDER]

The data set and the two models stay in the folder, and are not made again.
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from askwell.datasets.wikisection import read_wikisection
from askwell.embeddings.topic import TopicEmbedding
from askwell.files import cache_folder
from askwell.metrics.segmentation import even_starts, pk
from askwell.records import Document
from askwell.sections.building import build_sections
from askwell.sections.evaluation import (
    Score,
    SegmentationReport,
    evaluate_segmentation,
    gold_of,
    score_of,
    sentence_hits,
    shuffled,
)
from askwell.sections.segmenting import deviation, find_starts
from askwell.text.sentences import split_sentences
from askwell.training.topic import train_topic


def show(name: str, score: Score) -> None:
    print(f"  {name:<44}{score.value:7.1%} ({score.interval.low:.1%} to {score.interval.high:.1%})")


def one_sentence_each(documents: list[Document]) -> list[Document]:
    return [
        replace(document, sections=(replace(section, text=sentence),))
        for document in documents
        for section in document.sections
        for sentence in split_sentences(section.text)
    ]


def trained(task: Path, folder: Path, *, context: bool) -> TopicEmbedding:
    if not folder.exists():
        training, dev = (read_wikisection(task / f"{split}.json") for split in ("train", "dev"))
        if not context:
            training, dev = one_sentence_each(training), one_sentence_each(dev)
        # The data set is already without its boilerplate.
        print(train_topic(training, folder, dev=dev, keep_boilerplate=True))
    return TopicEmbedding(folder)


def show_report(documents: list[Document], model: TopicEmbedding) -> SegmentationReport:
    scores = evaluate_segmentation(documents, model)
    print(f"  {scores.documents} documents, {scores.sections} sections, {scores.sentences} sentences")
    print(f"  k = {scores.window}")
    for name, score in vars(scores).items():
        if isinstance(score, Score):
            show(name, score)
    return scores


def report(documents: list[Document], model: TopicEmbedding, without_context: TopicEmbedding) -> None:
    scores = show_report(documents, model)
    baseline, gains, over_none, over_even = [], [], [], []
    for gold in (gold_of(document, model) for document in documents):
        length = len(gold.sentences)
        in_context, alone = model.read(gold.sentences), without_context.read(gold.sentences, context=False)
        hits = sentence_hits(np.array(model.topics)[in_context.scores.argmax(axis=1)], gold)
        baseline.append(sentence_hits(np.array(without_context.topics)[alone.scores.argmax(axis=1)], gold))
        gains.append(np.subtract(hits, baseline[-1]).tolist())
        found = find_starts(in_context.scores, deviation(in_context, "bemd", model.smoothing), model.penalty)
        own, none, even = (
            pk(gold.starts, starts, length, scores.window)
            for starts in (found, [0], even_starts(length, len(gold.starts)))
        )
        over_none.append([none - own])
        over_even.append([even - own])
    show("accuracy, trained without context", score_of(baseline))
    show("paired gain from context", score_of(gains))
    show("paired gain in Pk over no boundaries", score_of(over_none))
    show("paired gain in Pk over even spacing", score_of(over_even))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path)
    work = parser.parse_args().work or cache_folder("benchmarks")
    task = work / "tasks" / "medquad"
    if not task.exists():
        # One section in all of MedQuAD is on support groups.
        build_sections([Path(os.environ["ASKWELL_DATA"], "medquad")], task, drop_labels=["support groups"])
    model = trained(task, work / "topic-medquad", context=True)
    without_context = trained(task, work / "topic-medquad-alone", context=False)
    test = read_wikisection(task / "test.json")
    for name, documents in (("As published", test), ("Sections shuffled", shuffled(test))):
        print(name)
        report(documents, model, without_context)


if __name__ == "__main__":
    main()
