"""The look-ups of a large library against the exact ones of a small library."""

import numpy as np
import pytest

from askwell import Library
from askwell.embeddings.protocol import unit_length
from askwell.runtime.scanning import CompactScan
from askwell.storage import search, store
from askwell.storage.search import Index, Search


@pytest.mark.parametrize("width", [7, 384])
def test_a_compact_scan_is_close_even_at_the_largest_products(width):
    random = np.random.default_rng(0).normal(size=(101, width))
    vectors = unit_length(np.vstack([np.ones(width), -np.ones(width), np.zeros(width), random]).astype("f4"))
    scan = CompactScan(str(width), lambda: np.array_split(vectors, 12))
    for query in vectors[:10]:
        np.testing.assert_allclose(scan.products(query), vectors @ query, atol=0.1 / width**0.5)


def test_the_newest_compact_scans_are_kept_and_a_cache_that_fails_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path))
    vectors = np.eye(3, dtype=np.float32)
    for key in "abcdef":
        CompactScan(key, lambda: [vectors])
    assert len(list((tmp_path / "scans").iterdir())) == 4
    assert CompactScan("f", pytest.fail).products(vectors[1]) == pytest.approx([0, 1, 0])
    (tmp_path / "file").touch()
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path / "file"))
    assert CompactScan("f", lambda: [vectors]).products(vectors[1]) == pytest.approx([0, 1, 0])


def test_a_large_library_scores_only_entries_with_a_rare_term(tmp_path, tiny_bert, tiny_judge, monkeypatch):
    texts = ["gout pain", "gout", *(f"pain {number}" for number in range(8)), *["other"] * 20]
    (tmp_path / "faq.csv").write_text(
        "question,answer\n" + "".join(f"Q{n}?,{t}\n" for n, t in enumerate(texts))
    )
    Library(tmp_path / "a.askwell", encoder=tiny_bert, judge=tiny_judge).index(tmp_path / "faq.csv")
    with store.open_store(tmp_path / "a.askwell") as opened:
        small, query = Search(opened, Index(opened)), next(opened.vectors())[5]
        monkeypatch.setattr(search, "_LARGE_LIBRARY", 10)
        monkeypatch.setattr(search, "_MOST_SCORED", 5)
        monkeypatch.setattr(store, "_VECTORS_IN_BLOCK", 7)
        large = Search(opened, Index(opened))
        np.testing.assert_allclose(large.by_vector(query), small.by_vector(query), atol=0.02)
        exact, quick = small.by_words(["pain", "gout"]), large.by_words(["pain", "gout"])
        assert (np.count_nonzero(exact), np.count_nonzero(quick)) == (10, 2)
        np.testing.assert_array_equal(quick[:2], exact[:2])
        np.testing.assert_array_equal(large.by_words(["pain"]), small.by_words(["pain"]))
