import pytest

from askwell.errors import InputError
from askwell.formats.entries import read_entries
from askwell.records import Entry
from tests.formats.made_documents import read

MARKDOWN = """\
---
title: Gout: a guide
url: "https://example.org/gout"
source: Clinic
synonyms: [podagra, "gouty arthritis"]
tags:
  - joints
  - pain
---
Read this first.

## Treatment
### In *adults* {#adults}
- Rest
  - **and** ice

```
# not a heading
```
<!-- check the dose -->

In children
-----------
Ask us.

***
## To do
"""


def sections(path):
    return [(entry.title, entry.text) for entry in read_entries(path)]


def test_markdown_is_split_under_its_headings(save):
    *entries, empty = read_entries(save("gout.md", MARKDOWN))
    assert [(entry.id, entry.title, entry.text) for entry in entries] == [
        ("gout", "Gout: a guide", "Read this first."),
        (
            "gout-treatment-in-adults",
            "Gout: a guide: Treatment: In adults",
            "- Rest\n  - **and** ice\n\n```\n# not a heading\n```",
        ),
        ("gout-in-children", "Gout: a guide: In children", "Ask us."),
    ]
    for entry in entries:
        assert (entry.source, entry.url) == ("Clinic", "https://example.org/gout")
        assert (entry.synonyms, entry.metadata) == (("podagra", "gouty arthritis"), {"tags": "joints, pain"})
    assert empty.reason == "a heading with no text"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Gout\nIntro.\n## Diet\nEat.", [("Gout", "Intro."), ("Gout: Diet", "Eat.")]),
        ("#\xa0Gout\n##\xa0Diet\nEat.", [("Gout: Diet", "Eat.")]),
        ("***\n## Diet\nEat.", [("sore toes: Diet", "Eat.")]),
        ("Draft.\n# Gout\n## Diet\nEat.", [("Gout", "Draft."), ("Gout: Diet", "Eat.")]),
        ('+++\ntitle = "Gout"\n+++\n# Gout\n## Diet\nEat.', [("Gout: Diet", "Eat.")]),
        ("# Diet\nEat.\n# Rest\nSit.", [("sore toes: Diet", "Eat."), ("sore toes: Rest", "Sit.")]),
        ("---\nNote: rest\nwell.\n\n---\nEat.", [("sore toes", "Note: rest\nwell.\n\n---\nEat.")]),
        (
            "# Gout\n**Why?**\nAcid.\n\n**Get help**\n\nNow.",
            [("Gout: Why?", "Acid.\n\n**Get help**\n\nNow.")],
        ),
    ],
)
def test_titles_of_markdown_sections(save, text, expected):
    assert sections(save("sore_toes.md", text)) == expected


def test_plain_text_headings_leave_warnings_and_addresses_in_their_text(save):
    warning = "Rest it.\n\nDo not:\n\nTake aspirin\n\nIt can make gout worse."
    address = "Write to us.\n\nThe Clinic\n1 High Street\nLarkfield"
    text = (
        f"Gout\n\nA kind of arthritis.\n\nTreatment\n\n{warning}\n\n"
        f"Will it come back?\nIt may.\n\nDIET\nDrink water.\n\nContact\n-------\n{address}\n"
    )
    assert sections(save("a.txt", text)) == [
        ("Gout", "A kind of arthritis."),
        ("Gout: Treatment", warning),
        ("Gout: Will it come back?", "It may."),
        ("Gout: DIET", "Drink water."),
        ("Gout: Contact", address),
    ]


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_a_long_text_without_headings_is_split_at_paragraphs_and_loses_nothing(save, gap):
    text = gap.join(f"Paragraph {number} " + "goes on " * 49 + "and ends." for number in range(10))
    entries = list(read_entries(save("notes.txt", text)))
    assert [entry.id for entry in entries] == ["notes-part-1", "notes-part-2", "notes-part-3"]
    assert gap.join(entry.text for entry in entries) == text


def test_a_list_stays_with_the_sentence_that_leads_to_it(save):
    warning = "never take:\n\n- aspirin\n\n- ibuprofen"
    first, _ = read_entries(save("notes.md", "word " * 300 + warning + "\n\n" + "word " * 300))
    assert first.text.endswith(warning)


def test_a_short_text_is_one_entry_and_an_empty_one_is_refused(save):
    assert list(read_entries(save("flu.txt", "Rest.\n"))) == [Entry("flu", "flu", "Rest.", "flu.txt")]
    with pytest.raises(InputError, match="has no text"):
        list(read_entries(save("flu.md", "---\ntitle: Flu\n---\n")))


@pytest.mark.parametrize(
    ("field", "reported"), [("draft: true", 1), ("published: false", 1), ("draft: no", 0)]
)
def test_a_draft_is_indexed_but_not_silently(save, field, reported):
    entries, skipped = read(save("a.md", f"---\n{field}\n---\nRest."))
    assert [entry.text for entry in entries] == ["Rest."]
    assert ["draft" in item.reason for item in skipped] == [True] * reported
