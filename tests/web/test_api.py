import json
import sqlite3

import pytest

from askwell.answering.notices import NoticeKind
from askwell.review.decisions import decide
from askwell.review.log import read_records
from askwell.review.privacy import set_privacy
from askwell.storage.journal import journal_path
from askwell.web.ask_routes import REPLY_ID

RASH = "my son has had a rash since starting amoxicilin, should we stop?"
JSON = {"Content-Type": "application/json"}


def ask(client, question="What is flu?", **more):
    return client.post("/api/ask", json={"question": question, **more})


def test_asking_and_checking_give_what_the_commands_print(serve, sample, askwell):
    client, library = serve(sample), ("--library", sample.path, "--json")
    reply = ask(client, RASH, top=2, explain=True).json()
    assert reply["answers"][0]["id"] == "amoxicillin-rash-child"
    assert reply == json.loads(askwell("ask", RASH, "--top", 2, "--explain", *library).out)
    claim = "The clinic is closed on Sundays."
    verdict = client.post("/api/check", json={"claim": claim}).json()
    assert verdict["evidence"][0]["id"] == "opening-hours"
    assert verdict == json.loads(askwell("check", claim, *library).out)


def test_feedback_gives_what_its_command_prints(serve, tiny, askwell):
    client = serve(tiny)
    reply_id = ask(client).headers[REPLY_ID]
    receipt = client.post("/api/feedback", json={"reply_id": reply_id, "helpful": True}).json()
    run = askwell("feedback", "--helpful", "--reply", reply_id, "--library", tiny.path, "--json")
    assert receipt == json.loads(run.out)
    receipt = client.post("/api/feedback", json={"question": "flu?", "helpful": False}).json()
    assert receipt == json.loads(
        askwell("feedback", "flu?", "--unhelpful", "--library", tiny.path, "--json").out
    )


def test_the_owners_notices_are_kept_from_askers(client):
    assert NoticeKind.OTHER_MODELS.sentences["owner"] in ask(client).json()["notices"]
    assert NoticeKind.OTHER_MODELS.sentences["owner"] not in ask(client, for_asker=True).json()["notices"]


def test_a_page_can_ask_for_notices_without_the_changed_words(serve, sample):
    client, question = serve(sample), "I have chest pain. Can I take amoxicilin with tinnitus?"
    urgent, changed, *rest = ask(client, question).json()["notices"]
    assert "amoxicillin" in changed and rest
    assert ask(client, question, changed_words=False).json()["notices"] == [urgent, *rest]


def test_askers_read_nothing_of_a_library_or_its_entries(serve, sample):
    client = serve(sample)
    decide(sample.path, ["Can I park?"], None, "ann")

    def notices(question, **more):
        return ask(client, question, for_asker=True, **more).json()["notices"]

    assert notices("Can I park?") == notices("When is the clinic open?", threshold=1) == []
    [gap] = notices("What is the dose of methotrexate?")
    assert gap.startswith("Our information") and "methotrexate" in gap
    *_, foreign = notices("¿Cuál es la dosis de mi medicina para el dolor?")
    assert "language of our information" in foreign
    assert notices("I want to kill myself")[0] == ask(client, "I want to kill myself").json()["notices"][0]


def test_a_question_is_stored_only_with_feedback_or_recording(serve, tiny):
    client = serve(tiny)

    def stored():
        return {record.question for record in read_records(tiny.path, 10)} - {None}

    reply_id = ask(client, "first").headers[REPLY_ID]
    assert stored() == set()
    receipt = client.post("/api/feedback", json={"reply_id": reply_id, "helpful": False, "question": "first"})
    assert receipt.json() == {
        "reply_id": reply_id,
        "helpful": False,
        "question_stored": True,
        "kept_days": 90,
    }
    set_privacy(tiny.path, recording=True)
    ask(client, "second")
    ask(client, "third", private=True)
    assert stored() == {"first", "second"}


def test_overdue_entries_can_be_withheld(serve, tiny, client):
    def offered(client):
        return {answer["id"] for answer in ask(client, threshold=0).json()["answers"]}

    def quoted(client):
        return {
            piece["id"]
            for piece in client.post("/api/check", json={"claim": "A sniffle."}).json()["evidence"]
        }

    strict = serve(tiny, withhold_overdue=True)
    assert (offered(client), offered(strict)) == ({"flu", "cold"}, {"flu"})
    assert quoted(client) - quoted(strict) == {"cold"}


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/ask", b'{"question": "secret', 400, "not valid JSON"),
        ("/api/ask", b'{"question": "secret \xff"}', 400, "UTF-8"),
        ("/api/ask", b"[" * 100_000, 400, "nested too deeply"),
        ("/api/ask", b"", 422, "JSON object"),
        ("/api/ask", b'{"question": "secret \\ud800"}', 422, "question: "),
        ("/api/ask", b'{"question": "secret", "\\ud800": 1}', 422, "name is not valid Unicode"),
        ("/api/ask", b'{"question": "secret", "threshold": NaN}', 422, "threshold: "),
        ("/api/ask", ["secret"], 422, "JSON object"),
        ("/api/ask", {"message": "secret"}, 422, "question: Field required"),
        ("/api/ask", {"question": ["secret"]}, 422, "question: Input should be a valid string"),
        ("/api/ask", {"question": " \n"}, 422, "empty"),
        ("/api/ask", {"question": "secret " * 3000}, 422, "at most 20000 characters"),
        ("/api/ask", {"question": "secret " * 150_000}, 413, "1,000,000 bytes"),
        ("/api/ask", {"question": "secret", "top": True}, 422, "top: "),
        ("/api/ask", {"question": "secret", "top": 10**30}, 422, "top: "),
        ("/api/ask", {"question": "secret", "treshold": 0}, 422, "treshold: "),
        ("/api/check", {"claim": "A secret is kept. " * 21}, 422, "20 sentences"),
        ("/api/feedback", {"comment": "secret", "helpful": True}, 422, "about nothing"),
        ("/api/feedback", {"reply_id": "secret", "helpful": "yes"}, 422, "helpful: "),
        ("/api/feedback", {"reply_id": "secret", "helpful": True}, 422, "No reply has that id"),
        ("/v1/rerank", {"query": "secret", "documents": ["a"] * 257}, 422, "at most 256"),
        ("/v2/rerank", {"query": "secret", "documents": [{"title": "a"}]}, 422, "documents.0: "),
        ("/v2/rerank", {"query": "secret", "documents": "a"}, 422, "documents: "),
        ("/v1/embeddings", {"input": [[101, 102]]}, 422, "token ids"),
        ("/v1/embeddings", {"input": []}, 422, "at least 1"),
        ("/v1/embeddings", {"input": "secret", "dimensions": 3}, 422, "dimensions: "),
        ("/api/nothing", {"question": "secret"}, 404, "/openapi.json"),
        ("/health", {"question": "secret"}, 405, "Method Not Allowed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(client, caplog, path, body, status, cause):
    response = client.post(path, content=body if isinstance(body, bytes) else json.dumps(body), headers=JSON)
    assert response.status_code == status
    assert cause in response.json()["error"]["message"]
    assert "secret" not in response.text + caplog.text


def test_a_body_without_a_length_is_limited_too(client):
    assert client.post("/api/ask", content=iter([b" " * 600_000] * 2), headers=JSON).status_code == 413


def test_a_form_is_not_taken_for_json(client):
    assert client.post("/api/ask", data={"question": "flu"}).status_code == 415


@pytest.mark.parametrize("question", ["\0", "?", '" OR 1 --', "<b>😷</b>", "a" * 20_000], ids=range(5))
def test_odd_questions_come_back_as_they_were(client, question):
    assert ask(client, question).json()["question"] == question


def test_a_crash_keeps_the_question_out_of_the_log(serve, tiny, monkeypatch, caplog, capfd):
    def crash(message, *rest):
        raise KeyError(message)

    monkeypatch.setattr("askwell.library.answer_message", crash)
    client = serve(tiny)
    plain, urgent = ask(client, "a secret"), ask(client, "a secret: I want to kill myself")
    assert (plain.status_code, urgent.json()["urgent"]) == (500, True)
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text + plain.text + urgent.json()["error"] + capfd.readouterr().err


def test_a_lost_library_is_the_owners_business(serve, tiny, caplog):
    client = serve(tiny)
    assert client.get("/health").json()["status"] == "ok"
    tiny.path.unlink()
    response = ask(client)
    assert (response.status_code, client.get("/health").json()["status"]) == (503, "no_library")
    assert str(tiny.path) in caplog.text
    assert str(tiny.path) not in response.text


def test_answers_go_on_when_nothing_can_be_recorded(serve, tiny):
    client = serve(tiny)
    ask(client)
    with sqlite3.connect(f"{tiny.path}.review") as journal:
        journal.execute("DROP TABLE counts")
    journal.close()
    response = ask(client)
    assert (response.status_code, REPLY_ID in response.headers) == (200, False)


def test_feedback_that_cannot_be_stored_is_the_owners_business(serve, tiny, tmp_path, caplog):
    journal_path(tiny.path).symlink_to(tmp_path / "no such folder" / "journal")
    response = serve(tiny).post("/api/feedback", json={"question": "flu?", "helpful": False})
    assert (response.status_code, "cannot be created" in caplog.text) == (503, True)


def test_the_desk_is_found_with_a_final_slash_under_any_prefix(client):
    assert client.get("/desk/").headers["Location"] == "../desk"


def test_the_description_covers_the_routes_and_loads_nothing(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/ask", "/api/check", "/api/feedback", "/v1/embeddings", "/v2/rerank", "/health"} <= set(
        paths
    )
    assert client.get("/docs").status_code == 404
