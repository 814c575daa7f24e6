"""From files to a library. All reading and embedding is done before the one short write."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from askwell.errors import InputError
from askwell.formats.archives import ARCHIVE_MEMBER
from askwell.formats.entries import may_hold_tables
from askwell.formats.textfile import readable_text
from askwell.indexing.changes import Changes, Incoming, entry_digest, plan_changes
from askwell.indexing.labelling import Labeller
from askwell.indexing.lookalikes import disown_lookalikes
from askwell.indexing.sources import read_sources
from askwell.indexing.unfinished import unfinished_work
from askwell.indexing.vectors import embed_entries, vector_texts
from askwell.models import Models
from askwell.progress import Progress
from askwell.records import Entry, Skipped, SynonymSet
from askwell.storage.database import changed_meanwhile
from askwell.storage.journal import text_hash
from askwell.storage.store import REPLACED, Store, Stored, entry_version, open_store
from askwell.storage.upkeep import CLEAN, erase_deleted_text


@dataclass(frozen=True)
class IndexReport:
    added: int
    changed: int
    removed: int
    unchanged: int
    entries: int
    """How many the library now holds."""
    embedded: int
    """How many texts needed a new vector."""
    skipped: tuple[Skipped, ...]
    notices: tuple[str, ...]


def index_paths(
    library_path: Path,
    paths: Sequence[Path],
    load_models: Callable[[Mapping[str, Any]], Models],
    columns: Mapping[str, str] | None,
    progress: Progress,
    workers: int | None = 1,
    cluster: str | None = None,
    synonyms: Sequence[SynonymSet] | None = None,
) -> IndexReport:
    settings: dict[str, Any] = {}
    stored: list[Stored] = []
    known_vectors: set[bytes] = set()
    with_askers_words: set[int] = set()
    exports: list[Stored] = []
    if library_path.exists():
        with open_store(library_path) as store:
            settings, stored, known_vectors = store.settings(), store.stored(), store.vector_keys()
            exports = _exports_read_as_prose(store, stored)
            with_askers_words = store.rows_with_askers_words() | {old.row for old in exports}
    held_before = len(stored)
    # They go whichever paths are named, so nothing is compared with them.
    dropped = set(exports)
    stored = [old for old in stored if old not in dropped]

    def load(wanted: Iterable[Stored]) -> dict[int, Entry]:
        return _entries(library_path, list(wanted), settings.get("revision"))

    labeller = Labeller()
    sources = read_sources(
        paths, columns or {}, settings.get("columns", {}), stored, load, labeller.split, progress
    )
    read, skipped = sources.entries, sources.skipped
    folders = [path.resolve() for path in paths if path.is_dir()]
    changes = plan_changes(stored, read, sources.predecessors, sources.former, folders)
    disown_lookalikes(changes, stored, load)
    changes.removed += exports
    # An entry is loaded without askers' words, so storing it again erases them.
    outgoing = set(changes.outgoing)
    to_clean = [old for old in stored if old.row in with_askers_words and old not in outgoing]
    for old, entry in zip(to_clean, load(to_clean).values(), strict=True):
        own = replace(entry, id=old.own_id)
        changes.changed.append((old, Incoming(own, old.id, old.file, entry_digest(own), is_edit=True)))
    if not any(read.values()) and not changes.removed:
        why = f" ({skipped[0].where}: {skipped[0].reason.rstrip('.')})" if skipped else ""
        raise InputError(
            f"Found no entries in {', '.join(map(str, paths))}{why}. Give FAQ tables, leaflets or pages."
        )
    models = load_models(settings)
    kept = {}
    if any(settings.get(name) != models.settings()[name] for name in ("encoder_fingerprint", "precision")):
        kept = load(set(stored) - set(changes.outgoing))
    entries = [*kept.values(), *(new.entry for new in changes.incoming)]
    wanted = {key for entry in entries for key in vector_texts(entry, models)} - known_vectors
    # Earlier versions may have left askers' words in the file, also in those of its pages that are now free.
    is_clean = not with_askers_words and settings.get(CLEAN, not settings)
    new_settings = {**settings, **models.settings(), "columns": sources.columns, CLEAN: is_clean}
    if synonyms is not None:
        new_settings["synonyms"] = [[list(each.names), each.kind] for each in synonyms]
    embedded, notices = 0, _notices(changes, {old.file for old in stored} - read.keys(), skipped)
    if changes.incoming or changes.removed or changes.moved or new_settings != settings:
        with unfinished_work(library_path) as work:
            missing = wanted - work.keys()
            with closing(embed_entries(entries, missing, models, workers, cluster)) as batches:
                for vectors in batches:
                    work.add(vectors)
                    embedded += len(vectors)
                    progress("Embedding", embedded, len(missing))
            with open_store(library_path, write=True) as store:
                if store.settings().get("revision") != settings.get("revision"):
                    raise changed_meanwhile(library_path)
                store.add_vectors(work.vectors(wanted))
                _write(store, changes, kept, models, progress)
                store.finish(new_settings)
    if not is_clean:
        erase_deleted_text(library_path)
    if with_askers_words:
        notices += (
            f"Erased askers' own words from entries that held them ({len(with_askers_words):,}). "
            "Delete earlier copies and backups of the library.",
        )
    if synonyms is not None:
        earlier = len(settings.get("synonyms", ()))
        notices += (f"Sets of synonyms: {len(synonyms):,}, in place of {earlier:,} before.",)
    if resumed := len(wanted) - embedded:
        notices += (f"Went on from an interrupted run, which had finished {resumed:,} vectors.",)
    return IndexReport(
        added=len(changes.added),
        changed=len(changes.changed),
        removed=len(changes.removed),
        unchanged=changes.unchanged,
        entries=held_before + len(changes.added) - len(changes.removed),
        embedded=embedded,
        skipped=tuple(Skipped(readable_text(item.where), readable_text(item.reason)) for item in skipped),
        notices=tuple(map(readable_text, (*labeller.notices, *notices))),
    )


def _exports_read_as_prose(store: Store, stored: Sequence[Stored]) -> list[Stored]:
    """Entries with an export's text, and the other parts of their documents, which may lack its header."""
    rows = store.rows_with_export_text()
    files = {old.file for old in stored if old.row in rows}
    places = {
        old: Path(old.file, store.entry(old.row).metadata.get(ARCHIVE_MEMBER, ""))
        for old in stored
        if old.file in files
    }
    documents = {place for old, place in places.items() if old.row in rows and not may_hold_tables(place)}
    return [old for old, place in places.items() if old.row in rows or place in documents]


def _write(
    store: Store, changes: Changes, kept: Mapping[int, Entry], models: Models, progress: Progress
) -> None:
    """Apply the changes, and link the entries that are `kept` to the vectors of a new encoder."""
    earlier = {old.id: _versions(store, old) if new.is_edit else [REPLACED] for old, new in changes.changed}
    for old in changes.outgoing:
        store.delete(old.row)
    for old, file in changes.moved:
        store.move(old.row, file)
    for row, entry in kept.items():
        store.unlink_vectors(row)
        store.link_vectors(row, list(vector_texts(entry, models)))
    incoming = changes.incoming
    for done, new in enumerate(incoming, 1):
        row = store.add(
            new.entry, id=new.id, file=new.file, digest=new.digest, earlier=earlier.get(new.id, ())
        )
        store.link_vectors(row, list(vector_texts(new.entry, models)))
        progress("Storing", done, len(incoming))
    # What looked like an edit was none if the former entry turns up elsewhere, so its links stay off.
    store.disown_versions(
        {entry_version(new.entry.title, text_hash(new.entry.text)): new.id for new in incoming}
    )


def _versions(store: Store, old: Stored) -> list[str]:
    latest = entry_version(old.title, text_hash(store.entry(old.row).text))
    return list(dict.fromkeys([*store.earlier_versions(old.id), latest]))


def _entries(library_path: Path, stored: Sequence[Stored], revision: str | None) -> dict[int, Entry]:
    if not stored:
        return {}
    with open_store(library_path) as store:
        if store.settings().get("revision") != revision:
            raise changed_meanwhile(library_path)
        return {old.row: store.entry(old.row) for old in stored}


def _notices(changes: Changes, unread_files: set[str], skipped: Sequence[Skipped]) -> tuple[str, ...]:
    notices = [
        f"{item.where} could not be read, so its earlier entries stay. Mend it, or use `askwell remove`."
        for item in skipped
        if item.where in unread_files
    ]
    if renamed := [new for new in changes.added if new.id != new.entry.id]:
        notices.append(
            f"Repeated ids got their file's name in front ({len(renamed):,}, such as '{renamed[0].id}')."
        )
    if changes.orphaned:
        notices.append(
            f"Entries remain from files that no longer exist ({len(changes.orphaned):,}). "
            f"To drop them, name the file or its folder: askwell remove {changes.orphaned[0].file}"
        )
    return tuple(notices)
