"""`askwell test`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from askwell.cli.options import DEFAULT_LIBRARY, AbbreviationsFile, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.cli.review_output import one_line
from askwell.library import Library
from askwell.review.testing import Outcome, Trials, try_questions

_FAILURES: dict[Outcome, str] = {
    "wrong_answer": "Wrong answer",
    "unknown_entry": "Unknown entry",
    "unanswered": "Unanswered",
}


def command(
    questions: Annotated[
        Path, typer.Argument(help="A sheet with the columns 'question' and 'entry', or a BEIR folder.")
    ],
    library: LibraryFile = DEFAULT_LIBRARY,
    threshold: Annotated[float | None, typer.Option(help="The confidence that an answer needs.")] = None,
    abbreviations: AbbreviationsFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Check that questions get the entries that you expect, or no answer. Exits with 1 if any fails."""
    source = Library(library, abbreviations=abbreviations)
    with progress_bar() as progress:
        trials = try_questions(source, questions, threshold=threshold, progress=progress)
    for message in trials.notices:
        notice(message)
    if as_json:
        print_json(trials)
    else:
        _show(trials)
    if trials.failed:
        raise typer.Exit(1)


def _show(trials: Trials) -> None:
    # The worst come last, where a long list leaves them in sight.
    for outcome, name in reversed(_FAILURES.items()):
        for trial in trials.results:
            if trial.outcome == outcome:
                label = (f"{name}: ", "yellow" if outcome == "unanswered" else "bold red")
                out.print(Text.assemble(label, one_line(trial.question)), soft_wrap=True)
                out.print(printable(f"  {trial.where}: {trial.explain()}"), style="dim", soft_wrap=True)
    counts = Counter(trial.outcome for trial in trials.results)
    failures = "".join(
        f" {name}: {counts[outcome]:,}." for outcome, name in _FAILURES.items() if counts[outcome]
    )
    out.print(f"{trials.passed:,} of {len(trials.results):,} passed.{failures}", style="bold")
