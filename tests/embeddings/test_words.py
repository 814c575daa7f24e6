import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from askwell.datasets.vectors import VectorTable
from askwell.embeddings import words as words_module
from askwell.embeddings.protocol import NO_KNOWN_WORD, unit_length
from askwell.embeddings.specs import load_embedding
from askwell.embeddings.train_words import train_words
from askwell.embeddings.words import WordEmbedding, WordVectors, load_word_vectors
from askwell.errors import InputError, ModelError
from tests.tiny_embeddings import write_fasttext_bin, write_glove

LUNG = ["asthma", "wheezing", "inhaler", "airways", "cough"]
SUGAR = ["diabetes", "insulin", "glucose", "thirst", "pancreas"]


def two_subjects():
    random = np.random.default_rng(0)
    return [" ".join(random.choice(words, size=60)) for words in [LUNG, SUGAR] * 600]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKWELL_THREADS", "1")
        return train_words(iter(two_subjects()), tmp_path_factory.mktemp("words"), dimension=10)


def vocabulary(*words):
    return WordVectors(VectorTable(list(words), np.eye(len(words), dtype=np.float32)), "test")


@pytest.mark.parametrize("sizes", [{}, {"min_n": 1, "max_n": 3}])
def test_a_fasttext_model_gives_gensims_vectors_for_known_and_unseen_words(tmp_path, sizes):
    oracle = write_fasttext_bin(tmp_path / "model.bin", **sizes).wv
    words = ["asthma", "ménière", "中文", "asthmaa", "naïve", "中"]
    vectors, found = load_word_vectors(tmp_path / "model.bin").lookup(words)
    assert found.all()
    assert_allclose(vectors, oracle[words], atol=1e-6)


def test_text_is_split_as_the_vocabulary_spells_it():
    text = "US B12: don't take covid-19's Fièvre"
    cased = vocabulary("US", "us", "b12", ":", "do", "n't", "fièvre", "fievre")
    assert cased.tokenize(text) == ["US", "b12", ":", "do", "n't", "take", "covid", "19", "s", "fièvre"]
    assert vocabulary("us", "crohn").tokenize("US B12: Crohn’s 2.5") == ["us", "b", "12", "crohn", "2.5"]


def test_the_mean_leaves_unknown_words_out_and_counts_texts_without_any():
    embedding = WordEmbedding(vocabulary("flu", "rash"))
    texts = ["Flu, flu and a rash", "unheard of", ""]
    assert_allclose(embedding.encode(texts), [[2 / 3, 1 / 3], [0, 0], [0, 0]], rtol=1e-6)
    assert embedding.notices(texts) == {NO_KNOWN_WORD: 2}


def test_sif_weighs_rare_words_up_and_removes_the_common_direction():
    counts = np.array([9890, 100, 10])
    table = VectorTable(["the", "flu", "mpox"], np.eye(3, dtype=np.float32), counts)
    weights = np.array([1 / 990, 1 / 11, 1 / 2])  # a / (a + p), with a = 0.001
    common = unit_length(counts * weights)
    expected = weights / 3 - (weights / 3 @ common) * common
    assert_allclose(
        WordEmbedding(WordVectors(table, ""), sif=True).encode(["the flu mpox"]), [expected], 1e-4
    )


def test_the_first_of_a_repeated_word_is_used_and_the_rest_counted():
    embedding = WordEmbedding(vocabulary("flu", "flu"))
    assert embedding.encode(["flu"]).tolist() == [[1, 0]]
    assert list(embedding.notices(["flu"]).values()) == [1]


def test_a_large_file_is_parsed_once(tmp_path, monkeypatch):
    path = write_glove(tmp_path / "large.txt", {"flu": [1, 2], "parsed-once": [3, 4]})
    direct = load_word_vectors(path)
    monkeypatch.setattr(words_module, "_MIN_BYTES_TO_CONVERT", 0)
    load_word_vectors(path)
    monkeypatch.delattr(words_module, "read_vectors")
    again = load_word_vectors(path)
    assert (again.words, again.fingerprint) == (direct.words, direct.fingerprint)
    assert again.vector("parsed-once").tolist() == [3, 4]


def test_training_brings_words_of_one_subject_together_misspelt_too(trained):
    assert (trained.vocabulary, trained.tokens) == (10, 72_000)
    embedding = load_embedding(trained.folder)
    vectors = embedding.encode([*LUNG, "wheezin", *SUGAR, "diabetis"])
    vectors = unit_length(vectors - vectors.mean(axis=0))
    cosines = vectors @ vectors.T
    assert min(cosines[:6, :6].min(), cosines[6:, 6:].min()) > 0.5 > cosines[:6, 6:].max()
    assert embedding.notices(["wheezin"]) == {
        "texts with no known word, encoded from their spelling alone": 1
    }


def test_trained_vectors_are_plain_arrays_used_without_gensim_or_torch(trained):
    assert {path.suffix for path in trained.folder.iterdir()} == {".json", ".npy"}
    script = (
        "import sys; sys.modules.update(gensim=None, torch=None, scipy=None, h5py=None);"
        "from askwell.embeddings.specs import load_embedding;"
        "assert load_embedding(sys.argv[1], cache=False).encode(['cough']).any()"
    )
    subprocess.run([sys.executable, "-c", script, trained.folder], check=True)


def test_too_little_text_and_a_taken_folder_are_refused(tmp_path, trained):
    with pytest.raises(InputError, match="Give more text"):
        train_words(["one short line"], tmp_path / "new")
    assert not (tmp_path / "new").exists()
    with pytest.raises(InputError, match="not overwritten"):
        train_words(two_subjects(), trained.folder)


def test_a_damaged_folder_is_refused(tmp_path):
    train_words(["flu rash"], tmp_path, dimension=2, min_count=1)
    (tmp_path / "subwords.npy").unlink()
    with pytest.raises(ModelError, match="damaged"):
        load_word_vectors(tmp_path)


def test_a_small_text_gets_more_passes_unless_they_are_given(trained, tmp_path):
    given = train_words(["flu rash"], tmp_path, dimension=2, min_count=1, epochs=2)
    manifests = [json.loads((one.folder / "askwell.json").read_text()) for one in (trained, given)]
    assert [manifest["training"]["epochs"] for manifest in manifests] == [40, 2]
