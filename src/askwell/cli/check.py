"""`askwell check`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.padding import Padding
from rich.text import Text

from askwell.claims.drafts import read_draft, split_draft
from askwell.claims.verdicts import Verdict
from askwell.cli.options import DEFAULT_LIBRARY, LibraryFile
from askwell.cli.output import JsonFlag, notice, out, print_json, printable
from askwell.cli.replies import show_message
from askwell.errors import InputError
from askwell.formats.messages import BatchRow, read_messages
from askwell.library import Library

_COLOURS = {
    "supported": "green",
    "supports": "green",
    "contradicted": "red",
    "contradicts": "red",
    "conflicting": "yellow",
}


def command(
    claim: Annotated[str | None, typer.Argument(help="The statement to check.")] = None,
    library: LibraryFile = DEFAULT_LIBRARY,
    file: Annotated[
        Path | None, typer.Option(metavar="DRAFT", help="Check each sentence of this document; - for stdin.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Claims as lines, a table or JSON Lines; - for stdin.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The batch's column of claims.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Say whether the library supports a claim, and quote the evidence."""
    if sum(given is not None for given in (claim, file, batch)) != 1:
        raise typer.BadParameter('Give one of a "CLAIM", --file DRAFT and --batch FILE.')
    if column is not None and batch is None:
        raise typer.BadParameter("--column goes with --batch FILE.")
    source = Library(library)
    if claim is not None:
        (print_json if as_json else _show)(source.check(claim))
    elif file is not None:
        _check_draft(source, file, as_json)
    elif batch is not None:
        _check_batch(source, read_messages(batch, column), as_json)


def _check_draft(library: Library, path: Path, as_json: bool) -> None:
    draft = read_draft(path, notice)
    parts = split_draft(draft)
    if all(part.skipped for part in parts):
        raise InputError(f"{path} has no statement to check. Headings and questions are not checked.")
    verdicts = []
    for part in parts:
        if not part.skipped:
            place = {"start": part.start, "end": part.end, "line": draft.count("\n", 0, part.start) + 1}
            verdicts.append(_check_one_of_many(library, part.claim))
            _report(verdicts[-1], {"sentence": draft[part.start : part.end], **place}, as_json)
    _sum_up(verdicts, as_json)
    if skipped := Counter(part.skipped for part in parts if part.skipped):
        notice("Not checked: " + ", ".join(f"{why} ({count})" for why, count in skipped.items()) + ".")


def _check_batch(library: Library, claims: list[BatchRow], as_json: bool) -> None:
    verdicts = []
    for claim in claims:
        verdicts.append(_check_one_of_many(library, claim.text))
        _report(verdicts[-1], {"id": claim.id} if claim.id else {}, as_json)
    _sum_up(verdicts, as_json)


def _check_one_of_many(library: Library, claim: str) -> Verdict:
    """A claim that is empty or too long costs only its own verdict."""
    try:
        return library.check(claim)
    except InputError as error:
        reason = str(error) if claim.strip() else "The claim is empty."
        return Verdict(claim, "not_enough_evidence", 1.0, notices=(reason,))


def _report(verdict: Verdict, place: dict[str, object], as_json: bool) -> None:
    if as_json:
        print_json({**place, **vars(verdict)})
    else:
        show_message(verdict.claim)
        _show(verdict)


def _sum_up(verdicts: list[Verdict], as_json: bool) -> None:
    if not as_json:
        counts = Counter(verdict.verdict.replace("_", " ") for verdict in verdicts)
        out.print("\n" + ", ".join(f"{n} {name}" for name, n in counts.most_common()) + ".", style="bold")


def _show(verdict: Verdict) -> None:
    headline = verdict.verdict.replace("_", " ").capitalize()
    style = f"bold {_COLOURS.get(verdict.verdict, '')}"
    out.print(Text.assemble((headline, style), (f" (confidence {verdict.confidence:.2f})", "dim")))
    for message in verdict.notices:
        notice(message)
    for piece in verdict.evidence:
        stance = (f"{piece.stance.capitalize()}: ", _COLOURS.get(piece.stance, "dim"))
        lines = [Text.assemble(stance, f'"{" ".join(printable(piece.text).split())}"')]
        if piece.reason:
            lines.append(Text(printable(piece.reason), style="yellow"))
        origin = " · ".join(filter(None, [piece.title, piece.url or piece.source, f"id {piece.id}"]))
        lines.append(Text(printable(origin), style="dim"))
        out.print(Padding(Text("\n", overflow="fold").join(lines), (1, 0, 0, 2), expand=False))
