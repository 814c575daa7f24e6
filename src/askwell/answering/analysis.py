"""What a query is about (its entities) and what it asks of them (its topics)."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from askwell.answering.candidates import Candidate
from askwell.language.known_names import find_names
from askwell.language.questions import Query, key_terms
from askwell.language.statements import Statement
from askwell.language.titles import GENERIC_TERMS, Name, named_share
from askwell.language.topics import FRAME_TERMS, TOPICS
from askwell.models import Models
from askwell.pairs.aspects import without_subject
from askwell.text.sentences import split_sentences
from askwell.text.words import WORD, fold, split_words, stem

_LONGEST_QUESTION = 40
_MOST_COMPARED, _LONGEST_COMPARED = 8, 60
_CLEAR_TOPIC = 0.2


@dataclass(frozen=True)
class Analysis:
    query: Query
    statement: Statement
    """What the query says."""
    context: Statement
    """What the whole message says."""
    questions: Sequence[Statement]
    """What each of the query's questions says."""
    background: Sequence[Statement]
    """The message's first few other sentences, if it denies anything."""
    question: str
    """As much of the question as the cross-encoders read."""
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


def analyse(
    query: Query,
    statement: Statement,
    vector: NDArray[np.float32],
    candidates: Sequence[Candidate],
    message: Statement,
    models: Models,
) -> Analysis:
    """The subjects of the retrieved `candidates` give the library's own names for things."""
    terms, keywords = frozenset(key_terms(query.text)), _keywords(query.text, vector, models)
    subjects = [name for found in candidates for name in found.names if named_share(name, terms) > 0.9]
    names = _entities(query.text, subjects, models)
    entities = sorted(names, key=lambda name: -max(keywords.get(term, 0) for term in name.terms))
    question = " ".join(query.question.split()[:_LONGEST_QUESTION])
    masked = without_subject(question, {term for name in names for term in name.terms} - FRAME_TERMS)
    # "Is there a cure?" means nothing to a model without what the story before it was about.
    if entities and _core(entities[0]).isdisjoint(key_terms(question)):
        question = f"{entities[0].text}: {question}"
    return Analysis(
        query,
        statement,
        message,
        [
            statement if text == query.text else Statement(text, message.vocabulary)
            for text in _questions(query)
        ],
        [Statement(text, message.vocabulary) for text in _background(query, message)],
        question,
        terms,
        frozenset(key_terms(query.question)),
        keywords,
        entities,
        models.topics([masked])[0],
    )


def _questions(query: Query) -> list[str]:
    """The first few questions, each cut short. The rest counts as background, which keeps the time linear."""
    questions = re.split(r"(?<=\?) ", query.question)[:_MOST_COMPARED]
    return [" ".join(question.split()[-_LONGEST_COMPARED:]) for question in questions]


def _background(query: Query, message: Statement) -> list[str]:
    if not message.denials:
        return []
    sentences = (text for text in split_sentences(message.written) if text not in query.question)
    return [" ".join(text.split()[:_LONGEST_COMPARED]) for text in islice(sentences, _MOST_COMPARED)]


def _keywords(text: str, vector: NDArray[np.float32], models: Models) -> dict[str, float]:
    """Unlike rarity, the cosine tells "lamotrigine" from "yesterday" in a library that has neither."""
    words = {
        key[0]: word
        for word in split_words(text)
        if len(word) > 2 and word.isalpha() and (key := key_terms(word))
    }
    cosines = np.einsum("ij,j->i", models.embed_queries(list(words.values())), vector)
    return dict(zip(words, np.maximum(cosines, 0).tolist(), strict=True))


def _entities(text: str, subjects: Sequence[Name], models: Models) -> list[Name]:
    """Known names, the library's subjects and specialist words, but none that is part of another."""
    words = [word for word in dict.fromkeys(WORD.findall(text)) if _is_rare(fold(word), models)]
    specialist = [Name(word, tuple(key_terms(word))) for word in words]
    kept: dict[frozenset[str], Name] = {}
    for name in sorted([*find_names(text), *subjects, *specialist], key=lambda name: -len(_core(name))):
        if (core := _core(name)) and not any(core <= other for other in kept):
            kept[core] = name
    return list(kept.values())


def _core(name: Name) -> frozenset[str]:
    return frozenset(name.terms) - GENERIC_TERMS - FRAME_TERMS


def _is_rare(word: str, models: Models) -> bool:
    """Whether the encoder has to split a word, and its stem too, into several tokens."""
    forms = (word, stem([word])[0], word.removesuffix("s"))
    return word.isalpha() and bool(key_terms(word)) and not any(map(models.is_one_token, forms))
