"""Notices to seek urgent help. Their triggers need neither a model nor a library."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from askwell.errors import InputError
from askwell.formats.textfile import read_text
from askwell.storage.side_files import side_file
from askwell.text.words import fold, spell_out_denials, split_words, stem

BUILT_IN_RULES = Path(__file__).with_name("urgent.toml")
KINDS = ("self_harm", "emergency")

# A comma becomes a token of its own, so that a denial does not reach across it.
_PIECE = re.compile(r"[!?]|\.(?!\d)|[,;:]|(?:[^!?.,;:]|\.(?=\d))+")
_GAP = r"(?:[^ .]+ ){0,5}"


@dataclass(frozen=True)
class _UrgentRule:
    text: str
    like: str | None
    triggers: list[list[re.Pattern[str]]]


class UrgentRules:
    def __init__(self, text: str, path: Path) -> None:
        try:
            rules = tomllib.loads(text)
            if unknown := rules.keys() - {"denials", "lists", "notice"}:
                raise ValueError(f"'{min(unknown)}' is no setting")
            lists = {name: _strings(phrases) for name, phrases in rules.get("lists", {}).items()}
            denials = "|".join(_pattern(phrase, lists) for phrase in _strings(rules.get("denials", [])))
            self._denial = re.compile(f" (?:{denials or '(?!)'})$")
            self._notices = [_read_notice(notice, lists) for notice in rules["notice"]]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            problem = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(
                f"{path} cannot be used: {problem}. Mend it, or delete it for the built-in rules."
            ) from error

    def notices(self, message: str, resembles: Collection[str] = ()) -> list[str]:
        """The text of each notice that the message triggers, or whose kind of example it `resembles`."""
        tokens = f" {_normalise(message)}"
        return [
            notice.text
            for notice in self._notices
            if notice.like in resembles
            or any(all(self._affirmed(part, tokens) for part in trigger) for trigger in notice.triggers)
        ]

    def _affirmed(self, part: re.Pattern[str], tokens: str) -> bool:
        starts = (found.start() + 1 for found in part.finditer(tokens))
        return any(not self._denial.search(tokens, max(0, start - 60), start) for start in starts)


def owner_rules_path(library_path: Path) -> Path:
    """Where a library's own rules lie. They are not in the library, since that can be deleted and rebuilt."""
    return side_file(library_path, ".urgent.toml")


def rules_path(library_path: Path) -> Path:
    """The rules in force: the library's own, if it has any."""
    return path if (path := owner_rules_path(library_path)).exists() else BUILT_IN_RULES


def read_rules(path: Path) -> UrgentRules:
    """The rules now in a file, so that an edit counts from the next message on."""
    return _compile(read_text(path), path)


_compile = lru_cache(maxsize=8)(UrgentRules)


def _read_notice(notice: Any, lists: Mapping[str, Sequence[str]]) -> _UrgentRule:
    if not isinstance(notice["text"], str) or not notice["text"].strip():
        raise ValueError("a notice has no text")
    if unknown := notice.keys() - {"text", "like", "triggers"}:
        raise ValueError(f"'{min(unknown)}' is no setting of a notice")
    if notice.get("like", KINDS[0]) not in KINDS:
        raise ValueError(f"'like' must be {' or '.join(KINDS)}")
    triggers = [
        [re.compile(f" (?={_pattern(part, lists)})") for part in trigger.split("&")]
        for trigger in _strings(notice["triggers"])
    ]
    return _UrgentRule(notice["text"], notice.get("like"), triggers)


def _strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"{value!r} is not a list of phrases in square brackets")
    return value


def _pattern(phrase: str, lists: Mapping[str, Sequence[str]]) -> str:
    """A regular expression for a phrase, over text that `_normalise` wrote."""

    def option(word: str) -> str:
        if not word.startswith("$"):
            if not split_words(word):
                raise ValueError(f"'{phrase}' has a part without a word")
            return re.escape(_normalise(word))
        if word[1:] not in lists:
            raise ValueError(f"there is no list '{word}'")
        return "|".join(_pattern(item, lists) for item in lists[word[1:]]) or "(?!)"

    slots = re.sub(r"\s*\|\s*", "|", phrase).replace("...", " ... ").split() or [""]
    return "".join(
        _GAP if slot == "..." else f"(?:{'|'.join(map(option, slot.split('|')))})" for slot in slots
    )


def _normalise(text: str) -> str:
    """Stems, commas and full stops, each followed by a space."""
    tokens = []
    for piece in _PIECE.findall(spell_out_denials(fold(text))):
        tokens += ["."] if piece in "!?." else [","] if piece in ",;:" else stem(split_words(piece))
    return "".join(f"{token} " for token in tokens)
