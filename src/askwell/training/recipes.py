"""Recipes: an experiment as a TOML file of steps that train, ensemble and distil."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from string import Template
from typing import Any, Literal

from askwell.datasets.pairs import PairColumns
from askwell.errors import InputError
from askwell.formats.textfile import read_text
from askwell.pairs.decoding import Rule
from askwell.pairs.ensembles import Method
from askwell.training.settings import TrainingSettings, check_options

_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)
LISTS = ("train", "dev", "test", "exclude", "also", "ensemble", "distill")


@dataclass(frozen=True, kw_only=True)
class StepPlan:
    """What a step does, besides its training settings and columns."""

    name: str = ""
    """Its folder within the recipe's. Later steps refer to it as "@name"."""
    train: tuple[str, ...] = ()
    dev: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    test_limit: int | None = field(default=None, metadata={"least": 1})
    exclude: tuple[str, ...] = ()
    """Training and dev pairs whose first text is in these files, or nearly so, are left out."""
    also: tuple[str, ...] = ()
    ensemble: tuple[str, ...] = ()
    method: Method = "mean"
    distill: tuple[str, ...] = ()
    teacher: Literal["mean", "label-model"] = "mean"
    groups: tuple[Rule, ...] = ()
    """The rules of group decoding to report on the test pairs, beside the score without any."""
    paper: str = ""
    """The published figure, to print beside the measured one."""

    def __post_init__(self) -> None:
        check_options(self)


@dataclass(frozen=True)
class Step:
    plan: StepPlan
    settings: TrainingSettings
    columns: PairColumns
    folder: Path
    needs: frozenset[str]
    """The names of the earlier steps whose models it uses."""


def read_recipe(
    path: str | Path, out: str | Path | None = None, overrides: Mapping[str, Any] = {}
) -> list[Step]:
    """The steps of a recipe, checked. `overrides` replace their keys in every step.

    Top-level keys are the defaults of each `[[step]]`. A recipe without steps is itself the one step.
    """
    try:
        recipe = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct it there.") from error
    variables, tables, own_out = (
        recipe.pop("variables", {}),
        recipe.pop("step", None),
        recipe.pop("out", None),
    )
    is_list = isinstance(tables, list) and all(isinstance(table, dict) for table in tables)
    if not isinstance(variables, dict) or not (is_list or tables is None):
        raise InputError(f"{path} is no recipe. Write the headings as [variables] and [[step]].")
    if out is None and not isinstance(own_out, str):
        raise InputError(f'{path} does not say where its models go. Add out = "FOLDER", or give --out.')
    steps: dict[str, Step] = {}
    for number, table in enumerate(tables or [{}], 1):
        try:
            folder = Path(out or _expand(own_out, variables)).absolute()
            keys = {
                key: _expand(value, variables)
                for key, value in {**recipe, **table}.items()
                if key not in overrides
            }
            step = _step(keys | dict(overrides), folder, steps, needs_name=bool(tables))
        except InputError as error:
            raise InputError(f"{path}{f', step {number}' if tables else ''}: {error}") from error
        steps[step.plan.name] = step
    return list(steps.values())


def _expand(value: Any, variables: Mapping[str, Any]) -> Any:
    """Fill in each ${NAME} from the environment, or else from the recipe's [variables]."""
    if isinstance(value, list):
        return tuple(_expand(item, variables) for item in value)
    if not isinstance(value, str):
        return value
    known = {**variables, **os.environ}
    if missing := [name for name in Template(value).get_identifiers() if name not in known]:
        raise InputError(f"It uses ${{{missing[0]}}}. Set that environment variable.")
    return Template(value).safe_substitute(known)


def _step(keys: dict[str, Any], out: Path, earlier: Mapping[str, Step], needs_name: bool) -> Step:
    needs = set()

    def resolve(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(resolve, value))
        if not (isinstance(value, str) and value.startswith("@")):
            return value
        if (name := value[1:].split("/")[0]) not in earlier:
            raise InputError(f"'{value}' names no earlier step. Correct it, or move that step up.")
        needs.add(name)
        return str(out / value[1:])

    keys = {
        k: resolve((v,) if k in (*LISTS, "groups") and isinstance(v, str) else v) for k, v in keys.items()
    }
    kinds = (StepPlan, TrainingSettings, PairColumns)
    known = [option.name for kind in kinds for option in fields(kind)]
    for key in keys.keys() - known:
        close = get_close_matches(key, known, 1)
        raise InputError(
            f"There is no key '{key}'. " + (f"Did you mean '{close[0]}'?" if close else "Remove it.")
        )
    plan, settings, columns = (
        {f.name: keys[f.name] for f in fields(kind) if f.name in keys} for kind in kinds
    )
    step = Step(
        StepPlan(**plan),
        TrainingSettings(**settings),
        PairColumns(**columns),
        out / str(keys.get("name", "")),
        frozenset(needs),
    )
    check_options(step.columns)
    if needs_name and (not _NAME.fullmatch(step.plan.name) or step.plan.name in earlier):
        raise InputError(
            f"The name '{step.plan.name}' will not do. Give each step its own, such as bert-linear."
        )
    if not (step.plan.train or step.plan.ensemble):
        raise InputError('It has no pairs to learn from. Add train = "FILE".')
    if step.plan.ensemble and step.plan.distill:
        raise InputError("It has both ensemble and distill. Make them two steps.")
    return step
