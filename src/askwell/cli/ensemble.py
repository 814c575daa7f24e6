"""`askwell ensemble`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from askwell.cli.output import JsonFlag, notice, progress_bar
from askwell.cli.pair_options import DevFiles, OutFolder, with_columns
from askwell.cli.pair_output import print_model
from askwell.datasets.pairs import PairColumns
from askwell.pairs.combining import ensemble_pair_models
from askwell.pairs.ensembles import Method


@with_columns
def command(
    members: Annotated[list[Path], typer.Argument(help="Models of one task.", metavar="DIR...")],
    *,
    out: OutFolder,
    method: Annotated[
        Method,
        typer.Option(
            help="Mean probability; mean or max score; or classifiers' labels with regressions' order."
        ),
    ] = "mean",
    dev: DevFiles = None,
    as_json: JsonFlag = False,
    columns: dict[str, Any],
) -> None:
    """Combine sentence-pair models into one."""
    with progress_bar() as progress:
        result = ensemble_pair_models(
            members,
            out=out,
            method=method,
            dev=dev or None,
            columns=PairColumns(**columns),
            progress=progress,
            notify=notice,
        )
    print_model(result, as_json)
