"""`askwell ask`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from askwell.answering.notices import Notice, NoticeKind, in_words
from askwell.answering.replies import Reply
from askwell.cli.options import DEFAULT_LIBRARY, AbbreviationsFile, LibraryFile
from askwell.cli.output import JsonFlag, notice, print_json
from askwell.cli.replies import show_message, show_reply
from askwell.errors import AskwellError, InputError
from askwell.formats.messages import BatchRow, read_messages
from askwell.library import Library, check_message


def command(
    message: Annotated[str | None, typer.Argument(help="The question, in the asker's own words.")] = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Give at most this many answers.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="T", help="The confidence an answer needs; 0 always answers."),
    ] = None,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Messages as lines, a table or JSON Lines; - for stdin."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The batch's column of messages.")
    ] = None,
    abbreviations: AbbreviationsFile = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Use only entries with this metadata or source. Repeatable."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show how the message was understood, and each signal.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Answer a health question from the library, or say that it has no answer."""
    source = Library(library, abbreviations=abbreviations)
    ask = partial(source.ask, top=top, threshold=threshold, where=_filters(where or []), explain=explain)
    if message is not None and batch is None:
        reply = ask(message)
        (print_json if as_json else show_reply)(reply)
        failure = reply.error
    elif batch is not None and message is None:
        failure = _ask_each(ask, read_messages(batch, column), as_json)
    else:
        raise typer.BadParameter('Give either a "MESSAGE" or --batch FILE.')
    if failure:
        raise AskwellError(failure)


def _filters(given: list[str]) -> dict[str, str]:
    filters: dict[str, str] = {}
    for key, equals, value in (text.partition("=") for text in given):
        if not equals or not key.strip():
            raise typer.BadParameter("Write a filter as KEY=VALUE, such as --where audience=children.")
        if filters.setdefault(key.strip(), value.strip()) != value.strip():
            raise typer.BadParameter(f"An entry has one {key.strip()}. Give one --where for it.")
    return filters


def _ask_each(ask: Callable[[str], Reply], messages: list[BatchRow], as_json: bool) -> str | None:
    """Print a reply to each message, and give the first error."""
    failure, held = None, []
    for message in messages:
        if (reply := _refusal(ask, message, as_json)) is None:
            try:
                reply = ask(message.text)
            except AskwellError as error:
                notices = in_words([Notice(NoticeKind.FAILED)])
                reply = Reply(message.text, "no_answer", notices=notices, error=str(error))
            failure = failure or reply.error
        # After a failure the error is all there is to say, unless some message is urgent.
        if failure:
            held.append((message, reply))
        else:
            _show(message, reply, as_json)
    if any(reply.urgent for _, reply in held):
        for message, reply in held:
            _show(message, reply, as_json)
    return failure


def _refusal(ask: Callable[[str], Reply], message: BatchRow, as_json: bool) -> Reply | None:
    """The reply to a message that cannot be asked, which is no reason to stop the batch."""
    if not message.text:
        return Reply(message.text, "no_answer", notices=("The message is empty.",))
    try:
        check_message(message.text)
    except InputError as error:
        if as_json:
            notice(f"{message.where}: {error}")
        with suppress(InputError):
            return ask(message.text)  # which replies only if the message is urgent
        return Reply(message.text, "no_answer", notices=(str(error),), error=str(error))
    return None


def _show(message: BatchRow, reply: Reply, as_json: bool) -> None:
    if as_json:
        print_json({**({"id": message.id} if message.id else {}), **vars(reply)})
    else:
        show_message(message.text)
        show_reply(reply)
