"""Whether a message resembles urgent ones, for the many ways of describing danger without naming it."""

from functools import lru_cache
from pathlib import Path

from askwell.answering.urgent import KINDS
from askwell.embeddings.by_example import ExampleClassifier
from askwell.language.questions import remove_clutter
from askwell.models import Models

_EXAMPLES = Path(__file__).with_name("urgent_examples.tsv")  # model-written and model-labelled
_THRESHOLD = 0.5


def urgent_kinds(message: str, models: Models) -> list[str]:
    """The kinds of urgent example that some stretch of the message resembles."""
    scores = learn_examples(models).scores(models.embed_windows(remove_clutter(message)))
    return [kind for kind, score in zip(KINDS, scores.max(axis=0), strict=True) if score >= _THRESHOLD]


@lru_cache(maxsize=2)
def learn_examples(models: Models) -> ExampleClassifier:
    return ExampleClassifier(_EXAMPLES, list(KINDS), models.embed_queries, models.encoder_key)
