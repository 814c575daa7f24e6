"""Runs every embedding on every task, going on from the cells that are already done."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import get_args

import numpy as np

from askwell.embeddings.combinations import combine
from askwell.embeddings.protocol import Vectors
from askwell.embeddings.specs import AVERAGE, split_spec
from askwell.errors import InputError, require_extra
from askwell.probing.cells import (
    Cell,
    Classifier,
    Outcome,
    digest,
    load_outcome,
    outcome_file,
    pair_features,
    plan_digest,
    run_cell,
    save_outcome,
)
from askwell.probing.parts import Encoded, Source, open_part
from askwell.probing.report import ProbeReport
from askwell.probing.scoring import TaskRun, build_report
from askwell.probing.splits import ScoringPlan, plan_task
from askwell.probing.tasks import ProbeTask, load_task
from askwell.progress import Progress, silent
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.executor import map_lazily, open_executor


def probe(
    tasks: Iterable[ProbeTask | str | Path],
    embeddings: Iterable[str | Path],
    *,
    named: Mapping[str, Source] | None = None,
    folds: int = 10,
    classifier: Classifier = "logistic",
    search: int = 0,
    workers: int | None = 1,
    cluster: str | None = None,
    progress: Progress = silent,
) -> ProbeReport:
    """Score embeddings on tasks with SentEval's protocol, and compare combinations with their parts.

    Results are cached, so a repeated or interrupted run fits only the classifiers that are missing.

    Args:
        tasks: Results of `load_task`, or the names and paths that it takes.
        embeddings: Specs, as `load_embedding` takes them.
        named: Names that a spec may use as parts. Each stands for another spec, an object with `encode`,
            or a `SentEvalBatcher`.
        folds: The number of cross-validation folds, for tasks without a fixed dev and test split.
        classifier: "logistic" for logistic regression, or "adam" for a linear layer trained with Adam.
        search: Also try every concatenation of up to this many parts. 0 for no search.
        workers: The number of processes, or None for one per CPU.
        cluster: The address of a Dask scheduler, to use instead of local processes.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The accuracies with their intervals, the comparisons and a recommendation.

    Raises:
        InputError: A task or a spec is invalid, or a task has too few samples for the folds.
        MissingExtraError: The extra "probe" is not installed.

    Example:
        >>> report = askwell.probe(["intents.csv"], ["random", "glove.txt"], folds=5)
        >>> [result.embedding for result in report.results]
        ['random', 'glove.txt']
    """
    require_extra("probe", "Probing", "sklearn", "scipy")
    if classifier not in get_args(Classifier):
        raise InputError(f"There is no classifier '{classifier}'. Choose logistic or adam.")
    if isinstance(tasks, str) or isinstance(embeddings, str):
        raise InputError("Tasks and embeddings come in lists. Write probe([task], [embedding]).")
    asked = list(dict.fromkeys(map(str, embeddings)))
    loaded = _load_tasks(tasks)
    if not asked or not loaded:
        raise InputError("There is nothing to probe. Give at least one task and one embedding.")
    recipes = _recipes(asked, search)
    # Validate every task and embedding before the slow work starts.
    plans = [plan_task(task, folds) for task in loaded]
    singles = [name for name, recipe in recipes.items() if recipe == [name]]
    parts = {name: open_part(name, (named or {}).get(name, name)) for name in singles}

    workers = min(usable_cpus(), len(recipes)) if workers is None else workers
    runs = []
    with open_executor(workers, cluster) as executor:
        for task, plan in zip(loaded, plans, strict=True):
            encoded = {name: part.encode(task, progress) for name, part in parts.items()}
            column = _Column(task, plan, classifier, recipes, encoded)
            runs.append(column.run(executor, 2 * workers, progress))
    return build_report(runs, recipes, asked, classifier=classifier, folds=folds, search=bool(search))


def _load_tasks(sources: Iterable[ProbeTask | str | Path]) -> list[ProbeTask]:
    tasks: dict[str, ProbeTask] = {}
    for source in sources:
        task = source if isinstance(source, ProbeTask) else load_task(source)
        if tasks.setdefault(task.name, task) != task:
            raise InputError(f"Two tasks are called '{task.name}'. Rename the file or folder of one.")
    return list(tasks.values())


def _recipes(asked: Sequence[str], search: int) -> dict[str, list[str]]:
    """The parts of every embedding to run: the singles first, which combinations are compared with."""
    wanted = {spec: split_spec(spec) for spec in asked}
    singles = list(dict.fromkeys(part for parts in wanted.values() for part in parts))
    if search and (search < 2 or len(singles) < 2):
        raise InputError("A search combines two parts or more. Give several embeddings, and a size from 2.")
    recipes = {name: [name] for name in singles} | wanted
    known = [sorted(parts) for spec, parts in wanted.items() if not spec.startswith(AVERAGE)]
    for size in range(2, min(search, len(singles)) + 1):
        found = [list(parts) for parts in combinations(singles, size) if sorted(parts) not in known]
        recipes |= {"+".join(parts): parts for parts in found}
    return recipes


@dataclass(frozen=True)
class _Column:
    """All embeddings on one task."""

    task: ProbeTask
    plan: ScoringPlan
    classifier: Classifier
    recipes: Mapping[str, Sequence[str]]
    encoded: Mapping[str, Encoded]

    def run(self, executor: Executor, ahead: int, progress: Progress) -> TaskRun:
        digests = {name: digest(each.vectors) for name, each in self.encoded.items()}
        setting = (plan_digest(self.plan), digest(self._labelled()), self.classifier)
        files = {
            name: outcome_file(*setting, name.startswith(AVERAGE), *(digests[part] for part in parts))
            for name, parts in self.recipes.items()
        }
        outcomes: dict[str, Outcome] = {
            name: outcome for name, file in files.items() if (outcome := load_outcome(file))
        }
        missing = [name for name in files if name not in outcomes]
        step = f"{self.task.name}: fitting"
        progress(step, len(outcomes), len(files))
        for name, outcome in zip(
            missing, map_lazily(executor, run_cell, self._cells(missing), ahead), strict=True
        ):
            save_outcome(files[name], outcome)
            outcomes[name] = outcome
            progress(step, len(outcomes), len(files))

        notices = [f"{self.task.name}: {notice}" for notice in (*self.task.notices, *self.plan.notices)]
        for name, each in self.encoded.items():
            notices += [
                f"{self.task.name}, {name}: {what}: {count:,}." for what, count in each.notices.items()
            ]
        widths = {name: self._join(name, rows=slice(1)).shape[1] for name in self.recipes}
        seconds = {name: each.seconds_per_text for name, each in self.encoded.items()}
        return TaskRun(self.task.name, self.plan, outcomes, widths, seconds, notices)

    def _cells(self, names: Sequence[str]) -> Iterator[Cell]:
        for name in names:
            vectors = self._join(name, rows=slice(None))
            if len(self.task.examples[0].texts) == 2:
                vectors = pair_features(*np.split(vectors, 2))
            yield Cell(vectors[self._labelled()], self.plan, self.classifier)

    def _join(self, name: str, rows: slice) -> Vectors:
        blocks = [self.encoded[part].vectors[rows] for part in self.recipes[name]]
        return combine(blocks, average=name.startswith(AVERAGE))

    def _labelled(self) -> np.ndarray:
        return np.array([example.label is not None for example in self.task.examples])
