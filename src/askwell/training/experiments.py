"""Runs the steps of a recipe. Each finished step is kept, so a recipe that was stopped goes on from there."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from askwell.datasets.pairs import read_pairs
from askwell.errors import InputError
from askwell.files import require_vacant, write_text
from askwell.formats.tables import write_table
from askwell.notices import Notify, ignore_notice, log_notice
from askwell.pairs.combining import ensemble_pair_models
from askwell.pairs.evaluation import score_predictions
from askwell.pairs.loading import load_pair_model, read_pair_manifest
from askwell.pairs.predictions import decide, prediction_rows, run_model
from askwell.pairs.splits import subset, without_first_texts
from askwell.progress import Progress, silent
from askwell.records import Pair
from askwell.runtime.executor import open_executor
from askwell.runtime.fingerprints import file_hash
from askwell.runtime.hub import read_settings
from askwell.training.distillation import distill_pair_model
from askwell.training.loop import require_one_process
from askwell.training.pair_data import source_name
from askwell.training.pair_training import train_pair_model
from askwell.training.recipes import LISTS, Step, StepPlan, read_recipe

NO_RULE = "pair by pair"


@dataclass(frozen=True)
class StepResult:
    name: str
    folder: Path
    paper: str
    dev: dict[str, Any] | None
    """As in the model's manifest."""
    test: dict[str, dict[str, Any]]
    """Scores, intervals and the majority baseline: under `NO_RULE`, and under each rule of group decoding."""


def run_recipe(
    path: str | Path,
    *,
    out: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    workers: int | None = 1,
    cluster: str | None = None,
    progress: Progress = silent,
    notify: Notify = log_notice,
) -> list[StepResult]:
    """Run every step that is not yet done. Steps that need no other's model run side by side on `workers`."""
    steps = read_recipe(path, out, overrides or {})
    require_one_process("A recipe")
    keys: dict[str, str] = {}
    for step in steps:
        keys[step.plan.name] = _key(step, keys)
        _check_folder(step, keys[step.plan.name])
    # Other processes cannot report to this one's display.
    listeners = (progress, notify) if workers == 1 and not cluster else (silent, ignore_notice)
    results: dict[str, StepResult] = {}
    waiting = list(steps)
    running: set[Future[StepResult]] = set()
    with open_executor(workers, cluster) as executor:
        while waiting or running:
            progress("Steps", len(results), len(steps))
            if ready := next((step for step in waiting if step.needs <= results.keys()), None):
                waiting.remove(ready)
                running.add(
                    executor.submit(_run_step, _for_any_worker(ready), keys[ready.plan.name], *listeners)
                )
            done, running = wait(running, 0 if ready else None, FIRST_COMPLETED)
            results |= {job.result().name: job.result() for job in done}
    return [results[step.plan.name] for step in steps]


def predictions_file(folder: Path) -> Path:
    """Where a step's predictions for its test pairs go, made pair by pair."""
    return folder.with_name(f"{folder.name}.test.csv")


def _record_file(step: Step) -> Path:
    return step.folder.with_name(f"{step.folder.name}.step.json")


def _key(step: Step, earlier: Mapping[str, str]) -> str:
    """A hash of what a step's result depends on: its settings, its data and the steps it needs."""
    plan = step.plan
    files = [
        file_hash(Path(name)) for name in (*plan.train, *plan.dev, *plan.test, *plan.exclude, *plan.also)
    ]
    files += [earlier[name] for name in sorted(step.needs)]
    files += [step.settings.context] if step.settings.architecture == "signals" else []
    what = (
        replace(plan, paper="", train=(), dev=(), test=(), exclude=(), also=()),
        replace(step.settings, cache=None),
    )
    text = ascii((what, step.columns, files)).replace(str(step.folder.parent), "")  # the folder may move
    # Stored keys spell the class as "Plan". With another spelling, no finished step would match.
    text = text.replace(StepPlan.__name__, "Plan", 1)
    return hashlib.sha256(text.encode()).hexdigest()


def _check_folder(step: Step, key: str) -> None:
    """Stop if the step's folder holds anything but this very step's model."""
    record = read_settings(_record_file(step))
    if not record:
        require_vacant(step.folder)
    elif step.folder.exists() and record["key"] != key:
        raise InputError(
            f"{step.folder} was made with other settings or data. Remove it, or give another --out."
        )


def _for_any_worker(step: Step) -> Step:
    def absolute(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(str(Path(name).absolute()) if Path(name).exists() else name for name in names)

    lists: dict[str, Any] = {key: absolute(getattr(step.plan, key)) for key in LISTS}
    return replace(step, plan=replace(step.plan, **lists), settings=step.settings.with_absolute_paths())


def _run_step(step: Step, key: str, progress: Progress, notify: Notify) -> StepResult:
    plan, file = step.plan, _record_file(step)
    if not (step.folder.exists() and any(step.folder.iterdir())):
        notify(f"Step {plan.name or step.folder.name}")
        write_text(file, json.dumps({"key": key}))
        _make_model(step, progress, notify)
    else:
        notify(f"{step.folder} is finished already.")
    if "test" not in (record := read_settings(file)):
        record["test"] = _test(step, progress, notify) if plan.test else {}
        write_text(file, json.dumps(record, indent=2))
    return StepResult(
        plan.name, step.folder, plan.paper, read_pair_manifest(step.folder)["dev"], record["test"]
    )


def _make_model(step: Step, progress: Progress, notify: Notify) -> None:
    plan = step.plan
    shared: dict[str, Any] = {"out": step.folder, "progress": progress, "notify": notify}
    shared["dev"] = _read(plan.dev, step, notify) if plan.dev else None
    if plan.ensemble:
        ensemble_pair_models(plan.ensemble, method=plan.method, **shared)
    elif plan.distill:
        distill_pair_model(
            plan.distill,
            data=_read(plan.train, step, notify),
            teacher=plan.teacher,
            settings=step.settings,
            **shared,
        )
    else:
        train_pair_model(_read(plan.train, step, notify), also=plan.also, settings=step.settings, **shared)


def _read(files: Sequence[str], step: Step, notify: Notify) -> list[Pair]:
    pairs = read_pairs(files, columns=step.columns, notify=notify)
    if not step.plan.exclude:
        return pairs
    kept = without_first_texts(pairs, read_pairs(step.plan.exclude, columns=step.columns, notify=notify))
    notify(f"Left out {len(pairs) - len(kept):,} pairs of {source_name(pairs)} that `exclude` covers.")
    return kept


def _test(step: Step, progress: Progress, notify: Notify) -> dict[str, dict[str, Any]]:
    model = load_pair_model(step.folder)
    pairs = subset(read_pairs(step.plan.test, columns=step.columns, notify=notify), step.plan.test_limit)
    outputs = run_model(model, pairs, progress)
    rows = prediction_rows(decide(outputs, pairs, model.task))
    write_table(predictions_file(step.folder), list(rows[0]), rows)
    figures = {}
    for rule in (None, *step.plan.groups):
        predictions = decide(outputs, pairs, model.task, rule, model.group_threshold)
        result = score_predictions(predictions, pairs, model.task, intervals=True)
        figures[rule or NO_RULE] = {
            "pairs": result.pairs,
            "scores": result.scores(),
            "intervals": {name: asdict(interval) for name, interval in result.intervals.items()},
            "majority_baseline": result.majority_baseline,
        }
    return figures
