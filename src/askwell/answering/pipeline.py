"""From a message to a reply: understand, retrieve, read, decide."""

from dataclasses import dataclass, replace

from askwell.answering.analysis import Analysis, analyse
from askwell.answering.candidates import Candidate
from askwell.answering.decide import decide, explain, needs_separate_questions
from askwell.answering.gaps import never_mentioned
from askwell.answering.links import Links
from askwell.answering.notices import Notice, NoticeKind
from askwell.answering.read import read
from askwell.answering.replies import Reply
from askwell.answering.retrieve import retrieve
from askwell.answering.tuning import Tuning
from askwell.answering.understand import understand
from askwell.errors import InputError
from askwell.language.questions import Query
from askwell.language.statements import Statement
from askwell.snapshot import Snapshot
from askwell.storage.scope import Scope

# How many entries are retrieved, and how many of those the cross-encoders read.
_SHORTLIST, _READ = 10, 3
_SHORTLIST_PER_QUESTION, _READ_PER_QUESTION = 3, 1
_MOST_QUESTIONS = 8


@dataclass(frozen=True)
class AskOptions:
    """The arguments of `Library.ask`."""

    threshold: float
    top: int | None = None
    scope: Scope = Scope()  # noqa: RUF009  (it is frozen)

    def __post_init__(self) -> None:
        check_threshold(self.threshold)
        if self.top is not None and self.top < 1:
            raise InputError(f"top is {self.top}. Ask for 1 answer or more.")


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"The threshold is {threshold}. Give a confidence from 0 to 1.")


def answer_message(
    text: str, snapshot: Snapshot, tuning: Tuning, options: AskOptions
) -> tuple[Reply, list[Notice]]:
    """The reply with its explanation, and its notices, which are not yet in words."""
    message = understand(text, snapshot)
    links = Links(tuning, snapshot)

    def look_up(
        query: Query, count: int, reads: int, linked: int | None = None
    ) -> tuple[Analysis, list[Candidate]]:
        vector = snapshot.models.embed_message(query.text)
        statement = (
            message.statement
            if query.text == message.whole.text
            else Statement(query.text, snapshot.vocabulary)
        )
        found = retrieve(query, statement, vector, count, snapshot.search, options.scope, links, linked)
        analysis = analyse(query, statement, vector, found, message.statement, snapshot.models)
        return analysis, read(message, analysis, found, reads, snapshot, tuning.weights)

    count = max(_SHORTLIST, options.top or 0)
    analysis, candidates = look_up(message.whole, count, _READ, links.entry_for(text))
    explanation = explain(analysis, candidates, options.threshold)
    if not candidates or (options.threshold and links.has_no_answer(text)):
        reason = NoticeKind.MARKED_UNANSWERED if candidates else NoticeKind.ALL_LEFT_OUT
        return Reply(text, "no_answer", explanation=explanation), [Notice(reason)]
    if candidates[0].linked:  # an editor has vouched for these very words, in whatever language
        message = replace(message, unreadable=None)

    questions = list(message.questions.items()) if needs_separate_questions(message, candidates) else []
    best_for = {
        question: look_up(query, _SHORTLIST_PER_QUESTION, _READ_PER_QUESTION)[1][0]
        for question, query in questions[:_MOST_QUESTIONS]
    }
    reply, notices = decide(
        message, candidates, best_for, len(snapshot.search), options.top, options.threshold
    )
    if reply.status == "answered" or not message.unreadable:
        notices += never_mentioned(analysis, candidates, snapshot, reply.status == "answered")
    if len(questions) > _MOST_QUESTIONS:
        notices.append(Notice(NoticeKind.TOO_MANY_QUESTIONS, (_MOST_QUESTIONS, len(questions))))
    return replace(reply, explanation=explanation), notices
