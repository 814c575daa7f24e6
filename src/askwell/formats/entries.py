"""From a file of any format to a library's entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.archives import ARCHIVE_MEMBER, Member, is_archive, unpack
from askwell.formats.askers_words import leave_out_askers_words, refuse_export_text
from askwell.formats.azure import azure_table
from askwell.formats.beir import is_corpus, read_corpus
from askwell.formats.dates import settle_dates
from askwell.formats.faq import COLUMN_NAMES, read_faq
from askwell.formats.headed import Outline, Split, headed_entries
from askwell.formats.leaflets import read_leaflet
from askwell.formats.limits import (
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    nested_too_deeply,
    read_limited,
)
from askwell.formats.medquad import is_medquad, medquad_entries
from askwell.formats.sources import (
    LEAFLETS,
    OTHER_TYPE,
    PAGES,
    SUFFIXES,
    WORD,
    XML,
    is_passed_over,
    why_not_content,
    why_not_content_among,
)
from askwell.formats.tables import TABLE_SUFFIXES, read_sheets
from askwell.formats.textfile import readable_path
from askwell.formats.xml import parse_xml
from askwell.records import Entry, Skipped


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
        limit = MAX_TEXT_BYTES if path.suffix.lower() in LEAFLETS + PAGES + XML else MAX_FILE_BYTES
        yield from _read_file(read_limited(path, limit), path, columns, split)
    else:
        raise InputError(
            f"{path} is {OTHER_TYPE}. Save it as DOCX, PDF, HTML, Markdown, plain text (.txt), "
            "XLSX, CSV, TSV, JSON or JSON Lines."
        )


def may_hold_tables(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES or is_archive(path)


def _read_archive(path: Path, columns: Mapping[str, str], split: Split | None) -> list[Entry | Skipped]:
    """As a folder is read: a member that cannot be read is named, and the others are still read."""
    members: list[tuple[tuple[str, ...], list[Entry | Skipped]]] = []
    for member in unpack(read_limited(path), path):
        if isinstance(member, Skipped):
            members.append(((), [member]))
            continue
        inside = member.path.relative_to(path)
        if not any(map(is_passed_over, inside.parts)):
            members.append((inside.parts, _read_member(member, inside, columns, split)))
    # A tar file tells what a folder holds only at its end.
    folders: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for parts, _ in members:
        for depth in range(len(parts))[-2:]:  # No rule asks about a neighbour without files of its own.
            folders[parts[:depth]].add(parts[depth])
    items: list[Entry | Skipped] = []
    for parts, found in members:
        reasons = (
            why_not_content_among(name, folders.get(parts[:depth], ())) for depth, name in enumerate(parts)
        )
        reason = next(filter(None, reasons), None)
        items += [Skipped(str(path.joinpath(*parts)), reason)] if reason else found
    return items or [Skipped(str(path), "an empty archive")]


def _read_member(
    member: Member, inside: Path, columns: Mapping[str, str], split: Split | None
) -> list[Entry | Skipped]:
    if reason := why_not_content(member.path):
        return [Skipped(str(member.path), reason)]
    try:
        found = _read_file(member.data, member.path, columns, split)
    except InputError as error:
        return [Skipped(str(member.path), str(error))]
    origin = {ARCHIVE_MEMBER: inside.as_posix()}
    return [
        replace(item, metadata={**item.metadata, **origin}) if isinstance(item, Entry) else item
        for item in found
    ]


def _read_file(
    data: bytes, path: Path, columns: Mapping[str, str], split: Split | None
) -> list[Entry | Skipped]:
    items: list[Entry | Skipped] = []
    path = readable_path(path)
    try:
        for item in _read_format(data, path, columns):
            if isinstance(item, Outline):
                refuse_export_text((block.text for block in item.blocks), path)
                items += headed_entries(item, split)
            else:
                items.append(item)
    except RecursionError as error:
        raise nested_too_deeply(path) from error
    return list(settle_dates(leave_out_askers_words(items, path), path))


def _read_format(data: bytes, path: Path, columns: Mapping[str, str]) -> Iterable[Entry | Outline | Skipped]:
    """A reader that needs a large library is imported only when a file calls for it."""
    suffix = path.suffix.lower()
    if suffix in LEAFLETS:
        return read_leaflet(data, path)
    if suffix in XML:
        return _read_xml(data, path)
    if suffix in PAGES:
        from askwell.formats.webpages import read_webpage

        return read_webpage(data, path)
    if suffix in WORD:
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
