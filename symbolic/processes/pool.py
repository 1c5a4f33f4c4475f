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
import time
from collections import deque

from pacverify.core.errors import InputError
from pacverify.core.findings import Finding, Verdict
from pacverify.symbolic.claims.statement import Claim

_SERVE = "from pacverify.symbolic.processes.worker import serve; serve()"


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
        )

    def send(self, request: object) -> None:
        assert self.process.stdin
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()

    def receive(self) -> object:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def stop(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError), self.process:
            pass  # leaving the block closes the pipes and waits


_idle: deque[_Worker] = deque()
_busy: set[_Worker] = set()


@atexit.register
def stop_workers() -> None:
    while _idle:
        _idle.pop().stop()
    for worker in list(_busy):
        worker.process.kill()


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
    worker = _Worker()
    try:
        worker.receive()
    except EOFError:
        worker.stop()
        raise OSError("the prover's process did not start") from None
    return worker


def decide_apart(claim: Claim, index: int, seconds: float) -> tuple[Finding, float]:
    """The verdict on one link of a claim, and the time that it took, without that of starting a process."""
    _busy.add(worker := _take())
    start = time.monotonic()
    try:
        worker.send((claim, index, seconds))
        answer = worker.receive()
    except (EOFError, OSError, pickle.UnpicklingError):
        worker.stop()
        why = "the time ran out" if time.monotonic() - start >= seconds else "the prover's process ended"
        answer = Finding("", Verdict.UNDECIDED, f"{why} in the middle of one large step of the algebra")
    except BaseException:
        worker.stop()
        raise
    else:
        _idle.append(worker)
    finally:
        _busy.discard(worker)
    if isinstance(answer, InputError):
        raise answer
    assert isinstance(answer, Finding)
    return answer, time.monotonic() - start
