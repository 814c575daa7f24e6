"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_LIBRARY = Path("library.askwell")

LibraryFile = Annotated[
    Path, typer.Option("--library", envvar="ASKWELL_LIBRARY", metavar="FILE", help="The library file.")
]
AbbreviationsFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", envvar="ASKWELL_ABBREVIATIONS", help="A table of short and long forms."),
]
JudgedSheet = Annotated[
    Path | None,
    typer.Argument(
        help="A sheet with the columns 'question' and 'entry', or a BEIR folder.",
        show_default="the editors' decisions",
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the result, but do not apply it.")]
