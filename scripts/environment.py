"""Makes `.venv` beside the project and keeps it current. It needs nothing but Python."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extra: str = "") -> None:
    """Install Askwell, with `extra` if one is named, unless `.venv` already has this very set-up."""
    if sys.version_info < (3, 11):  # noqa: UP036  (this runs before pip can check it)
        sys.exit("Askwell needs Python 3.11 or newer. Run this script with one.")
    settings = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(settings + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed-{extra or 'core'}"
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    print("Installing Askwell into .venv. The first time takes a few minutes.", file=sys.stderr, flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    target = f".[{extra}]" if extra else "."
    # Where no version is pinned, an older wheel is better than a newer release that needs a compiler.
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--prefer-binary"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed. See pip's message above, then run this again.")
    stamp.write_text(wanted)
