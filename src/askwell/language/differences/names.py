"""Whether another text names the same medicines, procedures, conditions and patients."""

import re
from collections.abc import Iterator

from askwell.language.differences.difference import Difference, Relation
from askwell.language.statements import Named, Statement

_PRONOUN = re.compile(r"\b(?:it|they|them|(?:this|these|the) (?:medicine|medication|drug)s?)\b")
_AILMENTS = {"condition", "symptom"}


def name_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    for name in text.concepts.values():
        found = _compare(name, text, other)
        if (
            found
            and found.relation != "implied"
            and context is not other
            and not _overrules_context(found, context)
        ):
            wider = _compare(name, text, context)
            if not wider or wider.relation == "implied" or (wider.theirs and found.relation != "contrary"):
                found = wider
        if found:
            yield found


def _compare(name: Named, text: Statement, other: Statement) -> Difference | None:
    concept = name.concept

    def difference(relation: Relation, theirs: Named | None = None) -> Difference:
        return Difference("name", relation, concept.kind, text, name, other, theirs)

    same = [
        named for found, named in other.concepts.items() if concept == found or concept.name in found.broader
    ]
    if (
        same
        and all(map(other.rules_out, same))
        and not (text.is_in_denied_clause(name) or text.rules_out(name))
    ):
        return difference("contrary", same[0])
    # The label of "group B strep" is no difference from "strep B", which is the same name.
    wholes = (
        [n for n in text.names if n.start <= name.start and name.end <= n.end]
        if concept.kind == "label"
        else []
    )
    if concept in other.concepts or any(
        whole.concept in other.concepts and whole.concept.kind != "label" for whole in wholes
    ):
        return None
    unrelated = [
        named for found, named in other.concepts.items() if not any(map(found.is_related, text.concepts))
    ]
    # The words of another name do not count: the "cold" of "cold sore" is no cold.
    kinds = _AILMENTS if concept.kind in _AILMENTS else {concept.kind}
    stems = other.stems.difference(
        w.stem for n in unrelated if n.concept.kind in kinds for w in other.words_of(n)
    )
    if any(map(stems.issuperset, concept.wording_stems)):
        return None
    rivals = [n for n in unrelated if n.concept.family == concept.family and not other.rules_out(n)]
    # A hint such as "ear hurts" fits the outer ear as well as the middle one.
    has_sibling = any(rival.concept.broader & concept.broader for rival in rivals)
    if same or (not has_sibling and any(map(stems.issuperset, concept.hint_stems))):
        return difference("implied")
    if rivals:
        return difference(
            "contrary", max(rivals, key=lambda rival: len(rival.concept.broader & concept.broader))
        )
    broader = next((named for wider, named in other.concepts.items() if wider.name in concept.broader), None)
    return difference("broader" if broader else "missing", broader)


def _overrules_context(found: Difference, context: Statement) -> bool:
    """The context supplies no name if the other text has picked another from it, or another medicine."""
    if found.relation != "contrary" or not isinstance(found.theirs, Named):
        return False
    is_medicine = found.group == "medicine" and not _PRONOUN.search(found.other.text)
    return is_medicine or found.is_denied or found.theirs.concept in context.concepts


def patient_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    """One difference at most: a text on "children and adults" is about either."""
    wanted = text.patients
    # What a story says of a patient's age goes before what its last question lets one assume.
    side = other if any(p.is_stated_or_child for p in other.patients) or not context.patients else context
    offered = side.patients
    # In "the adult dose for my 5 year old", the child is the patient.
    if not any(mine.is_child for mine in wanted):
        offered = [theirs for theirs in offered if theirs.is_child] or offered
    if not wanted or any(mine.includes(theirs) for mine in wanted for theirs in offered):
        return
    overlap = any(mine.overlaps(theirs) for mine in wanted for theirs in offered)
    relation: Relation = "broader" if overlap else "contrary" if offered else "missing"
    yield Difference("patient", relation, wanted[0].group, text, wanted[0], side, next(iter(offered), None))
