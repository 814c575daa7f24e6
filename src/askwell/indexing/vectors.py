"""The texts that stand for an entry, and their vectors, computed here or by workers."""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from askwell.embeddings.protocol import unit_length
from askwell.errors import ModelError
from askwell.models import VECTOR_TOKENS, ModelChoice, Models
from askwell.records import Entry
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.encoders import SentenceEncoder
from askwell.runtime.executor import map_lazily, open_executor
from askwell.storage.store import VECTOR_TYPE

_BATCH = 256
_JOBS_AHEAD_ON_A_CLUSTER = 128
_SYNONYMS_IN_VECTOR = 3
# Far more characters than the encoder reads: tokenising the rest of a long answer would be wasted.
_CHARACTERS_IN_VECTOR = VECTOR_TOKENS * 10

Vectors = list[tuple[bytes, bytes]]
"""Keys, each with its vector as the library stores it."""


@dataclass(frozen=True)
class _Job:
    choice: ModelChoice
    fingerprint: str
    texts: dict[bytes, str]


def vector_texts(entry: Entry, models: Models) -> dict[bytes, str]:
    """The texts that stand for an entry, by key: first its opening, then its title and other wordings."""
    synonyms = f" ({'; '.join(entry.synonyms[:_SYNONYMS_IN_VECTOR])})" if entry.synonyms else ""
    opening = f"{entry.title}{synonyms}\n{entry.text}"[:_CHARACTERS_IN_VECTOR]
    model = f"{models.encoder_key} "
    texts = [opening, entry.title, *entry.wordings]
    return {hashlib.sha256((model + text).encode()).digest()[:16]: text for text in texts if text.strip()}


def embed_entries(
    entries: Iterable[Entry], keys: set[bytes], models: Models, workers: int | None, cluster: str | None
) -> Generator[Vectors, None, None]:
    """The vectors of `entries` that have one of `keys`, a batch at a time."""
    batches = _batches(entries, set(keys), models)
    if not keys or (workers == 1 and not cluster):
        yield from (_embed(texts, models.encoder) for texts in batches)
        return
    jobs = (_Job(models.choice, models.encoder.fingerprint, texts) for texts in batches)
    ahead = _JOBS_AHEAD_ON_A_CLUSTER if cluster else 2 * (workers or usable_cpus())
    with open_executor(workers, cluster) as executor:
        yield from map_lazily(executor, _run_job, jobs, ahead)


def _batches(entries: Iterable[Entry], missing: set[bytes], models: Models) -> Iterator[dict[bytes, str]]:
    def texts() -> Iterator[tuple[bytes, str]]:
        for entry in entries:
            for key, text in vector_texts(entry, models).items():
                if key in missing:
                    missing.remove(key)
                    yield key, text

    remaining = texts()
    while missing and (batch := dict(islice(remaining, _BATCH))):
        yield batch


def _embed(texts: dict[bytes, str], encoder: SentenceEncoder) -> Vectors:
    vectors = unit_length(encoder.encode(list(texts.values()), "document")).astype(VECTOR_TYPE)
    return [(key, vector.tobytes()) for key, vector in zip(texts, vectors, strict=True)]


def _run_job(job: _Job) -> Vectors:
    return _embed(job.texts, _workers_encoder(job.choice, job.fingerprint))


@lru_cache(maxsize=1)
def _workers_encoder(choice: ModelChoice, fingerprint: str) -> SentenceEncoder:
    encoder = SentenceEncoder(choice.encoder, choice.precision, VECTOR_TOKENS)
    if encoder.fingerprint != fingerprint:
        raise ModelError(f"A worker has another model under the name {choice.encoder}. Give all the same.")
    return encoder
