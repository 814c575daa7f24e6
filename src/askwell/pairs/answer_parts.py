"""A question and an answer, each given as one string, parsed into the parts that signals compare."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from askwell.language.questions import find_questions, key_terms, remove_clutter, whole_query
from askwell.language.spelling import is_slip
from askwell.language.titles import Name, subject_names
from askwell.text.sentences import split_sentences
from askwell.text.terms import search_terms
from askwell.text.words import WORD, fold, split_words

_IN_BRACKETS = r"\((?:[^()]|\([^()]*\))*\)"
# A title is followed by a new sentence, so the colon in "Symptoms include: fever" does not end a title.
_TITLE = re.compile(
    rf"((?:{_IN_BRACKETS}|(?![.!] [A-Z]\w* [a-z])[^:(\n]){{2,160}}?)(?::\s+|\n\s*)(?![a-z\s]+\b)"
)
_LEAD_IN = re.compile(r"(?:\b(?:includes?|are|is|following|follows|as|to|if|may|can|you)|[.,!])\s*$")
_HEADING = re.compile(rf"\s({_IN_BRACKETS})$")
_TITLE_REACH = 600
_TITLE_WORDS, _OPENING_WORDS, _ASKED_WORDS, _MESSAGE_WORDS = 20, 50, 40, 85


@dataclass(frozen=True)
class Question:
    text: str
    """The message without greetings and thanks. Of a long one, its start and what it asks."""
    asked: str
    """The sentences that ask, after any subject line."""
    is_cut: bool


@dataclass(frozen=True)
class ParsedAnswer:
    title: str
    """The answer's title, or its first sentence if it has none."""
    has_title: bool
    heading: str
    """The aspect of the subject that it covers, such as "Causes". Empty for a whole page."""
    names: list[Name]
    body: str
    opening: str
    terms: Counter[str]
    length: int

    @property
    def subject_terms(self) -> set[str]:
        return {term for name in self.names for term in name.terms}

    def after_title(self, text: str) -> str:
        return f"{self.title}: {text}" if self.has_title else text


def read_question(message: str) -> Question:
    query = whole_query(find_questions(remove_clutter(message)))
    asked, text = first_words(query.question, _ASKED_WORDS), first_words(query.text, _MESSAGE_WORDS)
    is_cut = len(query.text.split()) > _MESSAGE_WORDS
    if is_cut and asked[-30:] not in text:
        text = f"{first_words(text, _MESSAGE_WORDS - len(asked.split()))} {asked}"
    return Question(text, asked, is_cut)


def read_answer(text: str) -> ParsedAnswer:
    """A title, such as "Gout (Causes)" or "What is gout?", stands before a colon or on a line of its own."""
    text = text.strip()
    found = _TITLE.match(text[:_TITLE_REACH])
    if found and not _LEAD_IN.search(found[1]):
        title, body = found[1].strip(), text[found.end() :]
        bracket = _HEADING.search(title)
        subject = title[: bracket.start()] if bracket else title
        heading = subject if subject.endswith("?") else bracket[1][1:-1] if bracket else ""
        names = subject_names(title)
    else:
        found, body = None, text
        title = heading = next(iter(split_sentences(first_words(text, _OPENING_WORDS))), "")
        names = subject_names(first_words(title, _TITLE_WORDS))
    return ParsedAnswer(
        first_words(title, _TITLE_WORDS),
        found is not None,
        first_words(heading, _TITLE_WORDS),
        names,
        body,
        first_words(body, _OPENING_WORDS),
        Counter(search_terms(text)),
        len(body.split()),
    )


def spelt_as_in(answer: ParsedAnswer, question: Question) -> Question:
    """Correct the question's misspellings of the answer's subject, which the encoders would not match."""
    naming = [word for name in answer.names for word in split_words(name.text) if word.isalpha()]
    mended = {
        typed: word
        for term, typed in words_by_term(question.text).items()
        for word in naming
        if term not in answer.terms and is_slip(typed, word)
    }

    def mend(text: str) -> str:
        return WORD.sub(lambda found: mended.get(fold(found[0]), found[0]), text)

    return replace(question, text=mend(question.text), asked=mend(question.asked)) if mended else question


def words_by_term(text: str) -> dict[str, str]:
    """A word of `text` for each of its terms."""
    return {terms[0]: word for word in split_words(text) if (terms := key_terms(word))}


def first_words(text: str, count: int) -> str:
    return " ".join(text.split(maxsplit=count)[:count])
