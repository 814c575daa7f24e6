"""`askwell calibrate`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.options import DEFAULT_LIBRARY, AbbreviationsFile, DryRun, JudgedSheet, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.cli.review_output import number_table, share
from askwell.files import write_text
from askwell.library import Library
from askwell.review.bounds import fewest_answers
from askwell.review.calibration import Calibration, calibrate, forget_calibration
from askwell.review.plot import percent, precision_plot
from askwell.storage.side_files import side_file

_ROWS = (0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.3, 0.1)
_WORTH_PROVING = 0.5


def command(
    judged: JudgedSheet = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    precision: Annotated[float, typer.Option(help="The share of answers that must be right.")] = 0.9,
    confidence: Annotated[float, typer.Option(help="How sure that must be.")] = 0.95,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE.svg", help="Where the plot goes.", show_default="beside the library"),
    ] = None,
    dry_run: DryRun = False,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default threshold.")] = False,
    abbreviations: AbbreviationsFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Set the threshold that is proven to reach a precision. The exit status is 1 if none is."""
    if reset:
        if judged or dry_run:
            raise typer.BadParameter("--reset takes no sheet and no --dry-run.")
        _reset(library, as_json)
        return
    if plot and plot.suffix.lower() != ".svg":
        raise typer.BadParameter("The plot is an SVG file. End its name in .svg.", param_hint="--plot")
    with progress_bar() as progress:
        result = calibrate(
            Library(library, abbreviations=abbreviations),
            judged,
            precision=precision,
            confidence=confidence,
            store=not dry_run,
            progress=progress,
        )
    for message in result.notices:
        notice(message)
    if plot is None:
        plot = side_file(library, ".calibration.svg")
        if not os.access(plot.parent, os.W_OK):
            notice(f"No plot was written, as {plot.absolute().parent} is read-only. Name a file with --plot.")
            plot = None
    if as_json:
        print_json({**vars(result), "plot": plot})
    else:
        _show(result)
    if plot:
        write_text(plot, precision_plot(result))
    if plot and not as_json:
        out.print(printable(f"Plot: {plot}"), style="dim", soft_wrap=True)
    if not result.supported:
        raise typer.Exit(1)


def _reset(library_path: Path, as_json: bool) -> None:
    forgotten = forget_calibration(library_path)
    if as_json:
        print_json({"reset": forgotten})
    else:
        out.print("The default threshold applies again." if forgotten else "No threshold was stored.")


def _show(result: Calibration) -> None:
    out.print(f"Judged questions: {result.questions:,}, of them {result.unanswerable:,} with no right entry.")
    table = number_table("Threshold", "Answered", "Right", "Coverage", "Precision", "Proven")
    for point in result.curve:
        if (chosen := point.threshold == result.threshold) or point.threshold in _ROWS:
            counts = (f"{point.threshold:.2f}", f"{point.answered:,}", f"{point.right:,}")
            proven = "chosen" if chosen else "yes" if point.proven else "no"
            table.add_row(
                *counts, share(point.coverage), share(point.precision), proven, style="bold" * chosen
            )
    out.print(table)
    wanted, sure = percent(result.wanted_precision), percent(result.confidence)
    if result.supported:
        out.print(
            f"At threshold {result.threshold:.2f}, at least {wanted} of answers are right, with {sure} "
            f"confidence. It answers {share(result.coverage)} of these questions.",
            style="bold",
        )
        out.print("The library uses it from now on." if result.stored else "Nothing was changed.")
        return
    out.print(f"These questions cannot prove {wanted} precision with {sure} confidence.", style="bold")
    if result.more_questions:
        out.print(f"About {result.more_questions:,} more would, if they went as these did.")
    else:
        fewest = fewest_answers(result.wanted_precision, result.confidence)
        out.print(
            "Nor would more, if they went as these did: `askwell test` lists the wrong answers. "
            f"Even with none wrong, it takes {fewest:,} answered questions."
        )
    if (result.best_supported_precision or 0) >= _WORTH_PROVING:
        out.print(f"The most that they support is --precision {result.best_supported_precision:g}.")
    out.print("Nothing was changed.")
