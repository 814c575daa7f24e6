"""The `serve` command as a process of its own."""

import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx

from askwell.answering.notices import NoticeKind
from askwell.review.log import read_records
from askwell.storage.store import open_store
from askwell.web.ask_routes import REPLY_ID
from askwell.web.server import _greeting
from askwell.web.service import Service
from askwell.web.settings import Settings


@contextmanager
def started(*arguments):
    """The process, a client for it, and what it said at the start."""
    command = [sys.executable, "-m", "askwell", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while "Ctrl-C" not in said and (line := process.stderr.readline()):
                said += line
            address = re.search(r"http://127\.0\.0\.1:\d+", said)
            assert address, said
            with httpx.Client(base_url=address[0], timeout=120, trust_env=False) as client:
                yield process, client, said
        finally:
            process.kill()


def test_a_reindex_shows_under_load_and_feedback_survives_a_kill(tiny, tmp_path):
    (tmp_path / "more.csv").write_text("id,question,answer\nmumps,What is mumps?,A swelling.\n")
    body, indexed = {"question": "What is it?", "threshold": 0}, threading.Event()
    with started("serve", "--library", tiny.path) as (process, client, said):
        assert "only suggestions" in said and NoticeKind.OTHER_MODELS.sentences["owner"] in said

        def keep_asking():
            responses = [client.post("/api/ask", json=body)]
            while not indexed.is_set():
                responses.append(client.post("/api/ask", json=body))
            return responses

        before = client.post("/api/ask", json=body).json()
        with ThreadPoolExecutor(8) as pool:
            askers = [pool.submit(keep_asking) for _ in range(8)]
            try:
                tiny.index(tmp_path / "more.csv")
            finally:
                indexed.set()
        after = client.post("/api/ask", json=body)
        assert {answer["id"] for answer in after.json()["answers"]} == {"flu", "cold", "mumps"}
        assert all(
            response.json() in (before, after.json()) for asker in askers for response in asker.result()
        )

        vote = {"reply_id": after.headers[REPLY_ID], "helpful": False, "question": "kept?"}
        assert client.post("/api/feedback", json=vote).status_code == 200
        process.kill()
        assert process.stderr.read() == ""
    assert [record.question for record in read_records(tiny.path, 10, rated=True)] == ["kept?"]


def test_readers_that_always_overlap_let_a_writer_through(tiny):
    done, turn = threading.Event(), threading.Condition()

    def keep_reading():
        while not done.is_set():
            # Each reader stays until the next has come in, if one can.
            with open_store(tiny.path) as store:
                store.count()
                with turn:
                    turn.notify()
                    turn.wait(0.3)

    write = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 20).executescript('DELETE FROM words')"
    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(keep_reading) for _ in range(2)]
        status = subprocess.call([sys.executable, "-c", write, tiny.path])
        done.set()
    assert (status, [reader.exception() for reader in readers]) == (0, [None, None])


def test_the_demo_serves_its_desk_and_stops_quietly(clinic, tmp_path):
    library = Path(shutil.copy(clinic.path, tmp_path))
    with started("demo", "--serve", "--library", library) as (process, client, said):
        token = re.search(r"Desk token: +(\S+)", said)[1]
        assert (
            client.get("/api/desk/session", headers={"Authorization": f"Bearer {token}"}).status_code == 200
        )
        assert "Larkfield" in client.get("/").text
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_only_an_address_beyond_loopback_gets_a_warning(tiny):
    said = [" ".join(_greeting(Service(tiny, Settings()), host, 8000)) for host in ("::1", "0.0.0.0")]
    assert ["unencrypted" in lines for lines in said] == [False, True]


def test_what_stops_a_start_is_explained(askwell, tiny, tmp_path, monkeypatch):
    missing = askwell("serve", "--library", tmp_path / "missing.askwell")
    assert (missing.status, "There is no library" in missing.err) == (1, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = askwell("serve", "--library", tiny.path, "--port", taken.getsockname()[1])
    assert (run.status, "another --port" in run.err) == (1, True)
    monkeypatch.setenv("ASKWELL_API_KEY", "")
    assert "key is empty" in askwell("serve", "--library", tmp_path / "missing.askwell").err
