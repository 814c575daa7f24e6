import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from askwell import Pair, TrainingSettings, load_pair_model, predict_pairs, train_pair_model
from askwell.errors import InputError, ModelError
from askwell.pairs.loading import BUILT_IN_FOLDER
from askwell.pairs.models import texts_of
from askwell.pairs.predictions import batches
from askwell.training.pool import train_pair_pool
from tests.made_pairs import INFERENCE, made_pairs, write_pairs

GOUT = {
    "treatment": "Gout (Treatment): Attacks are treated with naproxen. Allopurinol lowers uric acid.",
    "causes": "Gout (Causes): Gout comes from too much uric acid, which forms crystals in a joint.",
    "another disease": "Asthma (Treatment): Asthma is treated with inhalers that open the airways.",
}
DISEASES = "gout asthma eczema anemia migraine shingles measles scurvy rickets malaria tetanus mumps".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def qa():
    return load_pair_model("qa", precision="int8")


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("How is gout treated?", GOUT["treatment"], GOUT["another disease"]),
        ("How is gout treated?", GOUT["treatment"], GOUT["causes"]),
        ("hi, my dad has gout in his toe. why do people get it? thanks", GOUT["causes"], GOUT["treatment"]),
        ("is there a cure for astma", GOUT["another disease"], GOUT["treatment"]),
        (
            "What are the symptoms of hypothyroidism?",
            "Hypothyroidism (Symptoms): Tiredness, weight gain and feeling cold.",
            "Hyperparathyroidism (Symptoms): Tiredness, thirst and bone pain.",
        ),
        (
            "What causes type 1 diabetes?",
            "Type 1 diabetes (Causes): The immune system destroys the cells that make insulin.",
            "Type 2 diabetes (Causes): It is caused by insulin resistance, often with excess weight.",
        ),
        (
            "what are the side effects of metformin",
            "Metformin can cause nausea and diarrhoea.",
            "Methotrexate can cause nausea and mouth ulcers.",
        ),
        (
            "How do I book a flu vaccination?",
            "To book a flu vaccination, call reception or use the online form.",
            "The car park has twenty spaces and is free for patients.",
        ),
    ],
)
def test_the_built_in_model_tells_right_from_wrong(qa, question, right, wrong):
    assert qa.predict([(question, right), (question, wrong)]).argmax(axis=1).tolist() == [1, 0]


def test_a_pairs_score_does_not_depend_on_its_neighbours(qa):
    pairs = [("How is gout treated?", answer) for answer in GOUT.values()]
    alone = [qa.run([pair]).scores[0] for pair in pairs]
    np.testing.assert_allclose(qa.run(pairs[::-1]).scores[::-1], alone, atol=1e-5)


def test_comparing_reads_the_other_answers_but_not_their_order(qa):
    comparing = load_pair_model("qa", precision="int8", context="answers")
    pairs = [("How is gout treated?", answer) for answer in GOUT.values()]
    scores = comparing.run(pairs).scores
    np.testing.assert_allclose(comparing.run(pairs[::-1]).scores[::-1], scores, atol=1e-5)
    assert not np.allclose(scores, qa.run(pairs).scores, atol=0.01)
    np.testing.assert_allclose(comparing.predict(pairs[2:]), qa.predict(pairs[2:]))


def test_odd_texts(qa):
    odd = ["", "?", "thanks", "\ud800 \x00", "痛风", "gout " * 3000]
    probabilities = qa.predict([*((text, GOUT["causes"]) for text in odd), *(("Is it flu?", t) for t in odd)])
    assert np.isfinite(probabilities).all()
    assert (np.delete(probabilities[:, 1], 5) < 0.5).all()
    assert qa.predict([]).shape == (0, 2)


def test_an_answer_deep_in_a_long_page_counts(qa):
    page = "Gout: " + "Gout is a kind of arthritis that many people get. " * 200
    question = "Can I drink beer if I have gout?"
    found, absent = qa.run(
        [(question, page + "Do not drink beer: it brings on attacks."), (question, page)]
    ).scores
    assert found > absent


def test_a_questions_answers_stay_in_one_batch():
    pairs = [Pair(f"question {row % 7}", "answer") for row in range(700)]
    found = batches(pairs)
    assert len(found) > 1
    assert sorted(row for rows in found for row in rows) == list(range(700))
    assert sum(len({pairs[row].first for row in rows}) for rows in found) == 7


def answers(diseases):
    """Two good answers that only their place tells apart, and one about something else."""
    return [
        Pair(f"How is {disease} treated?", text, id=f"{disease}{rank}", group=disease, score=grade, rank=rank)
        for disease in diseases
        for text, grade, rank in (
            (f"{disease} (Treatment): Rest.", 4, 1),
            ("Parking: It is free.", 1, 3),
            (f"{disease} (Treatment): Rest.", 4, 2),
        )
    ]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    said, out = [], tmp_path_factory.mktemp("signals") / "model"
    settings = TrainingSettings(architecture="signals", context="order", retrain=True)
    result = train_pair_model(answers(DISEASES), out=out, settings=settings, notify=said.append)
    assert result.dev.scores["accuracy"] == 1
    assert not any("sorted" in line for line in said)
    return out


def test_the_order_is_read_only_on_request(trained):
    pairs = answers(["cholera"])
    predictions = predict_pairs(load_pair_model(trained, precision="int8"), pairs)
    assert [(p.label, p.rank) for p in predictions] == [("1", 1), ("0", 3), ("1", 2)]
    assert predictions[0].score > predictions[2].score + 0.01
    blind = load_pair_model(trained, precision="int8", context="answers").run(texts_of(pairs)).scores
    assert blind[0] == pytest.approx(blind[2])


def test_a_file_sorted_by_its_labels_is_pointed_out(askwell, tmp_path):
    pairs = [replace(p, score=None, rank=None, label=str(p.score > 2)) for p in answers(DISEASES)]
    file = write_pairs(tmp_path / "sorted.csv", sorted(pairs, key=lambda pair: pair.label, reverse=True))
    run = askwell("train", file, "--architecture", "signals", "--context", "order", "--out", tmp_path / "m")
    assert "sorted by its labels" in run.err
    assert "Saved the model" in run.out


def test_it_joins_an_ensemble(askwell, trained, tmp_path):
    file = write_pairs(tmp_path / "pairs.csv", answers(["cholera"]))
    assert askwell("ensemble", trained, "qa", "--out", tmp_path / "both").status == 0
    run = askwell("predict", file, "--model", tmp_path / "both", "--precision", "int8", "--json")
    assert [row["label"] for row in json.loads(run.out)["predictions"]] == ["1", "0", "1"]


@pytest.mark.parametrize("content", [None, "{", "[1]", '{"none": {"filter": {}, "ranker": null}}', "renamed"])
def test_damaged_scorers(tmp_path, content):
    file = shutil.copytree(BUILT_IN_FOLDER / "qa", tmp_path / "qa") / "scorers.json"
    if content is None:
        file.unlink()
    else:
        file.write_text(file.read_text().replace("untitled", "gone") if content == "renamed" else content)
    with pytest.raises(ModelError, match=r"scorers\.json"):
        load_pair_model(tmp_path / "qa", precision="int8")


def test_what_does_not_apply_is_refused(tiny_judge, tmp_path):
    signals, out = TrainingSettings(architecture="signals"), tmp_path / "model"
    with pytest.raises(ModelError, match="not trained with --context order"):
        load_pair_model("qa", context="order")
    with pytest.raises(ModelError, match="Drop --context"):
        load_pair_model(tiny_judge, context="answers")
    with pytest.raises(InputError, match="--context needs"):
        TrainingSettings(context="answers")
    with pytest.raises(InputError, match="--epochs does not apply"):
        replace(signals, epochs=3)
    with pytest.raises(InputError, match="needs grades or two labels"):
        train_pair_model(made_pairs(INFERENCE), out=out, settings=signals)
    with pytest.raises(InputError, match="no pool or student"):
        train_pair_pool(made_pairs(), members=2, out=out, settings=signals)
    lone = [replace(pair, first=pair.id, group=None) for pair in answers(DISEASES)]
    with pytest.raises(InputError, match="to compare"):
        train_pair_model(lone, out=out, settings=replace(signals, context="answers"))
