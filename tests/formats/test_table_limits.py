"""The limits hold for every command's tables, batches and drafts."""

import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from openpyxl import Workbook

from askwell.claims.drafts import read_draft
from askwell.errors import InputError
from askwell.formats import limits
from askwell.formats.tables import read_table
from askwell.formats.textfile import read_standard_input
from askwell.notices import ignore_notice
from askwell.review.judged import read_judged
from tests.formats.made_documents import zipped

READ_UNDER_A_CAP = """
import json, resource, sys
from pathlib import Path
from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.formats.messages import read_messages
from askwell.datasets.pairs import read_pairs
from askwell.formats.tables import read_table
from askwell.pairs.predictions import read_predictions
from askwell.probing.tasks import load_task

resource.setrlimit(resource.RLIMIT_DATA, (700_000_000, 700_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
said = {}
for path in map(Path, sys.argv[1:]):
    readers = [read_messages, read_pairs, read_predictions, load_task, read_table]
    for read in readers + [lambda path: list(read_entries(path))] * (path.suffix != ".txt"):
        try:
            read(path)
            said.setdefault(path.name, []).append("read")
        except InputError as error:
            said.setdefault(path.name, []).append(str(error))
print(json.dumps(said))
"""


def with_a_stray_cell(place):
    book, data = Workbook(), io.BytesIO()
    book.active.append(["question", "answer"])
    book.active[place] = "x"
    book.save(data)
    return data.getvalue()


def ods_of_repeats(rows, columns):
    return ods(
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
        "<text:p>x</text:p></table:table-cell></table:table-row>"
    )


def ods_with_a_stray_cell(row, column):
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    gap = f'<table:table-cell table:number-columns-repeated="{column - 1}"/>'
    return ods(
        f"<table:table-row>{cell}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="{row - 2}">{gap}</table:table-row>'
        f"<table:table-row>{gap}{cell}</table:table-row>"
    )


def ods(rows):
    sheet = f'<table:table table:name="A">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content>{sheet}</office:document-content>",
        }
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_every_reader_refuses_under_a_cap_on_memory(save):
    cases = {
        "stray-cell.xlsx": (with_a_stray_cell("XFD1048576"), "more cells than the limit"),
        "repeats.ods": (ods_of_repeats(1_000_000, 16_000), "more cells than the limit"),
        "far-cell.xlsx": (with_a_stray_cell("AU1048576"), "reaches row 1,048,576 and column 47"),
        "far-cell.ods": (ods_with_a_stray_cell(1_048_576, 47), "reaches row 1,048,576 and column 47"),
        "ragged.csv": ("question," * 10_000 + "\n" + "x\n" * 6000, "more cells than the limit"),
        "keys.jsonl": ("".join(f'{{"k{n}": 1}}\n' for n in range(7100)), "more cells than the limit"),
        "lines.txt": ("\n" * (limits.MAX_LINES + 1), "more lines than the limit"),
        "deep.json": ("[" * 200_000, "nested more deeply"),
        "less-deep.jsonl": ('{"a":' * 600 + "1" + "}" * 600, "nested more deeply"),
        "large.txt": (b"", "larger than the limit of 1,000 MB"),
        "large.jsonl": (b"", "larger than the limit of 1,000 MB"),
    }
    paths = [save(name, content) for name, (content, _) in cases.items()]
    for path in paths[-2:]:
        with path.open("wb") as file:
            file.truncate(2 * limits.MAX_FILE_BYTES)
    done = subprocess.run([sys.executable, "-c", READ_UNDER_A_CAP, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    assert [(name, one) for name, (_, why) in cases.items() for one in said[name] if why not in one] == []


def test_what_is_within_the_limits_is_read(save):
    assert read_table(save("a.xlsx", with_a_stray_cell("Z2000"))).rows[0].number == 2000
    assert len(read_table(save("a.ods", ods_of_repeats(3, 2))).columns) == 2
    assert len(read_table(save("a.json", json.dumps([{"a": [n]} for n in range(1000)]))).rows) == 1000


@pytest.mark.parametrize("name", ["lines.csv", "commas.csv", "lines.tsv", "rows.xlsx"])
def test_blank_rows_take_no_room(save, name):
    count = 100_000
    gap = ", \n" if name == "commas.csv" else "\n"
    text = f'question,answer\n{gap * count}x,"a"\n'.replace(",", "\t" if name == "lines.tsv" else ",")
    path = save(name, with_a_stray_cell(f"A{count + 2}") if name == "rows.xlsx" else text)
    read_table(save("warm-up.xlsx", with_a_stray_cell("A2")))
    tracemalloc.start()
    try:
        (row,) = read_table(path).rows
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (row.number, row["question"]) == (count + 2, "x")
    assert peak < 40 * count  # a list for each row would take more


def test_a_sheet_that_starts_away_from_its_corner_keeps_its_places(save):
    table = read_table(save("a.xlsx", {"A": [[], [None, "question", None], [], [None, "Why?", "x"]]}))
    assert [(row.number, row.cells) for row in table.rows] == [(4, {"question": "Why?", "column 3": "x"})]


def test_a_pipe_and_a_draft_are_limited(save, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"x" * 2_000_000)))
    with pytest.raises(InputError, match="standard input is larger than the limit of 1 MB"):
        read_standard_input(1_000_000)
    with (draft := save("a.md", "")).open("wb") as file:
        file.truncate(limits.MAX_TEXT_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 100 MB"):
        read_draft(draft)


@pytest.fixture
def batch(save):
    long = "flu " * limits.MAX_MESSAGE_CHARACTERS
    return save("a.csv", f"id,text,entry\n1,{long},none\n2,What are your opening hours?,none\n")


def test_a_message_that_is_too_long_costs_only_its_own_reply(askwell, clinic, batch):
    run = askwell("ask", "--batch", batch, "--library", clinic.path, "--json")
    first, second = map(json.loads, run.out.splitlines())
    assert (run.status, first["id"], first["status"]) == (0, "1", "no_answer")
    assert "the limit is 100,000" in first["error"] and "row 2" in run.err
    assert (second["id"], second["answers"][0]["id"]) == ("2", "opening-hours")


def test_a_claim_that_is_too_long_costs_only_its_own_verdict(askwell, clinic, batch):
    run = askwell("check", "--batch", batch, "--library", clinic.path, "--json")
    first, second = map(json.loads, run.out.splitlines())
    assert (run.status, first["verdict"], second["id"]) == (0, "not_enough_evidence", "2")
    assert "the limit is" in first["notices"][0]


def test_a_judged_question_that_is_too_long_is_named(clinic, batch):
    with pytest.raises(InputError, match="row 2 has a question longer than the limit"):
        read_judged(batch, clinic.path, ignore_notice)
