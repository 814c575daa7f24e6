"""The BEIR layout (Thakur et al. 2021): `corpus.jsonl`, `queries.jsonl` and judgements under `qrels/`."""

import textwrap
from collections.abc import Container, Iterator
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.tables import Table, read_table
from askwell.formats.values import parse_number
from askwell.records import Entry, Skipped

CORPUS = "corpus.jsonl"
_QUERY_ID = ("query-id", "qid", "query")
_DOCUMENT_ID = ("corpus-id", "doc-id", "document-id")
_GRADE = ("score", "grade", "relevance")


def is_beir_folder(names: Container[str]) -> bool:
    """Whether a folder that holds these names has BEIR's layout."""
    return CORPUS in names and ("queries.jsonl" in names or "qrels" in names)


def is_corpus(table: Table) -> bool:
    return {"_id", "text"} <= set(table.columns) and table.find(["question", "answer"]) is None


def read_corpus(table: Table, path: Path) -> Iterator[Entry | Skipped]:
    title = table.find(["title"])
    url, source = table.find(["metadata.url", "url"]), table.find(["metadata.source", "source"])
    others = [name for name in table.columns if name not in ("_id", "text", title, url, source)]
    for row in table.rows:
        if not row["_id"] or not row["text"]:
            yield Skipped(row.where, "no answer" if row["_id"] else "no id")
            continue
        yield Entry(
            id=row["_id"],
            # Many corpora have no titles.
            title=row[title] or textwrap.shorten(row["text"][:200], 80, placeholder="…"),
            text=row["text"],
            source=row[source] or path.name,
            url=row[url] or None,
            metadata={name.removeprefix("metadata."): row[name] for name in others if row[name]},
        )


def read_judgements(folder: str | Path) -> tuple[dict[str, str], dict[str, dict[str, int]]]:
    """The text of each judged query, and for each the grades of its documents, all by id.

    The grades are those of `qrels/test.tsv`, or of the only file in `qrels/`. Queries that it does not judge
    belong to other splits and are left out. Of repeated judgements the highest counts.
    """
    folder = Path(folder)
    if not (folder / "queries.jsonl").is_file():
        raise InputError(
            f"{folder} is not a BEIR folder. Give one that holds queries.jsonl and qrels/test.tsv."
        )
    queries = _read_queries(folder / "queries.jsonl")
    table = read_table(_find_qrels(folder / "qrels"), expect=_QUERY_ID + _DOCUMENT_ID + _GRADE)
    query, document, grade = map(table.require, (_QUERY_ID, _DOCUMENT_ID, _GRADE))
    grades: dict[str, dict[str, int]] = {}
    for row in table.rows:
        value = parse_number(row[grade])
        if value is None or not value.is_integer():
            raise InputError(f"{row.where} has the score {row[grade]!r}. Give a whole number.")
        if not row[document]:
            raise InputError(f"{row.where} names no document. Fill in its corpus-id.")
        if row[query] not in queries:
            raise InputError(f"{row.where} judges the query '{row[query]}'. Add it to queries.jsonl.")
        judged = grades.setdefault(row[query], {})
        judged[row[document]] = int(max(value, judged.get(row[document], value)))
    if not grades:
        raise InputError(f"{table.name} holds no judgements. Add rows of query-id, corpus-id and score.")
    return {key: text for key, text in queries.items() if key in grades}, grades


def _read_queries(path: Path) -> dict[str, str]:
    table = read_table(path)
    identifier, text = table.require(["_id"]), table.require(["text"])
    queries: dict[str, str] = {}
    for row in table.rows:
        if queries.setdefault(row[identifier], row[text]) != row[text]:
            raise InputError(f"{row.where} repeats the id '{row[identifier]}'. Give each query its own.")
    return queries


def _find_qrels(folder: Path) -> Path:
    if (folder / "test.tsv").is_file():
        return folder / "test.tsv"
    files = sorted(path for path in folder.glob("[!.]*") if path.is_file())
    if len(files) != 1:
        held = ", ".join(path.name for path in files) or "no files"
        raise InputError(f"{folder} holds {held}. Save the judgements to use as test.tsv there.")
    return files[0]
