import pytest

from askwell.errors import InputError
from askwell.formats.synonyms import read_synonyms
from askwell.records import SynonymSet


def test_names_come_from_every_column_of_synonyms(save):
    table = save(
        "names.csv", 'Generic name,Brands,Other names,Kind\nzorbamide,"Zorbex, Zorbex XR",zorb,Medicine\n'
    )
    [found] = read_synonyms(table)
    assert (found.names[0], set(found.names[1:]), found.kind) == (
        "zorbamide",
        {"Zorbex", "Zorbex XR", "zorb"},
        "medicine",
    )


def test_a_workbook_reads_as_a_text_table_does(save):
    rows = [["name", "synonyms"], ["Maple Ward", "Ward 7 | Sunflower Suite"]]
    assert read_synonyms(save("names.xlsx", {"Names": rows})) == [
        SynonymSet(("Maple Ward", "Ward 7", "Sunflower Suite"))
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,notes\na,b\n", "no 'synonyms' column"),
        ("name,synonyms\n,Zorbex\n", "row 2 needs both"),
        ("name,synonyms\nzorbamide,???\n", "1 to 12 words"),
        ("name,synonyms,kind\nzorbamide,Zorbex,pill\n", "the kind 'pill'"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(save, text, cause):
    with pytest.raises(InputError, match=cause):
        read_synonyms(save("names.csv", text))
