"""Describing a library, and removing entries from it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Literal

from askwell.errors import InputError
from askwell.records import Entry
from askwell.storage.database import FORMAT_VERSION, vacuum
from askwell.storage.store import open_store, require_library

Shared = Literal["title and text", "title", "text"]
CLEAN = "clean"
"""The setting that is true once the file is known to hold no trace of askers' words."""


@dataclass(frozen=True)
class Duplicates:
    """Entries that are alike but for letter case and spacing."""

    shared: Shared
    title: str
    """That of the first."""
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Overdue:
    id: str
    title: str
    review_by: str


@dataclass(frozen=True)
class LibraryInfo:
    path: Path
    format_version: int
    bytes: int
    updated: str
    entries: int
    abbreviations: int
    encoder: str
    encoder_fingerprint: str
    judge: str
    judge_fingerprint: str
    precision: str
    files: dict[str, int]
    """The number of entries from each file."""
    duplicates: tuple[Duplicates, ...] = ()
    """The largest groups first."""
    overdue: tuple[Overdue, ...] = ()
    """The longest overdue first."""
    unreadable_dates: tuple[str, ...] = ()
    """The ids of entries whose `review_by` is no ISO date, so that they can never fall due."""


def is_overdue(metadata: Mapping[str, str], today: date) -> bool:
    """Whether the day by which an entry was to be reviewed has passed."""
    due = review_date(metadata)
    return due is not None and due < today


def review_date(metadata: Mapping[str, str]) -> date | None:
    """An entry's `review_by`, if it is an ISO date. A time of day may follow, as spreadsheets add one."""
    try:
        return date.fromisoformat(metadata.get("review_by", "").strip()[:10])
    except ValueError:
        return None


def describe_library(path: str | Path) -> LibraryInfo:
    """Describe what a library file holds, without loading any model.

    Args:
        path: The library file.

    Returns:
        Its counts of entries by source file, the models that it was built with, its duplicate entries, and
        those that are overdue for review.

    Raises:
        LibraryError: The file is missing or damaged, or is not a library.

    Example:
        >>> info = askwell.describe_library("clinic.askwell")
        >>> overdue = [entry.title for entry in info.overdue]
    """
    library = Path(path)
    with open_store(library) as store:
        settings, files = store.settings(), Counter(old.file for old in store.stored())
        dated = [
            (Overdue(entry.id, entry.title, entry.metadata["review_by"]), entry.metadata)
            for entry in store.entries()
            if entry.metadata.get("review_by", "").strip()
        ]
        overdue = [item for item, metadata in dated if is_overdue(metadata, date.today())]
        shown = {field.name for field in fields(LibraryInfo)}
        return LibraryInfo(
            path=library,
            format_version=FORMAT_VERSION,
            bytes=library.stat().st_size,
            entries=files.total(),
            abbreviations=store.count_abbreviations(),
            files=dict(sorted(files.items())),
            duplicates=_find_duplicates(store.entries()),
            overdue=tuple(sorted(overdue, key=lambda item: item.review_by)),
            unreadable_dates=tuple(item.id for item, metadata in dated if not review_date(metadata)),
            **{name: value for name, value in settings.items() if name in shown},
        )


def _find_duplicates(entries: Iterable[Entry]) -> tuple[Duplicates, ...]:
    # Hashes stand in for the texts, which need not all fit in memory.
    groups: dict[tuple[Shared, bytes], list[str]] = defaultdict(list)
    titles = {}
    for entry in entries:
        titles[entry.id] = entry.title
        title, text = _gist(entry.title.rstrip("?. ")), _gist(entry.text)
        groups["title and text", title + text].append(entry.id)
        groups["title", title].append(entry.id)
        groups["text", text].append(entry.id)
    found: dict[tuple[str, ...], Duplicates] = {}
    for (shared, _), ids in groups.items():
        if len(ids) > 1:  # of groups with the same members, the first says most
            found.setdefault(tuple(ids), Duplicates(shared, titles[ids[0]], tuple(ids)))
    return tuple(sorted(found.values(), key=lambda group: -len(group.ids)))


def _gist(text: str) -> bytes:
    return hashlib.sha256(" ".join(text.casefold().split()).encode()).digest()[:12]


def erase_deleted_text(library_path: Path) -> None:
    """Rewrite the file without what was deleted from it, which lingers in the word index and free pages."""
    with open_store(library_path, write=True) as store:
        store.rebuild_word_index()
    vacuum(library_path)
    # Set last, so that the next run makes up for one that was killed.
    with open_store(library_path, write=True) as store:
        store.finish({CLEAN: True})


def remove_entries(library_path: Path, targets: Sequence[str | Path]) -> list[str]:
    """Remove the entries that `targets` name by id, file or folder, and give their ids. All or nothing."""
    require_library(library_path)  # writing would create a library that is missing
    with open_store(library_path, write=True) as store:
        stored = store.stored()
        by_id = {old.id: old for old in stored}
        doomed = {}
        for target in targets:
            if isinstance(target, str) and target in by_id:
                found = [by_id[target]]
            else:
                # An empty name would resolve to the working directory, and take all below it.
                place = Path(target).resolve()
                found = [
                    old for old in stored if str(target).strip() and Path(old.file).is_relative_to(place)
                ]
            if not found:
                raise InputError(
                    f"{library_path} has no entry, file or folder '{target}', so nothing was removed. "
                    "`askwell info` lists its files, and an answer shows its id."
                )
            doomed.update({old.row: old.id for old in found})
        for row in doomed:
            store.delete(row)
        store.finish({})
    return list(doomed.values())
