"""`askwell index`."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.indexing.building import IndexReport
from askwell.library import Library
from askwell.review.decisions import link_notices, no_answer_notices
from askwell.review.staging import index_tested
from askwell.runtime.network import Precision

_RUNNING = "Running"


def _column(holds: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column of {holds}.", rich_help_panel="Columns of a table")


def _model(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Models (the library remembers them)")


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files and folders of vetted content.")
    ],
    library: LibraryFile = DEFAULT_LIBRARY,
    test: Annotated[
        Path | None,
        typer.Option(metavar="QUESTIONS", help="Publish only if no question of this sheet begins to fail."),
    ] = None,
    synonyms: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of brands and local names. The library keeps them."),
    ] = None,
    question_column: Annotated[str | None, _column("questions")] = None,
    answer_column: Annotated[str | None, _column("answers")] = None,
    id_column: Annotated[str | None, _column("ids")] = None,
    url_column: Annotated[str | None, _column("links")] = None,
    source_column: Annotated[str | None, _column("publishers")] = None,
    wordings_column: Annotated[str | None, _column("other wordings")] = None,
    synonyms_column: Annotated[str | None, _column("synonyms")] = None,
    encoder: Annotated[str | None, _model("The sentence encoder: a Hub name or a folder.")] = None,
    judge: Annotated[str | None, _model("The cross-encoder: a Hub name or a folder.")] = None,
    precision: Annotated[Precision | None, _model("int8, the default, is the faster.")] = None,
    workers: Annotated[
        int, typer.Option(min=1, help="Processes that embed. One uses every CPU.", rich_help_panel=_RUNNING)
    ] = 1,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="A Dask scheduler, or 'local'.", rich_help_panel=_RUNNING),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Build a library from your content, or bring it up to date. Run it again to resume after a kill."""
    columns = {
        "question": question_column,
        "answer": answer_column,
        "id": id_column,
        "url": url_column,
        "source": source_column,
        "wordings": wordings_column,
        "synonyms": synonyms_column,
    }
    chosen = {role: name for role, name in columns.items() if name}
    with progress_bar() as progress:

        def build(file: Path) -> IndexReport:
            target = Library(file, encoder=encoder, judge=judge, precision=precision)
            return target.index(
                paths, columns=chosen, synonyms=synonyms, workers=workers, cluster=cluster, progress=progress
            )

        report = index_tested(library, test, build, progress) if test else build(library)
    marked = no_answer_notices(library) if report.added else []
    report = replace(report, notices=(*report.notices, *link_notices(library), *marked))
    for message in report.notices:
        notice(message)
    if as_json:
        print_json(report)
    else:
        _show(report, library)


def _show(report: IndexReport, library_path: Path) -> None:
    entries = "1 entry" if report.entries == 1 else f"{report.entries:,} entries"
    out.print(printable(f"{library_path} holds {entries}."), style="bold", soft_wrap=True)
    out.print(
        f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed, "
        f"{report.unchanged:,} unchanged, {len(report.skipped):,} skipped."
    )
    places = defaultdict(list)
    for skipped in report.skipped:
        places[skipped.reason].append(skipped.where)
    for reason, where in places.items():
        examples = where[0] if len(where) == 1 else f"{where[0]} and {len(where) - 1:,} more"
        line = reason if where[0] in reason else f"{reason} ({examples})"
        out.print(printable(f"  Skipped {len(where):,}: {line}"), soft_wrap=True)
    if len(report.skipped) > len(places):
        out.print("  --json lists them all.", style="dim")
