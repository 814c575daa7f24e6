"""Signals from outside a pair: the other answers to its question, and its place among them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from askwell.metrics.calibration import softmax
from askwell.pairs.signals import PairFeatures, Signals

Context = Literal["none", "answers", "order"]
"""Each level adds signals to those of the level before it."""
CONTEXTS: tuple[Context, ...] = get_args(Context)

_COMPARED = (
    *("subject_cosine", "opening_cosine", "passage_relevance", "opening_relevance", "title_relevance"),
    *("subject_in_question", "question_in_answer", "answer_length", "topic_agreement"),
)
_INVERSE_TEMPERATURE = 10


def in_context(answers: Sequence[PairFeatures], context: Context) -> list[PairFeatures]:
    """The features of one question's answers, with the signals that `context` adds."""
    steps = (_against_the_others, _by_place)[: CONTEXTS.index(context)]
    for step in steps:
        answers = [
            replace(answer, signals=answer.signals | more)
            for answer, more in zip(answers, step(answers), strict=True)
        ]
    return list(answers)


def _against_the_others(answers: Sequence[PairFeatures]) -> list[Signals]:
    best = {name: max(answer.signals[name] for answer in answers) for name in _COMPARED}
    openings, subjects = np.array([a.opening for a in answers]), np.array([a.subject for a in answers])
    # The likeliest answers show what the question is about, as in pseudo-relevance feedback.
    similarities = np.array([a.signals["opening_cosine"] + a.signals["subject_cosine"] for a in answers])
    weights = softmax(_INVERSE_TEMPERATURE * similarities)
    usual, likely, likely_subject = openings.mean(axis=0), weights @ openings, weights @ subjects
    return [
        {
            "like_the_others": float(answer.opening @ usual),
            "like_the_likeliest": float(answer.opening @ likely),
            "subject_like_the_likeliest": float(answer.subject @ likely_subject),
            **{f"{name}_against_best": answer.signals[name] - top for name, top in best.items()},
        }
        for answer in answers
    ]


def _by_place(answers: Sequence[PairFeatures]) -> list[Signals]:
    return [
        {
            "inverse_place": 1 / place,
            "log_place": math.log(place),
            "like_the_first": float(answer.opening @ answers[0].opening),
            "subject_like_the_first": float(answer.subject @ answers[0].subject),
        }
        for place, answer in enumerate(answers, 1)
    ]
