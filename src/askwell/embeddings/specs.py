"""From a spec to an embedding: `[average:]PART+PART...`, where a part is `[KIND:]SOURCE[@OPTION...]`."""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path

from askwell.embeddings.cache import Cached
from askwell.embeddings.combinations import Combination, Scaled
from askwell.embeddings.elmo import ElmoEmbedding
from askwell.embeddings.entities import EntityEmbedding
from askwell.embeddings.precomputed import PrecomputedEmbedding
from askwell.embeddings.protocol import Embedding
from askwell.embeddings.random import RandomEmbedding
from askwell.embeddings.topic import TopicEmbedding
from askwell.embeddings.transformer import InputType, TransformerEmbedding
from askwell.embeddings.words import WordEmbedding, load_word_vectors
from askwell.embeddings.zeros import ZeroReporting
from askwell.errors import InputError
from askwell.formats.messages import read_messages
from askwell.notices import Notify, ignore_notice, log_notice
from askwell.runtime.manifest import MANIFEST, read_manifest

AVERAGE = "average:"

# The options of each kind. Those that take a value end in "=".
_OPTIONS = {
    "random": ("seed=",),
    "words": ("mean", "sif"),
    "entity": (),
    "elmo": ("layers=",),
    "transformer": ("int8", "tokens="),
    "topic": (),
    "npy": ("texts=",),
}
_SCALING = ("unit", "weight=")
_FILE_ENDINGS = (".txt", ".vec", ".bin", ".ftz", ".gz", ".npy", ".hdf5", ".h5")


@dataclass(frozen=True)
class _Part:
    kind: str
    source: str
    options: dict[str, str]


def load_embedding(
    spec: str | Path, *, cache: bool = True, notify: Notify = log_notice, role: InputType | None = None
) -> Embedding:
    """Load an embedding, or a combination of embeddings, from its spec.

    Args:
        spec: One part, or several joined by "+" to concatenate them. The prefix "average:" averages them
            instead. A part is `[KIND:]SOURCE[@OPTION...]`, where the source is a file, a model's folder
            or a Hugging Face name. docs/embeddings.md lists the kinds and options.
        cache: Keep each part's vectors under `ASKWELL_CACHE`, so that a text is encoded only once.
        notify: Called whenever a part gives zero vectors.
        role: Give each transformer its prefix for a "query" or a "document". "auto" gives the query's
            prefix to the models that always need one, such as e5.

    Returns:
        The embedding.

    Raises:
        InputError: The spec is malformed, or names a file that does not exist.
        ModelError: A model cannot be loaded.

    Example:
        >>> embedding = askwell.load_embedding("glove.txt@sif+sentence-transformers/all-MiniLM-L6-v2")
        >>> vectors = embedding.encode(["What causes gout?"])
    """
    parts = [_load(part, cache, notify, role) for part in [_parse(text) for text in split_spec(spec)]]
    return parts[0] if len(parts) == 1 else Combination(parts, average=str(spec).startswith(AVERAGE))


def split_spec(spec: str | Path) -> list[str]:
    """The specs of a combination's parts. A "+" inside the name of an existing path is part of that name."""
    pieces, parts = str(spec).removeprefix(AVERAGE).split("+"), []
    while pieces:
        sources = {n: _divide("+".join(pieces[:n]))[1] for n in range(2, len(pieces) + 1)}
        size = max(
            (n for n, path in sources.items() if path.count("+") == n - 1 and _exists(path)), default=1
        )
        parts.append("+".join(pieces[:size]).strip())
        del pieces[:size]
    if not all(parts):
        raise InputError(f"The embedding '{spec}' has an empty part. Write one name, or A+B.")
    return parts


def absolute_spec(spec: str | Path) -> str:
    """`spec` with absolute paths, for a model that must find its input again from another folder."""
    written = []
    for part in map(_parse, split_spec(spec)):
        on_disk = part.kind != "random" and _exists(part.source)
        text = f"{part.kind}:{Path(part.source).absolute() if on_disk else part.source}"
        for name, value in part.options.items():
            text += f"@{name}={Path(value).absolute() if name == 'texts' else value}" if value else f"@{name}"
        written.append(text)
    return (AVERAGE if str(spec).startswith(AVERAGE) else "") + "+".join(written)


def matches_by_position(spec: str | Path) -> bool:
    """Whether a part is a bare .npy file, so that all texts must be encoded in one call."""
    return any(part.kind == "npy" and "texts" not in part.options for part in map(_parse, split_spec(spec)))


def require_any_text(spec: str | Path, purpose: str) -> None:
    """Refuse a bare .npy file where Askwell, and not the user, decides which texts are encoded."""
    if matches_by_position(spec):
        raise InputError(
            f"'{spec}' matches vectors to texts by position, which {purpose} cannot use. "
            "Give a model, or name the texts of the rows: FILE.npy@texts=FILE."
        )


def _exists(source: str) -> bool:
    # Unlike Path.exists, this is false for an empty name and for one that is too long.
    return os.path.exists(source)  # noqa: PTH110


def _divide(text: str) -> tuple[str, str, list[str]]:
    """The kind (if one is given), the source and the options of a part."""
    kind, colon, source = text.strip().partition(":")
    if not colon or kind not in _OPTIONS:
        kind, source = "", text.strip()
    # The shell expands a "~" only at the start of a word.
    source = os.path.expanduser(source)  # noqa: PTH111
    options: list[str] = []
    while "@" in source and not _exists(source):
        source, _, option = source.rpartition("@")
        options.insert(0, option)
    return kind, source, options


def _parse(text: str) -> _Part:
    kind, source, options = _divide(text)
    if not kind and source == "random":
        kind, source = "random", "300"
    kind = kind or _infer_kind(source)
    if kind not in ("random", "transformer") and not _exists(source):
        raise InputError(f"The embedding '{text}' names '{source}', which does not exist. Check the path.")
    allowed = (*_OPTIONS[kind], *_SCALING)
    chosen = {}
    for option in options:
        name, equals, value = option.partition("=")
        if name + equals not in allowed or (equals and not value):
            choices = ", ".join(f"@{choice}".replace("=", "=...") for choice in allowed)
            raise InputError(f"'@{option}' is no option of the {kind} embedding '{source}'. Use: {choices}.")
        chosen[name] = value
    return _Part(kind, source, chosen)


def _infer_kind(source: str) -> str:
    path = Path(source)
    if _exists(source) and path.is_dir():
        if (path / MANIFEST).is_file() and not (path / "config.json").is_file():
            return str(read_manifest(path, "words", "entity", "topic")["kind"])
        return "elmo" if any(path.glob("*options.json")) else "transformer"
    if not _exists(source):
        if re.match(r"\w{2,}:", source):
            kinds = ", ".join(_OPTIONS)
            raise InputError(f"'{source}' is no path, and starts with no kind of embedding. Use: {kinds}.")
        if not source.endswith(_FILE_ENDINGS):
            return "transformer"
    return {".npy": "npy", ".hdf5": "elmo", ".h5": "elmo"}.get(path.suffix, "words")


def _load(part: _Part, cache: bool, notify: Notify, role: InputType | None) -> Embedding:
    weight = _weight(part.options.get("weight", "1"))
    embedding = _build(part, role)
    if cache and part.kind not in ("random", "npy"):
        embedding = Cached(embedding)
    # Outside the cache, so that trying another scale costs no encoding.
    if "unit" in part.options or weight != 1:
        embedding = Scaled(embedding, unit="unit" in part.options, weight=weight)
    return embedding if notify is ignore_notice else ZeroReporting(embedding, part.source, notify)


def _build(part: _Part, role: InputType | None) -> Embedding:
    path, options = Path(part.source), part.options
    match part.kind:
        case "random":
            seed = _whole(options.get("seed", "0"), "seed", least=0)
            return RandomEmbedding(_whole(part.source, "dimension", least=1), seed)
        case "words":
            return WordEmbedding(load_word_vectors(path), sif="sif" in options)
        case "npy":
            texts = [row.text for row in read_messages(options["texts"])] if "texts" in options else None
            return PrecomputedEmbedding(path, texts)
        case "elmo":
            return ElmoEmbedding(path, layers=options.get("layers", "all"))
        case "entity":
            return EntityEmbedding(path, notify=ignore_notice)
        case "topic":
            return TopicEmbedding(path)
        case _:
            limit = _whole(options["tokens"], "token limit", least=3) if "tokens" in options else None
            return TransformerEmbedding(part.source, int8="int8" in options, max_tokens=limit, role=role)


def _whole(text: str, meaning: str, least: int) -> int:
    if not text.isdecimal() or int(text) < least:
        raise InputError(f"An embedding's {meaning} cannot be '{text}'. Give a whole number from {least}.")
    return int(text)


def _weight(text: str) -> float:
    try:
        if 0 < (weight := float(text)) < math.inf:
            return weight
    except ValueError:
        pass
    raise InputError(f"An embedding's weight cannot be '{text}'. Give a number above 0, such as 0.5.")
