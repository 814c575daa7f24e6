"""The policy of `check`: which differences keep a sentence from supporting a claim."""

from dataclasses import dataclass
from typing import Literal

from askwell.language.differences import Difference, DifferenceKind, differences
from askwell.language.patients import Patient
from askwell.language.statements import Statement

_KINDS: tuple[DifferenceKind, ...] = ("name", "term", "patient", "opposite", "denial", "amount", "role")
# These are reworded in too many ways for a table. The entailment model decides whether they are the same.
_LEFT_TO_THE_MODEL = ("symptom", "patient", "activity", "synonym")


@dataclass(frozen=True)
class Objection:
    kind: Literal["subject", "amount", "opposite", "silent"]
    """It is about something else, gives another amount, says the opposite, or does not give the amount."""
    reason: str


def find_objection(claim: Statement, sentence: Statement, title: Statement) -> Objection | None:
    """The first objection to a sentence as support for a claim. `title` has all its entry's names."""
    found = (_objection(difference, title) for difference in differences(claim, sentence, _KINDS, title))
    return next(filter(None, found), None)


def _objection(difference: Difference, title: Statement) -> Objection | None:
    said, instead, relation = difference.said, difference.instead, difference.relation
    contrast = f'It says "{instead}" where the claim says "{said}".'
    match difference.kind:
        case "name" if difference.is_denied:
            return None  # the denials have a rule of their own
        case "name" if difference.group in _LEFT_TO_THE_MODEL:
            return None
        # One medicine does not speak for its class, but "the retina" does for "the eye".
        case "name" if relation == "implied" and (
            difference.group != "medicine" or _names_a_kind(difference)
        ):
            return None
        case "name" | "term":
            return Objection(
                "subject",
                contrast
                if relation == "contrary" and difference.other is not title
                else f'It does not mention "{said}".',
            )
        case "patient" if (
            relation == "contrary"
            and title.patients
            and difference.group not in ("animals", _their_group(difference))
        ):
            # Two ages in one group are compared as amounts.
            return Objection("subject", f"It is about {_their_group(difference)}, not {difference.group}.")
        case "role" if difference.group == "direction":
            return Objection("opposite", f'It has "{said}" the other way round.')
        case "opposite" | "role":
            return Objection("opposite", contrast)
        case "denial" if said:
            return Objection("opposite", "The claim denies something that this does not deny.")
        case "denial":
            return Objection("opposite", "It denies something that the claim does not deny.")
        case "amount":
            kind: Literal["amount", "silent"] = "amount" if relation == "contrary" else "silent"
            return Objection(kind, contrast if instead else f'It does not say "{said}".')
    return None


def _names_a_kind(difference: Difference) -> bool:
    """As "paracetamol is a painkiller" does, which so claims nothing of the whole class."""
    wider = difference.concept
    return wider is not None and any(wider.name in concept.broader for concept in difference.text.concepts)


def _their_group(difference: Difference) -> str:
    return difference.theirs.group if isinstance(difference.theirs, Patient) else ""
