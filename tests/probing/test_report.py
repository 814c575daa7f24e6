from dataclasses import astuple

import numpy as np
import pytest

from askwell.metrics.intervals import Interval, mean_interval
from askwell.probing.cells import Outcome
from askwell.probing.recommending import recommend
from askwell.probing.report import Summary
from askwell.probing.scoring import TaskRun, build_report, verdict
from askwell.probing.splits import plan_task
from tests.probing.made_up import numbered_task

RECIPES = {"a": ["a"], "b": ["b"], "a+b": ["a", "b"]}


def task_run(name, correct, dev=None):
    """A run of two outer folds in which each embedding is right on the given test rows."""
    plan = plan_task(numbered_task(np.arange(len(correct["a"])) % 2), 2)
    gold = plan.labels[plan.test]
    outcomes = {
        key: Outcome(dev[key] if dev else [0.5, 0.5], [1, 1], np.where(right, gold, 1 - gold).tolist())
        for key, right in correct.items()
    }
    return TaskRun(name, plan, outcomes, {"a": 3, "b": 4, "a+b": 7}, {"a": 0.01, "b": 0.04}, [])


def report_of(*runs, search=False):
    return build_report(runs, RECIPES, list(RECIPES), classifier="logistic", folds=2, search=search)


def test_verdicts_give_the_papers_row_for_elmo_with_the_wikipedia_topic_model():
    # Schneider et al. (2020): the rows of Table 5, and their counts in Table 4.
    elmo = [73.68, 79.54, 90.00, 85.01, 47.19, 83.39, 80.66, 94.56, 92.40, 43.09, 30.85]
    topic = [67.71, 67.30, 84.30, 65.68, 34.80, 80.34, 77.56, 97.84, 69.60, 29.82, 29.27]
    both = [73.86, 79.48, 92.58, 85.34, 49.59, 87.23, 86.25, 99.17, 88.60, 45.05, 32.11]
    found = [verdict(lead / 100) for lead in both - np.maximum(elmo, topic)]
    kinds = ("strong_gain", "minor_gain", "minor_loss", "strong_loss")
    assert [found.count(kind) for kind in kinds] == [7, 2, 1, 1]
    assert [verdict(0.91 - 0.90), verdict(0)] == ["minor_gain", "minor_loss"]


def test_intervals_are_paired_and_the_mean_weighs_tasks_alike():
    rows = np.arange(1000)
    large = task_run("large", {"a": rows < 600, "b": rows < 500, "a+b": rows < 608})
    small = task_run("small", {"a": rows[:100] < 50, "b": rows[:100] < 90, "a+b": rows[:100] < 80})
    report = report_of(large, small)
    assert astuple(report.results[0].interval) == pytest.approx(astuple(mean_interval(rows < 600)), abs=0.006)
    paired = mean_interval((rows >= 600) & (rows < 608))
    assert astuple(report.comparisons[0].deltas[0].interval) == pytest.approx(astuple(paired), abs=0.002)
    assert [(each.verdict, each.clear) for each in report.comparisons] == [
        ("minor_gain", True),
        ("strong_loss", True),
    ]
    both = report.summaries[2]
    assert both.accuracy == pytest.approx((0.608 + 0.8) / 2)
    assert both.deltas[1].delta == pytest.approx((0.108 - 0.1) / 2)
    assert both.verdicts == {"strong_gain": 0, "minor_gain": 1, "minor_loss": 0, "strong_loss": 1}
    assert (both.dimension, both.texts_per_second) == (7, pytest.approx(20))


def test_each_outer_fold_of_a_search_is_scored_on_its_own_choice():
    first_fold = np.arange(100) < 50
    correct = {"a": ~first_fold, "b": first_fold, "a+b": first_fold | True}
    dev = {"a": [0.9, 0.1], "b": [0.1, 0.9], "a+b": [0.8, 0.8]}
    (choice,) = report_of(task_run("t", correct, dev), search=True).search
    assert (choice.embedding, choice.accuracy) == ("a+b", 0)


def summary(name, dev, dimension, speed):
    return Summary(name, [name], 0.8, Interval(0.7, 0.9), dev, dimension, speed, {}, [])


def test_a_tie_on_dev_is_not_called_a_lead():
    advice = recommend([summary("best", 0.9, 100, 100), summary("rival", 0.9, 200, 100)], majority=0.5)
    assert "level with rival" in advice.text


@pytest.mark.parametrize(
    ("rival", "pick"),
    [
        (summary("rival", 0.895, 100, 100), "rival"),
        (summary("rival", 0.895, 900, 1000), "rival"),
        (summary("rival", 0.895, 100, None), "rival"),
        (summary("rival", 0.895, 900, 150), "best"),
        (summary("rival", 0.895, 100, 10), "best"),
        (summary("rival", 0.880, 10, 9000), "best"),
    ],
    ids=["smaller", "much faster", "speed unknown", "hardly faster", "much slower", "over a point behind"],
)
def test_a_point_of_accuracy_is_traded_for_speed_and_then_for_size(rival, pick):
    advice = recommend([summary("best", 0.9, 500, 100), rival], majority=0.5)
    assert (advice.embedding, advice.most_accurate) == (pick, "best")
    assert advice.text.startswith(f"Use {pick} (")
