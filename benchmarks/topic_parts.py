"""How well `index` cuts and labels text without headings, and whether `ask` then reaches the right part.

    python -m benchmarks.topic_parts [--work FOLDER] [--no-ask]

The texts are MedQuAD pages on held-out diseases and the leaflets of `topic_leaflets.md`, less their headings.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askwell import Library
from askwell.datasets.wikisection import read_wikisection
from askwell.files import cache_folder
from askwell.formats.entries import read_entries
from askwell.indexing.labelling import HEADINGS, SHORTEST_TEXT, Labeller
from askwell.metrics.segmentation import best_overlaps, merge_alike, pk, pk_window
from askwell.records import Document, Entry
from askwell.sections.evaluation import score_of
from askwell.text.sentences import sentence_spans, split_sentences
from benchmarks.topic_context import show
from recipes.builtin.topic import read_leaflets, relabelled, split_medquad

PAGES, ASKED_PAGES, LONGEST_PAGE, PARAGRAPH_SENTENCES = 60, 25, 1000, 3
QUESTIONS = {
    "symptoms": "how would I know if I have {}?",
    "causes": "why do people get {}?",
    "risk factors": "who is most likely to get {}?",
    "inheritance": "can {} be passed on to my children?",
    "how common": "how many people have {}?",
    "diagnosis": "how do doctors test for {}?",
    "treatment": "what can be done to treat {}?",
    "prevention": "how can I avoid getting {}?",
    "complications": "what can go wrong with {}?",
    "outlook": "will someone with {} get better?",
    "self-care": "what can I do at home for {}?",
    "getting help": "{}: when should I call a doctor?",
    "how to use": "how much {} do I take, and when?",
    "side effects": "does {} have side effects?",
    "precautions": "is there anyone who should not take {}?",
    "preparation": "what do I need to do before my {}?",
    "procedure": "how is {} done?",
    "recovery": "what should I expect after {}?",
}


@dataclass(frozen=True)
class Text:
    """A document without its headings, and the true topic of each character."""

    title: str
    text: str
    topics: list[str]


def stripped(document: Document, gap: str = "\n\n") -> Text:
    """A paragraph ends with each section, and after every third sentence so as not to give those away."""
    text, topics = "", []
    for section in document.sections:
        sentences = split_sentences(section.text)
        for first in range(0, len(sentences), PARAGRAPH_SENTENCES):
            paragraph = " ".join(sentences[first : first + PARAGRAPH_SENTENCES]) + gap
            text += paragraph
            topics += [section.label] * len(paragraph)
    return Text(document.title, text.rstrip(), topics)


def parts_of(text: Text, labeller: Labeller | None) -> list[tuple[int, Entry]]:
    """The entries that `index` makes of the text, with offsets. Without a labeller it cuts by length."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "text.md")
        file.write_text(f"# {text.title}\n\n{text.text}\n", encoding="utf-8")
        entries = list(read_entries(file, split=labeller.split if labeller else None))
    parts, end = [], 0
    for entry in entries:
        begin = text.text.index(entry.text, end)
        parts.append((begin, entry))
        end = begin + len(entry.text)
    return parts


def report_cutting(texts: Sequence[Text], labeller: Labeller) -> None:
    begins = [[begin for begin, _ in sentence_spans(text.text)] for text in texts]
    truths = [[text.topics[begin] for begin in own] for text, own in zip(texts, begins, strict=True)]
    golds = [merge_alike(range(len(topics)), topics) for topics in truths]
    window = pk_window(sum(map(len, truths)), sum(map(len, golds)))
    print(f"  {len(texts)} documents, {sum(map(len, golds))} sections")
    names = (
        "Pk, by length",
        "Pk, by topic",
        "sections that get a label",
        "labels that are right",
        "commonest label",
    )
    values: dict[str, list[list[float]]] = {name: [] for name in names}
    every = [topics[start] for topics, gold in zip(truths, golds, strict=True) for start in gold]
    commonest = max(sorted(set(every)), key=every.count)
    for text, own, topics, gold in zip(texts, begins, truths, golds, strict=True):
        by_length, parts = parts_of(text, None), parts_of(text, labeller)
        plain, starts = (
            np.searchsorted(own, [at for at, _ in found]).tolist() for found in (by_length, parts)
        )
        labels = [parts[at][1].metadata.get("topic") for at in best_overlaps(gold, starts, len(own))]
        pairs = [(topics[start], label) for start, label in zip(gold, labels, strict=True)]
        scores = (
            [pk(gold, plain, len(own), window)],
            [pk(gold, starts, len(own), window)],
            [label is not None for true, label in pairs if true in HEADINGS],
            [label == true for true, label in pairs if label],
            [true == commonest for true, _ in pairs],
        )
        for name, score in zip(names, scores, strict=True):
            values[name].append(score)
    for name in names:
        show(name, score_of(values[name]))


def reached(texts: Sequence[Text], labeller: Labeller | None) -> Iterator[list[tuple[bool, bool, int]]]:
    """For each question on a text: whether the first answer holds most of the right section, whether most of
    it is that section, and its words."""
    places = {
        f"{number}-{begin}": (text, begin, entry)
        for number, text in enumerate(texts)
        for begin, entry in parts_of(text, labeller)
    }
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        rows = ({"_id": id, "title": entry.title, "text": entry.text} for id, (_, _, entry) in places.items())
        corpus.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        library = Library(Path(folder, "parts.askwell"))
        library.index(corpus)
        for text in texts:
            results = []
            for topic in sorted(QUESTIONS.keys() & text.topics):
                best = library.ask(QUESTIONS[topic].format(text.title), top=1, threshold=0).answers[0]
                source, begin, entry = places[best.id]
                shared = text.topics[begin : begin + len(entry.text)].count(topic) if source is text else 0
                halves = shared > text.topics.count(topic) / 2, shared > len(entry.text) / 2
                results.append((*halves, len(entry.text.split())))
            yield results


def report_asking(texts: Sequence[Text], labeller: Labeller) -> None:
    before, after = (
        [np.array(own).reshape(-1, 3) for own in reached(texts, how)] for how in (None, labeller)
    )
    print(f"  {sum(map(len, after))} questions on {len(texts)} documents")
    for column, name in enumerate(("answer holds most of the section", "answer is mostly the section")):
        show(f"{name}, by length", score_of([own[:, column] for own in before]))
        show(f"{name}, by topic", score_of([own[:, column] for own in after]))
        show(
            "paired gain", score_of([(new - old)[:, column] for old, new in zip(before, after, strict=True)])
        )
    words = [np.median(np.concatenate(results)[:, 2]) for results in (before, after)]
    print(f"  median words in an answer: {words[0]:.0f} by length, {words[1]:.0f} by topic")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--no-ask", action="store_true")
    options = parser.parse_args()
    task = (options.work or cache_folder("benchmarks")) / "tasks" / "medquad"
    if not task.exists():
        split_medquad(task)
    pages = [
        page
        for page in relabelled(read_wikisection(task / "test.json"))
        if page.title
        and len({section.label for section in page.sections}) > 1
        and SHORTEST_TEXT <= sum(len(section.text.split()) for section in page.sections) <= LONGEST_PAGE
    ]
    pages = random.Random(0).sample(pages, PAGES)
    leaflets = read_leaflets(Path(__file__).with_name("topic_leaflets.md"))
    labeller = Labeller(shortest_text=0)  # The leaflets are shorter than any text that `index` cuts.
    for name, documents in (("MedQuAD", pages), ("Leaflets", leaflets)):
        print(name)
        report_cutting([stripped(document) for document in documents], labeller)
        if not options.no_ask:
            report_asking([stripped(document) for document in documents[:ASKED_PAGES]], labeller)
    print("MedQuAD, each page as one paragraph")
    report_cutting([stripped(page, gap=" ") for page in pages], labeller)


if __name__ == "__main__":
    main()
