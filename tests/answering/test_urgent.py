import shutil

import pytest

from askwell import InputError, Library, LibraryError
from askwell.answering.urgent import BUILT_IN_RULES, owner_rules_path, read_rules

CHEST = "my dad has crushing chest pain"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (CHEST, "emergency"),
        ("I CAN’T BREATHE", "emergency"),
        ("No, chest pain is what I have", "emergency"),
        ("the bleeding wont stop", "emergency"),
        ("my toddler swallowed a button battery", "emergency"),
        ("I took 30 paracetamol tablets last night", "emergency"),
        ("My baby has a fever and is 2 weeks old", "emergency"),
        ("I took 20 mg of my medicine", None),
        ("i dont want to live anymore", "suicide"),
        ("I have a cough but no chest pain", None),
        ("My knee is in pain. My chest is fine.", None),
        ("what are the symptoms of flu", None),
    ],
)
def test_built_in_triggers(message, expected):
    notices = read_rules(BUILT_IN_RULES).notices(message)
    assert [expected in notice for notice in notices] == ([True] if expected else [])


def test_the_notice_comes_first_beside_an_answer(clinic):
    reply = clinic.ask(f"{CHEST}. How much paracetemol can an adult take?", threshold=0)
    assert reply.urgent and reply.answers
    assert "emergency" in reply.notices[0] and "paracetemol" in reply.notices[1]


def test_wording_without_a_trigger_is_caught_by_likeness(clinic):
    message = "grandpa keeled over at lunch, he is making odd noises and we can't get any sense out of him"
    assert not read_rules(BUILT_IN_RULES).notices(message)
    assert clinic.ask(message).urgent


def test_the_notice_survives_any_failure(clinic, tmp_path, monkeypatch):
    missing = Library(tmp_path / "missing.askwell")
    with pytest.raises(LibraryError):
        missing.ask("what is flu")
    monkeypatch.setattr("askwell.models.Models.judge", lambda *arguments: 1 / 0)
    for library, error in [
        (missing, "no library"),
        (Library(clinic.path, judge="./gone"), "gone"),
        (clinic, "Zero"),
    ]:
        reply = library.ask(CHEST)
        assert reply.status == "no_answer" and "emergency" in reply.notices[0] and error in reply.error


@pytest.fixture
def copy(clinic, tmp_path):
    return Library(shutil.copy(clinic.path, tmp_path))


def test_the_owner_edits_triggers_and_text(copy, askwell):
    assert askwell("urgent", "--library", copy.path).status == 0
    rules = owner_rules_path(copy.path)
    assert rules.read_text() == BUILT_IN_RULES.read_text()
    rules.write_text('[[notice]]\ntext = "Ring 112."\ntriggers = ["bitten ... bat|dog"]')
    assert askwell("urgent", "--library", copy.path).out.endswith("is valid.\n")
    assert copy.ask("I was bitten by two bats").notices[0] == "Ring 112."
    assert not copy.ask(CHEST).urgent


@pytest.mark.parametrize(
    "rules",
    [
        "not toml",
        "",
        '[[notice]]\ntext = "Ring."\ntriggers = "bat"',
        '[[notice]]\ntext = "Ring."\ntriggers = ["$animals"]',
        '[[notice]]\ntext = "Ring."\ntriggers = ["bat &"]',
        '[[notice]]\ntext = "Ring."\ntrigger = ["bat"]',
    ],
)
def test_broken_rules_are_an_error_and_the_built_in_ones_stand_in(copy, rules):
    owner_rules_path(copy.path).write_text(rules)
    with pytest.raises(InputError, match=r"urgent\.toml"):
        copy.ask("what is flu")
    assert copy.ask(CHEST).urgent
