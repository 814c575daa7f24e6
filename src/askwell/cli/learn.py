"""`askwell learn`."""

from typing import Annotated

import typer

from askwell.cli.options import DEFAULT_LIBRARY, AbbreviationsFile, DryRun, JudgedSheet, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, progress_bar
from askwell.cli.review_output import number_table, share
from askwell.library import Library
from askwell.review.learning import Learning, learn, roll_back


def command(
    judged: JudgedSheet = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    rollback: Annotated[bool, typer.Option("--rollback", help="Go back to the weights before.")] = False,
    dry_run: DryRun = False,
    abbreviations: AbbreviationsFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Refit the judge's weights to your judgements, and adopt them if they do better on held-out ones."""
    if rollback:
        if judged or dry_run:
            raise typer.BadParameter("--rollback takes no sheet and no --dry-run.")
        _roll_back(Library(library, abbreviations=abbreviations), as_json)
        return
    with progress_bar() as progress:
        result = learn(
            Library(library, abbreviations=abbreviations), judged, store=not dry_run, progress=progress
        )
    for message in result.notices:
        notice(message)
    if as_json:
        print_json(result)
    else:
        _show(result)


def _roll_back(library: Library, as_json: bool) -> None:
    result = roll_back(library)
    if as_json:
        print_json(result)
    else:
        weights = "built-in" if result.built_in else "earlier learnt"
        threshold = (
            "the default threshold" if result.threshold is None else f"threshold {result.threshold:.2f}"
        )
        out.print(f"Back to the {weights} weights, with {threshold}.")


def _show(result: Learning) -> None:
    table = number_table(f"On {result.questions:,} held-out questions", "Present", "Refitted")
    table.add_row("Right entry first", share(result.before.first_right), share(result.after.first_right))
    table.add_row("Error of the confidence", f"{result.before.error:.3f}", f"{result.after.error:.3f}")
    out.print(table)
    out.print(f"The error changes by {-result.gain.high:+.3f} to {-result.gain.low:+.3f} (95% interval).")
    out.print(
        f"{result.reason} {'They are adopted.' if result.adopted else 'Nothing was changed.'}", style="bold"
    )
    if result.adopted:
        out.print(
            f"A threshold belongs to its weights, so run `askwell calibrate` now: {result.reserved:,} "
            "questions were kept back for it. `askwell learn --rollback` undoes this."
        )
