"""The report as one HTML page, with no script and nothing fetched from elsewhere."""

from html import escape
from pathlib import Path

from askwell.files import write_text
from askwell.probing.report import ProbeReport
from askwell.probing.tables import Figure, FigureTable, report_tables

# Blue and orange stay apart under the common kinds of colour blindness.
_RANK, _GAIN, _LOSS = "38 166 154", "66 140 230", "240 140 40"
_CLASSIFIERS = {"logistic": "Logistic regression", "adam": "A linear layer trained with Adam"}
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; print-color-adjust: exact }
body { max-width: 96rem; margin: 2rem auto; padding: 0 1.25rem; background: Canvas; color: CanvasText }
h1 { margin-bottom: 0 }
h2 { margin: 2.25rem 0 0; font-size: 1.2rem }
p, li { max-width: 52rem; overflow-wrap: anywhere }
p { margin: .3rem 0 .7rem }
.advice { margin-top: 1.25rem; padding: .8rem 1rem; border-left: 4px solid rgb(38 166 154);
  background: rgb(38 166 154 / .1); font-size: 1.05rem }
.scroll { overflow-x: auto }
table { border-spacing: 2px; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .35rem; text-align: center; white-space: nowrap; border-radius: 3px }
tbody th { position: sticky; left: 0; background: Canvas; text-align: left; font-weight: 500 }
small { display: block; font-size: .68rem; opacity: .85 }
"""


def write_probe_page(report: ProbeReport, path: str | Path) -> None:
    """Write a probe's report as a self-contained HTML page with heat maps.

    Args:
        report: The result of `probe`.
        path: The file to write. An existing one is replaced.

    Example:
        >>> askwell.write_probe_page(askwell.probe(["intents.csv"], ["glove.txt"]), "report.html")
    """
    tables = "\n".join(map(_table, [*report_tables(report), _tasks(report)]))
    notices = "".join(f"<li>{escape(notice)}</li>" for notice in report.notices)
    page = f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Askwell probe</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>Which embedding suits these tasks?</h1>
<p>{_CLASSIFIERS[report.classifier]} on fixed vectors, by SentEval's protocol with {report.folds} folds.</p>
<p class="advice">{escape(report.recommendation.text)}</p>
{tables}
{notices and f"<h2>Notices</h2><ul>{notices}</ul>"}
</body>
</html>
"""
    # A file name that is not UTF-8 reaches us with lone surrogates.
    write_text(path, page.encode(errors="replace").decode())


def _tasks(report: ProbeReport) -> FigureTable:
    rows = []
    for task in report.tasks:
        texts = (task.protocol, str(len(task.classes)), f"{task.samples:,}", f"{task.test_samples:,}")
        rows.append((task.task, list(map(Figure, texts))))
    note = "With nested folds, every sample is scored once, by a classifier that never saw it."
    return FigureTable("Tasks", note, ["Protocol", "Classes", "Samples", "Scored"], rows)


def _table(table: FigureTable) -> str:
    title = escape(table.title)
    header = "".join(f'<th scope="col">{escape(column)}</th>' for column in table.columns)
    body = "\n".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(_cell(each, table.signed) for each in row)}</tr>'
        for name, row in table.rows
    )
    return (
        f"<h2>{title}</h2>\n<p>{escape(table.note)}</p>\n"
        f'<div class="scroll" role="region" aria-label="{title}" tabindex="0"><table>\n'
        f"<thead><tr><td></td>{header}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>"
    )


def _cell(figure: Figure, signed: bool) -> str:
    style = ""
    if figure.heat:
        colour = (_GAIN if figure.heat > 0 else _LOSS) if signed else _RANK
        style = f' style="background: rgb({colour} / {0.65 * abs(figure.heat):.2f})"'
    text = f"<b>{escape(figure.text)}</b>" if figure.bold else escape(figure.text)
    return f"<td{style}>{text}{figure.interval and f'<small>{escape(figure.interval)}</small>'}</td>"
