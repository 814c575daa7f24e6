"""Batches of messages: lines of text, a table or JSON Lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.limits import check_lines
from askwell.formats.tables import (
    TABLE_SUFFIXES,
    Table,
    column_key,
    parse_json_table,
    read_sheets,
    sheets_with,
)
from askwell.formats.textfile import STANDARD_INPUT, read_standard_input, read_text

_TEXT = ("message", "question", "query", "text", "claim", "body", "messages", "questions", "sentence")
_ID = ("id", "message id", "question id", "query id", "qid", "ticket id", "ticket")
_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')


@dataclass(frozen=True)
class BatchRow:
    id: str | None
    text: str
    where: str
    """The file and the line or row, for notices."""


def read_messages(path: str | Path, column: str | None = None) -> list[BatchRow]:
    """The messages of a file, or of standard input for "-". `column` chooses a table's column.

    A blank line or cell before the last message gives a message with no text, so that replies line up
    with the file.
    """
    name, names = STANDARD_INPUT if str(path) == "-" else str(path), _TEXT if column is None else [column]
    if Path(path).suffix.lower() in TABLE_SUFFIXES:
        sheets = sheets_with(path, names, keep_empty=True)
        messages = [message for sheet in sheets for message in _rows(sheet, column)]
    else:
        text = read_standard_input() if str(path) == "-" else read_text(path)
        check_lines(text, name)
        table = _table_in(text, name, names)
        messages = _rows(table, column) if table else _lines(text, name, column)
    if not any(message.text for message in messages):
        raise InputError(
            f"There are no messages in {name}. Give one a line, or a table with a 'message' column."
        )
    return messages


def _table_in(text: str, name: str, names: Sequence[str]) -> Table | None:
    """JSON Lines, or what Excel saves as text: a table with tabs. Other text is one message a line."""
    header = text.lstrip().partition("\n")[0]
    if _JSON_OBJECT.match(text):
        return parse_json_table(text, name, keep_empty=True)
    if "\t" in header.strip() and set(map(column_key, header.split("\t"))) & set(map(column_key, names)):
        return read_sheets(name, expect=names, keep_empty=True, data=text.encode())[0][0]
    return None


def _lines(text: str, name: str, column: str | None) -> list[BatchRow]:
    if column is not None:
        raise InputError(
            f"There is no column '{column}' in {name}, which is read as one message a line. "
            "Give a .csv, .tsv, .xlsx or .jsonl file, or choose no column."
        )
    lines = enumerate(text.rstrip().split("\n"), 1)
    return [BatchRow(None, line.strip(), f"{name}, line {number}") for number, line in lines]


def _rows(table: Table, column: str | None) -> list[BatchRow]:
    text, identifier = table.require(_TEXT, column), table.find(_ID)
    return [BatchRow(row[identifier] or None, row[text], row.where) for row in table.rows]
