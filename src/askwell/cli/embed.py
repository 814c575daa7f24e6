"""`askwell embed`: texts to a .npy file."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from askwell.cli.output import JsonFlag, notice, out, print_json, progress_bar
from askwell.embeddings.protocol import Embedding, Vectors
from askwell.embeddings.specs import load_embedding, matches_by_position
from askwell.errors import InputError
from askwell.files import atomic_file
from askwell.formats.messages import read_messages
from askwell.notices import ignore_notice
from askwell.progress import Progress

_ITEMS_A_STEP = 256


def command(
    file: Annotated[
        str, typer.Argument(help="One text a line, a table or JSON Lines; - for standard input.")
    ],
    spec: Annotated[
        str, typer.Option("--embedding", help="A model's name, folder or vector file. A+B combines two.")
    ],
    target: Annotated[Path, typer.Option("--out", help="The .npy file to write, one row a text.")],
    column: Annotated[str | None, typer.Option(help="The table's column of texts.")] = None,
    in_context: Annotated[
        bool,
        typer.Option(
            "--in-context", help="Read the texts as sentences of documents that blank lines divide."
        ),
    ] = False,
    cache: Annotated[bool, typer.Option(help="Keep the vectors, and reuse those that were kept.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Write the vector of each text."""
    if target.suffix != ".npy":
        raise InputError(f"{target} does not end in .npy. Give --out a name such as vectors.npy.")
    texts = [message.text for message in read_messages(file, column)]
    with atomic_file(target) as draft, progress_bar() as progress:
        embedding = load_embedding(spec, cache=cache, notify=ignore_notice)
        step = len(texts) if matches_by_position(spec) else _ITEMS_A_STEP
        np.save(draft, _encode(embedding, texts, in_context, step, progress), allow_pickle=False)
    notices = embedding.notices(texts)
    for message, count in notices.items():
        notice(f"{message[0].upper()}{message[1:]}: {count:,}")
    if as_json:
        shape = {"rows": len(texts), "dimension": embedding.dimension}
        print_json({"out": target, **shape, "fingerprint": embedding.fingerprint, "notices": notices})
    else:
        written = "1 vector" if len(texts) == 1 else f"{len(texts):,} vectors"
        out.print(f"Wrote {written} of {embedding.dimension} dimensions to {target}", soft_wrap=True)


def _encode(
    embedding: Embedding, texts: list[str], in_context: bool, step: int, progress: Progress
) -> Vectors:
    documents = [list(lines) for _, lines in groupby(texts, key=bool)]
    blocks, total = [], len(documents if in_context else texts)
    for start in range(0, total, step):
        progress("Encoding", start, total)
        batch = slice(start, start + step)
        blocks.append(
            embedding.encode_documents(documents[batch]) if in_context else embedding.encode(texts[batch])
        )
    return np.vstack(blocks)
