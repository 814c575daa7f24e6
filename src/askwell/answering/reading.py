"""What a query is about (its entities) and what it asks of them (its topics)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from askwell.language.known_names import find_names
from askwell.language.questions import Query, key_terms
from askwell.language.titles import GENERIC_TERMS, Name, named_share
from askwell.language.topics import FRAME_TERMS, TOPICS
from askwell.models import Models
from askwell.pairs.aspects import without_subject
from askwell.text.words import WORD, fold, split_words

_LONGEST_QUESTION = 40
_CLEAR_TOPIC = 0.2


@dataclass(frozen=True)
class Reading:
    question: str
    """As much of the question as the networks read."""
    terms: frozenset[str]
    question_terms: frozenset[str]
    keywords: Mapping[str, float]
    """Each word's term, with the cosine between the word and the whole text."""
    entities: Sequence[Name]
    """The most central to the text first."""
    topics: NDArray[np.float32]
    """Its shares of `TOPICS`."""

    def clear_topics(self) -> tuple[str, ...]:
        order = np.argsort(-self.topics, kind="stable")
        return tuple(TOPICS[column] for column in order if self.topics[column] >= _CLEAR_TOPIC)


def read_query(
    query: Query,
    vector: NDArray[np.float32],
    subjects: Sequence[Name],
    is_everyday: Callable[[str], bool],
    models: Models,
) -> Reading:
    """`subjects` are those of the entries that were retrieved: the library's own names for things."""
    terms, keywords = frozenset(key_terms(query.text)), _keywords(query.text, vector, models)
    names = _entities(query.text, [name for name in subjects if named_share(name, terms) > 0.9], is_everyday)
    entities = sorted(names, key=lambda name: -max(keywords.get(term, 0) for term in name.terms))
    question = " ".join(query.question.split()[:_LONGEST_QUESTION])
    masked = without_subject(question, {term for name in names for term in name.terms} - FRAME_TERMS)
    # "Is there a cure?" means nothing to a network without what the story before it was about.
    if entities and _core(entities[0]).isdisjoint(key_terms(question)):
        question = f"{entities[0].text}: {question}"
    return Reading(
        question,
        terms,
        frozenset(key_terms(query.question)),
        keywords,
        entities,
        models.aspects.predict([masked])[0],
    )


def _keywords(text: str, vector: NDArray[np.float32], models: Models) -> dict[str, float]:
    """Unlike rarity, the cosine tells "lamotrigine" from "yesterday" in a library that has neither."""
    words = {
        key[0]: word
        for word in split_words(text)
        if len(word) > 2 and word.isalpha() and (key := key_terms(word))
    }
    cosines = np.einsum("ij,j->i", models.embed_queries(list(words.values())), vector)
    return dict(zip(words, np.maximum(cosines, 0).tolist(), strict=True))


def _entities(text: str, subjects: Sequence[Name], is_everyday: Callable[[str], bool]) -> list[Name]:
    """Known names, the library's subjects and specialist words, but none that is part of another."""
    words = [word for word in WORD.findall(text) if not is_everyday(fold(word))]
    specialist = [Name(word, tuple(key_terms(word))) for word in dict.fromkeys(words)]
    kept: dict[frozenset[str], Name] = {}
    for name in sorted([*find_names(text), *subjects, *specialist], key=lambda name: -len(_core(name))):
        if (core := _core(name)) and not any(core <= other for other in kept):
            kept[core] = name
    return list(kept.values())


def _core(name: Name) -> frozenset[str]:
    return frozenset(name.terms) - GENERIC_TERMS - FRAME_TERMS
