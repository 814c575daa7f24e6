"""Rebuilds the built-in topic model from MedQuAD's training split and `topic_leaflets.md`.

python recipes/builtin/topic.py --out FOLDER
"""

import argparse
import os
import random
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from askwell.datasets.wikisection import read_wikisection
from askwell.files import require_vacant
from askwell.records import Document, Section
from askwell.runtime.hub import DEFAULT_ENCODER
from askwell.sections.building import build_sections
from askwell.text.sentences import split_sentences
from askwell.training.topic import TrainedTopics, train_topic

LEAFLETS = Path(__file__).with_name("topic_leaflets.md")

# "considerations" is left out: it holds summaries and diets alike.
TOPIC_OF_QUESTION = {
    "information": "overview",
    "symptoms": "symptoms",
    "causes": "causes",
    "genetic changes": "causes",
    "susceptibility": "risk factors",
    "inheritance": "inheritance",
    "frequency": "how common",
    "exams and tests": "diagnosis",
    "stages": "stages",
    "treatment": "treatment",
    "prevention": "prevention",
    "complications": "complications",
    "outlook": "outlook",
    "research": "research",
}
# After its opening, an overview goes on to symptoms, causes and treatment, which must not be learnt as it.
OVERVIEW_SENTENCES, OTHER_SENTENCES = 2, 6
# Most pages are on rare genetic diseases, and would drown the publishers who write for patients.
PAGES_A_PUBLISHER = 150
MIXTURES, MEDQUAD_SHARE = 600, 0.3
HIDDEN, DIMENSION, EPOCHS = 64, 64, 6
# Bloom filters, which know only the words they were trained on, mislabel half of a leaflet's sections.
INPUT = f"{DEFAULT_ENCODER}@int8@tokens=64"


def read_leaflets(path: Path) -> list[Document]:
    """Each leaflet is a line "# Title", and then a line "topic: text" for each section."""
    documents = []
    for block in path.read_text(encoding="utf-8").split("\n# ")[1:]:
        title, *lines = block.strip().split("\n")
        labelled = (line.split(": ", 1) for line in lines)
        documents.append(Document(title, title, tuple(Section("", text, label) for label, text in labelled)))
    return documents


def relabelled(documents: Iterable[Document]) -> list[Document]:
    """MedQuAD's pages with the built-in model's topics."""
    pages = []
    for document in documents:
        known = [section for section in document.sections if section.label in TOPIC_OF_QUESTION]
        if known:
            sections = (replace(section, label=TOPIC_OF_QUESTION[section.label]) for section in known)
            pages.append(replace(document, sections=tuple(sections)))
    return pages


def pages_of(path: Path, a_publisher: int) -> list[Document]:
    """A sample of each publisher's pages, with the opening sentences of each section."""
    pages = relabelled(read_wikisection(path))
    random.Random(0).shuffle(pages)
    by_publisher: dict[str, list[Document]] = {}
    for page in pages:
        by_publisher.setdefault(page.id.partition("/")[0], []).append(page)
    chosen = (page for own in by_publisher.values() for page in own[:a_publisher])
    return [replace(page, sections=tuple(map(opening, page.sections))) for page in chosen]


def opening(section: Section) -> Section:
    count = OVERVIEW_SENTENCES if section.label == "overview" else OTHER_SENTENCES
    return replace(section, text="\n".join(split_sentences(section.text)[:count]))


def mixtures(leaflets: Sequence[Document], pages: Sequence[Document]) -> list[Document]:
    """Leaflets' outlines filled with random sentences, so that neither subject nor style tells a topic."""
    chance = random.Random(0)
    sentences: dict[str | None, list[str]] = {}
    for section in (section for leaflet in leaflets for section in leaflet.sections):
        sentences.setdefault(section.label, []).extend(split_sentences(section.text))
    borrowed = [section for page in pages for section in page.sections]

    def mixed(label: str | None) -> Section:
        if chance.random() < MEDQUAD_SHARE:
            return chance.choice(borrowed)
        return Section("", "\n".join(chance.choices(sentences[label], k=chance.randint(1, 4))), label)

    return [
        Document(f"mixture {number}", "", tuple(mixed(one.label) for one in chance.choice(leaflets).sections))
        for number in range(MIXTURES)
    ]


def train(task: Path, leaflets: Sequence[Document], out: Path) -> TrainedTopics:
    pages = pages_of(task / "train.json", PAGES_A_PUBLISHER)
    return train_topic(
        [*pages, *leaflets, *mixtures(leaflets, pages)],
        out,
        dev=pages_of(task / "dev.json", PAGES_A_PUBLISHER // 10),
        embedding=INPUT,
        epochs=EPOCHS,
        hidden=HIDDEN,
        dimension=DIMENSION,
        keep_boilerplate=True,  # The pages have lost theirs, and the leaflets' sentences repeat on purpose.
    )


def split_medquad(task: Path) -> None:
    build_sections([Path(os.environ["ASKWELL_DATA"], "medquad")], task, drop_labels=["support groups"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="A new folder for the model.")
    out = parser.parse_args().out
    require_vacant(out)
    with tempfile.TemporaryDirectory() as work:
        split_medquad(Path(work, "medquad"))
        print(train(Path(work, "medquad"), read_leaflets(LEAFLETS), out))


if __name__ == "__main__":
    main()
