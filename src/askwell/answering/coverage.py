"""What a message asks about that an entry never mentions, though all the entry's conditions hold."""

from collections.abc import Iterator

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.language.differences import differences
from askwell.language.patients import CHILD_TERMS
from askwell.language.phrasing import phrase
from askwell.language.questions import key_terms
from askwell.language.spelling import is_everyday, is_misspelt_everyday
from askwell.language.statements import Statement, read_title
from askwell.language.topics import covers_topic
from askwell.language.units import DAY
from askwell.snapshot import Snapshot
from askwell.text.words import fold

_MEDICAL = {"medicine", "procedure", "condition", "symptom", "term"}
_MUST_BE_COVERED = {"medicine", "procedure", "condition", "label", "term"}
_MOST_DOSES = 4
_TIMING = "before_after"
_OPPOSITE_OF = {"before": "after", "after": "before"}


def not_covered(
    question: Statement, analysis: Analysis, candidate: Candidate, snapshot: Snapshot
) -> Iterator[str]:
    """A reason for each such thing. `question` is the one of the message that is most like the entry."""
    title, wording = (
        read_title(text, snapshot.vocabulary) for text in (candidate.entry.title, candidate.wording)
    )
    kinds = {concept.kind for concept in title.concepts}
    # An entry on parking is right for an asker with any illness.
    if not kinds.isdisjoint(_MEDICAL) or not all(is_everyday(word.text) for word in title.content):
        yield from _patients(analysis, title, candidate, "medicine" in kinds)
        yield from _names(question, title, candidate, snapshot)
    if "medicine" in kinds:
        yield from _doses(analysis.context, title, candidate)
    if "procedure" in kinds:
        yield from _timing(question, title, candidate)
    for found in differences(question, wording, ("denial", "topic")):
        if found.group == "denial" and found.relation == "contrary":
            yield "It may be about the opposite of what was asked: only one of the two says 'not' or 'without'."
        if found.kind == "topic" and not covers_topic(
            fold(f"{title.text} {candidate.entry.text}"), found.group
        ):
            yield f"It is about {wording.topics[0].meaning}, not {found.group}."


def _patients(analysis: Analysis, title: Statement, candidate: Candidate, on_medicine: bool) -> Iterator[str]:
    """Advice on a medicine is taken to be for adults who are not pregnant, unless it says otherwise."""
    message = analysis.context
    states = [
        concept
        for concept, name in message.concepts.items()
        if concept.kind == "patient" and concept.broader and not message.rules_out(name)
    ]
    for patient in analysis.statement.patients or message.patients:
        if patient.group == "animals" and not any(map(patient.includes, title.patients)):
            yield "It is about people, not animals."
        covered = any(own.is_child for own in title.patients) or not CHILD_TERMS.isdisjoint(candidate.terms)
        if patient.is_child and not (states or covered) and (on_medicine or patient.is_baby):
            yield "It does not mention children."
    for state in states if on_medicine else ():
        if not title.vocabulary.is_in(state, candidate.terms):
            yield f"It does not mention {state.name}."


def _names(question: Statement, title: Statement, candidate: Candidate, snapshot: Snapshot) -> Iterator[str]:
    for found in differences(question, title, ("name", "term")):
        if found.concept and found.part and found.group in _MUST_BE_COVERED:
            # An entry on antibiotics covers amoxicillin, but one on ibuprofen does not cover the gel.
            is_form = (
                found.relation == "broader"
                and found.group == "medicine"
                and f"{found.instead} " in found.said
            )
            is_other = found.relation in ("missing", "contrary") or is_form
            if is_other and not title.vocabulary.is_in(found.concept, candidate.terms):
                yield f"It does not mention {phrase(question, found.part)}."
        elif found.group == "specialist" and not candidate.terms.issuperset(key_terms(found.said)):
            is_harmless = snapshot.models.is_one_token(found.said) or is_misspelt_everyday(found.said)
            # The word is not shown, since it may be a misspelling after all.
            yield from () if is_harmless else ["It may not cover all that was asked."]


def _doses(message: Statement, title: Statement, candidate: Candidate) -> Iterator[str]:
    doses = [a for a in message.amounts if a.is_dose or (a.kind == "every" and a.size != DAY)]
    if not doses:
        return
    given = Statement(f"{title.written} {candidate.entry.text}", title.vocabulary).amounts
    for dose in doses[:_MOST_DOSES]:
        if not any(dose.equals(a) or (not a.kind and a.number == dose.number) for a in given):
            yield f"It does not mention {phrase(message, dose)}."


def _timing(question: Statement, title: Statement, candidate: Candidate) -> Iterator[str]:
    """The question is about the time before a procedure and the entry about that after it, or the reverse."""
    asked = _times(question)
    if len(asked) == 1:
        [when] = asked
        entry = Statement(f"{title.written}. {candidate.entry.text}", title.vocabulary)
        used = entry.meanings(_TIMING)
        # Advice for afterwards seldom needs to say so, but then has nothing to say of the time before.
        if when not in _times(entry) and (_times(entry) or (when == "before" and used == {"after"})):
            yield f"It is about the time {_OPPOSITE_OF[when]}, not {when}."


def _times(statement: Statement) -> set[str]:
    """Which of "before" and "after" it says of a procedure, or without saying of what."""
    procedures = {name.start for name in statement.names if name.concept.kind == "procedure"}
    return {
        mention.meaning
        for mention in statement.opposites.get(_TIMING, ())
        if statement.quote(mention) not in _OPPOSITE_OF
        or any(word.start in procedures for word in statement.after(mention, 2))
    }
