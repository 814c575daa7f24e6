import json

import pytest

from askwell.datasets.wikisection import parse_wikisection, read_wikisection, write_wikisection
from askwell.errors import InputError
from askwell.records import Document, Section


def item(text, *ranges):
    annotations = [
        {"begin": begin, "length": length, "sectionHeading": "H", "sectionLabel": "disease.cause"}
        for begin, length in ranges
    ]
    return {"id": "a", "type": "disease", "text": text, "annotations": annotations}


def parse(text):
    return parse_wikisection(text.encode("utf-8-sig"), "f.json")


def texts(*items):
    return [section.text for section in parse(json.dumps(items))[0].sections]


def test_what_is_written_is_read_back(tmp_path):
    sections = (Section("A | B", "One 🦠\ufeffgerm.\nTwo.", "exams and tests"), Section("", "Three."))
    documents = [Document("a", "Title", sections, "Short.", {"type": "disease"})] * 2
    write_wikisection(tmp_path / "set.json", documents)
    assert read_wikisection(tmp_path / "set.json") == documents
    first, second = json.loads((tmp_path / "set.json").read_text(encoding="utf-8"))[0]["annotations"]
    assert (first["sectionLabel"], second["begin"]) == ("disease.exams and tests", 18)


@pytest.mark.parametrize("ranges", [((0, 5), (5, 4)), ((0, 3), (3, 4))], ids=["Java's", "Python's"])
def test_offsets_beyond_the_basic_plane(ranges):
    assert texts(item("🦠🦠\nEnd\n", *ranges)) == ["🦠🦠", "End"]


def test_text_that_no_annotation_covers_is_kept_without_a_label():
    [document] = parse(json.dumps(item("Start. Middle. End.", (7, 7))))
    assert document.sections == (Section("", "Start."), Section("H", "Middle.", "cause"), Section("", "End."))


@pytest.mark.parametrize("kind", ["Disease", " disease "])
def test_the_type_leaves_the_label_however_it_is_typed(kind):
    [document] = parse(json.dumps(item("Text.", (0, 5)) | {"type": kind}))
    assert document.sections[0].label == "cause"


def test_one_document_a_line():
    line = json.dumps(item("Text.", (0, 5)))
    assert len(parse(f"{line}\n{line}\n")) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[{", "not valid JSON"),
        ('[{"text": "a"}]', "document 1.*no 'annotations'"),
        ("[3]", "not an object"),
        (json.dumps(item("Short.", (0, 60))), "ends at 60"),
        (json.dumps(item("Short.", (0, float("inf")))), "infinity"),
        (json.dumps(item("Short.", (0, 4), (2, 4))), "overlaps"),
    ],
)
def test_bad_files_say_what_is_wrong(content, message):
    with pytest.raises(InputError, match=message):
        parse(content)


def test_the_published_sample(data):
    [document] = read_wikisection(data / "wikisection" / "en_disease_higashi.json")
    assert [section.label for section in document.sections[:3]] == ["symptom", "cause", "pathophysiology"]
    assert document.sections[0].text.startswith("People with CHS")
    assert all(section.text.endswith(".") for section in document.sections[:3])
