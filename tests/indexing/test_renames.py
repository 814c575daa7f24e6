"""Moving and renaming files changes neither the text that is served nor what an editor's link leads to."""

import os
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from askwell import InputError, Library, describe_library
from askwell.review.decisions import decide, list_decisions
from askwell.storage.journal import open_journal
from askwell.storage.store import open_store
from tests.formats.made_documents import read, zipped

SIGNED = {"answer": "Signed off"}
SHEET = "Question,Answer,Signed off\nCan I double my dose?,DRAFT yes probably,No. Never double a dose.\n"
OTHER = "Question,Answer,Signed off\nWhen are you open?,At 8.,by Ann\n"
ADULTS = "id,question,answer\n1,How much paracetamol?,Adults: 1000 mg.\n"
CHILDREN = "id,question,answer\n1,How much paracetamol?,Children: 120 mg.\n"
SHARED = "2,Where do I buy it?,At any pharmacy.\n"
TODDLER = "what do I give my toddler"


@pytest.fixture(scope="module")
def models_holder(tiny_bert, tiny_judge):
    return Library("", encoder=tiny_bert, judge=tiny_judge)


@pytest.fixture
def library(models_holder, tmp_path, monkeypatch):
    """A library to build in the working folder. One object serves all tests, as loading models is slow."""
    monkeypatch.chdir(tmp_path)
    models_holder.path = tmp_path / "a.askwell"
    return models_holder


@pytest.fixture(params=["current", "released"])
def age(request, library):
    """Strips the library and its journal of what version 0.1 did not record, or does nothing."""

    def strip():
        if request.param == "released":
            with closing(sqlite3.connect(library.path)) as database:
                database.executescript(
                    "DROP TABLE earlier_versions; DELETE FROM settings WHERE name = 'clean'"
                )
            with open_journal(library.path, write=True) as journal:
                journal.execute("DELETE FROM settings WHERE name LIKE 'file of%'")

    return strip


def texts(library):
    with open_store(library.path) as store:
        return {entry.id: entry.text for entry in store.entries()}


def served(library):
    return sorted(texts(library).values())


def link(library, text):
    decide(library.path, [TODDLER], next(id for id, own in texts(library).items() if text in own), "ann")


def linked(library):
    """The text that the link serves, or None if it is off."""
    sure = [answer.text for answer in library.ask(TODDLER).answers if answer.confidence == 1]
    assert bool(sure) == list_decisions(library.path)[0].applies
    return sure[0] if sure else None


def move(source, target):
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    Path(source).rename(target)


def swap(first, second):
    for source, target in ((first, "spare"), (second, first), ("spare", second)):
        move(source, target)


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


@pytest.mark.parametrize("target", ["new/faq.csv", "old/help.csv", "new/deep/help.csv"])
@pytest.mark.parametrize("answer", ["Never", "Do not ever"])
def test_flags_follow_their_file(library, save, target, answer):
    library.index(save("old/faq.csv", SHEET), columns=SIGNED)
    move("old/faq.csv", target)
    edit(target, "Never", answer)
    for _ in range(2):
        library.index(Path(target).parts[0])
        assert served(library) == [f"No. {answer} double a dose."]


@pytest.mark.parametrize("how", ["folder", "swap", "archive"])
def test_each_table_keeps_its_own_flags(library, save, how):
    library.index(save("old/a.csv", SHEET), columns=SIGNED)
    library.index(save("old/b.csv", OTHER))
    final = zipped({"c.csv": "Question,Answer,Final\nIs it free?,DRAFT,Yes.\n"})
    library.index(save("old/c.zip", final), columns={"answer": "Final"})
    before = texts(library)
    if how == "swap":
        swap("old/a.csv", "old/b.csv")
    elif how == "archive":
        move("old/c.zip", "old/d.zip")
    move("old", folder := "new" if how == "folder" else "old")
    for _ in range(2):
        library.index(folder)
        assert texts(library) == before
    assert served(library) == ["At 8.", "No. Never double a dose.", "Yes."]


@pytest.mark.parametrize("how", ["rewritten", "copied", "next edition", "withdrawn first", "column renamed"])
def test_the_run_stops_where_flags_cannot_be_traced(library, save, how):
    save("old/rash.md", "# Rash\n\nIt is heat.\n")
    library.index(save("old/faq.csv", SHEET).parent, columns=SIGNED)
    shutil.copytree("old", "new")
    if how not in ("copied", "next edition"):
        Path("old/faq.csv").unlink()
    if how == "withdrawn first":
        library.index("old")
    if how in ("rewritten", "next edition"):
        edit("new/faq.csv", "Never", "Do not")
    if how == "rewritten":
        edit("new/faq.csv", "Can I", "May I")
    if how == "column renamed":
        edit("new/faq.csv", "Signed off", "Final")
    before = library.path.read_bytes()
    with pytest.raises(InputError, match="Signed off"):
        library.index("new")
    assert library.path.read_bytes() == before
    library.index("new/faq.csv", columns={"answer": "Final"} if how == "column renamed" else SIGNED)
    library.index("new")
    assert "DRAFT" not in str(served(library))


def test_flags_that_an_earlier_version_left_behind_stop_the_run(library, save):
    library.index(save("new/faq.csv", SHEET))
    with open_store(library.path, write=True) as store:
        store.finish({"columns": {str(Path("old/faq.csv").resolve()): SIGNED}})
    with pytest.raises(InputError, match='--answer-column "Signed off"'):
        library.index("new")
    library.index("new", columns=SIGNED)
    assert library.index("new").unchanged == 1


def test_flags_do_not_spread_to_an_unrelated_table(library, save):
    library.index(save("old/a.csv", SHEET), columns=SIGNED)
    library.index(save("old/b.csv", OTHER).parent)
    assert served(library) == ["At 8.", "No. Never double a dose."]


MOVES = {
    "folder": lambda: move("old", "new"),
    "files": lambda: (move("old/adults.csv", "new/z.csv"), move("old/children.csv", "new/a.csv")),
    "swap": lambda: swap("old/adults.csv", "old/children.csv"),
    "chain": lambda: (move("old/children.csv", "old/kids.csv"), move("old/adults.csv", "old/children.csv")),
}


@pytest.mark.parametrize("how", MOVES)
@pytest.mark.parametrize("more", ["", SHARED])
@pytest.mark.parametrize("with_ids", [True, False])
def test_ids_and_links_follow_twins(library, save, age, how, more, with_ids):
    for name, sheet in (("adults", ADULTS), ("children", CHILDREN)):
        save(f"old/{name}.csv", (sheet + more).replace("id,", "id," if with_ids else "row,"))
    library.index("old")
    link(library, "Children")
    age()
    before = texts(library)
    MOVES[how]()
    library.index(".")
    assert (texts(library), linked(library)) == (before, "Children: 120 mg.")
    assert library.index(".").unchanged == len(before)


def test_ids_follow_many_twins_with_one_name(library, save):
    for dose in range(30):
        save(f"old/{dose}/faq.csv", ADULTS.replace("1000", str(dose)) + SHARED)
    library.index("old")
    before = texts(library)
    move("old", "new")
    assert (library.index("new").unchanged, texts(library)) == (60, before)


def test_ids_follow_renamed_leaflets(library, save):
    save("old/gout/index.html", "<h1>Gout</h1><p>Rest the joint.")
    save("old/doses.txt", "Children may have 120 mg of paracetamol, four times a day.")
    library.index("old")
    link(library, "Children")
    before = texts(library)
    move("old/gout", "old/joints")
    move("old/doses.txt", "old/paracetamol.txt")
    library.index("old")
    assert texts(library) == before and linked(library)


@pytest.fixture
def twins(library, save, age):
    save("old/adults.csv", ADULTS + SHARED)
    library.index(save("old/children.csv", CHILDREN + SHARED))
    library.index("old")
    link(library, "Children")  # it has the id 1, which a rebuild gives to the adults' entry
    age()


@pytest.mark.parametrize("folder", ["old", "new"])
def test_a_link_survives_edits_of_its_twin_entry(library, twins, folder):
    move("old", folder)
    for old, new in (("120", "125"), ("125", "130")):
        edit(f"{folder}/children.csv", old, new)
        edit(f"{folder}/adults.csv", "Adults", "All Adults")
        library.index(folder)
        assert (linked(library), list_decisions(library.path)[0].state) == (f"Children: {new} mg.", "changed")


@pytest.mark.parametrize("how", ["both stay", "deleted", "overwritten"])
@pytest.mark.parametrize("rebuilt", [True, False])
def test_a_link_does_not_pass_to_a_twin(library, twins, how, rebuilt):
    if how == "deleted":
        Path("old/children.csv").unlink()
    elif how == "overwritten":
        Path("old/adults.csv").replace("old/children.csv")
    if rebuilt:
        library.path.unlink()
    library.index("old")
    assert linked(library) == ("Children: 120 mg." if how == "both stay" and not rebuilt else None)


@pytest.mark.parametrize("more", ["", SHARED])
@pytest.mark.parametrize("between", ["nothing", "index", "rebuild"])
def test_a_link_does_not_pass_to_another_file_with_its_id_and_title(library, save, age, between, more):
    library.index(save("old/children.csv", CHILDREN + more))
    link(library, "Children")
    age()
    Path("old/children.csv").unlink()
    if between == "index":
        library.index("old")
    elif between == "rebuild":
        library.path.unlink()
    library.index(save("old/adults.csv", ADULTS + more).parent)
    assert (texts(library)["1"], linked(library)) == ("Adults: 1000 mg.", None)


def test_a_link_does_not_pass_to_another_member_of_an_archive(library, save):
    library.index(save("a.zip", zipped({"children.csv": CHILDREN})))
    link(library, "Children")
    library.index(save("a.zip", zipped({"adults.csv": ADULTS})))
    assert linked(library) is None


@pytest.mark.parametrize(
    "rows",
    [
        ("Can I drive?,Yes.", "Can I drink?,Yes."),
        ("How much?,Children: 120 mg.", "How much?,Adults: 1000 mg."),
    ],
)
@pytest.mark.parametrize("rebuilt", [True, False])
def test_a_link_does_not_pass_to_a_renumbered_row(library, save, rows, rebuilt):
    library.index(save("a.csv", "id,question,answer\n1,{}\n2,{}\n".format(*rows)))
    decide(library.path, [TODDLER], "1", "ann")
    if rebuilt:
        library.path.unlink()
    library.index(save("a.csv", f"id,question,answer\n1,{rows[1]}\n"))
    assert linked(library) is None


def test_a_link_survives_an_edit_and_a_rebuild(library, save):
    library.index(save("children.csv", CHILDREN))
    link(library, "Children")
    edit("children.csv", "120", "125")
    library.path.unlink()
    library.index("children.csv")
    assert linked(library) == "Children: 125 mg."


def test_an_edited_file_keeps_its_ids_beside_a_copy_of_what_it_was(library, save):
    library.index(save("old/faq.csv", CHILDREN + SHARED))
    shutil.copy("old/faq.csv", "old/backup.csv")
    edit("old/faq.csv", "120", "125")
    library.index("old")
    assert texts(library).items() >= {"1": "Children: 125 mg.", "backup:1": "Children: 120 mg."}.items()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode in names")
def test_names_in_latin_1_are_read_and_followed(library, save, askwell):
    folder, name = os.fsdecode(b"sant\xe9"), os.fsdecode(b"fi\xe8vre")
    save(f"{folder}/{name}.txt", "Drink water.")
    save(f"{folder}/{name}.zip", zipped({"a.csv": ADULTS}))
    sheet = save(f"{folder}/{name}.csv", CHILDREN)
    library.index(folder, columns={"answer": "answer"})
    with open_store(library.path) as store:
        found = {entry.id: (entry.title, entry.source) for entry in store.entries()}
    assert (found["fievre"], found["1"][1], "fièvre:1" in found) == (
        ("fièvre", "fièvre.txt"),
        "fièvre.csv",
        True,
    )
    assert (library.index(folder).unchanged, library.index(sheet).notices) == (3, ())
    assert str(sheet) in describe_library(library.path).files
    assert askwell("info", "--library", library.path).status == 0
    assert library.remove(sheet) == ["1"]


@pytest.mark.parametrize("ids", [("7", "2"), ("2", "1")])
def test_only_the_ids_change(library, save, ids):
    sheet = "id,question,answer\n{},Where can I park?,Behind.\n{},When are you open?,At 9.\n"
    library.index(save("a.csv", sheet.format(1, 2)))
    library.index(save("a.csv", sheet.format(*ids)))
    assert texts(library) == dict(zip(ids, ["Behind.", "At 9."], strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_the_library_matches_a_file_after_any_edits(library, save, seed):
    chance = random.Random(seed)
    choices = ("1234", ("Park?", "Open?", "Free?"), ("Yes.", "No.", "At 9."))
    rows = [list(map(chance.choice, choices)) for _ in range(3)]
    for _ in range(25):
        first, second, column = chance.choice(rows), chance.choice(rows), chance.randrange(3)
        match chance.choice(["edit", "edit", "swap", "add", "drop", "shuffle"]):
            case "edit":
                first[column] = chance.choice(choices[column])
            case "swap":
                first[column], second[column] = second[column], first[column]
            case "add":
                rows.append(list(first))
            case "drop" if len(rows) > 1:
                rows.remove(first)
            case _:
                chance.shuffle(rows)
        sheet = save("a.csv", "\n".join(["id,question,answer", *map(",".join, rows)]))
        library.index(sheet)
        with open_store(library.path) as store:
            held = [(old.own_id, old.title, store.entry(old.row).text) for old in store.stored()]
        assert sorted(held) == sorted((entry.id, entry.title, entry.text) for entry in read(sheet)[0])


@pytest.mark.parametrize("how", ["swapped", "overwritten", "swapped, and one is named"])
@pytest.mark.parametrize("dose", ["1000 mg", "1000 mg at most", "1 g"])
def test_a_link_does_not_pass_to_a_twin_that_took_its_path(library, save, age, how, dose):
    save("old/adults.csv", ADULTS)
    library.index(save("old/children.csv", CHILDREN).parent)
    link(library, "Children")
    age()
    swap("old/adults.csv", "old/children.csv")
    edit("old/children.csv", "1000 mg", dose)
    edit("old/adults.csv", "120 mg", "120 mg at most")
    if how == "overwritten":
        Path("old/adults.csv").unlink()
    for path in ["old/children.csv"] * ("named" in how) + ["old"]:
        library.index(path)
        assert "Adults" not in str(linked(library))


@pytest.mark.parametrize("rebuilt", [True, False])
def test_a_link_is_off_once_its_text_turns_up_under_another_id(library, save, age, rebuilt):
    library.index(save("old/faq.csv", CHILDREN + SHARED))
    link(library, "Children")
    age()
    move("old/faq.csv", "old/kids.csv")
    if rebuilt:
        library.path.unlink()
    library.index(save("old/faq.csv", ADULTS + SHARED))
    library.index("old")
    assert (linked(library), list_decisions(library.path)[0].state) == (None, "replaced")
    edit("old/kids.csv", "120", "125")
    library.index("old")
    assert linked(library) is None


@pytest.mark.parametrize(("rebuilt", "end"), [(False, "."), (True, "."), (False, " now.")])
def test_a_link_is_off_when_rows_swap_their_answers(library, save, rebuilt, end):
    sheet = "id,question,answer\n1,Where can I park?,{}\n2,When are you open?,{}\n"
    library.index(save("a.csv", sheet.format("Behind the clinic.", "Nine to five.")))
    link(library, "Behind")
    if rebuilt:
        library.path.unlink()
    library.index(save("a.csv", sheet.format(f"Nine to five{end}", f"Behind the clinic{end}")))
    assert (linked(library), list_decisions(library.path)[0].state) == (None, "replaced")


def test_a_link_survives_a_rewrite_that_shares_a_word_with_another_entry(library, save):
    library.index(save("a.csv", CHILDREN + SHARED))
    link(library, "Children")
    edit("a.csv", "Children: 120 mg.", "Ask a pharmacy for the dose.")
    edit("a.csv", "At any", "At every")
    library.index("a.csv")
    assert linked(library) == "Ask a pharmacy for the dose."


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode in names")
def test_skipped_names_in_latin_1_are_reported_as_text(library, save):
    for suffix in ("png", "xml"):
        save(os.fsdecode(b"old/caf\xe9.") + suffix, "x")
    report = library.index(save("old/a.csv", ADULTS).parent)
    assert sorted(Path(item.where).name for item in report.skipped) == ["café.png", "café.xml"]
    assert all(item.reason.isprintable() for item in report.skipped)
