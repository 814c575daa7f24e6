import json
from dataclasses import replace

import docx
import numpy as np
import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from askwell import Library
from askwell.embeddings.topic import BUILT_IN_TOPICS, SentenceTopics, TopicEmbedding
from askwell.errors import ModelError
from askwell.formats.entries import read_entries
from askwell.indexing import labelling
from askwell.indexing.labelling import HEADINGS, Labeller
from askwell.records import Entry

SYMPTOMS = (
    "The main symptoms are a sore, swollen eyelid and a small red lump. The eye may water and feel gritty. "
    "Some people notice that the lid is tender, itchy or crusted when they wake, and that light hurts."
)
DIAGNOSIS = (
    "Your doctor diagnoses a stye by examining the eyelid with a light. Tests are seldom needed to confirm "
    "the diagnosis. A swab may be sent to the laboratory, and a biopsy can rule out other kinds of lump."
)
TREATMENT = (
    "Treatment is with an antibiotic ointment, which your doctor may prescribe. A large stye can be treated "
    "by draining it. Painkillers relieve the pain, and antibiotic tablets are used if other treatments fail."
)
PREVENTION = (
    "You can prevent styes by keeping your eyelids clean. To lower your risk, wash your hands and remove "
    "make-up every night. Avoid sharing towels, and replace old mascara, to prevent the infection spreading."
)
HELP = (
    "Call your doctor straight away if your sight changes or the swelling spreads to your cheek. Go to the "
    "emergency department at once if you cannot open the eye."
)
STYE = "\n\n".join([SYMPTOMS, DIAGNOSIS, TREATMENT, PREVENTION, HELP])


class FirstWords:
    """A topic model that is sure of a sentence which opens with a topic's name, and of no other."""

    topics = ("other", "overview", "symptoms", "treatment")

    def read(self, sentences):
        scores = np.array([[1 + 99 * one.lower().startswith(t) for t in self.topics] for one in sentences])
        scores = scores / scores.sum(axis=1, keepdims=True)
        return SentenceTopics(scores, scores, scores)


def about(topic, sentences=8):
    return " ".join([f"{topic.capitalize()} is what this sentence of ten words is about."] * sentences)


def split(*paragraphs, gap="\n\n"):
    whole = Entry("gout", "Gout", gap.join(paragraphs), "Clinic", metadata={"ward": "3"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(labelling, "TopicEmbedding", FirstWords)
        return [part for _, part in Labeller(shortest_text=150).split(whole)]


@pytest.fixture(scope="module")
def labeller():
    return Labeller(shortest_text=150)


def test_the_built_in_model_titles_a_leaflet(tmp_path, labeller):
    (tmp_path / "stye.md").write_text(f"# Styes\n\n{STYE}\n")
    parts = list(read_entries(tmp_path / "stye.md", split=labeller.split))
    assert [(part.id, part.title, part.text) for part in parts] == [
        ("stye-symptoms", "Styes: Symptoms", SYMPTOMS),
        ("stye-diagnosis", "Styes: Diagnosis and tests", DIAGNOSIS),
        ("stye-treatment", "Styes: Treatment", TREATMENT),
        ("stye-prevention", "Styes: Prevention", PREVENTION),
        ("stye-getting-help", "Styes: When to get help", HELP),
    ]


def test_a_question_on_treatment_reaches_that_part(tmp_path):
    (tmp_path / "styes.txt").write_text("\n\n".join([SYMPTOMS, SYMPTOMS, STYE, HELP]))
    (tmp_path / "short.txt").write_text(STYE.replace("stye", "boil"))
    library = Library(tmp_path / "eyes.askwell")
    assert any("styes: symptoms" in notice.lower() for notice in library.index(tmp_path).notices)
    assert library.ask("how is a stye treated?", threshold=0).answers[0].text == TREATMENT
    assert library.index(tmp_path).unchanged == 5 + 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("faq.jsonl", json.dumps({"question": "What is a stye?", "answer": STYE})),
        ("headed.md", f"# Styes\n\n## All about them\n\n{STYE}"),
    ],
    ids=["faq", "headed"],
)
def test_answers_and_text_under_headings_stay_whole(tmp_path, labeller, name, content):
    (tmp_path / name).write_text(content)
    assert [entry.text for entry in read_entries(tmp_path / name, split=labeller.split)] == [STYE]


def test_every_topic_of_the_model_but_one_has_a_heading():
    assert set(TopicEmbedding().topics) == {*HEADINGS, "other"}
    assert sum(file.stat().st_size for file in BUILT_IN_TOPICS.iterdir()) < 2_500_000


def test_parts_keep_what_the_document_had():
    assert split(about("symptoms"), about("treatment"))[1] == Entry(
        "gout-treatment",
        "Gout: Treatment",
        about("treatment"),
        "Clinic",
        metadata={"ward": "3", "topic": "treatment"},
    )


def test_ids_outlast_a_new_opening_and_never_repeat():
    body = about("symptoms"), about("treatment"), about("symptoms")
    ids = ["gout-symptoms", "gout-treatment", "gout-symptoms-part-2"]
    assert [part.id for part in split(*body)] == ids
    assert [part.id for part in split(about("overview"), *body)] == ["gout-overview", *ids]


def test_an_unsure_label_is_left_out():
    mixed = f"{about('symptoms', 3)} {about('nothing', 12)}"
    parts = split(mixed, about("treatment"), about("other"), about("overview"))
    assert [(part.title, part.metadata.get("topic")) for part in parts] == [
        ("Gout", None),
        ("Gout: Treatment", "treatment"),
        ("Gout (part 3)", None),
        ("Gout (part 4)", None),
    ]


@pytest.mark.parametrize(
    "paragraphs",
    [
        (about("symptoms", 5), about("treatment", 5)),
        (about("other"), about("nothing")),
        (about("treatment"), about("treatment")),
        ("Symptoms : la goutte fait très mal au pied. " * 12, "Treatment : le repos soulage la crise. " * 12),
        ("-" * 3 + " ..." * 200,),
    ],
    ids=["short", "no topic", "one topic", "French", "no words"],
)
def test_some_texts_are_left_to_their_reader(paragraphs):
    assert split(*paragraphs) == []


@pytest.mark.parametrize(
    "joined",
    [
        f"{about('symptoms')} Look for these:\n\n{about('treatment', 3)}",
        f"{about('symptoms')} What helps?\n\n{about('treatment', 3)}",
        f"{about('symptoms')}\n\nIf it swells, stop. {about('treatment', 3)}",
        f"{about('symptoms')}\n\n- Rest. {about('treatment', 3)}",
        f"{about('symptoms')}\n```\nCode.\n\n{about('treatment', 3)}\n```",
    ],
    ids=["colon", "question", "warning", "list", "code"],
)
def test_what_belongs_together_is_not_cut(joined):
    assert [part.text for part in split(about("overview"), joined)] == [about("overview"), joined]


def test_one_endless_paragraph_is_cut_between_sentences():
    parts = split(about("symptoms", 15), about("treatment", 15), gap=" ")
    assert [part.text for part in parts] == [about("symptoms", 15), about("treatment", 15)]


def test_a_long_topic_is_cut_by_length_too():
    parts = split(about("symptoms"), *[about("treatment", 13)] * 4)
    assert [part.title for part in parts] == ["Gout: Symptoms", "Gout: Treatment", "Gout: Treatment (part 2)"]


PIECES = [about(topic, 4) for topic in (*FirstWords.topics, "nothing")] + [
    "- é",
    "```",
    "| a |",
    "Why?",
    "1.",
]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", "\n", "\n\n", "\n \n\n  "]))))
def test_no_character_is_lost(pieces):
    text = f"{about('symptoms')}\n\n{about('treatment')}\n\n" + "".join(map("".join, pieces))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(labelling, "TopicEmbedding", FirstWords)
        parts = Labeller(shortest_text=150).split(Entry("gout", "Gout", text))
    assert len({part.id for _, part in parts}) == len(parts) > 1
    assert all(part.text and text.startswith(part.text, offset) for offset, part in parts)
    assert [word for _, part in parts for word in part.text.split()] == text.split()


def test_without_the_encoder_it_says_so_and_tries_once(monkeypatch):
    attempts = []

    def missing():
        attempts.append(1)
        raise ModelError("The encoder could not be downloaded.")

    monkeypatch.setattr(labelling, "TopicEmbedding", missing)
    labeller, whole = Labeller(shortest_text=150), Entry("stye", "Styes", STYE)
    assert labeller.split(replace(whole, text=HELP)) == labeller.notices == attempts == []
    assert labeller.split(whole) == labeller.split(whole) == []
    assert attempts == [1]
    assert labeller.notices == [
        "Texts without headings were cut by length, not by topic. The encoder could not be downloaded."
    ]


def test_segment_uses_the_built_in_model_by_default(tmp_path, askwell):
    (tmp_path / "stye.txt").write_text(STYE)
    run = askwell("sections", "segment", tmp_path / "stye.txt", "--paragraphs", "--json")
    assert "treatment" in [section["label"] for section in json.loads(run.out)["documents"][0]["sections"]]


def write_html(file):
    file.write_text("<title>Styes</title>" + "".join(f"<p>{text}</p>" for text in STYE.split("\n\n")))


def write_docx(file):
    document = docx.Document()
    for text in STYE.split("\n\n"):
        document.add_paragraph(text)
    document.save(file)


def write_pdf(file):
    pdf = FPDF()
    pdf.set_font("Helvetica", size=11)
    for page in ([SYMPTOMS, DIAGNOSIS], [TREATMENT, PREVENTION, HELP]):
        pdf.add_page()
        for text in page:
            pdf.multi_cell(0, 5, text, align="L")
            pdf.ln(6)
    pdf.output(file)


@pytest.mark.parametrize(
    ("name", "write", "page"),
    [("stye.html", write_html, None), ("stye.docx", write_docx, None), ("stye.pdf", write_pdf, "2")],
)
def test_every_kind_of_document_is_split(tmp_path, labeller, name, write, page):
    write(tmp_path / name)
    parts = {part.id: part for part in read_entries(tmp_path / name, split=labeller.split)}
    assert parts["stye-treatment"].text == TREATMENT
    assert parts["stye-treatment"].metadata.get("page") == page
