"""Commands in processes of their own, which can be killed or given a full disk."""

import contextlib
import io
import multiprocessing
import os
import resource
import time
from dataclasses import dataclass

from askwell.cli import main, output

# Each child is forked from one clean process, and so spared the seconds that these imports take.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "askwell.library",
        "askwell.training.pair_training",
        "torch._dynamo",
        "sklearn.model_selection",
    ]
)


@dataclass
class Ending:
    reports: list
    """The step, units done and units in all of each report of progress."""
    status: int | None = None
    """None if the command was killed."""
    err: str = ""

    def done(self, step):
        return [done for name, done, _ in self.reports if name.endswith(step)]


def run_child(*arguments, kill_at=None, delay=0.0, largest_file=None):
    """Run a command. Kill it `delay` seconds after the first report for which `kill_at` is true."""
    ours, theirs = _CONTEXT.Pipe(duplex=False)
    child = _CONTEXT.Process(
        target=_run, args=(list(map(str, arguments)), dict(os.environ), largest_file, theirs)
    )
    child.start()
    theirs.close()
    ending = Ending([])
    try:
        with contextlib.suppress(EOFError):
            while isinstance(report := ours.recv(), tuple):
                ending.reports.append(report)
                if kill_at and kill_at(*report):
                    time.sleep(delay)
                    child.kill()
                    kill_at = None
            ending.status, ending.err = report["status"], report["err"]
    finally:
        child.kill()
        child.join()
    return ending


def _run(arguments, environment, largest_file, pipe):
    os.environ.update(environment)
    output._progress_log = lambda: lambda *report: pipe.send(report)
    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as err:
        try:
            main.main(arguments)
        except SystemExit as stop:
            pipe.send({"status": stop.code, "err": err.getvalue()})
        except Exception as error:
            pipe.send({"status": -1, "err": f"Traceback: {error!r}"})
