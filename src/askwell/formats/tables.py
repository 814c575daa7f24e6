"""The table reader and writer of every command: CSV, TSV, workbooks, JSON and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low

from askwell.errors import InputError
from askwell.files import write_text
from askwell.formats.cells import Grid, preview_delimited, split_delimited, split_json, split_workbook
from askwell.formats.limits import check_cells, check_lines, check_workbook, read_limited
from askwell.formats.textfile import decode_text
from askwell.notices import log_notice
from askwell.records import Skipped

_JSON_LINES = (".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_SUFFIXES = (".json", *_JSON_LINES)
TABLE_SUFFIXES = (".csv", ".tsv", *JSON_SUFFIXES, *_WORKBOOKS)

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
# A table that was copied from a chat or a wiki. The first line break stays, and so do the row numbers.
_CODE_FENCE = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it; the line in JSON Lines; the place in a JSON list, from 1."""
    cells: Mapping[str, str]
    """Every column's text, without surrounding space. The items of a JSON list are its lines."""
    where: str
    """The file and row, for messages."""

    def __getitem__(self, column: str | None) -> str:
        """A cell's text. It is empty for None, which `Table.find` gives for a column that is not there."""
        return "" if column is None else self.cells[column]


@dataclass(frozen=True)
class Table:
    name: str
    """The file, and the sheet where it has several."""
    columns: tuple[str, ...]
    """Unique. A key inside a JSON object is spelt `outer.inner`."""
    rows: tuple[Row, ...]
    skipped: tuple[Skipped, ...] = ()
    """Sheets that were left out. Tell the user of them."""

    def find(self, names: Iterable[str], override: str | None = None) -> str | None:
        """The column with the first of `names` that any has, whatever its case, spaces and punctuation.

        `override` is the user's own choice, and must exist.
        """
        if override is not None:
            column = override if override in self.columns else self.find([override])
            if column is None:
                raise InputError(f"{self.name} has no column '{override}'. Choose from: {self._listed()}.")
            return column
        by_key = {column_key(column): column for column in reversed(self.columns)}
        return next((by_key[key] for key in map(column_key, names) if key in by_key), None)

    def require(self, names: Sequence[str], override: str | None = None, *, flag: str | None = None) -> str:
        """As `find`, but a missing column is an error, which mentions the `flag` that overrides it."""
        column = self.find(names, override)
        if column is None:
            raise self.missing(names[0], flag=flag)
        return column

    def missing(self, name: str, *, flag: str | None = None) -> InputError:
        """The error for a column that the table needs and lacks."""
        return InputError(
            f"{self.name} has no '{name}' column; it has {self._listed()}. "
            f"Name one of them '{name}'{f', or choose it with {flag}' if flag else ''}."
        )

    def _listed(self) -> str:
        names = [repr(name if len(name) <= 40 else name[:39] + "…") for name in self.columns[:12]]
        return ", ".join(names) + (", …" if len(self.columns) > 12 else "")


def column_key(name: str) -> str:
    """What is compared of a column's name: `Review date`, `review_date` and `ReviewDate` are the same."""
    return "".join(filter(str.isalnum, name.casefold())) or name


def read_table(path: str | Path, *, expect: Iterable[str | None] = (), keep_empty: bool = False) -> Table:
    """Read a table. Every cell is text, and "NA" is no more missing than any other.

    Pass the column names that you will look for as `expect`: they settle which row is the header, which
    character the delimiter and which sheet the table. Sheets with the same columns are joined. Empty rows are
    dropped, but `keep_empty` keeps those that lie between other rows.
    """
    expected = [name for name in expect if name]
    sheets, hidden = read_sheets(path, expect=expected, keep_empty=keep_empty)
    keys = set(map(column_key, expected))
    main = max(sheets, key=lambda sheet: (_matches(sheet.columns, keys), len(sheet.rows)))
    if len(sheets) == 1:
        return replace(main, skipped=tuple(hidden))
    names = {column_key(column): column for column in main.columns}
    rows: list[Row] = []
    skipped = list(hidden)
    for sheet in sheets:
        if sheet.columns == main.columns:
            rows += sheet.rows
        elif sorted(map(column_key, sheet.columns)) == sorted(names) and len(names) == len(main.columns):
            for row in sheet.rows:
                rows.append(replace(row, cells={names[column_key(n)]: cell for n, cell in row.cells.items()}))
        else:
            skipped.append(Skipped(sheet.name, "a sheet with other columns"))
    return Table(str(path), main.columns, tuple(rows), tuple(skipped))


def read_sheets(
    path: str | Path,
    *,
    expect: Iterable[str | None] = (),
    keep_empty: bool = False,
    data: bytes | None = None,
) -> tuple[list[Table], list[Skipped]]:
    """As `read_table`, but a table for each sheet (at least one), and apart from them the hidden sheets.

    `data` is the file's content, where that has been read already.
    """
    keys = {column_key(name) for name in expect if name}
    name, suffix, data = str(path), Path(path).suffix.lower(), read_limited(path) if data is None else data
    check_workbook(data, name)
    tables, hidden = [], []
    if data.startswith(_WORKBOOK_STARTS) or (data and suffix in _WORKBOOKS):
        sheets = [sheet for sheet in split_workbook(data, name) if sheet.grid]
        for sheet in sheets:
            place = f"{name}, sheet '{sheet.name}'" if len(sheets) > 1 else name
            if sheet.hidden:
                hidden.append(Skipped(place, "a hidden sheet"))
            else:
                tables.append(_grid_table(sheet.grid, place, keys, keep_empty))
    else:
        text = decode_text(data, name)
        check_lines(text, name)
        if fenced := _CODE_FENCE.fullmatch(text):
            text = fenced[1]
        if suffix in JSON_SUFFIXES or text.lstrip().startswith('{"'):
            tables.append(parse_json_table(text, name, lines=suffix != ".json", keep_empty=keep_empty))
        else:
            tables.append(
                _delimited_table(text, name, keys, keep_empty, "\t,;|" if suffix == ".tsv" else ",;\t|")
            )
    tables = [table for table in tables if table.columns]
    if not tables:
        raise InputError(f"{name} is empty. Give a table with a header and at least one row.")
    return tables, hidden


def sheets_with(path: str | Path, *needs: Sequence[str], keep_empty: bool = False) -> list[Table]:
    """The visible sheets that have a column for each of `needs`, which lists its names. The rest are logged.

    If none has, this gives the largest, so that `Table.require` can say what it lacks.
    """
    sheets, skipped = read_sheets(
        path, expect=[name for names in needs for name in names], keep_empty=keep_empty
    )
    usable = [sheet for sheet in sheets if all(map(sheet.find, needs))]
    if usable:
        skipped += [
            Skipped(sheet.name, "a sheet with other columns") for sheet in sheets if sheet not in usable
        ]
        for other in skipped:
            log_notice(f"Left out {other.where}: {other.reason}.")
    return usable or [max(sheets, key=lambda sheet: len(sheet.rows))]


def parse_json_table(text: str, name: str, *, lines: bool = True, keep_empty: bool = False) -> Table:
    """The table in the text of JSON Lines or, unless `lines`, of JSON."""
    records = split_json(text, name, lines=lines)
    columns = tuple(dict.fromkeys(key for _, record in records for key in record))
    check_cells(len(records) * len(columns), name)
    rows = [
        Row(number, {column: record.get(column, "").strip() for column in columns}, f"{name}, row {number}")
        for number, record in records
    ]
    return Table(name, columns, tuple(row for row in rows if keep_empty or any(row.cells.values())))


def _delimited_table(text: str, name: str, keys: set[str], keep_empty: bool, delimiters: str) -> Table:
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(delimiters, key=lambda mark: _fit(preview_delimited(text[:200_000], mark), keys))
    grid = [(number, list(map(_unguard, cells))) for number, cells in split_delimited(text, delimiter, name)]
    header = _header_index([cells for _, cells in grid], keys)
    if header is not None and len(grid[header][1]) == 1:
        # With one column there is nothing to delimit, and people type commas without quoting them.
        grid = [(number, [delimiter.join(cells)]) for number, cells in grid]
    return _grid_table(grid, name, keys, keep_empty)


def _fit(rows: list[list[str]], keys: set[str]) -> tuple[int, float]:
    """How well a delimiter splits: the expected names in the header, and the share of rows as wide as it."""
    start = _header_index(rows, keys)
    if start is None:
        return 0, 0.0
    header, *body = (row for row in rows[start:] if row)
    even = sum(len(row) == len(header) for row in body) + 1
    return _matches(header, keys), even / (start + len(body) + 1) if len(header) > 1 else 0.0


def _header_index(rows: Sequence[list[str]], keys: set[str]) -> int | None:
    filled = [index for index, row in enumerate(rows[:1000]) if _extent(row)][:30]
    if not filled:
        return None
    # A title, or a line such as "Exported on: 1 May", is narrower than the table below it.
    width = min(median_low(_extent(rows[index]) for index in filled), 3)
    wide = next(index for index in filled if _extent(rows[index]) >= width)
    named = max(filled, key=lambda index: (_matches(rows[index], keys), index == wide))
    # One expected name further down is more likely a value ("type: question") than a header.
    return named if _matches(rows[named], keys) > (named > wide and _extent(rows[wide]) > 2) else wide


def _extent(cells: Sequence[str]) -> int:
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def _matches(cells: Iterable[str], keys: set[str]) -> int:
    return len(keys.intersection(column_key(cell) for cell in cells if len(cell) < 200))


def _grid_table(grid: Grid, name: str, keys: set[str], keep_empty: bool) -> Table:
    start = _header_index([cells for _, cells in grid], keys)
    if start is None:
        return Table(name, (), ())
    header = [" ".join(cell.split()) for cell in grid[start][1]]
    check_cells(len(grid) * len(header), name)
    body = [(number, [cell.strip() for cell in cells]) for number, cells in grid[start + 1 :]]
    for number, cells in body:
        if any(cells[len(header) :]):
            raise InputError(
                f"{name}, row {number} has {_extent(cells)} cells, but the header has {len(header)}. "
                "Put quotation marks around a cell that holds the delimiter, or name the extra column."
            )
        cells += [""] * (len(header) - len(cells))
    places: dict[str, int] = {}
    copies: dict[str, int] = {}
    for place, title in enumerate(header):
        if title or any(cells[place] for _, cells in body):
            title = title or f"column {place + 1}"
            column = title
            while column in places:
                copies[title] = copies.get(title, 1) + 1
                column = f"{title} {copies[title]}"
            places[column] = place
    filled = {number: cells for number, cells in body if any(cells)}
    # Joined exports repeat their header.
    folded = [title.casefold() for title in header]
    repeats = {number for number, cells in filled.items() if len(places) > 1 and _is_header(cells, folded)}
    numbers: Sequence[int] = [number for number in filled if number not in repeats]
    if keep_empty and numbers:
        numbers = range(grid[start][0] + 1, numbers[-1] + 1)
        check_cells(len(numbers) * len(header), name)
    blank = dict.fromkeys(places, "")
    rows = (
        Row(
            number,
            {column: filled[number][place] for column, place in places.items()}
            if number in filled
            else blank,
            f"{name}, row {number}",
        )
        for number in numbers
        if number not in repeats
    )
    return Table(name, tuple(places), tuple(rows))


def _is_header(cells: Sequence[str], folded: Sequence[str]) -> bool:
    return all(cell.casefold() == title for cell, title in zip(cells, folded, strict=False))


def write_table(path: str | Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Replace `path` with a table in CSV, TSV, JSON or JSON Lines, as its suffix says.

    In CSV and TSV, text that a spreadsheet would run as a formula gets an apostrophe in front, which
    `read_table` takes off again.
    """
    suffix = Path(path).suffix.lower()
    records = [{column: row.get(column) for column in columns} for row in rows]
    if suffix == ".json":
        text = json.dumps(records, ensure_ascii=False, indent=2) + "\n"
    elif suffix in _JSON_LINES:
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    elif suffix in (".csv", ".tsv"):
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
        writer.writerow(map(_guard, columns))
        writer.writerows(map(_guard, record.values()) for record in records)
        text = buffer.getvalue()
    else:
        raise InputError(f"{path} cannot be written as a table. End its name in .csv, .tsv, .json or .jsonl.")
    write_text(path, text)


def _guard(value: object) -> str:
    text = "" if value is None else re.sub(r"\r\n?", "\n", str(value))
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
