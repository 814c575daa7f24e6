import pytest

from askwell.language.statements import Statement


def groups(text):
    return {
        "animals" if patient.group == "animals" else "children" if patient.is_child else "adults"
        for patient in Statement(text).patients
    }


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
        ("the usual dose is 5", set()),
        ("my INR is 2", {"adults"}),
        ("my wife's INR is 2", {"adults"}),
        ("my son is 39.2 and shivering", {"children"}),
        ("my daughter is 39 degrees", {"children"}),
        ("my dog bit me", {"adults"}),
        ("my friend is 5 ft tall", set()),
        ("I'm 14. How much can I take?", {"children"}),
        ("I'm 30 weeks and can I take it", {"adults"}),
        ("I'm 34 and my son has a fever", {"children"}),
        ("My child is fine. How much can I take?", {"adults"}),
        ("Can I get a vaccine for my child?", {"children"}),
        ("my baby is 9 kg", {"children"}),
        ("my mum is 5 days into the course", {"adults"}),
        ("my husband 2 days ago started it", {"adults"}),
        ("I gave my wife 2 of them", {"adults"}),
        ("doses for children and adults", {"children", "adults"}),
    ],
)
def test_patients(text, expected):
    assert groups(text) == expected


@pytest.mark.parametrize(
    ("text", "youngest", "oldest"),
    [
        ("my nephew is five", 5, 5),
        ("shes 6", 6, 6),
        ("my eighteen month old", 1.5, 1.5),
        ("my 7yo", 7, 7),
        ("my 5 y old", 5, 5),
        ("how much can I take? 12F", 12, 12),
        ("my baby is 30 minutes old", 30 / 525_960, 30 / 525_960),
        ("my son (9) has it", 9, 9),
        ("he's two and a half", 2.5, 2.5),
        ("children aged 6 to 11", 6, 12),
        ("babies under 3 months", 0, 0.25),
        ("vaccines for the over 65s", 65, 150),
        ("people aged 75 and over", 75, 150),
    ],
)
def test_ages(text, youngest, oldest):
    [patient] = Statement(text).patients
    assert (patient.youngest, patient.oldest) == pytest.approx((youngest, oldest))
