import pytest

from askwell.datasets.linked import EntityPage, read_linked
from askwell.datasets.pubtator import Annotation, LinkedText, read_pubtator
from askwell.errors import InputError
from askwell.records import Skipped

SAMPLE = """
1|t|Flu | a review
1|a|Breast or skin cancer.
1\t0\t3\tFlu\tDisease\t MESH:D1
1\t15\t36\tBreast or skin cancer\tDisease\tD2|OMIM:3+D2\tBreast cancer|skin cancer
1\t15\t21\tBreast\tOrgan\t-1
1\t25\t29\tskin\tOrgan
1\tCID\tD1\tD2

2|t|No abstract
2|a|"""


@pytest.mark.parametrize(
    "encoded", [SAMPLE.encode(), SAMPLE.replace("\n", "\r\n").encode("utf-16")], ids=range(2)
)
def test_documents_mentions_and_variants(tmp_path, encoded):
    (tmp_path / "corpus.txt").write_bytes(encoded)
    annotations = (
        Annotation(0, 3, ("D1",), "Disease"),
        Annotation(15, 36, ("D2", "OMIM:3"), "Disease"),
        Annotation(15, 21, (), "Organ"),
        Annotation(25, 29, (), "Organ"),
    )
    assert list(read_linked([tmp_path])) == [
        LinkedText("1", "Flu | a review\nBreast or skin cancer.", annotations),
        LinkedText("2", "No abstract", ()),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLE.replace("\t0\t3", "\t1\t4"), "line 4: the text from 1 to 4 is not 'Flu'"),
        (SAMPLE.replace("\t25\t29", "\t25\t99"), "line 7"),
        (SAMPLE.replace("\t25\t29", "\tx\t29"), "line 7"),
        (SAMPLE.replace("1\t25", "9\t25"), "line 7 does not continue"),
        ("Plain text.", "line 1 does not continue"),
        ("", "no documents"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, content, message):
    (tmp_path / "corpus.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        read_pubtator(tmp_path / "corpus.txt")


@pytest.mark.parametrize("start", [4, 6])
def test_offsets_may_count_the_spaces_after_a_title_or_not(tmp_path, start):
    (tmp_path / "corpus.txt").write_text(
        f"1|t|Flu  \n1|a|Gout hurts.\n1\t{start}\t{start + 4}\tGout\tDisease\tD1"
    )
    assert read_pubtator(tmp_path / "corpus.txt")[0].text[start : start + 4] == "Gout"


def test_tables_of_entities_and_of_mentions(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Code,Name,Synonyms,Description\nJ10,Flu,grippe| influenza,A virus.\nJ11,,,x\n"
    )
    (tmp_path / "b.csv").write_text("mention,entity,sentence\ngrippe,Flu,She had grippe.\n")
    (tmp_path / "c.txt").write_text("Notes")
    assert list(read_linked([tmp_path])) == [
        EntityPage("J10", "Flu", ("grippe", "influenza"), "A virus."),
        Skipped(f"{tmp_path / 'a.csv'}, row 3", "no name"),
        EntityPage(None, "Flu", ("grippe",), "She had grippe."),
        Skipped(str(tmp_path / "c.txt"), "another kind of file"),
    ]


def test_the_published_test_set(data):
    texts = read_pubtator(data / "pubtator" / "NCBItestset_corpus.txt")
    assert (len(texts), sum(len(text.annotations) for text in texts)) == (100, 960)
