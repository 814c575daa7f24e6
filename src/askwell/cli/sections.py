"""`askwell sections`: build data sets of labelled sections, and cut text into sections."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table
from rich.text import Text

from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.embeddings.topic import TopicEmbedding
from askwell.errors import InputError
from askwell.records import Document, Skipped
from askwell.sections.building import BuiltSections, build_sections
from askwell.sections.corpora import UNREADABLE, read_documents
from askwell.sections.evaluation import Score, SegmentationReport, evaluate_segmentation
from askwell.sections.headings import USUAL_SIMILARITY
from askwell.sections.picture import draw_topics
from askwell.sections.segmenting import Method, segment_text
from askwell.sections.sheets import compare_sheets
from askwell.text.sentences import split_sentences

command = typer.Typer(help="Build data sets of labelled sections, and segment text.", no_args_is_help=True)

Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides the splits and the training.")]
KeepBoilerplate = Annotated[
    bool, typer.Option("--keep-boilerplate", help="Keep stock sentences and questions that open a section.")
]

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
    _print_scores(
        (f"Correct in {first}", report.correct_first),
        (f"Correct in {second}", report.correct_second),
        ("Correct in both", report.correct_both),
        ("Agreement", report.agreement),
    )
    if kappa := report.kappa:
        out.print(f"Cohen's kappa: {kappa.value:.2f} ({kappa.interval.low:.2f} to {kappa.interval.high:.2f})")
    else:
        out.print("Cohen's kappa is undefined, since every verdict is the same.")


@command.command()
def segment(
    paths: Annotated[
        list[Path], typer.Argument(help="Plain text, or documents in any format that `build` reads.")
    ],
    folder: Annotated[
        Path | None,
        typer.Option(
            "--model", help="A folder from `embeddings train topic`. By default, the built-in model."
        ),
    ] = None,
    evaluate: Annotated[
        bool, typer.Option("--evaluate", help="Score against the documents' own sections: Pk, F1 and MAP.")
    ] = False,
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="Evaluate with the sections in random order.")
    ] = False,
    picture: Annotated[Path | None, typer.Option(help="Draw the first document: .png, .svg or .pdf.")] = None,
    paragraphs: Annotated[bool, typer.Option("--paragraphs", help="Cut only where a line starts.")] = False,
    method: Annotated[Method, typer.Option(help="Follow the two directions apart, or their mean.")] = "bemd",
    smoothing: Annotated[
        float | None, typer.Option(help="Of the embedding, in sentences. By default, the model's.")
    ] = None,
    penalty: Annotated[
        float | None, typer.Option(help="A boundary's cost: more gives fewer. By default, the model's.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Cut text into labelled sections with a topic model."""
    if shuffle and not evaluate:
        raise typer.BadParameter("--shuffle is for --evaluate.")
    model = TopicEmbedding(folder) if folder else TopicEmbedding()
    documents = documents_in(paths)
    texts = [_text_of(document) for document in documents]
    for message, count in model.notices([one for text in texts for one in split_sentences(text)]).items():
        notice(f"{count:,} {message}.")
    results = [
        segment_text(text, model, method=method, smoothing=smoothing, penalty=penalty, paragraphs=paragraphs)
        for text in (texts[: bool(picture)] if evaluate else texts)
    ]
    if picture:
        draw_topics(results[0], picture, title=printable(documents[0].title))
        notice(f"Drew {documents[0].id} in {picture}.")
    if evaluate:
        report = evaluate_segmentation(
            documents,
            model,
            method=method,
            smoothing=smoothing,
            penalty=penalty,
            paragraphs=paragraphs,
            shuffle=shuffle,
        )
        if report.unlabelled_sections:
            notice(f"{report.unlabelled_sections:,} sections have no label, and count for Pk alone.")
        if report.unknown_labels:
            notice(f"The model lacks these labels, which count as wrong: {', '.join(report.unknown_labels)}.")
        (print_json if as_json else _print_report)(report)
    elif as_json:
        pairs = zip(documents, results, strict=True)
        print_json({"documents": [{"id": one.id, "sections": result.sections} for one, result in pairs]})
    else:
        for document, result in zip(documents, results, strict=True):
            if len(documents) > 1:
                out.rule(Text(printable(document.title or document.id)))
            for section in result.sections:
                out.print(
                    Text.assemble((printable(section.label), "bold"), (f" {section.confidence:.0%}", "dim"))
                )
                out.print(printable(section.text), end="\n\n")


def documents_in(paths: list[Path], *, allow_none: bool = False) -> list[Document]:
    """All documents under `paths`, with a notice for each kind of file that was skipped."""
    skipped: list[Skipped] = []
    documents = list(read_documents(paths, on_skip=skipped.append))
    if not documents and not allow_none:
        broken = (item.where for item in skipped if item.reason == UNREADABLE)
        raise InputError(next(broken, f"There is no text in {', '.join(map(str, paths))}. Check the path."))
    report_skipped(skipped)
    return documents


def report_skipped(skipped: Sequence[Skipped]) -> None:
    first = {item.reason: item.where for item in reversed(skipped)}
    for reason, count in Counter(item.reason for item in skipped).items():
        notice(f"Skipped {count:,} ({reason}). The first: {first[reason]}")


def _text_of(document: Document) -> str:
    """A text file as it is, so that offsets point into it. Of other documents, the text without headings."""
    return document.metadata.get("text") or "\n".join(section.text for section in document.sections)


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
            f"({_range(score)}) were given that label."
        )
    out.print("To have the labels checked, give two people a copy of check.csv each.")
    out.print("Then run: askwell sections check FIRST SECOND")


def _print_report(report: SegmentationReport) -> None:
    out.print(f"{report.documents:,} documents, {report.sections:,} sections, {report.sentences:,} sentences")
    _print_scores(
        (f"Pk (k = {report.window}; lower is better)", report.pk),
        ("  with no boundaries", report.pk_no_boundaries),
        ("  with evenly spaced ones", report.pk_even),
        ("Section F1", report.f1),
        ("Section MAP", report.map),
        ("Sentence accuracy", report.accuracy),
        ("  of each sentence alone", report.accuracy_alone),
        ("  of the commonest label", report.accuracy_majority),
    )


def _print_scores(*scores: tuple[str, Score]) -> None:
    table = Table("", box=None, pad_edge=False)
    table.add_column("Score", justify="right")
    table.add_column("95% interval", justify="right")
    for name, score in scores:
        table.add_row(Text(printable(name)), f"{score.value:.1%}", _range(score))
    out.print(table)


def _range(score: Score) -> str:
    return f"{score.interval.low:.1%} to {score.interval.high:.1%}"
