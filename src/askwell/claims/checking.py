"""From the sentences that bear on a claim to a verdict."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from askwell.claims.drafts import is_marked_heading, split_draft
from askwell.claims.evidence import Assessment, read_evidence
from askwell.claims.quotes import Skip
from askwell.claims.verdicts import Evidence, Outcome, Stance, Verdict
from askwell.errors import InputError
from askwell.snapshot import Snapshot
from askwell.storage.upkeep import is_overdue
from askwell.text.words import split_words

_SHOWN = 3
_MOST_CHARACTERS = 5_000
_LONGEST_CLAIM = 100
_LEANING = 0.4
# How much less relevant than the best support a contradiction in another entry may be, and still count.
_MARGIN, _WIDE_MARGIN = 0.1, 0.25
_NEARLY = 0.05
_WORST_FIRST: tuple[Outcome, ...] = ("contradicted", "conflicting", "not_enough_evidence", "supported")


def check_claim(claim: str, snapshot: Snapshot, skip: Skip | None = None) -> Verdict:
    """Whether the library supports a claim. One of several sentences gets the verdict of its worst."""
    if not claim.strip():
        raise InputError("The claim is empty. Type the statement that you want to check.")
    if len(claim) > _MOST_CHARACTERS:
        why = f"The claim has {len(claim):,} characters, and the limit is {_MOST_CHARACTERS:,}."
        return _unchecked(claim, f"{why} Check it as a draft.")
    # One verdict covers it all, so a line that only looks like a heading has to be checked too.
    parts = [
        replace(part, skipped=None)
        if part.skipped == "heading" and not is_marked_heading(claim, part.start)
        else part
        for part in split_draft(claim)
    ]
    verdicts = [_check_sentence(part.claim, snapshot, skip) for part in parts if not part.skipped]
    if not verdicts:
        asks = any(part.skipped == "question" for part in parts)
        return _unchecked(
            claim,
            "This is a question. Reword it as a statement." if asks else "This states nothing to check.",
        )
    verdicts.sort(key=lambda verdict: (_WORST_FIRST.index(verdict.verdict), verdict.confidence))
    worst = verdicts[0]
    notices = (
        [f'The verdict is that of "{worst.claim}"'] if verdicts[1:] and worst.verdict != "supported" else []
    )
    notices += [notice for verdict in verdicts for notice in verdict.notices]
    notices += [
        f'Not checked ({p.skipped}): "{p.claim}"' for p in parts if p.skipped not in (None, "opens a list")
    ]
    evidence = dict.fromkeys(piece for verdict in verdicts for piece in verdict.evidence)
    return Verdict(claim, worst.verdict, worst.confidence, tuple(evidence), tuple(dict.fromkeys(notices)))


def weigh_evidence(claim: str, assessments: Sequence[Assessment]) -> Verdict:
    """The verdict on one sentence. `assessments` has the most relevant first."""
    supporting = [assessment for assessment in assessments if assessment.stance == "supports"]
    against = [assessment for assessment in assessments if assessment.stance == "contradicts"]
    if supporting:
        against = [assessment for assessment in against if _rivals(assessment, supporting[0])]
    elif against:
        # A closer sentence that leans towards the claim leaves the matter open.
        closer = assessments[: assessments.index(against[0])]
        against = [] if any(assessment.support >= _LEANING for assessment in closer) else against
    if not supporting and not against:
        doubt = max(
            (max(assessment.support, assessment.opposition) for assessment in assessments), default=0.0
        )
        return Verdict(claim, "not_enough_evidence", 1 - doubt, _quoted(assessments, "related"))
    strengths = [
        max(assessment.support + assessment.opposition for assessment in side)
        for side in (supporting, against)
        if side
    ]
    outcome: Outcome = (
        "conflicting" if supporting and against else "supported" if supporting else "contradicted"
    )
    evidence = _quoted(against, "contradicts") + _quoted(supporting, "supports")
    entries = {assessment.quote.entry.id: assessment.quote.entry for assessment in (*against, *supporting)}
    overdue = [entry.title for entry in entries.values() if is_overdue(entry.metadata, date.today())]
    notices = tuple(f'"{title}" is overdue for review.' for title in overdue)
    return Verdict(claim, outcome, min(*strengths, 1.0), evidence, notices)


def _check_sentence(claim: str, snapshot: Snapshot, skip: Skip | None) -> Verdict:
    if len(split_words(claim)) > _LONGEST_CLAIM:
        return _unchecked(claim, f"A sentence of over {_LONGEST_CLAIM} words cannot be checked. Split it up.")
    return weigh_evidence(claim, read_evidence(claim, snapshot, skip))


def _unchecked(claim: str, why: str) -> Verdict:
    return Verdict(claim, "not_enough_evidence", 1.0, notices=(why,))


def _rivals(against: Assessment, support: Assessment) -> bool:
    """Whether a contradiction is about the same thing as the support. Few entries contradict themselves."""
    elsewhere = against.quote.entry.id != support.quote.entry.id
    margin = _MARGIN if against.objection and elsewhere else 0
    # A sentence that would be firm support but for its amount counts from further off.
    if elsewhere and against.objection and against.entailment >= support.entailment - _NEARLY:
        margin = _WIDE_MARGIN
    return against.quote.relevance >= support.quote.relevance - margin


def _quoted(assessments: Sequence[Assessment], stance: Stance) -> tuple[Evidence, ...]:
    """The first few, without any that holds or is part of an earlier one."""
    shown: list[Evidence] = []
    for assessment in assessments:
        quote, entry = assessment.quote, assessment.quote.entry
        text = entry.text[quote.start : quote.end]
        if not any(piece.id == entry.id and (text in piece.text or piece.text in text) for piece in shown):
            reason = assessment.objection.reason if assessment.objection else None
            shown.append(Evidence(entry.id, entry.title, text, entry.source, entry.url, stance, reason))
    return tuple(shown[:_SHOWN])
