"""`askwell embeddings train topic`."""

from pathlib import Path
from typing import Annotated

import typer

from askwell.cli.documents import KeepBoilerplate, Seed, documents_in
from askwell.cli.output import JsonFlag, notice, out, print_json, printable, progress_bar
from askwell.embeddings.topic_inputs import BLOOM, Target
from askwell.errors import require_extra


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="A folder from `sections build`; or WikiSection, MedQuAD, JATS or Markdown files."
        ),
    ],
    folder: Annotated[Path, typer.Option("--out", help="A new folder for the model.")],
    dev: Annotated[
        Path | None,
        typer.Option(help="Documents that choose the epoch. By default, a tenth of the subjects."),
    ] = None,
    embedding: Annotated[
        str, typer.Option(metavar="SPEC", help="What it reads a sentence as: 'bloom' or any embedding.")
    ] = BLOOM,
    target: Annotated[
        Target, typer.Option(help="Learn topic labels (SEC>T) or the words of headings (SEC>H).")
    ] = "labels",
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the documents.")] = 10,
    dimension: Annotated[int, typer.Option(min=1, help="The length of a vector: the bottleneck.")] = 128,
    hidden: Annotated[int, typer.Option(min=1, help="LSTM units in each direction.")] = 256,
    min_count: Annotated[int, typer.Option(min=1, help="With headings: leave out rarer words.")] = 20,
    keep_boilerplate: KeepBoilerplate = False,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train a topic model (SECTOR), which embeds sentences in context and cuts text into sections."""
    require_extra("train", "Training a topic model", "torch")
    from askwell.training.topic import train_topic

    # Reading all of a built folder would train on its test split.
    for number, path in enumerate(paths):
        if (path / "train.json").is_file():
            paths[number] = path / "train.json"
            notice(f"Of {path}, only train.json is trained on.")
    own_dev = paths[0].with_name("dev.json") if [path.name for path in paths] == ["train.json"] else None
    dev = dev or (own_dev if own_dev and own_dev.is_file() else None)
    with progress_bar() as progress:
        result = train_topic(
            documents_in(paths),
            folder,
            dev=(documents_in([dev], allow_none=dev == own_dev) or None) if dev else None,
            embedding=embedding,
            target=target,
            epochs=epochs,
            dimension=dimension,
            hidden=hidden,
            min_count=min_count,
            keep_boilerplate=keep_boilerplate,
            seed=seed,
            progress=progress,
        )
    for text, count in result.notices.items():
        notice(f"{count:,} {text}.")
    if as_json:
        print_json(result)
        return
    out.print(
        f"Learnt {len(result.topics):,} topics from {result.sentences:,} sentences of {result.documents:,} "
        f"documents in {result.seconds:.0f} s. On {result.dev_documents:,} development documents, after "
        f"epoch {result.best_epoch}: accuracy {result.dev_accuracy:.1%} in context and "
        f"{result.dev_accuracy_alone:.1%} alone, Pk {result.dev_pk:.1%}.",
        soft_wrap=True,
    )
    out.print(printable(f"Try: askwell sections segment FILE --model {result.folder}"), soft_wrap=True)
