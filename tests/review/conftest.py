import shutil

import pytest

from askwell import Library
from askwell.formats.tables import write_table

FAQ = {
    "parking": ("Where can I park?", "The car park is behind the main building, and is free for two hours."),
    "hours": ("What are the opening hours?", "We are open from 8 am to 6 pm, Monday to Friday."),
    "flu": (
        "Who can have the flu vaccine?",
        "The flu vaccine is offered to people over 65 and in pregnancy.",
    ),
    "results": (
        "How do I get my blood test results?",
        "Blood test results are ready in five days. Phone us.",
    ),
}


class Site:
    """A small library of its own, and the sheet that it is indexed from."""

    def __init__(self, library, sheet):
        self.library, self.path, self.sheet = library, library.path, sheet

    def write(self, **changes):
        """Write the FAQ with some entries changed, or with None left out."""
        rows = [{"id": id, "question": e[0], "answer": e[1]} for id, e in (FAQ | changes).items() if e]
        write_table(self.sheet, ["id", "question", "answer"], rows)

    def reindex(self, **changes):
        self.write(**changes)
        self.library.index(self.sheet)

    def given(self, question):
        reply = self.library.ask(question)
        return reply.answers[0].id if reply.status == "answered" else None

    def questions(self, *rows):
        path = self.path.with_name("questions.csv")
        write_table(path, ["question", "entry"], [{"question": q, "entry": entry} for q, entry in rows])
        return path


@pytest.fixture(scope="session")
def first_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    site = Site(Library(folder / "site.askwell"), folder / "faq.csv")
    site.reindex()
    return site, site.path


@pytest.fixture
def site(first_site, tmp_path, monkeypatch):
    """A fresh copy of the library. The one `Library` object moves to it, as loading models is slow."""
    site, original = first_site
    site.path = site.library.path = shutil.copy(original, tmp_path / original.name)
    site.write()
    monkeypatch.setenv("ASKWELL_LIBRARY", str(site.path))
    for module in ("review", "calibrate", "learn", "test"):
        monkeypatch.setattr(f"askwell.cli.{module}.Library", lambda path, **_: site.library)
    return site
