"""Which stored file each file continues, when files have been moved, renamed or edited."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askwell.records import Entry
from askwell.storage.links import SHORTEST_DISTINCT_TEXT

# What more files than this share tells none of them apart, and comparing them all would be quadratic.
_MOST_HOLDERS = 20


@dataclass(frozen=True)
class Contents:
    """What a file is recognised by."""

    entries: frozenset[tuple[str, str]]
    """Each entry's title and text."""
    titles: frozenset[str]
    texts: frozenset[str]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Contents":
        pairs = frozenset((entry.title, entry.text) for entry in entries)
        texts = frozenset(text for _, text in pairs if len(text) >= SHORTEST_DISTINCT_TEXT)
        return cls(pairs, frozenset(title for title, _ in pairs), texts)

    def has_most_of(self, other: "Contents") -> bool:
        """Whether it has at least half of the other's titles, or of its texts."""
        titles, texts = len(self.titles & other.titles), len(self.texts & other.texts)
        return 2 * titles >= len(other.titles) or 2 * texts >= len(other.entries)


@dataclass(frozen=True)
class Predecessor:
    """The stored file that a file continues. It has the same path unless the file was moved."""

    file: str
    is_tied: bool = False
    """Another pairing fits as well."""
    is_certain: bool = True
    """An entry with a new text was edited. If not, the file may be another one with the same titles."""


def find_predecessors(
    stored: Mapping[str, Contents], found: Mapping[str, Sequence[Contents]]
) -> dict[str, Predecessor]:
    """Pair files with stored ones, the most alike first. A table has contents for each choice of columns."""
    fits = {}
    for old, new in _candidates(stored, found):
        if options := [fit for now in found[new] if (fit := _fit(old, stored[old], new, now, new in stored))]:
            fits[old, new] = max(options)
    as_old = Counter((old, fit) for (old, _), fit in fits.items())
    as_new = Counter((new, fit) for (_, new), fit in fits.items())
    earlier: dict[str, str] = {}
    taken = set()
    for old, new in sorted(sorted(fits), key=fits.__getitem__, reverse=True):
        if new not in earlier and old not in taken:
            earlier[new] = old
            taken.add(old)
    # An entry that arrived unchanged shows that one folder became the other.
    folder_moves = {
        (Path(old).parent, Path(new).parent)
        for new, old in earlier.items()
        if any(stored[old].entries & now.entries for now in found[new])
    }
    predecessors = {}
    for new, old in earlier.items():
        is_tied = max(as_old[old, fits[old, new]], as_new[new, fits[old, new]]) > 1
        with_folder = (
            Path(old).name == Path(new).name and (Path(old).parent, Path(new).parent) in folder_moves
        )
        predecessors[new] = Predecessor(old, is_tied, is_certain=not is_tied and (old == new or with_folder))
    return predecessors


def _candidates(
    stored: Mapping[str, Contents], found: Mapping[str, Sequence[Contents]]
) -> Iterator[tuple[str, str]]:
    holders = defaultdict(list)
    for old, contents in stored.items():
        for feature in _features(old, contents):
            holders[feature].append(old)
    for new, options in found.items() if stored else ():
        sharing = (holders.get(feature, ()) for now in options for feature in _features(new, now))
        yield from {(old, new) for files in sharing if len(files) <= _MOST_HOLDERS for old in files}


def _features(file: str, contents: Contents) -> set[Hashable]:
    return {contents.entries, *contents.entries, *contents.titles, *contents.texts, *_endings(file)}


def _endings(file: str) -> set[tuple[str, ...]]:
    parts = Path(file).parts
    return {parts[start:] for start in range(len(parts))}


def _fit(old: str, before: Contents, new: str, now: Contents, was_stored: bool) -> tuple[int, ...]:
    """How well `new` continues `old`, as a key to sort by. It is empty if they are unrelated."""
    if old != new and not now.has_most_of(before):
        return ()
    entries = len(before.entries & now.entries)
    is_same = before.entries == now.entries
    return (
        is_same and was_stored,  # it has taken another file's name
        old == new and entries > 0,  # an edited file goes before a copy of what it was
        is_same,
        entries > 0,
        len(_endings(old) & _endings(new)),
        entries,
        len(before.texts & now.texts),
        len(before.titles & now.titles),
    )
