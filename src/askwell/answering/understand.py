"""Putting a message into the library's words: spelling and abbreviations."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from askwell.answering.replies import Correction, Expansion
from askwell.language.questions import key_terms
from askwell.language.spelling import closest_word, is_slip
from askwell.storage.search import Search
from askwell.text.words import STOP_WORDS, fold, split_words, stem

# Letters with full stops, as in "b.i.d.", are one token.
_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:['’&][^\W_]+)*")
_CLEAR_MAJORITY = 2 / 3
# Frequent in Spanish, Portuguese, French, Italian, German or Dutch, and no English words.
_FOREIGN_WORDS = frozenset(
    """
    al che como con cosa cual cuales cuanto da das de del della dem der des di du ein eine el en es est et
    het hoe ich il ist je kann la las le les los meine mi mit mon nao nicht para por posso puede puedo quais
    qual que quel quelle quels se sind sono sont tengo um uma un una und une van von wat wie zijn
    """.split()  # noqa: SIM905
)


Abbreviations = Mapping[str, Mapping[str, Sequence[str]]]
"""The long forms of each short form as it is written, filed under the folded short form."""


def file_abbreviations(table: Mapping[str, Sequence[str]]) -> Abbreviations:
    filed: dict[str, dict[str, Sequence[str]]] = {}
    for short, longs in table.items():
        filed.setdefault(fold(short), {})[short] = longs
    return filed


class Rewriter:
    """Rewrites one message, and keeps a record of what it changed."""

    def __init__(
        self, search: Search, is_english: Callable[[str], bool], abbreviations: Abbreviations
    ) -> None:
        self._search, self._is_english, self._abbreviations = search, is_english, abbreviations
        self._everyday: dict[str, bool] = {}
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

    def is_everyday(self, word: str) -> bool:
        """Whether a folded word is no specialist term: the encoder has it, or its stem, as one token."""
        if word not in self._everyday:
            forms = (word, stem([word])[0], word.removesuffix("s"))
            self._everyday[word] = (
                not word.isalpha() or not key_terms(word) or any(map(self._is_english, forms))
            )
        return self._everyday[word]

    def notices(self) -> list[str]:
        read = [(c.typed, c.corrected) for c in self.corrections if c.sure]
        read += [(expansion.short, expansion.long) for expansion in self.expansions]
        return [f'Read "{typed}" as "{meant}".' for typed, meant in read] + [
            f'The library does not have "{c.typed}". Did you mean "{c.corrected}"? Searched for that.'
            for c in self.corrections
            if not c.sure
        ]

    def unreadable(self, message: str) -> str | None:
        """Why nothing can be made of the message, if that is so."""
        words = [word for word in split_words(message) if word.isalpha()]
        if not key_terms(message):
            return "The message has no words to search for. Say what you would like to know about."
        foreign = {
            word for word in _FOREIGN_WORDS.intersection(words) if self._search.rarity(stem([word])[0]) > 0.4
        }
        other_script = [word for word in words if not word.isascii() and not self._search.knows(word)]
        english = STOP_WORDS.intersection(words)
        if len(foreign) > max(1, len(english)) or 2 * len("".join(other_script)) > len("".join(words)):
            return "The message does not seem to be in the library's language. Please ask in that language."
        return None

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
