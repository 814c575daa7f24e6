"""What the data set builder's workers do. A job takes a batch, and returns only what its caller needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from askwell.embeddings.protocol import Embedding
from askwell.embeddings.specs import load_embedding
from askwell.errors import InputError, ModelError
from askwell.formats.jats import LEVELS
from askwell.notices import ignore_notice
from askwell.records import Document, Skipped
from askwell.sections.boilerplate import Boilerplate, Marks, marks_of
from askwell.sections.corpora import RawFile, parse_file
from askwell.sections.headings import HeadingMatcher, Match, outline
from askwell.sections.likeness import Likeness
from askwell.sections.splits import subject_names


@dataclass(frozen=True)
class Article:
    """Enough of a document to rank it, split it and find it again."""

    file: int
    place: int
    id: str
    title: str
    outline: list[str]
    names: list[str]


@dataclass(frozen=True)
class Encoder:
    """Names an embedding, which each worker loads once."""

    spec: str
    fingerprint: str
    cache: bool

    @lru_cache(maxsize=1)  # noqa: B019 (the cache is meant to keep the embedding alive)
    def load(self) -> Embedding:
        embedding = load_embedding(self.spec, cache=self.cache, notify=ignore_notice)
        if embedding.fingerprint != self.fingerprint:
            raise ModelError(f"A worker has another '{self.spec}'. Give all machines the same files.")
        return embedding


@dataclass(frozen=True)
class Labelled:
    document: Document
    marks: tuple[Marks, Marks]
    matches: list[Match]
    """One a section; none without a reference."""
    checks: list[tuple[str, str]]
    """The document's own label and the transferred one, for each outermost section that had its own."""


def texts_of(document: Document) -> list[str]:
    """Lines to train word vectors on. A heading shares a line with its text, to give its words context."""
    sections = (f"{section.heading} {section.text}" for section in document.sections)
    return "\n".join([document.title, document.abstract, *sections]).splitlines()


def read_texts(files: Sequence[tuple[int, RawFile | Skipped]]) -> list[str]:
    documents = (found for _, file in files for found in parse_file(file) if isinstance(found, Document))
    return [text for document in documents for text in texts_of(document)]


def survey(files: Sequence[tuple[int, RawFile | Skipped]]) -> list[Article | Skipped]:
    return [
        Article(number, place, found.id, found.title, outline(found), subject_names(found))
        if isinstance(found, Document)
        else found
        for number, file in files
        for place, found in enumerate(parse_file(file))
    ]


def score(likeness: Likeness, encoder: Encoder, articles: Sequence[Article]) -> list[tuple[float, Article]]:
    scores = likeness.score([article.outline for article in articles], encoder.load())
    return list(zip(scores, articles, strict=True))


def label(
    transfer: tuple[HeadingMatcher, Encoder] | None,
    files: Sequence[tuple[list[Article], RawFile | Skipped]],
) -> list[Labelled]:
    """Read the chosen articles in full. Without `transfer` they keep their own labels."""
    documents = [document for articles, file in files for document in _read_again(articles, file)]
    if transfer is None:
        return [Labelled(document, marks_of(document), [], []) for document in documents]
    matcher, encoder = transfer
    return list(map(_relabel, documents, matcher.match(documents, encoder.load())))


def clean(boilerplate: Boilerplate | None, documents: Sequence[Document]) -> list[tuple[Document, int]]:
    return [boilerplate.remove(document) if boilerplate else (document, 0) for document in documents]


def _read_again(articles: list[Article], file: RawFile | Skipped) -> list[Document]:
    found = {place: item for place, item in enumerate(parse_file(file)) if isinstance(item, Document)}
    for article in articles:
        if article.place not in found or found[article.place].id != article.id:
            raise InputError(f"The corpus changed while it was read, at {article.id}. Run the build again.")
    return [found[article.place] for article in articles]


def _relabel(document: Document, matches: list[Match]) -> Labelled:
    pairs = list(zip(document.sections, matches, strict=True))
    runs = groupby((section.heading.split(LEVELS)[0], section.label, match.label) for section, match in pairs)
    checks = [(own, transferred) for (_, own, transferred), _ in runs if own]
    sections = tuple(replace(section, label=match.label) for section, match in pairs)
    return Labelled(replace(document, sections=sections), marks_of(document), matches, checks)
