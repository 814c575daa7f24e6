"""What holds for the text code, whatever it is given."""

import unicodedata
from itertools import chain

from hypothesis import given
from hypothesis import strategies as st

from askwell.language.questions import find_questions, remove_clutter, spell_out_questions, whole_query
from askwell.language.spelling import closest_word, is_slip, look_alike
from askwell.text.abbreviations import expand_pair
from askwell.text.definitions import find_definitions
from askwell.text.passages import PASSAGE_WORDS, best_passage
from askwell.text.sentences import sentence_spans
from askwell.text.terms import search_terms

PIECES = [
    *("What is ", "and how ", "flu", "vitamin D", "type II", "2.5", "b.i.d.", "E. coli", "It", "thanks", "é"),
    *("multiple sclerosis", " (MS)", "MS", "Re: ", "a@b.org", ".1,2 ", "word " * 40, *" .?!,\n\r\t()\"'’-"),
]
ENGLISH = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
ODD = st.sampled_from([*PIECES, *"İßﷺ😀\0\x85\u2028\u0301\udc80。“”"]) | st.text(max_size=3)
TEXTS = st.lists(ODD, max_size=25).map("".join)
WORDS = st.text("aehopry", min_size=1, max_size=9)


@given(TEXTS)
def test_sentences_are_in_order_and_hold_all_but_space(text):
    spans = sentence_spans(text)
    ends = list(chain(*spans))
    assert ends == sorted(ends)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@given(ENGLISH)
def test_search_terms_ignore_case_spacing_and_how_accents_are_stored(text):
    respelt = [text.upper(), text.replace(" ", "\xa0 "), unicodedata.normalize("NFD", text)]
    assert all(search_terms(other) == search_terms(text) for other in respelt)


@given(TEXTS)
def test_questions_are_parts_of_the_message(text):
    parts = find_questions(remove_clutter(text))
    assert all(question in whole_query(parts).text for question in parts.questions)
    assert all(spelt.endswith(question) for question, spelt in spell_out_questions(parts).items())


@given(TEXTS)
def test_a_passage_is_short_and_holds_the_term(text):
    text += " Take warfarin."
    passage = best_passage(text, {"warfarin": 1})
    shown = text[passage.start : passage.end]
    assert "warfarin" in shown and len(shown.split()) <= PASSAGE_WORDS


@given(TEXTS)
def test_a_definition_is_quoted_from_its_text(text):
    for short, long in find_definitions(text).items():
        assert short in text and long in " ".join(text.split())


@given(TEXTS, TEXTS)
def test_expanding_changes_only_the_short_forms(first, second):
    expanded = expand_pair(first, second, {"MS": ["§§§§"]})
    assert [text.replace("§§§§", "MS") for text in expanded] == [first, second]


@given(WORDS, st.sets(WORDS, min_size=1, max_size=5))
def test_a_correction_is_a_known_word_and_a_slip_is_no_look_alike(typed, known):
    assert closest_word(typed, dict.fromkeys(sorted(known), 1)) in {None, *known}
    assert not any(is_slip(typed, word) and look_alike(typed, word) for word in known)
