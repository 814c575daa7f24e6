"""The cells of delimited text, workbooks and JSON, as text. `tables` makes tables of them."""

import csv
import datetime
import io
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from askwell.errors import InputError
from askwell.formats.limits import MAX_NESTING, check_cells, nested_too_deeply

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Grid = list[tuple[int, list[str]]]
"""The rows that are not blank, each with the number under which an editor shows it."""

_SPACE = re.compile(r"\s*")
_PADDING_AFTER_QUOTE = r'(?<=") +(?={}|$)'
# The default refuses a cell of more than 128 KB.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Sheet:
    name: str
    grid: Grid
    hidden: bool


def preview_delimited(text: str, delimiter: str) -> list[list[str]]:
    """The first rows, read leniently, to judge whether `delimiter` is the right one."""
    return list(islice(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 60))


def split_delimited(text: str, delimiter: str, name: str) -> Grid:
    check_cells(text.count(delimiter), name)
    try:
        grid = _split_quoted(text, delimiter, name)
    except InputError:
        if delimiter == "\t":
            return _split_plain(text)
        padding = _PADDING_AFTER_QUOTE.format(re.escape(delimiter))
        return _split_quoted(re.sub(padding, "", text, flags=re.MULTILINE), delimiter, name)
    if delimiter == "\t" and '"' in text:
        # Many programs write tabs with no quoting, and two stray quotes would then join whole rows.
        plain = _split_plain(text)
        widths = {len(cells) for _, cells in plain}
        if len(widths) == 1 and widths != {1} and len(plain) != len(grid):
            return plain
    return grid


def _split_plain(text: str) -> Grid:
    return [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _split_quoted(text: str, delimiter: str, name: str) -> Grid:
    # Space after a delimiter is dropped only where it hides an opening quote.
    padded = f'{delimiter} "' in text or f"{delimiter}  " in text
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=padded, strict=True)
    grid: Grid = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells and "".join(cells).strip():
                grid.append((number, cells))
    except csv.Error as error:
        raise InputError(
            f"{name}, row {number + 1}: a cell starts with a quotation mark but does not end with one. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from error
    return grid


def split_workbook(data: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            check_cells((last_row + 1) * (last_column + 1), name)
            sheets.append(Sheet(about.name, _sheet_grid(sheet), about.visible != SheetVisibleEnum.Visible))
    except CalamineError as error:
        raise InputError(
            f"{name} cannot be opened as a workbook ({error}). Save it as XLSX or CSV, with no password."
        ) from error
    return sheets


def _sheet_grid(sheet: "CalamineSheet") -> Grid:
    if sheet.start is None:
        return []
    # The reader leaves out the empty columns on the left, but not the empty rows at the top.
    margin = [""] * sheet.start[1]
    rows = {
        place: margin + list(map(_cell_text, row))
        for place, row in enumerate(sheet.iter_rows())
        if row.count("") < len(row)
    }
    places = list(rows)
    # A cell merged downwards belongs to each of its rows, but is stored in the first alone.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if left < len(rows.get(top, ())):
            for place in places[bisect_right(places, top) : bisect_right(places, bottom)]:
                rows[place][left] = rows[top][left]
    return [(place + 1, row) for place, row in rows.items()]


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.15g}"  # A spreadsheet shows 15 digits, and 7.0 as 7.
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value).replace("\r\n", "\n")


def split_json(text: str, name: str, *, lines: bool) -> list[tuple[int, dict[str, str]]]:
    """The objects of JSON Lines, or of a JSON list that may be in a wrapper such as `{"faqs": [...]}`."""
    values = list(_json_values(text, name))
    if len(values) == 1 and (not lines or isinstance(values[0][1], list)):
        values = list(enumerate(_unwrap(values[0][1], name), 1))
    records = []
    for number, value in values:
        if not isinstance(value, dict | str):
            raise InputError(
                f'{name}, row {number} is not an object. Write each row as {{"column": "value", ...}}.'
            )
        records.append(
            (number, dict(_flatten(value)) if isinstance(value, dict) else {"text": _json_text(value)})
        )
    return records


def _json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    # Numbers keep their spelling, since an id may be 1.10. NaN is how data frames write an empty cell.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    line, counted, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). "
                "Correct it there."
            ) from error
        except RecursionError as error:
            raise nested_too_deeply(f"{name}, line {line},") from error
        if text.count("{", start, end) + text.count("[", start, end) > MAX_NESTING < _depth(value):
            raise nested_too_deeply(f"{name}, line {line},")
        yield line, value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
    return depth


def _unwrap(value: Any, name: str) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), dict | list):
        return _unwrap(inner, name) if isinstance(inner, list) or _lists_of_objects(inner) else _keyed(value)
    lists = _lists_of_objects(value)
    if not lists and (rows := _rows_of_columns(value)):
        return rows
    if len(lists) > 1:
        raise InputError(f"{name} holds several lists ({', '.join(lists)}). Save the rows as one list.")
    if lists:
        return list(value[lists[0]])
    return _keyed(value) if value and all(isinstance(item, dict) for item in value.values()) else [value]


def _rows_of_columns(value: dict[str, Any]) -> list[Any]:
    """The rows of a data frame that was saved by column: `{"q": ["a", "b"]}` or `{"q": {"0": "a"}}`."""
    columns = list(value.values())
    if all(isinstance(column, dict) and list(column) == list(columns[0]) for column in columns):
        columns = [list(column.values()) for column in columns if all(map(str.isdecimal, column))]
    if not columns or not all(isinstance(cells, list) and len(cells) == len(columns[0]) for cells in columns):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _keyed(objects: dict[str, dict[str, Any]]) -> list[Any]:
    return [{"id": key, **item} for key, item in objects.items()]


def _lists_of_objects(value: dict[str, Any]) -> list[str]:
    return [
        key for key, item in value.items() if isinstance(item, list) and item and isinstance(item[0], dict)
    ]


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield _json_text(prefix + key).strip(), _json_text(value)


def _json_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_json_text, value))
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair, which nothing downstream can store.
    return str(value).replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
