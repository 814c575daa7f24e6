"""What the judge understands of a message, and which entries it may use."""

import csv
import json

import pytest

from askwell import InputError, Library
from askwell.answering.links import wording_key

ROWS = [
    ("gout-treatment", "Gout (Treatment)", "Rest, ice and naproxen ease an attack of gout.", "adults"),
    ("gout-causes", "Gout (Causes)", "Gout comes from crystals of uric acid in a joint.", "adults"),
    ("heart", "Myocardial infarction: Treatment", "A stent opens the blocked artery.", "adults"),
    ("fever-child", "How do I treat a fever?", "Give your little one plenty to drink.", "Children"),
    ("fever-adult", "How do I treat a fever?", "Rest, and drink plenty.", "adults"),
    ("lung", "Lung function tests", "You blow into a tube. They do not look for anything else.", "adults"),
    ("skin", "Skin cancer: Symptoms", "Look out for a mole that changes.", "adults"),
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    with (folder / "faq.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "question", "answer", "audience"), *ROWS])
    library = Library(folder / "faq.askwell")
    library.index(folder / "faq.csv")
    return library


def signals(library, message):
    return {c.id: c.signals for c in library.ask(message, explain=True).explanation.candidates}


def test_an_explanation_names_question_entity_and_topic(library):
    reply = library.ask("Hello. My dad has had gout for years. How can he get rid of it?", explain=True)
    explanation = reply.explanation
    assert "How can he get rid of it?" in explanation.question
    assert [name.lower() for name in explanation.entities] == ["gout"]
    assert explanation.topics[0] == "treatment"
    assert explanation.candidates[0].id == reply.answers[0].id == "gout-treatment"
    assert explanation.candidates[0].confidence == pytest.approx(reply.answers[0].confidence, abs=1e-4)
    assert library.ask("gout").explanation is None


def test_topic_and_entity_agree_apart_from_each_other(library):
    found = signals(library, "why do people get gout?")
    assert found["gout-causes"]["subject"] == found["gout-treatment"]["subject"] == 1
    assert found["skin"]["subject"] == 0
    assert found["gout-causes"]["topic"] > 2 * found["gout-treatment"]["topic"]


def test_a_lay_name_agrees_with_the_medical_one(library):
    assert signals(library, "how is a heart attack treated?")["heart"]["subject"] == 1
    assert "never mentions" not in " ".join(library.ask("how is a heart attack treated?").notices)


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("How is malaria treated?", "malaria"),
        ("What are the symptoms of lung cancer?", "lung cancer"),
        ("Does allopurinol treat gout?", "allopurinol"),
    ],
)
def test_a_disease_or_medicine_that_is_not_covered_is_named(library, message, name):
    assert f"The library never mentions: {name}." in " ".join(library.ask(message).notices)


@pytest.mark.parametrize(
    ("text", "message", "points"),
    [
        ("These resources address the care of gout.", "How is gout treated?", True),
        ("These resources address the care of gout.", "Where can I find a support group for gout?", False),
        ("Rest the joint. For more information see our leaflet.", "How is gout treated?", False),
    ],
)
def test_a_list_of_links_counts_against_an_entry_unless_links_were_asked_for(tmp_path, text, message, points):
    (tmp_path / "faq.csv").write_text(f"id,question,answer\ngout,Gout,{text}\n")
    library = Library(tmp_path / "faq.askwell")
    library.index(tmp_path / "faq.csv")
    assert (signals(library, message)["gout"]["pointer"] > 0.5) == points


def test_a_linked_wording_keeps_its_signs():
    assert len({wording_key(dose) for dose in (".5 mg", "5 mg", "1/2 mg", "1-2 mg")}) == 4
    assert (
        wording_key("Is BP > 140 high?") == wording_key("is bp >140 high") != wording_key("Is BP < 140 high?")
    )


@pytest.mark.parametrize("message", ["What is the treatment?", "what are the causes"])
def test_a_question_without_a_subject_gets_no_sure_answer(library, message):
    reply = library.ask(message, threshold=0)
    assert reply.answers[0].confidence <= 0.5 and "does not say" in reply.answers[0].caution


def test_a_synonym_in_an_entrys_text_is_a_mention(tmp_path):
    (tmp_path / "faq.csv").write_text(
        "question,answer\nWhat is a stent for?,It is used after a heart attack.\n"
    )
    library = Library(tmp_path / "faq.askwell")
    library.index(tmp_path / "faq.csv")
    assert "never mentions" not in " ".join(library.ask("What is a myocardial infarction?").notices)


def test_a_batch_tells_the_sender_of_an_over_long_urgent_message(library, askwell, tmp_path):
    (tmp_path / "batch.txt").write_text(
        "I have crushing chest pain. " + "gout " * 30_000 + "\nWhat causes gout?\n"
    )
    run = askwell("ask", "--batch", tmp_path / "batch.txt", "--library", library.path, "--json")
    first, second = map(json.loads, run.out.splitlines())
    assert (run.status, first["urgent"], second["answers"][0]["id"]) == (0, True, "gout-causes")


def test_where_keeps_to_matching_entries_in_any_case(library):
    reply = library.ask("How do I treat a fever?", where={"Audience": "children"}, threshold=0)
    assert [answer.id for answer in reply.answers] == ["fever-child"]


@pytest.mark.parametrize(
    ("where", "hint"), [({"audience": "cats"}, "values: Children, adults"), ({"who": "x"}, "keys: audience")]
)
def test_a_filter_that_nothing_passes_lists_the_choices(library, where, hint):
    with pytest.raises(InputError, match=hint):
        library.ask("fever", where=where)


def test_skipped_entries_give_way_to_others(library):
    reply = library.ask("How do I treat a fever?", skip=lambda entry: "fever" in entry.id, top=9, threshold=0)
    assert {answer.id for answer in reply.answers} == {row[0] for row in ROWS if "fever" not in row[0]}
    nothing = library.ask("How do I treat a fever?", skip=lambda entry: True, threshold=0)
    assert (nothing.status, "left out" in nothing.notices[0]) == ("no_answer", True)


def test_a_message_past_the_limit_is_refused(library):
    with pytest.raises(InputError, match="the limit is"):
        library.ask("gout " * 30_000)
    urgent = library.ask("I have crushing chest pain. " + "gout " * 30_000)
    assert urgent.urgent and "the limit is" in urgent.error


def test_the_command_filters_and_explains(library, askwell):
    options = ("--library", library.path, "--where", "audience=children", "--explain")
    shown = askwell("ask", "How do I treat a fever?", *options).out
    assert all(word in shown for word in ("Entities", "treatment", "relevance", "little one"))
    reply = json.loads(askwell("ask", "How do I treat a fever?", *options, "--json").out)
    assert [candidate["id"] for candidate in reply["explanation"]["candidates"]] == ["fever-child"]
    assert askwell("ask", "fever", "--library", library.path, "--where", "children").status == 2
