"""`askwell urgent`."""

from askwell.answering.urgent import BUILT_IN_RULES, owner_rules_path, read_rules
from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, out, print_json, printable
from askwell.files import write_text
from askwell.storage.store import require_library


def command(library: LibraryFile = DEFAULT_LIBRARY, as_json: JsonFlag = False) -> None:
    """Write the urgent-help triggers and texts beside a library to edit, or check your edits."""
    require_library(library)  # rules beside a mistyped name would never apply
    path = owner_rules_path(library)
    if created := not path.exists():
        write_text(path, BUILT_IN_RULES.read_text(encoding="utf-8"))
    read_rules(path)
    if as_json:
        print_json({"path": path, "created": created})
    else:
        message = f"Wrote {path}. Edits count from the next question." if created else f"{path} is valid."
        out.print(printable(message), soft_wrap=True)
