"""From a name or a folder to a pair model. The kind in a folder's manifest decides how it is loaded."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from askwell.errors import ModelError
from askwell.files import BUILT_IN_FOLDER
from askwell.pairs.context import Context
from askwell.pairs.ensembles import Ensemble
from askwell.pairs.models import InferenceNetwork, LogitCalibration, PairModel, Preparation, SingleModel
from askwell.pairs.question_entailment import QuestionNetwork
from askwell.pairs.signal_model import SIGNALS_KIND, load_signal_model
from askwell.pairs.tasks import PairTask, task_of_model
from askwell.runtime.encoders import CrossEncoder
from askwell.runtime.hub import DEFAULT_JUDGE, DEFAULT_NLI, read_settings
from askwell.runtime.kinds import SAN_KIND, WORDS_KIND, torch_loader
from askwell.runtime.manifest import MANIFEST, read_manifest
from askwell.runtime.network import Precision

STOCK_MODELS = {"nli": DEFAULT_NLI, "qa": DEFAULT_JUDGE}
ENCODER_KIND, ENSEMBLE_KIND = "pair-encoder", "pair-ensemble"
QUESTIONS_KIND = "pair-questions"
ABBREVIATIONS_FILE = "abbreviations.json"
BUILT_IN_NAMES = ("rqe", "qa", "nli")

Manifest = Mapping[str, Any]


def load_pair_model(
    name: str | Path,
    *,
    precision: Precision = "fp32",
    labels: Sequence[str] | None = None,
    context: Context | None = None,
) -> PairModel:
    """Load a model that classifies or scores pairs of texts.

    Args:
        name: A folder that Askwell wrote, a built-in model ("rqe", "qa" or "nli"), or the name or folder
            of a Hugging Face cross-encoder.
        precision: "fp32", or "int8" for faster inference with slightly different scores.
        labels: The names of a cross-encoder's outputs, in order, where its own do not say what they mean.
        context: What a model over signals, such as "qa", uses besides the pair: "none", the question's
            other "answers", or their "order" too. By default, the model's own choice.

    Returns:
        The model.

    Raises:
        ModelError: The model is missing or damaged, or `labels` or `context` does not apply to it.
        MissingExtraError: The model needs torch, and the extra "train" is not installed.

    Example:
        >>> askwell.load_pair_model("nli").labels
        ('entailment', 'neutral', 'contradiction')
    """
    folder = model_folder(name)
    if context and not ((folder / MANIFEST).is_file() and read_manifest(folder)["kind"] == SIGNALS_KIND):
        raise ModelError(f"'{name}' is no model over signals, such as qa. Drop --context.")
    if not (folder / MANIFEST).is_file():
        return _cross_encoder(name, precision, labels)
    if labels:
        raise ModelError(f"{folder} names its own labels. Drop --model-labels.")
    manifest = read_pair_manifest(folder)
    try:
        if manifest["kind"] == ENSEMBLE_KIND:
            return _ensemble(folder, manifest, precision)
        if manifest["kind"] == SIGNALS_KIND:
            return load_signal_model(folder, manifest, precision, context)
        return _single_model(folder, manifest, precision)
    except (KeyError, TypeError) as error:
        raise ModelError(f"{folder / MANIFEST} is damaged. Restore the folder from a copy.") from error


def model_folder(name: str | Path) -> Path:
    """A model of the user's own wins over the built-in of the same name."""
    is_built_in = name in BUILT_IN_NAMES and not (Path(name) / MANIFEST).is_file()
    return BUILT_IN_FOLDER / name if is_built_in else Path(name)


def read_pair_manifest(folder: str | Path) -> dict[str, Any]:
    return read_manifest(model_folder(folder), *_NETWORKS, ENSEMBLE_KIND, SIGNALS_KIND)


def _torch_network(folder: Path, manifest: Manifest, precision: Precision) -> InferenceNetwork:
    network: InferenceNetwork = torch_loader(manifest["kind"], f"The model in {folder}")(folder, manifest)
    return network


_NETWORKS: dict[str, Callable[[Path, Manifest, Precision], InferenceNetwork]] = {
    ENCODER_KIND: lambda folder, manifest, precision: CrossEncoder(folder, precision, manifest["max_tokens"]),
    QUESTIONS_KIND: lambda folder, manifest, precision: QuestionNetwork(folder, precision),
    SAN_KIND: _torch_network,
    WORDS_KIND: _torch_network,
}


def _single_model(folder: Path, manifest: Manifest, precision: Precision) -> PairModel:
    abbreviations = read_settings(folder / ABBREVIATIONS_FILE)
    if manifest["abbreviations"] and not abbreviations:
        raise ModelError(f"{folder} has lost its {ABBREVIATIONS_FILE}. Restore the folder from a copy.")
    return SingleModel(
        _NETWORKS[manifest["kind"]](folder, manifest, precision),
        PairTask.from_json(manifest["task"]),
        LogitCalibration(**manifest["calibration"]),
        Preparation(abbreviations, manifest["second_first"]),
        manifest["group_threshold"],
    )


def _ensemble(folder: Path, manifest: Manifest, precision: Precision) -> PairModel:
    return Ensemble(
        [load_pair_model(folder / member["folder"], precision=precision) for member in manifest["members"]],
        PairTask.from_json(manifest["task"]),
        manifest["method"],
        [member["regression"] for member in manifest["members"]],
        LogitCalibration(**manifest["calibration"]) if manifest["calibration"] else None,
        manifest["group_threshold"],
    )


def _cross_encoder(name: str | Path, precision: Precision, labels: Sequence[str] | None) -> PairModel:
    network = CrossEncoder(name, precision)
    if labels and len(labels) != len(network.labels):
        raise ModelError(f"'{name}' has {len(network.labels)} outputs. Give as many --model-labels.")
    labels = labels or network.labels
    if len(labels) == 1:
        return SingleModel(network, PairTask("graded", ("0", "1")))
    if (task := task_of_model(labels)) is None:
        raise ModelError(
            f"'{name}' calls its outputs {', '.join(labels)}. Say what they mean, in order, "
            "as in --model-labels contradiction,entailment,neutral."
        )
    return SingleModel(network, task, order=task.order_of(labels))
