"""The topic of a question or heading: what it asks about its subject, whatever that subject is."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from askwell.embeddings.by_example import ExampleClassifier, Vectors
from askwell.files import BUILT_IN_FOLDER
from askwell.language.topics import TOPICS
from askwell.text.terms import search_terms
from askwell.text.words import WORD

_EXAMPLES = BUILT_IN_FOLDER / "ask" / "topic_examples.tsv"
_RUN_OF_MASKS = re.compile(r"\0(?:[\s,/()'’-]*\0)*")
# Scores under this are the regression's noise.
_NOISE = 0.08


class AspectModel:
    """A topic classifier. `embed` gives unit vectors, and `encoder` identifies it in the cache's key."""

    def __init__(self, embed: Callable[[list[str]], Vectors], encoder: str) -> None:
        self._embed = embed
        self._classifier = ExampleClassifier(_EXAMPLES, TOPICS, embed, encoder)

    def predict(self, texts: Sequence[str]) -> Vectors:
        """Each text's distribution over `TOPICS`. Pass it through `without_subject` first."""
        scores = np.maximum(self._classifier.scores(self._embed(list(texts))) - _NOISE, 0) ** 1.5 + 1e-4
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))


def without_subject(text: str, subject: Collection[str]) -> str:
    """Mask the words of `subject` with "it". Otherwise the name would dominate the text's embedding."""
    masked = WORD.sub(
        lambda word: "\0" if any(term in subject for term in search_terms(word[0])) else word[0], text
    )
    return _RUN_OF_MASKS.sub("it", masked)
