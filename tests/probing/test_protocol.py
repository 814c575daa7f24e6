import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, StratifiedKFold, cross_val_predict

from askwell.errors import InputError
from askwell.probing.grid import probe
from askwell.probing.splits import plan_task
from askwell.probing.tasks import ProbeExample, ProbeTask
from tests.probing.made_up import Lookup, numbered_task

FOLDS = StratifiedKFold(3, shuffle=True, random_state=1111)


def weak_signal(rows, classes):
    """Sorted by label, as SentEval sorts texts of one length. Small, so that the penalty matters."""
    random = np.random.default_rng(1)
    labels = np.sort(random.choice(classes, rows, p=np.arange(1, classes + 1) / sum(range(classes + 1))))
    features = random.normal(size=(rows, 10)) + 0.5 * random.normal(size=(classes, 10))[labels]
    return (0.08 * features).astype(np.float32), labels


def grid_search(powers, cv, **options):
    model = LogisticRegression(solver="newton-cg", tol=1e-6)
    return GridSearchCV(model, {"C": [2.0**power for power in powers]}, cv=cv, **options)


def run(task, features, **options):
    return probe([task], ["x"], named={"x": Lookup(features)}, folds=3, **options)


def test_nested_folds_agree_with_scikit_learn():
    features, labels = weak_signal(240, 2)
    report = run(numbered_task(labels), features)
    expected = cross_val_predict(grid_search(range(-2, 4), FOLDS), features, labels, cv=FOLDS)
    assert report.results[0].accuracy == pytest.approx((expected == labels).mean())
    assert report.results[0].f1 == pytest.approx(f1_score(labels, expected))
    assert report.tasks[0].majority == pytest.approx(labels.mean())


def test_folds_on_train_agree_with_scikit_learn():
    features, labels = weak_signal(300, 3)
    test = np.arange(300) % 3 == 0
    (result,) = run(numbered_task(labels, ["test" if held else "train" for held in test]), features).results
    oracle = grid_search(range(-1, 6), FOLDS).fit(features[~test], labels[~test])
    assert result.penalties == [oracle.best_params_["C"]]
    assert result.dev_accuracy == pytest.approx(oracle.best_score_)
    assert result.accuracy == pytest.approx(oracle.score(features[test], labels[test]))


def test_a_fixed_split_chooses_on_dev_and_learns_from_train_alone():
    features, labels = weak_signal(300, 3)
    part = np.arange(300) % 3
    (result,) = run(
        numbered_task(labels, [("train", "dev", "test")[each] for each in part]), features
    ).results
    search = grid_search(range(-2, 4), PredefinedSplit(part[part < 2] - 1), refit=False)
    search.fit(features[part < 2], labels[part < 2])
    oracle = search.estimator.set_params(**search.best_params_).fit(features[part == 0], labels[part == 0])
    assert result.dev_accuracy == pytest.approx(search.best_score_)
    assert result.accuracy == pytest.approx(oracle.score(features[part == 2], labels[part == 2]))


def test_adam_is_chosen_from_its_own_grid():
    features, labels = weak_signal(300, 2)
    task = numbered_task(labels, ["train", "dev", "test"] * 100)
    report = run(task, features * 100 + labels[:, None] * 30 - 15, classifier="adam")
    assert report.results[0].penalties[0] in (1e-5, 1e-4, 1e-3, 1e-2)
    assert report.results[0].accuracy > 0.9


def test_pair_features_are_the_distance_and_the_product_without_the_texts_themselves():
    vectors = np.random.default_rng(0).normal(size=(600, 1))
    first, second = vectors[:300, 0], vectors[300:, 0]

    def accuracy(labels):
        pairs = [ProbeExample((str(n), str(300 + n)), str(labels[n]), "train", str(n)) for n in range(300)]
        return run(ProbeTask("pairs", tuple(pairs)), vectors).results[0].accuracy

    assert accuracy(np.abs(first - second) > 1) > 0.95
    assert accuracy(first * second > 0.2) > 0.95
    assert accuracy(first > second) < 0.6


def test_no_group_is_on_both_sides_of_any_fold():
    examples = [ProbeExample((str(row),), "abc"[row % 3], "train", str(row // 5)) for row in range(100)]
    plan = plan_task(ProbeTask("grouped", tuple(examples)), 4)
    assert sorted(plan.test) == list(range(100))
    for fits in plan.rounds:
        assert sorted(np.concatenate([fit.dev for fit in fits])) == sorted(fits[-1].train)
        for fit in fits:
            train, dev, test = (set(rows // 5) for rows in (fit.train, fit.dev, fits[-1].test))
            assert not (train & dev or train & test or dev & test)


def test_a_class_smaller_than_the_folds_is_counted_and_still_scored():
    labels = np.array([0] * 20 + [1] * 19 + [2])
    report = run(numbered_task(labels), np.eye(3)[labels] * 5)
    assert report.results[0].accuracy == pytest.approx(39 / 40)
    assert "fewer training samples than the 3 folds, 1 of 3: '2' (1)" in report.notices[0]


def test_a_fold_that_is_left_with_one_class_predicts_it():
    labels = np.array([0] * 29 + [1])
    assert run(numbered_task(labels), np.eye(2)[labels] * 5).results[0].accuracy == pytest.approx(29 / 30)


def test_a_lone_dev_split_is_scored_and_chooses_nothing():
    plan = plan_task(numbered_task([0, 1] * 6, ["train"] * 8 + ["dev"] * 4), 2)
    assert (plan.protocol, sorted(plan.test)) == ("folds on train", [8, 9, 10, 11])
    assert plan.notices[0].startswith("There is no test split")


def test_a_test_text_that_was_trained_on_is_counted():
    task = numbered_task([0, 1] * 5)
    plan = plan_task(ProbeTask("leaky", (*task.examples, ProbeExample(("0",), "0", "test", "0"))), 2)
    assert plan.notices == ("1 test samples share their text or group with a training sample.",)


@pytest.mark.parametrize(
    ("labels", "folds", "message"),
    [
        ([0, 1] * 3, 10, "only 6 independent training samples"),
        ([0] * 30, 3, "one label or none"),
        ([], 3, "one label or none"),
        (list(range(30)), 3, "30 different labels"),
        ([0, 1] * 9, 1, "--folds 2"),
    ],
)
def test_tasks_that_cannot_be_scored(labels, folds, message):
    with pytest.raises(InputError, match=message):
        plan_task(numbered_task(labels), folds)
