"""`askwell demo`."""

from pathlib import Path
from typing import Annotated

import typer

import askwell
from askwell.cli.output import JsonFlag, notice, print_json, progress_bar
from askwell.cli.replies import show_message, show_reply
from askwell.cli.serve import Port
from askwell.errors import AskwellError, InputError
from askwell.files import cache_folder
from askwell.library import Library
from askwell.runtime.fingerprints import fingerprint
from askwell.storage.upkeep import describe_library
from askwell.web.settings import DEFAULT_HOST, DEFAULT_PORT, Settings

_SAMPLE = Path(askwell.__file__).resolve().with_name("sample")
_QUESTION = "my son has had a rash since starting amoxicilin, should we stop?"
_EDITOR = "Demo editor"


def command(
    message: Annotated[str, typer.Argument(help="Your own question.", show_default=False)] = _QUESTION,
    library: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Build the sample library here, not in the cache.")
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Serve the sample's asking page and editor's desk instead.")
    ] = False,
    port: Port = DEFAULT_PORT,
    as_json: JsonFlag = False,
) -> None:
    """Answer a question from the sample library of a made-up clinic."""
    if serve and (as_json or message != _QUESTION):
        raise typer.BadParameter("--serve takes no question and no --json. Ask on the page.")
    # ASKWELL_LIBRARY is not read here: the sample must never end up in a real library.
    path = library or cache_folder("demo", fingerprint([], _SAMPLE)) / "sample.askwell"
    if path.exists() and not all(Path(file).is_relative_to(_SAMPLE) for file in describe_library(path).files):
        raise InputError(f"{path} holds other content. Give a new file for the sample library.")
    sample = Library(path)
    notice("This is a sample library of a made-up clinic. It is not medical advice.")
    with progress_bar() as progress:
        sample.index(_SAMPLE, progress=progress)
    if serve:
        _serve(sample, port)
        return
    reply = sample.ask(message)
    if as_json:
        print_json(reply)
    else:
        show_message(message)
        show_reply(reply)
    if reply.error:
        raise AskwellError(reply.error)


def _serve(sample: Library, port: int) -> None:
    from askwell.review.editors import add_editor, list_editors, revoke_editor
    from askwell.web.server import serve

    # A token cannot be read back, so each run makes a new one.
    if any(editor.name == _EDITOR for editor in list_editors(sample.path)):
        revoke_editor(sample.path, _EDITOR)
    notice(f"Desk token:     {add_editor(sample.path, _EDITOR)}")
    settings = Settings(
        name="Larkfield Clinic (sample)",
        contact="This clinic is made up. Yours could say: write to reception@example.org.",
        mode="answers",
    )
    serve(sample, settings, DEFAULT_HOST, port, notice)
