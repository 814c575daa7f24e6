"""Install all that development needs, and run every check. Arguments go to pytest."""

import os
import subprocess
import sys

from environment import PROGRAMS, ROOT, install

CHECKS = [
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports", "--no-logo"],
    ["pytest", "-q", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:]],
    ["python", "scripts/check_wheel.py"],
]
# The two test processes would only get in each other's way with more threads.
SETTINGS = {"OMP_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

if __name__ == "__main__":
    install("dev")
    failed = []
    if not any(PROGRAMS.glob("torchrun*")):
        print("PyTorch has no release for this machine, so mypy and the tests that need it are left out.")
        CHECKS.remove(["mypy"])
    for program, *arguments in CHECKS:
        print("$", program, *arguments, flush=True)
        if subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT, env=os.environ | SETTINGS):
            failed.append(arguments[0] if program == "python" else program)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
