"""`askwell evaluate`"""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from askwell.cli.options import DEFAULT_LIBRARY
from askwell.cli.output import JsonFlag, notice, out, print_json
from askwell.cli.pair_options import with_columns
from askwell.cli.pair_output import print_scores, print_table
from askwell.datasets.pairs import PairColumns
from askwell.errors import InputError
from askwell.formats.tables import write_table
from askwell.pairs.evaluation import Evaluation, Mistake, evaluate_pairs
from askwell.pairs.tasks import Kind

_LIBRARY = "A library"


@with_columns
def command(
    predictions: Annotated[
        Path | None,
        typer.Argument(help="What `predict` wrote, or a MEDIQA submission. Omit it for a library."),
    ] = None,
    *,
    gold: Annotated[
        Path, typer.Option(help="Labelled pairs or MEDIQA's gold file; for a library, a BEIR folder.")
    ],
    errors: Annotated[
        Path | None, typer.Option(help="Write the wrong predictions to this table.", metavar="FILE")
    ] = None,
    task: Annotated[Kind | None, typer.Option(help="The task, where the labels leave it open.")] = None,
    good_from: Annotated[float | None, typer.Option(help="The lowest grade of a good answer.")] = None,
    library: Annotated[
        Path, typer.Option(envvar="ASKWELL_LIBRARY", help="The library to score.", rich_help_panel=_LIBRARY)
    ] = DEFAULT_LIBRARY,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The confidence needed to answer.", rich_help_panel=_LIBRARY),
    ] = None,
    as_json: JsonFlag = False,
    columns: dict[str, Any],
) -> None:
    """Score a pair model's predictions, or a library's answers, against gold labels."""
    if predictions is None:
        if gold.is_file() or errors or task or good_from is not None or columns:
            raise typer.BadParameter("Give the file of predictions to score.", param_hint="PREDICTIONS")
        from askwell.cli.evaluate_library import report_library

        report_library(library, gold, threshold, as_json)
        return
    if threshold is not None:
        raise typer.BadParameter("It applies to a library, not to predictions.", param_hint="--threshold")
    if errors and errors.resolve() in (predictions.resolve(), gold.resolve()):
        raise InputError(f"{errors} is one of the files to score. Give another name to --errors.")
    result = evaluate_pairs(
        predictions, gold, columns=PairColumns(**columns), task=task, good_from=good_from, notify=notice
    )
    if result.missing:
        notice(f"{result.missing:,} of {result.pairs:,} gold pairs have no prediction. They count as wrong.")
    if errors:
        write_table(errors, [field.name for field in fields(Mistake)], map(asdict, result.mistakes))
    if as_json:
        print_json({f.name: getattr(result, f.name) for f in fields(result) if f.name != "mistakes"})
    else:
        _show(result)


def _show(result: Evaluation) -> None:
    out.print(f"{result.pairs:,} pairs, {len(result.mistakes):,} wrong")
    if result.good_from is not None:
        out.print(f"Grades from {result.good_from:g} count as good. --good-from changes that.")
    print_scores(result.scores(), result.intervals, result.majority_baseline)
    if result.questions:
        out.print(
            f"Both Spearman scores count the {result.spearman_questions:,} of {result.questions:,} questions "
            "with two or more true positives. The official one depends on how the answers' ids are spelt."
        )
    out.print()
    rows = [
        [label, *counts, "" if recall is None else f"{recall:.3f}"]
        for (label, recall), counts in zip(result.recall.items(), result.confusion, strict=True)
    ]
    print_table(["Gold \\ predicted", *result.labels, "Recall"], rows)
