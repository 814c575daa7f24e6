import json

import numpy as np
import pytest
from openpyxl import Workbook

from askwell.datasets.wikisection import read_wikisection, write_wikisection
from askwell.embeddings.specs import load_embedding
from askwell.errors import InputError
from askwell.formats.tables import read_table
from askwell.sections.building import build_sections
from askwell.sections.steps import SPLITS
from tests.sections.made_up import HEADING_VECTORS, article, documents, write_heading_vectors

REVIEW = ["1. Etiology", "Signs", "Therapy", "Zzz"]
TRIAL = ["Methods", "Results"]
REVIEWS = {f"PMC{number}" for number in range(0, 40, 4)}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    # The articles' own type for "Signs" disagrees with the reference.
    types = {"Therapy": "treatment", "Signs": "cause", "Methods": "methods"}
    for number in range(40):
        (folder / f"{number}.nxml").write_text(article(number, TRIAL if number % 4 else REVIEW, types))
    (folder / "broken.nxml").write_text("<article><body>")
    (folder / "copy.nxml").write_text(article(1, TRIAL))
    return folder


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    write_wikisection(folder / "reference.json", documents(5))
    vectors = write_heading_vectors(folder / "vectors.txt")
    return {"reference": [folder / "reference.json"], "embedding": vectors, "workers": 1}


def written(folder):
    return {one.id: one for split in SPLITS for one in read_wikisection(folder / f"{split}.json")}


def test_labels_come_from_the_nearest_heading_or_are_other(corpus, options, tmp_path):
    result = build_sections([corpus], tmp_path / "set", sample=3, **options)
    articles = written(tmp_path / "set")
    assert [section.label for section in articles["PMC0"].sections] == [
        "cause",
        "symptom",
        "treatment",
        "other",
    ]
    assert [section.label for section in articles["PMC1"].sections] == ["other", "other"]
    assert len(articles) == 40
    assert result.splits == {"train": 28, "dev": 4, "test": 8}
    assert result.unknown_headings == 10
    assert result.other_share == pytest.approx(70 / 100)
    assert (result.transfer_accuracy.value, result.transfer_checked) == (0.5, 20)
    assert result.skipped == {"unreadable": 1, "a second copy": 1}
    assert "broken.nxml" in (tmp_path / "set" / "skipped.log").read_text()
    assert len({row["article"] for row in read_table(tmp_path / "set" / "check.csv").rows}) == 3
    nearest = {row["heading"]: row["nearest"] for row in read_table(tmp_path / "set" / "headings.csv").rows}
    assert nearest["therapy"] == "treatment"


def test_a_subheading_decides_where_its_parent_is_near_nothing(options, tmp_path):
    inner = "<sec><title>Therapy</title><p>Inner.</p></sec></sec>"
    (tmp_path / "a.xml").write_text(article(1, ["Results", "Signs"]).replace("</sec>", inner))
    build_sections([tmp_path / "a.xml"], tmp_path / "set", **options)
    labels = [section.label for section in written(tmp_path / "set")["PMC1"].sections]
    assert labels == ["other", "treatment", "symptom", "symptom"]


@pytest.mark.parametrize(("shared", "other_share"), [(3, 0.7), (10, 1.0)], ids=["still of use", "noise"])
def test_vectors_that_point_one_way_do_not_let_all_through(corpus, options, tmp_path, shared, other_share):
    rows = (f"{word} {shared} {' '.join(map(str, row))}\n" for word, row in HEADING_VECTORS.items())
    (tmp_path / "alike.txt").write_text("".join(rows))
    alike = options | {"embedding": tmp_path / "alike.txt"}
    assert build_sections([corpus], tmp_path / "safe", **alike).other_share == pytest.approx(other_share)
    assert build_sections(
        [corpus], tmp_path / "fixed", min_similarity=0.8, **alike
    ).other_share == pytest.approx(0.1)


def test_distant_supervision_keeps_the_articles_like_the_reference(corpus, options, tmp_path):
    build_sections([corpus], tmp_path / "set", top=10, **options)
    assert written(tmp_path / "set").keys() == REVIEWS


def test_the_users_labels_overrule_it(corpus, options, tmp_path):
    (tmp_path / "labels.csv").write_text("id,like\nPMC0,no\nPMC2,yes\nPMC3,\nPMC999,no\n")
    result = build_sections([corpus], tmp_path / "set", top=10, labels=tmp_path / "labels.csv", **options)
    assert REVIEWS.isdisjoint(written(tmp_path / "set"))
    assert result.skipped["labelled, but not in the corpus"] == 1


def test_an_unread_sheet_of_labels_is_reported(corpus, options, tmp_path):
    workbook = Workbook()
    for row in (["id", "like"], ["PMC0", "no"], ["PMC2", "yes"]):
        workbook.active.append(row)
    workbook.create_sheet("More").append(["paper", "verdict"])
    workbook.save(tmp_path / "labels.xlsx")
    result = build_sections([corpus], tmp_path / "set", labels=tmp_path / "labels.xlsx", **options)
    assert result.skipped["a sheet with other columns"] == 1
    assert "sheet 'More'" in (tmp_path / "set" / "skipped.log").read_text()


@pytest.mark.parametrize("cluster", [None, "local"], ids=["processes", "Dask"])
def test_workers_give_the_same_data_set(corpus, options, tmp_path, cluster):
    build_sections([corpus], tmp_path / "one", **options)
    build_sections(
        [corpus], tmp_path / "two", **options | {"workers": 1 if cluster else 2, "cluster": cluster}
    )
    for name in ("train.json", "dev.json", "test.json", "check.csv"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()


def test_the_command_trains_word_vectors_on_the_corpus(corpus, options, tmp_path, askwell):
    reference = options["reference"][0]
    run = askwell(
        "sections", "build", corpus, "--reference", reference, "--workers", 1, "--out", tmp_path / "set"
    )
    assert "wrote 28 train, 4 dev, 8 test" in run.out
    assert "broken.nxml is not well-formed" in run.err
    assert load_embedding(tmp_path / "set" / "words").encode(["etiology"]).any()


def test_without_a_reference_sections_keep_their_labels(corpus, tmp_path, askwell):
    run = askwell(
        "sections",
        "build",
        corpus,
        "--drop-label",
        "cause",
        "--workers",
        1,
        "--out",
        tmp_path / "set",
        "--json",
    )
    assert json.loads(run.out)["labels"] == {"methods": 30, "treatment": 10}


def test_an_article_of_the_reference_is_not_scored_against_itself(corpus, options, tmp_path):
    result = build_sections([corpus], tmp_path / "set", **options | {"reference": [corpus / "0.nxml"]})
    assert "PMC0" not in written(tmp_path / "set")
    assert result.skipped["in the reference"] == 1


def test_bad_input_leaves_nothing_behind(corpus, options, tmp_path):
    (tmp_path / "plain.txt").write_text("No label here.")
    (tmp_path / "labels.csv").write_text("id,like\nPMC0,yes\n")
    np.save(tmp_path / "stored.npy", np.ones((3, 2)))
    for paths, changes, message in [
        ([corpus], {"embedding": tmp_path / "stored.npy"}, "by position"),
        ([corpus], {"reference": [], "embedding": None, "min_similarity": 0.5}, "Add --reference"),
        ([corpus], {"reference": [], "embedding": None, "top": 3}, "Add --reference"),
        ([corpus], {"reference": [tmp_path / "plain.txt"]}, "No section of the reference has a label"),
        ([corpus], {"labels": tmp_path / "labels.csv"}, "Label some of each"),
        ([corpus], {"dev_share": 0.8}, "nothing to train on"),
        ([corpus], {"drop_labels": ["typo"]}, "No label is 'typo'"),
        ([corpus / "broken.nxml"], {}, "not well-formed"),
        ([tmp_path / "plain.txt"], {"reference": [], "embedding": None}, "No labelled section"),
        ([tmp_path], {}, "inside the corpus"),
    ]:
        with pytest.raises(InputError, match=message):
            build_sections(paths, tmp_path / "set", **options | changes)
    assert {path.name for path in tmp_path.iterdir()} == {"plain.txt", "labels.csv", "stored.npy"}
