"""Build the wheel, install it in new environments outside the checkout, and use it there without torch.

One environment has the versions in constraints.txt, and one the newest, as users get them. With `--oldest`,
a third has the oldest that pyproject.toml allows.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from environment import PROGRAMS, ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--quiet"]
FAQ = """id,question,answer
parking,Where can I park?,The car park is behind the main building.
hours,What are the opening hours?,We are open from 8 am to 6 pm.
"""
# A dependency that only an extra brings would go unnoticed in the development environment.
IMPORT_ALL = """
import importlib.util, pkgutil, sys, askwell
assert askwell.__file__.startswith(sys.prefix), "Askwell was imported from outside the new environment"
assert not importlib.util.find_spec("torch"), "torch came with the core"
from askwell.cli.main import build_app
build_app()
for part in ("answering", "claims", "formats", "indexing", "language", "review", "storage", "web"):
    package = importlib.import_module(f"askwell.{part}")
    for module in pkgutil.walk_packages(package.__path__, f"askwell.{part}."):
        importlib.import_module(module.name)
"""
# The tests run on the tokenizers that transformers needs, and so never meet the newest.
TOKENISE = """
import pathlib, shutil
from askwell.runtime.hub import DEFAULT_ENCODER, DEFAULT_NLI, locate_model
from askwell.runtime.tokenizer import Tokenizer, read_definition
(bare := pathlib.Path("bare")).mkdir()
shutil.copy(locate_model(DEFAULT_ENCODER) / "vocab.txt", bare)
short, long = "M\\xe9ni\\xe8re's 2.5 \\xb5g \\udc80", "Is it safe to take two? " * 9
for folder in (locate_model(DEFAULT_ENCODER), locate_model(DEFAULT_NLI), bare):
    for side in ("right", "left"):
        tokenizer = Tokenizer(read_definition(folder), 21, side)
        print(ascii(tokenizer.split(short)), tokenizer.count_opening("query: "))
        for text in ("", short, long, (short, long), (long, long), ("", "why")):
            print(tokenizer.encode(text), tokenizer.is_cut(text))
"""


def build_wheel(folder: Path) -> Path:
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("askwell-*.whl"))


def check_files(wheel: Path) -> None:
    """The wheel must hold all of the package: the built-in models, the pages and the sample too."""
    source = ROOT / "src"
    files = (path.relative_to(source) for path in (source / "askwell").rglob("*") if path.is_file())
    wanted = {
        path.as_posix()
        for path in files
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }
    with zipfile.ZipFile(wheel) as archive:
        if missing := wanted - set(archive.namelist()):
            sys.exit(f"The wheel lacks: {', '.join(sorted(missing))}")


def write_floors(folder: Path) -> Path:
    """A constraints file that holds each dependency at its floor."""
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    (folder / "floors.txt").write_text("\n".join(line.replace(">=", "==") for line in wanted))
    return folder / "floors.txt"


def install(wheel: Path, folder: Path, constraints: Path | None) -> Path:
    """Make an environment that holds the wheel's core alone, and give the folder of its programs."""
    venv.create(folder, symlinks=os.name != "nt")
    options = ["--no-compile", "--only-binary=:all:", *(["--constraint", constraints] if constraints else [])]
    subprocess.run([*PIP, "--python", folder, "install", *options, wheel], check=True)
    return folder / PROGRAMS.name


def check_use(wheel: Path, folder: Path, constraints: Path | None) -> str:
    """Install the wheel under `folder` and use it as the README does. Give the tokens of some texts."""
    programs = install(wheel, folder / "environment", constraints)
    settings = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "ASKWELL_LIBRARY")
    }
    place = {"cwd": folder, "env": settings | {"ASKWELL_CACHE": str(folder / "cache")}, "text": True}

    def expect(holds: object, problem: str) -> None:
        if not holds:
            sys.exit(f"With the {folder.name} dependencies, {problem}")

    def run(program: str, *arguments: str, status: int = 0) -> str:
        done = subprocess.run([programs / program, *arguments], capture_output=True, **place)
        expect(
            done.returncode == status,
            f"{program} {arguments[0]} gave status {done.returncode}:\n{done.stderr}",
        )
        return done.stderr if status else done.stdout

    def parks(reply: dict) -> bool:
        return reply["status"] == "answered" and reply["answers"][0]["id"] == "parking"

    run("python", "-c", IMPORT_ALL)
    expect(json.loads(run("askwell", "demo", "--json"))["answers"], "demo found no answer.")
    (folder / "faq.csv").write_text(FAQ)
    run("askwell", "index", "faq.csv")
    expect(parks(json.loads(run("askwell", "ask", "Is there a car park?", "--json"))), "ask found no answer.")
    verdict = json.loads(run("askwell", "check", "The car park lies behind the main building.", "--json"))
    expect(verdict["verdict"] == "supported", "check did not support a true claim.")
    command = [programs / "askwell", "serve", "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, **place) as server:
        try:
            expect(parks(ask_over_http(server, "Is there a car park?")), "serve found no answer.")
        finally:
            server.terminate()
    refusal = run("askwell", "train", "pairs.csv", "--out", "model", status=1)
    expect("askwell[train]" in refusal or "Intel Macs" in refusal, "train did not say what it needs.")
    return run("python", "-c", TOKENISE)


def ask_over_http(server: subprocess.Popen, question: str) -> dict:
    said = ""
    while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
        if not (line := server.stderr.readline()):
            sys.exit(f"askwell serve ended:\n{said}")
        said += line
    fetch = partial(urllib.request.build_opener(urllib.request.ProxyHandler({})).open, timeout=120)
    fetch(address[0]).close()
    body, headers = json.dumps({"question": question}).encode(), {"Content-Type": "application/json"}
    with fetch(urllib.request.Request(f"{address[0]}/api/ask", body, headers)) as reply:
        return json.load(reply)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        work = Path(name).resolve()
        built = build_wheel(work)
        check_files(built)
        choices = {"pinned": ROOT / "constraints.txt", "newest": None}
        if "--oldest" in sys.argv:
            choices["oldest"] = write_floors(work)
        with ThreadPoolExecutor(2) as pool:
            tokens = set(pool.map(lambda choice: check_use(built, work / choice, choices[choice]), choices))
        if len(tokens) > 1:
            sys.exit("The releases of tokenizers split the same texts differently. See runtime/tokenizer.py.")
        size = built.stat().st_size / 1e6
        print(
            f"{built.name} ({size:.1f} MB) works without torch, on these dependencies: {', '.join(choices)}."
        )
