"""A reply, as a person reads it in a terminal."""

from rich import box
from rich.console import Group
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from askwell.answering.replies import Answer, Explanation, Reply, Weighed
from askwell.cli.output import notice, out, printable

_WIDEST = 100
_LONGEST_SHOWN = 2000
_CONTEXT = 600
_MOST_EXPLAINED = 4


def show_message(message: str) -> None:
    out.print(Text(f"\n> {printable(message)}", style="bold"), width=_width())


def show_reply(reply: Reply) -> None:
    notices = list(reply.notices)
    if reply.urgent:
        # Part of the result, so that it also reaches someone who reads only standard output.
        urgent = Text(printable(notices.pop(0)), style="bold")
        out.print(
            Panel(urgent, title="Seek help now", title_align="left", border_style="red", width=_width())
        )
    best: dict[str, Answer] = {}
    for answer in reply.answers:
        if answer.confident:
            best.setdefault(answer.question, answer)
    # Where the questions have answers of their own, the one for all of them together is only worth a mention.
    best = {whole: a for whole, a in best.items() if sum(part in whole for part in best) < 3}
    if reply.status != "answered":
        headline = "No answer." if reply.status == "no_answer" else "No sure answer."
        out.print(headline, style="bold")
    for message in notices:
        notice(message)
    for question, answer in best.items():
        if len(best) > 1:
            show_message(question)
        out.print(_panel(answer))
    if others := [answer for answer in reply.answers if answer not in best.values()]:
        out.print("See also:" if best else "These may be related:", style="bold")
        for answer in others:
            out.print(_mention(answer), soft_wrap=True)
    if reply.explanation:
        _show_explanation(reply.explanation)


def _show_explanation(explanation: Explanation) -> None:
    candidates = explanation.candidates[:_MOST_EXPLAINED]
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_row("Question", printable(explanation.question))
    facts.add_row("Entities", printable(", ".join(explanation.entities)) or "none found")
    facts.add_row("Topics", ", ".join(explanation.topics).replace("_", " ") or "unclear")
    facts.add_row("Threshold", f"{explanation.threshold:g}")
    signals = Table(Column("Signal", no_wrap=True), box=box.SIMPLE_HEAD, pad_edge=False)
    for number, candidate in enumerate(candidates, 1):
        facts.add_row(f"Entry {number}", printable(candidate.title))
        signals.add_column(f"Entry {number}", justify="right")
    for name in candidates[0].signals if candidates else ():
        signals.add_row(name, *(f"{candidate.signals[name]:.2f}" for candidate in candidates))
    signals.add_row("score", *(f"{candidate.score:.2f}" for candidate in candidates), style="bold")
    signals.add_row("confidence", *map(_confidence, candidates), style="bold")
    out.print(Group(Text(), facts, signals), width=_width())


def _panel(answer: Answer) -> Panel:
    parts = [Text(printable(answer.title), style="bold"), Text(), _marked_text(answer), Text()]
    if answer.caution:
        parts.append(Text(printable(answer.caution), style="yellow"))
    details = [_source(answer), answer.url, f"id {answer.id}, confidence {_confidence(answer)}"]
    parts += [Text(printable(detail), style="dim", overflow="fold") for detail in details if detail]
    return Panel(Group(*parts), border_style="green", width=_width())


def _marked_text(answer: Answer) -> Text:
    """The answer with its passage marked. Of a long one, only what surrounds the passage."""
    text, passage = printable(answer.text), answer.passage
    before, marked, after = text[: passage.start], text[passage.start : passage.end], text[passage.end :]
    if len(text) > _LONGEST_SHOWN:
        before = before if len(before) <= _CONTEXT else "… " + before[-_CONTEXT:].partition(" ")[2]
        after = after if len(after) <= _CONTEXT else after[:_CONTEXT].rpartition(" ")[0] + " …"
    shortened = len(before + marked + after) < len(text)
    # Without colour, as in a file, the mark has to be visible in the text itself.
    shown = Text.assemble(
        before, (marked if out.color_system else f"»{marked}«", "bold cyan"), after, overflow="fold"
    )
    if shortened:
        shown.append(f"\n\nAn extract of {len(text.split()):,} words. --json gives them all.", style="dim")
    return shown


def _mention(answer: Answer) -> Text:
    details = " · ".join(filter(None, [answer.url or _source(answer), _confidence(answer)]))
    line = Text.assemble(f"  • {printable(answer.title)}\n", (f"    {printable(details)}", "dim"))
    return line.append(f"\n    {printable(answer.caution)}", style="yellow") if answer.caution else line


def _source(answer: Answer) -> str:
    facts = [f"{key} {answer.metadata[key]}" for key in ("page", "reviewed") if key in answer.metadata]
    return ", ".join(filter(None, [answer.source, *facts]))


def _confidence(answer: Answer | Weighed) -> str:
    # Cut, not rounded, so that a suggestion never seems to have reached the threshold.
    return f"{answer.confidence:.4f}"[:4]


def _width() -> int:
    return min(out.width, _WIDEST)
