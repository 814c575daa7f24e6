"""Testing each relevant sentence against a claim, with the entailment model and the explicit checks."""

import threading
from dataclasses import dataclass
from functools import cache

from askwell.claims.objections import Objection, find_objection
from askwell.claims.quotes import Quote, Skip, find_quotes, premise
from askwell.claims.verdicts import Stance
from askwell.language.restating import restate
from askwell.language.statements import Statement, read_title
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import PairModel
from askwell.runtime.network import Precision
from askwell.snapshot import Snapshot
from askwell.text.words import fold

# All chosen on benchmarks/claims_dev.tsv.
_READ = 6
_RELEVANT, _CLOSE = 0.4, 0.62
_TOUCHED, _COVERED = 0.35, 0.7
_SUPPORT, _CONTRADICTION, _CONTRADICTION_ALONE = 0.79, 0.6, 0.9
# The built-in model has offsets that lean away from "neutral". This takes them back.
_NEUTRAL_WEIGHT = 3.3

_loading = threading.Lock()


@dataclass(frozen=True)
class Assessment:
    quote: Quote
    entailment: float
    contradiction: float
    objection: Objection | None

    @property
    def support(self) -> float:
        return 0.0 if self.objection or self.quote.coverage < _TOUCHED else self.entailment

    @property
    def opposition(self) -> float:
        """How surely it says otherwise. To be silent, or about something else, is not to contradict."""
        kind = self.objection.kind if self.objection else None
        if kind == "amount" and self.entailment >= _CONTRADICTION_ALONE:
            return self.entailment
        if self.quote.relevance < _CLOSE or kind in ("subject", "silent"):
            return 0.0
        if kind != "amount" and self.quote.coverage < _COVERED:
            return 0.0
        if kind == "amount":
            # The model read the claim with this sentence's amount: it agrees if nothing else differs.
            return max(
                self.entailment, self.contradiction if self.contradiction >= _CONTRADICTION_ALONE else 0
            )
        return self.contradiction if kind or self.contradiction >= _CONTRADICTION_ALONE else 0.0

    @property
    def stance(self) -> Stance:
        if self.support >= _SUPPORT:
            return "supports"
        return "contradicts" if self.opposition >= _CONTRADICTION else "related"


def read_evidence(claim: str, snapshot: Snapshot, skip: Skip | None = None) -> list[Assessment]:
    """The relevant sentences, most relevant first."""
    quotes = [quote for quote in find_quotes(claim, snapshot, skip) if quote.relevance >= _RELEVANT][:_READ]
    if not quotes:
        return []
    stated, pairs, objections = Statement(claim, snapshot.vocabulary), [], []
    for quote in quotes:
        entry, sentence = quote.entry, Statement(quote.sentence, snapshot.vocabulary)
        names = read_title(" . ".join([entry.title, *entry.wordings, *entry.synonyms]), snapshot.vocabulary)
        objections.append(find_objection(stated, sentence, names))
        if restated := restate(stated, sentence, names):
            pairs.append((premise(fold(entry.title), sentence.text).replace("_", " "), restated))
        else:
            pairs.append((quote.premise, claim))
    with _loading:
        model = _entailment_model(snapshot.models.precision)
    weighted = model.predict(pairs) * (1, _NEUTRAL_WEIGHT, 1)
    chances = (weighted / weighted.sum(axis=1, keepdims=True)).tolist()
    return [
        Assessment(quote, entailment, contradiction, objection)
        for quote, (entailment, _, contradiction), objection in zip(quotes, chances, objections, strict=True)
    ]


@cache
def _entailment_model(precision: Precision) -> PairModel:
    """Loaded at the first check, since most uses of a library make none."""
    return load_pair_model("nli", precision=precision)
