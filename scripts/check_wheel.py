"""Build the wheel, install it in a new environment outside the checkout, and use it without torch."""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from environment import PROGRAMS, ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--quiet"]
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


def install(wheel: Path, folder: Path) -> Path:
    """Make an environment that holds the wheel's core alone, and give the folder of its programs."""
    venv.create(folder, symlinks=os.name != "nt")
    options = ["--no-compile", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*PIP, "--python", folder, "install", *options, wheel], check=True)
    return folder / PROGRAMS.name


def check_use(programs: Path, folder: Path) -> None:
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    settings["ASKWELL_CACHE"] = str(folder / "cache")

    def run(program: str, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(
            [programs / program, *arguments], cwd=folder, env=settings, capture_output=True, text=True
        )
        if done.returncode != status:
            sys.exit(f"{program} {arguments[0]} ended with status {done.returncode}:\n{done.stderr}")
        return done.stderr if status else done.stdout

    run("python", "-c", IMPORT_ALL)
    if not json.loads(run("askwell", "demo", "--json"))["answers"]:
        sys.exit("askwell demo found no answer.")
    if "askwell[train]" not in run("askwell", "train", "pairs.csv", "--out", "model", status=1):
        sys.exit("askwell train did not print the install line of its extra.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        work = Path(name).resolve()
        built = build_wheel(work)
        check_files(built)
        check_use(install(built, work / "environment"), work)
        print(f"{built.name} ({built.stat().st_size / 1e6:.1f} MB) works without torch.")
