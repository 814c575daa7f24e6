"""`askwell serve`."""

import os
from typing import Annotated, Any

import typer

from askwell.cli.options import DEFAULT_LIBRARY, AbbreviationsFile, LibraryFile
from askwell.cli.output import notice
from askwell.library import Library
from askwell.web.settings import DEFAULT_HOST, DEFAULT_PORT, Mode, Settings

PAGE, ACCESS, MODELS = "The asking page", "Access and load", "Models for /v1 and /v2"
_KEY_VARIABLE = "ASKWELL_API_KEY"

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")]


def _option(panel: str, metavar: str | None, help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, **more)


def command(
    library: LibraryFile = DEFAULT_LIBRARY,
    port: Port = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 for the whole network.")
    ] = DEFAULT_HOST,
    abbreviations: AbbreviationsFile = None,
    name: Annotated[str, _option(PAGE, "TEXT", "Your organisation's name.")] = Settings.name,
    contact: Annotated[str, _option(PAGE, "TEXT", "How to reach a person.", show_default=False)] = "",
    no_answer_text: Annotated[
        str, _option(PAGE, "TEXT", "What to say when there is no answer.", show_default=False)
    ] = Settings.no_answer_text,
    mode: Annotated[
        Mode,
        _option(
            PAGE, "MODE", "answers, suggestions (the asker picks), or auto: suggestions until calibrated."
        ),
    ] = Settings.mode,
    withhold_overdue: Annotated[
        bool, _option(PAGE, None, "Leave out entries past their review date.", "--withhold-overdue")
    ] = False,
    api_key: Annotated[
        str | None, _option(ACCESS, "KEY", "Require this key for asking.", envvar=_KEY_VARIABLE)
    ] = None,
    allow_host: Annotated[
        list[str] | None, _option(ACCESS, "NAME", "A host name of this service. Repeatable.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, _option(ACCESS, "URL", "A site that may call or frame it. Repeatable.")
    ] = None,
    proxy: Annotated[
        list[str] | None, _option(ACCESS, "ADDRESS", "Believe this proxy's X-Forwarded-For. Repeatable.")
    ] = None,
    queue: Annotated[
        int, _option(ACCESS, "N", "Requests that may wait; more get 503.", min=0)
    ] = Settings.queue,
    rate_limit: Annotated[
        int | None, _option(ACCESS, "N", "Requests a minute for one client; more get 429.", min=1)
    ] = None,
    rerank_model: Annotated[
        list[str] | None, _option(MODELS, "NAME=MODEL", "A pair model; NAME= is optional. Repeatable.")
    ] = None,
    embedding_model: Annotated[
        list[str] | None, _option(MODELS, "NAME=SPEC", "An embedding; NAME= is optional. Repeatable.")
    ] = None,
) -> None:
    """Serve the asking page, the editor's desk and the HTTP API."""
    from askwell.web.server import serve

    settings = Settings(
        name=name,
        contact=contact,
        no_answer_text=no_answer_text,
        mode=mode,
        withhold_overdue=withhold_overdue,
        # Typer takes an empty variable for none, which would leave the service open.
        api_key=os.environ.get(_KEY_VARIABLE) if api_key is None else api_key,
        hosts=[*(allow_host or []), *([] if ":" in host else [host])],
        origins=allow_origin or [],
        proxies=proxy or [],
        queue=queue,
        rate_limit=rate_limit,
        rerank_models=rerank_model or [],
        embedding_models=embedding_model or [],
    )
    serve(Library(library, abbreviations=abbreviations), settings, host, port, notice)
