"""PubTator: titles and abstracts with their mentions linked to concept ids."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.textfile import read_text

_TEXT_LINE = re.compile(r"\s*([^|\t]+)\|([ta])\|(.*)")
_ID_SEPARATOR = re.compile(r"[|+;,]")
_RELATION = re.compile(r"[A-Za-z][\w:-]+")
_NO_ID = ("", "-", "-1")


@dataclass(frozen=True)
class Annotation:
    start: int
    end: int
    ids: tuple[str, ...]
    """Several for a mention such as "breast and ovarian cancer"; none for one that was not linked."""
    type: str = ""


@dataclass(frozen=True)
class LinkedText:
    id: str
    text: str
    annotations: tuple[Annotation, ...]


@dataclass
class _PartialArticle:
    id: str
    title: str
    abstract: str = ""
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.abstract}" if self.abstract else self.title


def is_pubtator(path: Path) -> bool:
    with path.open("rb") as file:
        return b"|t|" in file.read(400).replace(b"\0", b"")


def read_pubtator(path: str | Path) -> list[LinkedText]:
    """The documents of a file. Relations are not read, and "MESH:D003920" becomes "D003920"."""
    articles: list[_PartialArticle] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        where, fields = f"{path}, line {number}", [part.strip() for part in line.split("\t")]
        found = _TEXT_LINE.fullmatch(line)
        if found and found[2] == "t":
            articles.append(_PartialArticle(found[1], found[3]))
        elif (
            not articles or (found[1] if found else fields[0]) != articles[-1].id or not (found or fields[2:])
        ):
            raise InputError(
                f"{where} does not continue a PubTator document. Write 'ID|t|title', 'ID|a|abstract', "
                "then ID, start, end, text, type and concept with tabs between them."
            )
        elif found:
            articles[-1].abstract = found[3]
        elif not _RELATION.fullmatch(fields[1]):
            articles[-1].annotations.append(_annotation(fields, articles[-1], where))
    if not articles:
        raise InputError(f"{path} holds no documents. Give a PubTator file.")
    return [LinkedText(article.id, article.text, tuple(article.annotations)) for article in articles]


def _annotation(fields: list[str], article: _PartialArticle, where: str) -> Annotation:
    _, start, end, mention, kind, concepts, *_ = [*fields, "", "", ""]
    if not _stands_at(mention, article.text, start, end):
        # The offsets count spaces that end the title, unless an editor added those later.
        article.title = article.title.rstrip()
    if not _stands_at(mention, article.text, start, end):
        raise InputError(
            f"{where}: the text from {start} to {end} is not '{mention}'. Correct the offsets, which count "
            "characters from 0 over the title, one space and the abstract."
        )
    ids = (concept.strip().removeprefix("MESH:") for concept in _ID_SEPARATOR.split(concepts))
    return Annotation(int(start), int(end), tuple(dict.fromkeys(i for i in ids if i not in _NO_ID)), kind)


def _stands_at(mention: str, text: str, start: str, end: str) -> bool:
    if not (start.isdecimal() and end.isdecimal() and int(start) < int(end) <= len(text)):
        return False
    # Published files differ from their own texts in quotation marks and spaces.
    return _letters(text[int(start) : int(end)]) == _letters(mention)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
