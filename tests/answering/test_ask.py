"""Whole replies, with the default models."""

import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askwell import InputError, Library

STORY = (
    "We moved here last spring and the garden has kept us busy ever since, with more roses than we can name. "
)
FILLER = " ".join(
    f"Paragraph {number} describes routine matters of everyday wellbeing." for number in range(400)
)
ENTRIES = {
    "pressure": (
        "How is hypertension treated?",
        "Hypertension is treated with less salt, exercise and tablets.",
    ),
    "steroid": (
        "What are the side effects of prednisolone?",
        "Prednisolone can cause weight gain and poor sleep.",
    ),
    "swallow": ("What is dysphagia?", "Dysphagia is difficulty in swallowing."),
    "food": ("Can I take metformin with food?", "Yes. Take metformin with a meal."),
    "dose": ("Can I take 5 mg of melatonin?", "Yes, 5 mg of melatonin is a usual amount."),
    "sugar": ("What do I do if my blood sugar is high?", "Take your correction dose of insulin."),
    "operation": ("Should I stop warfarin before my operation?", "Yes, five days before."),
    "brand": ("What are the side effects of Celebrex?", "Celebrex can upset the stomach."),
    "knee": ("Knee replacement: The wound", "Keep it dry. The clips are taken out by a nurse at 14 days."),
    "long": ("Living well", f"{FILLER} Never eat grapefruit while on felodipine. {FILLER}"),
    "lungs": ("How is chronic obstructive pulmonary disease treated?", "With inhalers and exercise."),
    "defined": ("Our clinics", "We run one for chronic obstructive pulmonary disease (COPD) on Mondays."),
    "rhythm": ("What is atrial fibrillation?", "Atrial fibrillation is an irregular heartbeat."),
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    with (folder / "faq.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("id", "question", "answer"), *((id, *row) for id, row in ENTRIES.items())]
        )
    (folder / "short.csv").write_text("abbreviation,long form\nAFib,atrial fibrillation\n")
    library = Library(folder / "twins.askwell", abbreviations=folder / "short.csv")
    library.index(folder / "faq.csv")
    return library


def sure_ids(reply):
    return [answer.id for answer in reply.answers if answer.confident]


def test_a_misspelt_message_gets_the_sources_own_text(clinic):
    reply = clinic.ask("my son has had a rash since starting amoxicilin, should we stop?")
    answer = reply.answers[0]
    assert (reply.status, answer.id, reply.urgent) == ("answered", "amoxicillin-rash-child", False)
    assert reply.notices == ('Read "amoxicilin" as "amoxicillin".',)
    assert answer.text[answer.passage.start : answer.passage.end].startswith("Call us the same day")
    assert answer.url.startswith("https://") and "sample" in answer.source and answer.metadata


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("should I take vitamin D?", "vitamin-d"),
        ("should I take vitamin C?", "vitamin-c"),
        ("symptoms of type 1 diabetes", "type-1-diabetes-symptoms"),
        ("symptoms of type II diabetes", "type-2-diabetes-symptoms"),
        ("how is hepatitis A spread", "hepatitis-a"),
        ("how is hepatitis B spread", "hepatitis-b"),
        ("how much paracetamol can my 4 year old have", "paracetamol-child"),
        ("what is the maximum daily dose of paracetamol for my son, he is 5", "paracetamol-child"),
        ("maximum dose of paracetamol for a two year old", "paracetamol-child"),
        ("how much paracetamol for an adult", "paracetamol-adult"),
        ("My child is fine. How much paracetamol can I take?", "paracetamol-adult"),
    ],
)
def test_of_two_twins_the_right_one_leads_and_the_other_is_not_sure(clinic, message, expected):
    reply = clinic.ask(message)
    assert reply.answers[0].id == expected
    assert not any(answer.confident for answer in reply.answers[1:])


@pytest.mark.parametrize(
    "message",
    [
        "How is hepatitis C spread?",
        "Should I take a vitamin E supplement?",
        "How much ibuprofen can I give my child?",
        "How much paracetamol can I give my dog?",
        "My child has a rash after starting lamotrigine. What should I do?",
    ],
)
def test_a_near_miss_is_only_suggested_and_says_why(clinic, message):
    reply = clinic.ask(message)
    assert reply.status == "suggestions"
    assert any("It is about" in (answer.caution or "") for answer in reply.answers)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("How is hypertension treated?", "How is hypotension treated?"),
        ("What are the side effects of prednisolone?", "What are the side effects of prednisone?"),
        ("What is dysphagia?", "What is dysphasia?"),
        ("What is dysphagia?", "What is aphasia?"),
        ("What do I do if my blood sugar is high?", "What do I do if my blood sugar is low?"),
        ("Should I stop warfarin before my operation?", "Should I stop warfarin after my operation?"),
        ("side effects of Celebrex", "side effects of Celexa"),
        ("How is hypertension treated?", "What causes hypertension?"),
        ("Can I take metformin with food?", "Can I take metformin without food?"),
        ("Can I take 5mg of melatonin?", "Can I take 50 mg of melatonin?"),
        ("Can I take 5 milligrams of melatonin?", "Can I take 5 g of melatonin?"),
    ],
)
def test_one_word_changes_the_answer(library, right, wrong):
    assert library.ask(right).status == "answered"
    assert library.ask(wrong).status != "answered"


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("how do I reset my router password", "No entry is close"),
        ("asdf qwer zxcv", "never mentions: asdf"),
        ("???", "no words"),
        ("¿Cuáles son los síntomas de la diabetes tipo 2?", "language"),
        ("我的膝盖很疼", "language"),
    ],
)
def test_no_answer_has_a_reason(clinic, message, reason):
    reply = clinic.ask(message)
    assert (reply.status, reply.answers) == ("no_answer", ())
    assert reason in reply.notices[-1]
    assert len(clinic.ask(message, threshold=0).answers) == 3


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I can't sleep, what can I do?", "sleep"),
        ("My husband thinks our son has a rash from amoxicillin. Should we stop?", "amoxicillin-rash-child"),
        ("I take warfarin. Which painkillers are safe in pregnancy?", "ibuprofen-pregnancy"),
        ("To: whom it may concern, when is the clinic open?", "opening-hours"),
        (f"{STORY} Anyway, how do I register as a patient?", "register"),
        ("how much acetaminophen can an adult take", "paracetamol-adult"),
    ],
)
def test_other_wording_and_background_raise_no_false_caution(clinic, message, expected):
    best = clinic.ask(message).answers[0]
    assert (best.id, best.caution) == (expected, None)


def test_a_detail_in_a_leaflet_is_an_answer(library):
    assert sure_ids(library.ask("When are the clips taken out?")) == ["knee"]


def test_each_of_two_questions_is_answered(clinic):
    reply = clinic.ask("What are your opening hours? Also, how do I get a sick note for work?")
    assert set(sure_ids(reply)) == {"opening-hours", "sick-note"}
    assert len({answer.question for answer in reply.answers if answer.confident}) == 2


def test_a_follow_up_question_keeps_its_subject(clinic):
    reply = clinic.ask("What are the symptoms of type 2 diabetes and how is it treated?")
    assert {answer.id: answer.question for answer in reply.answers if answer.confident} == {
        "type-2-diabetes-symptoms": "What are the symptoms of type 2 diabetes",
        "type-2-diabetes-treatment": "how is it treated?",
    }


def test_a_question_that_is_left_open_is_named(clinic):
    reply = clinic.ask("What are your opening hours? What causes tinnitus?")
    assert sure_ids(reply) == ["opening-hours"]
    assert reply.notices == (
        'No sure answer to: "What causes tinnitus?"',
        "The library never mentions: tinnitus.",
    )


def test_a_question_at_the_end_of_a_long_message_is_found(clinic):
    story = " ".join(STORY.replace("spring", f"spring of {year}") for year in range(1980, 2020))
    assert sure_ids(clinic.ask(f"{story} How do I order a repeat prescription?")) == ["repeat-prescription"]


def test_a_warning_deep_in_an_answer_is_found_and_marked(library):
    answer = library.ask("can I eat grapefruit on felodipine", threshold=0).answers[0]
    assert (answer.id, answer.text) == ("long", ENTRIES["long"][1])
    assert answer.text[answer.passage.start : answer.passage.end].startswith("Never eat grapefruit")


@pytest.mark.parametrize(
    ("message", "expected", "long"),
    [
        ("how is copd treated", "lungs", "chronic obstructive"),
        ("what is afib", "rhythm", "atrial fibrillation"),
    ],
)
def test_abbreviations_are_expanded_visibly(library, message, expected, long):
    reply = library.ask(message)
    assert sure_ids(reply)[0] == expected
    assert long in reply.notices[0]


def test_top_is_clamped_and_does_not_change_the_order(library):
    everything = library.ask("treatment", top=100, threshold=0).answers
    assert len(everything) == len(ENTRIES)
    assert [a.confidence for a in everything] == sorted((a.confidence for a in everything), reverse=True)
    assert library.ask("treatment", top=1, threshold=0).answers == everything[:1]


@pytest.mark.parametrize("options", [{"top": 0}, {"threshold": 1.5}, {"threshold": float("nan")}])
def test_bad_options_are_refused(clinic, options):
    with pytest.raises(InputError):
        clinic.ask("flu", **options)


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from(
            ["AND", '"', "what's", "covid-19", "2.5", "*", "NEAR(", "\0", "\udc80", "?", "İ", "ﷺ", "\n"]
        )
    )
)
def test_any_text_stays_text(clinic, pieces):
    message = "x " + " ".join(pieces)
    reply = clinic.ask(message, threshold=0)
    assert (reply.question, reply.status) == (message, "answered")


def test_threads_share_a_library_and_no_question_is_stored(clinic):
    before = clinic.path.read_bytes()
    messages = ["when are you open", "sore throat", "vitamin D dose", "how to complain"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(clinic.ask, messages)) == [clinic.ask(message) for message in messages]
    assert clinic.path.read_bytes() == before
