"""Putting a message into the library's words: spelling and abbreviations."""

import re
from collections import Counter
from collections.abc import Sequence

from askwell.answering.replies import Correction, Expansion
from askwell.language.questions import key_terms
from askwell.language.spelling import closest_word, is_slip
from askwell.snapshot import Snapshot
from askwell.text.words import fold

# Letters with full stops, as in "b.i.d.", are one token.
_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:['’&][^\W_]+)*")
_CLEAR_MAJORITY = 2 / 3


class Rewriter:
    """Rewrites one message, and keeps a record of what it changed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._search, self._abbreviations = snapshot.search, snapshot.abbreviations
        self._is_english = snapshot.models.is_one_token
        self.corrections: list[Correction] = []
        self.expansions: list[Expansion] = []

    def rewrite(self, message: str) -> str:
        folded = fold(message)
        shouting = (
            2 * sum(map(str.isupper, message)) > sum(map(str.isalpha, message)) and len(message.split()) > 4
        )
        rewritten: dict[str, str] = {}

        def replace(token: re.Match[str]) -> str:
            if token[0] not in rewritten:
                rewritten[token[0]] = self._expand(token[0], folded, shouting) or self._correct(token[0])
            return rewritten[token[0]]

        return _TOKEN.sub(replace, message)

    def _expand(self, token: str, message: str, shouting: bool) -> str | None:
        word = fold(token)
        # Capitals mark "SAD" as an abbreviation. Without that sign, only what is no word can be one.
        marked = sum(map(str.isupper, token)) >= 2 and not shouting
        if not key_terms(word) and not marked:
            return None
        might_be_word = not marked and (len(word) < 3 or self._is_english(word))
        listed = self._abbreviations.get(word, {})
        in_any_case = [] if might_be_word else [long for longs in listed.values() for long in longs]
        given = listed.get(token) or in_any_case
        defined = Counter(() if might_be_word else map(fold, self._search.long_forms(token)))
        meanings = list(dict.fromkeys(map(fold, given or defined)))
        if not meanings or any(meaning in message for meaning in meanings):
            return None
        long = _clear_meaning(meanings, defined)
        if long is None:
            return token
        self.expansions.append(Expansion(token, long))
        return f"{long} ({token})"

    def _correct(self, token: str) -> str:
        word = fold(token)
        if not word.isalpha() or not key_terms(word) or self._is_english(word) or self._search.knows(word):
            return token
        closest = closest_word(word, self._search.words_starting(word[0]))
        if closest is None:
            return token
        self.corrections.append(Correction(token, closest, sure=is_slip(word, closest)))
        return closest


def _clear_meaning(meanings: Sequence[str], defined: Counter[str]) -> str | None:
    """The only meaning, or the one that most of the library's definitions give."""
    if len(meanings) == 1:
        return meanings[0]
    commonest = max(meanings, key=defined.__getitem__)
    uses = sum(defined[meaning] for meaning in meanings)
    return commonest if uses and defined[commonest] >= _CLEAR_MAJORITY * uses else None
