"""What a message asks about that an entry never mentions, though all the entry's conditions hold."""

from collections.abc import Iterator
from itertools import islice

from rapidfuzz import fuzz

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.language.amounts import Amount
from askwell.language.differences import differences
from askwell.language.patients import CHILD_TERMS, Patient
from askwell.language.phrasing import phrase
from askwell.language.questions import key_terms
from askwell.language.spelling import is_everyday, is_misspelt_everyday
from askwell.language.statements import Named, Statement, read_title
from askwell.language.topics import covers_topic
from askwell.language.units import DAY
from askwell.language.vocabulary import MEDICAL_KINDS, SUBJECT_KINDS
from askwell.snapshot import Snapshot
from askwell.text.words import fold

_MUST_BE_COVERED = SUBJECT_KINDS | {"label"}
_OPPOSITE = "It may be about the opposite of what was asked: only one of the two says 'not' or 'without'."
_TIMING = "before_after"
_OTHER_TIME = {"before": "after", "after": "before"}
_MOST_DOSES, _ALIKE = 4, 75
_USUAL_COUNT = 2


def not_covered(
    question: Statement, analysis: Analysis, candidate: Candidate, snapshot: Snapshot
) -> Iterator[str]:
    """A reason for each such thing. `question` is the one of the message that is most like the entry."""
    title, wording = (read_title(t, snapshot.vocabulary) for t in (candidate.entry.title, candidate.wording))
    kinds = {concept.kind for concept in title.concepts}
    # An entry on parking is right for an asker with any illness.
    if not kinds.isdisjoint(MEDICAL_KINDS) or not all(is_everyday(word.text) for word in title.content):
        yield from _patients(analysis, title, candidate, "medicine" in kinds)
        yield from _names(question, title, candidate, snapshot)
    if "medicine" in kinds:
        yield from _doses(analysis.context, title, candidate)
    # "My mother has type 2 and I have type 1" confirms type 2, and may be about either.
    families = {concept.family for concept in title.concepts if concept.kind == "label"}
    for concept, name in analysis.statement.concepts.items() if len(analysis.questions) == 1 else ():
        if (
            concept.family in families
            and concept not in title.concepts
            and not analysis.statement.rules_out(name)
            and not candidate.mentions(concept)
        ):
            yield f"It does not mention {phrase(analysis.statement, name)}."
    if "procedure" in kinds:
        yield from _timing(question, title, candidate)
    for concept in question.concepts:
        if concept.kind == "activity" and not candidate.mentions(concept):
            yield f"It does not mention {concept.name}."
    for sentence in (question, *analysis.background):
        if any(
            (d.group, d.relation) == ("denial", "contrary")
            for d in differences(sentence, wording, ["denial"])
        ):
            yield _OPPOSITE
    for found in differences(question, wording, ["topic"]):
        if not covers_topic(fold(f"{title.written} {candidate.entry.text}"), found.group):
            yield f"It is about {wording.topics[0].meaning}, not {found.group}."


def _patients(analysis: Analysis, title: Statement, candidate: Candidate, on_medicine: bool) -> Iterator[str]:
    """Advice on a medicine is taken to be for adults who are not pregnant, unless it says otherwise."""
    message = analysis.context
    # Pregnancy and breastfeeding. A child whom the message names beside them is not the patient.
    states = [
        concept
        for concept, name in message.concepts.items()
        if concept.kind == "patient" and concept.broader and not message.rules_out(name)
    ]
    for patient in analysis.statement.patients or message.patients:
        if patient.group == "animals" and not any(map(patient.includes, title.patients)):
            yield "It is about people, not animals."
        elif patient.is_child and not states and (on_medicine or patient.is_baby):
            if not any(own.is_child for own in title.patients) and CHILD_TERMS.isdisjoint(candidate.terms):
                yield "It does not mention children."
            elif on_medicine and _is_too_young(patient, _whole_entry(title, candidate)):
                yield "It is about older children."
    for state in states if on_medicine else ():
        if not candidate.mentions(state):
            yield f"It does not mention {state.name}."


def _is_too_young(child: Patient, entry: Statement) -> bool:
    """As a child of 4 is for an entry that gives doses from the age of 6."""
    from_ages = [age.youngest for age in entry.ages if 0 < age.youngest < age.oldest]
    return bool(from_ages) and child.oldest < min(from_ages)


def _names(question: Statement, title: Statement, candidate: Candidate, snapshot: Snapshot) -> Iterator[str]:
    for found in differences(question, title, ("name", "term")):
        if found.concept and found.part and found.group in _MUST_BE_COVERED:
            # An entry on antibiotics covers amoxicillin, but one on ibuprofen does not cover ibuprofen gel.
            is_form = found.group == "medicine" and bool(found.theirs) and f"{found.instead} " in found.said
            is_other = found.relation in ("missing", "contrary") or is_form
            if is_other and not candidate.mentions(found.concept):
                yield f"It does not mention {phrase(question, found.part)}."
        elif (
            found.group == "specialist"
            and not candidate.terms.issuperset(key_terms(found.said))
            and not (snapshot.models.is_one_token(found.said) or is_misspelt_everyday(found.said))
            and not any(
                _is_garbled(found.said, name) for name in title.names if name.concept.kind == "symptom"
            )
        ):
            yield "It may not cover all that was asked."  # the word is not shown, as it may be misspelt


def _is_garbled(word: str, symptom: Named) -> bool:
    """Symptoms are spelt by ear, as "diarea" is, and unlike medicines they have no look-alikes."""
    return fuzz.ratio(word, symptom.meaning) >= _ALIKE


def _doses(message: Statement, title: Statement, candidate: Candidate) -> Iterator[str]:
    medicines = [name for name in message.names if name.concept.kind == "medicine"]
    starts, ends = {name.start for name in medicines}, {name.end for name in medicines}

    strengths = {amount.start for amount in message.amounts if amount.is_dose}

    def is_dose(amount: Amount) -> bool:
        if amount.kind:
            return amount.is_dose or (amount.kind == "every" and amount.size != DAY)
        # A bare number counts before a strength, as in "2 x 50 mg", and beside a medicine: "twenty aspirin".
        if (
            amount.number > 1
            and amount.end + (3 if message.text.startswith(" x ", amount.end) else 1) in strengths
        ):
            return True
        beside = amount.end + 1 in starts or amount.start - 1 in ends
        return beside and amount.number > _USUAL_COUNT and not message.is_age(amount)

    doses = list(islice(filter(is_dose, message.amounts), _MOST_DOSES))
    given = _whole_entry(title, candidate).amounts if doses else []
    for dose in doses:
        if not any(dose.equals(a) or (a.number == dose.number and not (a.kind and dose.kind)) for a in given):
            yield f"It does not mention {phrase(message, dose) if dose.kind else 'that dose'}."


def _timing(question: Statement, title: Statement, candidate: Candidate) -> Iterator[str]:
    """The question is about the time before a procedure and the entry about that after it, or the reverse."""
    asked = _times(question)
    if len(asked) == 1:
        [when], entry = asked, _whole_entry(title, candidate)
        # Advice for afterwards seldom says after what, but then it has nothing to say of the time before.
        only_after = when == "before" and entry.meanings(_TIMING) == {"after"}
        if only_after or _times(entry) == {_OTHER_TIME[when]}:
            yield f"It is about the time {_OTHER_TIME[when]}, not {when}."


def _times(statement: Statement) -> set[str]:
    """Which of "before" and "after" it says of a procedure, or in a word such as "beforehand"."""
    procedures = {name.start for name in statement.names if name.concept.kind == "procedure"}
    return {
        mention.meaning
        for mention in statement.opposites.get(_TIMING, ())
        if statement.quote(mention) not in _OTHER_TIME
        or any(word.start in procedures for word in statement.after(mention, 2))
    }


def _whole_entry(title: Statement, candidate: Candidate) -> Statement:
    """It may be long, so it is read only where the message gives cause."""
    return Statement(f"{title.written}. {candidate.entry.text}", title.vocabulary)
