import io
import random
import tarfile
import tracemalloc

import pytest

from askwell.errors import InputError
from askwell.records import Section
from askwell.sections.corpora import read_documents
from tests.sections.made_up import article

MEDQUAD = """<Document id="1" source="GHR"><Focus>Gout</Focus><QAPairs>
<QAPair><Question qtype="information">What is Gout ?</Question>
<Answer>Summary : A joint disease.</Answer></QAPair>
<QAPair><Question qtype="causes">What causes Gout ?</Question><Answer/></QAPair></QAPairs></Document>"""


def write_tar(path, files):
    with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as archive:
        for name, text in files:
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def test_reads_each_format_from_folders_and_archives(tmp_path, caplog):
    write_tar(tmp_path / "a.tar.gz", [("x/one two.nxml", article(7, ["Methods"])), ("gout.xml", MEDQUAD)])
    (tmp_path / "b.md").write_text("Start.\n\n## Care\nRest.\n")
    (tmp_path / "LICENSE.txt").write_text("Not a document.")
    jats, medquad, text = read_documents([tmp_path])
    assert (jats.id, jats.sections[0].heading) == ("PMC7", "Methods")
    assert medquad.sections == (Section("information", "A joint disease.", "information"),)
    assert text.sections == (Section("", "Start."), Section("Care", "Rest."))
    assert "Skipped 1 (another kind of file)" in caplog.text


def test_what_is_passed_over_is_reported(tmp_path):
    files = {
        "a.xml": "<article><body>",
        "b.xml": "<article/>",
        "c.png": "",
        "d.xml": "<rss/>",
        "e.txt": "Fine.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    skipped = []
    assert len(list(read_documents([tmp_path], on_skip=skipped.append))) == 1
    assert [item.reason for item in skipped] == [
        "unreadable",
        "no text",
        "another kind of file",
        "unreadable",
    ]
    with pytest.raises(InputError, match=r"a\.xml is not well-formed"):
        list(read_documents([tmp_path]))


@pytest.mark.parametrize("name", ["a.tar.gz", "a.tar"])
def test_an_archive_that_is_cut_short_gives_what_it_has(tmp_path, name):
    files = [(f"{number}.txt", random.Random(number).randbytes(9000).hex()) for number in range(9)]
    path = write_tar(tmp_path / name, files)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    skipped = []
    assert 0 < len(list(read_documents([path], on_skip=skipped.append))) < 9
    assert "cut short" in skipped[0].where


def test_memory_does_not_grow_with_the_archive(tmp_path):
    def peak(count):
        path = write_tar(
            tmp_path / f"{count}.tar", ((f"{number}.txt", "Some text.") for number in range(count))
        )
        tracemalloc.start()
        assert sum(1 for _ in read_documents([path])) == count
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(1000) < peak(20) + 200_000


def test_bad_paths(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        list(read_documents([tmp_path / "missing"]))
    (tmp_path / "a.pdf").touch()
    with pytest.raises(InputError, match="Give JATS"):
        list(read_documents([tmp_path / "a.pdf"]))


def test_an_archive_that_unpacks_past_the_limit_is_read_only_up_to_there(tmp_path, monkeypatch):
    monkeypatch.setattr("askwell.formats.limits.FREE_EXPANSION_BYTES", 10_000)
    path = write_tar(
        tmp_path / "a.tar.gz", [("a.txt", "Rest."), ("b.txt", "a " * 500_000), ("c.txt", "Eat.")]
    )
    skipped = []
    assert [document.title for document in read_documents([path], on_skip=skipped.append)] == ["a"]
    assert ["unpacks to more than the limit" in item.where for item in skipped] == [True]
