"""The order of batches, and the learning rate along it, as in MT-DNN (Liu et al. 2019)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from askwell.training.objectives import Unit
from askwell.training.settings import TrainingSettings

_WARM_UP = 0.1


@dataclass(frozen=True)
class Batch:
    task: int
    units: list[Unit]


def plan_epoch(tasks: Sequence[Sequence[Unit]], settings: TrainingSettings, epoch: int) -> list[Batch]:
    """Every task's batches, shuffled together. A batch holds one task; the first task is the main one."""
    rng = random.Random(f"{settings.seed} {epoch}")
    main, *others = (
        _batches(task, rng.sample(units, len(units)), settings.batch_size) for task, units in enumerate(tasks)
    )
    extra = [batch for batches in others for batch in batches]
    if settings.mix_ratio is not None:
        extra = rng.sample(extra, min(len(extra), int(settings.mix_ratio * len(main))))
    return rng.sample(main + extra, len(main) + len(extra))


def rate_factor(step: int, steps: int) -> float:
    """The learning rate's multiplier: linear warm-up for a tenth of the steps, then linear decay.

    `step` counts from 0.
    """
    warm_up_steps = max(1, round(_WARM_UP * steps))
    return min((step + 1) / warm_up_steps, (steps - step) / (steps - warm_up_steps + 1))


def _batches(task: int, units: Sequence[Unit], size: int) -> list[Batch]:
    batches: list[Batch] = []
    room = 0
    for unit in units:
        if room <= 0:
            batches.append(Batch(task, []))
            room = size
        batches[-1].units.append(unit)
        room -= len(unit)
    return batches
