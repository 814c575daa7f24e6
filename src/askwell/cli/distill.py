"""`askwell distill`"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from askwell.cli.output import JsonFlag, progress_bar
from askwell.cli.pair_options import DevFiles, OutFolder, with_columns, with_settings
from askwell.cli.pair_output import print_model, remark
from askwell.datasets.pairs import PairColumns
from askwell.errors import require_extra
from askwell.training.settings import TrainingSettings


@with_columns
@with_settings
def command(
    teachers: Annotated[list[str], typer.Argument(help="Models or ensembles of one task.", metavar="DIR...")],
    *,
    data: Annotated[list[Path], typer.Option(help="Pairs to learn on, labelled or not.", metavar="FILE")],
    out: OutFolder,
    dev: DevFiles = None,
    teacher: Annotated[
        Literal["mean", "label-model"], typer.Option(help="How the teachers' answers become soft targets.")
    ] = "mean",
    as_json: JsonFlag = False,
    settings: dict[str, Any],
    columns: dict[str, Any],
) -> None:
    """Train one student, which may be smaller, on the soft targets of several teachers."""
    require_extra("train", "Distillation", "torch", "transformers", "accelerate")
    student = TrainingSettings(**settings)
    from askwell.training.distillation import distill_pair_model

    with progress_bar() as progress:
        result = distill_pair_model(
            teachers,
            data=data,
            out=out,
            dev=dev or None,
            teacher=teacher,
            settings=student,
            columns=PairColumns(**columns),
            progress=progress,
            notify=remark,
        )
    print_model(result, as_json)
