"""Documents from files, folders and tar archives, one file in memory at a time."""

import lzma
import os
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from askwell.datasets.wikisection import parse_wikisection
from askwell.errors import InputError
from askwell.formats.jats import articles_in
from askwell.formats.limits import MAX_FILE_BYTES, expansion_limit, read_limited, unreadable
from askwell.formats.medquad import MedquadPage, medquad_page
from askwell.formats.sources import ABOUT_THE_FOLDER
from askwell.formats.textfile import decode_text
from askwell.formats.xml import parse_xml
from askwell.notices import log_notice
from askwell.progress import Progress, silent
from askwell.records import Document, Section, Skipped

UNREADABLE, NO_TEXT, OTHER_KIND = "unreadable", "no text", "another kind of file"

_XML, _JSON, _TEXT = (".xml", ".nxml"), (".json", ".jsonl"), (".txt", ".md")
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_HEADING = re.compile(r"^#{1,6}[ \t]+(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class RawFile:
    """A file's bytes, which can travel to a worker that does not share this machine's disks."""

    name: str
    content: bytes


def read_documents(
    paths: Iterable[str | Path], *, on_skip: Callable[[Skipped], None] | None = None
) -> Iterator[Document]:
    """Stream documents from a corpus, with one file in memory at a time.

    Args:
        paths: JATS, WikiSection, MedQuAD and text files, and folders and tar archives of them.
        on_skip: Called for each file that is broken, has no text or is of another kind. Without it, a
            broken file is an error, and the others are counted in the log.

    Yields:
        Each document, with its `id`, `title` and `sections`.

    Raises:
        InputError: A path does not exist, or a file is broken and there is no `on_skip`.

    Example:
        >>> skipped = []
        >>> documents = list(askwell.read_documents(["articles"], on_skip=skipped.append))
    """
    passed_over: Counter[str] = Counter()
    for file in raw_files(paths):
        for found in parse_file(file):
            if isinstance(found, Document):
                yield found
            elif on_skip:
                on_skip(found)
            elif found.reason == UNREADABLE:
                raise InputError(found.where)
            else:
                passed_over[found.reason] += 1
    for reason, count in passed_over.items():
        log_notice(f"Skipped {count:,} ({reason}). Pass `on_skip` to `read_documents` to learn which.")


def raw_files(paths: Iterable[str | Path], progress: Progress = silent) -> Iterator[RawFile | Skipped]:
    """The files under `paths`, in a fixed order. The `where` of an unreadable one is the whole message."""
    given = [Path(path) for path in paths]
    for path in given:
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        if path.is_file() and not path.name.lower().endswith(_XML + _JSON + _TEXT + _ARCHIVES):
            raise InputError(
                f"{path} is not a kind of file that holds documents. Give JATS or MedQuAD (.xml, .nxml), "
                "WikiSection (.json), text (.txt, .md), or a folder or tar archive of them."
            )
    named = set(given)
    total, done = sum(map(_size, _walk(given))), 0
    for path in _walk(given):
        if path in named or _is_wanted(path.name) or path.name.lower().endswith(_ARCHIVES):
            for file, position in _open(path):
                progress("Reading (MB)", (done + position) >> 20, total >> 20)
                yield file
        else:
            yield Skipped(str(path), OTHER_KIND)
        done += _size(path)


def parse_file(file: RawFile | Skipped) -> list[Document | Skipped]:
    if isinstance(file, Skipped):
        return [file]
    try:
        documents = _documents(file)
    except InputError as error:
        return [Skipped(str(error), UNREADABLE)]
    return [found if found.sections else Skipped(file.name, NO_TEXT) for found in documents] or [
        Skipped(file.name, NO_TEXT)
    ]


def _is_wanted(name: str) -> bool:
    file = PurePath(name.lower())
    known = file.suffix in _XML + _JSON + _TEXT
    return known and not file.name.startswith(".") and file.stem not in ABOUT_THE_FOLDER


def _walk(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        unlisted: list[OSError] = []
        for folder, folders, names in os.walk(path, onerror=unlisted.append):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            # A link to a folder is not followed, so it goes with the files, to be reported.
            links = [name for name in folders if Path(folder, name).is_symlink()]
            yield from (Path(folder, name) for name in sorted(names + links))
        if unlisted:
            raise unreadable(unlisted[0].filename, unlisted[0])


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _open(path: Path) -> Iterator[tuple[RawFile | Skipped, int]]:
    """A file or an archive's members, each with how far into `path` it ends."""
    if not path.name.lower().endswith(_ARCHIVES):
        try:
            yield RawFile(str(path), read_limited(path)), _size(path)
        except InputError as error:
            yield Skipped(str(error), UNREADABLE), 0
        return
    try:
        with path.open("rb") as file, tarfile.open(fileobj=file) as archive:
            yield from ((member, file.tell()) for member in _members(archive, path))
    except (tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError):
        fault = f"{path} is damaged or cut short, and was read only up to there. Fetch it again."
        yield Skipped(fault, UNREADABLE), 0


def _members(archive: tarfile.TarFile, path: Path) -> Iterator[RawFile | Skipped]:
    limit = expansion_limit(path.stat().st_size)
    while member := archive.next():
        archive.members.clear()  # type: ignore[attr-defined]  # or it would list millions of files
        name = f"{path}/{member.name}"
        if member.offset_data + member.size > limit:
            fault = f"{path} unpacks to more than the limit for its size, and was read only up to there."
            yield Skipped(f"{fault} Unpack it yourself.", UNREADABLE)
            return
        if member.isdir():
            continue
        if not (member.isfile() and _is_wanted(member.name)):
            yield Skipped(name, OTHER_KIND)
        elif member.size > MAX_FILE_BYTES:
            yield Skipped(f"{name} is larger than the limit for one file. Split it.", UNREADABLE)
        elif content := archive.extractfile(member):
            yield RawFile(name, content.read())


def _documents(file: RawFile) -> list[Document]:
    path = PurePath(file.name)
    if path.suffix.lower() in _JSON:
        return parse_wikisection(file.content, file.name)
    if path.suffix.lower() in _TEXT:
        return [_from_text(decode_text(file.content, file.name), file.name)]
    root = parse_xml(file.content, name=file.name)
    if articles := articles_in(root):
        return [
            found if found.id else replace(found, id=f"{file.name}#{number}")
            for number, found in enumerate(articles, start=1)
        ]
    if root.tag not in ("Document", "DiseaseFile", "doc"):
        raise InputError(f"{file.name} is XML, but neither JATS nor MedQuAD. Convert it to one, or to text.")
    return [_from_medquad(medquad_page(root, file.name), path)]


def _from_medquad(page: MedquadPage, path: PurePath) -> Document:
    """A question's type is its answer's heading and label. The question would give the label away."""
    # So would the "Summary : " that opens one source's overviews.
    sections = [
        Section(item.qtype, item.answer.removeprefix("Summary : "), item.qtype or None)
        for item in page.questions
        if item.answer
    ]
    return Document(
        id=f"{page.source}/{path.stem}",
        title=page.focus,
        sections=tuple(sections),
        metadata={"type": "disease", "synonyms": "\n".join(page.synonyms)},
    )


def _from_text(text: str, name: str) -> Document:
    """A line that starts with "#", as in Markdown, is a heading. The metadata keeps the text as it was."""
    pieces = ["", *_HEADING.split(text)]
    sections = [
        Section(heading.strip(), body.strip())
        for heading, body in zip(pieces[::2], pieces[1::2], strict=True)
        if body.strip()
    ]
    return Document(id=name, title=PurePath(name).stem, sections=tuple(sections), metadata={"text": text})
