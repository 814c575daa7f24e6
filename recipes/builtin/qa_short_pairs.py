"""Short answers, as in a clinic's leaflets and FAQ, which MedQuAD lacks. All are model-written."""

import random
from collections.abc import Iterator
from pathlib import Path

from askwell.formats.tables import read_table
from askwell.records import Pair

LEAFLETS, FAQ = Path(__file__).with_name("topic_leaflets.md"), Path(__file__).with_name("qa_faq.tsv")
WORDINGS = {
    "how to use": ["How do I take {}?", "I was given {} today, how often and how much should I use"],
    "side effects": ["What are the side effects of {}?", "could {} be making me feel unwell"],
    "precautions": ["Is {} safe for everyone?", "who should not have {}"],
    "getting help": ["When should I call a doctor about {}?", "{} - when is it an emergency"],
    "preparation": ["How do I prepare for {}?", "anything I need to do before my {}"],
    "procedure": ["What happens during {}?", "how is {} done"],
    "recovery": ["What should I expect after {}?", "how long does it take to get over {}"],
    "self-care": ["What can I do at home for {}?", "how do i look after myself with {}"],
    "symptoms": ["How do I know if it is {}?", "signs of {}"],
    "causes": ["Why do people get {}?", "what brings on {}"],
    "treatment": ["How is {} treated?", "what will the doctor give me for {}"],
    "prevention": ["How do I stop {} coming back?", "can {} be prevented"],
}
DISEASES = [
    *(("hepatitis A", "hepatitis B"), ("hepatitis C", "hepatitis E"), ("hemophilia A", "hemophilia B")),
    *(("vitamin D deficiency", "vitamin K deficiency"), ("stage 2 kidney disease", "stage 5 kidney disease")),
    *(("neurofibromatosis type 1", "neurofibromatosis type 2"), ("trisomy 13", "trisomy 18")),
    *(("hypertension", "hypotension"), ("hyperglycemia", "hypoglycemia"), ("hyperthermia", "hypothermia")),
    *(("dysphagia", "dysphasia"), ("hyperkalemia", "hypokalemia"), ("microcephaly", "macrocephaly")),
]
MEDICINES = [
    *(("amoxicillin", "azithromycin"), ("atenolol", "metoprolol"), ("sertraline", "fluoxetine")),
    *(("hydroxyzine", "hydralazine"), ("omeprazole", "metronidazole"), ("lisinopril", "losartan")),
    *(("simvastatin", "sildenafil"), ("clonazepam", "clozapine"), ("ibuprofen", "warfarin")),
    *(("tramadol", "trazodone"), ("amlodipine", "amiodarone"), ("doxycycline", "ciprofloxacin")),
]
# Frames that fit any name. They are there to be told apart, and are not true of each.
ON_DISEASES = [
    ("symptoms", "{} often shows as tiredness, weakness and loss of appetite."),
    ("causes", "{} is brought on by several things, among them other illnesses and some medicines."),
    ("treatment", "most people with {} are treated with tablets, and have regular check-ups."),
]
ON_MEDICINES = [
    ("side effects", "{} may cause headache, dizziness or an upset stomach."),
    ("how to use", "take {} at the same time each day, with a glass of water."),
    ("precautions", "do not take {} if you are pregnant or have liver disease."),
]


def short_pairs() -> list[Pair]:
    return [pair for make in (leaflet_pairs, faq_pairs, namesake_pairs) for pair in make(random.Random(0))]


def leaflet_pairs(dice: random.Random) -> Iterator[Pair]:
    """The part that was asked for, against another part and against the same part of another leaflet."""
    leaflets = {}
    for block in LEAFLETS.read_text(encoding="utf-8").split("\n# ")[1:]:
        title, *lines = block.strip().splitlines()
        leaflets[title] = dict(line.split(": ", 1) for line in lines if ": " in line)
    for title, parts in leaflets.items():
        topics = sorted(parts.keys() & WORDINGS.keys())
        for topic in dice.sample(topics, min(2, len(topics))):
            question, with_title = dice.choice(WORDINGS[topic]).format(title.lower()), dice.random() < 0.5
            other_topic = dice.choice([other for other in parts if other != topic])
            other_title = dice.choice([t for t in leaflets if t != title and topic in leaflets[t]])
            # A bare part that does not name its subject could be right for another too.
            is_named = with_title or other_title.lower() in leaflets[other_title][topic].lower()
            wrong = [(other_title, topic, 1)] if is_named else []
            for name, part, grade in [(title, topic, 4), (title, other_topic, 2), *wrong]:
                heading = f"{name} ({part.capitalize()}): " if with_title else ""
                yield Pair(question, heading + leaflets[name][part], score=grade, origin=f"leaflets, {name}")


def faq_pairs(dice: random.Random) -> Iterator[Pair]:
    """A message in lay words with its answer, one on the same subject and one on another."""
    rows = read_table(FAQ).rows
    for row in rows:
        near = [other for other in rows if other["subject"] == row["subject"] and other is not row]
        far = [other for other in rows if other["subject"] != row["subject"]]
        for with_title in (True, False):
            for entry, grade in ((row, 4), (dice.choice(near), 2), (dice.choice(far), 1)):
                answer = f"{entry['title']}\n" * with_title + entry["answer"]
                yield Pair(row["message"], answer, score=grade, origin=f"FAQ, {entry['title']}")


def namesake_pairs(dice: random.Random) -> Iterator[Pair]:
    """The same answer twice, once under a name that is easily taken for the one asked about."""
    for names, statements in ((DISEASES, ON_DISEASES), (MEDICINES, ON_MEDICINES)):
        for both in names:
            for asked, other in (both, both[::-1]):
                topic, statement = dice.choice(statements)
                question, with_title = dice.choice(WORDINGS[topic]).format(asked), dice.random() < 0.5
                for name, grade in ((asked, 4), (other, 1)):
                    heading = f"{name.capitalize()} ({topic.capitalize()}): " if with_title else ""
                    text = statement.format(name)
                    yield Pair(
                        question, heading + text[0].upper() + text[1:], score=grade, origin="namesakes, "
                    )
