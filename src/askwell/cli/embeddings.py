"""`askwell embeddings`: train embeddings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from askwell.cli import embeddings_entities, embeddings_topic
from askwell.cli.documents import report_skipped
from askwell.cli.output import JsonFlag, out, print_json, progress_bar
from askwell.embeddings.train_entities import train_entities
from askwell.embeddings.train_words import train_words
from askwell.records import Skipped
from askwell.sections.corpora import read_documents
from askwell.sections.jobs import texts_of

command = typer.Typer(
    help="Train word, topic and entity embeddings, and link entities.", no_args_is_help=True
)
train = typer.Typer(help="Train an embedding on your own text.", no_args_is_help=True)
command.add_typer(train, name="train")
command.add_typer(embeddings_entities.command, name="entities")

Out = Annotated[Path, typer.Option("--out", help="A new folder for the model.")]
Dimension = Annotated[int, typer.Option(min=1, help="The length of a vector.")]
Window = Annotated[int, typer.Option(min=1, help="Words of context on each side.")]
MinCount = Annotated[int, typer.Option(min=1, help="Leave rarer words out of the vocabulary.")]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, help="Repeats a run exactly with ASKWELL_THREADS=1.")
]


@train.command()
def words(
    paths: Annotated[
        list[Path], typer.Argument(help="Text, JATS, MedQuAD or WikiSection files, folders or tar archives.")
    ],
    folder: Out,
    dimension: Dimension = 100,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the text. By default 5 to 40: more for less text.")
    ] = None,
    window: Window = 5,
    min_count: MinCount = 3,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train fastText vectors, which also give a vector to misspelt and unseen words."""
    with progress_bar() as progress:
        result = train_words(
            _texts(paths),
            folder,
            dimension=dimension,
            epochs=epochs,
            window=window,
            min_count=min_count,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json(result)
    else:
        out.print(
            f"Trained {result.vocabulary:,} vectors of {result.dimension} dimensions on {result.tokens:,} "
            f"words in {result.seconds:.0f} s. Use them with: --embedding {result.folder}",
            soft_wrap=True,
        )


@train.command()
def entity(
    paths: Annotated[
        list[Path], typer.Argument(help="PubTator files, MedQuAD, tables of entities, or folders of them.")
    ],
    folder: Out,
    dimension: Dimension = 100,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the text. By default 5 to 20: more for less text.")
    ] = None,
    window: Window = 5,
    min_count: MinCount = 3,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train entities and words in one space, from text that is linked to entities."""
    with progress_bar() as progress:
        result = train_entities(
            paths,
            folder,
            dimension=dimension,
            epochs=epochs,
            window=window,
            min_count=min_count,
            seed=seed,
            progress=progress,
        )
    report_skipped(result.skipped)
    if as_json:
        print_json(result)
    else:
        out.print(
            f"Trained {result.entities:,} entities with {result.names:,} names, and {result.vocabulary:,} "
            f"words, in {result.seconds:.0f} s. Use them with: --embedding {result.folder}",
            soft_wrap=True,
        )


train.command("topic")(embeddings_topic.command)


def _texts(paths: list[Path]) -> Iterator[str]:
    skipped: list[Skipped] = []
    for document in read_documents(paths, on_skip=skipped.append):
        yield from texts_of(document)
    report_skipped(skipped)
