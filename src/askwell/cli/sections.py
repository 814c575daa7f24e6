"""`askwell sections`: build data sets of labelled sections, and cut text into sections."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from askwell.cli import sections_segment
from askwell.cli.documents import KeepBoilerplate, Seed, interval_of, print_scores, report_skipped
from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.sections.building import BuiltSections, build_sections
from askwell.sections.headings import USUAL_SIMILARITY
from askwell.sections.sheets import compare_sheets

command = typer.Typer(help="Build data sets of labelled sections, and segment text.", no_args_is_help=True)

_LABELS_SHOWN = 30


@command.command()
def build(
    paths: Annotated[
        list[Path], typer.Argument(help="JATS or other documents: files, folders or tar archives.")
    ],
    folder: Annotated[Path, typer.Option("--out", help="A new folder for the data set.")],
    reference: Annotated[
        list[Path] | None,
        typer.Option(help="Labelled documents to take labels from. Without it, sections keep their own."),
    ] = None,
    embedding: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Encodes headings. By default, fastText is trained.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="Keep so many articles most like the reference.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(help="A table of 'id' and 'like' (yes or no) that teaches the ranking.")
    ] = None,
    min_similarity: Annotated[
        float | None, typer.Option(help="A heading with none this near is 'other'. By default, 0.8 or more.")
    ] = None,
    drop_label: Annotated[
        list[str] | None, typer.Option(help="Leave out the sections with this label.")
    ] = None,
    keep_boilerplate: KeepBoilerplate = False,
    dev_share: Annotated[float, typer.Option(help="The share of articles in dev.json.")] = 0.1,
    test_share: Annotated[float, typer.Option(help="The share of articles in test.json.")] = 0.2,
    sample: Annotated[int, typer.Option(min=0, help="Articles on the sheet for people to check.")] = 100,
    seed: Seed = 0,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes. By default, one a CPU.")] = None,
    cluster: Annotated[str | None, typer.Option(help="A Dask scheduler's address, or 'local'.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Select, label and split articles into a data set in WikiSection's format."""
    with progress_bar() as progress:
        result = build_sections(
            paths,
            folder,
            reference=reference or (),
            embedding=embedding,
            top=top,
            labels=labels,
            min_similarity=min_similarity,
            drop_labels=drop_label or (),
            keep_boilerplate=keep_boilerplate,
            dev_share=dev_share,
            test_share=test_share,
            sample=sample,
            seed=seed,
            workers=workers,
            cluster=cluster,
            progress=progress,
        )
    for message in result.broken:
        notice(f"Skipped: {message}")
    if min_similarity is None and (result.min_similarity or 0) > USUAL_SIMILARITY:
        notice(
            f"The embedding finds even unrelated headings alike, so a match needed a cosine of "
            f"{result.min_similarity:.3f}. Read headings.csv, or pass an --embedding trained on more text."
        )
    if result.unknown_headings:
        notice(f"{result.unknown_headings:,} sections are 'other' since no word of their heading is known.")
    if result.skipped:
        counts = ", ".join(f"{count:,} ({reason})" for reason, count in result.skipped.items())
        notice(f"Skipped {counts}. Each is named in {result.folder / 'skipped.log'}.")
    if as_json:
        print_json(result)
    else:
        _print_built(result)


@command.command()
def check(
    first: Annotated[Path, typer.Argument(help="A copy of check.csv with yes or no under 'correct'.")],
    second: Annotated[Path, typer.Argument(help="Another person's copy.")],
    as_json: JsonFlag = False,
) -> None:
    """Report how correct two people found a data set's labels, and how far they agree."""
    report = compare_sheets(first, second)
    report_skipped(report.skipped)
    if report.left_out:
        notice(f"Left out {report.left_out:,} sections that are not judged in both sheets.")
    if as_json:
        print_json(report)
        return
    out.print(f"{report.sections:,} sections of {report.articles:,} articles")
    print_scores(
        (f"Correct in {first}", report.correct_first),
        (f"Correct in {second}", report.correct_second),
        ("Correct in both", report.correct_both),
        ("Agreement", report.agreement),
    )
    if kappa := report.kappa:
        out.print(f"Cohen's kappa: {kappa.value:.2f} ({kappa.interval.low:.2f} to {kappa.interval.high:.2f})")
    else:
        out.print("Cohen's kappa is undefined, since every verdict is the same.")


command.command("segment")(sections_segment.command)


def _print_built(result: BuiltSections) -> None:
    splits = ", ".join(f"{count:,} {name}" for name, count in result.splits.items())
    out.print(
        printable(f"Read {result.articles_read:,} articles and wrote {splits} to {result.folder}."),
        soft_wrap=True,
    )
    table, total = Table("Label", box=None, pad_edge=False), sum(result.labels.values())
    table.add_column("Sections", justify="right")
    table.add_column("Share", justify="right")
    for label, count in list(result.labels.items())[:_LABELS_SHOWN]:
        table.add_row(Text(printable(label)), f"{count:,}", f"{count / total:.1%}")
    out.print(table)
    if len(result.labels) > _LABELS_SHOWN:
        out.print(f"and {len(result.labels) - _LABELS_SHOWN:,} rarer labels")
    out.print(f"Removed {result.boilerplate_sentences:,} sentences of boilerplate.")
    if score := result.transfer_accuracy:
        out.print(
            f"Of {result.transfer_checked:,} sections that had a label of their own, {score.value:.1%} "
            f"({interval_of(score)}) were given that label."
        )
    out.print("To have the labels checked, give two people a copy of check.csv each.")
    out.print("Then run: askwell sections check FIRST SECOND")
