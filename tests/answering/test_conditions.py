"""A sure answer needs the entry's conditions to be confirmed. These use the default models."""

import csv

import pytest

from askwell import Library
from askwell.review.decisions import decide

LOOK_ALIKES = {
    "steroid": ("Can I take 25 mg of prednisolone?", "Yes. 25 mg of prednisolone is a usual dose."),
    "sedative": ("Can I take 5 mg of lorazepam?", "Take 5 mg of lorazepam only before a procedure."),
    "painkiller": ("Can I take 1000 mg of paracetamol?", "Yes. Adults can take 1000 mg of paracetamol."),
    "weekly": ("Do I take methotrexate weekly?", "Yes. Take your methotrexate on the same day each week."),
    "factor-9": ("What is factor IX deficiency?", "It is an inherited bleeding disorder."),
    "factor-5": ("What is factor V Leiden?", "It is an inherited tendency to form clots."),
    "strep": ("How is strep B treated?", "Strep B is treated with antibiotics in labour."),
    "clotting": ("What is haemophilia A?", "It is a lack of clotting factor VIII."),
    "drink": ("Warfarin and alcohol", "Have no more than one drink a day."),
    "gout": ("Gout (Diet)", "Eat less red meat."),
    "mood": ("What are the side effects of fluoxetine?", "Fluoxetine can cause nausea and poor sleep."),
    "parking": ("Where can I park?", "The car park is behind the clinic."),
}
LEAFLETS = {
    "mri": ("Having an MRI scan: How to prepare", "Leave jewellery at home. You can eat as usual."),
    "ultrasound": ("Having an ultrasound scan: How to prepare", "Drink a litre of water an hour before."),
    "ear": ("Middle ear infection: Treatment", "It usually clears in three days without antibiotics."),
    "driving": ("Hip replacement: Driving", "Do not drive for six weeks after the operation."),
    "wound": ("Hip replacement: The wound", "Keep it dry. A nurse takes out the clips at 14 days."),
    "parking": LOOK_ALIKES["parking"],
}


def index(folder, entries):
    with (folder / "faq.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("id", "question", "answer"), *((id, *row) for id, row in entries.items())]
        )
    library = Library(folder / "faq.askwell")
    library.index(folder / "faq.csv")
    return library


@pytest.fixture(scope="module")
def look_alikes(tmp_path_factory):
    return index(tmp_path_factory.mktemp("look-alikes"), LOOK_ALIKES)


@pytest.fixture(scope="module")
def leaflets(tmp_path_factory):
    return index(tmp_path_factory.mktemp("leaflets"), LEAFLETS)


def sure_ids(reply):
    return [answer.id for answer in reply.answers if answer.confident]


def caution(library, message, id):
    """The caution on an entry, for a message that must get no sure answer."""
    assert library.ask(message).status != "answered"
    return next(a.caution for a in library.ask(message, threshold=0, top=10).answers if a.id == id)


@pytest.mark.parametrize(
    ("message", "id", "expected"),
    [
        ("Can I take .5 mg of lorazepam?", "sedative", "It is about 5 mg, not 0.5 mg."),
        ("Can I take 2,5 mg of prednisolone?", "steroid", "It is about 25 mg, not 2.5 mg."),
        ("Can I take lorazepam?", "sedative", "This is about 5 mg."),
        ("Do I take methotrexate daily?", "weekly", "It is about weekly use, not daily use."),
        ("What is factor VIII deficiency?", "factor-9", "It is about factor IX, not factor VIII."),
        ("Can I take two 5 mg tablets of lorazepam?", "sedative", "It does not mention that dose."),
        ("Can I take 3x5mg of lorazepam?", "sedative", "It does not mention that dose."),
        ("What is hemophilia B?", "clotting", "It is about haemophilia A, not haemophilia B."),
        ("Codeine and alcohol", "drink", "It is about warfarin, not codeine."),
        ("How much alcohol can I drink?", "drink", "This is about warfarin."),
        ("asthma diet", "gout", "It is about gout, not asthma."),
        (
            "My mum has haemophilia A and I have haemophilia B. What is it?",
            "clotting",
            "It does not mention haemophilia B.",
        ),
        ("I used to take warfarin. Can I drink alcohol?", "drink", "This is about warfarin."),
        ("How is strep A treated?", "strep", "It is about strep B, not strep A."),
        ("What are the side effects of Ozempic?", "mood", "It is about fluoxetine, not ozempic."),
        ("Can my 6 year old take 1000 mg of paracetamol?", "painkiller", "It does not mention children."),
    ],
)
def test_a_difference_is_named(look_alikes, message, id, expected):
    assert caution(look_alikes, message, id) == expected


@pytest.mark.parametrize(
    ("message", "id"),
    [
        ("Can I take 1 g of paracetamol?", "painkiller"),
        ("Can I take five milligrams of lorazepam?", "sedative"),
        ("Do I take methotrexate once a week?", "weekly"),
        ("What is factor 9 deficiency?", "factor-9"),
        ("What is factor 5 Leiden?", "factor-5"),
        ("What are the side effects of Prozac?", "mood"),
    ],
)
def test_equal_things_are_equal_however_written(look_alikes, message, id):
    assert sure_ids(look_alikes.ask(message)) == [id]


@pytest.mark.parametrize(
    "message",
    [
        "my nephew is 5 how many paracetamol tablets can he take",
        "how much paracetamol can she take, shes 6",
        "how much paracetamol can my little one take",
        "My wife is 35 and my son is 5. How much paracetamol for him?",
        "can I give my 5 year old the adult dose of paracetamol",
        "how much paracetamol for my eighteen month old",
        "I'm 34 and my son has a fever. How much paracetamol can he have?",
    ],
)
def test_a_child_gets_the_childs_entry(clinic, message):
    reply = clinic.ask(message)
    assert reply.answers[0].id == "paracetamol-child"
    assert "paracetamol-adult" not in sure_ids(reply)


@pytest.mark.parametrize(
    ("message", "id", "named"),
    [
        ("I forgot to take my heart tablets", "missed-antibiotic-dose", "about antibiotics"),
        (
            "what should I do if I miss a dose of my blood thinner?",
            "missed-antibiotic-dose",
            "about antibiotics",
        ),
        ("what should I do if I miss a dose?", "missed-antibiotic-dose", "This is about antibiotics"),
        ("can I eat before my operation?", "fasting-blood-test", "about blood tests"),
        ("my child has a rash", "amoxicillin-rash-child", "This is about amoxicillin."),
        ("how do I treat a cold sore?", "antibiotics-colds", "not a cold sore"),
        ("how much paracetamol can my munchkin take?", "paracetamol-adult", "This is about adults."),
        ("how much paracetamol?", "paracetamol-adult", "This is about adults."),
        ("I'm not pregnant. Can I take ibuprofen?", "ibuprofen-pregnancy", "This is about pregnancy."),
    ],
)
def test_a_narrower_entry_is_a_suggestion_that_names_its_condition(clinic, message, id, named):
    assert named in caution(clinic, message, id)


def test_a_caution_holds_at_a_low_threshold(clinic):
    reply = clinic.ask("my child has a rash", threshold=0.05)
    assert (reply.status, sure_ids(reply)) == ("suggestions", [])
    assert reply.answers[0].confidence > 0.05


def test_a_kind_confirms_its_class(clinic):
    assert (
        clinic.ask("I missed a dose of my amoxicillin, what should I do?", top=9, threshold=0)
        .answers[0]
        .caution
        is None
    )


@pytest.mark.parametrize(
    ("message", "id", "expected"),
    [
        ("How do I prepare for a CT scan?", "mri", "It is about MRI scans, not CT scans."),
        ("How do I prepare for my scan?", "mri", "This is about MRI scans."),
        ("How is an outer ear infection treated?", "ear", "not outer ear infection"),
        ("When can I drive after a knee replacement?", "driving", "not knee replacement"),
    ],
)
def test_a_leaflet_does_not_answer_for_its_neighbour(leaflets, message, id, expected):
    assert expected in caution(leaflets, message, id)


def test_the_only_operation_need_not_be_named(leaflets, tmp_path):
    message = "When can I drive after the operation?"
    assert sure_ids(leaflets.ask(message)) == ["driving"]
    hernia = ("Hernia repair: Eating", "Eat lightly for a day.")
    two = index(tmp_path, LEAFLETS | {"hernia": hernia})
    assert caution(two, message, "driving") == "This is about hip replacement."
    assert sure_ids(two.ask("When can I drive after my hip operation?")) == ["driving"]


def test_a_library_on_one_subject_need_not_be_told_it(tmp_path):
    children = {
        "lice": ("How do I treat my child's head lice?", "Comb your child's wet hair with conditioner."),
        "eczema": ("How do I treat my child's eczema?", "Moisturise your child's skin twice a day."),
    }
    assert sure_ids(index(tmp_path, children).ask("How do I treat head lice?")) == ["lice"]
    knee = {
        "driving": ("When can I drive after my knee replacement?", "After about six weeks."),
        "swelling": ("Is swelling normal after a knee replacement?", "Yes, for some months."),
    }
    library = index(tmp_path, knee)
    assert sure_ids(library.ask("When can I drive?")) == ["driving"]
    assert (
        caution(library, "Is swelling normal after a fall?", "swelling") == "This is about knee replacement."
    )
    assert "knee replacement" in caution(library, "When can I drive after my knee injection?", "driving")


def test_a_link_lifts_only_a_message_that_does_not_differ(tmp_path):
    library = index(tmp_path, LEAFLETS | {"advice": ("Hip replacement: Week six", "Ask your insurer first.")})

    def confidence(message):
        return next(
            c.confidence
            for c in library.ask(message, explain=True).explanation.candidates
            if c.id == "advice"
        )

    same = "How soon can I drive after my new hip?"
    others = [
        "When can I fly after my new hip?",
        "When can I drive before my new hip?",
        "When can my brother drive after my new hip?",
        "When can I not drive after my new hip?",
        "When can I drive lorries after my new hip?",
        "When can my son drive after my new hip?",
        "When can I drive after my new hip if I take codeine?",
    ]
    before = {message: confidence(message) for message in (same, *others)}
    decide(library.path, ["When can I drive after my new hip?"], "advice", "ann")
    assert library.ask("when can I drive after my new hip").answers[0].confidence == 1
    assert confidence(same) > before[same] + 0.1
    assert [confidence(message) for message in others] == [before[message] for message in others]


@pytest.mark.parametrize(
    "message",
    [
        "how do I get my resolts",
        "is there a leaflet on getting test results?",
        "I havent slept alot since tusday and im tierd, what can I do",
        "dont no how much paracetamol to give my child",
        "theres a problem, how do I see a docter",
    ],
)
def test_misspelt_and_everyday_words_make_no_noise(clinic, message):
    reply = clinic.ask(message)
    assert all(correction.sure for correction in reply.corrections)
    assert not any("never mentions" in notice for notice in reply.notices)
    assert reply.answers[0].caution is None
    cautions = " ".join(a.caution or "" for a in clinic.ask(message, threshold=0, top=10).answers)
    assert not any(word in cautions for word in ("resolts", "leaflet", "alot", "tierd", "docter", "opposite"))


def test_an_owner_adds_brands_and_local_names(tmp_path, askwell):
    library = index(tmp_path, LOOK_ALIKES | {"ward": ("Where is Maple Ward?", "It is on the second floor.")})
    questions = {"What are the side effects of Zorbex?": "mood", "Where is the sunflower suite?": "ward"}
    assert [library.ask(question).status == "answered" for question in questions] == [False, False]
    table = tmp_path / "names.csv"
    table.write_text("name,synonyms\nfluoxetine,Zorbex | Zorbex XR\nMaple Ward,Sunflower Suite\n")
    assert askwell("index", tmp_path / "faq.csv", "--synonyms", table, "--library", library.path).status == 0
    library.index(tmp_path / "faq.csv")  # which keeps them
    assert [sure_ids(library.ask(question)) for question in questions] == [["mood"], ["ward"]]
    assert 'Read "Zorbex" as "fluoxetine".' in library.ask("Zorbex side effects").notices
    assert library.check("Zorbex can cause nausea.").verdict == "supported"

    table.write_text("name,synonyms\nfluoxetine,\n")
    refused = askwell("index", tmp_path / "faq.csv", "--synonyms", table, "--library", library.path)
    assert (refused.status, "row 2" in refused.err) == (1, True)
    assert library.ask("Where is the sunflower suite?").status == "answered"
    table.write_text("name,synonyms\n")
    library.index(tmp_path / "faq.csv", synonyms=table)
    assert library.ask("Where is the sunflower suite?").status != "answered"


@pytest.mark.parametrize("piece", ["9", "9 ", "1,", ".5 mg ", "not ", "type 2 ", "aged 5 ", "warfarin or "])
def test_the_longest_message_of_any_piece_gets_a_reply(look_alikes, piece):
    message = "Can I take lorazepam " + piece * (19_000 // len(piece))
    assert look_alikes.ask(message, threshold=0).answers
