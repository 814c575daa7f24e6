import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from askwell.datasets.wikisection import write_wikisection
from askwell.embeddings.specs import load_embedding
from askwell.embeddings.topic import WEIGHTS, TopicEmbedding
from askwell.embeddings.topic_inputs import bloom_bits
from askwell.errors import InputError, ModelError
from askwell.runtime.manifest import write_manifest
from askwell.sections.evaluation import evaluate_segmentation
from askwell.training.topic import train_topic
from askwell.training.topic_network import BloomInput, TopicNetwork, VectorInput
from tests.sections.made_up import FILLER, WORDS, documents

SMALL = {"dimension": 8, "hidden": 16, "keep_boilerplate": True}
SENTENCES = [
    "Fever and cough.",
    "Take a tablet.",
    "?!",
    "A virus does it.",
    "Rest helps.",
    "So does surgery.",
]


def untrained(folder, spec):
    """A random network in torch, and the same one saved and loaded."""
    torch.manual_seed(0)
    encoder = None if spec == "bloom" else load_embedding(spec)
    source = (
        VectorInput(encoder.encode(SENTENCES), 4) if encoder else BloomInput(list(map(bloom_bits, SENTENCES)))
    )
    network = TopicNetwork(source, hidden=6, dimension=5, topics=3).eval()
    save_file(network.export(), folder / WEIGHTS)
    inputs = {"input": spec, "input_fingerprint": encoder.fingerprint if encoder else spec}
    write_manifest(
        folder, "topic", inputs | {"target": "labels", "topics": list("abc"), "smoothing": 1, "penalty": 0}
    )
    return network, TopicEmbedding(folder)


@pytest.mark.parametrize("spec", ["bloom", "random:7"])
def test_numpy_computes_what_torch_does(tmp_path, spec):
    network, model = untrained(tmp_path, spec)
    with torch.no_grad():
        in_context, alone = (
            logits.softmax(-1).mean(0) for logits in network([np.arange(4), np.arange(4, 6)])
        )
    read = np.concatenate([model.read(SENTENCES[:4]).scores, model.read(SENTENCES[4:]).scores])
    np.testing.assert_allclose(read, in_context, atol=1e-6)
    np.testing.assert_allclose(model.read(SENTENCES, context=False).scores, alone, atol=1e-6)


def test_context_stops_at_the_edge_of_a_document(tmp_path):
    _, model = untrained(tmp_path, "bloom")
    alone = model.encode(SENTENCES)
    np.testing.assert_allclose(model.encode_documents([[one] for one in SENTENCES]), alone, atol=1e-6)
    together = model.encode_documents([SENTENCES[:2], [], SENTENCES[2:]])
    np.testing.assert_array_equal(together[:2], model.encode_documents([SENTENCES[:2]]))
    assert (np.abs(together - alone).max(axis=1) > 1e-4).all()
    assert model.notices(SENTENCES) == {"texts with no word, read as empty": 1}


def test_bloom_filters_never_change():
    assert bloom_bits("Fever, fever!").tolist() == [764, 1267, 1460, 2543, 3478]


def test_learns_the_words_of_headings(tmp_path):
    unlabelled = [
        replace(one, sections=tuple(replace(section, label=None) for section in one.sections))
        for one in documents(40)
    ]
    result = train_topic(unlabelled, tmp_path / "model", target="headings", epochs=5, **SMALL)
    assert result.topics == ("causes", "known", "signs", "symptoms", "treatment")
    assert evaluate_segmentation(documents(8, seed=1), TopicEmbedding(tmp_path / "model")).map.value > 0.9


def test_any_embedding_is_an_input_and_must_stay_the_same(tmp_path, monkeypatch):
    rows = {
        word: axis for words, axis in zip([*WORDS.values(), FILLER], np.eye(4), strict=True) for word in words
    }
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items()))
    monkeypatch.chdir(tmp_path)
    assert train_topic(documents(30), "model", embedding="vectors.txt", epochs=3, **SMALL).dev_accuracy > 0.85
    monkeypatch.chdir(tmp_path.parent)
    assert TopicEmbedding(tmp_path / "model").encode(["Fever."]).shape == (1, 8)
    vectors.write_text("fever 1 2 3 4\ncough 1 2 3 5\n")
    with pytest.raises(ModelError, match="has changed"):
        TopicEmbedding(tmp_path / "model")


def test_the_command_leaves_a_built_folders_test_split_alone_and_repeats(tmp_path, askwell):
    for seed, (split, count) in enumerate({"train": 6, "dev": 2, "test": 3}.items()):
        write_wikisection(tmp_path / "set" / f"{split}.json", documents(count, seed))
    for name in "ab":
        small = ["--epochs", 1, "--hidden", 4, "--json"]
        run = askwell("embeddings", "train", "topic", tmp_path / "set", "--out", tmp_path / name, *small)
        assert [json.loads(run.out)[field] for field in ("documents", "dev_documents")] == [6, 2]
    assert TopicEmbedding(tmp_path / "a").fingerprint == TopicEmbedding(tmp_path / "b").fingerprint


def test_a_development_document_on_a_training_subject_is_counted(tmp_path):
    result = train_topic(documents(4), tmp_path / "model", dev=documents(1), epochs=1, **SMALL)
    assert list(result.notices.values()) == [1]


def test_bad_input(tmp_path):
    [one] = documents(1)
    copies = [replace(one, id=name, title=name) for name in "abcdef"]
    one_label = [replace(copy, sections=copy.sections[:1]) for copy in copies]
    for given, options, message in [
        ([one], {}, "two subjects"),
        (copies, {}, "--keep-boilerplate"),
        (one_label, SMALL, "fewer than two labels"),
        (documents(3), {"target": "headings"}, "--min-count"),
        (documents(3), {"epochs": 0}, "epochs is 0"),
    ]:
        with pytest.raises(InputError, match=message):
            train_topic(given, tmp_path / "model", **options)
    assert not any(tmp_path.iterdir())


def test_vectors_that_match_by_position_are_no_input(tmp_path):
    np.save(tmp_path / "stored.npy", np.ones((3, 2)))
    with pytest.raises(InputError, match="by position"):
        train_topic(documents(5), tmp_path / "model", embedding=tmp_path / "stored.npy")
