"""`askwell predict`"""

from collections import Counter
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any, Literal

import typer

from askwell.cli import output
from askwell.cli.pair_options import with_columns
from askwell.cli.pair_output import print_table
from askwell.datasets.pairs import PairColumns, read_pairs
from askwell.errors import InputError
from askwell.formats.tables import write_table
from askwell.pairs.context import Context
from askwell.pairs.decoding import Rule
from askwell.pairs.loading import load_pair_model
from askwell.pairs.models import texts_of
from askwell.pairs.predictions import check_mediqa, predict_pairs, prediction_rows, write_mediqa
from askwell.runtime.network import Precision

_TABLE_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")


@with_columns
def command(
    file: Annotated[Path, typer.Argument(help="Pairs, labelled or not.")],
    *,
    model: Annotated[
        str,
        typer.Option(help="A model's folder, a cross-encoder's Hub name, or rqe, qa or nli.", metavar="DIR"),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The .csv, .tsv, .json or .jsonl to write or replace.", metavar="FILE")
    ] = None,
    layout: Annotated[
        Literal["table", "mediqa"], typer.Option("--format", help="mediqa writes a MEDIQA 2019 submission.")
    ] = "table",
    groups: Annotated[
        bool, typer.Option("--groups", help="Decode the pairs that share a first text together.")
    ] = False,
    group_rule: Annotated[
        Rule | None, typer.Option(help="The paper's rules (the default), or the best one-to-one assignment.")
    ] = None,
    context: Annotated[
        Context | None,
        typer.Option(help="For qa and other signal models: also read the other answers, or their order too."),
    ] = None,
    precision: Annotated[Precision, typer.Option(help="int8 is faster, and slightly less exact.")] = "fp32",
    model_labels: Annotated[
        str | None,
        typer.Option(help="The meaning of a cross-encoder's outputs, in order, with commas between."),
    ] = None,
    as_json: output.JsonFlag = False,
    columns: dict[str, Any],
) -> None:
    """Label or rank pairs of texts."""
    _check_destination(file, out, layout)
    pairs = read_pairs(file, columns=PairColumns(**columns), notify=output.notice)
    labels = [label.strip() for label in model_labels.split(",")] if model_labels else None
    loaded = load_pair_model(model, precision=precision, labels=labels, context=context)
    if layout == "mediqa":
        check_mediqa(loaded.task)
    if cut := loaded.count_cut(texts_of(pairs)):
        output.notice(f"{cut:,} of {len(pairs):,} pairs are longer than the model reads, and are cut.")
    with output.progress_bar() as progress:
        rule = group_rule or ("paper" if groups else None)
        predictions = predict_pairs(loaded, pairs, groups=rule, progress=progress)
    rows = prediction_rows(predictions)
    if out is None:
        _show(rows, as_json)
        return
    if layout == "mediqa":
        write_mediqa(out, predictions, loaded.task)
    else:
        write_table(out, list(rows[0]), rows)
    counts = Counter(prediction.label for prediction in predictions)
    if as_json:
        output.print_json({"out": out, "pairs": len(pairs), "labels": counts, "cut": cut})
    else:
        shares = ", ".join(f"{counts[label]:,} '{label}'" for label in loaded.labels)
        print(output.printable(f"Wrote {len(pairs):,} predictions to {out}: {shares}"))


def _check_destination(file: Path, out: Path | None, layout: str) -> None:
    if out is None:
        if layout == "mediqa":
            raise typer.BadParameter("A submission is a file. Say which.", param_hint="--out")
    elif out.is_dir() or out.resolve() == file.resolve():
        raise InputError(f"{out} is a folder, or the file of pairs itself. Give another --out.")
    elif layout == "table" and out.suffix.lower() not in _TABLE_SUFFIXES:
        raise InputError(f"{out} cannot be written as a table. End its name in .csv, .tsv, .json or .jsonl.")


def _show(rows: list[dict[str, object]], as_json: bool) -> None:
    if as_json:
        output.print_json({"predictions": rows})
        return
    shown = [name for name in ("id", "label", "confidence", "rank", "first", "second") if name in rows[0]]
    print_table(shown, [[shorten(str(row[name]), 60, placeholder="…") for name in shown] for row in rows])
