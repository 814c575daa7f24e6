"""Training entities and words in one space, after Pappu et al. (2017).

An entity is a paragraph vector (Le and Mikolov 2014). It learns to predict its names, the words around
its mentions, the words of a text about it, and the entities that occur near it. Words learn to predict
their neighbours through the same output layer, which is what puts both in one space.
"""

import dataclasses
import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from askwell.datasets.linked import EntityPage, read_linked
from askwell.datasets.pubtator import LinkedText
from askwell.datasets.vectors import VectorTable
from askwell.embeddings.names import Entity, NameIndex, is_abbreviation, name_key
from askwell.embeddings.train_words import epoch_reporter, require_positive
from askwell.embeddings.words import save_table
from askwell.errors import InputError, require_extra
from askwell.files import atomic_folder, require_vacant, write_text
from askwell.progress import Progress, silent
from askwell.records import Skipped
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.manifest import write_manifest
from askwell.text.words import split_words

# Words to predict, and the entities that predict them.
TaggedWords = tuple[list[str], list[int]]

_WORDS_AN_EXAMPLE = 1000
_CONTEXT_WORDS = 5
_NEIGHBOURS = 2
_NAME_REPEATS = 3
_TOKEN_BUDGET = 15_000_000
# The prefix of the tokens that stand for entities. No real word starts with it.
_ENTITY_MARK = "#"


@dataclass(frozen=True)
class TrainedEntities:
    folder: Path
    dimension: int
    entities: int
    names: int
    vocabulary: int
    seconds: float
    skipped: tuple[Skipped, ...]


@dataclass
class _EntityTexts:
    id: str | None
    name: str = ""
    names: Counter[str] = field(default_factory=Counter)
    cuis: dict[str, None] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)


def train_entities(
    paths: Iterable[str | Path],
    out: str | Path,
    *,
    dimension: int = 100,
    epochs: int | None = None,
    window: int = 5,
    min_count: int = 3,
    seed: int = 0,
    progress: Progress = silent,
) -> TrainedEntities:
    """Train vectors of entities and words in one space, and save them for `EntityEmbedding`.

    Args:
        paths: Files and folders: PubTator files, MedQuAD, and tables of entities with a "name" column.
        out: The folder to write. It must be new or empty.
        dimension: The size of the vectors.
        epochs: By default from 5 for a large corpus to 20 for a small one.
        window: The context window, in words on each side.
        min_count: Words that occur less often are left out of the vocabulary.
        seed: The same seed gives the same vectors only on one thread (`ASKWELL_THREADS=1`).
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The folder, the counts of entities, names and words, and what was skipped.

    Raises:
        InputError: The input has fewer than two entities, or too few words.
        MissingExtraError: The extra "train" is not installed.

    Example:
        >>> trained = askwell.train_entities(["diseases.csv"], "entities")
        >>> model = askwell.EntityEmbedding(trained.folder)
    """
    require_extra("train", "Training an entity embedding", "gensim")
    require_positive(
        dimension=dimension, epochs=1 if epochs is None else epochs, window=window, min_count=min_count
    )
    require_vacant(out)
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    started = time.monotonic()
    content = list(read_linked(paths))
    texts = [item for item in content if isinstance(item, LinkedText)]
    drafts = _gather(texts, [item for item in content if isinstance(item, EntityPage)])
    if len(drafts) < 2:
        raise InputError(
            f"The input names {len(drafts)} entities, and at least 2 are needed. Give PubTator files with "
            "concept ids, MedQuAD, or a table with a 'name' column."
        )
    entities = _finish(drafts)
    examples = [TaggedDocument(*example) for example in _examples(texts, drafts, entities)]
    np.random.default_rng(seed).shuffle(examples)
    epochs = epochs or int(np.clip(_TOKEN_BUDGET / max(sum(len(words) for words, _ in examples), 1), 5, 20))
    settings = {"epochs": epochs, "window": window, "min_count": min_count, "seed": seed}
    model = Doc2Vec(
        vector_size=dimension, dm=0, dbow_words=1, alpha=0.05, sample=1e-4, workers=usable_cpus(), **settings
    )
    model.build_vocab(examples)
    words = [word for word in model.wv.index_to_key if not word.startswith(_ENTITY_MARK)]
    if len(words) < 2:
        raise InputError(f"Too few words occur {min_count} times. Give more text, or a lower minimum count.")
    callbacks = [epoch_reporter("Training entities", epochs, progress)]
    model.train(examples, total_examples=len(examples), epochs=epochs, callbacks=callbacks)
    counts = np.array([model.wv.get_vecattr(word, "count") for word in words], dtype=np.int64)
    with atomic_folder(out) as folder:
        np.save(folder / "entities.npy", model.dv.vectors, allow_pickle=False)
        listed = [dataclasses.asdict(entity) for entity in entities]
        write_text(folder / "entities.json", json.dumps(listed, ensure_ascii=False))
        saved = save_table(VectorTable(words, model.wv[words], counts), folder)
        write_manifest(folder, "entity", saved | {"training": settings})
    skipped = [item for item in content if isinstance(item, Skipped)] + [
        Skipped(f"document {text.id}, '{text.text[found.start : found.end]}'", "a mention without an id")
        for text in texts
        for found in text.annotations
        if not found.ids
    ]
    names, seconds = sum(len(entity.names) for entity in entities), time.monotonic() - started
    return TrainedEntities(Path(out), dimension, len(entities), names, len(words), seconds, tuple(skipped))


def _gather(texts: Sequence[LinkedText], pages: Sequence[EntityPage]) -> list[_EntityTexts]:
    """Collect each entity's names and texts."""
    by_id: dict[str, _EntityTexts] = {}
    for page in pages:
        if page.id:
            _add_page(by_id.setdefault(page.id, _EntityTexts(page.id)), page)
    mentions = [
        (" ".join(text.text[found.start : found.end].split()), found.ids, concept)
        for text in texts
        for found in text.annotations
        for concept in found.ids
    ]
    for name, ids, concept in mentions:
        by_id.setdefault(concept, _EntityTexts(concept)).names.update([name] if len(ids) == 1 else [])
    added = _place_pages([page for page in pages if not page.id], list(by_id.values()))
    # Last, so that a page on "breast and ovarian cancer" joins neither of the two.
    for name, ids, concept in mentions:
        by_id[concept].names.update([name] if len(ids) > 1 else [])
    return [*by_id.values(), *added]


def _place_pages(pages: Sequence[EntityPage], known: Sequence[_EntityTexts]) -> list[_EntityTexts]:
    """Add pages without an id to the entities of their names, and return the entities that are new.

    Failing its name, a page's synonyms decide, if they all point to one entity that has no page yet.
    """
    uses = [(count, name_key(name), draft) for draft in known for name, count in draft.names.items()]
    by_name = {key: draft for _, key, draft in sorted(uses, key=lambda use: use[0])}
    added: list[_EntityTexts] = []
    for page in sorted(pages, key=lambda page: name_key(page.name) not in by_name):
        key = name_key(page.name) or (page.name,)
        if key not in by_name:
            synonyms = (name_key(name) for name in page.synonyms if not is_abbreviation(name))
            meant = {draft.id: draft for draft in map(by_name.get, synonyms) if draft and draft.id}
            if len(meant) == 1 and not (only := next(iter(meant.values()))).texts:
                by_name[key] = only
            else:
                added.append(by_name.setdefault(key, _EntityTexts(None)))
        _add_page(by_name[key], page)
    return added


def _add_page(draft: _EntityTexts, page: EntityPage) -> None:
    draft.name = draft.name or page.name
    # The name counts twice, so that it resolves to this entity rather than one that has it as a synonym.
    draft.names.update([page.name, page.name, *page.synonyms])
    draft.cuis.update(dict.fromkeys(page.cuis))
    draft.texts.append(page.text)


def _finish(drafts: Sequence[_EntityTexts]) -> list[Entity]:
    """An entity without an id gets its UMLS id if it has one and shares it with no other, else its name."""
    claims = Counter(claim for draft in drafts for claim in {draft.id, *draft.cuis})
    entities = []
    for draft in drafts:
        usual = max(draft.names, key=lambda name: (not is_abbreviation(name), draft.names[name]))
        cuis = tuple(draft.cuis)
        own = cuis[0] if len(cuis) == 1 and claims[cuis[0]] == 1 else draft.name
        entities.append(Entity(draft.id or own, draft.name or usual, dict(draft.names), cuis))
    return entities


def _examples(
    texts: Sequence[LinkedText], drafts: Sequence[_EntityTexts], entities: Sequence[Entity]
) -> Iterator[TaggedWords]:
    index = NameIndex(entities)
    for place, draft in enumerate(drafts):
        yield from [(split_words(name), [place]) for name in draft.names] * _NAME_REPEATS
        for about in draft.texts:
            yield from _chunks(split_words(about), [place])
            named = [index.exact(about[start:end]).most_common(1)[0][0] for start, end in index.spans(about)]
            yield from _chunks([f"{_ENTITY_MARK}{other}" for other in dict.fromkeys(named)], [place])
    places = {entity.id: place for place, entity in enumerate(entities)}
    for text in texts:
        yield from _chunks(split_words(text.text), [])
        linked = [(found, places[concept]) for found in text.annotations for concept in found.ids]
        for number, (found, place) in enumerate(linked):
            before = split_words(text.text[max(found.start - 200, 0) : found.start])[-_CONTEXT_WORDS:]
            after = split_words(text.text[found.end : found.end + 200])[:_CONTEXT_WORDS]
            yield [*before, *split_words(text.text[found.start : found.end]), *after], [place]
            near = linked[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS + 1]
            yield from _chunks([f"{_ENTITY_MARK}{other}" for _, other in near if other != place], [place])


def _chunks(words: list[str], entities: list[int]) -> Iterator[TaggedWords]:
    for start in range(0, len(words), _WORDS_AN_EXAMPLE):
        yield words[start : start + _WORDS_AN_EXAMPLE], entities
