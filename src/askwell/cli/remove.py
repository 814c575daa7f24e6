"""`askwell remove`."""

from typing import Annotated

import typer

from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json
from askwell.library import Library
from askwell.review.decisions import link_notices


def command(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="ID|PATH...", help="Entry ids, or files and folders that were indexed."),
    ],
    library: LibraryFile = DEFAULT_LIBRARY,
    as_json: JsonFlag = False,
) -> None:
    """Take entries out of a library. Their source files are not touched."""
    removed = Library(library).remove(targets)
    for message in link_notices(library):
        notice(message)
    if as_json:
        print_json({"removed": removed})
    else:
        entries = "1 entry" if len(removed) == 1 else f"{len(removed):,} entries"
        out.print(f"Removed {entries}. Indexing a file again brings back whatever it still holds.")
