"""`askwell sections segment`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from askwell.cli.documents import documents_in, print_scores
from askwell.cli.output import JsonFlag, notice, out, print_json, printable
from askwell.embeddings.topic import TopicEmbedding
from askwell.records import Document
from askwell.sections.evaluation import SegmentationReport, evaluate_segmentation
from askwell.sections.picture import draw_topics
from askwell.sections.segmenting import Method, segment_text
from askwell.text.sentences import split_sentences


def command(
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


def _text_of(document: Document) -> str:
    """A text file as it is, so that offsets point into it. Of other documents, the text without headings."""
    return document.metadata.get("text") or "\n".join(section.text for section in document.sections)


def _print_report(report: SegmentationReport) -> None:
    out.print(f"{report.documents:,} documents, {report.sections:,} sections, {report.sentences:,} sentences")
    print_scores(
        (f"Pk (k = {report.window}; lower is better)", report.pk),
        ("  with no boundaries", report.pk_no_boundaries),
        ("  with evenly spaced ones", report.pk_even),
        ("Section F1", report.f1),
        ("Section MAP", report.map),
        ("Sentence accuracy", report.accuracy),
        ("  of each sentence alone", report.accuracy_alone),
        ("  of the commonest label", report.accuracy_majority),
    )
