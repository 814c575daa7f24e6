"""WikiSection's JSON (Arnold et al. 2019): documents whose sections are ranges of one text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from askwell.errors import InputError
from askwell.files import atomic_file
from askwell.formats.limits import read_limited
from askwell.formats.textfile import decode_text
from askwell.records import Document, Section

# Decoding drops byte-order marks. One inside a text counts in the offsets, so it is escaped first.
_INNER_MARK = re.compile(rb"(?<=[^\r\n])\xef\xbb\xbf")


def read_wikisection(path: str | Path) -> list[Document]:
    """The documents of a file that holds a list of them, one alone, or one a line."""
    return parse_wikisection(read_limited(path), str(path))


def parse_wikisection(content: bytes, name: str) -> list[Document]:
    """As `read_wikisection`, from the file's bytes. The label "disease.cause" is read as "cause"."""
    text = decode_text(_INNER_MARK.sub(rb"\\ufeff", content), name)
    documents = []
    for number, item in enumerate(_items(text, name), start=1):
        try:
            documents.append(_document(item, f"{Path(name).name}#{number}"))
        except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
            fault = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{name}, document {number}, is not in WikiSection's format: {fault}. Each document needs "
                "'text', and 'annotations' with 'begin' and 'length'."
            ) from error
    return documents


def write_wikisection(path: str | Path, documents: Iterable[Document]) -> None:
    with wikisection_writer(path) as write:
        for document in documents:
            write(document)


@contextmanager
def wikisection_writer(path: str | Path) -> Iterator[Callable[[Document], None]]:
    """Yield a function that adds one document to the file, so that none has to stay in memory."""
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        separator = "\n"

        def write(document: Document) -> None:
            nonlocal separator
            file.write(separator + json.dumps(_item(document), ensure_ascii=False))
            separator = ",\n"

        file.write("[")
        yield write
        file.write("\n]\n")


def _items(text: str, name: str) -> list[Any]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        try:
            return [json.loads(line) for line in text.strip().split("\n") if line.strip()]
        except (ValueError, RecursionError):
            raise InputError(f"{name} is not valid JSON: {error}. Correct it or export it again.") from error
    return whole if isinstance(whole, list) else [whole]


def _document(item: dict[str, Any], fallback_id: str) -> Document:
    if not isinstance(item, dict) or not isinstance(item["text"], str):
        raise ValueError("it is not an object with a text")
    kind = str(item.get("type") or "").strip()
    annotations = [
        found
        for found in item["annotations"]
        if found.get("class", "SectionAnnotation") == "SectionAnnotation"
    ]
    annotations.sort(key=lambda found: int(found["begin"]))
    ranges = [(int(found["begin"]), int(found["begin"]) + int(found["length"])) for found in annotations]
    cut = _cutter(item["text"], ranges[-1][1] if ranges else 0)
    sections, covered = [], 0
    for found, (begin, end) in zip(annotations, ranges, strict=True):
        if begin < covered or end < begin:
            raise ValueError(f"the section at {begin} overlaps another or has a negative range")
        label = _label(str(found.get("sectionLabel") or ""), kind)
        sections.append(Section("", cut(covered, begin)))
        sections.append(Section(str(found.get("sectionHeading") or ""), cut(begin, end), label))
        covered = end
    sections.append(Section("", cut(covered, None)))
    return Document(
        id=str(fallback_id if item.get("id") in (None, "") else item["id"]),
        title=str(item.get("title") or ""),
        sections=tuple(section for section in sections if section.text),
        abstract=str(item.get("abstract") or "").strip(),
        metadata={"type": kind} if kind else {},
    )


def _label(written: str, kind: str) -> str | None:
    prefix = f"{kind.rstrip('.')}.".lower()
    label = written.strip()
    return (label[len(prefix) :] if label.lower().startswith(prefix) else label) or None


def _cutter(text: str, last_end: int) -> Callable[[int, int | None], str]:
    """Offsets are Java's, in UTF-16 units, unless they end exactly at the text's last character."""
    units = text.encode("utf-16-le", "surrogatepass")
    if last_end == len(text) != len(units) // 2:
        return lambda begin, end: text[begin:end].strip()
    if last_end > len(units) // 2 + 1:  # the last line break is often trimmed
        raise ValueError(f"a section ends at {last_end}, beyond the text's {len(text)} characters")
    return lambda begin, end: (
        units[2 * begin : None if end is None else 2 * end].decode("utf-16-le", "replace").strip()
    )


def _item(document: Document) -> dict[str, Any]:
    kind = document.metadata.get("type", "document")
    annotations, begin = [], 0
    for section in document.sections:
        length = len(section.text.encode("utf-16-le")) // 2 + 1
        annotations.append(
            {
                "class": "SectionAnnotation",
                "begin": begin,
                "length": length,
                "sectionHeading": section.heading,
                "sectionLabel": section.label and f"{kind}.{section.label}",
            }
        )
        begin += length
    return {
        "id": document.id,
        "type": kind,
        "title": document.title,
        "abstract": document.abstract,
        "text": "".join(section.text + "\n" for section in document.sections),
        "annotations": annotations,
    }
