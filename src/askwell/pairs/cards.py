"""The model card of a pair model: what it is, what it learnt from and how well it does."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askwell.files import write_text
from askwell.metrics.calibration import calibration_error
from askwell.metrics.intervals import Interval
from askwell.pairs.evaluation import score_predictions
from askwell.pairs.models import Outputs
from askwell.pairs.predictions import decide
from askwell.pairs.tasks import PairTask
from askwell.records import Pair

CARD, CURVE = "README.md", "learning-curve.svg"

_WIDTH, _HEIGHT, _MARGIN = 520, 260, 40


@dataclass(frozen=True)
class Epoch:
    number: int
    train_loss: float
    dev: dict[str, float]
    """The dev set's scores, and under "loss" the log loss of its calibrated probabilities."""


@dataclass(frozen=True)
class DevFigures:
    pairs: int
    scores: dict[str, float]
    intervals: dict[str, Interval]
    majority_baseline: float
    calibration_error: float

    @classmethod
    def measure(cls, outputs: Outputs, dev: Sequence[Pair], task: PairTask) -> "DevFigures":
        result = score_predictions(decide(outputs, dev, task), dev, task, intervals=True)
        error = calibration_error(outputs.probabilities, task.classes(dev))
        return cls(len(dev), result.scores(), result.intervals, result.majority_baseline, error)


def write_card(
    folder: Path,
    task: PairTask,
    facts: Mapping[str, object],
    figures: DevFigures | None,
    data: Sequence[str] = (),
    epochs: Sequence[Epoch] = (),
) -> None:
    parts = [
        "# A sentence-pair model",
        f"Made with Askwell. Labels: {_escape(', '.join(task.labels))}. In this folder, run:",
        "```\naskwell predict PAIRS.csv --model . --out predictions.csv\n```",
        "It has been checked on no data but what is named below. It gives no medical advice.",
        "## Model",
        _table(["Setting", "Value"], facts.items()),
    ]
    if data:
        parts += ["## Data", "\n".join(f"- {_escape(line)}" for line in data)]
    if figures:
        parts += ["## Figures", *_figures(figures)]
    if epochs:
        write_text(folder / CURVE, _curve(epochs))
        rows = [
            [e.number, *(f"{v:.3f}" for v in (e.train_loss, e.dev["loss"], e.dev["accuracy"]))]
            for e in epochs
        ]
        header = ["Epoch", "Training loss", "Dev loss", "Dev accuracy"]
        parts += ["## Learning curve", f"![Loss and accuracy by epoch]({CURVE})", _table(header, rows)]
    write_text(folder / CARD, "\n\n".join(parts) + "\n")


def _figures(figures: DevFigures) -> list[str]:
    rows = [
        [name, f"{value:.3f}", f"{figures.intervals[name].low:.3f} to {figures.intervals[name].high:.3f}"]
        for name, value in figures.scores.items()
    ]
    rows.append(["accuracy of the majority label", f"{figures.majority_baseline:.3f}", ""])
    rows.append(["expected calibration error", f"{figures.calibration_error:.3f}", ""])
    return [
        f"On the {figures.pairs:,} dev pairs. They also tuned the model, so expect less on new data.",
        _table(["Score", "Value", "95% interval"], rows),
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_escape(str(cell)) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escape(text: str) -> str:
    """Escape `text`, so that labels and file names are not rendered as Markdown or HTML."""
    return re.sub(r"[\\`*<>\[\]|]", r"\\\g<0>", " ".join(text.split()))


def _curve(epochs: Sequence[Epoch]) -> str:
    lines = {
        "training loss": ("#0072b2", [epoch.train_loss for epoch in epochs]),
        "dev loss": ("#d55e00", [epoch.dev["loss"] for epoch in epochs]),
        "dev accuracy": ("#009e73", [epoch.dev["accuracy"] for epoch in epochs]),
    }
    top = max(1.0, *(value for _, values in lines.values() for value in values))
    left, right, high, low = _MARGIN, _WIDTH - _MARGIN, _MARGIN, _HEIGHT - _MARGIN
    xs = [left + (right - left) * place / max(len(epochs) - 1, 1) for place in range(len(epochs))]
    shapes = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>',
        f'<path d="M{left} {high}V{low}H{right}" fill="none" stroke="gray"/>',
        f'<text x="8" y="{high}">{top:.1f}</text><text x="8" y="{low}">0</text>',
        f'<text x="{left}" y="{low + 20}">epoch 1</text>',
        f'<text x="{right}" y="{low + 20}">{len(epochs)}</text>',
    ]
    for place, (name, (colour, values)) in enumerate(lines.items()):
        points = [(round(x), round(low - (low - high) * v / top)) for x, v in zip(xs, values, strict=True)]
        path = " ".join(f"{x},{y}" for x, y in points)
        shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        shapes += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points]
        shapes.append(f'<text x="{left + 130 * place}" y="20" fill="{colour}">{name}</text>')
    size = f'width="{_WIDTH}" height="{_HEIGHT}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])
