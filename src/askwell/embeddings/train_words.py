"""Training fastText vectors (Bojanowski et al. 2017) through gensim."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from askwell.datasets.vectors import VectorTable
from askwell.embeddings.words import save_table
from askwell.errors import InputError, require_extra
from askwell.files import atomic_folder, require_vacant
from askwell.progress import Progress, silent
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.manifest import write_manifest
from askwell.text.words import split_words

# gensim silently drops whatever follows the first 10,000 words of a line.
_WORDS_A_LINE = 1000
_BUCKETS_A_WORD = 5
_MOST_BUCKETS = 2_000_000
_TOKEN_BUDGET = 5_000_000


@dataclass(frozen=True)
class TrainedWords:
    folder: Path
    dimension: int
    vocabulary: int
    tokens: int
    seconds: float


def train_words(
    texts: Iterable[str],
    out: str | Path,
    *,
    dimension: int = 100,
    epochs: int | None = None,
    window: int = 5,
    min_count: int = 3,
    seed: int = 0,
    progress: Progress = silent,
) -> TrainedWords:
    """Train fastText vectors (skip-gram with subwords), and save them for `load_embedding`.

    Args:
        texts: The corpus. It is iterated once, so a generator will do.
        out: The folder to write. It must be new or empty.
        dimension: The size of the vectors.
        epochs: By default from 5 for a large corpus to 40 for a small one.
        window: The context window, in words on each side.
        min_count: Words that occur less often are left out of the vocabulary.
        seed: The same seed gives the same vectors only on one thread (`ASKWELL_THREADS=1`).
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The folder, the size of the vocabulary and the number of tokens.

    Raises:
        InputError: Fewer than two words occur `min_count` times.
        MissingExtraError: The extra "train" is not installed.

    Example:
        >>> with open("corpus.txt", encoding="utf-8") as lines:
        ...     trained = askwell.train_words(lines, "words", dimension=50)
        >>> askwell.load_embedding(trained.folder).dimension
        50
    """
    require_extra("train", "Training word vectors", "gensim")
    require_positive(
        dimension=dimension, epochs=1 if epochs is None else epochs, window=window, min_count=min_count
    )
    require_vacant(out)
    from gensim.models import FastText

    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.txt")
        counts = _write_corpus(texts, corpus)
        tokens, vocabulary = counts.total(), sum(count >= min_count for count in counts.values())
        if vocabulary < 2:
            raise InputError(
                f"Only {vocabulary} of the text's {len(counts):,} different words occur {min_count} times "
                "or more. Give more text, or lower the minimum count."
            )
        # A small corpus needs more epochs: after five on a few dozen articles, all vectors are alike.
        epochs = epochs or min(40, max(5, _TOKEN_BUDGET // tokens))
        settings = {"epochs": epochs, "window": window, "min_count": min_count, "seed": seed}
        model = FastText(
            vector_size=dimension, sg=1, alpha=0.05, sample=1e-4, workers=usable_cpus(), **settings
        )
        # fastText's two million buckets would take 800 MB however small the corpus.
        model.wv.bucket = min(_BUCKETS_A_WORD * vocabulary + 1000, _MOST_BUCKETS)
        model.build_vocab_from_freq(counts)
        callbacks = [epoch_reporter("Training word vectors", epochs, progress)]
        model.train(corpus_file=str(corpus), total_words=tokens, epochs=epochs, callbacks=callbacks)
    trained = model.wv
    table = VectorTable(
        list(trained.index_to_key),
        trained.vectors_vocab,
        np.array([counts[word] for word in trained.index_to_key], dtype=np.int64),
        trained.vectors_ngrams,
        (trained.min_n, trained.max_n),
    )
    with atomic_folder(out) as draft:
        write_manifest(draft, "words", save_table(table, draft) | {"training": settings | {"tokens": tokens}})
    return TrainedWords(Path(out), dimension, vocabulary, tokens, time.monotonic() - started)


def require_positive(**settings: int) -> None:
    for name, value in settings.items():
        if value < 1:
            raise InputError(f"{name} is {value}. Give a whole number from 1.")


def epoch_reporter(step: str, epochs: int, progress: Progress) -> Any:
    """A gensim callback that tells `progress` of each epoch."""
    from gensim.models.callbacks import CallbackAny2Vec

    done = iter(range(1, epochs + 1))
    progress(step, 0, epochs)
    reporter = CallbackAny2Vec()
    reporter.on_epoch_end = lambda model: progress(step, next(done), epochs)
    return reporter


def _write_corpus(texts: Iterable[str], path: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    with path.open("w", encoding="utf-8") as file:
        for text in texts:
            counts.update(words := split_words(text))
            for start in range(0, len(words), _WORDS_A_LINE):
                print(*words[start : start + _WORDS_A_LINE], file=file)
    return counts
