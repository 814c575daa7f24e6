"""Reading the files to index, each with the column flags that belong to it wherever it now lies."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.entries import may_hold_tables, read_entries
from askwell.formats.headed import Split
from askwell.formats.sources import find_sources
from askwell.indexing.changes import entry_digest
from askwell.indexing.renames import Contents, Predecessor, find_predecessors
from askwell.progress import Progress
from askwell.records import Entry, Skipped
from askwell.storage.store import Stored

Columns = Mapping[str, str]
"""The column for each role that was given a flag."""
_Result = list[Entry | Skipped] | InputError | OSError
_Choice = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Sources:
    """The files of one run, by their absolute paths."""

    entries: dict[str, list[Entry]]
    skipped: list[Skipped]
    predecessors: dict[str, Predecessor]
    """For each file that continues a stored one."""
    former: dict[int, Entry]
    """By row, the stored entries of the files that have changed or gone."""
    columns: dict[str, Columns]
    """The flags for the library to remember, with those of the files that were not read."""


def read_sources(
    paths: Sequence[Path],
    columns: Columns,
    remembered: Mapping[str, Columns],
    stored: Sequence[Stored],
    load: Callable[[Iterable[Stored]], dict[int, Entry]],
    split: Split,
    progress: Progress,
) -> Sources:
    """Read `paths` with the flags in `columns`, or else with those that the library `remembered`.

    A bad file stops the run if it was named, and is skipped if it was found. `load` fetches stored entries.
    """
    files, skipped = find_sources(paths)
    given = {str(path.resolve()): path for path in files}
    named = {str(path.resolve()) for path in paths}
    results: dict[str, _Result] = {}
    for done, (file, path) in enumerate(given.items(), 1):
        result = results[file] = _read(path, columns or remembered.get(file, {}), split)
        if isinstance(result, Exception) and file in named and (columns or not remembered):
            raise result
        progress("Reading", done, len(given))

    by_file: dict[str, list[Stored]] = defaultdict(list)
    for old in stored:
        by_file[old.file].append(old)
    unchanged = {file for file in by_file.keys() & given if _is_unchanged(by_file[file], results[file])}
    gone = {file for file in {*by_file, *remembered} if file not in given and not Path(file).exists()}
    # Earlier versions left a moved table's flags behind, so even an unchanged table may be missing its own.
    left_behind = {Path(file).name for file in gone - by_file.keys()}
    others = set() if columns else {frozenset(), *map(_choice, remembered.values())}
    found: dict[str, dict[_Choice, Contents]] = {}
    for file, path in given.items():
        if file not in unchanged or (file not in remembered and Path(file).name in left_behind):
            own = _choice(columns or remembered.get(file, {}))
            tried = {other: _read(path, dict(other)) for other in others - {own} if may_hold_tables(path)}
            if options := _contents({own: results[file], **tried}):
                found[file] = options

    changed = by_file.keys() & (gone | found.keys() - unchanged)
    # A flagged table that is still there may have been copied.
    copied = by_file.keys() & remembered if any(len(options) > 1 for options in found.values()) else set()
    former = load(old for file in changed | copied for old in by_file[file])
    before = {file: Contents.of(former[old.row] for old in by_file[file]) for file in changed | copied}
    predecessors = find_predecessors(
        {file: before[file] for file in changed},
        {file: list(options.values()) for file, options in found.items() if file not in unchanged},
    )
    moves = {file: earlier.file for file, earlier in predecessors.items() if earlier.file != file}
    flags = _moved_flags(remembered, moves, gone)
    if not columns:
        _require_known_columns(found, before, predecessors, remembered, flags, gone, unchanged)
        for file in moves:
            if flags.get(file) != remembered.get(file):
                results[file] = _read(given[file], flags.get(file, {}), split)

    entries = {}
    for file, result in results.items():
        if not isinstance(result, Exception):
            entries[file] = _entries(result)
            skipped += [item for item in result if isinstance(item, Skipped)]
        elif file in named or file in moves:
            raise result
        else:
            skipped.append(Skipped(file, str(result)))
    flags |= {file: dict(columns) for file in entries if columns and may_hold_tables(Path(file))}
    return Sources(
        entries, skipped, predecessors | {file: Predecessor(file) for file in unchanged}, former, flags
    )


def _read(path: Path, columns: Columns, split: Split | None = None) -> _Result:
    try:
        return list(read_entries(path, columns, split=split))
    except (InputError, OSError) as error:
        return error


def _entries(items: Iterable[Entry | Skipped]) -> list[Entry]:
    return [item for item in items if isinstance(item, Entry)]


def _choice(columns: Columns) -> _Choice:
    return frozenset(columns.items())


def _contents(results: Mapping[_Choice, _Result]) -> dict[_Choice, Contents]:
    return {
        choice: Contents.of(_entries(items)) for choice, items in results.items() if isinstance(items, list)
    }


def _is_unchanged(stored: Sequence[Stored], result: _Result) -> bool:
    # A digest leaves the id out, and rows may repeat.
    before = Counter((old.own_id, old.digest) for old in stored)
    return isinstance(result, list) and before == Counter(
        (entry.id, entry_digest(entry)) for entry in _entries(result)
    )


def _moved_flags(
    remembered: Mapping[str, Columns], moves: Mapping[str, str], gone: set[str]
) -> dict[str, Columns]:
    """The flags after the `moves`. A new file at a flagged path keeps them: it is likely the next edition."""
    vacated = gone & set(moves.values())
    kept = {file: flags for file, flags in remembered.items() if file not in vacated and file not in moves}
    return kept | {file: remembered[earlier] for file, earlier in moves.items() if earlier in remembered}


def _require_known_columns(
    found: Mapping[str, Mapping[_Choice, Contents]],
    before: Mapping[str, Contents],
    predecessors: Mapping[str, Predecessor],
    remembered: Mapping[str, Columns],
    flags: Mapping[str, Columns],
    gone: set[str],
    unchanged: set[str],
) -> None:
    """Stop if a table may be one that had other flags, with which it would give other answers."""

    def shared(contents: Contents, old: str) -> int:
        return len(contents.entries & before[old].entries) if old in before else 0

    chosen = {file: now for file in found if (now := found[file].get(_choice(flags.get(file, {}))))}
    evidence = {
        file: shared(chosen[file], earlier.file)
        for file, earlier in predecessors.items()
        if file in chosen and not earlier.is_tied
    }
    traced = {predecessors[file].file for file, count in evidence.items() if count}
    tables = defaultdict(list)
    for old in sorted({*before, *remembered}):
        if may_hold_tables(Path(old)):
            tables[_choice(remembered.get(old, {}))].append(old)

    def may_be(file: str, contents: Contents, old: str) -> bool:
        if file in unchanged:
            return old in gone and old not in before and Path(old).name == Path(file).name
        if shared(contents, old) > evidence.get(file, 0):
            return True
        if evidence.get(file) or predecessors.get(file) == Predecessor(file):
            return False
        return (old in gone and old not in traced) or (old in before and contents.has_most_of(before[old]))

    for file, now in chosen.items():
        for choice, other in found[file].items():
            rivals = tables[choice] if other.entries - now.entries else ()
            if rival := next((old for old in rivals if may_be(file, other, old)), None):
                spelt = " ".join(f'--{role}-column "{name}"' for role, name in sorted(choice))
                raise InputError(
                    f"{file} may be the table that was indexed as {rival} with {spelt or 'no column flags'}. "
                    "Say which columns it has: index it alone with its column flags, then index the rest."
                )
