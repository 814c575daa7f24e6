import pytest
import sentencex
from hypothesis import given
from hypothesis import strategies as st

from askwell.text.sentences import split_sentences

CITATIONS = ",".join(map(str, range(1, 200)))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Take 2.5 mg b.i.d. with food.", "E. coli can cause it."],
        [f"It is common.{CITATIONS}", "Most people recover."],
        ["Ménière’s 😀 is rare.", "Is it?"],
        ["This line is\nwrapped.", "This is not."],
    ],
)
def test_sentences_are_whole(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_lines_of_a_list_are_apart():
    assert split_sentences("Signs\n- fever\n- rash\n\nrest helps") == [
        "Signs",
        "- fever",
        "- rash",
        "rest helps",
    ]


@given(st.text('aA1.?, \n\r(é😀"', max_size=60))
def test_no_text_is_lost(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


def test_a_long_line_is_read_in_windows_that_leave_no_trace(monkeypatch):
    read, lengths = sentencex.get_sentence_boundaries, []
    monkeypatch.setattr(
        sentencex, "get_sentence_boundaries", lambda *given: lengths.append(len(given[1])) or read(*given)
    )
    sentences = [f"Dr. Low gave {number} mg b.i.d. for E. coli (see Fig. 2)." for number in range(1000)]
    sentences.insert(500, f"It goes on{' and on' * 4000}.")
    assert split_sentences(" ".join(sentences)) == sentences
    assert max(lengths) <= 10_000
