"""Step 1: a message in the library's words, divided into its questions."""

from collections.abc import Mapping
from dataclasses import dataclass

from askwell.answering.notices import Notice, NoticeKind
from askwell.answering.replies import Correction, Expansion
from askwell.answering.rewriting import Rewriter
from askwell.language.questions import (
    Query,
    find_questions,
    key_terms,
    remove_clutter,
    spell_out_questions,
    whole_query,
)
from askwell.language.statements import Statement
from askwell.language.wordlists import word_set
from askwell.snapshot import Snapshot
from askwell.storage.search import Search
from askwell.text.words import STOP_WORDS, split_words, stem

_FOREIGN_WORDS = word_set("messages", "foreign")
# A foreign word that is commoner than this in the library shows that the library is in that language.
_RARE = 0.4


@dataclass(frozen=True)
class Message:
    text: str
    """As it was given."""
    whole: Query
    statement: Statement
    """What all of it says."""
    questions: Mapping[str, Query]
    """Each question, with a query for it that can stand alone."""
    sentences: int
    corrections: tuple[Correction, ...]
    expansions: tuple[Expansion, ...]
    unreadable: Notice | None
    """Why nothing can be made of it, if that is so."""


def understand(text: str, snapshot: Snapshot) -> Message:
    """Set clutter aside, put the words as the library has them, and find the questions."""
    rewriter = Rewriter(snapshot)
    parts = find_questions(rewriter.rewrite(remove_clutter(text)))
    whole = whole_query(parts)
    return Message(
        text,
        whole,
        Statement(whole.text, snapshot.vocabulary),
        {question: Query(alone, alone) for question, alone in spell_out_questions(parts).items()},
        len(parts.sentences),
        tuple(rewriter.corrections),
        tuple(rewriter.expansions),
        _unreadable(text, snapshot.search),
    )


def _unreadable(text: str, search: Search) -> Notice | None:
    if not key_terms(text):
        return Notice(NoticeKind.NO_WORDS)
    words = [word for word in split_words(text) if word.isalpha()]
    foreign = {word for word in _FOREIGN_WORDS.intersection(words) if search.rarity(stem([word])[0]) > _RARE}
    other_script = [word for word in words if not word.isascii() and not search.knows(word)]
    english = STOP_WORDS.intersection(words)
    if len(foreign) > max(1, len(english)) or 2 * len("".join(other_script)) > len("".join(words)):
        return Notice(NoticeKind.OTHER_LANGUAGE)
    return None
