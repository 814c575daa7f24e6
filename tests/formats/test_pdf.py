from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from askwell.errors import InputError
from tests.formats.made_documents import Leaflet, read, sections

ADVICE = "Rest the joint and keep it cool for as long as it hurts, and drink plenty of water. " * 3


def gout():
    pdf = Leaflet(running="Larkfield Clinic. Review date: March 2028")
    pdf.say("Gout", 24).say("Care", 16).say(ADVICE).say("Do not take aspirin", 11, "B").say("- Ice\n- Rest")
    pdf.say("At night", 11, "B").say("Raise the foot and")
    pdf.add_page()
    pdf.say("keep it bare.").say("Diet", 16).say("Eat less red meat.")
    return pdf


def test_headings_come_from_the_type_and_running_lines_are_named(save):
    entries, skipped = read(save("a.pdf", gout().data()))
    assert [(entry.title, entry.text, entry.metadata["page"]) for entry in entries] == [
        ("Gout: Care", f"{ADVICE.strip()}\n\nDo not take aspirin\n\n- Ice\n- Rest", "1"),
        ("Gout: Care: At night", "Raise the foot and keep it bare.", "1"),
        ("Gout: Diet", "Eat less red meat.", "2"),
    ]
    assert entries[0].metadata["review_by"] == "2028-03-31"
    assert [item.reason for item in skipped] == ["a running header or footer"] * 2


def test_headings_come_from_bookmarks_where_the_type_shows_none(save):
    pdf = Leaflet()
    pdf.set_title("Gout")
    for title, level in [("Care", 0), ("At night", 1), ("Diet", 0)]:
        pdf.start_section(title, level)
        pdf.say(title).say(f"About {title.lower()}.")
    assert sections(save("a.pdf", pdf.data())) == [
        ("Gout: Care", "About care."),
        ("Gout: Care: At night", "About at night."),
        ("Gout: Diet", "About diet."),
    ]


@pytest.mark.parametrize(("dose", "reported"), [("5 mg", 0), ("", 1)])
def test_a_table_with_an_empty_cell_is_reported(save, dose, reported):
    pdf = Leaflet().say(ADVICE)
    for row in [("Who", "Morning", "Night"), ("Adult", "10 mg", "20 mg"), ("Child", dose, "2 mg")]:
        for cell in row:
            pdf.cell(50, 5, cell)
        pdf.ln()
    _, skipped = read(save("a.pdf", pdf.data()))
    assert ["uneven rows" in item.reason for item in skipped] == [True] * reported


def test_lines_that_open_each_page_alike_are_not_taken_for_a_header(save):
    pdf = Leaflet()
    for week in (1, 2, 3):
        pdf.say(f"Week {week}", 16).say(f"Take {week} tablets.")
        pdf.add_page()
    assert sections(save("a.pdf", pdf.data())) == [(f"a: Week {n}", f"Take {n} tablets.") for n in (1, 2, 3)]


def test_only_a_hyphen_that_broke_a_word_is_dropped(save):
    text = "Your treat-\nment is 5-\n10 mg of a non-\nsteroidal or beta-\nblocker. Any beta-blocker will do."
    ((_, found),) = sections(save("a.pdf", Leaflet().say(text).data()))
    assert found == "Your treatment is 5-10 mg of a non-steroidal or beta-blocker. Any beta-blocker will do."


def test_tables_and_raised_digits(save):
    pdf = Leaflet().say("Doses:")
    pdf.write_html("<p>Stop below 10<sup>9</sup>/L.</p>")
    with pdf.table([["Who", "Dose"], ["An adult", "5 mg"]], first_row_as_headings=False):
        pass
    ((_, text),) = sections(save("a.pdf", pdf.data()))
    assert text.split("\n\n")[1:] == ["Stop below 10⁹/L.", "Who | Dose\nAn adult | 5 mg"]


def test_each_part_of_a_text_without_headings_has_its_page(save):
    pdf = Leaflet()
    for page in range(3):
        pdf.say(f"Day {'ABC'[page]}. " + ADVICE * 6)
        pdf.add_page()
    entries, _ = read(save("a.pdf", pdf.data()))
    assert [(entry.id, entry.metadata["page"]) for entry in entries] == [
        (f"a-part-{n}", str(n)) for n in (1, 2, 3)
    ]


def test_a_scanned_page_is_named_and_a_scanned_file_refused(save):
    mixed, scanned = Leaflet().say("Rest."), Leaflet()
    mixed.add_page()
    for pdf in (mixed, scanned):
        pdf.image(Image.new("L", (20, 28), 200), 0, 0, 200)
    (entry,), (skipped,) = read(save("a.pdf", mixed.data()))
    assert entry.text == "Rest."
    assert skipped.where.endswith("a.pdf, page 2")
    assert "scanned" in skipped.reason
    with pytest.raises(InputError, match="scanned"):
        read(save("b.pdf", scanned.data()))


def test_a_password_to_open_is_refused_but_one_against_editing_is_no_obstacle(save):
    locked, protected = Leaflet().say("Rest."), Leaflet().say("Rest.")
    locked.set_encryption(owner_password="a", user_password="b")
    protected.set_encryption(owner_password="a")
    assert sections(save("a.pdf", protected.data())) == [("a", "Rest.")]
    with pytest.raises(InputError, match="is encrypted"):
        read(save("b.pdf", locked.data()))
    with pytest.raises(InputError, match="is damaged"):
        read(save("c.pdf", "Not found"))


def test_threads_read_alike(save):
    path = save("a.pdf", gout().data())
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, [path] * 24)) == [read(path)] * 24
