"""SentEval hands an encoder batches that are sorted by label. Nothing of the kind may happen here."""

from dataclasses import replace

import numpy as np
import pytest

from askwell.embeddings.protocol import Embedding
from askwell.probing import parts
from askwell.probing.grid import probe
from askwell.probing.parts import open_part
from askwell.probing.plugin import SentEvalBatcher
from askwell.probing.tasks import ProbeExample, ProbeTask
from askwell.progress import silent
from tests.probing.made_up import Lookup, noise, numbered_task, read_as_document

SORTED = numbered_task([0] * 256 + [1] * 256)
LEAKY = SentEvalBatcher(lambda params, batch: read_as_document([" ".join(tokens) for tokens in batch]))


class Contextual(Embedding):
    dimension, fingerprint, contextual = 32, "contextual", True

    def encode(self, texts):
        return self.encode_documents([[text] for text in texts])

    def encode_documents(self, documents):
        return np.vstack([read_as_document(document) for document in documents]).astype(np.float32)


@pytest.fixture(params=["spec", "object", "batcher"])
def part(request, monkeypatch):
    monkeypatch.setattr(parts, "load_embedding", lambda spec, **options: Contextual())
    return open_part("x", {"spec": "random", "object": Contextual(), "batcher": LEAKY}[request.param])


def test_an_encoder_that_knows_nothing_scores_by_chance_here_and_perfectly_in_sentevals_batches():
    texts = [example.texts[0] for example in SORTED.examples]
    leaked = np.vstack([read_as_document(texts[start : start + 128]) for start in range(0, 512, 128)])
    report = probe([SORTED], ["theirs", "ours"], named={"theirs": Lookup(leaked), "ours": LEAKY}, folds=3)
    theirs, ours = report.results
    assert theirs.accuracy > 0.98
    assert ours.accuracy < 0.58
    assert "ours: texts encoded one at a time" in report.notices[0]


def test_a_samples_vector_does_not_depend_on_its_neighbours(part):
    vectors = part.encode(SORTED, silent).vectors
    np.testing.assert_allclose(vectors, [read_as_document([str(row)])[0] for row in range(512)], rtol=1e-6)


def test_context_stops_at_the_edge_of_a_document(part):
    documents = [["a", "b", "c"], ["d", "a"]]
    examples = [
        ProbeExample((text,), "x", "train", str(n)) for n, texts in enumerate(documents) for text in texts
    ]
    vectors = part.encode(ProbeTask("topics", tuple(examples), in_documents=True), silent).vectors
    np.testing.assert_allclose(vectors, np.vstack(list(map(read_as_document, documents))), rtol=1e-6)


def test_a_part_that_includes_stored_vectors_keeps_its_context(monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "load_embedding", lambda spec, **options: Contextual())
    np.save(tmp_path / "stored.npy", np.ones((2, 1)))
    task = ProbeTask(
        "topics", tuple(ProbeExample((text,), "x", "train", "0") for text in "ab"), in_documents=True
    )
    vectors = open_part("x", f"random+{tmp_path}/stored.npy").encode(task, silent).vectors
    np.testing.assert_allclose(vectors, read_as_document(["a", "b"]), rtol=1e-6)


def test_neither_labels_nor_file_order_reach_a_plugin():
    def seen(task):
        calls = []

        def batcher(params, batch):
            calls.append(batch)
            return [noise(tokens[0]) for tokens in batch]

        plugin = SentEvalBatcher(batcher, lambda params, samples: calls.append(samples))
        open_part("x", plugin).encode(task, silent)
        return calls

    relabelled = [replace(each, label=str(row % 2)) for row, each in enumerate(SORTED.examples)]
    assert seen(SORTED) == seen(ProbeTask("numbers", tuple(reversed(relabelled))))
    assert max(map(len, seen(SORTED)[1:])) == 128


def test_folds_keep_documents_whole_so_a_documents_fingerprint_earns_nothing():
    labels = np.random.default_rng(0).integers(2, size=30)
    examples = [
        ProbeExample((f"{n} {k}",), str(labels[n]), "train", str(n)) for n in range(30) for k in range(8)
    ]
    fingerprints = SentEvalBatcher(lambda params, batch: [noise(tokens[0], 64) for tokens in batch])
    whole = ProbeTask("whole", tuple(examples), in_documents=True)
    torn = ProbeTask("torn", tuple(replace(each, group=each.texts[0]) for each in examples))
    kept, leaked = probe([whole, torn], ["x"], named={"x": fingerprints}, folds=3).results
    assert kept.accuracy < 0.75 < 0.98 < leaked.accuracy
    # Thirty documents are thirty observations, not 240.
    assert kept.interval.high - kept.interval.low > 0.25
