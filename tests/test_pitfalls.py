"""Inputs that trip similar tools, followed from the file or the message to the result.

Those that concern one part alone are tested with that part.
"""

import csv

import numpy as np
import pytest

from askwell import Library
from askwell.pairs.evaluation import evaluate_pairs
from askwell.pairs.loading import load_pair_model
from askwell.records import Pair
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.encoders import CrossEncoder
from tests.tiny_models import build_tiny_model

CITED = f"It is common.{','.join(map(str, range(1, 300)))} "
ENTRIES = {
    "covid": ("Do you test for covid-19?", "Yes. Book a swab at reception."),
    "dose": ("Can I take 2.5 mg of bisoprolol?", "Yes, 2.5 mg of bisoprolol is a usual dose."),
    "sodium": ("NA", "NA is how the laboratory’s “report” writes sodium."),
    "germ": ("Urine infections", f"{CITED * 8}Take trimethoprim b.i.d. if E. coli grows. {CITED * 8}"),
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Indexed from a table as a European Excel saves it."""
    folder = tmp_path_factory.mktemp("pitfalls")
    with (folder / "faq.csv").open("w", encoding="cp1252", newline="") as file:
        rows = [
            ["Clinic FAQ"],
            [],
            ["ID", "Question", "Answer"],
            *([id, *row] for id, row in ENTRIES.items()),
        ]
        csv.writer(file, delimiter=";").writerows(rows)
    library = Library(folder / "faq.askwell")
    library.index(folder / "faq.csv")
    return library


def test_a_spreadsheets_file_gives_its_entries_word_for_word(library):
    answers = library.ask("sodium", top=10, threshold=0).answers
    assert {answer.id: (answer.title, answer.text) for answer in answers} == {
        id: (title, text.strip()) for id, (title, text) in ENTRIES.items()
    }


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('do you test for "covid-19', "covid"),
        ("covid-19 AND test NOT flu*", "covid"),
        ("what's bisoprolol 2.5", "dose"),
        ("title: bisoprolol OR (", "dose"),
    ],
)
def test_search_syntax_in_a_message_still_finds_the_entry(library, message, expected):
    assert library.ask(message, threshold=0).answers[0].id == expected


def test_a_lost_decimal_point_is_another_dose(library):
    assert library.ask("Can I take 2.5 mg of bisoprolol?").status == "answered"
    assert library.ask("Can I take 25 mg of bisoprolol?").status != "answered"


def test_citations_and_dotted_words_do_not_cut_the_passage(library):
    answer = library.ask("trimethoprim for E. coli", threshold=0).answers[0]
    passage = answer.text[answer.passage.start : answer.passage.end]
    assert "Take trimethoprim b.i.d. if E. coli grows." in passage


@pytest.mark.parametrize(
    "labels",
    [["score"], ["entailment", "not_entailment"], ["no", "yes"], ["neutral", "contradiction", "entailment"]],
)
def test_entailment_is_found_among_one_two_or_three_outputs(tmp_path, labels):
    folder, texts = build_tiny_model(tmp_path, labels=labels), [("what is flu", "flu is a fever")]
    odds = np.exp(CrossEncoder(folder).logits(texts)[0])
    place = next(place for place, label in enumerate(labels) if label in ("score", "entailment", "yes"))
    expected = odds[place] / (odds.sum() + (len(labels) == 1))
    assert load_pair_model(folder).probability(texts, "entailment") == pytest.approx([expected], abs=1e-5)


def test_threads_follow_an_affinity_that_is_narrower_than_the_quota(tmp_path, monkeypatch):
    monkeypatch.delenv("ASKWELL_THREADS", raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: {3, 4}, raising=False)
    (tmp_path / "cpu.max").write_text("800000 100000")
    assert usable_cpus(tmp_path) == 2


def test_a_constant_model_scores_no_more_than_the_majority_baseline():
    gold = [Pair(f"question {n}", "answer", "1" if n < 8 else "0", str(n)) for n in range(10)]
    result = evaluate_pairs([Pair("", "", "1", pair.id) for pair in gold], gold)
    assert result.accuracy == result.majority_baseline == 0.8
    assert result.macro_f1 == pytest.approx(4 / 9)


def test_a_question_with_no_accepted_answer_stays_in_the_mean():
    gold = [Pair(q, a, id=q + a, group=q, score=grade) for q in "AB" for a, grade in (("x", 4), ("y", 1))]
    predicted = [Pair("", "", "1" if pair.id == "Ax" else "0", pair.id, pair.group) for pair in gold]
    assert evaluate_pairs(predicted, gold).mrr == 0.5
