"""What a check of a claim gives back."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["supported", "contradicted", "conflicting", "not_enough_evidence"]
Stance = Literal["supports", "contradicts", "related"]


@dataclass(frozen=True)
class Evidence:
    """A quotation from an entry, and how it stands to the claim."""

    id: str
    title: str
    text: str
    """A sentence of the entry, word for word; more than one where the claim draws on several."""
    source: str
    url: str | None
    stance: Stance
    reason: str | None
    """How it differs from the claim, where a difference could be named."""


@dataclass(frozen=True)
class Verdict:
    claim: str
    verdict: Outcome
    confidence: float
    """How firmly the evidence points to this verdict, from 0 to 1. It is not calibrated."""
    evidence: tuple[Evidence, ...] = ()
    """What decided the verdict comes first."""
    notices: tuple[str, ...] = ()
