"""`askwell feedback`."""

from typing import Annotated

import typer

from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, out, print_json
from askwell.review.feedback import take_feedback
from askwell.storage.store import require_library


def command(
    question: Annotated[str | None, typer.Argument(help="The question. It is stored for editors.")] = None,
    helpful: Annotated[bool | None, typer.Option("--helpful/--unhelpful", help="Whether it helped.")] = None,
    reply: Annotated[str | None, typer.Option(metavar="ID", help="The id of a reply of the service.")] = None,
    entry: Annotated[str | None, typer.Option(metavar="ID", help="The entry that is rated.")] = None,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="A note for editors.")] = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Say whether a reply helped. Editors see it; by itself it changes no answer."""
    if helpful is None:
        raise typer.BadParameter("Give --helpful or --unhelpful.")
    require_library(library)
    receipt = take_feedback(
        library, helpful=helpful, reply_id=reply, question=question, entry_id=entry, comment=comment
    )
    if as_json:
        print_json(receipt)
    else:
        what = "with its question" if receipt.question_stored else "without a question"
        out.print(f"Stored {what}, for {receipt.kept_days:,} days.")
