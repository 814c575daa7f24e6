import pytest

from askwell.language.statements import Statement
from askwell.language.vocabulary import load_vocabulary
from askwell.language.wordlists import WORDS_FOLDER, word_file
from askwell.records import SynonymSet

ROWS = [
    [*line.split("\t"), ""][:2]
    for table in word_file("names")["tables"]
    for line in (WORDS_FOLDER / f"{table}.tsv").read_text("utf-8").splitlines()[1:]
]
WORDINGS = [(wording, name) for name, also in ROWS for wording in [name, *also.split("|")] if wording]


def names(text, vocabulary=None):
    return [concept.name for concept in Statement(text, vocabulary).concepts if concept.kind != "label"]


def test_no_wording_has_two_rows():
    assert len({wording for wording, _ in WORDINGS}) == len(set(WORDINGS))


def test_every_wording_is_read_as_its_own_row():
    assert [(wording, names(wording)) for wording, name in WORDINGS if names(wording) != [name]] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prozac and Eliquis", ["fluoxetine", "apixaban"]),
        ("two rashes", ["rash"]),
        ("hay fever", ["hay fever"]),
        ("Asthma: Inhalers", ["asthma", "inhaler"]),
        ("a cold compress at the surgery", []),
        ("first aid", []),
        ("zorbafloxacin in April", ["zorbafloxacin"]),
    ],
)
def test_names(text, expected):
    assert names(text) == expected


def test_an_owners_names_join_a_known_concept_or_make_their_own():
    own = load_vocabulary(
        (SynonymSet(("Zorbex", "warfarin")), SynonymSet(("Quillex", "QX forte"), "medicine"))
    )
    assert names("zorbex with qx forte", own) == ["warfarin", "quillex"]
    assert names("zorbex with qx forte") == []
