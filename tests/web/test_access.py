import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import pytest
from starlette.requests import Request

from askwell import InputError
from askwell.review.editors import add_editor, revoke_editor
from askwell.web.ask_routes import REPLY_ID
from askwell.web.refusals import Refusal
from askwell.web.settings import FEEDBACK_PER_MINUTE, Settings
from askwell.web.traffic import RateLimit

FLU = {"question": "What is flu?"}


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def routes(client, wanted):
    paths = client.get("/openapi.json").json()["paths"]
    return [(method, path) for path in paths for method in paths[path] if wanted(path)]


def test_only_known_hosts_are_served(serve, tiny):
    client = serve(tiny, hosts=["Ask.example.org"])
    known = ["localhost:1", "127.0.0.1", "[::1]:8000", "ask.example.org:443"]
    unknown = ["other.example.org", "localhost.example.org", "127.0.0.1.example.org", "[", ""]
    statuses = [client.get("/health", headers={"Host": host}).status_code for host in known + unknown]
    assert statuses == [200] * len(known) + [400] * len(unknown)


def test_only_listed_origins_may_call(serve, tiny):
    client = serve(tiny, origins=["https://www.example.org"])
    listed = client.post("/api/ask", json=FLU, headers={"Origin": "https://www.example.org"})
    assert listed.headers["Access-Control-Allow-Origin"] == "https://www.example.org"
    assert REPLY_ID in listed.headers["Access-Control-Expose-Headers"]
    for origin in ("https://other.example.org", "null"):
        other = client.post("/api/ask", json=FLU, headers={"Origin": origin})
        assert (other.status_code, "Access-Control-Allow-Origin" in other.headers) == (403, False)
    proxied = {"Origin": "https://ask.example.org", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/ask", json=FLU, headers=proxied).status_code == 200


def test_a_key_closes_all_but_health_and_opens_no_desk(serve, tiny):
    client = serve(tiny, api_key="sesame")
    for method, path in routes(client, lambda path: path != "/health"):
        for headers in ({}, bearer("wrong"), {"Authorization": b"Bearer \xe9"}):
            assert client.request(method, path, json={}, headers=headers).status_code == 401, path
    assert client.post("/api/ask", json=FLU, headers=bearer("sesame")).status_code == 200
    assert client.get("/api/desk/queue", headers=bearer("sesame")).status_code == 401
    assert client.get("/health").status_code == 200


def test_the_desk_needs_a_live_token_on_loopback_too(serve, tiny):
    client = serve(tiny)
    closed = routes(client, lambda path: "/desk/" in path)
    assert {client.request(method, path, json={}).status_code for method, path in closed} == {401}
    token = add_editor(tiny.path, "first editor")
    assert client.get("/api/desk/session", headers=bearer(token)).json()["editor"] == "first editor"
    revoke_editor(tiny.path, "first editor")
    assert {client.request(m, path, json={}, headers=bearer(token)).status_code for m, path in closed} == {
        401
    }


@pytest.mark.parametrize(
    "setting",
    [
        {"api_key": ""},
        {"proxies": ["nginx"]},
        {"hosts": ["https://example.org"]},
        {"origins": ["*"]},
        {"origins": ["example.org"]},
    ],
)
def test_a_setting_that_would_not_guard_is_refused(setting):
    with pytest.raises(InputError):
        Settings(**setting)


def test_past_the_queue_requests_are_refused_while_health_answers(serve, tiny, monkeypatch):
    client, go, real = serve(tiny, queue=2), threading.Event(), tiny.ask
    capacity = client.get("/health").json()["capacity"]
    monkeypatch.setattr(tiny, "ask", lambda *given, **named: go.wait(60) and real(*given, **named))
    with ThreadPoolExecutor(capacity + 3) as pool:
        sent = [pool.submit(client.post, "/api/ask", json=FLU) for _ in range(capacity + 3)]
        try:
            refused = [future.result() for future in islice(as_completed(sent), 3)]
            assert {(response.status_code, response.headers["Retry-After"]) for response in refused} == {
                (503, "2")
            }
            assert client.get("/health").json()["pending"] == capacity
            urgent = client.post("/api/ask", json={"question": "I want to kill myself"})
            assert "get help now" in urgent.json()["error"]["urgent"]
        finally:
            go.set()
    assert [future.result().status_code for future in sent].count(200) == capacity
    assert client.get("/health").json()["pending"] == 0


def test_feedback_is_rate_limited(serve, tiny):
    client = serve(tiny)
    vote = {"reply_id": client.post("/api/ask", json=FLU).headers[REPLY_ID], "helpful": True}
    responses = [client.post("/api/feedback", json=vote) for _ in range(FEEDBACK_PER_MINUTE + 1)]
    assert [response.status_code for response in responses] == [200] * FEEDBACK_PER_MINUTE + [429]
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 60


@pytest.mark.parametrize(("proxies", "expected"), [([], [200, 429, 429]), (["127.0.0.1"], [200, 200, 429])])
def test_a_forwarded_address_counts_only_from_a_named_proxy(serve, tiny, proxies, expected):
    client = serve(tiny, rate_limit=1, proxies=proxies)
    senders = [{"X-Forwarded-For": f"192.0.2.{last}"} for last in (1, 2, 1)]
    assert [client.post("/api/ask", json=FLU, headers=sender).status_code for sender in senders] == expected


def test_a_rate_limit_counts_a_network_as_one_and_ends_with_the_minute():
    times = iter([0, 1, 2, 60])
    limit = RateLimit(1, lambda: next(times))

    def count(address):
        limit.count(Request({"type": "http", "client": (address, 1)}))

    count("2001:db8::1")
    count("2001:db8:1::1")
    with pytest.raises(Refusal, match="58 s"):
        count("2001:db8::2")
    count("2001:db8::2")
