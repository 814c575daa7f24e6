import pytest

from askwell.text.terms import search_terms


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("vitamin D", "vitamin C"),
        ("type 1 diabetes", "type 2 diabetes"),
        ("hepatitis A", "hepatitis"),
        ("do not take 2.5 mg", "do take 2.5 mg"),
        ("2.5 mg", "25 mg"),
    ],
)
def test_small_words_tell_texts_apart(first, second):
    assert set(search_terms(first)) - set(search_terms(second))


@pytest.mark.parametrize(
    ("first", "second"), [("Ménière’s", "menieres"), ("COVID-19", "covid19"), ("B-12 levels", "b12 level")]
)
def test_spellings_of_one_name_share_their_terms(first, second):
    assert search_terms(first) == search_terms(second)


def test_roman_numbers_name_the_same_type():
    assert "type_2" in search_terms("Type II diabetes")
