"""What can be asked about a disease, medicine or procedure, and the words that mark each topic."""

import re

from askwell.language.wordlists import word_file
from askwell.text.terms import search_terms

_WORDS = word_file("topics")
TOPICS: tuple[str, ...] = tuple(_WORDS["topics"])
TOPIC_TERMS = {topic: frozenset(search_terms(own["words"])) for topic, own in _WORDS["topics"].items()}
FRAME_TERMS = frozenset(search_terms(_WORDS["frame"])).union(*TOPIC_TERMS.values())
"""The terms that frame a question, as against those that name its subject."""
HEADINGS: dict[str, str] = _WORDS["headings"]
"""The heading for each label of the built-in topic model."""

_NAMED = [own for own in _WORDS["topics"].values() if "name" in own]
_ASKED_BY = {own["name"]: re.compile(rf"\b(?:{own['asked_by']})\b") for own in _NAMED}
_ANSWERED_BY = {own["name"]: re.compile(own["answered_by"]) for own in _NAMED}


def asked_topics(folded: str) -> list[tuple[str, int, int]]:
    """The name of each topic that a text plainly asks for, such as "the cause", and where it does."""
    return [(name, *found.span()) for name, pattern in _ASKED_BY.items() if (found := pattern.search(folded))]


def covers_topic(folded: str, name: str) -> bool:
    """Whether a text has any of the words that an answer on this topic would use."""
    return bool(_ANSWERED_BY[name].search(folded))
