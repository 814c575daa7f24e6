"""Graded answers from open data alone: MeQSum's messages against MedQuAD's pages.

Grades run from 1 (wrong) to 4 (excellent). They come from rules over the expert's summary of each message, or
from the model-labelled benchmarks/retrieval_dev_grades.tsv.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from askwell.formats.medquad import MedquadPage, MedquadQuestion, read_medquad
from askwell.language.questions import key_terms
from askwell.language.topics import FRAME_TERMS, TOPIC_TERMS
from askwell.records import Pair

GRADES = Path(__file__).parents[2] / "benchmarks" / "retrieval_dev_grades.tsv"
# For each of MedQuAD's question types, its topic and the headings that such a part goes by.
KINDS = {
    "information": ("overview", ["Summary", "Overview", "Definition", "Description"]),
    "symptoms": ("symptoms", ["Symptoms", "Signs and symptoms"]),
    "treatment": ("treatment", ["Treatment", "Treatments and therapies", "Management"]),
    "inheritance": ("inheritance", ["Inheritance", "Inheritance pattern"]),
    "frequency": ("risk", ["Frequency", "How common is it?"]),
    "genetic changes": ("causes", ["Causes", "Genetic changes"]),
    "causes": ("causes", ["Causes", "Cause"]),
    "exams and tests": ("diagnosis", ["Diagnosis", "Exams and tests"]),
    "research": ("research", ["Research", "Clinical trials"]),
    "outlook": ("outlook", ["Prognosis", "Outlook"]),
    "susceptibility": ("risk", ["Risk factors", "Who is at risk?"]),
    "prevention": ("prevention", ["Prevention"]),
    "complications": ("complications", ["Complications", "Possible complications"]),
}
WORDINGS = {
    "overview": ["What is {}?", "tell me about {}", "{}"],
    "symptoms": ["What are the symptoms of {}?", "signs of {}", "How would I know if I had {}?"],
    "treatment": ["How is {} treated?", "is there a cure for {}", "What can be done about {}?"],
    "causes": ["What causes {}?", "Why do people get {}?", "cause of {}"],
    "inheritance": ["Is {} inherited?", "Can I pass {} on to my children?"],
    "diagnosis": ["How is {} diagnosed?", "is there a test for {}"],
    "outlook": ["What is the outlook for {}?", "Will my {} get worse?"],
    "prevention": ["How can I prevent {}?", "how to avoid getting {}"],
}
GENERIC = frozenset(key_terms("disease syndrome disorder"))
UNTITLED_SHARE, MISSPELT_SHARE, SHORT_QUESTIONS = 0.25, 0.2, 90
COMMON_TERM = 40


@dataclass(frozen=True)
class Part:
    """One answer of a page, or without `item` the whole page."""

    page: MedquadPage
    item: MedquadQuestion | None

    @property
    def topics(self) -> set[str]:
        return {KINDS[item.qtype][0] for item in ([self.item] if self.item else answered(self.page))}

    def written(self, dice: random.Random, with_title: bool) -> str:
        """As sites and exports give an answer: under its question, under a heading, or bare."""
        body = " ".join(
            " ".join(i.answer for i in ([self.item] if self.item else answered(self.page))).split()
        )
        if not with_title:
            return body
        if self.item is None:
            return f"{self.page.focus}: {body}"
        if self.item.qtype in KINDS and dice.random() < 0.75:
            return f"{self.page.focus} ({dice.choice(KINDS[self.item.qtype][1])}): {body}"
        return f"{self.item.question.rstrip(' ?')}?: {body}"


def answered(page: MedquadPage) -> list[MedquadQuestion]:
    return [item for item in page.questions if item.answer and item.qtype in KINDS]


def parts_of(pages: Iterable[MedquadPage]) -> list[Part]:
    return [
        Part(page, item) for page in pages for item in answered(page) + [None] * (len(answered(page)) > 2)
    ]


def name_terms(name: str) -> frozenset[str]:
    return frozenset(key_terms(name)) - GENERIC


class Pages:
    def __init__(self, pages: list[MedquadPage]) -> None:
        self.all = [page for page in pages if answered(page) and name_terms(page.focus)]
        self.by_name, self.by_term = defaultdict(list), defaultdict(list)
        for page in self.all:
            # An acronym among the synonyms may be an ordinary word, such as FIVE.
            names = [page.focus, *(name for name in page.synonyms if not name.isupper())]
            for terms in dict.fromkeys(map(name_terms, names)):
                if terms - FRAME_TERMS:
                    self.by_name[terms].append(page)
            for term in sorted(name_terms(page.focus) - FRAME_TERMS):
                self.by_term[term].append(page)

    def sharing(self, terms: Iterable[str]) -> list[MedquadPage]:
        return [page for term in sorted(terms) if len(term) > 2 for page in self.by_term[term][:COMMON_TERM]]


def by_rule(message: str, summary: str, pages: Pages, dice: random.Random) -> list[tuple[Part, int]]:
    """Parts to a message whose summary names a page and asks for plain topics of it. Others get none."""
    terms = name_terms(summary)
    name = max((name for name in pages.by_name if name <= terms), key=len, default=None)
    if name is None or len(terms - name - FRAME_TERMS) > 1:
        return []
    topics = {topic for topic, marks in TOPIC_TERMS.items() if marks & (terms - name)} or {"overview"}
    own = parts_of(pages.by_name[name])

    def others(found: list[MedquadPage], count: int) -> list[Part]:
        parts = parts_of(page for page in found if page not in pages.by_name[name])
        # The wrong subject is hardest to see under the right topic.
        return sorted(parts, key=lambda part: dice.random() - 0.3 * bool(part.topics & topics))[:count]

    def some(parts: Iterable[Part], count: int) -> list[Part]:
        return sorted(parts, key=lambda _: dice.random())[:count]

    fitting = [part for part in own if part.topics & topics]
    general = [part for part in own if part not in fitting and "overview" in part.topics]
    aside = [part for part in own if part not in fitting and part not in general]
    if not fitting:
        return []
    return [
        *((part, 4) for part in some((part for part in fitting if part.item), 2)),
        *((part, 3) for part in some((part for part in fitting if not part.item), 1)),
        *((part, dice.choice([2, 3])) for part in some(general, 1)),
        *((part, 3 if topics == {"overview"} else 2) for part in some(aside, 2)),
        *((p, 2 if name <= name_terms(p.page.focus) else 1) for p in others(pages.sharing(name), 2)),
        *((part, 1) for part in others(pages.sharing(name_terms(message) - terms), 1)),
        *((part, 1) for part in others(dice.sample(pages.all, 5), 1)),
    ]


def by_label(pages: list[MedquadPage], dice: random.Random) -> dict[str, list[tuple[Part, int]]]:
    """For each graded message, its good parts and a few of the others."""
    parts = {f"{page.source}_{item.id}": Part(page, item) for page in pages for item in page.questions}
    graded = defaultdict(list)
    for line in GRADES.read_text(encoding="utf-8").splitlines()[1:]:
        message, part, grade = line.split("\t")
        # MEDIQA's answers are not open, and its RQE messages are kept for checking.
        if part in parts and not message.startswith("rqe-"):
            graded[message].append((parts[part], int(grade) + 1))
    chosen = {}
    for message, found in graded.items():
        good, bad = [g for g in found if g[1] > 2], [g for g in found if g[1] <= 2]
        chosen[message] = good + dice.sample(bad, min(len(bad), 5 if good else 1))
    return chosen


def short_questions(pages: Pages, dice: random.Random) -> Iterator[tuple[str, str]]:
    """Questions as typed into a search box, some misspelt, each with a plain wording of the same."""
    known = [page for page in pages.all if len(answered(page)) > 3 and len(page.focus.split()) < 4]
    for page in dice.sample(known, SHORT_QUESTIONS):
        topic = dice.choice(sorted(Part(page, None).topics & WORDINGS.keys()))
        name, slip = page.focus.lower(), dice.randrange(2, max(3, len(page.focus)))
        typed = name[:slip] + name[slip + 1 :] if len(name) > 7 and dice.random() < MISSPELT_SHARE else name
        yield dice.choice(WORDINGS[topic]).format(typed), WORDINGS[topic][0].format(name)


def open_pairs(data: Path) -> Iterator[Pair]:
    everything = [read_medquad(file) for file in sorted((data / "medquad").rglob("*.xml"))]
    pages, labelled = Pages(everything), by_label(everything, random.Random(0))
    for line in (data / "meqsum" / "meqsum.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        dice = random.Random(row["id"])
        ruled = by_rule(row["message"], row["summary"], pages, dice)
        summarised = ruled if dice.random() < 0.3 else []
        yield from pairs_of(row["message"], ruled, "MeQSum by rule", dice)
        yield from pairs_of(row["summary"], summarised, "MeQSum by rule", dice)
        yield from pairs_of(row["message"], labelled.get(row["id"], []), "MeQSum model-labelled", dice)
    dice = random.Random(0)
    for question, plain in short_questions(pages, dice):
        yield from pairs_of(question, by_rule(plain, plain, pages, dice), "short questions by rule", dice)


def pairs_of(question: str, graded: list[tuple[Part, int]], source: str, dice: random.Random) -> list[Pair]:
    with_title = dice.random() >= UNTITLED_SHARE
    return [
        Pair(question, part.written(dice, with_title), score=grade, origin=f"{source}, {part.page.id}")
        for part, grade in graded
    ]
