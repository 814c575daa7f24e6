import numpy as np
import pytest

from askwell.embeddings.random import RandomEmbedding
from askwell.embeddings.specs import load_embedding
from askwell.errors import InputError
from askwell.files import cache_folder
from askwell.probing import grid
from askwell.probing.cells import run_cell
from askwell.probing.grid import probe
from askwell.probing.plugin import SentEvalBatcher
from askwell.probing.tasks import ProbeExample, ProbeTask
from tests.probing.made_up import Lookup, numbered_task

FACTS = np.random.default_rng(0).normal(size=(300, 3))
TASK = numbered_task((FACTS[:, 0] + FACTS[:, 1] > 0).astype(int))
NAMED = {"a": Lookup(FACTS[:, :1]), "b": Lookup(FACTS[:, 1:2]), "c": Lookup(FACTS[:, 2:])}


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def fitted(monkeypatch):
    """The cells that were really run."""
    cells = []
    monkeypatch.setattr(grid, "run_cell", lambda cell: cells.append(cell) or run_cell(cell))
    return cells


def test_a_combination_is_compared_with_parts_that_were_not_asked_for():
    report = probe([TASK], ["a+b"], named=NAMED, folds=3)
    (both,), (a, b), (comparison,) = report.results, report.other_results, report.comparisons
    assert (both.embedding, a.embedding, b.embedding) == ("a+b", "a", "b")
    assert both.accuracy > 0.97 and max(a.accuracy, b.accuracy) < 0.82
    assert (comparison.verdict, comparison.clear) == ("strong_gain", True)
    assert comparison.deltas[1].delta == pytest.approx(both.accuracy - b.accuracy)
    assert report.recommendation.embedding == "a+b"


def test_an_interrupted_grid_goes_on_where_it_stopped(fitted):
    def interrupt(step, done, total):
        if step.endswith("fitting") and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        probe([TASK], ["a+b", "c"], named=NAMED, folds=3, progress=interrupt)
    assert len(fitted) == 2
    resumed = probe([TASK], ["a+b", "c"], named=NAMED, folds=3)
    assert len(fitted) == 4
    next(cache_folder("probes").iterdir()).write_text("{")
    assert probe([TASK], ["a+b", "c"], named=NAMED, folds=3).results == resumed.results
    assert len(fitted) == 5


def test_a_stored_cell_is_not_reused_for_anything_else(fitted):
    small = numbered_task([0, 1] * 15, ["train"] * 20 + ["test"] * 10)
    probe([small], ["a"], named=NAMED, folds=2)
    probe([small], ["a"], named={"a": NAMED["b"]}, folds=2)
    probe([small], ["a"], named=NAMED, folds=3)
    probe([small], ["a"], named=NAMED, folds=2, classifier="adam")
    probe([numbered_task([1, 0] * 15, ["train"] * 20 + ["test"] * 10)], ["a"], named=NAMED, folds=2)
    assert len(fitted) == 5


def test_workers_give_the_results_of_one_process(monkeypatch, tmp_path):
    alone = probe([TASK], ["a+b"], named=NAMED, folds=3)
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path / "another"))
    shared = probe([TASK], ["a+b"], named=NAMED, folds=3, workers=2)
    assert (shared.results, shared.comparisons) == (alone.results, alone.comparisons)


@pytest.mark.parametrize("spec", ["random:4+random:2@weight=3", "average:random:4+random:2@weight=3"])
def test_combinations_have_the_vectors_that_their_spec_gives_elsewhere(fitted, spec):
    report = probe([TASK], [spec], folds=2)
    expected = load_embedding(spec).encode([example.texts[0] for example in TASK.examples])
    np.testing.assert_allclose(fitted[-1].features, expected, rtol=1e-6)
    assert report.summaries[-1].dimension == expected.shape[1]


def test_a_part_encodes_a_task_once_however_often_it_is_combined(monkeypatch):
    encode, sizes = RandomEmbedding.encode, []
    monkeypatch.setattr(
        RandomEmbedding, "encode", lambda self, texts: sizes.append(len(texts)) or encode(self, texts)
    )
    probe([TASK], ["random:2+a", "random:2+b", "random:2"], named=NAMED, folds=2)
    assert sizes.count(300) == 1


def test_the_search_finds_the_pair_that_knows_the_answer():
    report = probe([TASK], ["a", "b", "c"], named=NAMED, folds=3, search=2)
    assert [result.embedding for result in report.results] == ["a", "b", "c"]
    assert [result.embedding for result in report.other_results] == ["a+b", "a+c", "b+c"]
    assert (report.search[0].embedding, report.search[0].accuracy) == (
        "a+b",
        report.other_results[0].accuracy,
    )


def test_the_search_and_the_recommendation_never_look_at_test_scores():
    labels = np.arange(90) % 2
    splits = np.repeat(["train", "dev", "test"], 30)
    signs = 2.0 * labels[:, None] - 1
    named = {
        "good on dev": Lookup(np.where(splits[:, None] == "test", -signs, signs)),
        "good on test": Lookup(np.where(splits[:, None] == "dev", -2 * signs, 2 * signs)),
    }
    report = probe([numbered_task(labels, list(splits))], named, named=named, search=2)
    assert [result.accuracy for result in report.results] == [0, 1]
    assert (report.search[0].embedding, report.search[0].accuracy) == ("good on dev", 0)
    assert report.recommendation.embedding == "good on dev"
    assert report.recommendation.text.startswith("No embedding")


def test_an_npy_holds_first_texts_and_then_second_texts(tmp_path, fitted):
    pairs = ProbeTask(
        "pairs", tuple(ProbeExample(("same", "same"), str(row % 2), "train", str(row)) for row in range(8))
    )
    np.save(tmp_path / "rows.npy", np.arange(16.0)[:, None])
    report = probe([pairs], [tmp_path / "rows.npy"], folds=2)
    assert fitted[0].features.tolist() == [[8, row * (row + 8)] for row in range(8)]
    assert report.summaries[0].texts_per_second is None
    with pytest.raises(InputError, match="16 rows for 300 texts"):
        probe([TASK], [tmp_path / "rows.npy"], folds=2)


def test_prepare_runs_once_a_task_and_leaves_state_for_the_batcher():
    prepared = []

    def prepare(params, samples):
        prepared.append((params.current_task, len(samples), params.absent))
        params.facts = FACTS * params["scale"]

    plugin = SentEvalBatcher(
        lambda params, batch: params.facts[[int(w) for (w,) in batch]], prepare, {"scale": 2}
    )
    assert probe([TASK], ["p", "p+c"], named=NAMED | {"p": plugin}, folds=3).results[0].accuracy > 0.95
    assert prepared == [("numbers", 300, None)]


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (lambda batch: np.ones((len(batch) + 1, 2)), "returned the shape"),
        (lambda batch: np.ones(len(batch)), "returned the shape"),
        (lambda batch: None, "returned the shape"),
        (lambda batch: [[1] * row for row in range(len(batch))], "no matrix of numbers"),
        (
            lambda batch: np.full((len(batch), 2), np.nan),
            "NaN, infinity or values over a million for 300 texts",
        ),
    ],
)
def test_a_plugin_that_returns_no_vectors_is_stopped(vectors, message):
    with pytest.raises(InputError, match=message):
        probe([TASK], ["p"], named={"p": SentEvalBatcher(lambda params, batch: vectors(batch))})


def test_zero_vectors_are_counted():
    report = probe([TASK], ["z"], named={"z": Lookup(FACTS * (np.arange(300) >= 7)[:, None])}, folds=2)
    assert report.notices == ["numbers, z: texts given a zero vector: 7."]


@pytest.mark.parametrize(
    ("tasks", "embeddings", "options", "message"),
    [
        ([TASK], "random", {}, "come in lists"),
        ([], ["random"], {}, "nothing to probe"),
        ([TASK, numbered_task([0, 1])], ["random"], {}, "Two tasks are called 'numbers'"),
        ([TASK], ["random"], {"search": 2}, "two parts or more"),
        ([TASK], ["random"], {"classifier": "svm"}, "no classifier 'svm'"),
    ],
)
def test_bad_requests(tasks, embeddings, options, message):
    with pytest.raises(InputError, match=message):
        probe(tasks, embeddings, **options)
