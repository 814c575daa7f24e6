from hypothesis import given
from hypothesis import strategies as st

from askwell.claims import checking
from askwell.claims.drafts import read_draft, split_draft

DRAFT = """---
source: Clinic
---
# Hepatitis B

How do you catch it?

**Hepatitis B** is a [liver infection](liver.html). It spreads through blood. It is wise to get tested.

Prevention

Never share:

- needles
- razors

1. Take 2.5 mg b.i.d. with food

Thanks!
"""


def test_a_draft_splits_into_claims_that_stand_alone():
    assert [(part.claim, part.skipped) for part in split_draft(DRAFT)] == [
        ("Hepatitis B", "heading"),
        ("How do you catch it?", "question"),
        ("Hepatitis B is a liver infection.", None),
        ("Hepatitis B spreads through blood.", None),
        ("It is wise to get tested.", None),
        ("Prevention", "heading"),
        ("Never share:", "opens a list"),
        ("Never share: needles", None),
        ("Never share: razors", None),
        ("Take 2.5 mg b.i.d. with food", None),
        ("Thanks!", "no statement"),
    ]


def test_spans_hold_the_sentences_as_written():
    written = [DRAFT[part.start : part.end] for part in split_draft(DRAFT)]
    assert (written[3], written[7]) == ("It spreads through blood.", "needles")


def test_a_heading_stands_in_for_a_pronoun():
    assert split_draft("# Ramipril\nIt can cause a cough.")[1].claim == "Ramipril: It can cause a cough."


def test_lines_without_full_stops_are_claims():
    parts = split_draft("Antibiotics cure colds\nTake two tablets\nGarlic kills viruses\nHoney helps")
    assert [part.skipped for part in parts] == [None] * 4


def test_more_than_is_not_a_quotation_mark():
    parts = split_draft(">4 g a day is safe.\n\n> Rest helps colds.")
    assert [part.claim for part in parts] == [">4 g a day is safe.", "Rest helps colds."]


def test_a_claim_skips_only_marked_headings(monkeypatch):
    checked = []
    monkeypatch.setattr(checking, "read_evidence", lambda claim, *_: checked.append(claim) or [])
    checking.check_claim("# Pain\nStop taking insulin\nParacetamol relieves pain.", None, None)
    assert checked == ["Stop taking insulin", "Paracetamol relieves pain."]


def test_a_claim_that_is_too_long_is_told_the_limit():
    assert checking.check_claim("a" * 5001, None, None).notices == (
        "The claim has 5,001 characters, and the limit is 5,000. Check it as a draft.",
    )


def test_a_web_page_is_read_without_its_markup(tmp_path):
    page = tmp_path / "draft.html"
    page.write_text("<h1>Colds</h1><p>Colds are caused by <b>viruses</b>.</p><script>var a = 1;</script>")
    assert [part.claim for part in split_draft(read_draft(page)) if not part.skipped] == [
        "Colds are caused by viruses."
    ]


@given(st.text("ab It.?:#*-1\n\r é", max_size=60))
def test_spans_are_in_order_and_lose_no_letter(draft):
    parts = split_draft(draft)
    ends = [place for part in parts for place in (part.start, part.end)]
    assert ends == sorted(ends)
    assert sum(draft.count("a", part.start, part.end) for part in parts) == draft.count("a")
