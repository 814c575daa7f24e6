"""Spreads independent jobs over processes, or over the machines of a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from askwell.errors import AskwellError, InputError, require_extra
from askwell.runtime.cpus import usable_cpus

Job = TypeVar("Job")
Result = TypeVar("Result")

_THREAD_SETTINGS = ("ASKWELL_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SECONDS_TO_CONNECT, _SECONDS_TO_RESTART = 10, 60
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more


@contextmanager
def open_executor(workers: int | None, cluster: str | None = None) -> Iterator[Executor]:
    """An executor with `workers` processes (None: one a CPU), among which the CPUs are shared out.

    One worker runs each job in this process, as it is submitted. `cluster` is the address of a Dask
    scheduler, or "local" for a Dask cluster on this machine that listens on 127.0.0.1 alone.
    Jobs must be functions at the top level of a module.
    """
    if workers is not None and workers < 1:
        raise InputError(f"The number of workers is {workers}. Give a whole number from 1.")
    workers = workers or usable_cpus()
    if sys.platform == "win32" and not cluster:
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    threads = max(1, usable_cpus() // workers)
    if cluster:
        with _dask_executor(cluster, workers, threads) as executor:
            yield executor
    elif workers == 1:
        yield _InThisProcess()
    else:
        with _process_pool(workers, threads) as executor:
            yield executor


def map_lazily(
    executor: Executor, function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int
) -> Iterator[Result]:
    """Results in order, with at most `ahead` jobs in flight. `Executor.map` would read all jobs at once."""
    pending: deque[Future[Result]] = deque()
    for job in jobs:
        pending.append(executor.submit(function, job))
        while pending and (len(pending) >= ahead or pending[0].done()):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


class _InThisProcess(Executor):
    def submit(self, function: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Pool(ProcessPoolExecutor):
    def submit(self, function: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        # A worker that starts now inherits the block, so Ctrl-C cannot raise in the midst of its imports.
        _block_ctrl_c(True)
        try:
            return super().submit(function, *args, **kwargs)
        finally:
            _block_ctrl_c(False)


def _block_ctrl_c(blocked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, [signal.SIGINT])


@contextmanager
def _process_pool(workers: int, threads: int) -> Iterator[Executor]:
    # A forked child would inherit the locks of ONNX Runtime's and the tokenizer's threads.
    pool = _Pool(workers, multiprocessing.get_context("spawn"), _start_worker, (threads,))
    try:
        yield pool
    except BrokenProcessPool as error:
        raise AskwellError(
            "A worker process died. If memory ran out, use fewer workers. "
            'A script that starts workers must do so under `if __name__ == "__main__":`.'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(threads: int) -> None:
    # The variables reach the libraries that are yet to load, and threadpoolctl those already loaded.
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, str(threads)))
    threadpool_limits(threads)
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a background job
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, without a traceback
    _block_ctrl_c(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _dask_executor(cluster: str, workers: int, threads: int) -> Iterator[Executor]:
    require_extra("cluster", "Running on a cluster", "distributed")
    import dask
    from distributed import Client, KilledWorker

    if cluster == "local":
        limits = {f"distributed.nanny.pre-spawn-environ.{name}": threads for name in _THREAD_SETTINGS[1:]}
        with dask.config.set(limits):
            client = Client(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                # Dask serves HTTP even without a dashboard, by default on a fixed port.
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                env={"ASKWELL_THREADS": str(threads)},
                set_as_default=False,
            )
    else:
        try:
            client = Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at '{cluster}'. Give the address that `dask scheduler` prints, "
                "or 'local'."
            ) from error
    # Jobs carry their data, since workers need share no disk. Dask would warn of it with each one.
    quiet = dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
    with client, quiet, client.get_executor(pure=False) as executor:
        try:
            yield executor
        except KilledWorker as error:  # Dask has already tried the job on other workers
            if cluster == "local":
                # Closing a cluster fails while it is starting a worker in place of the dead one.
                with suppress(TimeoutError):
                    client.wait_for_workers(workers, timeout=_SECONDS_TO_RESTART)
            raise AskwellError(
                "One job ended every worker that tried it. If memory ran out, give each worker more."
            ) from error
