"""From the sentences that bear on a claim to a verdict."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from askwell.answering.claims.differences import Difference, find_difference
from askwell.answering.claims.drafts import split_draft
from askwell.answering.claims.quotes import Quote, find_quotes
from askwell.answering.claims.statements import Statement, Word
from askwell.answering.claims.verdicts import Evidence, Outcome, Stance, Verdict
from askwell.errors import InputError
from askwell.library.models import Models
from askwell.library.search import Search
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import PairModel
from askwell.runtime.network import Precision

_READ = 5
_RELEVANT, _CLOSE = 0.45, 0.7
_SUPPORT, _CONTRADICTION = 0.5, 0.9
_SHOWN = 3
_LONGEST_CLAIM = 100
_WORST_FIRST: tuple[Outcome, ...] = ("contradicted", "conflicting", "not_enough_evidence", "supported")

_loading = threading.Lock()
_readers: dict[Precision, PairModel] = {}


@dataclass(frozen=True)
class Reading:
    quote: Quote
    entailment: float
    contradiction: float
    difference: Difference | None

    @property
    def stance(self) -> Stance:
        if not self.difference and self.entailment >= _SUPPORT:
            return "supports"
        contrary = self.difference.contrary if self.difference else self.contradiction >= _CONTRADICTION
        return "contradicts" if contrary and self.quote.relevance >= _CLOSE else "related"

    @property
    def strength(self) -> float:
        if self.stance == "contradicts":
            return max(self.contradiction, self.quote.relevance if self.difference else 0)
        return 0.0 if self.difference else self.entailment


def check_claim(claim: str, search: Search, models: Models) -> Verdict:
    """Whether the library supports a claim. One of several sentences gets the verdict of its worst."""
    if not claim.strip():
        raise InputError("The claim is empty. Type the statement that you want to check.")
    parts = split_draft(claim)
    sentences = [part.claim for part in parts if part.skipped in (None, "heading")]
    if not sentences:
        asks = any(part.skipped == "question" for part in parts)
        notice = (
            "This is a question. Reword it as a statement, or ask it."
            if asks
            else "This states nothing to check."
        )
        return Verdict(claim, "not_enough_evidence", 1.0, notices=(notice,))
    verdicts = [_check_sentence(sentence, search, models) for sentence in sentences]
    verdicts.sort(key=lambda verdict: (_WORST_FIRST.index(verdict.verdict), verdict.confidence))
    notices = [notice for verdict in verdicts for notice in verdict.notices]
    notices += [
        f'Not checked ({part.skipped}): "{part.claim}"'
        for part in parts
        if part.skipped in ("question", "no statement")
    ]
    if len(verdicts) > 1 and verdicts[0].verdict != "supported":
        notices.insert(0, f'The verdict is that of the sentence "{verdicts[0].claim}"')
    evidence = dict.fromkeys(piece for verdict in verdicts for piece in verdict.evidence)
    return Verdict(
        claim, verdicts[0].verdict, verdicts[0].confidence, tuple(evidence), tuple(dict.fromkeys(notices))
    )


def read_evidence(claim: str, search: Search, models: Models) -> list[Reading]:
    """The relevant sentences, best first, with what the model and the explicit checks make of each."""
    quotes = [quote for quote in find_quotes(claim, search, models) if quote.relevance >= _RELEVANT][:_READ]
    if not quotes:
        return []
    chances = _reader(models.choice.precision).predict([(quote.premise, claim) for quote in quotes])
    stated = Statement(claim)

    def is_term(word: Word) -> bool:
        return not any(
            map(models.encoder.knows, (word.text, word.stem, word.text.removesuffix("s"), word.stem + "e"))
        )

    readings = []
    for quote, (entailment, _, contradiction) in zip(quotes, chances.tolist(), strict=True):
        context = Statement(" . ".join([quote.entry.title, *quote.entry.synonyms, quote.sentence]))
        difference = find_difference(stated, Statement(quote.sentence), context, is_term)
        readings.append(Reading(quote, entailment, contradiction, difference))
    return readings


def decide(claim: str, readings: Sequence[Reading]) -> Verdict:
    supporting = [reading for reading in readings if reading.stance == "supports"]
    against = [reading for reading in readings if reading.stance == "contradicts"]
    if supporting:
        against = [r for r in against if r.quote.relevance >= supporting[0].quote.relevance - 0.05]
    strongest = [max(reading.strength for reading in side) for side in (supporting, against) if side]
    if not strongest:
        doubt = max((reading.strength for reading in readings), default=0.0)
        return Verdict(claim, "not_enough_evidence", 1 - doubt, tuple(map(_evidence, readings[:_SHOWN])))
    outcome: Outcome = (
        "conflicting" if supporting and against else "supported" if supporting else "contradicted"
    )
    return Verdict(
        claim, outcome, min(strongest), tuple(map(_evidence, against[:_SHOWN] + supporting[:_SHOWN]))
    )


def _check_sentence(claim: str, search: Search, models: Models) -> Verdict:
    if len(claim.split()) > _LONGEST_CLAIM:
        notice = f"A sentence of over {_LONGEST_CLAIM} words cannot be checked. Split it up."
        return Verdict(claim, "not_enough_evidence", 1.0, notices=(notice,))
    return decide(claim, read_evidence(claim, search, models))


def _evidence(reading: Reading) -> Evidence:
    quote, entry = reading.quote, reading.quote.entry
    reason = reading.difference.reason if reading.difference else None
    text = entry.text[quote.start : quote.end]
    return Evidence(entry.id, entry.title, text, entry.source, entry.url, reading.stance, reason)


def _reader(precision: Precision) -> PairModel:
    """The entailment model. It is loaded at the first check, since most uses of a library make none."""
    with _loading:
        if precision not in _readers:
            _readers[precision] = load_pair_model("nli", precision=precision)
        return _readers[precision]
