"""Finding the questions among a message's greetings, background and thanks."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from askwell.language.wordlists import word_file
from askwell.text.sentences import split_sentences
from askwell.text.terms import search_terms

_CLUTTER = re.compile(
    r"(?im:^[ \t]*(?:(?:from|to|cc|sent|date):[^?\n]{0,60}\n|(?:subject|message|re|fwd?)[ \t]*:))"
    r"|https?://\S+|(?<![\w.@/-])(?:www\.)?[\w-]{1,60}\.(?:gov|org|com)(?![\w@])"
    r"|(?<!\S)[^\s@]+@\S+|\[(?:NAME|DATE|LOCATION|CONTACT|PROFESSION|ID|AGE)\]"
)
_ASKING = r"(?:what|what's|whats|how|why|when|where|which|who|is|are|can|could|should|do|does|will|would)\b"
# People who type without capitals defeat a sentence splitter.
_PLAIN_BREAK = re.compile(
    rf"(?<=\?)\s*(?=\w)|(?<=\w\w[.!])\s*(?=(?:{_ASKING}|(?:i|my|please)\b))", re.IGNORECASE
)
_SECOND_QUESTION = re.compile(
    r",?\s(?:and|also)\s(?=(?:what|how|why|when|where|which|who|(?:is|are|can|should|do|does|will)"
    r" (?:i|it|we|you|there|they|my))\b)",
    re.IGNORECASE,
)
_OPENS_QUESTION = re.compile(
    rf"\W*(?:(?:and|also|anyway|so|but|hi|hello|please)\W+)*{_ASKING}", re.IGNORECASE
)
_REQUEST = re.compile(
    r"\b(?:to know|to find|to learn|wonder\w*|curious|tell me|let me know|looking for|info\w* (?:on|about)"
    r"|advi[cs]e|suggest\w*|my question|i (?:also )?need|please)\b",
    re.IGNORECASE,
)
_SMALL_TALK = frozenset(search_terms(word_file("messages")["small_talk"]))
_NO_SUBJECT = frozenset(search_terms(word_file("topics")["no_subject"]))
_POINTS_BACK = re.compile(r"\b(?:it|its|this|that|they|them|these|those|he|she|him|her)\b", re.IGNORECASE)
_LONGEST_SUBJECT = 10
_LONGEST_REMEMBERED = 40


@dataclass(frozen=True)
class Parts:
    sentences: tuple[str, ...]
    """All that the message says, without its greetings and thanks."""
    subject: str
    """A short first line that asks nothing, or else empty."""
    questions: tuple[str, ...]


@dataclass(frozen=True)
class Query:
    text: str
    """All that is searched for."""
    question: str
    """The part of it that asks."""


def key_terms(text: str) -> list[str]:
    """The distinct search terms of a message, without its small talk."""
    return list(_remembered_key_terms(text) if len(text) <= _LONGEST_REMEMBERED else _key_terms(text))


def _key_terms(text: str) -> tuple[str, ...]:
    return tuple(term for term in dict.fromkeys(search_terms(text)) if term not in _SMALL_TALK)


# Single words and short names are looked at many times for each message.
_remembered_key_terms = lru_cache(maxsize=10_000)(_key_terms)


def remove_clutter(message: str) -> str:
    """The message without e-mail headers, addresses and placeholders such as [NAME]."""
    return _CLUTTER.sub(" ", message)


def find_questions(message: str) -> Parts:
    pieces = [
        " ".join(piece.split()) for found in split_sentences(message) for piece in _PLAIN_BREAK.split(found)
    ]
    sentences = [piece for piece in dict.fromkeys(pieces) if key_terms(piece)] or [" ".join(pieces)]
    direct = [sentence for sentence in sentences if "?" in sentence or _OPENS_QUESTION.match(sentence)]
    # Beside a direct question, "please advise" asks nothing new, but "I also need a sick note" does.
    requests = [s for s in sentences if _REQUEST.search(s) and (not direct or _names_own_subject(s))]
    asking = [sentence for sentence in sentences if sentence in direct or sentence in requests]
    questions = [part for sentence in asking for part in _SECOND_QUESTION.split(sentence) if key_terms(part)]
    first = sentences[0]
    has_subject = len(sentences) > 1 and first not in asking and len(first.split()) <= _LONGEST_SUBJECT
    return Parts(tuple(sentences), first if has_subject else "", tuple(questions))


def whole_query(parts: Parts) -> Query:
    text = " ".join(parts.sentences)
    return Query(text, " ".join([parts.subject, *parts.questions]).strip() if parts.questions else text)


def spell_out_questions(parts: Parts) -> dict[str, str]:
    """Each question in a form that can stand alone: "How is it treated?" gains the subject before it."""
    spelt_out = {}
    subject = "" if parts.questions and parts.questions[0] in parts.sentences[0] else parts.sentences[0]
    for question in parts.questions:
        if subject and not _names_own_subject(question):
            spelt_out[question] = f"{_subject_words(subject)}: {question}"
        else:
            spelt_out[question] = subject = question
    return spelt_out


def _names_own_subject(sentence: str) -> bool:
    return bool(_subject_words(sentence)) and not _POINTS_BACK.search(sentence)


def _subject_words(sentence: str) -> str:
    """The words that say what a sentence is about, as against what it asks of that."""
    words = [word.strip(".,?!") for word in sentence.split()]
    # With the word before it, the "A" of "hepatitis A" makes a term of its own.
    return " ".join(
        word
        for before, word in pairwise(["", *words])
        if set(key_terms(f"{before} {word}")) - set(key_terms(before)) - _NO_SUBJECT
    )
