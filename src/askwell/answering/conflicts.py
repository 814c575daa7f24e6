"""Differences between a question and an entry that similarity scores barely notice."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

from askwell.answering.analysis import Analysis, _is_rare
from askwell.answering.candidates import Candidate, Caution
from askwell.answering.replies import Correction
from askwell.answering.understand import Message
from askwell.language.medicines import medicines
from askwell.language.patients import patients
from askwell.language.questions import Query, key_terms
from askwell.language.spelling import look_alike
from askwell.language.titles import named_share
from askwell.language.topics import FRAME_TERMS
from askwell.snapshot import Snapshot
from askwell.text.sentences import split_sentences
from askwell.text.terms import marked_names
from askwell.text.words import STOP_WORDS, fold, spell_out_denials, split_words, stem

_DOSE = re.compile(r"(\d[\d,]*(?:\.\d+)?)\s*(mg|mcg|μg|ug|g|ml|iu|(?:milli|micro)?gram|unit)s?\b")
_UNITS = {"μg": "mcg", "ug": "mcg", "microgram": "mcg", "milligram": "mg", "gram": "g", "unit": "iu"}
_DENIALS = frozenset({"no", "not", "non", "never", "without"})
_OPPOSITES = [
    ("before", "after"),
    ("high|higher|raised", "low"),
    ("upper", "lower"),
    ("start|starting|begin", "stop|stopping"),
    ("increase|increasing", "decrease|reduce|reducing"),
    ("minor|mild|small", "severe|major|serious|deep"),
    ("acute", "chronic"),
    ("male|men|man", "female|women|woman"),
    ("overactive", "underactive"),
    ("gain|gaining", "loss|lose|losing"),
    ("positive", "negative"),
    ("benign", "malignant"),
    ("pregnant|pregnancy", "breastfeeding"),
    ("miss|missed|forgot|forget", "double|extra|twice"),
]
# What a question can ask about a subject: the words that ask it, and others by which a text answers it.
_ASPECTS = {
    "the cause": (r"what causes|causes? (?:of|for)", r"caus|due to|result|risk|because|trigger"),
    "symptoms": (r"symptoms|signs", r"symptom|sign|notice|feel"),
    "diagnosis": (r"diagnosis|diagnose|is .* diagnosed|tests? for", r"diagnos|\btest|exam|scan"),
    "treatment": (r"treat(?:ed|ments?)?|cured?", r"treat|cure|therap|relie|medic|manag|surg"),
    "prevention": (r"prevent(?:ed|ion)?|spread|contagious", r"prevent|avoid|protect|spread|catch|pass"),
    "inheritance": (r"inherit(?:ed)?|hereditary", r"inherit|heredit|genetic|famil"),
    "side effects": (r"side effects?", r"side effect|react|can cause|may cause"),
    "the outlook": (r"prognosis|outlook|life expectancy", r"prognos|outlook|surviv|recover|expect"),
}


class _Wording:
    """A text, in the forms that the checks need."""

    def __init__(self, text: str) -> None:
        self.text = fold(text)

    @cached_property
    def words(self) -> list[str]:
        return list(dict.fromkeys(split_words(self.text)))

    @cached_property
    def stems(self) -> set[str]:
        return set(stem(self.words))


def find_caution(
    message: Message, analysis: Analysis, candidate: Candidate, terms: set[str], snapshot: Snapshot
) -> Caution | None:
    query, entry = analysis.query, candidate.entry
    asked, question = _Wording(query.text), _Wording(query.question)
    wordings = [entry.title, *entry.wordings]
    names = _Wording(" . ".join([*wordings, *entry.synonyms]))
    content = _Wording(f"{names.text} . {entry.text}")
    # Where the question is one of the entry's own wordings, other names in the message are only background.
    question_terms = set(key_terms(query.question))
    verbatim = any(set(key_terms(wording)) == question_terms for wording in wordings)
    named = question if verbatim else asked
    firm = (
        _other_dose(asked, names, content)
        or _other_marker(asked, names)
        or _other_medicine(named, names)
        or _other_patient(query, names)
        or _opposite(asked, question, names)
    )
    reason = (
        firm
        or _unsure_spelling(message.corrections, names)
        or _look_alike(asked, names, content)
        or _other_term(
            named, _Wording(entry.title), content, lambda word: not _is_rare(word, snapshot.models)
        )
        or _denial(query.question, " . ".join(wordings))
        or _other_aspect(question, names, content)
    )
    if (
        not reason
        and analysis.terms <= FRAME_TERMS
        and not any(named_share(name, analysis.terms) for name in candidate.names)
    ):
        reason = "The message does not say what it is about."
    return Caution(reason, bool(firm)) if reason else None


def _contrast(offered: str, asked: str) -> str:
    return f"It is about {offered}, not {asked}."


def _other_dose(asked: _Wording, names: _Wording, content: _Wording) -> str | None:
    wanted, offered = _doses(asked.text), _doses(names.text)
    if wanted and offered and not wanted & _doses(content.text):
        return _contrast(min(offered), min(wanted))
    return None


def _doses(text: str) -> set[str]:
    return {
        f"{float(size.replace(',', '')):g} {_UNITS.get(unit, unit)}" for size, unit in _DOSE.findall(text)
    }


def _other_marker(asked: _Wording, names: _Wording) -> str | None:
    wanted, offered = _markers(asked.text), _markers(names.text)
    for head in wanted:
        if head in offered and not wanted[head] & offered[head]:
            word = next((word for word in names.words if stem([word]) == [head]), head)
            return _contrast(f"{word} {min(offered[head]).upper()}", f"{word} {min(wanted[head]).upper()}")
    return None


def _markers(text: str) -> dict[str, set[str]]:
    markers = defaultdict(set)
    for head, marker in marked_names(split_words(_DOSE.sub(" dose ", text))):
        markers[head].add(marker)
    return markers


def _unsure_spelling(corrections: Sequence[Correction], names: _Wording) -> str | None:
    unsure = (change for change in corrections if not change.sure and change.corrected in names.words)
    return next((_contrast(change.corrected, change.typed) for change in unsure), None)


def _look_alike(asked: _Wording, names: _Wording, content: _Wording) -> str | None:
    for word in asked.words:
        for name in names.words:
            if look_alike(word, name) and name not in asked.words and word not in content.words:
                return _contrast(name, word)
    return None


def _other_medicine(asked: _Wording, names: _Wording) -> str | None:
    wanted, offered = medicines(asked.words), medicines(names.words)
    return (
        _contrast(offered[0], wanted[0]) if wanted and offered and set(wanted).isdisjoint(offered) else None
    )


def _other_term(
    asked: _Wording, title: _Wording, content: _Wording, is_everyday: Callable[[str], bool]
) -> str | None:
    """Message and title both have specialist terms, such as brands or rare diseases, and share none."""
    wanted, offered = ([word for word in side.words if not is_everyday(word)] for side in (asked, title))
    same_medicine = set(medicines(wanted)) & set(medicines(offered))
    if wanted and offered and content.stems.isdisjoint(stem(wanted)) and not same_medicine:
        return f"It is about {offered[0]}, and does not mention {wanted[0]}."
    return None


def _other_patient(query: Query, names: _Wording) -> str | None:
    offered = patients(names.text) - {"animals"}
    if not offered:
        return None
    # The nearer to the question someone is named, the likelier that is the patient.
    texts = [*split_sentences(query.question)[-1:], query.question, query.text, query.message]
    wanted = next(filter(None, (patients(fold(text)) for text in texts)), None)
    return _contrast(min(offered), min(wanted)) if wanted and not wanted & offered else None


def _opposite(asked: _Wording, question: _Wording, names: _Wording) -> str | None:
    for pair in _OPPOSITES:
        sides = [set(side.split("|")) for side in pair]
        for one, other in (sides, sides[::-1]):
            wanted, offered = one.intersection(question.words), other.intersection(names.words)
            if wanted and offered and one.isdisjoint(names.words) and other.isdisjoint(asked.words):
                return f'It says "{min(offered)}" where the message says "{min(wanted)}".'
    return None


def _denial(question: str, wordings: str) -> str | None:
    """A word that the question denies and every wording of the entry affirms, or the other way round."""
    wanted, offered = _polarities(question), _polarities(wordings)
    if any(word in offered and not wanted[word] & offered[word] for word in wanted):
        return "It may be about the opposite of what was asked: only one of the two says 'not' or 'without'."
    return None


def _polarities(text: str) -> dict[str, set[bool]]:
    """For each stem, whether it stands denied, affirmed, or both."""
    polarities = defaultdict(set)
    for clause in re.split(r"[.,;?!]", spell_out_denials(fold(text))):
        words = [
            word for word in split_words(clause) if word not in STOP_WORDS and word not in ("a", "i", "able")
        ]
        for before, word in pairwise(["", *stem(words)]):
            polarities[word].add(before in _DENIALS)
    return polarities


def _other_aspect(question: _Wording, names: _Wording, content: _Wording) -> str | None:
    """The right subject, but what was asked about it is in neither the title nor the text."""
    wanted, offered = _aspects(question.text), _aspects(names.text)
    if (
        wanted
        and offered
        and set(wanted).isdisjoint(offered)
        and not any(re.search(_ASPECTS[name][1], content.text) for name in wanted)
    ):
        return _contrast(offered[0], wanted[0])
    return None


def _aspects(text: str) -> list[str]:
    return [name for name, (asking, _) in _ASPECTS.items() if re.search(rf"\b(?:{asking})\b", text)]
