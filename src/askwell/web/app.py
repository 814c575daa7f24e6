"""The service as an ASGI application."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.staticfiles import StaticFiles

from askwell import __version__
from askwell.errors import AskwellError
from askwell.review.privacy import purge
from askwell.storage.store import open_store
from askwell.web.ask_routes import REPLY_ID, ask_routes
from askwell.web.desk_routes import desk_routes
from askwell.web.guard import Bearer, Guard
from askwell.web.model_routes import model_routes
from askwell.web.page_routes import page_routes
from askwell.web.refusals import ProblemReply, log, refusal_for, unauthorised
from askwell.web.service import Service

_SECONDS_BETWEEN_PURGES = 3600
_REFUSED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ProblemReply, "description": "The request cannot be used. A 429 has Retry-After."},
    503: {"model": ProblemReply, "description": "Busy or unavailable. See Retry-After."},
}


class Health(BaseModel):
    status: Literal["ok", "no_library"]
    version: str
    pending: int = Field(description="Requests that are running or waiting.")
    capacity: int = Field(description="The number of pending requests at which more are refused.")


def create_app(service: Service) -> FastAPI:
    library, settings = service.library, service.settings
    with open_store(library.path) as store:
        models = store.settings()
    app = FastAPI(
        title="Askwell",
        version=__version__,
        summary="Answers health questions from vetted content.",
        # FastAPI's own pages of documentation load scripts from another host.
        docs_url=None,
        redoc_url=None,
        # Its traces would hold the text of exceptions, and so of questions.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lambda app: _purging(library.path),
    )

    async def require_key(given: Bearer) -> None:
        offered = given.credentials if given else ""
        if not secrets.compare_digest(offered.encode(), str(settings.api_key).encode()):
            raise unauthorised("The API key is missing or wrong. Send: Authorization: Bearer KEY")

    public = APIRouter(dependencies=[Depends(require_key)] if settings.api_key else [])
    public.include_router(ask_routes(service))
    public.include_router(model_routes(service, models["encoder"], models["judge"]))
    app.include_router(public, responses=_REFUSED)
    app.include_router(desk_routes(library), responses=_REFUSED)
    app.include_router(page_routes(service))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.head("/health", include_in_schema=False)
    @app.get("/health", tags=["Service"])
    async def health(response: Response) -> Health:
        """Needs no key and waits in no queue. The status is 503 if the library's file is gone."""
        found, queue = library.path.is_file(), service.queue
        response.status_code = 200 if found else 503
        status: Literal["ok", "no_library"] = "ok" if found else "no_library"
        return Health(status=status, version=__version__, pending=queue.pending, capacity=queue.capacity)

    explain = partial(refusal_for, private_path=str(library.path))

    # FastAPI would answer these two itself, and repeat the input. All others reach the guard.
    @app.exception_handler(RequestValidationError)
    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: Exception) -> Response:
        return explain(error).response()

    app.add_middleware(Guard, settings=settings, explain=explain)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=[REPLY_ID, "Retry-After"],
    )
    return app


@asynccontextmanager
async def _purging(library: Path) -> AsyncIterator[None]:
    """Old questions must go on time, even from a service that nobody uses."""

    async def keep_purging() -> None:
        while True:
            try:
                await asyncio.to_thread(purge, library)
            except (AskwellError, OSError) as error:
                log.error("Old questions were not purged: %s", error)
            await asyncio.sleep(_SECONDS_BETWEEN_PURGES)

    task = asyncio.create_task(keep_purging())
    yield
    task.cancel()
