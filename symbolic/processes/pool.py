"""Processes that decide links, so that a time budget can stop work that is stuck inside FLINT.

They are plain subprocesses, which behave the same under every start method, in a notebook and from any
thread. One that finishes in time is kept for the next claim.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, NamedTuple

from pacverify.core.errors import InputError
from pacverify.core.findings import Finding, Verdict
from pacverify.formulas.tree import Link
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.processes.messages import send

_SERVE = "from pacverify.symbolic.processes.worker import serve; serve()"


class JobFailed(NamedTuple):
    why: str


class _Worker:
    def __init__(self) -> None:
        paths = os.pathsep.join(os.path.abspath(path) for path in sys.path)
        # NumPy is imported but not used there, so its threads would only slow the start.
        environment = {**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl-C goes to the parent alone, which stops its workers
        )
        self.batch: _Batch | None = None

    def send(self, request: object) -> None:
        assert self.process.stdin
        send(request, self.process.stdin)

    def receive(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def stop(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError), self.process:
            pass  # leaving the block closes the pipes and waits


_idle: deque[_Worker] = deque()
_busy: set[_Worker] = set()
_thread = threading.local()


@atexit.register
def stop_workers() -> None:
    while _idle:
        _idle.pop().stop()
    for worker in list(_busy):
        worker.process.kill()


class _Batch:
    """The jobs of some threads, which can be cancelled together."""

    def __init__(self) -> None:
        self.cancelled = False

    def join(self) -> None:
        _thread.batch = self

    def cancel(self) -> None:
        """Each job that runs, or is begun later, raises CancelledError."""
        self.cancelled = True
        for worker in list(_busy):
            if worker.batch is self:
                worker.process.kill()


@contextlib.contextmanager
def waiting_threads(count: int | None) -> Iterator[ThreadPoolExecutor]:
    """Threads that wait for workers. An error or Ctrl-C in the block stops all their jobs at once."""
    batch = _Batch()
    with ThreadPoolExecutor(count, initializer=batch.join) as pool:
        try:
            yield pool
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            batch.cancel()
            raise


def _forget_workers() -> None:
    """A forked child must not talk to its parent's workers."""
    _idle.clear()
    _busy.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)


def _take() -> _Worker:
    with contextlib.suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker()


def run_apart(job: str, arguments: tuple[object, ...], seconds: float) -> tuple[Any, float]:
    """`job(*arguments, budget)` in a worker, and the time that it took, without that of starting a process.

    The job is named as "package.module:function". The answer is a JobFailed if the worker had to be stopped,
    or the job raised anything but an InputError, which is raised here.
    """
    worker, start = _take(), None
    try:
        # In this order, a cancellation either finds the worker or is found here.
        worker.batch = getattr(_thread, "batch", None)
        _busy.add(worker)
        if worker.batch and worker.batch.cancelled:
            raise CancelledError
        worker.send((job, arguments, seconds))
        worker.receive()
        start = time.monotonic()
        answer, used = worker.receive()
    except (EOFError, OSError, pickle.UnpicklingError):
        worker.stop()
        if worker.batch and worker.batch.cancelled:
            raise CancelledError from None
        if start is None:
            raise OSError("the prover's process did not start") from None
        used = time.monotonic() - start
        why = "the time ran out" if used >= seconds else "the prover's process ended"
        answer = JobFailed(f"{why} in the middle of one large step of the algebra")
    except BaseException:
        worker.stop()
        raise
    else:
        _idle.append(worker)
    finally:
        _busy.discard(worker)
    if isinstance(answer, InputError):
        raise answer
    return answer, used


def decide_link(statement: Statement, link: Link, seconds: float) -> tuple[Finding, float]:
    """The verdict on one link, and the time that it took."""
    answer, used = run_apart("pacverify.symbolic.deciding:decide", (statement, link), seconds)
    return Finding("", Verdict.UNDECIDED, answer.why) if isinstance(answer, JobFailed) else answer, used
