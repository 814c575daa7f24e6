import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import askwell
from scripts.cli_reference import PAGE, reference

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("src/askwell/builtin/*/*.md")),
]


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run scripts/cli_reference.py"


def test_every_public_name_exists_and_is_documented():
    pages = " ".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    for name in askwell.__all__:
        assert getattr(askwell, name).__name__ == name
    assert [name for name in askwell.__all__ if not re.search(rf"\b{name}\b", pages)] == []


def test_the_commands_load_without_any_extra():
    script = (
        "import sys; from askwell.cli.main import build_app; build_app()\n"
        "extras = {'dask', 'gensim', 'h5py', 'matplotlib', 'scipy', 'sklearn', 'torch', 'transformers'}\n"
        "assert not extras & set(sys.modules), extras & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_only_the_registry_of_model_kinds_names_training_in_a_string():
    source = ROOT / "src" / "askwell"
    naming = [
        path for path in source.rglob("*.py") if re.search(rb"[\"']askwell\.training", path.read_bytes())
    ]
    assert naming == [source / "runtime" / "kinds.py"]


def headings(page):
    """The anchors that GitHub gives to a page's headings."""
    titles = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in headings(target)):
            broken.append(f"{name}#{anchor}")
    paths = re.findall(r"(?<![\w/])(?:src|docs|tests|scripts|recipes|benchmarks)/[\w/.*-]*[\w*]", text)
    assert broken + [path for path in paths if not any(ROOT.glob(path))] == []


@pytest.mark.parametrize(
    "name", ["papers", "tutorial-helpdesk", "tutorial-pair-model", "tutorial-embeddings"]
)
def test_the_commands_that_a_guide_gives_exist_with_their_flags(name):
    text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8").replace("\\\n", "")
    lines = re.findall(r"\baskwell ([a-z][^`\n]*)", text.replace("from askwell import", ""))
    for cell in re.findall(r"^\|(?:[^|]*\|){3}([^|]*)\|$", text, re.MULTILINE):
        lines += re.findall(r"`([^`]+)`", cell)
    assert lines
    commands = dict(re.findall(r"^## askwell (.+)\n((?s:.*?))(?=^## |\Z)", reference(), re.MULTILINE))
    for line in lines:
        command = max((one for one in commands if f"{line} ".startswith(f"{one} ")), key=len, default=None)
        assert command, line
        assert set(re.findall(r"--[\w-]+", line)) <= set(re.findall(r"--[\w-]+", commands[command])), line


def test_no_two_classes_share_a_name():
    sources = (path.read_text(encoding="utf-8") for path in ROOT.glob("src/**/*.py"))
    names = [name for source in sources for name in re.findall(r"^class (\w+)", source, re.MULTILINE)]
    assert [name for name, count in Counter(names).items() if count > 1] == []
