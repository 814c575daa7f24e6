import os
import re
import signal
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from askwell.cli.main import main
from tests.tiny_models import build_tiny_model

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


def _skip_if_torch_is_missing(report):
    """On an Intel Mac, for which PyTorch has no release, what fails for the lack of it counts as skipped."""
    lack = r"No module named '(torch|transformers|accelerate|sentence_transformers)'|needs PyTorch"
    if report.failed and not find_spec("torch") and re.search(lack, report.longreprtext):
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, "It needs PyTorch")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _skip_if_torch_is_missing((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _skip_if_torch_is_missing((yield))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKWELL_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("ASKWELL_LIBRARY", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_works():
    """A run in the background ignores Ctrl-C, and the programs that tests start would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not os.environ.get("ASKWELL_DATA"):
        pytest.skip("ASKWELL_DATA is not set: see docs/data.md")
    return Path(os.environ["ASKWELL_DATA"])


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a random two-layer BERT without a head."""
    return build_tiny_model(tmp_path_factory.mktemp("tiny-bert"))


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def askwell(capsys):
    """Run the command line in this process: `askwell("ask", "why?").out`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """The bundled sample as a `Library` on the default models. Tests only read it."""
    from askwell import Library

    library = Library(tmp_path_factory.mktemp("clinic") / "clinic.askwell")
    library.index(Path(__file__).parent.parent / "src" / "askwell" / "sample")
    return library


@pytest.fixture(scope="session")
def tiny_judge(tmp_path_factory):
    return build_tiny_model(tmp_path_factory.mktemp("tiny-judge"), labels=["score"])


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a workbook's sheets (`{name: rows}`) to a file, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            from openpyxl import Workbook

            workbook = Workbook()
            workbook.remove(workbook.active)
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
