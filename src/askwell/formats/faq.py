"""FAQ tables: a question and its answer a row."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.askers_words import names_askers_words
from askwell.formats.ids import make_id
from askwell.formats.tables import Row, Table, column_key
from askwell.records import Entry, Skipped

COLUMN_NAMES = {
    "question": (
        *("question", "questions", "q", "question text", "question 1", "faq", "faq question", "query"),
        *("title", "heading", "prompt", "name"),
    ),
    "answer": (
        *("answer", "answers", "a", "answer text", "faq answer", "response", "reply", "approved answer"),
        *("text", "content", "body"),
    ),
    "id": ("id", "qna id", "faq id", "question id", "entry id", "qid", "identifier", "ref"),
    "url": ("url", "link", "source url", "source link", "href", "web page", "metadata.url"),
    "source": ("source", "publisher", "organisation", "organization", "metadata.source"),
    "wordings": (
        *("wordings", "other wordings", "alternative wordings", "alternate wordings", "other questions"),
        *("alternative questions", "alternate questions", "alt questions", "similar questions"),
        *("alternatives", "paraphrases", "phrasings", "variants", "variations", "utterances", "questions"),
    ),
    "synonyms": ("synonyms", "also called", "also known as", "aka", "other names", "aliases", "keywords"),
}
"""For each role, the names by which its column is found, the best first."""

_NUMBERED = re.compile(r"s?\d*$")
_LINK = re.compile(r"^/|\w\.\w|\w:\S")
_BULLET = re.compile(r"^[-*•]\s+")


@dataclass(frozen=True)
class _Layout:
    """Which columns of a table hold what."""

    question: str
    answer: str
    id: str | None
    url: str | None
    source: str | None
    wordings: list[str]
    synonyms: list[str]
    metadata: list[str]
    azure: bool


def read_faq(sheets: list[Table], path: Path, columns: Mapping[str, str]) -> Iterator[Entry | Skipped]:
    """The entries of every sheet that has questions and answers. `columns` overrides columns by role."""
    rows: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    problems, skipped = [], []
    for table in sheets:
        try:
            layout = _find_layout(table, columns)
        except InputError as error:
            problems.append((len(table.rows), error))
            skipped.append(Skipped(table.name, "a sheet without question and answer columns"))
            continue
        for row in table.rows:
            entry = _read_row(row, layout, path)
            if isinstance(entry, Skipped):
                skipped.append(entry)
            else:
                rows[entry.id, entry.text].append(entry)
    if len(problems) == len(sheets):
        raise max(problems, key=lambda problem: problem[0])[1]
    if not rows and not skipped:
        skipped.append(Skipped(str(path), "a header but no rows"))
    yield from map(_merge, rows.values())
    yield from skipped


def _find_layout(table: Table, overrides: Mapping[str, str]) -> _Layout:
    found = {role: table.find((), name) for role, name in overrides.items()}
    for role in ("question", "answer", "id", "url", "source"):
        if role not in found:
            free = replace(table, columns=tuple(name for name in table.columns if name not in found.values()))
            found[role] = free.find(COLUMN_NAMES[role]) or _find_annotated(free, role)
    question, answer = found["question"], found["answer"]
    if question is None or answer is None:
        role = "question" if question is None else "answer"
        raise table.missing(role, flag=f"--{role}-column")

    def several(role: str) -> list[str]:
        names = [overrides[role]] if role in overrides else list(COLUMN_NAMES[role])
        stems = {_stem(name) for name in ([*names, question] if role == "wordings" else names)}
        others = (name for name in table.columns if name not in found.values() and _stem(name) in stems)
        return [name for name in (found.get(role), *others) if name]

    wordings, synonyms = several("wordings"), several("synonyms")
    used = {*found.values(), *wordings, *synonyms}
    azure = table.find(["QnaId", "IsContextOnly"]) or (table.find(["Metadata"]) and table.find(["Source"]))
    if azure and (unvetted := next(filter(names_askers_words, filter(None, used)), None)):
        raise InputError(
            f"{table.name}: the column '{unvetted}' holds askers' own words, which are never stored. "
            "Choose another column."
        )
    return _Layout(
        *(question, answer, found["id"], found["url"], found["source"], wordings, synonyms),
        metadata=[name for name in table.columns if name not in used],
        azure=bool(azure),
    )


def _find_annotated(table: Table, role: str) -> str | None:
    """The one column that is named like "Answer (approved)"."""
    names = [name for name in table.columns if column_key(name.partition("(")[0]) == role]
    return names[0] if len(names) == 1 else None


def _stem(name: str) -> str:
    """`Synonyms`, `synonym 2` and `Synonym_3` have one stem."""
    return _NUMBERED.sub("", column_key(name))


def _read_row(row: Row, layout: _Layout, path: Path) -> Entry | Skipped:
    questions = _split_questions(row[layout.question], listed=column_key(layout.question) == "questions")
    text, source, url = row[layout.answer], row[layout.source], row[layout.url]
    metadata = {name.removeprefix("metadata."): row[name] for name in layout.metadata if row[name]}
    if layout.azure:
        if any(column_key(k) == "iscontextonly" and v.lower() in ("true", "1") for k, v in metadata.items()):
            return Skipped(row.where, "a follow-up that makes sense only after another answer")
        text, metadata = text.replace("\\n", "\n").strip(), _azure_metadata(metadata)
    if not questions or not text:
        return Skipped(row.where, "no answer" if questions else "no question")
    if layout.url and url and not _LINK.search(url):
        metadata[layout.url], url = url, ""  # Such as "N/A" or "ask at reception".
    title = questions[0]
    wordings = (item for name in layout.wordings for item in _split_list(row[name], "\n|;"))
    synonyms = (item for name in layout.synonyms for item in _split_list(row[name], "\n|;,"))
    return Entry(
        id=row[layout.id] or make_id(path.stem, title),
        title=title,
        text=text,
        source=source or path.name,
        url=url or (source if re.fullmatch(r"https?://\S+", source) else None),
        wordings=_distinct([*questions[1:], *wordings], but=title),
        synonyms=_distinct(synonyms),
        metadata=metadata,
    )


def _azure_metadata(cells: dict[str, str]) -> dict[str, str]:
    metadata = {}
    for name, cell in cells.items():
        pairs = [item.partition(":") for item in cell.split("|") if item.strip()]
        if column_key(name) == "metadata" and all(colon for _, colon, _ in pairs):
            metadata.update({key.strip(): value.strip() for key, _, value in pairs})
        elif cell != "[]" and column_key(name) != "iscontextonly":
            metadata[name] = cell
    return metadata


def _split_questions(cell: str, *, listed: bool) -> list[str]:
    """A line break may only wrap one question, so the cell is a list only if its items are questions."""
    items = _split_list(cell, "\n|")
    if listed or all(item.endswith("?") for item in items):
        return items
    return [" ".join(cell.split())]


def _split_list(cell: str, separators: str) -> list[str]:
    """Split at the first of `separators` that occurs, so that an item may hold the later ones."""
    items = _written_list(cell)
    if items is None:
        items = cell.split(next((mark for mark in separators if mark in cell), "\n"))
    return [text for item in items if (text := " ".join(_BULLET.sub("", item.strip()).split()))]


def _written_list(cell: str) -> list[str] | None:
    """A list as a data frame saves it in a cell: `['a', 'b']`."""
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(cell)
            if isinstance(value, list):
                return [str(item).encode(errors="replace").decode() for item in value]
    return None


def _distinct(items: Iterable[str], *, but: str = "") -> tuple[str, ...]:
    return tuple(item for item in dict.fromkeys(items) if item != but)


def _merge(rows: list[Entry]) -> Entry:
    """Rows that share an id and an answer are wordings of one entry."""
    first = rows[0]
    if len(rows) == 1:
        return first
    return replace(
        first,
        url=next((row.url for row in rows if row.url), None),
        wordings=_distinct((text for row in rows for text in (row.title, *row.wordings)), but=first.title),
        synonyms=_distinct(name for row in rows for name in row.synonyms),
        metadata={key: value for row in reversed(rows) for key, value in row.metadata.items()},
    )
