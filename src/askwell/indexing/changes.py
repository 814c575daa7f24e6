"""What has to change in a library so that it matches its sources."""

import hashlib
import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path

from askwell.formats.archives import ARCHIVE_MEMBER
from askwell.formats.ids import make_id
from askwell.formats.textfile import readable_path
from askwell.indexing.renames import Predecessor
from askwell.records import Entry
from askwell.storage.links import SHORTEST_DISTINCT_TEXT
from askwell.storage.store import Stored

_Key = Callable[[Entry, str], Hashable]


@dataclass(frozen=True, slots=True)
class Incoming:
    """An entry to store, and the id that it gets."""

    entry: Entry
    id: str
    file: str
    digest: str
    is_edit: bool = False
    """It is a new version of the entry that had this id, so that editors' links may follow it."""


@dataclass
class Changes:
    added: list[Incoming] = field(default_factory=list)
    changed: list[tuple[Stored, Incoming]] = field(default_factory=list)
    moved: list[tuple[Stored, str]] = field(default_factory=list)
    removed: list[Stored] = field(default_factory=list)
    unchanged: int = 0
    orphaned: list[Stored] = field(default_factory=list)
    """Entries that stay, though their file is gone, because their folder was not read."""

    @property
    def incoming(self) -> list[Incoming]:
        return [new for _, new in self.changed] + self.added

    @property
    def outgoing(self) -> list[Stored]:
        return [old for old, _ in self.changed] + self.removed


def plan_changes(
    stored: Sequence[Stored],
    read: Mapping[str, list[Entry]],
    predecessors: Mapping[str, Predecessor],
    former: Mapping[int, Entry],
    folders: Sequence[Path],
) -> Changes:
    """Compare the library with the entries just `read` from each file.

    `former` has the stored entries of changed files, by row. `folders` were searched whole.
    """
    by_file: dict[str, list[Stored]] = defaultdict(list)
    for old in stored:
        by_file[old.file].append(old)
    changes = Changes()
    fresh: list[Incoming] = []
    for file, entries in read.items():
        incoming = [Incoming(entry, entry.id, file, entry_digest(entry)) for entry in entries]
        if earlier := predecessors.get(file):
            incoming = _compare_file(by_file.pop(earlier.file), incoming, former, earlier, changes)
        fresh += incoming
    _disown_exchanges(changes, fresh, former)
    for file in sorted(by_file):
        if file in read:  # another file has taken its name
            changes.removed += by_file[file]
        elif not Path(file).exists():
            searched = any(Path(file).is_relative_to(folder) for folder in folders)
            (changes.removed if searched else changes.orphaned).extend(by_file[file])
    taken = {old.id for old in stored} - {old.id for old in changes.removed}
    own_ids = {new.id for new in fresh}
    # Each series goes on where it stopped, since thousands of pages may share a name and an id.
    series: dict[str, Iterator[str]] = {}
    for new in fresh:
        free = new.id
        if free in taken:
            qualified = f"{readable_path(Path(new.file)).stem}:{new.id}"
            ids = series.setdefault(qualified, _numbered(qualified))
            free = next(id for id in ids if id not in taken and id not in own_ids)
        taken.add(free)
        changes.added.append(replace(new, id=free))
    return changes


def _compare_file(
    stored: list[Stored],
    incoming: list[Incoming],
    former: Mapping[int, Entry],
    predecessor: Predecessor,
    changes: Changes,
) -> list[Incoming]:
    """Record what became of one file's stored entries, and give those that are new."""
    # Identical entries pair off first, so that reordering rows that share an id changes nothing.
    pairs, stored, incoming = _pair_off(
        stored, incoming, lambda old: (old.own_id, old.digest), lambda new: (new.entry.id, new.digest)
    )
    changes.unchanged += len(pairs)
    changes.moved += [(old, new.file) for old, new, _ in pairs if old.file != new.file]
    if not stored or not incoming:
        changes.removed += stored
        return incoming

    def pair_by(known_by: _Key) -> None:
        nonlocal stored, incoming
        pairs, stored, incoming = _pair_off(
            stored,
            incoming,
            lambda old: known_by(replace(former[old.row], id=old.own_id), old.file),
            lambda new: known_by(new.entry, new.file),
        )
        for old, new, is_only in pairs:
            is_edit = _is_edit(former[old.row], new.entry, is_only and predecessor.is_certain)
            changes.changed.append((old, replace(new, id=old.id, is_edit=is_edit)))

    places = {(old.file, _member(former[old.row])) for old in stored}
    was_moved = any((new.file, _member(new.entry)) not in places for new in incoming)
    for known_by in (*_KEYS, *_KEYS_AFTER_A_MOVE) if was_moved else _KEYS:
        pair_by(known_by)
    changes.removed += stored
    return incoming


def _pair_off(
    stored: list[Stored],
    incoming: list[Incoming],
    old_key: Callable[[Stored], Hashable],
    new_key: Callable[[Incoming], Hashable],
) -> tuple[list[tuple[Stored, Incoming, bool]], list[Stored], list[Incoming]]:
    """The pairs with equal keys, each with whether it is its key's only one, and the rest of both lists."""
    waiting: dict[Hashable, deque[Stored]] = defaultdict(deque)
    for old in stored:
        waiting[old_key(old)].append(old)
    keys = list(map(new_key, incoming))
    counts = Counter(keys) + Counter({key: len(olds) for key, olds in waiting.items()})
    pairs, unpaired = [], []
    for key, new in zip(keys, incoming, strict=True):
        if key is not None and waiting.get(key):
            pairs.append((waiting[key].popleft(), new, counts[key] == 2))
        else:
            unpaired.append(new)
    paired = {old.row for old, _, _ in pairs}
    return pairs, [old for old in stored if old.row not in paired], unpaired


def _member(entry: Entry) -> str:
    return entry.metadata.get(ARCHIVE_MEMBER, "")


def _has_made_id(entry: Entry, file: str) -> bool:
    """Whether its id was made from the name of its file or folder, so that renaming that gives another."""
    place = readable_path(Path(file, _member(entry)))
    return entry.id.startswith((make_id(place.stem)[:30], make_id(place.parent.name)[:30]))


# What an entry is known by from one run to the next, the surest first.
_KEYS: tuple[_Key, ...] = (
    lambda entry, file: (entry.id, entry.title, entry.text),
    lambda entry, file: (entry.id, entry.title, _member(entry)),
    lambda entry, file: (entry.id, entry.title),
    lambda entry, file: (entry.id, entry.text),
    lambda entry, file: entry.id,
)
_KEYS_AFTER_A_MOVE: tuple[_Key, ...] = (
    lambda entry, file: (entry.title, entry.text) if _has_made_id(entry, file) else None,
    lambda entry, file: entry.title if _has_made_id(entry, file) else None,
    lambda entry, file: entry.text if _has_made_id(entry, file) else None,
)


def _is_edit(old: Entry, new: Entry, is_certain: bool) -> bool:
    if old.text == new.text and (old.title == new.title or len(new.text) >= SHORTEST_DISTINCT_TEXT):
        return True
    return is_certain and _member(old) == _member(new)


def _disown_exchanges(changes: Changes, fresh: Sequence[Incoming], former: Mapping[int, Entry]) -> None:
    """Content that passed from one id to another, as when rows are renumbered, was not edited."""
    before = {(entry.title, entry.text) for entry in former.values()}
    after = {(new.entry.title, new.entry.text) for new in (*changes.incoming, *fresh)}
    for place, (old, new) in enumerate(changes.changed):
        was, now = (old.title, former[old.row].text), (new.entry.title, new.entry.text)
        if was != now and (now in before or was in after):
            changes.changed[place] = old, replace(new, is_edit=False)


def _numbered(id: str) -> Iterator[str]:
    return chain([id], (f"{id}:{number}" for number in count(2)))


def entry_digest(entry: Entry) -> str:
    content = [entry.title, entry.text, entry.source, entry.url, entry.wordings, entry.synonyms]
    return hashlib.sha256(json.dumps([*content, sorted(entry.metadata.items())]).encode()).hexdigest()[:32]
