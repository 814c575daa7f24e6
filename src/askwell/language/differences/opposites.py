"""Where another text says "after" for "before", "abnormal" for "normal", or asks another topic."""

from collections.abc import Iterator

from askwell.language.differences.difference import Difference
from askwell.language.opposites import SYNONYMS
from askwell.language.statements import Mention, Statement
from askwell.language.wordlists import word_file

_PREFIXES = word_file("denials")["prefixes"].split()
_NEAR = 4


def opposite_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    for group, mentions in text.opposites.items():
        offered = [m for m in other.opposites.get(group, ()) if not other.is_in_amount(m)]
        own = text.meanings(group)
        # In "positive, not negative", only the first is meant.
        affirmed = [m for m in offered if not other.text.endswith("not ", 0, m.start)]
        theirs = {mention.meaning for mention in affirmed or offered}
        for mention in mentions if offered and group != SYNONYMS else ():
            if mention.meaning in theirs or text.is_in_amount(mention):
                continue
            near = _near(text, mention)
            rival = next((m for m in offered if m.meaning not in own and near & _near(other, m)), None)
            # "Never stop" is "keep taking".
            if rival and text.is_denied(mention) == other.is_denied(rival):
                yield Difference("opposite", "contrary", group, text, mention, other, rival)
    only_theirs = {word.text: word for word in other.words if word.stem not in text.stems}
    for word in (word for word in text.words if word.stem not in other.stems):
        for reverse in filter(None, map(only_theirs.get, _reversals(word.text))):
            if text.is_denied(word) == other.is_denied(reverse):
                yield Difference("opposite", "contrary", "prefix", text, word, other, reverse)


def topic_differences(text: Statement, other: Statement, context: Statement) -> Iterator[Difference]:
    theirs = {topic.meaning for topic in other.topics}
    if theirs and theirs.isdisjoint(topic.meaning for topic in text.topics):
        for topic in text.topics:
            yield Difference("topic", "contrary", topic.meaning, text, topic, other, other.topics[0])


def _reversals(word: str) -> list[str]:
    """What would reverse it, as "abnormal" does "normal", and "painless" does "painful"."""
    found = [prefix + word for prefix in _PREFIXES if len(word) > 3]
    found += [word[len(p) :] for p in _PREFIXES if word.startswith(p) and len(word) > len(p) + 3]
    return found + [
        word.removesuffix(a) + b for a, b in (("ful", "less"), ("less", "ful")) if word.endswith(a)
    ]


def _near(statement: Statement, mention: Mention) -> set[str]:
    return {word.stem for word in statement.before(mention, _NEAR) + statement.after(mention, _NEAR)}
