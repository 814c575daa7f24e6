"""The signals of how well an answer fits its question. None depends on any other pair."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from askwell.embeddings.protocol import Vectors, unit_length
from askwell.language.questions import key_terms
from askwell.language.spelling import look_alike
from askwell.language.titles import GENERIC_TERMS, GENERIC_WEIGHT, Name, named_share
from askwell.language.topics import FRAME_TERMS, TOPIC_TERMS, TOPICS
from askwell.metrics.calibration import Floats
from askwell.pairs.answer_parts import (
    ParsedAnswer,
    Question,
    first_words,
    read_answer,
    read_question,
    spelt_as_in,
    words_by_term,
)
from askwell.pairs.aspects import AspectModel, without_subject
from askwell.pairs.medicines import medicines
from askwell.pairs.models import Texts
from askwell.runtime.encoders import CrossEncoder, SentenceEncoder
from askwell.runtime.hub import DEFAULT_ENCODER, DEFAULT_JUDGE
from askwell.runtime.network import Precision
from askwell.text.passages import best_passage
from askwell.text.terms import marked_names, search_terms
from askwell.text.words import split_words, stem

_VECTOR_TOKENS, _JUDGE_TOKENS = 128, 192
_OVERVIEW, _TREATMENT = TOPICS.index("overview"), TOPICS.index("treatment")
# The weight of a generic word such as "treatment", relative to a word that names a subject.
_FRAME_WEIGHT = 0.1
# Words that share a suffix of this length are easily confused, like hypothyroidism and hyperparathyroidism.
_SHARED_SUFFIX = 9

Signals = dict[str, float]
"""The named numeric inputs of a scorer. Saved models look them up by name."""


@dataclass(frozen=True)
class PairFeatures:
    """A question-answer pair's signals, and the vectors and terms that compare it with other answers."""

    signals: Signals
    opening: Vectors
    subject: Vectors
    terms: Collection[str]
    """The answer's search terms."""


class FeatureExtractor:
    def __init__(self, precision: Precision) -> None:
        self._encoder = SentenceEncoder(DEFAULT_ENCODER, precision, _VECTOR_TOKENS)
        self._judge = CrossEncoder(DEFAULT_JUDGE, precision, _JUDGE_TOKENS)
        self._aspects = AspectModel(self._embed, f"{self._encoder.fingerprint} {precision}")

    def extract(self, pairs: Texts) -> list[PairFeatures]:
        question_of, answer_of = cache(read_question), cache(read_answer)
        parts = [(spelt_as_in(answer_of(text), question_of(asked)), answer_of(text)) for asked, text in pairs]
        if not parts:
            return []
        texts = list(dict.fromkeys(text for pair in parts for text in _texts_to_embed(*pair)))
        vectors = dict(zip(texts, self._embed(texts), strict=True))
        return [
            PairFeatures(
                relevance
                | topics
                | _similarity_signals(question, answer, vectors)
                | _word_signals(question, answer, vectors),
                vectors[answer.after_title(answer.opening)],
                vectors[answer.names[0].text],
                answer.terms,
            )
            for (question, answer), relevance, topics in zip(
                parts, self._relevance_signals(parts), self._topic_signals(parts), strict=True
            )
        ]

    def _embed(self, texts: list[str]) -> Vectors:
        return unit_length(self._encoder.encode(texts, "query"))

    def _relevance_signals(self, parts: Sequence[tuple[Question, ParsedAnswer]]) -> list[Signals]:
        """The judge's logits, for three views of each pair."""
        views = {
            "passage_relevance": [(q.asked, a.after_title(_passage(q, a))) for q, a in parts],
            "opening_relevance": [(first_words(q.text, 50), a.after_title(a.opening)) for q, a in parts],
            # With the title as the query: does the message speak of it?
            "title_relevance": [(a.title, first_words(q.text, 70)) for q, a in parts],
        }
        logits = np.hstack([self._judge.logits(view) for view in views.values()])
        return [dict(zip(views, row, strict=True)) for row in logits.tolist()]

    def _topic_signals(self, parts: Sequence[tuple[Question, ParsedAnswer]]) -> list[Signals]:
        masked = [
            [without_subject(text, answer.subject_terms) or "it" for text in (question.asked, answer.heading)]
            for question, answer in parts
        ]
        texts = list(dict.fromkeys(text for both in masked for text in both))
        shares = dict(zip(texts, self._aspects.predict(texts), strict=True))
        found = []
        for (question, answer), (asked, heading) in zip(parts, masked, strict=True):
            wanted, covered = shares[asked], shares[heading] * bool(answer.heading)
            in_question = _marked_topics(question.asked)
            # In a sentence, as against a heading, "cause" does not mark the topic of causes.
            in_heading = _marked_topics(answer.heading) if answer.has_title else set()
            shared = bool(in_question & in_heading)
            found.append(
                {
                    "topic_agreement": float(np.sqrt(wanted * covered).sum()),
                    "overview_wanted_and_given": float(
                        wanted[_OVERVIEW] * (covered[_OVERVIEW] if answer.heading else 1)
                    ),
                    "about_treatment": float(covered[_TREATMENT]),
                    "whole_page": float(not answer.heading),
                    "topic_word_shared": float(shared),
                    "topic_words_clash": float(
                        not shared and bool(in_question - {"overview"}) and bool(in_heading - {"overview"})
                    ),
                }
            )
        return found


def _texts_to_embed(question: Question, answer: ParsedAnswer) -> list[str]:
    whole = [question.text, answer.title, answer.names[0].text, answer.after_title(answer.opening)]
    return [*whole, *_question_words(question).values(), *_subject_words(answer).values()]


def _question_words(question: Question) -> dict[str, str]:
    return words_by_term(question.text) or {"": ""}


def _subject_words(answer: ParsedAnswer) -> dict[str, str]:
    name = answer.names[0]
    return {term: word for term, word in words_by_term(name.text).items() if term in name.terms} or {"": ""}


def _passage(question: Question, answer: ParsedAnswer) -> str:
    # The title's words occur throughout an answer, so only the question's other words locate a passage.
    in_title = set(search_terms(answer.title)) if answer.has_title else set()
    found = best_passage(answer.body, {term: 1 for term in key_terms(question.asked) if term not in in_title})
    return answer.body[found.start : found.end]


def _marked_topics(text: str) -> set[str]:
    terms = set(search_terms(text))
    return {topic for topic, marks in TOPIC_TERMS.items() if marks & terms}


def _similarity_signals(question: Question, answer: ParsedAnswer, vectors: dict[str, Vectors]) -> Signals:
    message, terms = vectors[question.text], key_terms(question.text)
    return {
        "title_cosine": float(message @ vectors[answer.title]),
        "subject_cosine": float(message @ vectors[answer.names[0].text]),
        "opening_cosine": float(message @ vectors[answer.after_title(answer.opening)]),
        "subject_named": max(named_share(name, terms) for name in answer.names),
        "namesake": float(_is_namesake(question, answer)),
        "answer_length": math.log(answer.length + 5),
        "question_length": math.log(len(question.text.split()) + 1),
        "untitled": float(not answer.has_title),
    }


def _is_namesake(question: Question, answer: ParsedAnswer) -> bool:
    """Whether the title has a similar but different name from the question. Embeddings confuse those."""
    asked, offered = split_words(question.text), split_words(answer.title)
    ours, theirs = set(marked_names(asked)), set(marked_names(offered))
    if {head for head, _ in ours} & {head for head, _ in theirs} and not ours & theirs:
        return True
    absent = [word for word, term in zip(asked, stem(asked), strict=True) if term not in answer.terms]
    new = [word for word in offered if word not in asked]
    missed, others = set(medicines(absent)), set(medicines(new))
    swaps_medicine = bool(missed and others) and missed.isdisjoint(others)
    return swaps_medicine or any(
        look_alike(word, other)
        or (len(word) > _SHARED_SUFFIX and word[-_SHARED_SUFFIX:] == other[-_SHARED_SUFFIX:])
        for word in absent
        for other in new
    )


def _word_signals(question: Question, answer: ParsedAnswer, vectors: dict[str, Vectors]) -> Signals:
    """Word-level overlap. A word's weight is its cosine with its whole text, since there is no IDF here."""
    asked, naming = _question_words(question), _subject_words(answer)
    ours, theirs = (np.array([vectors[word] for word in words.values()]) for words in (asked, naming))
    centrality = np.maximum(ours @ vectors[question.text], 0)
    is_frame = np.array([term in FRAME_TERMS or term in GENERIC_TERMS for term in asked])
    weights = _shares(centrality**3 * np.where(is_frame, _FRAME_WEIGHT, 1))
    name_weights = _shares(
        np.maximum(theirs @ vectors[answer.names[0].text], 0.05) ** 2
        * [GENERIC_WEIGHT if term in GENERIC_TERMS else 1 for term in naming]
    )
    same = np.array([_present(asked, [term]) for term in naming]).T
    alike = np.maximum(same, ours @ theirs.T)
    in_answer = _present(asked, answer.terms)
    in_opening = np.isin(list(asked), search_terms(answer.after_title(answer.opening)))
    details = (1 - same.max(axis=1)) * (centrality + 0.05)
    counts = np.maximum([answer.terms[term] for term in asked], in_answer)
    return {
        "subject_in_question": float(alike.max(axis=0) @ name_weights),
        "weakest_subject_word": float(alike.max(axis=0).min()),
        "question_in_subject": float(alike.max(axis=1) @ weights),
        "question_in_answer": float(in_answer @ weights),
        "question_in_opening": float(in_opening @ weights),
        "details_in_answer": float(in_answer @ details / (details.sum() + 0.1)),
        "keyword_frequency": float(np.log1p(counts) @ weights),
        "keyword_missing": float(((1 - in_answer) * centrality * ~is_frame).max()),
        "question_focus": float((centrality * ~is_frame).max()),
    }


def _present(terms: Collection[str], among: Collection[str]) -> Floats:
    """1 for each term that is among the others, misspelt or not."""
    return np.array([named_share(Name(term, (term,)), among) > 0 for term in terms], dtype=float)


def _shares(weights: Floats) -> Floats:
    shares: Floats = (weights + 1e-6) / (weights + 1e-6).sum()
    return shares
