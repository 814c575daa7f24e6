"""Files past the limits are refused, by a process that has too little memory to read them."""

import gzip
import json
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest

from askwell.errors import InputError
from askwell.formats import limits
from tests.formats.made_documents import Leaflet, read, tarred, zipped

MB = 1_000_000
READ_UNDER_A_CAP = """
import json, resource, sys
from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.records import Skipped

resource.setrlimit(resource.RLIMIT_DATA, (250_000_000, 250_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
said = []
for path in sys.argv[1:]:
    try:
        said.append(" ".join(item.reason for item in read_entries(path) if isinstance(item, Skipped)))
    except InputError as error:
        said.append(str(error))
print(json.dumps(said))
"""


def deflated_spaces(megabytes):
    """Raw deflate data, made by repeating one block."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(b" " * MB) + packer.flush(zlib.Z_FULL_FLUSH)
    return block * megabytes + packer.flush()


def swollen_zip(name, declared):
    """Its one member unpacks to 1,000 MB, whatever it declares."""
    data = bytearray(zipped({name: deflated_spaces(1000)}, zipfile.ZIP_STORED))
    for method in (8, data.rindex(b"PK\x01\x02") + 10):
        struct.pack_into("<H", data, method, zipfile.ZIP_DEFLATED)
        struct.pack_into("<I", data, method + 6, zlib.crc32(b" " * min(declared, 100)))
        struct.pack_into("<I", data, method + 14, declared)
    return bytes(data)


def swollen_tar(kind):
    member = tarfile.TarInfo("a.txt")
    member.size, member.type = 900 * MB, kind
    return gzip.compress(member.tobuf()) + gzip.compress(bytes(MB)) * 901


def entities(levels):
    return "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_refusals_under_a_cap_on_memory(save):
    aliases = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    cases = {
        "a.zip": (swollen_zip("a.txt", 1000 * MB), "unpacks to more than"),
        "false-size.zip": (swollen_zip("a.txt", 99).replace(b"a.txt", b"a.png"), "does not read"),
        "nested.zip": (zipped({"a.zip": swollen_zip("a.txt", 1000 * MB)}), "unpacks to more than"),
        "a.docx": (swollen_zip("word/document.xml", 1000 * MB), "unpacks to more than"),
        "a.xlsx": (swollen_zip("xl/sharedStrings.xml", 1000 * MB), "unpacks to more than"),
        "false-size.xlsx": (swollen_zip("xl/sharedStrings.xml", 99), "cannot be opened as a workbook"),
        "a.tgz": (swollen_tar(tarfile.REGTYPE), "unpacks to more than"),
        "header.tgz": (swollen_tar(tarfile.XHDTYPE), "unpacks to more than"),
        "a.pdf": (b"%PDF-1.4\n1 0 obj<<>>stream\nx\x9c" + deflated_spaces(1000), "unpacks to more than"),
        "many.zip": (b"PK\x01\x02" * 600_000, "more files than the limit"),
        "deep.html": ("<div>" * 200_000, "nested more deeply"),
        "less-deep.html": ("<ul><li>" * 300 + "x", "nested more deeply"),
        "wide.html": ("<p>" * 5_000_000, "more tags than the limit"),
        "deep.xml": ("<a>" * 200_000, "nested more deeply"),
        "deep.json": ('{"qnas":' + "[" * 200_000, "nested"),
        "entities.xml": (f'<!DOCTYPE a [<!ENTITY e0 "x">{entities(12)}]><a b="&e12;"/>', "not well-formed"),
        "aliases.md": (f"---\n{aliases}---\nRest.", "repeats too much"),
        "loop.md": ("---\na: " + "[" * 5000 + "\n---\nRest.", "nests or repeats too much"),
        "front.md": ("---\n" + "a: b\n" * 30_000 + "---\nRest.", "more front matter than the limit"),
        "titles.html": (f"<h1>{'x' * MB}</h1>" + "<h2>A</h2>b" * 1000, "larger than the limit"),
        "large.md": (b"", "larger than the limit of 100 MB"),
        "large.csv": (b"", "larger than the limit of 1,000 MB"),
    }
    paths = [save(name, content) for name, (content, _) in cases.items()]
    for path in paths[-2:]:
        with path.open("wb") as file:
            file.truncate(2000 * MB)
    done = subprocess.run([sys.executable, "-c", READ_UNDER_A_CAP, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    said = dict(zip(cases, json.loads(done.stdout), strict=True))
    assert {name: said[name] for name, (_, expected) in cases.items() if expected not in said[name]} == {}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_members_of_nested_archives_count_together(save, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 5)
    inner = pack({f"{n}.md": "Rest." for n in range(3)})
    assert len(read(save("a.zip", pack({"a.zip": inner})))[0]) == 3
    with pytest.raises(InputError, match="more files than the limit of 5"):
        read(save("b.zip", pack({"a.zip": inner, "b.zip": inner})))


def test_an_archive_too_deep_inside_others_is_named(save):
    data = b""
    for depth in range(4, 0, -1):
        data = zipped({"a.md": f"Depth {depth}.", "b.zip": data})
    entries, (skipped,) = read(save("a.zip", data))
    assert (len(entries), skipped.reason) == (3, "an archive nested more deeply than the limit of 3")


def test_a_pdf_of_too_many_pages_is_refused(save, monkeypatch):
    monkeypatch.setattr("askwell.formats.pdf_lines.MAX_PAGES", 1)
    pdf = Leaflet()
    pdf.add_page()
    with pytest.raises(InputError, match="more pages than the limit"):
        read(save("a.pdf", pdf.data()))


def test_an_entity_in_a_word_file_does_not_pull_in_another_file(save):
    other = save("other.txt", "private")
    xml = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{other.as_uri()}">]><d><p><r><t>A &x;</t></r></p></d>'
    assert read(save("a.docx", zipped({"word/document.xml": xml})))[0][0].text == "A &x;"
