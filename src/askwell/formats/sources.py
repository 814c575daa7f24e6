"""Which of the files and folders that a user names are content."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from askwell.formats.archives import is_archive
from askwell.formats.beir import CORPUS, is_beir_folder
from askwell.formats.limits import unreadable
from askwell.formats.tables import TABLE_SUFFIXES
from askwell.records import Skipped

LEAFLETS = (".md", ".markdown", ".txt")
PAGES = (".html", ".htm", ".xhtml")
WORD = (".docx", ".docm")
XML = (".xml", ".nxml")
SUFFIXES = (*TABLE_SUFFIXES, *LEAFLETS, *PAGES, *WORD, *XML, ".pdf")
OTHER_TYPE = "a type of file that Askwell does not read"

# A library, and what SQLite and Askwell keep beside it.
_LIBRARY = re.compile(r"\.askwell($|[-.])", re.IGNORECASE)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}
ABOUT_THE_FOLDER = {"readme", "license", "licence", "copying"}


def find_sources(paths: Iterable[str | Path]) -> tuple[list[Path], list[Skipped]]:
    """The files to read, each once, in the order given and by name within a folder; and those left out.

    A file that is named itself is returned whatever its type, so that `read_entries` can say what is wrong.
    """
    sources: list[Path] = []
    skipped: list[Skipped] = []
    seen: set[str] = set()
    for path in map(Path, paths):
        try:
            path.stat()
        except OSError as error:
            raise unreadable(path, error) from error
        real = os.path.realpath(path)
        if path.is_dir():
            for found in _walk(path, real, seen):
                if isinstance(found, Skipped):
                    skipped.append(found)
                else:
                    sources.append(found)
        elif path.suffix.lower() == ".askwell":
            skipped.append(Skipped(str(path), "a library, not content"))
        elif real not in seen:
            seen.add(real)
            sources.append(path)
    chosen = set(map(str, sources)) if skipped else set()
    return sources, [item for item in skipped if item.where not in chosen]


def _walk(folder: Path, real_folder: str, seen: set[str]) -> Iterator[Path | Skipped]:
    if real_folder in seen:
        return
    seen.add(real_folder)
    try:
        with os.scandir(folder) as listing:
            children = sorted(listing, key=lambda child: child.name)
    except OSError as error:
        # Were it only skipped, the entries that came from it would look withdrawn.
        raise unreadable(folder, error) from error
    names = {child.name for child in children}
    for child in children:
        name, path = child.name, folder / child.name
        if is_passed_over(name):
            continue
        # Resolving each of many thousand paths would take longer than listing them.
        real = os.path.realpath(path) if child.is_symlink() else f"{real_folder}{os.sep}{name}"
        if reason := why_not_content_among(name, names):
            yield Skipped(str(path), reason)
        elif child.is_symlink() and not path.exists():
            yield Skipped(str(path), "a broken link")
        elif child.is_dir():
            yield from _walk(path, real, seen)
        elif reason := why_not_content(path) if child.is_file() else OTHER_TYPE:
            yield Skipped(str(path), reason)
        elif real not in seen:
            seen.add(real)
            yield path


def is_passed_over(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES or bool(_LIBRARY.search(name))


def why_not_content(path: Path) -> str | None:
    if path.suffix.lower() not in SUFFIXES and not is_archive(path):
        return OTHER_TYPE
    if path.stem.lower() in ABOUT_THE_FOLDER:
        return "a read-me or licence (name the file itself to index it)"
    return None


def why_not_content_among(name: str, neighbours: Container[str]) -> str | None:
    if name != CORPUS and is_beir_folder(neighbours):
        return "in a BEIR folder, only corpus.jsonl is content"
    if name.endswith("_files") and any(f"{name[:-6]}{end}" in neighbours for end in PAGES):
        return "the pictures and scripts of a saved web page"
    return None
