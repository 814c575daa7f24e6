"""What learnt weights and a calibrated threshold depend on. Each is stored with its fingerprint."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from askwell.answering.weights import BUILT_IN_WEIGHTS
from askwell.runtime.fingerprints import fingerprint

# The built-in weights stand for the signals: refit them if one changes its meaning, and learnt ones lapse.
_SIGNALS = json.dumps(BUILT_IN_WEIGHTS.to_json(), sort_keys=True)
_PACKAGE = Path(__file__).parent.parent
# The code and data between a message and a confidence. A version number would be too easy to forget.
_RULE_FILES = (
    "answering/*.py",
    "builtin/ask/*",
    "builtin/rqe/*",
    "language/**/*",
    "models.py",
    "pairs/aspects.py",
    "pairs/question_entailment.py",
    "embeddings/by_example.py",
    "storage/search.py",
    "text/*.py",
)
_RULE_SUFFIXES = (".py", ".json", ".safetensors", ".toml", ".tsv", ".txt")


@dataclass(frozen=True)
class Fingerprints:
    weights: str
    """Of the models and the signals."""
    threshold: str
    """Of all that changes a confidence, besides the learnt weights and the entries themselves."""


def library_fingerprints(settings: Mapping[str, Any], abbreviations: str) -> Fingerprints:
    """From a library's stored settings, and the fingerprint of the owner's table of abbreviations."""
    models = (settings[name] for name in ("encoder_fingerprint", "judge_fingerprint", "precision"))
    weights = fingerprint([], *models, _SIGNALS)
    synonyms = json.dumps(settings.get("synonyms", []))
    return Fingerprints(weights, fingerprint([], weights, rules_fingerprint(), synonyms, abbreviations))


@cache
def rules_fingerprint(package: Path = _PACKAGE) -> str:
    found = (path for pattern in _RULE_FILES for path in package.glob(pattern))
    return fingerprint(sorted((path for path in found if path.suffix in _RULE_SUFFIXES), key=Path.as_posix))
