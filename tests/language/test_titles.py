import pytest

from askwell.language.known_names import concept_ids, find_names
from askwell.language.questions import key_terms
from askwell.language.titles import named_share, subject_names
from askwell.pairs.aspects import without_subject


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("How is gout treated?", ["gout"]),
        ("What are the side effects of metformin?", ["metformin"]),
        ("Cataract surgery: On the day", ["Cataract"]),
        ("High blood pressure (hypertension) (Treatment)", ["High blood pressure", "hypertension"]),
        ("Irritable bowel syndrome (IBS)", ["Irritable bowel syndrome", "IBS"]),
        ("What causes Hives ? (Also called: Urticaria; Wheals)", ["Hives", "Urticaria", "Wheals"]),
        ("Our site » Anxiety (Overview)", ["Anxiety"]),
        ("Side effects", ["Side effects"]),
    ],
)
def test_a_title_gives_its_subjects_names(title, names):
    assert [name.text for name in subject_names(title)] == names


@pytest.mark.parametrize(
    ("message", "low", "high"),
    [
        ("my marfan syndrome", 1, 1),
        ("I have marfan", 0.85, 0.9),
        ("marfann", 0.4, 0.5),
        ("down syndrome", 0, 0.15),
    ],
)
def test_the_telling_part_of_a_name_counts_most(message, low, high):
    assert low <= named_share(subject_names("Marfan syndrome")[0], key_terms(message)) <= high


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("How much ibuprofen can I give?", ["ibuprofen"]),
        ("Is hepatitis A worse than cancer of the breast?", ["hepatitis A", "cancer of the breast"]),
        ("It is my heart. Attack is the best defence", []),
        ("the best for my child", []),
        ("", []),
    ],
)
def test_known_names_are_found_whole(text, names):
    assert [name.text for name in find_names(text)] == names


def test_synonyms_share_a_concept():
    attack, infarction, failure = find_names("heart attack, myocardial infarction, heart failure")
    assert concept_ids(attack) & concept_ids(infarction)
    assert not concept_ids(attack) & concept_ids(failure)


def test_a_subject_is_masked_as_one_word():
    assert (
        without_subject("Is type 2 diabetes inherited?", key_terms("type 2 diabetes")) == "Is it inherited?"
    )
