import csv
import json

import numpy as np
import pytest
from scipy.cluster import hierarchy

from askwell.datasets.pairs import read_pairs
from askwell.embeddings.protocol import unit_length
from askwell.errors import InputError
from askwell.notices import ignore_notice
from askwell.review.decisions import decide, link_notices, list_decisions, undo
from askwell.review.export import export_judgements
from askwell.review.feedback import record_reply, take_feedback
from askwell.review.grouping import SAME_MEANING, group_by_meaning
from askwell.review.judged import judgements_from
from askwell.review.queue import read_queue
from askwell.storage.journal import open_journal, timestamp

ODD = "Somewhere to leave the motor?"


def complain(site, *questions):
    for question in questions:
        take_feedback(site.path, helpful=False, question=question)


def test_the_queue_groups_by_meaning_most_frequent_first(site):
    complain(site, ODD, "Do you give travel vaccines?", "do you give TRAVEL vaccines", "???")
    complain(site, "Hello. Can I get travel vaccinations here? Thanks")
    take_feedback(site.path, helpful=True, question="Where can I park?")
    queue = read_queue(site.library)
    assert [(group.question, group.count) for group in queue.groups] == [
        ("Do you give travel vaccines?", 3),
        (ODD, 1),
    ]
    assert [wording.count for wording in queue.groups[0].wordings] == [2, 1]
    assert queue.groups[0].candidates[0].id == "flu"
    assert read_queue(site.library, limit=1, offset=1).groups == queue.groups[1:]


def test_types_and_letters_are_kept_apart_however_near_their_vectors():
    questions = ["type 1 diet", "type 2 diet", "is a type 1 diet hard", "vitamin a dose", "vitamin d dose"]
    vectors = np.array([[1, 0]] * 3 + [[0, 1]] * 2, dtype=np.float32)
    assert group_by_meaning(questions, vectors) == [[0, 2], [1], [3], [4]]


def test_questions_that_differ_in_patient_medicine_or_dose_are_kept_apart():
    questions = [
        "how many paracetamol can i take",
        "how much Panadol can I have",
        "how many paracetamol can my 6 year old take",
        "how many paracetamol can my dog take",
        "how many ibuprofen can i take",
        "can i take 1 g of paracetamol",
        "can i take 1000 mg of paracetamol",
        "can i take 2 g of paracetamol",
    ]
    vectors = np.ones((len(questions), 1), dtype=np.float32)
    assert group_by_meaning(questions, vectors) == [[0, 1], [2], [3], [4], [5, 6], [7]]


def test_grouping_matches_scipy():
    vectors = unit_length(np.random.default_rng(0).normal(size=(150, 5)).astype(np.float32))
    labels = hierarchy.fcluster(hierarchy.linkage(vectors, "average", "cosine"), 1 - SAME_MEANING, "distance")
    expected = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
    assert group_by_meaning(["a question"] * 150, vectors) == expected


def test_feedback_alone_changes_no_answer(site):
    before = site.library.ask("Where can I park?"), site.library.ask(ODD)
    for _ in range(5):
        complain(site, "Where can I park?")
        take_feedback(site.path, helpful=True, question=ODD, entry_id="hours")
    assert (site.library.ask("Where can I park?"), site.library.ask(ODD)) == before


def test_an_editor_links_marks_and_undoes_from_the_command_line(site, askwell):
    def review(*arguments):
        return json.loads(askwell("review", *arguments, "--json").out)

    assert json.loads(askwell("feedback", ODD, "--unhelpful", "--json").out)["question_stored"]
    key = review("queue")["groups"][0]["wordings"][0]["key"]
    assert site.given(ODD) is None
    [link] = review("link", key, "--to", "parking", "--editor", "ann")["decisions"]
    assert (link["question"], link["editor"]) == (ODD, "ann")
    assert (site.given(ODD.upper()), review("queue")["total"]) == ("parking", 0)
    [mark] = review("no-answer", ODD, "--editor", "bo")["decisions"]
    assert site.library.ask(ODD).status == "no_answer"
    undone, revived = review("undo", mark["id"], "--editor", "cy")["decisions"]
    assert (undone["undone_by"], revived) == ("cy", link)
    assert site.given(ODD) == "parking"
    review("undo", link["id"])
    assert (site.given(ODD), review("queue")["total"]) == (None, 1)
    assert [d["state"] for d in review("decisions", "--history")["decisions"]] == ["undone", "undone"]
    assert review("find", "car", "park")["entries"][0]["id"] == "parking"
    assert "No question has the key" in askwell("review", "link", key[:-1], "--to", "parking").err


def test_an_entry_is_linked_by_its_title_unless_others_share_it(site, askwell):
    assert askwell("review", "link", ODD, "--to", "where can I park").status == 0
    assert site.given(ODD) == "parking"
    site.reindex(staff=("Where can I park?", "Staff park in the road."))
    assert "2 entries have that title" in askwell("review", "link", ODD, "--to", "where can I park").err


def test_a_complaint_reopens_a_link(site):
    decide(site.path, [ODD], "hours", "ann")
    complain(site, ODD)
    assert read_queue(site.library).total == 1


def test_no_answer_is_questioned_once_the_content_has_grown(site, askwell):
    decide(site.path, ["Can I bring my dog?"], None, "ann")
    with open_journal(site.path, write=True) as journal:
        journal.execute("UPDATE decisions SET time = ?", (timestamp(days_ago=1),))
    site.write(dogs=("Can I bring my dog?", "Only guide dogs may come in."))
    assert "marked as having no answer: 1" in askwell("index", site.sheet).err
    assert "no answer" not in askwell("index", site.sheet).err
    complain(site, "Can I bring my dog?")
    assert read_queue(site.library).groups[0].candidates[0].id == "dogs"
    decide(site.path, ["Can I bring my dog?"], None, "ann")
    complain(site, "Can I bring my dog?")
    assert read_queue(site.library).total == 0


def test_praise_for_one_entry_keeps_the_complaint_about_another(site, askwell):
    reply = site.library.ask("Where can I park? What are the opening hours?")
    reply_id = record_reply(site.path, reply)
    take_feedback(site.path, reply_id=reply_id, question=reply.question, entry_id="hours", helpful=False)
    take_feedback(site.path, reply_id=reply_id, entry_id="parking", helpful=True)
    [group] = read_queue(site.library).groups
    assert (group.count, group.unhelpful, group.wordings[0].count) == (1, 1, 1)
    votes = {entry.id: (entry.helpful, entry.unhelpful) for entry in group.candidates}
    assert (votes["hours"], votes["parking"]) == ((0, 1), (1, 0))
    assert "(helped 0, did not help 1)" in askwell("review", "queue").out


def test_options_may_come_before_the_subcommand_or_without_one(site, askwell):
    complain(site, ODD)
    assert json.loads(askwell("review", "--library", site.path, "--json").out)["total"] == 1
    assert json.loads(askwell("review", "--library", site.path, "editors", "--json").out) == {"editors": []}
    assert "revoke-editor" in askwell("review", "--help").out


def test_bad_decisions_change_nothing(site):
    [made] = decide(site.path, [ODD], "parking", "ann")
    for questions, entry, editor in (([ODD], "nope", "ann"), (["ok", "?!"], None, "ann"), ([ODD], None, " ")):
        with pytest.raises(InputError):
            decide(site.path, questions, entry, editor)
    with pytest.raises(InputError, match="none was"):
        undo(site.path, [made.id, 10**30], "ann")
    assert list_decisions(site.path, history=True) == [made]


@pytest.mark.parametrize(
    ("entry", "state", "given"),
    [
        (("Where can I park?", "Park in the road."), "changed", "parking"),
        (("Can I bring my dog?", "Only guide dogs may come in."), "replaced", None),
        (None, "gone", None),
    ],
)
def test_a_link_follows_its_entry_through_indexing(site, entry, state, given):
    decide(site.path, [ODD], "parking", "ann")
    site.reindex(parking=entry)
    assert (list_decisions(site.path)[0].state, site.given(ODD)) == (state, given)
    assert link_notices(site.path)
    site.path.unlink()
    site.reindex()
    assert (list_decisions(site.path)[0].state, site.given(ODD)) == ("ok", "parking")
    assert not link_notices(site.path)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl"])
def test_an_export_reads_back_as_pairs_and_as_judgements(site, tmp_path, suffix):
    questions = ['=HYPERLINK("x", "park")', '\'@home,\tis "it";\r\nfree? \ud800', "-2+3 doses of flu vaccine"]
    decide(site.path, questions[:2], "parking", "+ann")
    decide(site.path, questions[2:], None, "ann")
    out = tmp_path / f"pairs.{suffix}"
    export_judgements(site.library, out)
    decided = [(j.question, j.right) for j in judgements_from(None, site.path, ignore_notice)]
    assert [(j.question, j.right) for j in judgements_from(out, site.path, ignore_notice)] == decided
    pairs = read_pairs(out)
    assert [pair.first for pair in pairs if pair.label == "1"] == [question for question, _ in decided[:2]]
    assert {pair.label for pair in pairs if pair.first == questions[2]} == {"0"}
    if suffix == "csv":
        with out.open(newline="") as file:
            assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


def test_askers_text_cannot_steer_the_terminal(site, askwell):
    take_feedback(site.path, helpful=False, question="[bold]park\x1b[2J", comment="\x1b]0;title\x07")
    decide(site.path, ["flu\x1b[2J"], "flu", "ann")
    for command in ("queue", "log", "decisions"):
        printed = askwell("review", command).out
        assert "[2J" in printed and "\x1b" not in printed
