import gzip

import numpy as np
import pytest

from askwell.datasets.vectors import read_vectors
from askwell.errors import InputError
from tests.tiny_embeddings import write_fasttext_bin

CLEAN = "fièvre 1 -2.5\n2 3e-1 4\n"
BINARY = b"2 2\nfi\xc3\xa8vre " + np.float32([1, -2.5]).tobytes() + b"\n2 " + np.float32([0.3, 4]).tobytes()


def read(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_vectors(tmp_path / "vectors")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "2 2\n" + CLEAN.replace("\n", " \n"),
        "\ufeff\n" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(" ", "\t").strip(),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        BINARY,
        gzip.compress(BINARY, mtime=0),
    ],
    ids=range(8),
)
def test_every_format_gives_the_same_table(tmp_path, content):
    table = read(tmp_path, content)
    assert table.words == ["fièvre", "2"]
    assert np.array_equal(table.vectors, np.float32([[1, -2.5], [0.3, 4]]))


def test_words_may_hold_spaces(tmp_path):
    assert read(tmp_path, "a 1 2\n. . . 3 4\n\xa0 5 6\n").words == ["a", ". . .", "\xa0"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\n", "line 2: 'b' has 1 numbers where 2"),
        ("a 1 2\n\nb 1 2 3\n", "line 3: 'b' has 3 numbers where 2"),
        ("a 1 2\n7 1\n", "line 2: '7' has 1 numbers where 2"),
        ("a 1 2\nb x 2\n", "line 2"),
        ("1 3\na 1 2\n", "line 2: 'a' has 2 numbers where 3"),
        ("3 2\na 1 2\n", "promises 3 words"),
        ("a 1 2\nb nan 2\n", "'b' holds NaN"),
        ("a 0,5 1,5\n", "line 1: expected a word and then numbers"),
        ("", "holds no word vectors"),
        (BINARY[:-2], "cut short"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        (b"PK\x03\x04", "Unpack it"),
        (b"\x80\x04\x00\x01", "is no GloVe"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_fasttext_model_that_is_cut_short_is_refused(tmp_path):
    write_fasttext_bin(tmp_path / "model.bin")
    whole = (tmp_path / "model.bin").read_bytes()
    for size in (20, 150, len(whole) // 2):
        with pytest.raises(InputError, match="cut short"):
            read(tmp_path, whole[:size])


def test_published_files(data):
    glove = read_vectors(data / "vectors" / "glove.6B.50d-relativized.txt")
    assert (glove.vectors.shape, glove.words[0]) == ((8453, 50), "the")
    assert glove.vectors[0, :2] == pytest.approx([0.418, 0.24968])
    assert read_vectors(data / "vectors" / "lee_fasttext.vec").vectors.shape == (1762, 10)
