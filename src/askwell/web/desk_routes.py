"""What the editor's desk calls. Every route needs an editor's token."""

import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from askwell.answering.notices import in_words
from askwell.library import Library
from askwell.review.decisions import STATE_NOTES, Decision, decide, list_decisions, undo
from askwell.review.editors import editor_for
from askwell.review.export import export_judgements
from askwell.review.privacy import Privacy, read_privacy
from askwell.review.queue import MOST_WORDINGS, Queue, Suggestion, find_entries, read_queue
from askwell.review.scoring import present_tuning
from askwell.review.trends import Trends, read_trends
from askwell.web.bodies import Body, Question, Text
from askwell.web.guard import Bearer
from askwell.web.refusals import unauthorised
from askwell.web.traffic import WorkQueue

_MEDIA_TYPES = {"csv": "text/csv", "tsv": "text/tab-separated-values", "jsonl": "application/jsonl"}


class Session(BaseModel):
    editor: str
    calibrated: bool
    notices: tuple[str, ...] = Field(description="What the owner should see to.")
    privacy: Privacy
    state_notes: dict[str, str] = Field(description="What each state of a decision means.")


class SearchBody(Body):
    text: Question


class DecideBody(Body):
    questions: list[Question] = Field(min_length=1, max_length=MOST_WORDINGS)
    entry_id: Text | None = Field(description="The entry that answers them, or null if none does.")


class UndoBody(Body):
    ids: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field(min_length=1, max_length=MOST_WORDINGS)


def desk_routes(library: Library) -> APIRouter:
    path = library.path
    # A queue of their own, so that a busy public page does not lock the editors out.
    work = WorkQueue(workers=1, places=16)

    def signed_in(token: Bearer) -> str:
        if not token or (name := editor_for(path, token.credentials)) is None:
            raise unauthorised("That is no editor's token. Make one with: askwell review add-editor NAME")
        return name

    Editor = Annotated[str, Depends(signed_in)]
    router = APIRouter(prefix="/api/desk", tags=["Editor's desk"], dependencies=[Depends(signed_in)])

    @router.get("/session")
    def session(editor: Editor) -> Session:
        """Whose token this is, and how the library is set up."""
        tuning = present_tuning(library)
        return Session(
            editor=editor,
            calibrated=tuning.threshold is not None,
            notices=in_words(tuning.notices),
            privacy=read_privacy(path),
            state_notes={str(state): note for state, note in STATE_NOTES.items()},
        )

    @router.get("/queue")
    async def queue(
        limit: Annotated[int, Query(ge=1, le=100)] = 10, offset: Annotated[int, Query(ge=0)] = 0
    ) -> Queue:
        """Unanswered and badly rated questions, grouped by meaning, the most frequent first."""
        return await work.run(lambda: read_queue(library, limit=limit, offset=offset))

    @router.post("/search")
    async def search(body: SearchBody) -> list[Suggestion]:
        """Find entries to link a question to."""
        return await work.run(lambda: find_entries(library, body.text))

    @router.get("/decisions")
    def decisions(history: bool = False) -> list[Decision]:
        """The decisions in force, newest first. With `history`, also those that were undone or replaced."""
        return list_decisions(path, history=history)

    @router.post("/decisions")
    def add_decisions(body: DecideBody, editor: Editor) -> list[Decision]:
        """Link questions to an entry, or mark them as having no answer."""
        return decide(path, body.questions, body.entry_id, editor)

    @router.post("/undo")
    def undo_decisions(body: UndoBody, editor: Editor) -> list[Decision]:
        """Take decisions back. Any earlier ones that so apply again are given after them."""
        return undo(path, body.ids, editor)

    @router.get("/trends")
    def trends(
        by: Literal["day", "week", "month"] = "day", periods: Annotated[int, Query(ge=1, le=366)] = 12
    ) -> Trends:
        """Answer rate and helpfulness over time."""
        return read_trends(path, by=by, periods=periods)

    @router.get("/export")
    async def export(format: Literal["csv", "tsv", "jsonl"] = "csv") -> Response:
        """The editors' judgements as training pairs."""
        name = f"judgements.{format}"
        with tempfile.TemporaryDirectory() as folder:
            await work.run(lambda: export_judgements(library, Path(folder, name)))
            content = Path(folder, name).read_bytes()
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])

    return router
