"""From the files and folders that a user names to a library's entries."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.archives import is_archive, unpack
from askwell.formats.azure import azure_table
from askwell.formats.beir import CORPUS, is_beir_folder, is_corpus, read_corpus
from askwell.formats.dates import settle_dates
from askwell.formats.faq import COLUMN_NAMES, read_faq
from askwell.formats.headed import Outline, Split, headed_entries
from askwell.formats.leaflets import read_leaflet
from askwell.formats.limits import (
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    nested_too_deeply,
    read_limited,
    unreadable,
)
from askwell.formats.medquad import is_medquad, medquad_entries
from askwell.formats.tables import TABLE_SUFFIXES, read_sheets
from askwell.formats.xml import parse_xml
from askwell.records import Entry, Skipped

_LEAFLETS = (".md", ".markdown", ".txt")
_PAGES = (".html", ".htm", ".xhtml")
_WORD = (".docx", ".docm")
_XML = (".xml", ".nxml")
SUFFIXES = (*TABLE_SUFFIXES, *_LEAFLETS, *_PAGES, *_WORD, *_XML, ".pdf")
_OTHER_TYPE = "a type of file that Askwell does not read"

# A library, and what SQLite and Askwell keep beside it.
_LIBRARY = re.compile(r"\.askwell($|[-.])", re.IGNORECASE)
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}
_ABOUT_THE_FOLDER = {"readme", "license", "licence", "copying"}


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
    beir = is_beir_folder(folder)
    for child in children:
        name, path = child.name, folder / child.name
        if _is_passed_over(name):
            continue
        # Resolving each of many thousand paths would take longer than listing them.
        real = os.path.realpath(path) if child.is_symlink() else f"{real_folder}{os.sep}{name}"
        if beir and name != CORPUS:
            yield Skipped(str(path), "in a BEIR folder, only corpus.jsonl is content")
        elif child.is_symlink() and not path.exists():
            yield Skipped(str(path), "a broken link")
        elif name.endswith("_files") and any((folder / f"{name[:-6]}{end}").is_file() for end in _PAGES):
            yield Skipped(str(path), "the pictures and scripts of a saved web page")
        elif child.is_dir():
            yield from _walk(path, real, seen)
        elif reason := _why_not_content(path) if child.is_file() else _OTHER_TYPE:
            yield Skipped(str(path), reason)
        elif real not in seen:
            seen.add(real)
            yield path


def _is_passed_over(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES or bool(_LIBRARY.search(name))


def _why_not_content(path: Path) -> str | None:
    if path.suffix.lower() not in SUFFIXES and not is_archive(path):
        return _OTHER_TYPE
    if path.stem.lower() in _ABOUT_THE_FOLDER:
        return "a read-me or licence (name the file itself to index it)"
    return None


def read_entries(
    path: str | Path, columns: Mapping[str, str] | None = None, *, split: Split | None = None
) -> Iterator[Entry | Skipped]:
    """The entries of one file, and what in it was left out. Ids may repeat.

    `columns` names a table's column for any of the roles question, answer, id, url, source, wordings
    and synonyms. `split` divides a document that has no headings.
    """
    path, columns = Path(path), columns or {}
    if unknown := [role for role in columns if role not in COLUMN_NAMES]:
        raise InputError(
            f"'{unknown[0]}' is not the role of a column. Choose from: {', '.join(COLUMN_NAMES)}."
        )
    if is_archive(path):
        yield from _read_archive(path, columns, split)
    elif path.suffix.lower() in SUFFIXES:
        limit = MAX_TEXT_BYTES if path.suffix.lower() in _LEAFLETS + _PAGES + _XML else MAX_FILE_BYTES
        yield from _read_file(read_limited(path, limit), path, columns, split)
    else:
        raise InputError(
            f"{path} is {_OTHER_TYPE}. Save it as DOCX, PDF, HTML, Markdown, plain text (.txt), "
            "XLSX, CSV, TSV, JSON or JSON Lines."
        )


def may_hold_tables(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES or is_archive(path)


def _read_archive(path: Path, columns: Mapping[str, str], split: Split | None) -> list[Entry | Skipped]:
    """As a folder is read: a member that cannot be read is named, and the others are still read."""
    items: list[Entry | Skipped] = []
    for member in unpack(read_limited(path), path):
        if isinstance(member, Skipped):
            items.append(member)
            continue
        inside = member.path.relative_to(path)
        if any(map(_is_passed_over, inside.parts)):
            continue
        if reason := _why_not_content(member.path):
            items.append(Skipped(str(member.path), reason))
            continue
        try:
            found = _read_file(member.data, member.path, columns, split)
        except InputError as error:
            found = [Skipped(str(member.path), str(error))]
        origin = {"archive_member": inside.as_posix()}
        items += [
            replace(item, metadata={**item.metadata, **origin}) if isinstance(item, Entry) else item
            for item in found
        ]
    return items or [Skipped(str(path), "an empty archive")]


def _read_file(
    data: bytes, path: Path, columns: Mapping[str, str], split: Split | None
) -> list[Entry | Skipped]:
    items: list[Entry | Skipped] = []
    try:
        for item in _read_format(data, path, columns):
            items += headed_entries(item, split) if isinstance(item, Outline) else [item]
    except RecursionError as error:
        raise nested_too_deeply(path) from error
    return list(settle_dates(items, path))


def _read_format(data: bytes, path: Path, columns: Mapping[str, str]) -> Iterable[Entry | Outline | Skipped]:
    """A reader that needs a large library is imported only when a file calls for it."""
    suffix = path.suffix.lower()
    if suffix in _LEAFLETS:
        return read_leaflet(data, path)
    if suffix in _XML:
        return _read_xml(data, path)
    if suffix in _PAGES:
        from askwell.formats.webpages import read_webpage

        return read_webpage(data, path)
    if suffix in _WORD:
        from askwell.formats.word import read_word

        return read_word(data, path)
    if suffix == ".pdf":
        from askwell.formats.pdf import read_pdf

        return read_pdf(data, path)
    if suffix == ".json" and (export := azure_table(data, path)):
        return read_faq([export], path, columns)
    expected = [*columns.values(), *(name for names in COLUMN_NAMES.values() for name in names)]
    sheets, hidden = read_sheets(path, expect=expected, data=data)
    if len(sheets) == 1 and is_corpus(sheets[0]) and not columns:
        return [*read_corpus(sheets[0], path), *hidden]
    return [*read_faq(sheets, path, columns), *hidden]


def _read_xml(data: bytes, path: Path) -> Iterable[Entry | Outline | Skipped]:
    root = parse_xml(data, name=str(path))
    if is_medquad(root):
        return medquad_entries(root, path)
    if root.find(".//{*}article-meta") is not None or root.find("{*}body/{*}sec") is not None:
        from askwell.formats.articles import article_outlines

        return article_outlines(root, path)
    if next(root.iter("health-topic"), None) is not None:
        from askwell.formats.medlineplus import topic_entries

        return topic_entries(root, path)
    raise InputError(
        f"{path} is XML, but not MedQuAD's, a JATS article or MedlinePlus's health topics. "
        "Save its content as a table or as Markdown."
    )
