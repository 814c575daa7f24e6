import json
import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from askwell import Library
from askwell.answering import fingerprints
from askwell.answering.notices import in_words
from askwell.answering.weights import BUILT_IN_WEIGHTS
from askwell.errors import InputError
from askwell.review import bounds, scoring
from askwell.review.calibration import calibrate, count_answers, is_calibrated
from askwell.review.decisions import decide
from askwell.review.learning import learn, roll_back
from askwell.review.scoring import Scored, present_tuning, score_questions


@pytest.mark.parametrize(("right", "answered"), [(0, 5), (1, 1), (29, 29), (180, 200), (9500, 10_000)])
def test_the_statistics_match_scipy(right, answered):
    exact = stats.binomtest(right, answered, 0.9, alternative="greater")
    assert bounds.chance_of_at_least(right, answered, 0.9) == pytest.approx(exact.pvalue)
    assert bounds.lower_bound(right, answered, 0.95) == pytest.approx(exact.proportion_ci().low, abs=1e-6)


def test_the_chosen_threshold_keeps_its_promise():
    """With confidences that are uniform and true, the precision above t is (1 + t) / 2."""
    random, chosen = np.random.default_rng(0), []
    for _ in range(200):
        sure = random.random(400)
        counts = count_answers(list(zip(sure.tolist(), (random.random(400) < sure).tolist(), strict=True)))
        chosen.append(min(bounds.proven_thresholds(counts, 0.8, 0.9), default=1))
    assert np.mean(np.array(chosen) < 0.6) <= 0.1
    assert np.mean(np.array(chosen) < 1) > 0.8  # and not by refusing to choose


def test_the_questions_needed_suffice_and_are_not_promised_in_vain():
    flawless = [(0.99, True)] * 10
    needed = bounds.questions_needed(count_answers(flawless), 10, 0.9, 0.95)
    assert needed == bounds.fewest_answers(0.9, 0.95) == 44
    assert bounds.proven_thresholds(count_answers(flawless[:1] * needed), 0.9, 0.95)
    assert bounds.questions_needed(count_answers([*flawless, *[(0.99, False)] * 2]), 12, 0.9, 0.95) is None


@pytest.fixture
def judged(site, monkeypatch):
    """A sheet of numbered questions, of which the judge is always sure. It is right for `share` of them."""
    [scored] = score_questions(site.library, ["Where can I park?"], BUILT_IN_WEIGHTS)
    ids, best = [candidate.id for candidate in scored.candidates], scored.candidates[0]

    def score(library, questions, weights, progress):
        sure = weights.confidence(best.signals)
        firsts = [ids[int(question.split()[1]) % len(ids)] for question in questions]
        return [Scored(id, sure, (replace(best, id=id),)) for id in firsts]

    monkeypatch.setattr("askwell.review.calibration.score_questions", score)
    monkeypatch.setattr("askwell.review.learning.score_questions", score)
    return lambda count, share: site.questions(
        *((f"question {n}", ids[n % len(ids)] if n < share * count else "none") for n in range(count))
    )


def test_a_proven_threshold_is_stored_plotted_and_used(site, judged, askwell):
    sheet = judged(200, 0.98)
    assert askwell("calibrate", sheet, "--dry-run").status == 0
    assert not is_calibrated(site.library)
    result = json.loads(askwell("calibrate", sheet, "--json").out)
    assert (result["supported"], result["precision"], result["unanswerable"]) == (True, 0.98, 4)
    assert site.library.ask("parking", explain=True).explanation.threshold == result["threshold"]
    assert f"Threshold {result['threshold']:.2f}" in "".join(
        ElementTree.parse(result["plot"]).getroot().itertext()
    )
    askwell("calibrate", "--reset")
    assert not is_calibrated(site.library)


def test_too_few_questions_are_said_to_be_too_few(site, judged, askwell):
    run = askwell("calibrate", judged(20, 1))
    assert run.status == 1
    assert "cannot prove 90%" in run.out and "About 24 more" in run.out and "--precision 0.79" in run.out
    assert "add some with the entry 'none'" in run.err
    hopeless = askwell("calibrate", judged(20, 0.5)).out
    assert "Nor would more" in hopeless and "--precision" not in hopeless
    assert not is_calibrated(site.library)


@pytest.mark.parametrize("precision", [0, 1, 90, math.nan])
def test_a_precision_is_a_share(site, precision):
    with pytest.raises(InputError, match="such as 0"):
        calibrate(site.library, precision=precision)


def test_what_belongs_to_other_models_is_ignored_with_a_notice(site, judged, monkeypatch):
    assert learn(site.library, judged(150, 0.5)).adopted
    assert calibrate(site.library, judged(150, 1), precision=0.2).stored
    monkeypatch.setattr(fingerprints, "_SIGNALS", "an upgrade")
    tuning = present_tuning(site.library)
    assert (tuning.threshold, tuning.weights, len(tuning.notices)) == (None, BUILT_IN_WEIGHTS, 2)
    assert set(in_words(tuning.notices)) <= set(site.library.ask("Where can I park?").notices)
    roll_back(site.library)
    assert not present_tuning(site.library).notices


def test_a_threshold_lapses_with_the_rules_or_a_word_table_and_learnt_weights_stay(site, judged, monkeypatch):
    def state(library):
        tuning = present_tuning(library)
        asks_again = "askwell calibrate" in " ".join(in_words(tuning.notices))
        return tuning.threshold is not None, asks_again, tuning.weights != BUILT_IN_WEIGHTS

    assert learn(site.library, judged(150, 0.5)).adopted
    assert calibrate(site.library, judged(150, 1), precision=0.2).stored
    assert state(site.library) == (True, False, True)
    table = site.path.with_name("table.csv")
    table.write_text("abbreviation,long form\nCP,car park\n")
    assert state(Library(site.path, abbreviations=table)) == (False, True, True)
    with monkeypatch.context() as patch:
        patch.setattr(fingerprints, "rules_fingerprint", lambda: "an upgrade")
        assert state(site.library) == (False, True, True)
    table.write_text("name,synonyms\ncar park,multi-storey\n")
    site.library.index(site.sheet, synonyms=table)
    assert state(site.library) == (False, True, True)


def test_learning_is_adopted_once_and_rolls_back_with_its_threshold(site, judged, askwell):
    threshold = calibrate(site.library, judged(100, 1)).threshold
    sheet = judged(150, 0.5)
    assert not learn(site.library, sheet, store=False).adopted
    result = json.loads(askwell("learn", sheet, "--json").out)
    assert result["adopted"] and result["after"]["error"] < result["before"]["error"]
    assert site.library.ask("Where can I park?").answers[0].confidence < 0.7
    assert not is_calibrated(site.library)
    assert "in use already" in askwell("learn", sheet).out
    assert calibrate(site.library, sheet, precision=0.2).questions == result["reserved"]
    assert json.loads(askwell("learn", "--rollback", "--json").out) == {
        "built_in": True,
        "threshold": threshold,
    }
    assert present_tuning(site.library).weights == BUILT_IN_WEIGHTS
    assert "nothing to roll back" in askwell("learn", "--rollback").err


def test_weights_that_are_no_better_are_not_adopted(site, judged):
    sure = site.library.ask("Where can I park?").answers[0].confidence
    assert not learn(site.library, judged(150, sure)).adopted
    assert not learn(site.library, judged(150, 1)).adopted, "a gain that is sure, but tiny"
    assert present_tuning(site.library).weights == BUILT_IN_WEIGHTS
    with pytest.raises(InputError, match="needs 30"):
        learn(site.library, judged(30, 0.5))


def test_links_do_not_leak_into_scores(site):
    question = "Somewhere to leave the motor?"
    decide(site.path, [question], "flu", "ann")
    assert site.given(question) == "flu"
    assert all(point.right == 0 for point in calibrate(site.library).curve)
    assert score_questions(site.library, [question], BUILT_IN_WEIGHTS)[0].first != "flu"


def test_finished_scores_survive_an_interruption_but_not_a_new_revision(site, monkeypatch):
    asked, questions = [], [f"zzyzx {number}" for number in range(5)]
    ask = scoring.untuned_reply

    def interrupted(library, question, weights):
        asked.append(question)
        if len(asked) == 4:
            raise KeyboardInterrupt
        return ask(library, question, weights)

    monkeypatch.setattr(scoring, "untuned_reply", interrupted)
    monkeypatch.setattr(scoring, "_SAVE_EVERY", 2)
    with pytest.raises(KeyboardInterrupt):
        score_questions(site.library, questions, BUILT_IN_WEIGHTS)
    score_questions(site.library, questions, BUILT_IN_WEIGHTS)
    assert asked[4:] == questions[2:]
    assert all(b"zzyzx" not in path.read_bytes() for path in site.path.parent.iterdir())
    site.reindex(parking=None)
    assert len(score_questions(site.library, questions[:1], BUILT_IN_WEIGHTS)[0].candidates) == 3
