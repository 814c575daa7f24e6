import tarfile
import zipfile
from pathlib import Path

import pytest

from askwell import Library
from askwell.errors import InputError
from askwell.formats.entries import read_entries
from tests.formats.made_documents import Leaflet, docx, paragraph, read, tarred, zipped

MEMBERS = {
    "a/faq.csv": "question,answer\nOpen?,At 8.\n",
    "a/flu.docx": docx(paragraph("Rest.")),
    "b.html": "<p>Drink.",
    "c.pdf": Leaflet().say("Sleep.").data(),
    "d.zip": zipped({"inner.md": "Walk."}),
    "e.png": "x",
    "f.xml": "<broken",
    "README.md": "About.",
    "__MACOSX/._b.html": "x",
}


@pytest.mark.parametrize("name", ["x.zip", "x.tar", "x.tar.gz", "x.TGZ", "x.tar.bz2", "x.tar.xz"])
def test_an_archive_is_read_like_a_folder(save, name):
    compression = {"tar": "", "TGZ": "gz"}.get(end := name.rpartition(".")[2], end)
    path = save(name, zipped(MEMBERS) if end == "zip" else tarred(MEMBERS, compression))
    entries, skipped = read(path)
    assert [(entry.id, entry.text, entry.metadata["archive_member"]) for entry in entries] == [
        ("faq-open", "At 8.", "a/faq.csv"),
        ("flu", "Rest.", "a/flu.docx"),
        ("b", "Drink.", "b.html"),
        ("c", "Sleep.", "c.pdf"),
        ("inner", "Walk.", "d.zip/inner.md"),
    ]
    assert {item.where for item in skipped} == {f"{path}/{name}" for name in ("e.png", "f.xml", "README.md")}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_what_is_no_content_in_a_folder_is_none_in_an_archive(save, pack):
    members = {
        "beir/queries.jsonl": '{"_id": "q", "text": "Why me?"}',
        "beir/corpus.jsonl": '{"_id": "d", "title": "Gout", "text": "Rest."}',
        "flu_files/ads/frame.html": "<p>Buy now.",
        "flu.html": "<p>Drink.",
        "other_files/cold.md": "Sleep.",
    }
    entries, skipped = read(save("x.zip" if pack is zipped else "x.tgz", pack(members)))
    assert [entry.text for entry in entries] == ["Rest.", "Drink.", "Sleep."]
    assert [Path(item.where).name for item in skipped] == ["queries.jsonl", "frame.html"]


def test_folders_nested_past_the_limit_are_refused(save):
    with pytest.raises(InputError, match="nested more deeply"):
        read(save("x.zip", zipped({"a/" * 300 + "flu.md": "Rest."})))


def test_column_names_reach_the_tables_inside(save):
    path = save("x.zip", zipped({"faq.csv": "Frage,answer\nOpen?,At 8.\n"}))
    assert [entry.title for entry in read_entries(path, {"question": "Frage"})] == ["Open?"]


def test_paths_and_links_lead_nowhere(save, tmp_path):
    private = save("private.md", "Private.")
    outside = dict.fromkeys(["../out.md", str(tmp_path / "root.md"), "a\\..\\..\\b.md", "C:/c.md"], "Out.")
    zip_link, links = zipfile.ZipInfo("link.md"), [tarfile.TarInfo("soft.md"), tarfile.TarInfo("hard.md")]
    zip_link.external_attr = 0o120777 << 16
    for link, kind in zip(links, (tarfile.SYMTYPE, tarfile.LNKTYPE), strict=True):
        link.type, link.linkname = kind, str(private)
    archives = {
        save("in/x.zip", zipped({**outside, zip_link: str(private), "./ok.md": "In."})): 5,
        save("in/x.tgz", tarred({**outside, **dict.fromkeys(links, ""), "./ok.md": "In."})): 6,
    }
    for path, count in archives.items():
        entries, skipped = read(path)
        assert ([entry.text for entry in entries], len(skipped)) == (["In."], count)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {private, *archives}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("x.zip", zipped(MEMBERS)[:-40]),
        ("x.tgz", tarred(MEMBERS)[:-6]),
        ("x.tar", tarred(MEMBERS, "")[:1024]),
        ("y.tar", b""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_is_cut_short_is_refused_whole(save, name, data):
    with pytest.raises(InputError, match="cut short"):
        read(save(name, data))


def test_an_archive_is_indexed_again_and_removed(save, tmp_path, tiny_bert, tiny_judge):
    library = Library(tmp_path / "a.askwell", encoder=str(tiny_bert), judge=str(tiny_judge))
    path = save("in/x.zip", zipped({"a/flu.md": "Rest.", "b/flu.md": "Drink.", "gout.md": "Ice."}))
    assert library.index([path.parent]).added == 3
    report = library.index([save("other.md", "Walk.")])
    assert not any("no longer exist" in notice for notice in report.notices)
    save("in/x.zip", zipped({"a/flu.md": "Rest well.", "b/flu.md": "Drink."}))
    report = library.index([path])
    assert (report.added, report.changed, report.removed, report.unchanged) == (0, 1, 1, 1)
    assert len(library.remove([path])) == 2
