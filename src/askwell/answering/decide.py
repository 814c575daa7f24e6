"""Step 4: which candidates to give, and whether they are answers or only suggestions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from askwell.answering.analysis import Analysis
from askwell.answering.candidates import Candidate
from askwell.answering.notices import Notice, NoticeKind
from askwell.answering.replies import Answer, Explanation, Reply, Status, Weighed
from askwell.answering.understand import Message
from askwell.answering.weights import DEFAULT_THRESHOLD

_DEFAULT_TOP = 3
_LEAST_BESIDE_AN_ANSWER = 0.4
_MOST_IF_UNREADABLE = 0.5
# A question that is looked up alone needs this cosine with the title and this relevance, or else the last.
_CLOSE_TITLE, _RELEVANT, _VERY_RELEVANT = 0.72, 2, 7


def needs_separate_questions(message: Message, candidates: Sequence[Candidate]) -> bool:
    """A question is also looked up alone where others, or the story around it, could hide it."""
    unsure = _capped(candidates[:1], 1)[0].confidence < DEFAULT_THRESHOLD
    return not message.unreadable and (len(message.questions) > 1 or (message.sentences > 1 and unsure))


def decide(
    message: Message,
    candidates: Sequence[Candidate],
    best_for: Mapping[str, Candidate],
    entries: int,
    top: int | None,
    threshold: float,
) -> tuple[Reply, list[Notice]]:
    """`candidates` are for the whole message, and `best_for` has the best for each question on its own."""
    general = _capped(candidates, _MOST_IF_UNREADABLE if message.unreadable else 1)
    own = {question: _for_question(best, question, general) for question, best in best_for.items()}
    floor = math.inf if message.unreadable else _suggestion_floor(entries)

    def worth_giving(found: Iterable[Candidate | None]) -> list[Candidate]:
        return [c for c in found if c and (c.confidence >= threshold or c.score >= floor)]

    # Where the best for the whole message is the best for just one of its questions, it answers that one.
    served = [question for question, best in own.items() if best and best.place == general[0].place]
    first = replace(general[0], question=served[0]) if len(served) == 1 else general[0]
    chosen = _choose(worth_giving([first, *own.values()]), worth_giving(general), top, threshold)
    # A caution holds however low the threshold is, and what ranks below it is no surer. At 0 all are given.
    sure = list(takewhile(lambda c: c.confidence >= threshold and not (threshold and c.caution), chosen))
    answers = tuple(_answer(candidate, place < len(sure)) for place, candidate in enumerate(chosen))

    status: Status = "no_answer" if not answers else "answered" if answers[0].confident else "suggestions"
    notices = _changed_words(message)
    if status != "answered":
        notices.append(message.unreadable or Notice(NoticeKind.NOT_SURE if answers else NoticeKind.NOT_CLOSE))
    elif len(own) > 1:
        notices += _left_open(own, answers, threshold)
    reply = Reply(
        message.text, status, answers, corrections=message.corrections, expansions=message.expansions
    )
    return reply, notices


def explain(analysis: Analysis, candidates: Sequence[Candidate], threshold: float) -> Explanation:
    return Explanation(
        analysis.query.question,
        tuple(name.text for name in analysis.entities),
        analysis.clear_topics(),
        threshold,
        tuple(Weighed(c.entry.id, c.entry.title, c.score, c.confidence, c.signals) for c in candidates),
    )


def _capped(candidates: Sequence[Candidate], ceiling: float) -> list[Candidate]:
    """No confidence is above the ceiling, nor above that of a better entry. An editor's link is certain."""
    capped = []
    for candidate in candidates:
        ceiling = round(min(ceiling, candidate.confidence), 4)
        capped.append(replace(candidate, confidence=1.0 if candidate.linked else ceiling))
    return capped


def _for_question(best: Candidate, question: str, general: Sequence[Candidate]) -> Candidate | None:
    """What a question found alone. Out of context, "What do I eat?" matches much, so the bar is higher."""
    title, relevance = best.signals["title"], best.signals["relevance"]
    best = replace(best, question=question)
    if len(question.split()) >= 3 and (
        (title >= _CLOSE_TITLE and relevance >= _RELEVANT) or relevance >= _VERY_RELEVANT
    ):
        return _capped([best], 1)[0]
    # Short of that bar, it only draws attention to an entry that the whole message found too.
    found = next((candidate for candidate in general if candidate.place == best.place), None)
    return found and _capped([best], found.confidence)[0]


def _suggestion_floor(entries: int) -> float:
    """The score that a suggestion needs. The more entries there are, the nearer one lies by chance."""
    return min(2.0 + 0.7 * math.log10(max(entries, 50)), 5.0)


def _choose(
    best: Sequence[Candidate], others: Sequence[Candidate], top: int | None, threshold: float
) -> list[Candidate]:
    """The best for the message and for each question, then others while there is room."""
    chosen: dict[int, Candidate] = {}
    for candidate in _by_confidence(best):
        chosen.setdefault(candidate.place, candidate)
    sure = sum(candidate.confidence >= threshold for candidate in chosen.values())
    for candidate in others:
        chosen.setdefault(candidate.place, candidate)
    least = min(_LEAST_BESIDE_AN_ANSWER, threshold) if sure else 0
    kept = [candidate for candidate in chosen.values() if candidate.confidence >= least]
    return _by_confidence(kept[: top or max(_DEFAULT_TOP, sure)])


def _by_confidence(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.confidence)


def _answer(candidate: Candidate, confident: bool) -> Answer:
    entry = candidate.entry
    return Answer(
        id=entry.id,
        title=entry.title,
        text=entry.text,
        source=entry.source,
        url=entry.url,
        confidence=candidate.confidence,
        confident=confident,
        question=candidate.question,
        passage=candidate.find_passage(),
        caution=candidate.caution.reason if candidate.caution else None,
        metadata=entry.metadata,
    )


def _changed_words(message: Message) -> list[Notice]:
    """One notice for each correction and expansion."""
    return [
        *(Notice(NoticeKind.READ_AS, (c.typed, c.corrected)) for c in message.corrections if c.sure),
        *(Notice(NoticeKind.READ_AS, (e.short, e.long)) for e in message.expansions),
        *(Notice(NoticeKind.DID_YOU_MEAN, (c.typed, c.corrected)) for c in message.corrections if not c.sure),
    ]


def _left_open(
    own: Mapping[str, Candidate | None], answers: Sequence[Answer], threshold: float
) -> list[Notice]:
    notices = []
    for question, best in own.items():
        if best is None or best.confidence < threshold or (threshold and best.caution):
            notices.append(Notice(NoticeKind.QUESTION_OPEN, (question,)))
        elif all(answer.id != best.entry.id for answer in answers):
            notices.append(Notice(NoticeKind.QUESTION_LEFT_OUT, (question,)))
    return notices
