"""What has to change in a library so that it matches its sources."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from askwell.records import Entry
from askwell.storage.store import Stored


@dataclass(frozen=True, slots=True)
class Incoming:
    """An entry to store, and the id that it gets."""

    entry: Entry
    id: str
    file: str
    digest: str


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
    stored: Sequence[Stored], read: Mapping[str, list[Entry]], folders: Sequence[Path]
) -> Changes:
    """Compare the library with the entries just `read` from each file. `folders` were searched whole."""
    by_file: dict[str, list[Stored]] = defaultdict(list)
    for old in stored:
        by_file[old.file].append(old)
    vanished = {file for file in by_file if file not in read and not Path(file).exists()}
    earlier_names = _renamed_files(by_file, read, vanished)
    changes = Changes()
    fresh: list[tuple[Entry, str, str]] = []
    for file, entries in read.items():
        fresh += _compare_file(by_file.pop(earlier_names.get(file, file), []), entries, file, changes)
    for file in sorted(vanished & by_file.keys()):
        searched = any(Path(file).is_relative_to(folder) for folder in folders)
        (changes.removed if searched else changes.orphaned).extend(by_file[file])
    taken = {old.id for old in stored} - {old.id for old in changes.removed}
    own_ids = {entry.id for entry, _, _ in fresh}
    # Each series goes on where it stopped, since thousands of pages may share a name and an id.
    series: dict[str, Iterator[str]] = {}
    for entry, file, digest in fresh:
        free = entry.id
        if free in taken:
            qualified = f"{Path(file).stem}:{entry.id}"
            ids = series.setdefault(qualified, _numbered(qualified))
            free = next(id for id in ids if id not in taken and id not in own_ids)
        taken.add(free)
        changes.added.append(Incoming(entry, free, file, digest))
    return changes


def _compare_file(
    stored: list[Stored], entries: list[Entry], file: str, changes: Changes
) -> list[tuple[Entry, str, str]]:
    """Record what became of one file's stored entries, and give those that are new."""
    same_id: dict[str, list[Stored]] = defaultdict(list)
    for old in stored:
        same_id[old.own_id].append(old)
    # Identical entries pair off first, so that reordering rows that share an id changes nothing.
    differing = []
    for entry in entries:
        digest = _digest(entry)
        if twin := next((old for old in same_id[entry.id] if old.digest == digest), None):
            same_id[entry.id].remove(twin)
            changes.unchanged += 1
            if twin.file != file:
                changes.moved.append((twin, file))
        else:
            differing.append((entry, digest))
    fresh = []
    for entry, digest in differing:
        if same_id[entry.id]:
            old = same_id[entry.id].pop(0)
            changes.changed.append((old, Incoming(entry, old.id, file, digest)))
        else:
            fresh.append((entry, file, digest))
    changes.removed.extend(chain.from_iterable(same_id.values()))
    return fresh


def _renamed_files(
    by_file: Mapping[str, list[Stored]], read: Mapping[str, list[Entry]], vanished: set[str]
) -> dict[str, str]:
    """The earlier path of each new file that has most of a vanished file's titles."""
    home = {old.title: file for file in sorted(vanished) for old in by_file[file]}
    earlier_names = {}
    for file in read:
        homes = [home[entry.title] for entry in read[file] if entry.title in home]
        if homes and file not in by_file:
            earlier = max(dict.fromkeys(homes), key=homes.count)
            if 2 * homes.count(earlier) >= len(by_file[earlier]):
                earlier_names[file] = earlier
    return earlier_names


def _numbered(id: str) -> Iterator[str]:
    return chain([id], (f"{id}:{number}" for number in count(2)))


def _digest(entry: Entry) -> str:
    content = [entry.title, entry.text, entry.source, entry.url, entry.wordings, entry.synonyms]
    return hashlib.sha256(json.dumps([*content, sorted(entry.metadata.items())]).encode()).hexdigest()[:32]
