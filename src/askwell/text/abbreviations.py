"""Writes out the abbreviations in a pair of texts (section 2.1 of Zhu et al. 2019)."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from askwell.text.words import STOP_WORDS, fold, split_words, stem

# Short forms such as "b.i.d.", "s/p" and "HbA1c" are one token.
_TOKEN = re.compile(r"\w+(?:[./&+-]\w+)*\.?")
_PART = re.compile(r"\w+")
# A full stop that lacks its space, as in "HTN.Denies" but not in "E.Coli".
_SENTENCE_START = re.compile(r"(?<=\w\w\.)(?=[A-Z][a-z])")
_LONGEST_FORM = 300


Abbreviations = Mapping[str, Mapping[str, Sequence[str]]]
"""The long forms of each short form as it is written, filed under the folded short form."""


def file_abbreviations(table: Mapping[str, Sequence[str]]) -> Abbreviations:
    filed: dict[str, dict[str, Sequence[str]]] = {}
    for short, longs in table.items():
        filed.setdefault(fold(short), {})[short] = longs
    return filed


def expand_pair(first: str, second: str, senses: Mapping[str, Sequence[str]]) -> tuple[str, str]:
    """Both texts with long forms in place of the short forms in `senses`, whose case must match.

    A long form that the other text uses is preferred, then one that the same text uses. Without either, a
    short form is written out only if it has a single sense and cannot be an ordinary word: a wrong guess
    would change the meaning.
    """
    contexts = _stems(second), _stems(first)
    return _expand(first, senses, contexts), _expand(second, senses, contexts[::-1])


def _expand(text: str, senses: Mapping[str, Sequence[str]], contexts: Sequence[str]) -> str:
    shouted = text.isupper() and len(text.split()) > 1

    @cache
    def long_form(short: str) -> str:
        options = senses.get(short, ())
        if not options or len(short) == 1 or short in STOP_WORDS:
            return short
        for context in contexts:
            if used := [option for option in options if _stems(option) in context]:
                return max(used, key=len)
        may_be_word = short.isalpha() and (shouted or short[1:].islower() or short.lower() in STOP_WORDS)
        return options[0] if len(options) == 1 and not may_be_word else short

    def replace(match: re.Match[str]) -> str:
        token, (start, end) = match[0], match.span()
        in_brackets = text.endswith("(", 0, start) and text.startswith(")", end)
        if in_brackets and _defines(text[max(0, start - _LONGEST_FORM) : start], senses.get(token, ())):
            return token
        return write_out(token)

    def write_out(token: str) -> str:
        for short in (token, token.removesuffix(".")):
            if short in senses:
                return long_form(short) + token[len(short) :]
        if len(pieces := _SENTENCE_START.split(token)) > 1:
            return "".join(map(write_out, pieces))
        return token if "." in token[:-1] else _PART.sub(lambda part: long_form(part[0]), token)

    return _TOKEN.sub(replace, text)


def _defines(before: str, options: Sequence[str]) -> bool:
    """Whether a long form stands just before its short one, as in "irritable bowel syndrome (IBS)"."""
    return any(_stems(before).endswith(_stems(option)) for option in options)


def _stems(text: str) -> str:
    return f" {' '.join(stem(split_words(text)))} "
