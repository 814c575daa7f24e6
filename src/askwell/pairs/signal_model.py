"""The pair model that filters and ranks answers by their signals."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from askwell.errors import ModelError
from askwell.files import write_text
from askwell.pairs.answer_parts import read_question
from askwell.pairs.context import Context, in_context
from askwell.pairs.decoding import rows_by_group
from askwell.pairs.models import LogitCalibration, Outputs, PairModel, Texts
from askwell.pairs.scorers import Filter, Ranker, Scale
from askwell.pairs.signals import FeatureExtractor, PairFeatures
from askwell.pairs.tasks import PairTask
from askwell.runtime.hub import read_settings
from askwell.runtime.network import Precision

SIGNALS_KIND, SCORERS_FILE = "pair-signals", "scorers.json"


@dataclass(frozen=True)
class Scorers:
    filter: Filter
    ranker: Ranker | None
    """Without one, as when the training pairs had no ranks, the filter's log-odds rank."""


@dataclass
class SignalModel(PairModel):
    extractor: FeatureExtractor
    task: PairTask
    scorers: Mapping[Context, Scorers]
    context: Context = "none"
    group_threshold: float = 0.5

    def run(self, pairs: Texts) -> Outputs:
        return self.run_on_features(self.extractor.extract(pairs), [question for question, _ in pairs])

    def count_cut(self, pairs: Texts) -> int:
        """An answer is searched whole for its best passage, so only a question can be cut."""
        questions = rows_by_group(question for question, _ in pairs)
        return sum(len(rows) for question, rows in questions.items() if read_question(question).is_cut)

    def run_on_features(self, features: Sequence[PairFeatures], questions: Sequence[str]) -> Outputs:
        """As `run`, for pairs whose features are already extracted. `questions` has each pair's question."""
        logits, scores = np.zeros(len(features)), np.zeros(len(features))
        for rows in rows_by_group(questions).values():
            # A single answer gets no context: compared only with itself, it would always look the best.
            context = self.context if len(rows) > 1 else "none"
            answers, scorers = in_context([features[row] for row in rows], context), self.scorers[context]
            logits[rows] = scorers.filter.logits(answers)
            scores[rows] = scorers.ranker.scores(answers) if scorers.ranker else logits[rows]
        return Outputs(LogitCalibration().apply(logits[:, None], self.task).probabilities, scores)


def save_scorers(folder: Path, scorers: Mapping[Context, Scorers]) -> None:
    stored = {context: asdict(both) for context, both in scorers.items()}
    write_text(
        folder / SCORERS_FILE, json.dumps(stored, default=lambda array: array.round(6).tolist()) + "\n"
    )


def load_signal_model(
    folder: Path, manifest: Mapping[str, Any], precision: Precision, context: Context | None
) -> SignalModel:
    stored = read_settings(folder / SCORERS_FILE)
    if context and stored and context not in stored:
        raise ModelError(
            f"{folder} was not trained with --context {context}. Choose from: {', '.join(stored)}."
        )
    context = context or manifest["context"]
    model = SignalModel(FeatureExtractor(precision), PairTask.from_json(manifest["task"]), {}, context)
    model.group_threshold = manifest["group_threshold"]
    try:
        model.scorers = {name: _scorers(**stored[name]) for name in ("none", context)}
        model.run([("a", "a"), ("a", "b"), ("b", "a")])  # fails if the weights do not fit the signals
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(
            f"{folder / SCORERS_FILE} is missing, damaged or from another version of Askwell. "
            "Restore the folder from a copy, or train it again."
        ) from error
    return model


def _scorers(filter: Mapping[str, Any], ranker: Mapping[str, Any] | None) -> Scorers:
    def scale(names: list[str], mean: list[float], spread: list[float]) -> Scale:
        return Scale(names, np.array(mean), np.array(spread))

    landmarks, weights = np.array(filter["landmarks"]), np.array(filter["weights"])
    return Scorers(
        Filter(scale(**filter["scale"]), landmarks, weights, filter["threshold"]),
        Ranker(scale(**ranker["scale"]), ranker["words"], np.array(ranker["weights"])) if ranker else None,
    )
