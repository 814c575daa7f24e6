"""How well an entity embedding finds and links the mentions of annotated text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from askwell.datasets.pubtator import LinkedText, read_pubtator
from askwell.embeddings.entities import EntityEmbedding, spell_out
from askwell.embeddings.names import NameIndex
from askwell.errors import InputError
from askwell.metrics.intervals import Interval, mean_interval
from askwell.text.definitions import find_definitions

MODEL = "entity embedding"
METHODS = ("exact match", "character n-grams", "character n-grams, abbreviations spelt out", MODEL)


@dataclass(frozen=True)
class MethodScore:
    method: str
    accuracy: float
    interval: Interval
    behind: Interval
    """The paired interval of the entity embedding's accuracy minus this method's."""


@dataclass(frozen=True)
class LinkingReport:
    documents: int
    mentions: int
    without_id: int
    """Mentions that the file does not link, which are left out."""
    known: float
    """The share of mentions whose entity the model has: no method can score more."""
    methods: tuple[MethodScore, ...]
    top_5: float
    finding_precision: float
    """Of the mentions that `find` gives, the share with the right start, end and entity."""
    finding_recall: float


def evaluate_linking(model: EntityEmbedding, gold: str | Path) -> LinkingReport:
    """Link each mention of a PubTator file, with baselines that know the same names.

    A mention with several ids is right with any one of them. Intervals resample whole documents.
    """
    texts = read_pubtator(gold)
    ids = [entity.id for entity in model.entities]
    known, index = set(ids), NameIndex(model.entities)
    rows, groups, reachable, in_top = [], [], [], []
    for text in texts:
        definitions = find_definitions(text.text)
        for found in (found for found in text.annotations if found.ids):
            mention = text.text[found.start : found.end]
            ranked = [candidate.id for candidate in model.rank(mention, context=text.text, top=5)]
            baselines = (
                [place for place, _ in index.exact(mention).most_common(1)],
                _nearest(index, mention),
                _nearest(index, spell_out(mention, definitions)),
            )
            guesses = [*([ids[place] for place in places] for places in baselines), ranked[:1]]
            rows.append([bool(set(guess) & set(found.ids)) for guess in guesses])
            in_top.append(bool(set(ranked) & set(found.ids)))
            reachable.append(not known.isdisjoint(found.ids))
            groups.append(text.id)
    if not any(reachable):
        raise InputError(
            f"No mention in {gold} has an id that the model knows, such as '{ids[0]}'. "
            "Give a file that is linked to the ids that the model was trained on."
        )
    right = np.array(rows, dtype=np.float64).T
    methods = tuple(
        MethodScore(
            name, float(row.mean()), mean_interval(row, groups), mean_interval(right[-1] - row, groups)
        )
        for name, row in zip(METHODS, right, strict=True)
    )
    hits, proposed = _count_found(model, texts)
    return LinkingReport(
        documents=len(texts),
        mentions=len(rows),
        without_id=sum(len(text.annotations) for text in texts) - len(rows),
        known=float(np.mean(reachable)),
        methods=methods,
        top_5=float(np.mean(in_top)),
        finding_precision=hits / max(proposed, 1),
        finding_recall=hits / len(rows),
    )


def _nearest(index: NameIndex, mention: str) -> list[int]:
    if uses := index.exact(mention):
        return [uses.most_common(1)[0][0]]
    cosines = index.similar(mention)
    return [int(cosines.argmax())] if cosines.any() else []


def _count_found(model: EntityEmbedding, texts: Sequence[LinkedText]) -> tuple[int, int]:
    hits = proposed = 0
    for text in texts:
        wanted = {(found.start, found.end, concept) for found in text.annotations for concept in found.ids}
        mentions = model.find(text.text)
        hits += sum((mention.start, mention.end, mention.id) in wanted for mention in mentions)
        proposed += len(mentions)
    return hits, proposed
