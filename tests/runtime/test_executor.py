import os
import socket
from contextlib import nullcontext

import psutil
import pytest

from askwell.errors import AskwellError, InputError
from askwell.runtime import executor as executors
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.executor import map_lazily, open_executor


def test_one_worker_stays_in_this_process_and_keeps_errors_for_the_result():
    with open_executor(1) as executor:
        assert executor.submit(os.getpid).result() == os.getpid()
        failed = executor.submit(int, "seven")
        assert isinstance(failed.exception(), ValueError)


def test_processes_share_out_the_cpus(monkeypatch):
    monkeypatch.setenv("ASKWELL_THREADS", "6")
    with open_executor(2) as executor:
        assert executor.submit(os.getpid).result() != os.getpid()
        assert executor.submit(usable_cpus).result() == 3
        assert list(map_lazily(executor, abs, [-3, 2, -1], ahead=2)) == [3, 2, 1]


@pytest.mark.parametrize("workers", [None, 100])
def test_windows_gets_no_more_workers_than_it_allows(monkeypatch, workers):
    monkeypatch.setenv("ASKWELL_THREADS", "128")
    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr(executors, "_process_pool", lambda *sizes: nullcontext(sizes))
    with open_executor(workers) as sizes:
        assert sizes == (61, 2)


def test_a_dead_worker_is_explained():
    with pytest.raises(AskwellError, match="fewer workers"), open_executor(2) as executor:
        executor.submit(os._exit, 1).result()


def test_no_workers_is_refused():
    with pytest.raises(InputError, match="from 1"), open_executor(0):
        pass


def test_jobs_are_read_only_as_far_as_needed():
    jobs = iter(range(100))
    with open_executor(1) as executor:
        assert next(map_lazily(executor, str, jobs, ahead=3)) == "0"
    assert next(jobs) <= 3


def test_a_local_cluster_listens_on_loopback_alone(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())  # Dask sets variables for its workers
    with open_executor(1, "local") as executor:
        worker = executor.submit(os.getpid).result()
        assert worker != os.getpid()
        sockets = [each for pid in (os.getpid(), worker) for each in psutil.Process(pid).net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_a_scheduler_that_does_not_answer_is_explained(monkeypatch):
    monkeypatch.setattr(executors, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler"), open_executor(1, address):
            pass
