"""Word vectors, and sentence vectors pooled from them."""

import json
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell.datasets.vectors import VectorTable, is_fasttext_model, read_vectors
from askwell.embeddings.protocol import NO_KNOWN_WORD, Embedding, Vectors, counted, stack, unit_length
from askwell.errors import InputError, ModelError
from askwell.files import atomic_folder, cache_folder, write_text
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.manifest import read_manifest, write_manifest
from askwell.text.words import fold, split_words

_TOKEN = re.compile(r"\w+(?:[-'’.\u0300-\u036f]+\w+)*|[^\w\s]")
_CLITIC = re.compile(r"(.+?)(n't|'s|'m|'d|'re|'ve|'ll)")
_MIN_BYTES_TO_CONVERT = 8 << 20
_WORD_CACHE_SIZE = 100_000
_SIF_SMOOTHING = 1e-3
_SIF_COMMON_WORDS = 10_000


class WordVectors:
    """A vocabulary's vectors. With fastText's subwords, every other word has a vector too."""

    def __init__(self, table: VectorTable, fingerprint: str) -> None:
        self.table = table
        self.fingerprint = fingerprint
        self.words = table.words
        self.dimension: int = table.vectors.shape[1]
        self.rows = {word: row for row, word in reversed(list(enumerate(table.words)))}
        """The place of each word in `words`: the first, if a file repeats it."""
        self.vector = lru_cache(_WORD_CACHE_SIZE)(self._vector)
        """The vector of one word as `tokenize` spells it, or None."""

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def tokenize(self, text: str) -> list[str]:
        """The words of `text` in this vocabulary's spelling, whether or not it has case and punctuation."""
        words = []
        for token in _TOKEN.findall(text):
            if token in self.rows:
                words.append(token)
            elif known := [spelling for spelling in (token.lower(), fold(token)) if spelling in self.rows]:
                words.append(known[0])
            else:
                words += [piece for word in split_words(token) for piece in self._split_clitic(word)]
        return words

    def lookup(self, words: Sequence[str]) -> tuple[Vectors, NDArray[np.bool_]]:
        """One row a word, and which words have a vector. The rows of the others are zero."""
        found = [self.vector(word) for word in words]
        zero = np.zeros(self.dimension, dtype=np.float32)
        vectors = stack([zero if vector is None else vector for vector in found], self.dimension)
        return vectors, np.array([vector is not None for vector in found], dtype=np.bool_)

    def _split_clitic(self, word: str) -> Sequence[str]:
        found = None if word in self.rows else _CLITIC.fullmatch(word)
        if found and found[1] in self.rows and (found[2] in self.rows or found[2] == "'s"):
            return [piece for piece in found.groups() if piece in self.rows]
        return [word]

    def _vector(self, word: str) -> Vectors | None:
        rows = [self.table.vectors[self.rows[word]]] if word in self.rows else []
        if (subwords := self.table.subwords) is not None:
            rows += [subwords[code % len(subwords)] for code in _ngram_hashes(word, *self.table.ngram_sizes)]
        return stack(rows, self.dimension).mean(axis=0) if rows else None


class WordEmbedding(Embedding):
    """The mean of a text's word vectors, or their smooth inverse frequency mean (Arora et al. 2017).

    SIF's common component comes from the vocabulary. Taken from the batch, as is usual, it would make
    a text's vector depend on its neighbours.
    """

    def __init__(self, vectors: WordVectors, *, sif: bool = False) -> None:
        self.vectors = vectors
        self.dimension = vectors.dimension
        self.fingerprint = fingerprint([], vectors.fingerprint, "sif" if sif else "mean")
        self._sif = sif

    def encode(self, texts: Sequence[str]) -> Vectors:
        return stack([self._pool(self.vectors.tokenize(text)) for text in texts], self.dimension)

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        unknown = [
            words
            for words in map(self.vectors.tokenize, texts)
            if not any(word in self.vectors for word in words)
        ]
        spelt = sum(bool(self.vectors.lookup(words)[1].any()) for words in unknown)
        return counted(
            {
                NO_KNOWN_WORD: len(unknown) - spelt,
                "texts with no known word, encoded from their spelling alone": spelt,
                "repeated words in the vector file, of which the first is used": (
                    len(self.vectors.words) - len(self.vectors.rows)
                ),
            }
        )

    def _pool(self, words: list[str]) -> Vectors:
        vectors, known = self.vectors.lookup(words)
        if self._sif:
            vectors *= self._weights[[self.vectors.rows.get(word, -1) for word in words], None]
        mean: Vectors = vectors.sum(axis=0) / max(int(known.sum()), 1)
        return mean - (mean @ self._common) * self._common if self._sif else mean

    @cached_property
    def _frequencies(self) -> NDArray[np.float64]:
        counts = self.vectors.table.counts
        # A file without counts lists its words by frequency, which Zipf's law turns into an estimate.
        shares = 1 / np.arange(1, len(self.vectors.words) + 1) if counts is None else counts
        return np.asarray(shares / shares.sum(), dtype=np.float64)

    @cached_property
    def _weights(self) -> Vectors:
        """The SIF weight of each word, followed by the weight for out-of-vocabulary words."""
        return np.append(_SIF_SMOOTHING / (_SIF_SMOOTHING + self._frequencies), 1).astype(np.float32)

    @cached_property
    def _common(self) -> Vectors:
        """SIF's common component: the direction of the average text's vector."""
        vectors, _ = self.vectors.lookup(self.vectors.words[:_SIF_COMMON_WORDS])
        shares = (self._frequencies * self._weights[:-1])[: len(vectors)]
        return unit_length((shares @ vectors).astype(np.float32))


def load_word_vectors(path: str | Path) -> WordVectors:
    """Load a GloVe, word2vec or fastText file, or a folder that `askwell embeddings train` wrote."""
    path = Path(path)
    if path.is_dir():
        return _load_folder(path)
    if not path.is_file():
        raise InputError(f"There are no word vectors at {path}. Check the path.")
    name = fingerprint([path])
    if path.stat().st_size < _MIN_BYTES_TO_CONVERT or is_fasttext_model(path):
        return WordVectors(read_vectors(path), name)
    # Parsing gigabytes takes minutes, and mapping them as arrays takes no time.
    converted = cache_folder("word-vectors") / name
    if not converted.is_dir():
        table = read_vectors(path)
        try:
            with atomic_folder(converted) as draft:
                write_manifest(draft, "words", save_table(table, draft))
        except (OSError, InputError):
            if not converted.is_dir():  # else another process converted it meanwhile
                raise
    return _load_folder(converted, name)


def save_table(table: VectorTable, folder: Path) -> dict[str, object]:
    """Write `table` as arrays, and return what the folder's manifest must hold."""
    write_text(folder / "words.json", json.dumps(table.words, ensure_ascii=False))
    arrays = {"vectors": table.vectors, "counts": table.counts, "subwords": table.subwords}
    for name, array in arrays.items():
        if array is not None:
            np.save(folder / f"{name}.npy", array, allow_pickle=False)
    saved = [name for name, array in arrays.items() if array is not None]
    return {"dimension": table.vectors.shape[1], "arrays": saved, "ngram_sizes": table.ngram_sizes}


def _load_folder(folder: Path, name: str | None = None) -> WordVectors:
    manifest = read_manifest(folder, "words", "entity")
    try:
        files = [folder / f"{array}.npy" for array in manifest["arrays"]]
        arrays = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in files}
        words = json.loads((folder / "words.json").read_text(encoding="utf-8"))
        table = VectorTable(words, ngram_sizes=tuple(manifest["ngram_sizes"]), **arrays)
        if len(words) != len(table.vectors):
            raise ValueError
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"The word vectors in {folder} are damaged. Restore or train them again.") from error
    return WordVectors(table, name or fingerprint([folder / "words.json", *files], table.ngram_sizes))


def _ngram_hashes(word: str, shortest: int, longest: int) -> list[int]:
    """fastText's FNV-1a hash of each character n-gram of `<word>`."""
    characters = [character.encode(errors="replace") for character in f"<{word}>"]
    hashes = []
    for start in range(len(characters)):
        code = 2166136261
        for size, character in enumerate(characters[start : start + longest], 1):
            for byte in character:
                # fastText reads bytes as signed, and every published model depends on it.
                code = ((code ^ (byte if byte < 128 else byte | 0xFFFFFF00)) * 16777619) & 0xFFFFFFFF
            if size >= shortest and (size > 1 or 0 < start < len(characters) - 1):
                hashes.append(code)
    return hashes
