import pytest

from askwell.datasets.wikisection import write_wikisection
from askwell.errors import InputError
from askwell.probing.tasks import ProbeExample, load_task
from askwell.records import Document, Section


@pytest.fixture
def table(tmp_path):
    def write(text, name="task.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_table_of_texts(table):
    task = load_task(table("id,Label,Text,Split\n1,NA,Dry  cough,\n2,flu,Fever,validation\n"))
    assert task.name == "task"
    assert task.examples == (
        ProbeExample(("Dry  cough",), "NA", "train", "dry cough"),
        ProbeExample(("Fever",), "flu", "dev", "fever"),
    )


@pytest.mark.parametrize("header", ["hypothesis,premise", "sentence2,sentence1", "text_b,text_a"])
def test_pairs_are_found_by_name_and_grouped_by_their_first_text(table, header):
    (example,) = load_task(table(f"{header},label\nlate,early,yes\n")).examples
    assert (example.texts, example.group) == (("early", "late"), "early")


def test_columns_can_be_chosen(table):
    path = table("a,b,kind,patient,label\none,two,x,p1,unused\n")
    task = load_task(path, text_columns=["b", "a"], label_column="kind", group_column="patient")
    assert task.examples == (ProbeExample(("two", "one"), "x", "train", "p1"),)


def test_incomplete_rows_are_counted(table):
    task = load_task(table("text,label\na,x\n,y\nb,\n"))
    assert len(task.examples) == 1
    assert task.notices[0].startswith("2 rows without") and "row 3" in task.notices[0]


def test_labels_that_differ_in_case_are_one_class(table):
    task = load_task(table("text,label\na,Yes\nb,yes\nc,yes\nd,No\n"))
    assert [example.label for example in task.examples] == ["yes", "yes", "yes", "No"]
    assert task.notices == ("The label 'Yes' (1) was read as 'yes'.",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,kind\na,b\n", "--label-column"),
        ("text,label\na,\n", "no text with a label"),
        ("words,label\na,b\n", "--text-column"),
        ("text,label,split\na,b,holdout\n", "row 2 has the split 'holdout'"),
    ],
)
def test_unusable_tables(table, text, message):
    with pytest.raises(InputError, match=message):
        load_task(table(text))


def test_folders(tmp_path, table):
    with pytest.raises(InputError, match="no training file"):
        load_task(tmp_path)
    with pytest.raises(InputError, match="neither a file, a folder nor a task"):
        load_task(tmp_path / "absent")
    table("text,label\na,x\n", "reviews_train.csv")
    table("text,label\nb,y\n", "reviews_test.csv")
    assert [example.split for example in load_task(tmp_path).examples] == ["train", "test"]
    table("first,second,label\nb,c,y\n", "dev.csv")
    with pytest.raises(InputError, match="mixes single texts and pairs"):
        load_task(tmp_path)
    table("text,label\nb,y\n", "train.tsv")
    with pytest.raises(InputError, match="both train files"):
        load_task(tmp_path)


def test_sentences_inherit_their_sections_label_and_sampling_keeps_documents_whole(tmp_path):
    sections = (Section("", "An opening."), Section("Signs", "It itches. It burns.", "symptom"))
    for split in ("train", "test"):
        write_wikisection(tmp_path / f"{split}.json", [Document("same id", "", sections)] * 10)
    task = load_task(tmp_path)
    assert task.in_documents
    assert [(each.texts[0], each.label) for each in task.examples[:3]] == [
        ("An opening.", None),
        ("It itches.", "symptom"),
        ("It burns.", "symptom"),
    ]
    assert len({each.group for each in task.examples}) == 20
    assert "10 sentences of train.json have no label" in task.notices[0]

    sampled = task.sample(7)
    assert [each.split for each in sampled.examples] == ["train"] * 9 + ["test"] * 30
    assert len({each.group for each in sampled.examples}) == 13
    assert sampled.notices[-1] == "9 of the 30 train samples were drawn."
    assert task.sample(30) is task


def test_a_folder_of_documents_without_splits_is_one_set(tmp_path):
    for name in ("gout", "mumps"):
        write_wikisection(
            tmp_path / f"{name}.json", [Document(name, "", (Section("", "It hurts.", "sign"),))]
        )
    first, second = load_task(tmp_path).examples
    assert first.split == second.split == "train" and first.group != second.group
