"""The kinds of model that need torch to predict. Only here is `training` imported by name."""

from importlib import import_module
from typing import Any

from askwell.errors import require_extra

SAN_KIND, WORDS_KIND = "pair-san", "pair-words"
TRANSFORMERS_KIND = "transformers"
"""A Hugging Face model that the fast runtime cannot run."""

_MODULES = {
    SAN_KIND: "askwell.training.transformer",
    WORDS_KIND: "askwell.training.word_network",
    TRANSFORMERS_KIND: "askwell.training.fallback",
}


def torch_loader(kind: str, purpose: str) -> Any:
    """The `load` function for a kind of model. Without torch, the error says that `purpose` needs it."""
    require_extra("train", purpose, "torch", "transformers")
    return import_module(_MODULES[kind]).load
