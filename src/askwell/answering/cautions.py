"""The policy of `ask`: which differences keep an entry from being a sure answer, and how they are put."""

from collections.abc import Iterator, Sequence

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate, Caution
from askwell.answering.conditions import has_conditions, unconfirmed_conditions
from askwell.answering.coverage import not_covered
from askwell.answering.replies import Correction
from askwell.language.differences import Difference, differences
from askwell.language.opposites import DECISIVE
from askwell.language.patients import Patient
from askwell.language.phrasing import phrase
from askwell.language.questions import key_terms
from askwell.language.statements import Statement, read_title
from askwell.language.titles import named_share
from askwell.language.topics import FRAME_TERMS
from askwell.snapshot import Snapshot
from askwell.text.words import fold

# An entry can be right though the message names another of these.
_LOOSE = {"symptom", "body part", "substance", "animal", "activity"}
_LONGEST_SUBJECT = 4


def find_caution(
    analysis: Analysis, candidate: Candidate, corrections: Sequence[Correction], snapshot: Snapshot
) -> Caution | None:
    """The gravest reason why the candidate cannot be a sure answer, if there is one."""
    return next(_cautions(analysis, candidate, corrections, snapshot), None)


def _cautions(
    analysis: Analysis, candidate: Candidate, corrections: Sequence[Correction], snapshot: Snapshot
) -> Iterator[Caution]:
    wording = read_title(candidate.wording, snapshot.vocabulary)
    question = max(analysis.questions, key=lambda asked: len(wording.stems & {w.stem for w in asked.content}))
    conditions = unconfirmed_conditions(analysis, candidate, snapshot)

    # 1. The message says otherwise.
    contrary = [condition for condition in conditions if condition.relation == "contrary"]
    yield from (Caution(_contrast(c), is_conflict=True) for c in contrary if c.group not in _LOOSE)
    for found in _opposites(wording, question, analysis.context):
        yield Caution(f'It says "{found.said}" where the message says "{found.instead}".', is_conflict=True)
    if any(found.group == "direction" for found in differences(wording, question, ["role"])):
        yield Caution("It is about the other way round.", is_conflict=True)
    yield from (Caution(_contrast(c), is_conflict=False) for c in contrary)

    # 2. The message does not confirm a condition.
    is_vague = _names_no_subject(analysis, candidate)
    for condition in conditions:
        remark = ", and the question does not say so" if is_vague else ""
        yield Caution(f"This is about {_named(condition, candidate)}{remark}.", is_conflict=False)
    if is_vague and not has_conditions(wording):
        yield Caution("The message does not say what it is about.", is_conflict=False)
    # A word that may have been corrected wrongly confirms nothing.
    doubted = (c.corrected for c in corrections if not c.sure and c.corrected in wording.text)
    yield from (Caution(f"This is about {word}.", is_conflict=False) for word in doubted)

    # 3. The message asks for something that the entry lacks.
    yield from (
        Caution(reason, is_conflict=False) for reason in not_covered(question, analysis, candidate, snapshot)
    )


def _names_no_subject(analysis: Analysis, candidate: Candidate) -> bool:
    """A question such as "What is the treatment?" is very like many titles, and belongs to none of them."""
    has_subject = not FRAME_TERMS.issuperset(key_terms(candidate.wording))
    return (
        has_subject
        and analysis.terms <= FRAME_TERMS
        and not any(named_share(n, analysis.terms) for n in candidate.names)
    )


def _opposites(wording: Statement, question: Statement, message: Statement) -> Iterator[Difference]:
    yield from (found for found in differences(wording, question, ["opposite"]) if found.group in DECISIVE)
    # A story has many words, so there an opposite counts only of the very same thing: "rhesus positive".
    for found in differences(wording, message, ["opposite"]) if message is not question else ():
        if (
            found.group in DECISIVE
            and found.part
            and found.theirs
            and wording.neighbours(found.part) & message.neighbours(found.theirs)
        ):
            yield found


def _named(condition: Difference, candidate: Candidate) -> str:
    """One word of a rare disease's name says little, so that gets the whole name."""
    assert condition.part
    subject = candidate.names[0].text
    in_subject = condition.kind == "term" and condition.said in fold(subject).split()
    is_short = len(subject.split()) <= _LONGEST_SUBJECT
    return subject if in_subject and is_short else phrase(condition.text, condition.part)


def _contrast(condition: Difference) -> str:
    mine, theirs = condition.part, condition.theirs
    assert mine and theirs
    said, instead = phrase(condition.text, mine), phrase(condition.other, theirs)
    same_group = isinstance(mine, Patient) and isinstance(theirs, Patient) and mine.group == theirs.group
    return (
        f"This is about {said}."
        if same_group or condition.is_denied
        else f"It is about {said}, not {instead}."
    )
