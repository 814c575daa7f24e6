"""MedQuAD's XML (Ben Abacha & Demner-Fushman 2019): one web page a file, as questions and answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from askwell.errors import InputError
from askwell.formats.xml import parse_xml, text_of
from askwell.records import Entry, Skipped

if TYPE_CHECKING:
    from lxml.etree import _Element

_ROOTS = ("Document", "DiseaseFile", "doc")


@dataclass(frozen=True)
class MedquadQuestion:
    id: str
    """The file's own `qid`, which other sources use too."""
    qtype: str
    question: str
    answer: str
    """Empty where the publisher's copyright did not allow a copy."""


@dataclass(frozen=True)
class MedquadPage:
    id: str
    focus: str
    """The disease, drug or other subject of every question."""
    synonyms: tuple[str, ...]
    cuis: tuple[str, ...]
    """The focus's concept ids in UMLS."""
    source: str
    url: str | None
    questions: tuple[MedquadQuestion, ...]
    category: str = ""
    """Disease, Drug or Other, where the file says."""


def read_medquad(path: str | Path) -> MedquadPage:
    """Read one file, in any of the collection's three dialects."""
    return medquad_page(parse_xml(path), str(path))


def is_medquad(root: "_Element") -> bool:
    return root.tag in _ROOTS and next(root.iter("QAPairs", "qaPairs"), None) is not None


def medquad_page(root: "_Element", name: str) -> MedquadPage:
    """As `read_medquad`, for the parsed root of the file called `name`."""
    if not is_medquad(root):
        raise InputError(
            f"{name} is XML, but not MedQuAD's: it has no <Document> with <QAPairs>. "
            "Save its content as a table or as Markdown."
        )
    page_id = root.get("id") or root.get("fid") or root.get("docid") or Path(name).stem
    pairs = enumerate(root.iter("QAPair", "pair"), 1)
    return MedquadPage(
        id=page_id,
        focus=next(iter(_texts(root, "Focus", "doctitle-focus")), ""),
        synonyms=_texts(root, "Synonym"),
        cuis=_texts(root, "CUI", "cui"),
        source=root.get("source") or root.get("corpus") or "",
        url=root.get("url") or None,
        questions=tuple(_question(pair, f"{page_id}-{number}") for number, pair in pairs),
        category=next(iter(_texts(root, "Category")), ""),
    )


def medquad_entries(root: "_Element", path: Path) -> Iterator[Entry | Skipped]:
    page = medquad_page(root, str(path))
    if not page.questions:
        yield Skipped(str(path), "no questions in the file")
    for item in page.questions:
        if not item.answer or not item.question:
            yield Skipped(f"{path}, question {item.id}", "no question" if item.answer else "no answer")
            continue
        metadata = {"focus": page.focus, "qtype": item.qtype, "cuis": " ".join(page.cuis)}
        yield Entry(
            id=f"{page.source or path.stem}_{item.id}",
            title=item.question,
            text=item.answer,
            source=page.source or path.name,
            url=page.url,
            synonyms=page.synonyms,
            metadata={name: value for name, value in metadata.items() if value},
        )


def _question(pair: "_Element", default_id: str) -> MedquadQuestion:
    question = next(pair.iter("Question", "question"), None)
    attributes = {} if question is None else dict(question.items())
    return MedquadQuestion(
        id=attributes.get("qid") or default_id,
        qtype=attributes.get("qtype", ""),
        question=" ".join(text_of(question).split()),
        answer="\n\n".join(filter(None, map(text_of, pair.iter("Answer", "answer")))),
    )


def _texts(root: "_Element", *tags: str) -> tuple[str, ...]:
    texts = (" ".join(text_of(element).split()) for element in root.iter(*tags))
    return tuple(dict.fromkeys(filter(None, texts)))
