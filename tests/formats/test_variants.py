"""Every command's reader gives the same for a file however it was saved."""

import csv
import io
import json
import re
from functools import partial
from pathlib import Path

import pytest

from askwell import Library
from askwell.claims.drafts import read_draft
from askwell.datasets.pairs import PairColumns, read_pairs
from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.formats.messages import read_messages
from askwell.formats.values import parse_number
from askwell.notices import ignore_notice
from askwell.pairs.predictions import read_predictions
from askwell.pairs.tasks import infer_task, meaning
from askwell.probing.splits import plan_task
from askwell.probing.tasks import load_task
from askwell.records import Entry
from askwell.review.judged import read_judged

TEXTS = ["Hi, is it Ménière’s?", 'Take 2.5 mg; no "more"', "NA"]
ENTRIES = ["sleep", "register", "sick-note"]
LABELS = ["1", "0", "1"]
IDS = ["a", "b", "c"]


def entries(path, _):
    return [(item.id, item.title, item.text) for item in read_entries(path) if isinstance(item, Entry)]


def messages(path, _):
    return [(message.id, message.text) for message in read_messages(path) if message.text]


def judged(path, library):
    return [(row.question, row.right) for row in read_judged(path, library, ignore_notice)]


def pairs(path, _):
    found = read_pairs(path)
    return [(p.first, p.second, c) for p, c in zip(found, infer_task(found).classes(found), strict=True)]


def predictions(path, _):
    return [(pair.id, meaning(pair.label)) for pair in read_predictions(path)]


def task(path, _):
    examples = load_task(path).examples
    return [(example.texts, example.label == examples[0].label) for example in examples]


def case(reader, columns, *expected):
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return reader, rows, list(zip(*expected, strict=True))


READERS = {
    "index": case(entries, {"id": IDS, "question": TEXTS, "answer": TEXTS[::-1]}, IDS, TEXTS, TEXTS[::-1]),
    "ask, check": case(messages, {"id": IDS, "message": TEXTS}, IDS, TEXTS),
    "calibrate, test, learn": case(
        judged,
        {"question": TEXTS, "entry": ENTRIES, "label": LABELS},
        TEXTS,
        [("sleep",), (), ("sick-note",)],
    ),
    "train, predict": case(
        pairs, {"premise": TEXTS, "hypothesis": IDS, "label": LABELS}, TEXTS, IDS, [1, 0, 1]
    ),
    "evaluate": case(
        predictions, {"id": IDS, "label": LABELS}, IDS, ["entailment", "not_entailment", "entailment"]
    ),
    "probe": case(task, {"text": TEXTS, "label": LABELS}, [(text,) for text in TEXTS], [True, False, True]),
}


def delimited(rows, delimiter=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, **options).writerows(rows)
    return text.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def by_column(rows, holder):
    return json.dumps({name: holder(cells) for name, *cells in zip(*rows, strict=True)})


def relabelled(rows, labels):
    return [
        rows[0],
        *([label if c in "01" else c for c in row] for row, label in zip(rows[1:], labels, strict=True)),
    ]


NOTES = [["About this file"], ["Ask reception"], ["before you"], ["edit"], ["it"]]
VARIANTS = {
    "clean.csv": delimited,
    "semicolons.csv": partial(delimited, delimiter=";"),
    "bars.csv": partial(delimited, delimiter="|"),
    "tabs.tsv": partial(delimited, delimiter="\t"),
    "commas.tsv": delimited,
    "declared.csv": lambda rows: "sep=;\n" + delimited(rows, ";"),
    "all-quoted.csv": partial(delimited, quoting=csv.QUOTE_ALL),
    "bom.csv": lambda rows: delimited(rows).encode("utf-8-sig"),
    "utf-16.csv": lambda rows: delimited(rows, "\t", "\r\n").encode("utf-16"),
    "windows.csv": lambda rows: delimited(rows, end="\r\n").encode("cp1252"),
    "old-mac.csv": partial(delimited, end="\r"),
    "UPPER.CSV": lambda rows: delimited([[name.upper() for name in rows[0]], *rows[1:]]),
    "spaces.csv": lambda rows: delimited([[f" {cell}\xa0 " for cell in row] for row in rows]),
    "empty-rows.csv": lambda rows: delimited([[], rows[0], ["", ""], rows[1], [], *rows[2:], ["", ""]]),
    "empty-columns.csv": lambda rows: delimited([["", *row, "", ""] for row in rows]),
    "reversed.csv": lambda rows: delimited([row[::-1] for row in rows]),
    "title.csv": lambda rows: "Clinic export, May; draft\n\n" + delimited(rows),
    "details.csv": lambda rows: delimited([["Exported", "1 May"], ["By", "reception"], [], *rows], ";"),
    "joined.csv": lambda rows: delimited([*rows[:2], rows[0], *rows[2:]]),
    "joined-in-capitals.csv": lambda rows: delimited([*rows[:2], map(str.upper, rows[0]), *rows[2:]]),
    "yes-no.csv": lambda rows: delimited(relabelled(rows, ["Yes", "No", "yes"])),
    "decimals.csv": lambda rows: delimited(relabelled(rows, ["1.0", "0,0", "1E+00"]), ";"),
    "mixed-labels.csv": lambda rows: delimited(relabelled(rows, ["TRUE", "n", "１\u200b"])),
    "typed.xlsx": lambda rows: {"A": relabelled(rows, [True, False, 1.0])},
    "title.xlsx": lambda rows: {"A": [[None, "Clinic export"], [], *([None, *row] for row in rows)]},
    "notes-first.xlsx": lambda rows: {"Notes": NOTES, "Empty": [], "Data": rows},
    "two-sheets.xlsx": lambda rows: {"May": rows[:2], "June": [row[::-1] for row in (rows[0], *rows[2:])]},
    "list.json": lambda rows: json.dumps(records(rows), indent=1).encode("utf-16"),
    "wrapped.json": lambda rows: json.dumps({"count": 3, "data": records(rows)}),
    "lists.json": partial(by_column, holder=list),
    "data-frame.json": partial(by_column, holder=lambda cells: dict(enumerate(cells))),
    "lines.jsonl": lambda rows: "\r\n\r\n".join(map(json.dumps, records(relabelled(rows, [True, 0, 1.0])))),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("command", READERS)
def test_a_variant_reads_as_the_clean_file(save, clinic, command, variant):
    reader, rows, expected = READERS[command]
    assert reader(save(variant, VARIANTS[variant](rows)), clinic.path) == expected


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: "", "is empty"),
        (lambda rows: delimited(rows) + "x,y,z,extra\n", "row 5 has 4 cells"),
        (lambda rows: delimited(rows) + '"x,y\n', "row 5: a cell starts with a quotation mark"),
        (lambda rows: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\1", "not a text file"),
    ],
)
def test_a_file_that_cannot_be_settled_names_the_cause(save, clinic, command, damage, cause):
    reader, rows, _ = READERS[command]
    with pytest.raises(InputError, match=cause):
        reader(save("a.csv", damage(rows)), clinic.path)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("piped", [False, True])
def test_lines_of_text_and_drafts(save, monkeypatch, piped, encoding, newline):
    data = newline.join(TEXTS).encode(encoding)

    def path():
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return Path("-") if piped else save("a.txt", data)

    assert [message.text for message in read_messages(path())] == TEXTS
    assert read_draft(path()) == "\n".join(TEXTS)


@pytest.mark.parametrize("variant", ["utf-16.csv", "lines.jsonl"])
def test_a_batch_that_was_saved_as_text_is_still_a_table(save, variant):
    _, rows, expected = READERS["ask, check"]
    assert messages(save("a.txt", VARIANTS[variant](rows)), None) == expected


def test_broken_json_lines_are_not_asked_as_text(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO('{"text": "Why?"}\n{"text": \n'))
    with pytest.raises(InputError, match="standard input, line 3"):
        read_messages("-")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("3,5", 3.5),
        ("0,125", 0.125),
        ("−2", -2),
        ("３．５", 3.5),
        ("1,250", None),
        ("1,2,3", None),
        ("inf", None),
    ],
)
def test_numbers(text, number):
    assert parse_number(text) == number


def test_grades_with_a_decimal_comma_are_grades_unless_it_may_mark_thousands(save):
    found = read_pairs(save("a.csv", "query;answer;label\nQ;A;3,5\nQ;B;1,25\nQ;C;4\n"))
    assert infer_task(found).relevance(found).tolist() == [3.5, 1.25, 4]
    with pytest.raises(InputError, match=re.escape("row 2: 'score' is '1,250', whose comma may mark")):
        read_pairs(save("a.csv", "query;answer;score\nQ;A;1,250\n"))


def test_labels_are_renamed_and_undecided_pairs_left_out_whatever_the_spelling(save):
    columns = PairColumns(rename_labels="0=neutral,yes=entailment")
    found = read_pairs(save("a.csv", "s1,s2,label\nA,B,0.0\nA,C,YES\n"), columns=columns)
    assert [pair.label for pair in found] == ["neutral", "entailment"]
    assert len(read_pairs(save("a.csv", "s1,s2,label\nA,B,Neutral\nA,C,-\n"))) == 1


def test_a_submission_without_a_header_may_say_yes_and_no(save):
    assert predictions(save("a.csv", "a,Yes\nb,NO\nc,1.00\n"), None) == READERS["evaluate"][2]


def test_predictions_name_the_sheet_that_is_left_out(save):
    notices = []
    read_predictions(save("a.xlsx", {"Notes": NOTES, "A": READERS["evaluate"][1]}), notify=notices.append)
    assert "sheet 'Notes'" in notices[0]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["Yes", "no"], ("no", "Yes")),
        (["1", "1.0", "2", "yes"], ("1", "2", "yes")),
        (["250.1", "250.10"], ("250.1", "250.10")),
    ],
)
def test_a_probe_joins_only_spellings_of_one_label_and_yes_is_the_positive_class(save, labels, classes):
    rows = [["text", "label"], *([f"text {n}", label] for n, label in enumerate(labels * 10))]
    assert plan_task(load_task(save("a.csv", delimited(rows))), 2).classes == classes


def test_an_expected_id_may_be_respelt(save, tmp_path):
    library = Library(tmp_path / "a.askwell")
    library.index(save("faq.csv", "id,question,answer\n1,A?,x\n2,B?,x\n1.2,C?,x\nFlu-Jab,D?,x\n"))
    sheet = save("a.csv", 'question,entry\nV,1.0\nW,"1,2"\nX,1.2\nY,FLU-JAB\nZ,N/A\n')
    assert [right for _, right in judged(sheet, library.path)] == [
        ("1",),
        ("1", "2"),
        ("1.2",),
        ("Flu-Jab",),
        (),
    ]
