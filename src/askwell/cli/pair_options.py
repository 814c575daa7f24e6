"""Flags that the pair commands share. They come from the fields of the dataclasses that hold them."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from askwell.datasets.pairs import PairColumns
from askwell.training.settings import TrainingSettings, flag

Command = Callable[..., None]

OutFolder = Annotated[Path, typer.Option(help="The new model's folder.", metavar="DIR")]
DevFiles = Annotated[
    list[Path] | None, typer.Option(help="Labelled pairs to choose and calibrate on.", metavar="FILE")
]


def with_flags(parameter: str, kind: Any, panel: str) -> Callable[[Command], Command]:
    """Give a command a flag for each field of `kind`. Its `parameter` gets a dict of those given."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            values = {option.name: _value(option, arguments.pop(option.name)) for option in fields(kind)}
            command(**arguments, **{parameter: {name: v for name, v in values.items() if v is not None}})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != parameter]
        everything = [*own, *(_parameter(option, panel) for option in fields(kind))]
        run.__signature__ = inspect.Signature(everything)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in everything}
        return run

    return decorate


with_columns = with_flags("columns", PairColumns, "Columns")
with_settings = with_flags("settings", TrainingSettings, "Training")


def parse_list(text: str, kind: Callable[[str], Any], name: str) -> tuple[Any, ...]:
    try:
        return tuple(kind(item) for item in text.split(","))
    except ValueError:
        raise typer.BadParameter(
            f"'{text}' is no list of numbers with commas between.", param_hint=name
        ) from None


def _parameter(option: Field[Any], panel: str) -> inspect.Parameter:
    kind: Any = str if get_origin(option.type) is tuple else option.type
    # A long list of choices reads better in the help text than in the column of types.
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    text = option.metadata["help"] + (f" One of: {', '.join(choices)}." if choices else "")
    details = typer.Option(
        flag(option.name),
        help=text + (f" Default: {option.default}." if option.default else ""),
        metavar="NAME" if choices else None,
        rich_help_panel=panel,
    )
    annotation = Annotated[kind | None, details]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _value(option: Field[Any], given: Any) -> Any:
    if given is not None and get_origin(option.type) is tuple:
        return parse_list(given, get_args(option.type)[0], flag(option.name))
    return given
