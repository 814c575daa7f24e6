"""Trains SECTOR (Arnold et al. 2019) on documents whose sections have labels or headings."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save_file
from torch import Tensor

from askwell.embeddings.protocol import Embedding, counted
from askwell.embeddings.specs import absolute_spec, load_embedding, require_any_text
from askwell.embeddings.topic import WEIGHTS, TopicEmbedding
from askwell.embeddings.topic_inputs import BLOOM, Target, bloom_bits, section_targets
from askwell.embeddings.train_words import require_positive
from askwell.errors import InputError
from askwell.files import atomic_folder, require_vacant
from askwell.notices import ignore_notice
from askwell.progress import Progress, silent
from askwell.records import Document
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.manifest import write_manifest
from askwell.sections.boilerplate import find_boilerplate, marks_of
from askwell.sections.evaluation import tune_segmentation
from askwell.sections.splits import split_by_subject, subject_names
from askwell.text.sentences import split_sentences
from askwell.training.topic_network import BloomInput, TopicNetwork, VectorInput

Rows = NDArray[np.intp]
"""Sentences, by their number in the corpus."""

_DEV_SHARE = 0.1
_LEARNING_RATE, _LEARNING_RATE_DECAY, _L2 = 0.01, 0.85, 1e-5
_MAX_SEQUENCE_LENGTH = 96
_MAX_BATCH_SIZE, _MIN_BATCHES = 1024, 8
_SHUFFLED_SHARE = 0.5
_NO_CONTEXT_LOSS_WEIGHT = 0.5


@dataclass(frozen=True)
class TrainedTopics:
    folder: Path
    topics: tuple[str, ...]
    documents: int
    sentences: int
    dev_documents: int
    best_epoch: int
    dev_accuracy: float
    """The share of sentences whose top topic is right."""
    dev_accuracy_alone: float
    dev_pk: float
    smoothing: float
    penalty: float
    seconds: float
    notices: dict[str, int]


def train_topic(
    documents: Iterable[Document],
    out: str | Path,
    *,
    dev: Iterable[Document] | None = None,
    embedding: str | Path = BLOOM,
    target: Target = "labels",
    epochs: int = 10,
    dimension: int = 128,
    hidden: int = 256,
    min_count: int = 20,
    keep_boilerplate: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> TrainedTopics:
    """Train a SECTOR topic model, and save it for `TopicEmbedding`.

    Args:
        documents: Documents whose sections have labels or headings, as from `read_documents`.
        out: The folder to write. It must be new or empty.
        dev: Documents that choose the best epoch and tune the segmentation. By default, about a tenth of
            the documents is held out, by subject.
        embedding: The input for each sentence: "bloom" for a Bloom filter of its words, or any spec that
            `load_embedding` takes.
        target: Predict each section's label ("labels"), or the words of its heading ("headings").
        epochs: The number of epochs. The best one is saved.
        dimension: The size of the topic vectors.
        hidden: The hidden size of each LSTM.
        min_count: With "headings", a word is a topic if this many sections' headings have it.
        keep_boilerplate: Keep the sentences that many documents repeat.
        seed: Seeds the split, the weights and the order of batches.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The folder, the topics, the dev scores and the tuned smoothing and penalty.

    Raises:
        InputError: The documents have fewer than two subjects, or fewer than two topics.

    Example:
        >>> trained = askwell.train_topic(askwell.read_documents(["sections/train.json"]), "topics", epochs=2)
        >>> model = askwell.TopicEmbedding(trained.folder)
    """
    require_positive(epochs=epochs, dimension=dimension, hidden=hidden, min_count=min_count)
    if target not in ("labels", "headings"):
        raise InputError(f"The target is '{target}'. Give 'labels' or 'headings'.")
    require_vacant(out)
    started = time.monotonic()
    encoder = None
    if embedding != BLOOM:
        require_any_text(embedding, "a topic model")
        encoder = load_embedding(embedding, notify=ignore_notice)
    training, held_out, notices = _prepare(list(documents), dev, keep_boilerplate, seed)
    topics = _topics(training, target, min_count)
    corpus = _Corpus(topics, target)
    training_rows = corpus.add(training)
    sentences = len(corpus.sentences)
    dev_rows = corpus.add(held_out)
    targets = torch.from_numpy(np.array(corpus.targets))
    if not targets[sentences:].any():
        raise InputError("No development document has a topic of the training documents. Give more of both.")
    notices["training sentences without a topic, read as context only"] = int(
        (~targets[:sentences].any(1)).sum()
    )
    notices |= encoder.notices(corpus.sentences) if encoder else {}

    torch.set_num_threads(usable_cpus())
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        source = _source(corpus.sentences, sentences, encoder, progress)
        trainer = _Trainer(TopicNetwork(source, hidden, dimension, len(topics)), targets, target, seed)
        best_epoch, accuracy, alone = trainer.fit(training_rows, dev_rows, epochs, progress)

    settings = {
        "input": absolute_spec(embedding) if encoder else BLOOM,
        "input_fingerprint": encoder.fingerprint if encoder else BLOOM,
        "target": target,
        "topics": topics,
        "training": {"documents": len(training), "sentences": sentences, "epochs": best_epoch, "seed": seed},
    }
    with atomic_folder(out) as draft:
        save_file(trainer.network.export(), draft / WEIGHTS)
        write_manifest(draft, "topic", settings | {"smoothing": 0, "penalty": 0})
        smoothing, penalty, dev_pk = tune_segmentation(held_out, TopicEmbedding(draft))
        write_manifest(draft, "topic", settings | {"smoothing": smoothing, "penalty": penalty})
    return TrainedTopics(
        folder=Path(out),
        topics=topics,
        documents=len(training),
        sentences=sentences,
        dev_documents=len(held_out),
        best_epoch=best_epoch,
        dev_accuracy=accuracy,
        dev_accuracy_alone=alone,
        dev_pk=dev_pk,
        smoothing=smoothing,
        penalty=penalty,
        seconds=time.monotonic() - started,
        notices=counted(notices),
    )


def _prepare(
    documents: list[Document], dev: Iterable[Document] | None, keep_boilerplate: bool, seed: int
) -> tuple[list[Document], list[Document], dict[str, int]]:
    """The training and development documents, and notices."""
    everything = [*documents, *(dev or ())]
    names = [subject_names(document) for document in everything]
    if dev is None:
        splits = split_by_subject(names, {"dev": _DEV_SHARE}, seed)
    else:
        splits = ["train"] * len(documents) + ["dev"] * (len(everything) - len(documents))
    if set(splits) != {"train", "dev"}:
        raise InputError(
            "Training needs documents on at least two subjects: one to learn from, one to check."
        )
    trained_on = {name for own, split in zip(names, splits, strict=True) if split == "train" for name in own}
    shared = sum(
        split == "dev" and not trained_on.isdisjoint(own) for own, split in zip(names, splits, strict=True)
    )
    notices = {"development documents on a training subject, which flatter the scores": shared}
    if not keep_boilerplate:
        cleaned = list(map(find_boilerplate(map(marks_of, everything)).remove, everything))
        everything = [document for document, _ in cleaned]
        notices["sentences of boilerplate removed"] = sum(lost for _, lost in cleaned)
    training, held_out = (
        [
            document
            for document, split in zip(everything, splits, strict=True)
            if split == name and document.sections
        ]
        for name in ("train", "dev")
    )
    if not training or not held_out:
        raise InputError(
            "Every sentence is repeated in many documents. Pass --keep-boilerplate to keep them."
        )
    return training, held_out, notices


def _topics(documents: Sequence[Document], target: Target, min_count: int) -> tuple[str, ...]:
    sections = (section for document in documents for section in document.sections)
    counts = Counter(name for section in sections for name in section_targets(section, target))
    topics = sorted(name for name, count in counts.items() if target == "labels" or count >= min_count)
    if len(topics) > 1:
        return tuple(topics)
    if target == "labels":
        raise InputError(
            "The sections have fewer than two labels. Label them with `askwell sections build --reference`, "
            "or pass --target headings."
        )
    raise InputError(f"Fewer than two words are in {min_count} headings or more. Lower --min-count.")


class _Corpus:
    """Numbers the sentences of documents, and keeps each one's topics as a row of flags."""

    def __init__(self, topics: Sequence[str], target: Target) -> None:
        self.topics, self.target = topics, target
        self.sentences: list[str] = []
        self.targets: list[NDArray[np.bool_]] = []

    def add(self, documents: Iterable[Document]) -> list[list[Rows]]:
        """For each document, the rows of each section."""
        numbered: list[list[Rows]] = []
        for document in documents:
            numbered.append([])
            for section in document.sections:
                sentences, names = split_sentences(section.text), section_targets(section, self.target)
                numbered[-1].append(np.arange(len(sentences)) + len(self.sentences))
                self.sentences += sentences
                self.targets += [np.array([topic in names for topic in self.topics])] * len(sentences)
        return numbered


def _source(
    sentences: Sequence[str], training_rows: int, encoder: Embedding | None, progress: Progress
) -> BloomInput | VectorInput:
    if encoder is None:
        return BloomInput([bloom_bits(sentence) for sentence in sentences])
    blocks = []
    for start in range(0, len(sentences), _MAX_BATCH_SIZE):
        progress("Encoding sentences", start, len(sentences))
        blocks.append(encoder.encode(sentences[start : start + _MAX_BATCH_SIZE]))
    return VectorInput(np.concatenate(blocks), training_rows)


class _Trainer:
    def __init__(self, network: TopicNetwork, targets: Tensor, target: Target, seed: int) -> None:
        self.network, self.targets, self.target = network, targets, target
        self.random = np.random.default_rng(seed)

    def fit(
        self, training: list[list[Rows]], dev: list[list[Rows]], epochs: int, progress: Progress
    ) -> tuple[int, float, float]:
        """Leave the network as it was after its best epoch. Return that epoch and its two accuracies."""
        optimizer = torch.optim.Adam(self.network.parameters(), _LEARNING_RATE, weight_decay=_L2, fused=True)
        schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, _LEARNING_RATE_DECAY)
        sentences = sum(len(section) for document in training for section in document)
        batch_size = min(_MAX_BATCH_SIZE, sentences // _MIN_BATCHES)
        dev_batches = _batches([np.concatenate(document) for document in dev], _MAX_BATCH_SIZE)
        best, best_weights, done = (0, -1.0, -1.0), {}, 0
        for epoch in range(1, epochs + 1):
            self.network.train()
            batches = _batches(
                [sequence for document in training for sequence in self._sequences(document)], batch_size
            )
            for number in self.random.permutation(len(batches)):
                optimizer.zero_grad()
                self._loss(batches[number]).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                optimizer.step()
                done += sum(map(len, batches[number]))
                progress("Training the topic model", done, epochs * sentences)
            schedule.step()
            in_context, alone = self._accuracies(dev_batches)
            if in_context + alone >= best[1] + best[2]:
                best = (epoch, in_context, alone)
                best_weights = {name: value.clone() for name, value in self.network.state_dict().items()}
        self.network.load_state_dict(best_weights)
        return best

    def _sequences(self, sections: list[Rows]) -> list[Rows]:
        """A document cut into sequences. Sections are often shuffled, so that their order is not learnt."""
        if self.random.random() < _SHUFFLED_SHARE:
            sections = [sections[number] for number in self.random.permutation(len(sections))]
        rows = np.concatenate(sections)
        if len(rows) <= _MAX_SEQUENCE_LENGTH:
            return [rows]
        return np.split(
            rows, range(self.random.integers(1, _MAX_SEQUENCE_LENGTH), len(rows), _MAX_SEQUENCE_LENGTH)
        )

    def _loss(self, batch: list[Rows]) -> Tensor:
        """Each direction has its own loss, plus one on single sentences, which is how `encode` runs."""
        targets = self.targets[np.concatenate(batch)].float()
        logits = torch.stack(self.network(batch))
        if self.target == "labels":
            losses = -(logits.log_softmax(-1) * targets)
        else:
            losses = (torch.nn.functional.softplus(logits) - logits * targets) * targets.any(1, keepdim=True)
        in_context, alone = losses.sum((1, 2, 3)) / len(targets)
        loss: Tensor = in_context + _NO_CONTEXT_LOSS_WEIGHT * alone
        return loss

    @torch.no_grad()
    def _accuracies(self, batches: list[list[Rows]]) -> tuple[float, float]:
        self.network.eval()
        hits, labelled = torch.zeros(2), 0
        for batch in batches:
            targets = self.targets[np.concatenate(batch)]
            logits = torch.stack(self.network(batch))
            scores = logits.softmax(-1) if self.target == "labels" else logits.sigmoid()
            hits += targets.gather(1, scores.mean(1).argmax(-1).T).sum(0)
            labelled += int(targets.any(1).sum())
        return float(hits[0]) / labelled, float(hits[1]) / labelled


def _batches(sequences: list[Rows], sentences: int) -> list[list[Rows]]:
    """Batches of sequences of similar length, to minimise padding."""
    batches: list[list[Rows]] = []
    for sequence in sorted(filter(len, sequences), key=len):
        if not batches or (len(batches[-1]) + 1) * len(sequence) > sentences:
            batches.append([])
        batches[-1].append(sequence)
    return batches
