"""What holds for the table readers, whatever a file holds."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askwell.datasets.pairs import read_pairs
from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.formats.messages import read_messages
from askwell.formats.tables import read_table
from askwell.formats.textfile import decode_text
from askwell.formats.values import label_key, parse_number
from askwell.pairs.predictions import read_predictions
from askwell.probing.tasks import load_task
from tests.formats.test_variants import delimited

NAMES = ["id", "question", "answer", "label", "score", "rank", "text", "questions", "qnas", "0", "1", ""]
PIECES = [*NAMES, *",;|\t\n\r\"' =[]{}:\0\x85\ufeffé", "sep=", "```", '{"', "1,5", "1e999", "\\ud800"]
SOUP = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
HEADERS = st.sampled_from(
    ["", "question,answer,label\n", "question;answer;score;rank\n", "id\ttext\tlabel\n"]
)
TEXTS = st.builds(str.__add__, HEADERS, SOUP)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from([*PIECES, "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=4),
    max_leaves=12,
).map(json.dumps)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])
CONTENTS = st.builds(str.encode, TEXTS | JSON, ENCODINGS) | st.binary(max_size=30)
CELLS = st.text(alphabet="xy1 ,;|\t\n\"'é").map(str.strip).filter(bool)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl", ".txt"])
@given(content=CONTENTS)
def test_any_file_is_read_or_refused_with_a_message(tmp_path_factory, suffix, content):
    path = tmp_path_factory.getbasetemp() / f"anything{suffix}"
    path.write_bytes(content)
    for read in (read_messages, read_pairs, read_predictions, load_task, lambda p: list(read_entries(p))):
        try:
            read(path)
        except InputError as error:
            assert "anything" in str(error)
    with suppress(InputError):
        table = read_table(path)
        assert all(tuple(row.cells) == table.columns for row in table.rows)
        # Half a surrogate pair or a NUL could not be stored.
        assert all(b"\0" not in cell.encode() for row in table.rows for cell in row.cells.values())


@given(
    rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from(["", "Clinic FAQ\n", "Saved 1 May, 2028\n\n"]),
    encoding=ENCODINGS | st.just("cp1252"),
)
def test_any_cells_survive_any_way_of_saving(tmp_path_factory, rows, delimiter, end, title, encoding):
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes((title + delimited([("question", "answer"), *rows], delimiter, end)).encode(encoding))
    table = read_table(path, expect=["question", "answer"])
    assert [(row["question"], row["answer"]) for row in table.rows] == rows


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")), ENCODINGS)
def test_any_text_survives_its_encoding(text, encoding):
    assert decode_text(text.encode(encoding), "a") == text


@given(st.integers(-(10**6), 10**6))
def test_the_spellings_of_a_number_are_one_label(hundredths):
    number = hundredths / 100
    spellings = [str(number), f" {number:.4f} ", f"{number:.9E}", f"{number:.2f}".replace(".", ",")]
    assert {parse_number(spelling) for spelling in spellings} == {number}
    assert len(set(map(label_key, spellings))) == 1
