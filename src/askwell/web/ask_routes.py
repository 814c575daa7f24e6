"""Asking, checking and feedback. Each route gives what its command's `--json` prints."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from askwell.answering.replies import Reply
from askwell.answering.urgent import read_rules, rules_path
from askwell.claims.drafts import DraftClaim, split_draft
from askwell.claims.verdicts import Verdict
from askwell.errors import AskwellError
from askwell.review.feedback import LONGEST_COMMENT, Receipt, record_reply, take_feedback
from askwell.web.bodies import Body, Question, Text
from askwell.web.refusals import UNAVAILABLE, Refusal, log
from askwell.web.service import Service
from askwell.web.settings import FEEDBACK_PER_MINUTE, MOST_ANSWERS, MOST_SENTENCES
from askwell.web.traffic import RateLimit

REPLY_ID = "Askwell-Reply-Id"


class AskBody(Body):
    question: Question
    top: int | None = Field(None, ge=1, le=MOST_ANSWERS, description="Give at most this many answers.")
    threshold: float | None = Field(None, ge=0, le=1, description="The confidence that an answer needs.")
    where: dict[Text, Text] | None = Field(None, description="Only entries with this metadata.")
    explain: bool = Field(False, description="Add how the question was understood and scored.")
    private: bool = Field(False, description="Do not store the question, even while recording is on.")
    for_asker: bool = Field(False, description="Word the notices for the public, and leave out the owner's.")
    changed_words: bool = Field(True, description="Give the corrections and expansions as notices too.")


class CheckBody(Body):
    claim: Question


class DraftBody(Body):
    text: Question


class FeedbackBody(Body):
    reply_id: Text | None = Field(None, description=f"The reply's {REPLY_ID} header. Or give `question`.")
    helpful: bool
    question: Question | None = Field(None, description="Stored for the editors, if it is given.")
    entry_id: Text | None = Field(None, description="The answer that was rated.")
    comment: Annotated[str, Field(max_length=LONGEST_COMMENT)] | None = None


def ask_routes(service: Service) -> APIRouter:
    router, library = APIRouter(prefix="/api", tags=["Answers"]), service.library
    feedback_rate = RateLimit(FEEDBACK_PER_MINUTE)

    def answer(body: AskBody, response: Response) -> Reply:
        reply = library.ask(
            body.question,
            top=body.top,
            threshold=body.threshold,
            where=body.where,
            skip=service.withheld,
            explain=body.explain,
            audience="asker" if body.for_asker else "owner",
            changed_words=body.changed_words,
        )
        if reply.error:
            log.error("A search failed. For the reason, run: askwell ask test --library %s", library.path)
            return replace(reply, error=UNAVAILABLE)
        try:
            response.headers[REPLY_ID] = record_reply(library.path, reply, keep_question=not body.private)
        except (AskwellError, OSError) as error:  # the asker still gets the answer
            log.error("A reply was not recorded: %s", error)
        return reply

    def verdict_on(claim: str) -> Verdict:
        if len(split_draft(claim)) > MOST_SENTENCES:
            message = f"claim: It has more than {MOST_SENTENCES} sentences. Split it with /api/draft."
            raise Refusal(422, "invalid_request", message, param="claim")
        return library.check(claim, skip=service.withheld)

    @router.post("/ask")
    async def ask(body: AskBody, request: Request, response: Response) -> Reply:
        """Answer a question. The header `Askwell-Reply-Id` names the reply, for feedback."""
        try:
            return await service.work(request, lambda: answer(body, response))
        except Refusal as refusal:
            # Someone in danger must not just be told to wait. The rules need no model.
            rules = read_rules(rules_path(library.path))
            refusal.problem.urgent = "\n\n".join(rules.notices(body.question)) or None
            raise

    @router.post("/check")
    async def check(body: CheckBody, request: Request) -> Verdict:
        """Say whether the library supports a claim, and quote the evidence."""
        return await service.work(request, lambda: verdict_on(body.claim))

    @router.post("/draft")
    async def draft(body: DraftBody, request: Request) -> list[DraftClaim]:
        """Split a text into the claims to check. Offsets count code points."""
        return await service.work(request, lambda: split_draft(body.text))

    @router.post("/feedback")
    async def feedback(body: FeedbackBody, request: Request) -> Receipt:
        """Say whether a reply helped. It is on the disk before this returns."""
        feedback_rate.count(request)
        return await run_in_threadpool(take_feedback, library.path, **body.model_dump())

    return router
