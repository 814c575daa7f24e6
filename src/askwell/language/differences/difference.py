"""One thing that a text says and another does not."""

from dataclasses import dataclass
from typing import Literal

from askwell.language.statements import Named, Part, Statement
from askwell.language.vocabulary import Concept

DifferenceKind = Literal["name", "term", "patient", "opposite", "role", "denial", "amount", "topic", "word"]
Relation = Literal["contrary", "missing", "broader", "implied"]


@dataclass(frozen=True)
class Difference:
    kind: DifferenceKind
    relation: Relation
    """How the other text stands to it. For "amoxicillin", "warfarin" is contrary, "an antibiotic" is broader,
    and silence is missing. For "an antibiotic", "amoxicillin" is implied."""
    group: str
    """The kind of name, the kind of unit, the group of opposites, and so on."""
    text: Statement
    part: Part | None
    """What `text` says. It is None only where the difference is a denial in `other`."""
    other: Statement
    theirs: Part | None = None
    """What `other` says in its place."""

    @property
    def said(self) -> str:
        return self.text.quote(self.part) if self.part else ""

    @property
    def instead(self) -> str:
        return self.other.quote(self.theirs) if self.theirs else ""

    @property
    def concept(self) -> Concept | None:
        return self.part.concept if isinstance(self.part, Named) else None

    @property
    def is_denied(self) -> bool:
        """Whether the other text has this very name, but only to rule it out: "I am not pregnant"."""
        return isinstance(self.theirs, Named) and self.other.rules_out(self.theirs)
