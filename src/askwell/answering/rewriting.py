"""Putting a message into the library's words: spelling, abbreviations and other names."""

import re
from collections import Counter
from collections.abc import Sequence

from askwell.answering.replies import Correction, Expansion
from askwell.language.questions import key_terms
from askwell.language.spelling import closest_word, is_everyday, is_slip
from askwell.language.vocabulary import MEDICAL_KINDS, Concept
from askwell.snapshot import Snapshot
from askwell.text.words import WORD, fold

# Letters with full stops, as in "b.i.d.", are one token.
_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:['’&][^\W_]+)*")
_CLEAR_MAJORITY = 2 / 3
_SHORTEST_TERM = 7
_MARKER = re.compile(r"[ -](?:[A-Hb-h]|\d|a(?! \w))\b")
_RENAMED = MEDICAL_KINDS | {"synonym"}


class Rewriter:
    """Rewrites one message, and keeps a record of what it changed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._search, self._abbreviations = snapshot.search, snapshot.abbreviations
        self._is_english, self._vocabulary = snapshot.models.is_one_token, snapshot.vocabulary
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

        return self._rename(_TOKEN.sub(replace, message))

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
        if is_everyday(word) or self._is_english(word) or not key_terms(word):
            return token
        if self._search.knows(word) or self._vocabulary.knows(word):
            return token
        # The names that the library lacks are here too, so that "ibuprofin" is known for another medicine.
        known = self._search.words_starting(word[0])
        closest = closest_word(word, known) or closest_word(word, self._vocabulary.words_starting(word[0]))
        if closest is None or not (closest in known or is_slip(word, closest)):
            return token
        # Only a specialist word can be a letter away from another real term.
        is_plain = is_everyday(closest) and (
            len(closest) < _SHORTEST_TERM or not self._vocabulary.is_name(closest)
        )
        self.corrections.append(Correction(token, closest, sure=is_plain or is_slip(word, closest)))
        return closest

    def _rename(self, message: str) -> str:
        """Put the library's name before one that it never uses: "paracetamol (Calpol)"."""
        words = list(WORD.finditer(message))
        pieces, end, renamed = [], 0, dict[str, str | None]()
        for first, last, concept in self._vocabulary.find(message, [word.span() for word in words]):
            start, stop = words[first].start(), words[last].end()
            typed = message[start:stop]
            if typed not in renamed:
                renamed[typed] = own = self._own_name(typed, concept) if concept.kind in _RENAMED else None
                self.expansions += [Expansion(typed, own)] if own else []
            if own := renamed[typed]:
                # Brackets must not come between a name and its letter, as in "hemophilia B".
                is_labelled = _MARKER.match(message, stop)
                pieces += [message[end:start], own if is_labelled else f"{own} ({typed})"]
                end = stop
        return "".join(pieces) + message[end:]

    def _own_name(self, typed: str, concept: Concept) -> str | None:
        if self._search.has_phrase(typed) or any(typed == known.short for known in self.expansions):
            return None
        names = (*concept.wordings, *self._vocabulary.generic_names(concept))
        return next(filter(self._search.has_phrase, names), None)


def _clear_meaning(meanings: Sequence[str], defined: Counter[str]) -> str | None:
    """The only meaning, or the one that most of the library's definitions give."""
    if len(meanings) == 1:
        return meanings[0]
    commonest = max(meanings, key=defined.__getitem__)
    uses = sum(defined[meaning] for meaning in meanings)
    return commonest if uses and defined[commonest] >= _CLEAR_MAJORITY * uses else None
