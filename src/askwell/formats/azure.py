"""Knowledge bases that QnA Maker and Azure question answering export as JSON. `faq` reads their tables."""

import json
import re
from pathlib import Path
from typing import Any

from askwell.formats.tables import Table, parse_json_table
from askwell.formats.textfile import decode_text

_LISTS = ("qnadocuments", "qnalist", "qnas")


def azure_table(data: bytes, path: Path) -> Table | None:
    """The export as a table of questions and answers, or None if the file is other JSON."""
    text = decode_text(data, str(path))
    if not re.search(rf'"({"|".join(_LISTS)})"', text, re.IGNORECASE):
        return None
    try:
        top = _lower(json.loads(text, strict=False, parse_int=str, parse_float=str))
    except ValueError:
        return None  # The table reader says where it is wrong.
    holder = _lower(top.get("assets")) or top
    records: list[Any] = next((holder[name] for name in _LISTS if isinstance(holder.get(name), list)), [])
    if not records or not all("questions" in _lower(record) for record in records):
        return None
    return parse_json_table(json.dumps([_row(_lower(record)) for record in records]), str(path), lines=False)


def _lower(value: object) -> dict[str, Any]:
    """The portal writes `Qnas`, and the API `qnas`."""
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _row(record: dict[str, Any]) -> dict[str, Any]:
    dialog = _lower(record.pop("dialog", None) or record.pop("context", None))
    labels = record.pop("metadata", None)
    if isinstance(labels, list):
        labels = {str(pair.get("name")): pair.get("value") for pair in map(_lower, labels) if pair}
    # In these exports an editor's wordings are `questions`, and this field holds askers' suggestions.
    record["suggestedquestions"] = record.pop("alternatequestions", None) or record.get("suggestedquestions")
    return {**record, "IsContextOnly": dialog.get("iscontextonly") or False, "metadata": labels}
