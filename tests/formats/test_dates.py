import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askwell.formats.dates import settle_dates, stated_dates
from askwell.records import Entry
from tests.formats.made_documents import read


def settle(*rows):
    items = list(settle_dates([Entry(str(n), "", "", metadata=row) for n, row in enumerate(rows)], "faq.csv"))
    return [item.metadata for item in items[: len(rows)]], items[len(rows) :]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.dates(datetime.date(2000, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT09:30:00Z", "%A, %d %B %Y", "%b %d, %Y", "%d-%b-%y"]),
)
def test_any_plain_spelling_gives_the_date(day, spelling):
    assert settle({"review_by": day.strftime(spelling)}) == ([{"review_by": day.isoformat()}], [])


@pytest.mark.parametrize(
    ("name", "value", "key", "expected"),
    [
        ("Next Review Date", "1st of August 2028", "review_by", "2028-08-01"),
        ("Review due (UK)", "25.03.2028", "review_by", "2028-03-25"),
        ("review.due", "02/2028", "review_by", "2028-02-29"),
        ("lastReviewed", "Sept 2025", "reviewed", "2025-09-01"),
        ("Date reviewed", "3/3/2025", "reviewed", "2025-03-03"),
    ],
)
def test_names_and_spellings(name, value, key, expected):
    assert settle({name: value}) == ([{name: value, key: expected}], [])


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ("01/02/2028", "is ambiguous"),
        *((value, "cannot be read") for value in ("soon", "2028-02-30", "25/03/28", "46000")),
    ],
)
def test_a_doubtful_date_is_named_and_not_guessed(value, problem):
    (metadata,), (skipped,) = settle({"review_by": value})
    assert metadata == {"review_by as written": value}
    assert value in skipped.where
    assert problem in skipped.reason


def test_a_files_other_dates_show_its_order_unless_they_disagree():
    rows = [{"review_by": value} for value in ("01/02/2028", "25/03/2028", "03/25/2028")]
    assert settle(*rows[:2])[0][0] == {"review_by": "2028-02-01"}
    assert settle(rows[0], rows[2])[0][0] == {"review_by": "2028-01-02"}
    assert "review_by" not in settle(*rows)[0][0]


def test_a_reviewers_name_and_a_patients_appointment_are_no_review_dates():
    assert settle({"Reviewed by": "Pharmacy", "reviewed": "Yes"}) == (
        [{"Reviewed by": "Pharmacy", "reviewed as written": "Yes"}],
        [],
    )
    assert stated_dates("Your next review date: 3 May 2028.\nMedia last reviewed: 1 May 2020") == {}
    assert stated_dates("Version 2. Last reviewed May 2025 | Review due: 2028-05-01") == {
        "reviewed": "May 2025",
        "review_by": "2028-05-01",
    }


def test_dates_come_from_a_workbook_front_matter_and_text(save):
    sheet = {"FAQ": [["Question", "Answer", "Review by"], ["Open?", "At 8.", datetime.date(2028, 2, 1)]]}
    for path in (
        save("a.xlsx", sheet),
        save("a.md", "---\nreview date: 1 Feb 2028\n---\nRest.\n\nReview date: 1 May 2020"),
        save("a.txt", "Rest.\n\n**Next review:** 1 February 2028."),
    ):
        (entry,), skipped = read(path)
        assert (entry.metadata["review_by"], skipped) == ("2028-02-01", [])
