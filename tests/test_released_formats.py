"""What released versions wrote must open whole. See fixtures/README.md."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from askwell import Library, describe_library, load_embedding, load_pair_model
from askwell.runtime.fingerprints import fingerprint
from askwell.storage.store import open_store

RELEASED = Path(__file__).parent / "fixtures" / "format-1"
EXPECTED = json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def library(tmp_path):
    return Library(shutil.copy(RELEASED / "clinic.askwell", tmp_path))


def test_the_fixtures_were_not_rewritten():
    files = sorted((path for path in RELEASED.rglob("*") if path.is_file()), key=Path.as_posix)
    assert fingerprint(files) == "28c5703bac87c09f2efc1c5739700c84"


def test_a_library_opens_whole_and_answers(library):
    with open_store(library.path) as store:
        entries = [asdict(store.entry(old.row)) for old in store.stored()]
    for entry, expected in zip(json.loads(json.dumps(entries)), EXPECTED["entries"], strict=True):
        assert entry.items() >= expected.items()
    assert describe_library(library.path).files == {"/srv/clinic/faq.csv": 4, "/srv/clinic/stitches.md": 2}
    for message, id in [("Is there a car park?", "parking"), ("what is IBS", "ibs")]:
        reply = library.ask(message)
        assert (reply.status, reply.answers[0].id) == ("answered", id)
    assert library.path.read_bytes() == (RELEASED / "clinic.askwell").read_bytes()


def test_a_library_is_indexed_again_without_new_vectors_and_takes_an_edit(library, tmp_path):
    content = shutil.copytree(RELEASED / "content", tmp_path / "content")
    report = library.index(content)
    assert (report.added, report.removed, report.entries, report.embedded) == (0, 0, 6, 0)
    faq = content / "faq.csv"
    faq.write_text(faq.read_text().replace("behind", "beside"))
    assert library.index(content).embedded == 1
    assert "beside the main building" in library.ask("Where can I park?").answers[0].text


def test_search_terms_are_still_those_that_a_library_holds(library):
    with open_store(library.path, write=True) as store:
        for old in store.stored():
            again = store.add(store.entry(old.row), id=f"{old.id} again", file="", digest="")
            assert store.entry_terms(again) == store.entry_terms(old.row)


@pytest.mark.parametrize("kind", EXPECTED["pair_models"])
def test_a_pair_model_predicts_what_it_did(kind):
    found = load_pair_model(RELEASED / "models" / kind).predict(list(map(tuple, EXPECTED["pairs"])))
    np.testing.assert_allclose(found, EXPECTED["pair_models"][kind], atol=1e-4)


@pytest.mark.parametrize("kind", EXPECTED["embeddings"])
def test_an_embedding_encodes_as_it_did(kind):
    found = load_embedding(str(RELEASED / "models" / kind)).encode(EXPECTED["texts"])
    np.testing.assert_allclose(found, EXPECTED["embeddings"][kind], atol=1e-4)
