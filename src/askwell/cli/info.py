"""`askwell info`."""

from collections.abc import Sequence

from rich.table import Column, Table

from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, printable
from askwell.storage.upkeep import describe_library

_LINES_SHOWN, _IDS_SHOWN = 10, 3


def command(library: LibraryFile = DEFAULT_LIBRARY, as_json: JsonFlag = False) -> None:
    """Show what a library holds, its models, and its duplicate and overdue entries."""
    info = describe_library(library)
    if info.unreadable_dates:
        notice(
            "These entries never fall due, as their review_by is no date like 2027-01-31: "
            f"{_some(info.unreadable_dates)}."
        )
    if as_json:
        print_json(info)
        return
    largest = sorted(info.files, key=lambda file: -info.files[file])
    files = [f"{file} ({info.files[file]:,})" for file in largest]
    duplicates = [f"{group.title} (same {group.shared}: {_some(group.ids)})" for group in info.duplicates]
    overdue = [f"{item.title} ({item.id}, due {item.review_by})" for item in info.overdue]
    rows = {
        "Library": f"{info.path} ({info.bytes / 1e6:.1f} MB, format {info.format_version})",
        "Updated": info.updated,
        "Entries": f"{info.entries:,}",
        "Abbreviations": f"{info.abbreviations:,}",
        "Encoder": f"{info.encoder} ({info.encoder_fingerprint[:8]})",
        "Judge": f"{info.judge} ({info.judge_fingerprint[:8]})",
        "Precision": info.precision,
        "Files": _lines(files),
        "Duplicates": _lines(duplicates),
        "Overdue": _lines(overdue),
    }
    table = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    for name, value in rows.items():
        table.add_row(name, printable(value))
    out.print(table)


def _lines(lines: Sequence[str]) -> str:
    rest = len(lines) - _LINES_SHOWN
    more = [f"and {rest:,} more, which --json lists"] if rest > 0 else []
    return "\n".join([*lines[:_LINES_SHOWN], *more]) or "none"


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_IDS_SHOWN]) + (
        f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    )
