"""`askwell review`: the editor's desk on the command line."""

import getpass
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperGroup

from askwell.cli import review_output as show
from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.errors import InputError
from askwell.library import Library
from askwell.review import decisions, editors, privacy
from askwell.review.export import export_judgements
from askwell.review.judged import entry_id_for
from askwell.review.log import read_records
from askwell.review.queue import find_entries, read_queue, resolve_keys
from askwell.review.trends import Span, read_trends


class _OptionsFirst(TyperGroup):
    """Takes `review --library FILE trends`, and `review --library FILE` for the queue."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0].startswith("-") and args[0] != "--help":
            place = next((place for place, word in enumerate(args) if word in self.commands), None)
            args = ["queue", *args] if place is None else [args[place], *args[:place], *args[place + 1 :]]
        return super().parse_args(ctx, args)


command = typer.Typer(
    cls=_OptionsFirst,
    help="See what went unanswered, and decide what should answer it.",
    no_args_is_help=True,
)

Result = TypeVar("Result")
Questions = Annotated[
    list[str], typer.Argument(metavar="QUESTION...", help="Keys from the queue, or questions in quotes.")
]
EditorName = Annotated[
    str | None,
    typer.Option(
        "--editor", envvar="ASKWELL_EDITOR", metavar="NAME", help="Who decides.", show_default="you"
    ),
]
Name = Annotated[str, typer.Argument(help="The editor's name.")]
_DECIDE, _WATCH, _OWN = "Decide", "Look back", "For the owner"


@command.command(rich_help_panel=_DECIDE)
def queue(
    library: LibraryFile = DEFAULT_LIBRARY,
    limit: Annotated[int, typer.Option(min=1, help="How many groups to show.")] = 20,
    offset: Annotated[int, typer.Option(min=0, help="How many to pass over.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """List unanswered and badly rated questions, grouped by meaning, most frequent first."""
    with progress_bar() as progress:
        found = read_queue(Library(library), limit, offset, progress)
    for message in found.notices:
        notice(message)
    if as_json:
        print_json(found)
    else:
        show.show_queue(found, offset)


@command.command(rich_help_panel=_DECIDE)
def find(
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="What the entry is about.")],
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Look for an entry and its id."""
    _print("entries", find_entries(Library(library), " ".join(words)), show.show_entries, as_json)


@command.command(rich_help_panel=_DECIDE)
def link(
    questions: Questions,
    to: Annotated[str, typer.Option(metavar="ENTRY", help="The id or title of the entry that answers them.")],
    editor: EditorName = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Give questions their entry. It applies at once, and survives re-indexing."""
    entry_id = entry_id_for(to, library)
    made = decisions.decide(library, resolve_keys(library, questions), entry_id, _named(editor))
    _print("decisions", made, show.show_decisions, as_json)


@command.command(rich_help_panel=_DECIDE)
def no_answer(
    questions: Questions,
    editor: EditorName = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Mark questions as having no answer in the library."""
    made = decisions.decide(library, resolve_keys(library, questions), None, _named(editor))
    _print("decisions", made, show.show_decisions, as_json)


@command.command(rich_help_panel=_DECIDE)
def undo(
    numbers: Annotated[list[int], typer.Argument(metavar="DECISION...", help="The decisions' numbers.")],
    editor: EditorName = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Take decisions back."""
    _print("decisions", decisions.undo(library, numbers, _named(editor)), show.show_decisions, as_json)


@command.command("decisions", rich_help_panel=_WATCH)
def list_decisions(
    history: Annotated[bool, typer.Option("--history", help="Also those undone or superseded.")] = False,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """List who decided what and when, and the links whose entries have changed or gone."""
    _print("decisions", decisions.list_decisions(library, history), show.show_decisions, as_json)


@command.command(rich_help_panel=_WATCH)
def trends(
    by: Annotated[Span, typer.Option(help="The length of a period.")] = "week",
    periods: Annotated[int, typer.Option(help="How many to show.")] = 12,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Show the service's answer rate and helpfulness over time."""
    (print_json if as_json else show.show_trends)(read_trends(library, by, periods))


@command.command(rich_help_panel=_WATCH)
def log(
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many to show.")] = 50,
    rated: Annotated[bool, typer.Option("--rated", help="Only those with feedback.")] = False,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """List what the service showed, and the feedback on it, newest first."""
    _print("records", read_records(library, limit, rated=rated), show.show_records, as_json)


@command.command(rich_help_panel=_WATCH)
def export(
    file: Annotated[Path, typer.Option("--out", metavar="FILE", help="A .csv, .tsv, .json or .jsonl file.")],
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Write the decisions as labelled pairs, for train, calibrate, learn and test."""
    with progress_bar() as progress:
        result = export_judgements(Library(library), file, progress)
    for message in result.notices:
        notice(message)
    _say(result, f"Wrote {file}. Questions: {result.questions:,}. Pairs: {result.pairs:,}.", as_json)


@command.command(rich_help_panel=_OWN)
def add_editor(name: Name, library: LibraryFile = DEFAULT_LIBRARY, as_json: JsonFlag = False) -> None:
    """Make a token that opens the desk to one editor."""
    token = editors.add_editor(library, name)
    notice("Give this token to the editor. It is not stored, and cannot be shown again.")
    _say({"name": editors.checked_name(name), "token": token}, token, as_json)


@command.command(rich_help_panel=_OWN)
def revoke_editor(name: Name, library: LibraryFile = DEFAULT_LIBRARY, as_json: JsonFlag = False) -> None:
    """End an editor's token. Their decisions stay."""
    editor = editors.revoke_editor(library, name)
    _say(editor, f"The token of {editor.name} no longer works.", as_json)


@command.command("editors", rich_help_panel=_OWN)
def list_editors(library: LibraryFile = DEFAULT_LIBRARY, as_json: JsonFlag = False) -> None:
    """List the editors."""
    _print("editors", editors.list_editors(library), show.show_editors, as_json)


@command.command("privacy", rich_help_panel=_OWN)
def set_privacy(
    record: Annotated[
        bool | None, typer.Option("--record/--no-record", help="Store every question that the service gets.")
    ] = None,
    keep_days: Annotated[int | None, typer.Option(metavar="N", help="The retention period.")] = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Show or change whether questions are recorded, and how long they are kept."""
    state = privacy.set_privacy(library, record, keep_days)
    stored = "Every question is stored" if state.recording else "A question is stored only with feedback"
    _say(
        state,
        f"{stored}. Questions, feedback and records are kept for {state.retention_days:,} days.",
        as_json,
    )


@command.command(rich_help_panel=_OWN)
def purge(
    everything: Annotated[
        bool, typer.Option("--all", help="All questions, feedback and records, however new. Decisions stay.")
    ] = False,
    containing: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Only the questions, feedback and decisions with this text."),
    ] = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Delete for good what is past the retention period."""
    if everything and containing is not None:
        raise typer.BadParameter("Give --all or --containing, not both.")
    gone = privacy.purge(library, everything=everything, containing=containing)
    counts = f"records {gone.replies:,}, questions {gone.questions:,}, decisions {gone.decisions:,}"
    _say(gone, f"Deleted: {counts}.", as_json)


def _named(editor: str | None) -> str:
    try:
        return getpass.getuser() if editor is None else editor
    except (KeyError, OSError) as error:  # a container may run as a user without a name
        raise InputError("A decision needs a name. Give yours with --editor.") from error


def _print(name: str, items: list[Result], shown: Callable[[list[Result]], None], as_json: bool) -> None:
    if as_json:
        print_json({name: items})
    else:
        shown(items)


def _say(result: object, sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        out.print(printable(sentence), soft_wrap=True)
