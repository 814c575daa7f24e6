import pytest

from askwell.language.patients import patients


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my daughter is 4", {"children"}),
        ("my daughter is 34, and has a cough", {"adults"}),
        ("an eighteen month old? no, a six month old", {"children"}),
        ("my wife and i worry about our son", {"children"}),
        ("she is 12 weeks pregnant", set()),
        ("can i give it to my dog", {"animals"}),
        ("cat scratch disease", set()),
    ],
)
def test_patients(text, expected):
    assert patients(text) == expected
