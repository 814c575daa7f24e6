"""Ctrl-C, closed pipes, dying workers and missing extras end without a traceback."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from askwell import AskwellError, errors
from askwell.cli import main
from askwell.runtime.executor import open_executor

ASKWELL = [sys.executable, "-m", "askwell"]
RELEASED = Path(__file__).parent.parent / "fixtures" / "format-1"


def test_ctrl_c_while_workers_start(tmp_path, tiny_bert, tiny_judge):
    (tmp_path / "faq.csv").write_text("question,answer\n" + "".join(f"Why {n}?,No.\n" for n in range(2000)))
    command = [*ASKWELL, "index", "faq.csv", "--encoder", tiny_bert, "--judge", tiny_judge, "--workers", "2"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as process:
        while process.poll() is None and not any(map(is_importing, process.children())):
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert not (tmp_path / "library.askwell").exists()


def is_importing(process):
    return "spawn_main" in " ".join(process.cmdline()) and process.cpu_times().user > 0.04


@pytest.mark.parametrize("wrapped", [False, True])
def test_ctrl_c_while_a_command_loads(askwell, monkeypatch, wrapped):
    def interrupted(name):
        if wrapped:
            raise ImportError("initialization failed") from KeyboardInterrupt()
        raise KeyboardInterrupt

    monkeypatch.setattr(main, "import_module", interrupted)
    run = askwell("info")
    assert (run.status, run.err) == (130, "")


@pytest.mark.parametrize("command", [["--help"], ["--version"], ["info"], ["info", "--json"]], ids=" ".join)
def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    own = os.environ | {"ASKWELL_LIBRARY": str(RELEASED / "clinic.askwell"), "PYTHONUNBUFFERED": ""}
    run = subprocess.run([*ASKWELL, *command], stdout=writer, stderr=subprocess.PIPE, env=own)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


def test_help_imports_no_command():
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    script += "from askwell.cli.main import main; main()"
    printed = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True).split()
    assert set(main.COMMANDS) < set(printed)
    assert not {"numpy", *(f"askwell.cli.{name}" for name in main.COMMANDS)} & set(printed)


def test_a_dask_worker_that_dies_costs_a_retry(tmp_path, monkeypatch):
    import dask
    import distributed  # noqa: F401  (else undoing the setting below would remove its defaults)

    def die_once(sign):
        if not sign.exists():
            sign.touch()
            os._exit(1)
        return "done"

    monkeypatch.setattr(os, "environ", os.environ.copy())  # Dask sets variables for its workers
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        pytest.raises(AskwellError, match="ended every worker"),
        open_executor(1, "local") as executor,
    ):
        assert executor.submit(die_once, tmp_path / "died").result() == "done"
        executor.submit(os._exit, 1).result()


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("train", "train pairs.csv --out new"),
        ("train", "distill model --data pairs.csv --out new"),
        ("train", "predict pairs.csv --model {models}/pair-san"),
        ("train", "predict pairs.csv --model {models}/pair-ensemble"),
        ("train", "embeddings train words notes.md --out new"),
        ("train", "embeddings train entity notes.md --out new"),
        ("train", "embeddings train topic notes.md --out new"),
        ("probe", "probe --task pairs.csv --embedding random"),
        ("probe", "sections segment notes.md --model {models}/topic --picture new.png"),
        ("cluster", "index notes.md --encoder {encoder} --judge {judge} --cluster local"),
    ],
)
def test_a_missing_extra_prints_its_install_line(
    askwell, monkeypatch, tmp_path, tiny_bert, tiny_judge, extra, command
):
    monkeypatch.chdir(tmp_path)
    Path("pairs.csv").write_text("premise,hypothesis,label\na,b,true\nc,d,false\n")
    Path("notes.md").write_text("# Flu\n\n## Causes\n\nA virus.\n")
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    places = {"models": RELEASED / "models", "encoder": tiny_bert, "judge": tiny_judge}
    run = askwell(*(word.format(**places) for word in command.split()))
    assert (run.status, f"[{extra}]" in run.err, "pip install" in run.err) == (1, True, True)
