import os
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from askwell import Library
from askwell.web.server import make_server
from askwell.web.service import Service
from askwell.web.settings import Settings

FAQ = """id,question,answer,review by
flu,What is flu?,A virus.,2999-01-01
cold,What is a cold?,A sniffle.,2001-01-01
"""


@contextmanager
def running(library, **settings):
    server = make_server(Service(library, Settings(**settings)))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """`serve(library, **settings)` starts a real server on loopback, and gives a client for it."""
    with ExitStack() as stack:
        yield lambda library, **settings: stack.enter_context(running(library, **settings))


@pytest.fixture(scope="session")
def tiny_original(tmp_path_factory, tiny_bert, tiny_judge):
    folder = tmp_path_factory.mktemp("web")
    (folder / "faq.csv").write_text(FAQ)
    library = Library(folder / "tiny.askwell", encoder=tiny_bert, judge=tiny_judge)
    library.index(folder / "faq.csv")
    return library


def _copy(library, folder):
    """The same content and loaded models, but a file and a journal of the test's own."""
    copy = Library(shutil.copy(library.path, folder))
    copy._models = library._models
    return copy


@pytest.fixture
def tiny(tiny_original, tmp_path):
    """A library of two entries on random models."""
    return _copy(tiny_original, tmp_path)


@pytest.fixture
def sample(clinic, tmp_path):
    """The sample library on the real models."""
    return _copy(clinic, tmp_path)


@pytest.fixture(scope="module")
def client(tiny_original, tmp_path_factory):
    """A client for a server with the default settings."""
    with running(_copy(tiny_original, tmp_path_factory.mktemp("served"))) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH: install Debian's package of that name")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to run as root.
        yield playwright.chromium.launch(
            executable_path=chromium, args=flags, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def visit(browser):
    """`visit(client, path)` opens a page at a phone's width. Any error, dialog or foreign request fails."""
    faults = []
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:

        def open_page(client, path="/"):
            page, home = context.new_page(), str(client.base_url)
            page.set_default_timeout(60_000)
            page.on("pageerror", faults.append)
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.on(
                "console", lambda message: "Content Security" in message.text and faults.append(message.text)
            )
            page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
            page.goto(home + path)
            return page

        yield open_page
        sideways = "document.documentElement.scrollWidth > innerWidth"
        faults += [f"{page.url} scrolls sideways" for page in context.pages if page.evaluate(sideways)]
    assert faults == []
