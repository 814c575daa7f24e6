import pytest

from askwell.language.spelling import closest_word, is_slip, look_alike

REAL_TERMS = [
    ("hypotension", "hypertension"),
    ("prednisone", "prednisolone"),
    ("dysphasia", "dysphagia"),
    ("ilium", "ileum"),
    ("nitrites", "nitrates"),
    ("adduction", "abduction"),
    ("peroneal", "perineal"),
    ("microcytic", "macrocytic"),
    ("methadone", "methane"),
]


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("amoxicilin", "amoxicillin"),
        ("diabetis", "diabetes"),
        ("daugther", "daughter"),
        ("anaemia", "anemia"),
    ],
)
def test_a_slip_is_corrected(typed, word):
    assert closest_word(typed, {word: 1, "aspirin": 9}) == word
    assert is_slip(typed, word)
    assert not look_alike(typed, word)


@pytest.mark.parametrize(("first", "second"), REAL_TERMS)
def test_another_real_term_is_no_slip(first, second):
    assert not is_slip(first, second)
    assert not is_slip(second, first)


@pytest.mark.parametrize(("first", "second"), REAL_TERMS[:3])
def test_look_alikes(first, second):
    assert look_alike(first, second)


def test_only_a_single_close_word_is_a_correction():
    assert closest_word("dysphaxia", {"dysphagia": 50, "dysphasia": 1}) is None
    assert closest_word("hypotension", {"hypertension": 5}) is None
    assert closest_word("symptomx", {"symptom": 5, "symptoms": 1}) == "symptom"
    assert closest_word("migrane", {"migraine": 1, "migrate": 5}) == "migraine"
    assert closest_word("rasj", {"rash": 5}) is None
