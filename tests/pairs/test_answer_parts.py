import pytest

from askwell.pairs.answer_parts import read_answer, read_question


@pytest.mark.parametrize(
    ("text", "title", "heading"),
    [
        ("Gout (Causes): Uric acid builds up.", "Gout (Causes)", "Causes"),
        ("Gout: It is a kind of arthritis.", "Gout", ""),
        ("What causes gout?: Uric acid builds up.", "What causes gout?", "What causes gout?"),
        ("Gout (Note: who gets it?): Men, mostly.", "Gout (Note: who gets it?)", "Note: who gets it?"),
        ("Gout\n\nIt is a kind of arthritis.", "Gout", ""),
        ("St. John's wort (Risks): Many.", "St. John's wort (Risks)", "Risks"),
    ],
)
def test_titles(text, title, heading):
    answer = read_answer(text)
    assert (answer.has_title, answer.title, answer.heading) == (True, title, heading)
    assert text.endswith(answer.body)
    assert title not in answer.body


@pytest.mark.parametrize(
    "text",
    [
        "Rest the joint. Take these with food: Naproxen or ibuprofen.",
        "Symptoms include: Pain and swelling.",
        "Bring two things: your card and your tablets.",
        "Rest the joint.\nCall us if it gets worse.",
        "Rest the joint and keep it\nraised on a pillow.",
        "We open at 8:30 on weekdays.",
        "(" * 5000,
        "",
    ],
)
def test_an_answer_without_a_title_loses_nothing(text):
    answer = read_answer(text)
    assert (answer.has_title, answer.body) == (False, text)


def test_a_long_message_keeps_the_question_at_its_end():
    story = " ".join(f"On day {day} we walked the dog." for day in range(40))
    question = read_question(f"Hello. {story} Can gout be cured? Thanks")
    assert question.is_cut
    assert question.text.endswith("Can gout be cured?")
