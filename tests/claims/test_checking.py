import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from askwell import Library
from askwell.errors import InputError

TRUE, FALSE = "Cool a burn under running water for 20 minutes.", "Antibiotics work on viruses."


@pytest.mark.parametrize(
    ("claim", "verdict", "entry"),
    [
        ("Adults can take up to 4,000 mg of paracetamol a day.", "supported", "paracetamol-adult"),
        ("Sharing razors can pass on hepatitis B.", "supported", "hepatitis-b"),
        ("Pollen can set off asthma symptoms.", "supported", "asthma-common-triggers"),
        ("Adults can take up to 8 g of paracetamol a day.", "contradicted", "paracetamol-adult"),
        (FALSE, "contradicted", "antibiotics-colds"),
    ],
)
def test_a_verdict_quotes_the_entry_that_decides_it(clinic, claim, verdict, entry):
    result = clinic.check(claim)
    assert (result.claim, result.verdict, result.evidence[0].id) == (claim, verdict, entry)
    assert 0.5 < result.confidence <= 1


@pytest.mark.parametrize(
    "claim", ["Sharing razors can pass on hepatitis A.", "Vitamin C cures cancer.", "Tigers live in India."]
)
def test_what_the_library_does_not_say_has_not_enough_evidence(clinic, claim):
    result = clinic.check(claim)
    assert result.verdict == "not_enough_evidence"
    assert {piece.stance for piece in result.evidence} <= {"related"}


def test_a_claim_is_as_good_as_its_worst_sentence(clinic):
    result = clinic.check(f"{TRUE} {FALSE}")
    assert result.verdict == "contradicted"
    assert FALSE in result.notices[0]


@pytest.mark.parametrize(
    ("claim", "notice"),
    [
        ("Is a cold a virus?", "question"),
        ("!!", "nothing"),
        ("cold,water," * 60, "Split"),
        (f"{TRUE} " * 200, "draft"),
    ],
)
def test_what_cannot_be_checked_says_why(clinic, claim, notice):
    result = clinic.check(claim)
    assert result.verdict == "not_enough_evidence"
    assert notice in result.notices[0]


def test_an_empty_claim_is_refused(clinic):
    with pytest.raises(InputError, match="empty"):
        clinic.check(" ")


def test_entries_that_disagree_conflict_unless_one_is_skipped(tmp_path):
    (tmp_path / "faq.csv").write_text(
        "id,question,answer,review date\n"
        "new,How do I look after stitches?,Keep the wound dry for 48 hours.,2999-01-01\n"
        "old,Can I shower after surgery?,The wound must stay dry for the first 24 hours.,2001-01-01\n"
    )
    library = Library(tmp_path / "ward.askwell")
    library.index(tmp_path / "faq.csv")
    claim = "Keep the wound dry for two days."
    result = library.check(claim)
    assert result.verdict == "conflicting"
    assert [(piece.id, piece.stance, piece.reason) for piece in result.evidence] == [
        ("old", "contradicts", 'It says "24 hours" where the claim says "2 days".'),
        ("new", "supports", None),
    ]
    assert result.notices == ('"Can I shower after surgery?" is overdue for review.',)
    assert library.check(claim, skip=lambda entry: entry.id == "old").verdict == "supported"


def test_threads_get_the_same_verdict(clinic):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(clinic.check, [TRUE] * 3))) == 1


def test_the_command_prints_the_verdict_and_its_evidence(askwell, clinic):
    shown = askwell("check", TRUE, "--library", clinic.path)
    assert shown.status == 0
    assert shown.out.startswith("Supported")
    assert "Cool the burn under cool running water" in shown.out
    result = json.loads(askwell("check", TRUE, "--library", clinic.path, "--json").out)
    assert list(result) == ["claim", "verdict", "confidence", "evidence", "notices"]
    assert list(result["evidence"][0]) == ["id", "title", "text", "source", "url", "stance", "reason"]


def test_a_batch_gives_a_line_for_each_row(askwell, clinic, tmp_path):
    (batch := tmp_path / "claims.csv").write_text(f"id,claim\na,{TRUE}\nb,\nc,{FALSE}\n")
    lines = askwell("check", "--batch", batch, "--library", clinic.path, "--json").out.splitlines()
    assert [(row["id"], row["verdict"]) for row in map(json.loads, lines)] == [
        ("a", "supported"),
        ("b", "not_enough_evidence"),
        ("c", "contradicted"),
    ]


def test_a_draft_is_checked_sentence_by_sentence(askwell, clinic, tmp_path):
    (draft := tmp_path / "draft.md").write_text(f"# Tips\n\n{TRUE} Why?\n\n{FALSE}\n")
    run = askwell("check", "--file", draft, "--library", clinic.path, "--json")
    assert [
        (row["line"], row["sentence"], row["verdict"]) for row in map(json.loads, run.out.splitlines())
    ] == [
        (3, TRUE, "supported"),
        (5, FALSE, "contradicted"),
    ]
    assert "heading (1), question (1)" in run.err


def test_the_command_wants_exactly_one_input(askwell, clinic, tmp_path):
    assert askwell("check", "--library", clinic.path).status == 2
    assert askwell("check", TRUE, "--file", "draft.md", "--library", clinic.path).status == 2
    assert askwell("check", "--file", tmp_path / "none.md", "--library", clinic.path).status == 1
