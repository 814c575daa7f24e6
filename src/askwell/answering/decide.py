"""From a message to a reply: an answer, suggestions, or no answer with the reason."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from askwell.answering.gaps import uncovered
from askwell.answering.judge import Candidate, Judge
from askwell.answering.replies import Answer, Explanation, Reply, Status, Weighed
from askwell.answering.weights import DEFAULT_THRESHOLD
from askwell.errors import InputError
from askwell.language.questions import (
    Query,
    find_questions,
    remove_clutter,
    spell_out_questions,
    whole_query,
)

SHORTLIST, READ = 10, 3
_SHORTLIST_PER_QUESTION, _READ_PER_QUESTION = 3, 1
_MOST_QUESTIONS = 8
_DEFAULT_TOP = 3
_WORTH_A_LOOK = 0.4  # beside a sure answer
_DOUBT = 0.5
_NOT_SURE = "No entry matches closely enough to be sure."
_NOT_CLOSE = "No entry is close to this question."
_MARKED_UNANSWERED = "An editor has found that the library has no answer to this question."
_ALL_LEFT_OUT = "Every entry of the library is left out by the filter, or withheld."
STATUS_NOTICES = (_NOT_SURE, _NOT_CLOSE, _MARKED_UNANSWERED, _ALL_LEFT_OUT)
"""The sentences that only say why a reply has its status."""


@dataclass(frozen=True)
class _Offer:
    candidate: Candidate
    question: str
    confidence: float

    @property
    def id(self) -> str:
        return self.candidate.entry.id


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"The threshold is {threshold}. Give a confidence from 0 to 1.")


def answer_message(message: str, judge: Judge, top: int | None, threshold: float) -> Reply:
    check_threshold(threshold)
    if top is not None and top < 1:
        raise InputError(f"top is {top}. Ask for 1 answer or more.")
    rewriter, search = judge.rewriter, judge.search
    parts = find_questions(rewriter.rewrite(remove_clutter(message)))
    whole, unreadable = whole_query(parts), rewriter.unreadable(message)
    reading, candidates = judge.weigh(whole, max(SHORTLIST, top or 0), READ, judge.links.entry_for(message))
    weighed = [Weighed(c.entry.id, c.entry.title, c.score, c.confidence, c.signals) for c in candidates]
    entities = tuple(name.text for name in reading.entities)
    explanation = Explanation(whole.question, entities, reading.clear_topics(), threshold, tuple(weighed))
    if not weighed or (threshold and judge.links.has_no_answer(message)):
        reason = _MARKED_UNANSWERED if weighed else _ALL_LEFT_OUT
        return Reply(message, "no_answer", notices=(reason,), explanation=explanation)
    general = _offers(candidates, whole.question, _DOUBT if unreadable else 1)
    if candidates[0].linked:  # an editor has read this very message
        general[0], unreadable = replace(general[0], confidence=1.0), None

    # A question is also looked up alone where others, or the story around it, could drown it.
    drowned = len(parts.sentences) > 1 and general[0].confidence < DEFAULT_THRESHOLD
    apart = not unreadable and (drowned or len(parts.questions) > 1)
    questions = list(spell_out_questions(parts).items()) if apart else []
    own = {}
    for question, alone in questions[:_MOST_QUESTIONS]:
        query = Query(alone, alone, whole.text)
        _, (best, *_) = judge.weigh(query, _SHORTLIST_PER_QUESTION, _READ_PER_QUESTION)
        own[question] = _own_offer(best, question, general)

    floor = math.inf if unreadable else _suggestion_floor(len(search.rows))

    def worthy(offers: Iterable[_Offer | None]) -> list[_Offer]:
        return [o for o in offers if o and (o.confidence >= threshold or o.candidate.score >= floor)]

    # Where the best for the whole message is the best for just one of its questions, it answers that one.
    served = [question for question, offer in own.items() if offer and offer.id == general[0].id]
    first = replace(general[0], question=served[0]) if len(served) == 1 else general[0]
    chosen = _choose(worthy([first, *own.values()]), worthy(general), top, threshold)
    answers = tuple(_answer(offer, threshold) for offer in chosen)

    status: Status = "no_answer" if not answers else "answered" if answers[0].confident else "suggestions"
    notices = rewriter.notices()
    gap = uncovered(reading, candidates, judge, status == "answered")
    if status != "answered":
        notices.append(unreadable or " ".join(filter(None, [_NOT_SURE if answers else _NOT_CLOSE, gap])))
    else:
        notices += _left_open(own, answers, threshold) if len(own) > 1 else []
        notices += [gap] if gap else []
    if len(questions) > _MOST_QUESTIONS:
        notices.append(
            f"Only the first {_MOST_QUESTIONS} of {len(questions)} questions were looked up one by one."
        )
    return Reply(
        message,
        status,
        answers,
        tuple(notices),
        corrections=tuple(rewriter.corrections),
        expansions=tuple(rewriter.expansions),
        explanation=explanation,
    )


def _offers(candidates: Sequence[Candidate], question: str, ceiling: float) -> list[_Offer]:
    offers = []
    for candidate in candidates:
        ceiling = round(min(ceiling, candidate.confidence), 4)  # never above a better entry's
        offers.append(_Offer(candidate, question, ceiling))
    return offers


def _own_offer(best: Candidate, question: str, general: Sequence[_Offer]) -> _Offer | None:
    """What a question found alone. Out of context, "What do I eat?" matches much, so the bar is higher."""
    title, judge = best.signals["title"], best.signals["relevance"]
    if len(question.split()) >= 3 and ((title >= 0.72 and judge >= 2) or judge >= 7):
        return _offers([best], question, 1)[0]
    # Short of that bar, it only draws attention to an entry that the whole message found too.
    found = next((offer for offer in general if offer.id == best.entry.id), None)
    return found and _offers([best], question, found.confidence)[0]


def _suggestion_floor(entries: int) -> float:
    """The score that is worth a mention. The more entries there are, the nearer one lies by chance."""
    return min(2.0 + 0.7 * math.log10(max(entries, 50)), 5.0)


def _choose(
    best: Sequence[_Offer], others: Sequence[_Offer], top: int | None, threshold: float
) -> list[_Offer]:
    """The best for the message and for each question, then others while there is room."""
    chosen: dict[str, _Offer] = {}
    for offer in _by_confidence(best):
        chosen.setdefault(offer.id, offer)
    sure = sum(offer.confidence >= threshold for offer in chosen.values())
    for offer in others:
        chosen.setdefault(offer.id, offer)
    least = min(_WORTH_A_LOOK, threshold) if sure else 0
    offers = [offer for offer in chosen.values() if offer.confidence >= least]
    return _by_confidence(offers[: top or max(_DEFAULT_TOP, sure)])


def _by_confidence(offers: Sequence[_Offer]) -> list[_Offer]:
    return sorted(offers, key=lambda offer: -offer.confidence)


def _answer(offer: _Offer, threshold: float) -> Answer:
    entry, conflict = offer.candidate.entry, offer.candidate.conflict
    return Answer(
        id=entry.id,
        title=entry.title,
        text=entry.text,
        source=entry.source,
        url=entry.url,
        confidence=offer.confidence,
        confident=offer.confidence >= threshold,
        question=offer.question,
        passage=offer.candidate.passage,
        caution=conflict.reason if conflict else None,
        metadata=entry.metadata,
    )


def _left_open(own: Mapping[str, _Offer | None], answers: Sequence[Answer], threshold: float) -> list[str]:
    notices = []
    for question, offer in own.items():
        if offer is None or offer.confidence < threshold:
            notices.append(f'No sure answer to: "{question}"')
        elif all(answer.id != offer.id for answer in answers):
            notices.append(f'Left out, as too few answers were asked for: "{question}"')
    return notices
