"""How the commands for editors print."""

from collections.abc import Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from askwell.cli.output import out, printable
from askwell.review.decisions import STATE_NOTES, Decision
from askwell.review.editors import Editor
from askwell.review.log import Record
from askwell.review.queue import Queue, Suggestion
from askwell.review.trends import Period, Trends

_LONGEST_LINE = 400


def one_line(text: str) -> str:
    """Of a long text, the start and the end, which is where people put their question."""
    line, half = " ".join(printable(text).split()), _LONGEST_LINE // 2
    return line if len(line) <= _LONGEST_LINE else f"{line[:half]} […] {line[-half:]}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def number_table(first: str, *others: str) -> Table:
    columns = (Column(name, justify="right") for name in others)
    return Table(first, *columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def show_queue(queue: Queue, offset: int) -> None:
    if not queue.total:
        out.print(
            "Nothing waits. Questions come here with feedback, or if `askwell review privacy` records them."
        )
        return
    for place, group in enumerate(queue.groups, offset + 1):
        facts = (
            f"{group.unanswered:,} unanswered, {group.unhelpful:,} badly rated, last {group.last_asked[:10]}"
        )
        _line((f"{place}. Asked {_times(group.count)}", "bold"), (f"  {facts}", "dim"))
        for wording in group.wordings:
            repeats = f"  ({_times(wording.count)})" if wording.count > 1 else ""
            _line((f"   {wording.key}  ", "cyan"), (one_line(wording.question), ""), (repeats, "dim"))
        for comment in group.comments:
            _line((f"   Comment: {one_line(comment)}", "yellow"))
        show_entries(group.candidates, "     → ")
        out.print()
    out.print(f"{len(queue.groups):,} of {queue.total:,} groups. To decide on their wordings:", style="dim")
    out.print("  askwell review link KEY... --to ENTRY\n  askwell review no-answer KEY...", style="dim")


def show_entries(entries: Sequence[Suggestion], indent: str = "") -> None:
    for entry in entries:
        rated = bool(entry.helpful or entry.unhelpful)
        _line(
            (f"{indent}{entry.confidence:.2f}  ", "dim"),
            (entry.id, "green"),
            (f"  {one_line(entry.title)}", ""),
            (f"  (helped {entry.helpful:,}, did not help {entry.unhelpful:,})" * rated, "yellow"),
        )


def show_decisions(decisions: Sequence[Decision]) -> None:
    if not decisions:
        out.print("Editors have decided nothing yet.")
    for decision in decisions:
        _line((f"Decision {decision.id}: ", "cyan"), (one_line(decision.question), ""))
        target = (
            f"{decision.entry_id}  {one_line(decision.title or '')}" if decision.entry_id else "no answer"
        )
        _line((f"  → {target}", "green"), (f"  ({decision.editor}, {_minute(decision.time)})", "dim"))
        if decision.undone:
            _line((f"  Undone by {decision.undone_by}, {_minute(decision.undone)}.", "yellow"))
        elif note := STATE_NOTES[decision.state]:
            _line((f"  {note}", "yellow"))


def show_trends(trends: Trends) -> None:
    def cells(period: Period) -> list[str]:
        counts = (period.asked, period.answered, period.suggestions, period.no_answer)
        ratings = f"{period.helpful + period.unhelpful:,}"
        return [*(f"{n:,}" for n in counts), share(period.answer_rate), ratings, share(period.helpfulness)]

    table = number_table(
        "From", "Asked", "Answered", "Suggested", "Nothing", "Answer rate", "Rated", "Helped"
    )
    for period in trends.periods:
        table.add_row(period.start, *cells(period))
    table.add_row("In all", *cells(trends.total), style="bold")
    out.print(table)


def show_records(records: Sequence[Record]) -> None:
    if not records:
        out.print("Nothing is recorded.")
    for record in records:
        shown = ", ".join(f"{item.id} ({item.content_hash[:8]})" for item in record.shown)
        _line((f"{_minute(record.time)}  ", "dim"), (f"{record.status or 'feedback'}  ", "bold"), (shown, ""))
        if record.question:
            _line((f"  {one_line(record.question)}", ""))
        if record.helpful is not None:
            rating = ["Helped" if record.helpful else "Did not help", record.entry_id, record.comment]
            _line(
                (f"  {one_line(' · '.join(filter(None, rating)))}", "green" if record.helpful else "yellow")
            )


def show_editors(editors: Sequence[Editor]) -> None:
    if not editors:
        out.print("There are no editors. Add one with: askwell review add-editor NAME")
    for editor in editors:
        state = f"revoked {_minute(editor.revoked)}" if editor.revoked else f"added {_minute(editor.added)}"
        _line((editor.name, "bold"), (f"  {state}", "dim"))


def _line(*parts: tuple[str, str]) -> None:
    out.print(Text.assemble(*((printable(text), style) for text, style in parts)), soft_wrap=True)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _minute(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"
