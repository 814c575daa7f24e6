"""Diseases, medicines and procedures: their names, and the other subjects that each is mistaken for."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from askwell.formats.medquad import MedquadPage, read_medquad
from askwell.runtime.encoders import SentenceEncoder
from askwell.runtime.hub import DEFAULT_ENCODER
from askwell.text.words import split_words, stem

from .wording import PARTS, items, misspell

_PROCEDURE = re.compile(r"(?i)\b(test|scan|biopsy|surgery|repair|transplant|removal)$|(ectomy|scopy|plasty)$")
_OPTIONAL_END = re.compile(r"(?i) (disease|syndrome|injection|topical|ophthalmic|oral inhalation)$")
_EMPTY = {
    *stem(split_words("disease syndrome disorder infection problems injection topical and of the in s"))
}
_NEIGHBOURS = 12
_SURELY_THE_SAME = 0.93


@dataclass(frozen=True)
class Subject:
    name: str
    kind: str
    synonyms: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()

    def as_typed(self, dice: random.Random) -> str:
        """The name as a message might have it: shortened, misspelt or another altogether."""
        name = self.name
        if usable := [synonym for synonym in self.synonyms if self._can_be_guessed(synonym)]:
            name = dice.choice([name, dice.choice(usable)])
        if dice.random() < 0.3:
            name = _OPTIONAL_END.sub("", name)
        return misspell(name, dice) if dice.random() < 0.2 else name

    def _can_be_guessed(self, synonym: str) -> bool:
        # MedQuAD's obscure synonyms would only teach that any two rare names may be one thing.
        if not self.concepts:
            return True
        initials = "".join(word[0] for word in split_words(self.name))
        own, other = terms(self.name), terms(synonym)
        return synonym.lower() == initials or (len(own & other) > 0.6 * len(own | other))


@cache
def terms(text: str) -> frozenset[str]:
    return frozenset(stem(split_words(text))) - _EMPTY


class Subjects:
    def __init__(self, medquad: Path) -> None:
        pages = [read_medquad(path) for path in sorted(medquad.glob("*/*.xml"))]
        self.listed = list({s.name.lower(): s for s in map(_subject_of, pages) if s}.values())
        self.everyday = [
            Subject(name, kind, tuple(others.split(",")))
            for kind, text in PARTS["lay_names"].items()
            for name, others in (item.split("=") for item in items(text))
        ]
        self.namesakes = {
            Subject(name, kind): item.split(",")
            for kind, text in PARTS["namesakes"].items()
            for item in items(text)
            for name in item.split(",")
        }
        self._all = [*self.listed, *self.everyday]
        self._encoder = SentenceEncoder(DEFAULT_ENCODER, "int8")
        self._vectors = self._encoder.encode([subject.name for subject in self._all])
        self._rows = {subject.name: row for row, subject in enumerate(self._all)}

    def draw(self, dice: random.Random) -> Subject:
        return dice.choice(dice.choices([self.listed, self.everyday, list(self.namesakes)], [5, 4, 1])[0])

    def draw_other(self, subject: Subject, dice: random.Random) -> str:
        """Mostly a subject that retrieval would offer in its place, and else any of its kind."""
        if subject in self.namesakes:
            return dice.choice([name for name in self.namesakes[subject] if name != subject.name])
        others = self._neighbours(subject) if dice.random() < 0.8 else []
        while not others:
            other = self.draw(dice)
            others = [other] if other.kind == subject.kind and _differ(subject, other) else []
        return dice.choice(others).name

    def _neighbours(self, subject: Subject) -> list[Subject]:
        if subject.name in self._rows:
            vector = self._vectors[self._rows[subject.name]]
        else:
            vector = self._encoder.encode([subject.name])[0]
        cosines = self._vectors @ vector
        nearest = [self._all[row] for row in np.argsort(-cosines)[:40] if cosines[row] < _SURELY_THE_SAME]
        return [other for other in nearest if _differ(subject, other)][:_NEIGHBOURS]


def _differ(subject: Subject, other: Subject) -> bool:
    """Whether an entry on `other` is the wrong one. A broader subject is not: it answers in part."""
    own = [terms(name) for name in (subject.name, *subject.synonyms)]
    return not (
        {*subject.concepts} & {*other.concepts} - {""}
        or any(terms(other.name) <= name for name in own)
        or any(terms(synonym) in own for synonym in other.synonyms)
    )


def _subject_of(page: MedquadPage) -> Subject | None:
    if not page.focus or len(page.focus.split()) > 5 or re.search(r" - |[:(?]", page.focus):
        return None
    asked = {question.qtype for question in page.questions}
    if "side effects" in asked:
        kind = "medicine"
    elif _PROCEDURE.search(page.focus):
        kind = "procedure"
    elif asked & {"treatment", "causes"} or page.category == "Disease":
        kind = "condition"
    else:
        return None
    return Subject(page.focus, kind, page.synonyms, page.cuis or ("",))
