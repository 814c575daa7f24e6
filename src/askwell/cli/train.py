"""`askwell train`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from askwell.cli import output
from askwell.cli.pair_options import DevFiles, parse_list, with_columns, with_settings
from askwell.cli.pair_output import print_model, print_table, remark
from askwell.datasets.pairs import PairColumns
from askwell.errors import require_extra
from askwell.training.settings import TrainingSettings

_POOL = "Pools"


@with_columns
@with_settings
def command(
    files: Annotated[list[Path], typer.Argument(help="Labelled pairs, or one recipe.", metavar="TRAIN...")],
    *,
    out: Annotated[Path | None, typer.Option(help="The new model's folder.", metavar="DIR")] = None,
    dev: DevFiles = None,
    also: Annotated[
        list[Path] | None, typer.Option(help="Another task to learn, with a head of its own.", metavar="FILE")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Report on the data, and train nothing.")] = False,
    members: Annotated[
        int | None, typer.Option(help="Train an ensemble of so many seeds.", rich_help_panel=_POOL)
    ] = None,
    dropouts: Annotated[
        str | None, typer.Option(help="The members' dropouts, such as 0.1,0.3,0.5.", rich_help_panel=_POOL)
    ] = None,
    workers: Annotated[
        int, typer.Option(help="Processes for the members or a recipe's steps.", rich_help_panel=_POOL)
    ] = 1,
    cluster: Annotated[
        str | None, typer.Option(help="A Dask scheduler's address, or 'local'.", rich_help_panel=_POOL)
    ] = None,
    as_json: output.JsonFlag = False,
    settings: dict[str, Any],
    columns: dict[str, Any],
) -> None:
    """Train a sentence-pair model on labelled pairs, or run a recipe. Run it again to resume after a kill."""
    require_extra("train", "Training", "torch", "transformers", "accelerate")
    is_pool = members is not None or dropouts is not None
    if any(file.suffix == ".toml" for file in files):
        if len(files) > 1 or is_pool or check:
            raise typer.BadParameter(
                "Give one recipe, without other files, --members, --dropouts or --check."
            )
        lists = {name: tuple(map(str, paths)) for name, paths in (("dev", dev), ("also", also)) if paths}
        _run_recipe(files[0], out, settings | columns | lists, workers, cluster, as_json)
        return
    if not is_pool and (workers != 1 or cluster):
        raise typer.BadParameter("--workers and --cluster need a recipe, --members or --dropouts.")
    if out is None and not check:
        raise typer.BadParameter("Say where the model goes.", param_hint="--out")
    rates = parse_list(dropouts, float, "--dropouts") if dropouts else ()
    options: dict[str, Any] = {"dev": dev or None, "also": also or (), "notify": remark}
    options |= {"settings": TrainingSettings(**settings), "columns": PairColumns(**columns)}
    from askwell.training.pair_training import check_pairs, train_pair_model
    from askwell.training.pool import train_pair_pool

    if check or out is None:
        reports = check_pairs(files, **options)
        if as_json:
            output.print_json({"data": reports})
        else:
            print(output.printable("\n".join(line for report in reports for line in report.lines())))
        return
    with output.progress_bar() as progress:
        options |= {"out": out, "progress": progress}
        result = (
            train_pair_pool(
                files, members=members, dropouts=rates, workers=workers, cluster=cluster, **options
            )
            if is_pool
            else train_pair_model(files, **options)
        )
    print_model(result, as_json)


def _run_recipe(
    recipe: Path,
    out: Path | None,
    overrides: dict[str, Any],
    workers: int,
    cluster: str | None,
    as_json: bool,
) -> None:
    from askwell.training.experiments import NO_RULE, run_recipe

    with output.progress_bar() as progress:
        results = run_recipe(
            recipe,
            out=out,
            overrides=overrides,
            workers=workers,
            cluster=cluster,
            progress=progress,
            notify=remark,
        )
    if as_json:
        output.print_json({"steps": results})
        return
    rows = []
    for result in results:
        row = {"Step": result.name or result.folder.name}
        for place, figures in {"dev": result.dev, **result.test}.items():
            title, scores = "test" if place == NO_RULE else place, figures["scores"] if figures else {}
            for name, score in (("accuracy", ""), ("spearman_official", " official rho")):
                if name in scores:
                    row[(title if title in ("dev", "test") else f"test, {title} rule") + score] = (
                        f"{scores[name]:.3f}"
                    )
        rows.append(row | ({"published": result.paper} if result.paper else {}))
    header = sorted(dict.fromkeys(title for row in rows for title in row), key="published".__eq__)
    output.out.print("Accuracy of each step:")
    print_table(header, [[row.get(title, "") for title in header] for row in rows])
