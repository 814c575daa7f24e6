"""The explicit checks, without any model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askwell.claims.objections import find_objection
from askwell.language.statements import Statement


def difference(claim, sentence, title="Advice"):
    return find_objection(Statement(claim), Statement(sentence), Statement(title))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1 g", "1,000 mg"),
        ("0.5 g", "500mg"),
        (".25 mg", "250 micrograms"),
        ("10 µg", "ten mcg"),
        ("half a litre", "500 ml"),
        ("1 tbsp", "three teaspoons"),
        ("1½ tablets", "one and a half tablets"),
        ("10 000 IU", "10,000 units"),
        ("2,5 mg", "2.5 mg"),
        ("0,125 mg", "125 mcg"),
        ("one point five mg", "1.5mg"),
        ("one thousand five hundred mg", "1.5 g"),
        ("15 mls", "15 ml"),
        ("morning and night", "twice a day"),
        ("1/4 tablet", "a quarter of a tablet"),
        ("¾ tsp", "three quarters of a teaspoon"),
        ("1¼ tablets", "1.25 tablets"),
        ("½ mg", "500 mcg"),
        ("half a mg", "1/2mg"),
        ("¼ to ½ tsp", "0.25-0.5 tsp"),
        ("for a quarter of an hour", "for 15 minutes"),
        ("at 200 to 400 mg", "from 200 mg up to 400 mg"),
        ("at 200 to 400 mg", "at 200 mg to 400 mg"),
        ("at 120 mg per ml", "at 120 mg/ml"),
        ("twice a day", "two times daily"),
        ("twice-daily", "b.i.d."),
        ("three times per day", "every 8 hours"),
        ("once a week", "weekly"),
        ("every other day", "every two days"),
        ("annually", "every 12 months"),
        ("for 48 hours", "for two days"),
        ("for a fortnight", "for 2 weeks"),
        ("for a week or two", "for 7 to 14 days"),
        ("for an hour and a half", "for 90 minutes"),
        ("for two and a half hours", "for 150 minutes"),
        ("for 3-5 days", "for between three and five days"),
        ("in 25% of cases", "in a quarter of cases"),
        ("in 1 in 50 people", "in 2 percent of people"),
        ("in one third of cases", "in 33% of cases"),
        ("in 1 in 500,000", "in one person in half a million"),
        ("in two hundred and fifty thousand cases", "in 250,000 cases"),
        ("at 65 or over", "at least 65 years old"),
        ("up to 4 g", "no more than 4000 mg"),
        ("up to 4 g a day", "up to 4 g in 24 hours"),
        ("for twenty-one days", "for three weeks"),
    ],
)
def test_equal_amounts_are_the_same_however_written(one, other):
    assert difference(f"Take it {one}.", f"Take it {other}.") is None
    assert difference(f"Take it {other}.", f"Take it {one}.") is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("500 mg", "50 mg"),
        ("2.5 mg", "25 mg"),
        ("1000 mg", "1001 mg"),
        ("500 mg", "500 mcg"),
        ("5 mg", "5 ml"),
        ("5 mg", "5 mg/kg"),
        ("5 mg a day", "5 mg/kg a day"),
        ("2,5 mg", "5 mg"),
        ("120 mg per ml", "120 mg per teaspoon"),
        ("5 mg per kg", "5 mg per tablet"),
        ("1/4 tablet", "4 tablets"),
        ("1/8 tsp", "8 tsp"),
        ("1/8 cup", "8 cups"),
        ("½ tsp", "2 tsp"),
        ("½ mg", "2 mg"),
        ("half a dose", "2 doses"),
        ("one third tsp", "3 tsp"),
        ("a quarter tsp", "4 tsp"),
        ("1½ tablets", "½ tablet"),
        ("at -20 °C", "at 20 °C"),
        ("in your forties", "in your sixties"),
        ("in the first week", "in the second week"),
        ("1 teaspoon", "1 tablespoon"),
        ("one tablet", "two tablets"),
        ("one tablet", "half a tablet"),
        ("once a day", "twice a day"),
        ("daily", "weekly"),
        ("daily", "every other day"),
        ("twice a day", "twice a week"),
        ("every 4 hours", "every 4 days"),
        ("for 3 days", "every 3 days"),
        ("for 7 to 10 days", "for 7 to 14 days"),
        ("for 7 to 10 days", "for 7 to 10 weeks"),
        ("at age 6", "at 6 months"),
        ("if over 65", "if under 65"),
        ("if over 65", "if over 56"),
        ("at least 4 hours apart", "at most 4 hours apart"),
        ("at 38 °C", "at 38 °F"),
        ("at 8 am", "at 8 pm"),
        ("in 1 in 5,000", "in 1 in 50,000"),
        ("in the first trimester", "in the third trimester"),
        ("at 140/90", "at 140/80"),
        ("with ibuprofen", "with aspirin"),
        ("with prednisone", "with prednisolone"),
        ("with vitamin D", "with vitamin C"),
        ("with vitamin B12", "with vitamin B6"),
        ("for type 1 diabetes", "for type II diabetes"),
        ("for hepatitis A", "for hepatitis B"),
        ("for psoriasis", "for rosacea"),
        ("for asthma", "for gout"),
        ("for hypertension", "for hypotension"),
        ("for hypothyroidism", "for hyperthyroidism"),
        ("for kidney disease", "for liver disease"),
        ("for a BRCA1 mutation", "for a BRCA2 mutation"),
        ("for Down syndrome", "for Turner syndrome"),
        ("before meals", "after meals"),
        ("to go from warfarin to apixaban", "to go from apixaban to warfarin"),
        ("for haemophilia A", "for haemophilia B"),
        ("if the test is normal", "if the test is abnormal"),
        ("if the lump is painful", "if the lump is painless"),
        ("with food", "without food"),
        ("if you are pregnant", "if you aren't pregnant"),
    ],
)
def test_one_edit_is_a_difference(one, other):
    assert difference(f"Take it {one}.", f"Take it {other}.")
    assert difference(f"Take it {other}.", f"Take it {one}.")


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("Do not take it with alcohol.", "Take it with alcohol."),
        (
            "Antibiotics work on viruses.",
            "Colds are caused by viruses, and antibiotics do not work on viruses.",
        ),
        ("Supplements stop colds.", "Supplements do not prevent colds."),
        ("It is not painful and is not fatal.", "It is not painful, but it is fatal."),
        ("Take more than 4 g.", "Do not take more than 4 g."),
        ("You can take more than 4 g.", "Take no more than 8 tablets (4 g)."),
        ("Take ibuprofen in pregnancy.", "Avoid ibuprofen in pregnancy."),
        ("It causes weight loss.", "It causes hair loss and weight gain."),
        (
            "Stitches on the face stay for 10 days.",
            "Stitches stay 5 days on the face, and 10 days on the legs.",
        ),
        ("Children take 500 mg.", "Adults take 500 mg, and children take 250 mg."),
        (
            "Amlodipine causes a cough.",
            "Ramipril can cause a cough, and amlodipine can cause swollen ankles.",
        ),
        ("Take 4 mg every 2 hours.", "Take 2 mg every 4 hours."),
        ("Take 500 mg at a time.", "Take 500 mg a day in two doses."),
        ("The dose is 4 g.", "The dose is 500 mg, with at most 4 g in 24 hours."),
        ("Take 200 mg.", "Take it with water."),
        ("Take 200 to 1200 mg.", "Take 200 to 400 mg, up to 1200 mg a day."),
        ("Take 200 mg to 1200 mg.", "Take 200 to 400 mg, or 1200 mg on advice."),
        ("Take between 200 and 1200 mg.", "Take 200 mg at a time, up to 1200 mg a day."),
        ("Visitors are allowed.", "Visitors are not allowed."),
        ("Take it if you are allergic.", "Take it if you are not allergic."),
        ("Ask your doctor to stop it.", "Ask your doctor not to stop it."),
        ("Take aspirin.", "Do not:\n- take aspirin"),
        ("Take aspirin.", "Avoid:\n- alcohol\n- very hot spicy food\n- aspirin"),
        ("Do not: take aspirin", "Take aspirin."),
        ("Take aspirin before bed.", "Do not take aspirin."),
        ("Do not take aspirin.", "Take aspirin before bed."),
        ("Only take aspirin.", "Do not take aspirin."),
        ("Take low dose aspirin.", "Do not take aspirin."),
        ("Take aspirin until Monday.", "Do not take aspirin."),
        ("Take aspirin right away.", "Do not take aspirin."),
        ("Take aspirin to prevent clots.", "Do not take aspirin."),
        ("Eliquis prevents clots.", "It prevents clots."),
    ],
)
def test_a_sentence_does_not_pass_for_what_it_does_not_say(claim, sentence):
    assert difference(claim, sentence)


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("Acetaminophen eases pain.", "Paracetamol eases pain."),
        ("It causes diarrhea.", "It causes diarrhoea."),
        ("It harms the kidneys.", "It causes renal damage."),
        ("Type 2 diabetes is common.", "Type II diabetes is common."),
        ("Do not take aspirin.", "Do not:\n- drink alcohol\n- take aspirin"),
        ("Avoid aspirin.", "Avoid: aspirin"),
        ("Call us.", "If not: call us."),
        ("Insulin is low.", "There is not enough insulin."),
        ("Only take it if a doctor agrees.", "Do not take it unless a doctor agrees."),
        ("Finish the course before you drive.", "Do not drive until you finish the course."),
        ("Keep away from smoke.", "Avoid smoke."),
        ("Take it with food.", "Take it with food, whether or not you are hungry."),
        ("It is given at 8 and 12 weeks.", "It is given at 8 weeks, then again at 12 weeks."),
        ("It cannot be cured.", "There is no cure."),
        ("The body does not make enough.", "The body lacks it."),
        ("Keep taking insulin.", "Never stop your insulin."),
        ("Cancelling is free.", "There is no charge for cancelling."),
        ("Take at most 4 g.", "Do not take more than 4 g."),
        ("Colds are caused by viruses.", "Colds are caused by viruses, and antibiotics do not help."),
        (
            "Stitches on the legs stay for 10 days.",
            "Stitches stay 5 days on the face, and 10 days on the legs.",
        ),
        ("Children take 250 mg.", "Adults take 500 mg, and children take 250 mg."),
    ],
)
def test_a_rewording_is_no_difference(claim, sentence):
    assert difference(claim, sentence) is None


def test_the_title_says_what_a_sentence_is_about():
    claim, sentence = "Adults can take ibuprofen with food.", "Take it with food."
    assert difference(claim, sentence, "Ibuprofen") is None
    assert difference(claim, sentence, "Aspirin").reason == 'It does not mention "ibuprofen".'
    assert difference(claim, sentence, "Ibuprofen for children").reason == "It is about children, not adults."


@pytest.mark.parametrize(
    ("one", "other"),
    [("ibuprofen", "paracetamol"), ("type 1", "type 2"), ("psoriasis", "rosacea")],
)
def test_a_title_that_names_both_does_not_excuse_a_swap(one, other):
    title, claim = f"About {other} and {one}", f"Check {one} every 4 hours."
    assert difference(claim, f"Check {other} every 4 hours.", title).kind == "subject"
    assert difference(claim, claim, title) is None
    assert difference(claim, "Check them every 4 hours.", title) is None


def test_the_title_does_not_replace_the_medicine_of_a_sentence():
    assert difference("Ibuprofen eases pain.", "Aspirin eases pain.", "Ibuprofen")
    assert difference("Ibuprofen eases pain.", "Like aspirin, it eases pain.", "Ibuprofen") is None


def test_the_reason_names_both_amounts():
    found = difference("Take 5 g twice a day.", "Take 500 mg twice daily.")
    assert (found.kind, found.reason) == ("amount", 'It says "500 mg" where the claim says "5 g".')


@given(st.integers(1, 99_999), st.integers(1, 99_999))
def test_doses_agree_only_when_they_are_equal(milligrams, other):
    assert difference(f"Take {milligrams / 1000:.3f} g.", f"Take {milligrams:,} mg.") is None
    assert bool(difference(f"Take {other / 1000:.3f} g.", f"Take {milligrams} mg.")) == (other != milligrams)
    assert difference(f"Take {(milligrams + 1) / 1000:.3f} g.", f"Take {milligrams} mg.")


WORDS = (
    "not no 0 1 2.5 in to or mg times a day per every type II vitamin D half million high low , . ( ) % / _"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=14).map(" ".join))
def test_no_text_differs_from_itself(text):
    assert difference(text, text) is None
