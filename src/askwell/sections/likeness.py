"""Ranks articles by how much their headings are like those of a reference collection."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askwell.embeddings.protocol import Embedding, Vectors, unit_length
from askwell.errors import InputError
from askwell.formats.tables import read_table
from askwell.records import Skipped
from askwell.sections.sheets import read_verdict

Outline = Sequence[str]

_HEADINGS = 20
_HIDDEN, _L2, _BATCH, _EPOCHS = 100, 1e-4, 128, 60
_FEWEST_EXAMPLES = 512


@dataclass(frozen=True)
class Likeness:
    """An MLP with one hidden ReLU layer, over the concatenated vectors of an article's headings."""

    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors

    def score(self, outlines: Sequence[Outline], embedding: Embedding) -> list[float]:
        """Logits, which still tell articles apart where probabilities round to 0."""
        active = np.maximum(_features(outlines, embedding) @ self.hidden + self.hidden_bias, 0)
        scores: list[float] = (active @ self.output + self.output_bias).ravel().tolist()
        return scores


def fit_likeness(
    like: Sequence[Outline], unlike: Sequence[Outline], embedding: Embedding, seed: int
) -> Likeness:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    # Repeating examples balances the classes, and gives a small sample enough steps to learn from.
    size = max(len(like), len(unlike), _FEWEST_EXAMPLES)
    features = [
        _features(outlines, embedding)[np.arange(size) % len(outlines)] for outlines in (unlike, like)
    ]
    network = MLPClassifier((_HIDDEN,), alpha=_L2, batch_size=_BATCH, max_iter=_EPOCHS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(np.concatenate(features), np.repeat([0, 1], size))
    return Likeness(network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1])


def read_article_labels(path: str | Path) -> tuple[dict[str, bool], tuple[Skipped, ...]]:
    """Whether each article is like the reference, and the sheets left out. An empty label says nothing."""
    ids, verdicts = ["id", "article", "pmcid"], ["like", "label", "relevant"]
    table = read_table(path, expect=[*ids, *verdicts])
    id_column, verdict_column = table.require(ids), table.require(verdicts)
    labels: dict[str, bool] = {}
    for row in table.rows:
        verdict = read_verdict(row, verdict_column)
        if verdict is not None and not row[id_column]:
            raise InputError(f"{row.where} has a label but no '{id_column}'. Add the article's id.")
        if verdict is not None and labels.setdefault(row[id_column], verdict) != verdict:
            raise InputError(f"{row.where} contradicts an earlier row on '{row[id_column]}'. Keep one.")
    return labels, table.skipped


def _features(outlines: Sequence[Outline], embedding: Embedding) -> Vectors:
    """The vectors of the first headings, padded with zeros, after the mean of all."""
    headings = sorted({heading for own in outlines for heading in own})
    vectors = dict(zip(headings, unit_length(embedding.encode(headings)), strict=True))
    features = np.zeros((len(outlines), 1 + _HEADINGS, embedding.dimension), dtype=np.float32)
    for row, own in zip(features, outlines, strict=True):
        if own:
            found = np.array([vectors[heading] for heading in own])
            row[0], row[1 : 1 + len(own)] = found.mean(axis=0), found[:_HEADINGS]
    return features.reshape(len(outlines), (1 + _HEADINGS) * embedding.dimension)
