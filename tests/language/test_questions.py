import pytest

from askwell.language.questions import find_questions, remove_clutter, spell_out_questions


def test_questions_are_told_from_subject_background_and_thanks():
    message = "SUBJECT: gout\nMESSAGE: Hello. My toe hurts. is it gout?what can I take? Thank you [NAME]"
    parts = find_questions(remove_clutter(message))
    assert parts.subject == "gout"
    assert parts.questions == ("is it gout?", "what can I take?")
    assert parts.sentences == ("gout", "My toe hurts.", *parts.questions)


def test_a_request_counts_as_a_question():
    assert find_questions("I have gout. I would like to know about diet.").questions == (
        "I would like to know about diet.",
    )


@pytest.mark.parametrize(
    ("message", "last"),
    [
        ("What causes lupus and how is it treated?", "lupus: how is it treated?"),
        ("I have hepatitis A. What are the treatments?", "hepatitis A: What are the treatments?"),
        ("What is gout? What is lupus?", "What is lupus?"),
    ],
)
def test_a_question_gains_a_subject_only_if_it_needs_one(message, last):
    assert list(spell_out_questions(find_questions(message)).values())[-1] == last
