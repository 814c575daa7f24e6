"""The `askwell` program."""

import io
import os
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

from askwell import __version__
from askwell.errors import AskwellError

# Each name is a module of this package whose `command` is a function or a Typer group.
PANELS = {
    "Answer questions": {
        "demo": "Try Askwell on a made-up clinic's library.",
        "index": "Build a library from your content, or update it.",
        "ask": "Answer a question, or say that there is no answer.",
        "check": "Check a claim against the library.",
        "serve": "Serve the asking page, the editor's desk and the API.",
        "info": "Show a library's content, duplicates and overdue entries.",
        "remove": "Take entries out of a library.",
        "urgent": "Edit and check the urgent-help rules.",
        "models": "Prepare models for a machine with no network.",
    },
    "Review and improve": {
        "feedback": "Record whether a reply helped.",
        "review": "Go through the questions that need an editor.",
        "calibrate": "Choose the threshold from judged questions.",
        "learn": "Improve the ranking from editors' decisions.",
        "test": "Check that known questions get the right answers.",
    },
    "Sentence-pair models": {
        "train": "Train a model on labelled pairs, or run a recipe.",
        "predict": "Label or rank pairs of texts.",
        "evaluate": "Score predictions, or a library, against gold labels.",
        "ensemble": "Combine models into one.",
        "distill": "Train one student from several teachers.",
    },
    "Embeddings": {
        "embed": "Write the vector of each text.",
        "embeddings": "Train word, topic and entity embeddings.",
        "sections": "Build data sets of labelled sections, and segment text.",
        "probe": "Find which embedding, or combination, suits a task.",
    },
}
COMMANDS = [name for panel in PANELS.values() for name in panel]
_INTERRUPTED = 130


def _show_version(asked: bool) -> None:
    if asked:
        print(f"askwell {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Answer health questions from your own vetted content, and train the models that do it."""


def build_app(names: Collection[str] = COMMANDS) -> typer.Typer:
    """The program. Only the commands in `names` are imported and can run; the others are only listed."""
    app = typer.Typer(
        callback=_options, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for panel, summaries in PANELS.items():
        for name, summary in summaries.items():
            command = import_module(f"askwell.cli.{name}").command if name in names else lambda: None
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name, short_help=summary, rich_help_panel=panel)
            else:
                app.command(name, short_help=summary, rich_help_panel=panel)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a character gets its code, rather than no answer at all.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(arguments)
    except BaseException as error:
        if _was_interrupted(error):
            sys.exit(_INTERRUPTED)
        if not isinstance(error, AskwellError | OSError | MemoryError):
            raise
        if not isinstance(error, BrokenPipeError):
            from askwell.cli.output import complain

            complain(_explain(error))
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    try:
        # Importing only the command that runs keeps its start quick.
        build_app([word for word in arguments if word in COMMANDS][:1])(arguments, prog_name="askwell")
    finally:
        _flush_output()


def _flush_output() -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and print the error in its own way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _was_interrupted(error: BaseException | None) -> bool:
    """Whether Ctrl-C led to the error. A library that it catches while loading raises one of its own."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "Memory ran out. Close other programs, use fewer workers, or give less input at a time."
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Check the path, its permissions and the free space."
    return str(error)
