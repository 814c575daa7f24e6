"""Groups of words that exclude each other, and words that only vary the wording."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from askwell.language.patients import AGE_GROUPS
from askwell.language.wordlists import word_file, word_set
from askwell.text.words import stem

SYNONYMS = "synonyms"
"""The group whose meanings do not exclude each other."""
DECISIVE = word_set("opposites", "decisive")
"""The groups that make another question. Others, such as "often" and "seldom", only ask it another way."""


def find_meanings(stems: Sequence[str]) -> Iterator[tuple[int, int, str, str]]:
    """The first and last place of each wording among a text's stems, with its group and its meaning."""
    taken: dict[str, int] = {}
    for first, root in enumerate(stems):
        for rest, group, meaning in _wordings().get(root, ()):
            last = first + len(rest)
            if list(stems[first + 1 : last + 1]) == rest and taken.get(group, -1) < first:
                taken[group] = last
                yield first, last, group, meaning


def only_meaning(root: str) -> str | None:
    """The usual word for a stem that has just one meaning."""
    meanings = {meaning for rest, _, meaning in _wordings().get(root, ()) if not rest}
    return meanings.pop() if len(meanings) == 1 else None


@cache
def _wordings() -> dict[str, list[tuple[list[str], str, str]]]:
    """Under the first stem of each wording, longest first: its other stems, its group and its meaning."""

    def ages(*groups: str) -> str:
        return "|".join(word.replace("_", " ") for group in groups for word in AGE_GROUPS[group])

    words = word_file("opposites")
    groups = {
        **words["opposites"],
        "child_adult": [ages("children", "babies", "newborns", "toddlers"), ages("adults", "older people")],
        "baby_teenager": [ages("babies", "newborns"), ages("teenagers")],
        SYNONYMS: words["synonyms"],
    }
    filed = defaultdict(list)
    for group, meanings in groups.items():
        for meaning in meanings:
            for wording in meaning.split("|"):
                first, *rest = stem(wording.split())
                filed[first].append((rest, group, meaning.partition("|")[0]))
    return {first: sorted(found, key=lambda item: -len(item[0])) for first, found in filed.items()}
