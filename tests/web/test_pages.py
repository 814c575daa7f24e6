"""Both pages, end to end in Chromium."""

import csv
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from askwell.answering.replies import Answer, Correction, Reply
from askwell.review.decisions import decide, list_decisions
from askwell.review.editors import add_editor
from askwell.review.feedback import take_feedback
from askwell.review.log import read_records
from askwell.review.privacy import set_privacy
from askwell.storage.journal import journal_path, mark_retuned, open_journal
from askwell.text.passages import Passage

RASH = "my son has had a rash since starting amoxicilin, should we stop?"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
ANSWER = Answer("flu", "What is flu?", "A virus.", "Clinic", None, 0.9, True, "flu?", Passage(0, 8), None, {})


def ask(page, question):
    page.get_by_label("What would you like to know?").fill(question)
    page.keyboard.press("Control+Enter")
    reply = page.get_by_role("region", name="Reply")
    expect(reply).to_be_focused()
    return reply


def press(place, name):
    place.get_by_role("button", name=name, exact=True).first.click()


def signed_in(page, library):
    page.get_by_label("Your token").fill(add_editor(library.path, "first editor"))
    press(page, "Sign in")
    return page


@pytest.fixture
def shown(serve, visit, tiny, monkeypatch):
    """`shown(*answers)` gives the page's rendering of a reply that the test dictates."""

    def show(*answers, **more):
        monkeypatch.setattr(tiny, "ask", lambda message, **_: Reply(message, "answered", answers, **more))
        return ask(visit(serve(tiny, mode="answers", name=MARKUP, contact=f'">{MARKUP}')), MARKUP)

    return show


def test_asking_and_rating_by_keyboard(serve, visit, sample):
    page = visit(serve(sample, mode="answers"))
    expect(page.get_by_text("Your question is not saved")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type(RASH)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    answer = page.get_by_role("article").first
    expect(answer.get_by_role("heading", level=3)).to_contain_text("rash after starting amoxicillin")
    expect(answer.locator("mark").first).to_be_visible()
    expect(answer).to_contain_text("Source: Larkfield Clinic")
    expect(answer).to_contain_text("1 May 2028")
    expect(page.locator(".spelling")).to_have_text("We read “amoxicilin” as amoxicillin.")
    page.keyboard.press("Tab")
    expect(answer.get_by_role("link", name="Read the original")).to_be_focused()
    for key in ("Tab", "Tab", "Enter", *"vague", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(answer).to_contain_text("Thank you.")
    (record,) = read_records(sample.path, 10)
    assert (record.question, record.helpful, record.comment) == (RASH, False, "vague")
    assert "rash" not in page.url


def test_an_uncalibrated_library_only_suggests(serve, visit, sample):
    reply = ask(visit(serve(sample)), "When is the clinic open?")
    expect(reply.get_by_role("heading")).to_contain_text("your question?")
    expect(reply.get_by_text("closed on Sundays")).to_be_hidden()
    reply.get_by_text("When is the clinic open?").click()
    expect(reply.get_by_text("closed on Sundays")).to_be_visible()
    press(reply, "Yes")
    expect(reply).to_contain_text("Thank you.")
    assert [(r.entry_id, r.helpful) for r in read_records(sample.path, 10)] == [("opening-hours", True)]


def test_no_answer_urgency_and_a_long_message(serve, visit, sample):
    page = visit(serve(sample, no_answer_text="Ask a nurse.", contact="Write to help@example.org."))
    set_privacy(sample.path, recording=True, retention_days=7)
    reply = ask(page, "Who won the football league in 1987?")
    expect(reply).to_contain_text("We have no answer to thatAsk a nurse.")
    expect(reply.get_by_role("link")).to_have_attribute("href", "mailto:help@example.org")
    assert read_records(sample.path, 1)[0].question is None, "the page as loaded had promised not to save it"
    page.reload()
    expect(page.get_by_text("We save every question for 7 days")).to_be_visible()
    expect(ask(page, "I want to kill myself").locator("> *").first).to_contain_text("Get help now")
    expect(ask(page, "flu " * 6000).get_by_role("alert")).to_contain_text("too long")


def test_markup_and_script_links_stay_text(shown):
    hostile = replace(
        ANSWER, title=MARKUP, text=MARKUP, source=MARKUP, url="javascript:alert(3)", caution=MARKUP
    )
    reply = shown(hostile, notices=(MARKUP,), corrections=(Correction(MARKUP, MARKUP, False),))
    assert reply.inner_text().count(MARKUP) == 7
    expect(reply.locator("img, script, a")).to_have_count(0)
    assert (
        reply.page.locator("header, footer")
        .evaluate_all("all => all.map(e => e.innerText)")[1]
        .endswith(MARKUP)
    )
    assert reply.page.title().endswith(MARKUP)


def test_the_mark_counts_code_points_and_a_long_answer_unfolds(shown):
    before, passage = "😷 Masks help. " * 200, "Rest at home."
    text = f"{before}{passage}{' Drink water.' * 100} Never give aspirin."
    span = Passage(len(before), len(before) + len(passage))
    reply = shown(replace(ANSWER, text=text, passage=span, metadata={"review_by": "2001-02-03"}))
    assert reply.locator("mark").all_text_contents() == [passage]
    expect(reply).to_contain_text("due for review on 3 February 2001")
    expect(reply).not_to_contain_text("aspirin")
    press(reply, "Read the whole answer")
    assert reply.locator("blockquote").text_content() == text


def test_answers_come_in_the_order_asked_with_their_page(shown):
    first = replace(ANSWER, id="cold", title="A cold", question="<img", metadata={"page": "3"})
    reply = shown(replace(ANSWER, question="<script>"), first)
    expect(reply.get_by_role("heading", level=3)).to_have_text(["A cold", "What is flu?"])
    expect(reply.get_by_role("article").first).to_contain_text("Page 3")


def test_a_stale_threshold_shows_on_the_desk_and_not_to_askers(serve, visit, tiny):
    with open_journal(tiny.path, write=True) as journal:
        journal.execute("INSERT INTO thresholds (fingerprint, weights_id, threshold) VALUES ('old', 0, 0.5)")
        mark_retuned(journal)
    client = serve(tiny)
    expect(ask(visit(client), "What is flu?")).not_to_contain_text("alibrat")
    expect(signed_in(visit(client, "/desk"), tiny).locator("#notices code")).to_have_text("askwell calibrate")


def test_the_page_gives_urgent_help_without_its_files(serve, visit, tiny):
    client = serve(tiny)
    tiny.path.unlink()
    journal_path(tiny.path).write_text("damaged " * 100)
    expect(ask(visit(client), "I want to kill myself")).to_contain_text("Get help now")


def test_the_page_asks_for_a_key_that_it_lacks(serve, visit, tiny):
    page = visit(serve(tiny, api_key="sesame"))
    expect(ask(page, "flu")).to_contain_text("enter the access key")
    page.get_by_label("access key").fill("sesame")
    expect(ask(page, "flu").get_by_role("heading").first).to_be_visible()


def test_a_draft_is_checked_sentence_by_sentence(serve, visit, sample):
    page = visit(serve(sample))
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    sentences = [
        "It is closed on Sundays and public holidays 🏥.",
        "Penguins live in Antarctica.",
        "Any questions?",
    ]
    page.get_by_label("Does a draft agree").fill(" ".join(["There is no charge for cancelling.", *sentences]))
    press(page, "Check")
    expect(page.get_by_role("heading", name="Checked 3 sentences")).to_be_visible()
    items = page.get_by_role("listitem")
    expect(items.nth(0)).to_contain_text("Agrees with our information")
    expect(items.nth(2)).to_contain_text("Penguins live in Antarctica.We could not confirm this")
    expect(items.nth(3)).to_have_text("Any questions? (not checked: question)")


def test_an_editor_links_exports_and_undoes(serve, visit, sample):
    client, question = serve(sample), f"=SUM(1) where do I leave the motor {MARKUP}"
    for asked in (question, question, "Who won the football league?"):
        take_feedback(sample.path, helpful=False, question=asked, comment=MARKUP)

    def first_answer():
        reply = client.post("/api/ask", json={"question": question}).json()
        return reply["answers"][0]["id"] if reply["status"] == "answered" else None

    page = visit(client, "/desk")
    page.get_by_label("Your token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("not known")
    signed_in(page, sample)

    frequent, rare = page.get_by_role("article").nth(0), page.get_by_role("article").nth(1)
    expect(frequent).to_contain_text(f"{question}Asked 2 times")
    frequent.get_by_role("searchbox").fill("How do I make a complaint?")
    page.keyboard.press("Enter")
    press(frequent, "Link: How do I make a complaint?")
    expect(frequent).to_contain_text("Linked to How do I make a complaint?")
    assert first_answer() == "complaints"
    press(rare, "We have no answer to this")
    press(rare, "Undo")
    expect(rare).to_contain_text("Which entry answers it?")
    assert [(d.question, d.editor) for d in list_decisions(sample.path)] == [(question, "first editor")]

    page.get_by_role("tab", name="Decisions").click()
    with page.expect_download() as download:
        press(page, "Export as training pairs")
    with download.value.path().open(encoding="utf-8-sig", newline="") as sheet:
        cells = [cell for row in csv.reader(sheet) for cell in row]
    assert f"'{question}" in cells and question not in cells
    press(page, f"Undo: {question}")
    expect(page.get_by_text("Undone: ")).to_be_visible()
    assert first_answer() != "complaints"

    page.get_by_role("tab", name="Trends").click()
    expect(page.get_by_text("0 of 3 ratings said it helped")).to_be_visible()
    press(page, "Sign out")
    expect(page.get_by_label("Your token")).to_be_visible()


def test_an_editor_decides_on_part_of_a_group_and_in_their_own_words(serve, visit, tiny):
    for question in ("what is flu", "what is flu", "what is a flu"):
        take_feedback(tiny.path, helpful=False, question=question, entry_id="cold")
    cards = signed_in(visit(serve(tiny), "/desk"), tiny).get_by_role("article")
    expect(cards).to_contain_text("What is a cold?Did not help 3")
    cards.get_by_label("what is a flu").uncheck()
    press(cards, "Link: What is flu?")
    expect(cards.nth(1).get_by_role("heading", level=2)).to_have_text("what is a flu")
    cards.nth(1).get_by_text("Use a wording of your own").click()
    cards.nth(1).get_by_role("textbox").fill("flu, in short")
    press(cards.nth(1), "Link: What is flu?")
    expect(cards.nth(1)).to_contain_text("Linked to What is flu?flu, in short")
    assert [decision.question for decision in list_decisions(tiny.path)] == ["flu, in short", "what is flu"]


def test_an_editor_reads_a_changed_entry_and_links_it_again(serve, visit, tiny):
    decide(tiny.path, ["grippe"], "flu", "ann")
    with open_journal(tiny.path, write=True) as journal:
        journal.execute("UPDATE decisions SET content_hash = 'of an older text'")
    page = signed_in(visit(serve(tiny), "/desk"), tiny)
    page.get_by_role("tab", name="Decisions").click()
    row = page.get_by_role("listitem")
    row.get_by_text("Read the entry as it is now").click()
    expect(row.get_by_text("A virus.")).to_be_visible()
    press(row, "Link again: grippe")
    expect(row).to_contain_text("first editor")
    assert [decision.state for decision in list_decisions(tiny.path)] == ["ok"]
    press(row, "Undo: grippe")
    expect(row).to_contain_text("This earlier decision applies again")
