"""Pretrained encoders for training. Weights published as .bin or .pt are converted to safetensors once."""

import json
import pickle
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import save_file

from askwell.errors import ModelError
from askwell.files import write_text
from askwell.pairs.loading import model_folder
from askwell.runtime.adapters import Adapter, read_adapter
from askwell.runtime.built import built_folder
from askwell.runtime.checkpoint import Checkpoint, bert_name
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.hub import locate_model, read_settings, weight_files

_MT_DNN_TOKENIZER = "google-bert/bert-base-uncased"
_BERT_SETTINGS = (
    *("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size"),
    *("hidden_act", "max_position_embeddings", "type_vocab_size", "initializer_range"),
)
_OLD_NAMES = {r"^module\.": "", r"\.gamma$": ".weight", r"\.beta$": ".bias"}


def encoder_folder(name: str, tokenizer: str | None) -> Path:
    """A folder with the encoder's configuration, tokenizer and safetensors weights."""
    if adapter := read_adapter(model_folder(name)):
        key = fingerprint([*weight_files(adapter.base), adapter.weights], adapter.labels)
        return built_folder("merged", key, lambda target: _merge(adapter, target))
    is_bare = Path(name).is_file()
    folder = locate_model(tokenizer or _MT_DNN_TOKENIZER) if is_bare else locate_model(name)
    files = [Path(name)] if is_bare else weight_files(folder) or sorted(folder.glob("*.pt"))[:1]
    if not files:
        raise ModelError(f"{folder} holds no weights. Give the folder of a whole model.")
    if files[0].suffix == ".safetensors" and not is_bare:
        return folder
    others = sorted([*folder.glob("*.json"), *folder.glob("*.txt")])
    key = fingerprint([*files, *others])
    return built_folder("converted", key, lambda target: _convert(files, folder, is_bare, target))


def load_tokenizer(folder: Path) -> Any:
    options = {}
    vocabulary = folder / "vocab.txt"
    if vocabulary.is_file() and not any(folder.glob("tokenizer*.json")):
        # BioBERT is cased but does not say so, and the default would lower its input.
        words = vocabulary.read_text(encoding="utf-8").split()
        options["do_lower_case"] = not any(
            word.isalpha() and word.isascii() and word.istitle() for word in words
        )
    with _loading(folder):
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            folder, config=_config(folder), trust_remote_code=False, **options
        )
    # Without its files, transformers makes a tokenizer that knows the special tokens alone.
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ModelError(f"{folder} holds no tokenizer.json or vocab.txt. Give the folder of a whole model.")
    return tokenizer


def load_classifier(folder: Path) -> Any:
    """The encoder under its sequence classifier, which is random if the folder has none."""
    with _loading(folder):
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder,
            config=_config(folder),
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
        )
    prefix = f"{model.base_model_prefix}."
    if lost := sorted(
        key for key in report["missing_keys"] if key.startswith(prefix) and "pooler" not in key
    ):
        raise ModelError(f"The weights in {folder} lack '{lost[0]}'. Check that they fit the configuration.")
    return model


@contextmanager
def quietly() -> Iterator[None]:
    """transformers warns of every new head, and draws a bar for every file."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        with quietly():
            yield
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().splitlines()[0]
        raise ModelError(f"transformers cannot load {folder}: {reason} Choose another encoder.") from error


def _config(folder: Path) -> Any:
    # Configurations from before 2020, such as BioBERT's, name no type.
    has_type = "model_type" in read_settings(folder / "config.json")
    return (transformers.AutoConfig if has_type else transformers.BertConfig).from_pretrained(
        folder, trust_remote_code=False
    )


def _merge(adapter: Adapter, target: Path) -> None:
    config, weights = _config(adapter.base), Checkpoint(adapter.base, adapter.weights)
    config.id2label = dict(enumerate(adapter.labels))
    config.label2id = {label: index for index, label in config.id2label.items()}
    with quietly():
        model = transformers.AutoModelForSequenceClassification.from_config(config)
        model.load_state_dict({name: torch.tensor(weights[bert_name(name)]) for name in model.state_dict()})
        model.save_pretrained(target)
    load_tokenizer(adapter.base).save_pretrained(target)


def _convert(files: list[Path], folder: Path, is_bare: bool, target: Path) -> None:
    config = {"model_type": "bert", **read_settings(folder / "config.json")}
    weights: dict[str, torch.Tensor] = {}
    for file in files:
        stored = _read_tensors(file)
        # MT-DNN keeps the weights under "state", beside the settings of its BERT.
        state = stored.get("state") or stored.get("state_dict") or stored
        weights |= {_new_name(key): value for key, value in state.items() if isinstance(value, torch.Tensor)}
        if is_bare and isinstance(own := stored.get("config"), Mapping):
            config |= {key: own[key] for key in _BERT_SETTINGS if key in own}
    if is_bare:
        config.pop("architectures", None)  # the tokenizer's model may have a head that these weights lack
    # Tied weights share memory, which safetensors refuses.
    save_file(
        {key: value.contiguous().clone() for key, value in weights.items()}, target / "model.safetensors"
    )
    write_text(target / "config.json", json.dumps(config, indent=2))
    load_tokenizer(folder).save_pretrained(target)


def _read_tensors(file: Path) -> Mapping[str, Any]:
    try:
        stored = torch.load(file, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, ValueError) as error:
        raise ModelError(
            f"{file} is damaged or holds more than tensors, so it is not loaded. Get it as safetensors."
        ) from error
    if not isinstance(stored, Mapping):
        raise ModelError(f"{file} holds no named weights. Give a model's checkpoint.")
    return stored


def _new_name(name: str) -> str:
    for pattern, replacement in _OLD_NAMES.items():
        name = re.sub(pattern, replacement, name)
    return name
