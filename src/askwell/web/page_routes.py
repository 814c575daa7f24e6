"""The two pages, with the owner's words filled in."""

import html
from contextlib import suppress
from pathlib import Path
from string import Template

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, RedirectResponse

from askwell.errors import AskwellError
from askwell.review.calibration import is_calibrated
from askwell.review.privacy import DEFAULT_RETENTION_DAYS, Privacy, read_privacy
from askwell.web.service import Service

_TEMPLATES = Path(__file__).with_name("pages")


def page_mode(service: Service) -> str:
    """Whether the page gives "answers" or only "suggestions". A calibration counts without a restart."""
    if service.settings.mode != "auto":
        return service.settings.mode
    return "answers" if is_calibrated(service.library) else "suggestions"


def page_routes(service: Service) -> APIRouter:
    router, settings = APIRouter(include_in_schema=False), service.settings

    @router.api_route("/", methods=["GET", "HEAD"])
    def asking_page() -> HTMLResponse:
        privacy, mode = Privacy(False, DEFAULT_RETENTION_DAYS), "suggestions"
        # Even without its files the page gives the contact and the urgent-help notice. Asking logs the fault.
        with suppress(AskwellError):
            privacy = read_privacy(service.library.path)
            mode = page_mode(service)
        days = f"{privacy.retention_days} day{'s' * (privacy.retention_days != 1)}"
        kept = f"for {days}, or longer if an editor uses it to improve our answers"
        promise = (
            f"We save every question {kept}. Please leave out names."
            if privacy.recording
            else "Your question is not saved, unless you send feedback."
        )
        return _page(
            "ask.html",
            name=settings.name,
            contact=settings.contact,
            no_answer_text=settings.no_answer_text,
            mode=mode,
            recording="on" if privacy.recording else "off",
            privacy=promise,
            kept=kept,
        )

    @router.get("/desk")
    def desk() -> HTMLResponse:
        return _page("desk.html", name=settings.name)

    @router.get("/desk/")
    def desk_with_slash() -> RedirectResponse:
        return RedirectResponse("../desk")  # FastAPI's own redirect would drop a proxy's prefix

    return router


def _page(file: str, **words: str) -> HTMLResponse:
    template = Template((_TEMPLATES / file).read_text(encoding="utf-8"))
    return HTMLResponse(template.substitute({name: html.escape(text) for name, text in words.items()}))
