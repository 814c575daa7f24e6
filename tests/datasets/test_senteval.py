from collections import Counter

import pytest

from askwell.datasets.senteval import Sample, read_senteval, senteval_name
from askwell.errors import InputError


def lay_out(root, folder, files):
    (root / "downstream" / folder).mkdir(parents=True)
    for name, content in files.items():
        (root / "downstream" / folder / name).write_bytes(content)
    return root


@pytest.mark.parametrize(
    ("spelling", "name"),
    [("SST2", "SST-2"), ("sst-5", "SST-5"), ("SICKEntailment", "SICK-E"), ("mr", "MR"), ("MR.csv", None)],
)
def test_names(spelling, name):
    assert senteval_name(spelling) == name


def test_blank_lines_are_samples_and_byte_85_breaks_no_line(tmp_path):
    lay_out(tmp_path, "CR", {"custrev.pos": b"caf\xe9 \x85  good \r\n\r\n", "custrev.neg": b"bad"})
    assert read_senteval("CR", tmp_path) == [
        Sample(("café … good",), 1, "train"),
        Sample((".",), 1, "train"),
        Sample(("bad",), 0, "train"),
    ]
    assert read_senteval("CR", tmp_path / "downstream") == read_senteval("CR", tmp_path)


def test_pairs_keep_their_quotation_marks_with_or_without_a_header(tmp_path):
    header = b"\xef\xbb\xbfQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"
    files = {
        "msr_paraphrase_train.txt": header + b'1\t7\t8\t" Open\tshut\n',
        "msr_paraphrase_test.txt": b"0\t7\t8\tup\tdown\n\n",
    }
    assert read_senteval("MRPC", lay_out(tmp_path, "MRPC", files)) == [
        Sample(('" Open', "shut"), 1, "train"),
        Sample(("up", "down"), 0, "test"),
    ]


def test_the_fine_label_is_dropped(tmp_path):
    files = {"train_5500.label": b"HUM:ind Who is it ?\n", "TREC_10.label": b"NUM:date When ?\n"}
    assert read_senteval("TREC", lay_out(tmp_path, "TREC", files)) == [
        Sample(("Who is it ?",), 3, "train"),
        Sample(("When ?",), 5, "test"),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"train_5500.label": b"HUM:ind Who ?\nWHAT:x Eh ?\n"}, "train_5500.label, line 2"),
        ({"train_5500.label": b"\n"}, "holds no samples"),
        ({"train_5500.label": b"HUM:ind Who ?\n"}, "TREC_10.label does not exist"),
    ],
)
def test_broken_files_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_senteval("TREC", lay_out(tmp_path, "TREC", files))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"downstream.SST.fine.*--data"):
        read_senteval("SST-5", tmp_path)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("MR", [10662]),
        ("CR", [3775]),
        ("SUBJ", [10000]),
        ("MPQA", [10606]),
        ("TREC", [5452, 500]),
        ("SST-2", [67349, 872, 1821]),
        ("SST-5", [8544, 1101, 2210]),
        ("MRPC", [4076, 1725]),
        ("SICK-E", [4500, 500, 4927]),
    ],
)
def test_the_published_files_have_their_published_sizes(data, name, sizes):
    assert list(Counter(sample.split for sample in read_senteval(name, data)).values()) == sizes
