"""Inputs of any size for benchmarks/scale.py, made from the public data, and an encoder that is quick."""

import csv
import json
import random
import re
import shutil
import tarfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from safetensors.numpy import load_file, save_file

from askwell.files import atomic_folder
from askwell.formats.entries import read_entries
from askwell.records import Entry
from askwell.runtime.hub import DEFAULT_ENCODER, locate_model

_WORD = re.compile(r"([A-Za-z]{5,})")
_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
_RARE = 2  # uses in all of MedQuAD


def write_encoder(folder: Path) -> None:
    """The default encoder without its layers: the same tokens and width, and vectors that still mean much."""
    with atomic_folder(folder) as draft:
        source = locate_model(DEFAULT_ENCODER)
        for name in ("tokenizer.json", "tokenizer_config.json"):
            shutil.copyfile(source / name, draft / name)
        config = json.loads((source / "config.json").read_text()) | {"num_hidden_layers": 0, "n_layers": 0}
        (draft / "config.json").write_text(json.dumps(config))
        weights = load_file(source / "model.safetensors")
        save_file(
            {k: v for k, v in weights.items() if k.startswith("embeddings")}, draft / "model.safetensors"
        )


def write_entries(data: Path, folder: Path, copies: int) -> None:
    """One table for each variation of MedQuAD.

    Every title and text gets a made-up name, so no two vectors are shared. Rare words get a new ending
    in each variation, so the vocabulary grows; all others are `copies` times as frequent.
    """
    files = sorted((data / "medquad").glob("[1-9]_*/*.xml"))
    entries = [item for file in files for item in read_entries(file) if isinstance(item, Entry)]
    pieces = [_WORD.split(entry.text) for entry in entries]
    uses = Counter(word for text in pieces for word in text[1::2])
    dice = random.Random(0)
    names = iter(dice.sample(range(len(_SYLLABLES) ** 4), copies * len(entries)))
    with atomic_folder(folder) as draft:
        for copy in range(copies):
            changed = {word: word + dice.choice(_SYLLABLES) for word, count in uses.items() if count <= _RARE}
            rows = []
            for number, (entry, text) in enumerate(zip(entries, pieces, strict=True)):
                name, answer = _made_up(next(names)), "".join(map(changed.get, text, text))
                rows.append((f"{copy}-{number}", f"{entry.title} ({name})", f"{name}. {answer}"))
            _write_table(draft / f"{copy}.csv", ("id", "question", "answer"), rows)


def write_pairs(data: Path, path: Path, count: int) -> None:
    lines = (data / "meqsum" / "meqsum.jsonl").read_text(encoding="utf-8").splitlines()
    words = " ".join(json.loads(line)["message"] for line in lines).split()
    dice = random.Random(0)
    starts = ((dice.randrange(len(words) - 25), dice.randrange(len(words) - 8)) for _ in range(count))
    rows = ((" ".join(words[a : a + 25]), " ".join(words[b : b + 8])) for a, b in starts)
    _write_table(path, ("premise", "hypothesis"), rows)


def write_task(data: Path, path: Path, copies: int) -> None:
    """SentEval's CR. Each text has a made-up word, so that no two are equal."""
    rows = []
    for label in ("pos", "neg"):
        lines = (data / "senteval" / "downstream" / "CR" / f"custrev.{label}").read_text(encoding="utf-8")
        rows += [(line, label) for line in lines.splitlines() if line.strip()]
    numbered = ((f"{text} {_made_up(n)}", label) for n, (text, label) in enumerate(rows * copies))
    _write_table(path, ("text", "label"), numbered)


def write_articles(data: Path, folder: Path, count: int) -> None:
    """PubMed Central's articles, again and again if need be, each with its own id and title."""
    with tarfile.open(data / "pmc" / "articles.tar.gz") as archive:
        files = [file.read() for file in map(archive.extractfile, archive) if file]
    random.Random(0).shuffle(files)
    with atomic_folder(folder) as draft:
        for number in range(count):
            text, name = files[number % len(files)], _made_up(number).encode()
            text = text.replace(b"<article-title>", b"<article-title>%s " % name, 1)
            text = text.replace(b"</article-id>", b"%d</article-id>" % number)
            (draft / f"{number}.xml").write_bytes(text)


def _made_up(number: int) -> str:
    base = len(_SYLLABLES)
    return "".join(_SYLLABLES[number // base**place % base] for place in range(4)).title()


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
