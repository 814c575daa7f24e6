import json
from pathlib import Path

import pytest

import askwell
from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.formats.sources import find_sources


def names(paths, root):
    return [Path(path).relative_to(root).as_posix() for path in paths]


def test_a_folder_is_walked_in_order_and_what_is_left_out_is_reported(save, tmp_path):
    passed_over = [".draft.md", ".git/a.md", "~$faq.xlsx", "a.askwell", "a.askwell-wal", "Thumbs.db"]
    left_out = ["LICENSE.txt", "logo.png", "set/qrels/test.tsv", "set/queries.jsonl"]
    for name in ["z.md", "set/corpus.jsonl", "b/FAQ.CSV", *passed_over, *left_out]:
        save(name, "x")
    sources, skipped = find_sources([tmp_path])
    assert names(sources, tmp_path) == ["b/FAQ.CSV", "set/corpus.jsonl", "z.md"]
    assert names((item.where for item in skipped), tmp_path) == [
        "LICENSE.txt",
        "logo.png",
        "set/qrels",
        "set/queries.jsonl",
    ]


def test_a_file_is_found_once_however_it_is_reached(save, tmp_path):
    path = save("a/flu.md", "x")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "link.md").symlink_to(path)
    (tmp_path / "broken.md").symlink_to(tmp_path / "gone")
    sources, skipped = find_sources([path, tmp_path, tmp_path / "a/../a"])
    assert (sources, [item.reason for item in skipped]) == ([path], ["a broken link"])


def test_a_read_me_is_content_if_it_is_named(save, tmp_path):
    path = save("README.md", "x")
    assert find_sources([tmp_path, path]) == ([path], [])


def test_missing_and_unsupported_files_are_errors(save, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        find_sources([tmp_path / "missing"])
    (path,), _ = find_sources([save("logo.png", "x")])
    with pytest.raises(InputError, match="does not read"):
        list(read_entries(path))


def test_the_sample_is_marked_as_one_and_holds_the_answers_of_its_messages():
    sources, _ = find_sources([Path(askwell.__file__).parent / "sample"])
    entries = [entry for path in sources for entry in read_entries(path)]
    ids = {entry.id for entry in entries}
    assert len(sources) == 4
    assert len(ids) == len(entries)
    assert all("sample, not medical advice" in entry.source for entry in entries)
    assert all(entry.url.startswith("https://larkfield.example.org/") for entry in entries)
    lines = (Path(__file__).parents[2] / "benchmarks/sample_messages.jsonl").read_text("utf-8").splitlines()
    answers = {answer for line in lines for answer in json.loads(line)["answers"]}
    assert len(answers) > 50
    assert answers <= ids
