"""What sentence-transformers saves around a transformer: prompts, token limits, pooling and dense layers.

A setting that changes a model's output is followed, or refused by its name.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from askwell.errors import ModelError
from askwell.runtime.hub import read_settings

Vector = NDArray[np.float32]
Role = Literal["query", "document"]
ModelType = Literal["SentenceTransformer", "CrossEncoder"]

# In the order in which sentence-transformers joins them.
POOLINGS: dict[str, Callable[[Vector], Any]] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / len(states) ** 0.5,
    "lasttoken": lambda states: states[-1],
}
_OLD_POOLING_NAMES = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean"}

# Settings by their dotted names, each with the values that Askwell runs. Any other must be unset.
_ANY = object()
_TRANSFORMER_SETTINGS: dict[str, Any] = {
    "max_seq_length": _ANY,
    "query_length": _ANY,
    "document_length": _ANY,
    "do_lower_case": _ANY,
    "unpad_inputs": _ANY,
    "processing_kwargs.text.max_length": _ANY,
    "processing_kwargs.text.padding": _ANY,
    "processing_kwargs.text.truncation": (True, "longest_first"),
    "processing_kwargs.text.add_special_tokens": (True,),
    "modality_config.text.method": ("forward",),
    **{
        f"{group}.{name}": _ANY
        for group in ("model_args", "model_kwargs", "tokenizer_args", "processor_kwargs", "config_args")
        for name in ("trust_remote_code", "add_pooling_layer", "attn_implementation", "dtype", "torch_dtype")
    },
}
_TASK_SETTINGS: dict[ModelType, dict[str, Any]] = {
    "SentenceTransformer": {
        "transformer_task": ("feature-extraction",),
        "module_output_name": ("token_embeddings",),
        "modality_config.text.method_output_name": ("last_hidden_state",),
    },
    "CrossEncoder": {
        "transformer_task": ("sequence-classification",),
        "module_output_name": ("scores",),
        "modality_config.text.method_output_name": ("logits",),
    },
}
_STEP_SETTINGS = dict.fromkeys(("module_input_name", "module_output_name"), ("sentence_embedding",))
_DENSE_SETTINGS = dict.fromkeys(
    ("in_features", "out_features", "bias", "activation_function", "use_residual"), _ANY
)


@dataclass(frozen=True)
class SavedSettings:
    prefixes: dict[str, str]
    """The prompt for a "query", for a "document" and by "default"."""
    lowercase: bool
    max_tokens: int | None
    role_tokens: dict[str, int]
    """The token limits of the roles that have their own."""
    poolings: list[str]
    pools_prefix: bool
    steps: list[Callable[[Vector], Vector]]
    """The dense layers and normalisations that follow the pooling."""
    residual: bool
    dimension: int | None
    """How many of a vector's first numbers are kept."""


def read_saved_settings(folder: Path, name: str, model_type: ModelType) -> SavedSettings:
    """The settings in `folder` for use as this type of model. A plain transformer gets the defaults."""
    settings = read_settings(folder / "config_sentence_transformers.json")
    modules = read_settings(folder / "modules.json")
    # Early releases named the file after the architecture.
    file = min(folder.glob("sentence_*_config.json"), default=folder / "sentence_bert_config.json")
    transformer = read_settings(file)
    if (saved_as := settings.get("model_type", "SentenceTransformer")) not in _TASK_SETTINGS:
        _refuse(folder, f"the model_type '{saved_as}'")
    if saved_as != model_type:  # sentence-transformers also takes only the transformer then
        settings, modules, transformer = {}, [], {}
    _check(file, transformer, _TRANSFORMER_SETTINGS | _TASK_SETTINGS[model_type])

    poolings, pools_prefix, residual = ["mean"], True, False
    steps: list[Callable[[Vector], Vector]] = []
    for module in modules:
        kind, path = module["type"].rsplit(".", 1)[-1], folder / module["path"]
        if kind == "Transformer":
            continue
        if model_type == "CrossEncoder" or kind not in ("Pooling", "Dense", "Normalize"):
            _refuse(folder, f"a '{kind}' module")
        config = read_settings(path / "config.json")
        if kind == "Pooling":
            poolings, pools_prefix = _poolings(path, config), config.get("include_prompt", True)
        elif kind == "Dense":
            steps.append(_dense(path, config))
            residual = residual or bool(config.get("use_residual"))
        else:
            _check(path, config, _STEP_SETTINGS)
            steps.append(lambda vector: vector / max(float(np.linalg.norm(vector)), 1e-12))

    lowercase = bool(transformer.get("do_lower_case"))
    prefixes = _prefixes(settings, name)
    limit = _flatten(transformer).get("processing_kwargs.text.max_length")
    own_limits = {role: transformer.get(f"{role}_length") for role in ("query", "document")}
    return SavedSettings(
        prefixes={role: prefix.lower() if lowercase else prefix for role, prefix in prefixes.items()},
        lowercase=lowercase,
        max_tokens=limit or transformer.get("max_seq_length") or _tokenizer_limit(folder),
        role_tokens={role: own for role, own in own_limits.items() if own and not limit},
        poolings=poolings,
        pools_prefix=pools_prefix,
        steps=steps,
        residual=residual,
        dimension=settings.get("truncate_dim"),
    )


def _refuse(place: Path, what: str) -> NoReturn:
    raise ModelError(f"{place} has {what}, which Askwell cannot run. Choose another model.")


def _check(place: Path, settings: Mapping[str, Any], allowed: Mapping[str, Any]) -> None:
    for name, value in _flatten(settings).items():
        if allowed.get(name) is not _ANY and value not in (None, *allowed.get(name, ())):
            _refuse(place, f"the setting {name} = {value!r}")


def _flatten(settings: Mapping[str, Any], parents: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        flat |= _flatten(value, f"{parents}{name}.") if isinstance(value, dict) else {parents + name: value}
    return flat


def _tokenizer_limit(folder: Path) -> int | None:
    limit = read_settings(folder / "tokenizer_config.json").get("model_max_length")
    return int(limit) if limit else None


def _prefixes(settings: Mapping[str, Any], name: str) -> dict[str, str]:
    prompts = {role: prompt or "" for role, prompt in (settings.get("prompts") or {}).items()}
    if not any(prompts.values()) and "e5" in Path(name).name.lower().split("-"):
        # The e5 models need these, and say so only in their model cards.
        prompts = {"query": "query: ", "document": "passage: "}
    default = prompts.get(settings.get("default_prompt_name"), "")
    for_documents = [prompts[role] for role in ("document", "passage", "corpus") if role in prompts]
    return {
        "default": default,
        "query": prompts.get("query", default),
        "document": max(for_documents, key=bool, default=default),
    }


def _poolings(folder: Path, config: Mapping[str, Any]) -> list[str]:
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if "mode_" in key and on]
    chosen = config.get("pooling_mode") or [_OLD_POOLING_NAMES.get(flag, flag) for flag in flags]
    poolings = [chosen] if isinstance(chosen, str) else list(chosen)
    if not poolings or not POOLINGS.keys() >= set(poolings):
        _refuse(folder, f"the pooling {poolings}")
    return poolings if config.get("pooling_mode") else [name for name in POOLINGS if name in poolings]


def _dense(folder: Path, config: Mapping[str, Any]) -> Callable[[Vector], Vector]:
    _check(folder, config, _STEP_SETTINGS | _DENSE_SETTINGS)
    activation = config.get("activation_function", "Tanh").rsplit(".", 1)[-1]
    if activation not in ("Tanh", "Identity"):
        _refuse(folder, f"the activation_function '{activation}'")
    if not (folder / "model.safetensors").is_file():
        _refuse(folder, "a dense layer without a model.safetensors")
    try:
        weights = load_file(folder / "model.safetensors")
    except SafetensorError as error:
        raise ModelError(f"The weights in {folder} are damaged. Fetch or save the model again.") from error

    def dense(vector: Vector) -> Vector:
        result: Vector = weights["linear.weight"] @ vector + weights.get("linear.bias", 0)
        result = np.tanh(result) if activation == "Tanh" else result
        if config.get("use_residual"):
            result += weights["residual.weight"] @ vector if "residual.weight" in weights else vector
        return result

    return dense
