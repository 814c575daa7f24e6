"""Describing a library, and removing entries from it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path

from askwell.errors import InputError
from askwell.library.store import FORMAT_VERSION, open_store, require_library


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
    """What the library file at `path` holds."""
    library = Path(path)
    with open_store(library) as store:
        settings, files = store.settings(), Counter(old.file for old in store.stored())
        shown = {field.name for field in fields(LibraryInfo)}
        return LibraryInfo(
            path=library,
            format_version=FORMAT_VERSION,
            bytes=library.stat().st_size,
            entries=files.total(),
            abbreviations=store.count_abbreviations(),
            files=dict(sorted(files.items())),
            **{name: value for name, value in settings.items() if name in shown},
        )


def remove_entries(library: Path, targets: Sequence[str | Path]) -> list[str]:
    """Remove the entries that `targets` name by id, file or folder, and give their ids. All or nothing."""
    require_library(library)  # writing would create a library that is missing
    with open_store(library, write=True) as store:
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
                    f"{library} has no entry, file or folder '{target}', so nothing was removed. "
                    "`askwell info` lists its files, and an answer shows its id."
                )
            doomed.update({old.row: old.id for old in found})
        for row in doomed:
            store.delete(row)
        store.finish({})
    return list(doomed.values())
