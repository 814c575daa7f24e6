"""An entry's conditions: what its title restricts it to, and which of those a message leaves unconfirmed."""

import re
from dataclasses import replace
from itertools import chain

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.answering.choices import is_no_choice
from askwell.language.amounts import Amount
from askwell.language.differences import Difference, differences
from askwell.language.known_names import concept_ids
from askwell.language.patients import Patient
from askwell.language.questions import key_terms
from askwell.language.spelling import is_everyday
from askwell.language.statements import Named, Statement, Word, read_title
from askwell.language.titles import GENERIC_TERMS, named_share
from askwell.language.topics import FRAME_TERMS
from askwell.language.vocabulary import SUBJECT_KINDS
from askwell.snapshot import Snapshot

# Names of these kinds restrict an entry. Others, such as a part of the body, count only if contradicted.
_RESTRICTING = SUBJECT_KINDS | {"label", "patient"}
# How much of another wording a message must have, for it to stand in for the title.
_CLOSE_WORDING = 0.6
_TOGETHER = re.compile(r"\b(?:together|same time|mix|combin|interact)")


def unconfirmed_conditions(analysis: Analysis, candidate: Candidate, snapshot: Snapshot) -> list[Difference]:
    """The conditions that the message contradicts, or leaves open where the library offers a choice."""
    found = _unconfirmed(candidate.entry.title, analysis, candidate, snapshot)
    wording = read_title(candidate.wording, snapshot.vocabulary)
    stems = {word.stem for word in wording.content}
    is_close = len(stems & analysis.statement.stems) >= _CLOSE_WORDING * len(stems)
    if found and is_close and candidate.wording != candidate.entry.title:
        # The owner has said that the entry answers this wording too.
        contradicted = [d for d in found if d.relation == "contrary" and not _is_background(d, analysis)]
        return contradicted + _unconfirmed(candidate.wording, analysis, candidate, snapshot)
    return found


def has_conditions(title: Statement) -> bool:
    return any(concept.kind in _RESTRICTING for concept in title.concepts)


def _is_background(difference: Difference, analysis: Analysis) -> bool:
    """Whether the rival name is only in the story, as in "I take warfarin. Which painkillers are safe?"."""
    rival = difference.theirs
    return (
        isinstance(rival, Named)
        and not difference.is_denied
        and all(rival.concept not in q.concepts for q in analysis.questions)
    )


def _unconfirmed(
    wording: str, analysis: Analysis, candidate: Candidate, snapshot: Snapshot
) -> list[Difference]:
    title, message = read_title(wording, snapshot.vocabulary), analysis.statement
    compared = chain(
        differences(title, message, ("name", "patient", "term"), analysis.context),
        differences(title, analysis.context, ["amount"]),
    )
    found = [
        _without_false_contrast(difference, candidate)
        for difference in compared
        if difference.relation != "implied"
    ]
    unnamed = {difference.concept for difference in found}
    confirmed = [name for name in title.names if name.concept not in unnamed]
    conditions = [d for d in found if _restricts(d, title, confirmed)]
    waived = [
        condition
        for condition in conditions
        if _has_other_name(condition, analysis, candidate)
        or (
            condition.relation != "contrary" and is_no_choice(condition, title, analysis, candidate, snapshot)
        )
    ]
    settled = confirmed + [condition.part for condition in waived if isinstance(condition.part, Named)]
    return [c for c in conditions if c not in waived and not _follows_from(c, settled, title, message)]


def _without_false_contrast(difference: Difference, candidate: Candidate) -> Difference:
    """The difference, but no longer contrary if the message's side of it is no real alternative."""
    if difference.relation != "contrary" or difference.is_denied:
        return difference
    mine, theirs = difference.part, difference.theirs
    if isinstance(theirs, Named):
        # An entry on an operation covers its stitches.
        is_rival = difference.group in ("medicine", "label") or not candidate.mentions(theirs.concept)
    elif isinstance(mine, Amount) and isinstance(theirs, Amount):
        is_rival = _is_rival_amount(difference.text, mine, difference.other, theirs)
    else:
        is_rival = not (isinstance(theirs, Patient) and theirs.is_only_asking)
    return difference if is_rival else replace(difference, relation="missing")


def _is_rival_amount(title: Statement, mine: Amount, message: Statement, theirs: Amount) -> bool:
    # Three weeks lie within "the first 6 weeks".
    is_within = title.text.endswith("first ", 0, mine.start) and theirs.size <= mine.size
    if is_within or message.is_age(theirs):
        return False
    if mine.kind and (mine.kind == theirs.kind or (mine.is_dose and theirs.is_dose)):
        return True
    # Other numbers are rivals only if they count the same thing, as "missed 1" and "missed 3" do.
    return mine.kind != "time" and not title.neighbours(mine).isdisjoint(message.neighbours(theirs))


def _restricts(difference: Difference, title: Statement, confirmed: list[Named]) -> bool:
    """Whether this part of the title is a condition at all."""
    part, is_contrary = difference.part, difference.relation == "contrary"
    kinds = {name.concept.kind for name in confirmed}
    if isinstance(part, Patient):
        # "Can I take…" is for whoever asks. In pregnancy or breastfeeding, "my baby" is not the patient.
        return part.is_stated_or_child and not (part.is_child and "patient" in kinds)
    if isinstance(part, Amount):
        return not title.is_age(part) and (is_contrary or part.is_dose or part.kind == "every")
    if difference.group == "activity":
        return is_contrary or ": " not in title.written  # a heading lists only some of what lies under it
    if difference.kind == "term":
        return difference.group != "capitalised"
    if difference.group == "symptom" and not is_contrary:
        # People describe a symptom in too many ways to insist on it, except as a medicine's side effect.
        return "medicine" in kinds and ": " not in title.written
    return is_contrary or difference.group in _RESTRICTING


def _follows_from(condition: Difference, settled: list[Named], title: Statement, message: Statement) -> bool:
    """Whether the title's other names, which are `settled`, settle this one too."""
    name = condition.part
    if condition.is_denied or not name or condition.kind not in ("name", "term"):
        return False
    listed = title.listed_with(name)
    if any(
        _are_alternatives(condition, other) and other.start <= word.start < other.end
        for word in listed
        for other in settled
    ):
        return True
    if condition.relation == "contrary" or not isinstance(name, Named):
        return False
    if name.concept.kind == "label":  # the "type 2" of "type 2 diabetes"
        return any(
            other is not name and other.start <= name.start and name.end <= other.end for other in settled
        )
    if any(name.concept.name in other.concept.broader for other in settled):
        return True  # a hip replacement is an operation
    is_subject_clear = any(other.concept.kind in _RESTRICTING for other in settled)
    return is_subject_clear and _shares_a_word(name, listed, title, message)


def _shares_a_word(name: Named, listed: list[Word], title: Statement, message: Statement) -> bool:
    """As "the drops" does with "eye drops", and "preventer" with "preventer and reliever inhalers"."""
    unnamed = [word for word in listed if not any(n.start <= word.start < n.end for n in title.names)]
    stems = {word.stem for word in title.words_of(name) + unnamed if word.is_content} - FRAME_TERMS
    in_names = {w.stem for n in message.names if n.concept.kind != "body part" for w in message.words_of(n)}
    return not stems.isdisjoint(message.stems - in_names)


def _are_alternatives(condition: Difference, other: Named) -> bool:
    """Of two names in a list, either is enough in "a burn or scald", but not in "warfarin and alcohol"."""
    kinds = {condition.group, other.concept.kind}
    if condition.kind == "term":  # another name for it, as in "low blood sugar (hypos)"
        return condition.part is not None and condition.text.text.endswith("(", 0, condition.part.start)
    if kinds == {"medicine"}:
        return not _TOGETHER.search(condition.text.text)
    return len(kinds) == 1 or kinds == {"condition", "symptom"}


def _has_other_name(condition: Difference, analysis: Analysis, candidate: Candidate) -> bool:
    """Whether the message has the entry's subject under a synonym, the owner's or a known one."""
    subject, *others = candidate.names
    if condition.kind not in ("name", "term") or condition.group in ("label", "patient"):
        return False
    if (
        set(key_terms(condition.said)).isdisjoint(subject.terms)
        or condition.concept in analysis.context.concepts
    ):
        return False
    known = concept_ids(subject)
    if condition.relation != "contrary" and any(concept_ids(entity) & known for entity in analysis.entities):
        return True
    return any(
        name.text not in candidate.wording
        and named_share(name, analysis.terms) > 0.9
        # A synonym such as "fasting" is a keyword, and no name of the subject.
        and (concept_ids(name) or not all(map(is_everyday, name.text.lower().split())))
        and not set(name.terms) - GENERIC_TERMS <= set(subject.terms)
        for name in others
    )
