"""One table of text pairs, through both `ask` and `check`: the two read English in the same way."""

import csv

import pytest

from askwell import Library

# What the library says, the same in other words, and something else.
PAIRS = [
    ("take 1000 mg of paracetamol", "take 1 g of paracetamol", "take 100 mg of paracetamol"),
    ("take 5 mg of lorazepam", "take five mg of lorazepam", "take .5 mg of lorazepam"),
    ("take 2.5 mg of bisoprolol", "take 2,5 mg of bisoprolol", "take 25 mg of bisoprolol"),
    ("take methotrexate weekly", "take methotrexate once a week", "take methotrexate daily"),
    ("take metformin twice a day", "take metformin two times daily", "take metformin twice a week"),
    ("fly with factor IX deficiency", "fly with factor 9 deficiency", "fly with factor VIII deficiency"),
    ("fast with type 2 diabetes", "fast with type II diabetes", "fast with type 1 diabetes"),
    ("go to work with strep B", "go to work with group B strep", "go to work with strep A"),
    ("drive on fluoxetine", "drive on Prozac", "drive on sertraline"),
    ("travel with apixaban", "travel with Eliquis", "travel with Ozempic"),
    ("swim with a cold sore", "swim with cold sores", "swim with a cold"),
    ("eat before an MRI scan", "eat before an MRI", "eat before a CT scan"),
    ("shower after a colonoscopy", "shower following a colonoscopy", "shower before a colonoscopy"),
    ("take naproxen with food", "take Naprosyn with food", "take naproxen without food"),
    ("give loratadine to a child", "give loratadine to a kid", "give loratadine to an adult"),
    ("exercise with high blood pressure", "exercise with hypertension", "exercise with low blood pressure"),
]
CASES = pytest.mark.parametrize(("place", "pair"), list(enumerate(PAIRS)), ids=[pair[0] for pair in PAIRS])


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    rows = [(place, f"Can I {said}?", f"You can {said}.") for place, (said, _, _) in enumerate(PAIRS)]
    with (folder / "faq.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "question", "answer"), *rows])
    library = Library(folder / "faq.askwell")
    library.index(folder / "faq.csv")
    return library


@CASES
def test_ask(library, place, pair):
    _, same, other = pair
    assert [a.id for a in library.ask(f"Can I {same}?").answers if a.confident] == [str(place)]
    assert library.ask(f"Can I {other}?").status != "answered"
    answers = library.ask(f"Can I {other}?", threshold=0, top=len(PAIRS)).answers
    assert next(answer.caution for answer in answers if answer.id == str(place))


@CASES
def test_check(library, place, pair):
    _, same, other = pair
    supported, refused = (library.check(f"You can {words}.") for words in (same, other))
    assert (supported.verdict, supported.evidence[0].id) == ("supported", str(place))
    assert refused.verdict != "supported"
    assert next(piece.reason for piece in refused.evidence if piece.id == str(place))
