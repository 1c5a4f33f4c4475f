"""Rows worked on in batches, by processes or by any executor, with the results in the order of the rows."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from types import ModuleType
from typing import Any, TypeVar

from pacverify.core.errors import InputError, shorten

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.1  # long enough to pay for its messages, short enough to stop promptly
_MAX_BATCH = 1024
_ALONE_SECONDS = 0.25  # a job this short ends before new processes would help
_FOREIGN_WORKERS = 32  # kept busy on an executor whose size is not given
_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 20  # for a scheduler to replace its last worker


class Workers:
    """Runs batches on `executor`, or else on `count` processes of its own (by default, one for each core)."""

    def __init__(self, count: int | None = None, executor: Executor | None = None) -> None:
        if count is not None and (not isinstance(count, int) or not 1 <= count <= 1024):
            raise InputError(f"workers must be a whole number from 1 to 1024, not {count!r}")
        self._executor = executor
        self._pool: ProcessPoolExecutor | None = None
        self._count = count or (_FOREIGN_WORKERS if executor else _cores())
        self._alone_until = time.monotonic() + (0 if count else _ALONE_SECONDS)

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, work: Callable[[list[T]], R], rows: Iterable[T]) -> Generator[tuple[int, R], None, None]:
        """Each batch's size and result. Only a few batches exist at a time, so memory does not grow.

        Batches are sized by the clock, so a result must not depend on where its batch starts or ends.
        """
        remaining, size = iter(rows), 1
        pending: deque[tuple[int, Future[tuple[R, float]]]] = deque()
        try:
            while (batch := list(islice(remaining, size))) or pending:
                if batch:
                    pending.append((len(batch), self._submit(work, batch)))
                if not batch or len(pending) >= 3 * self._count or pending[0][1].done():
                    count, future = pending.popleft()
                    result, seconds = future.result()
                    fitting = int(count * _BATCH_SECONDS / max(seconds, 1e-6))
                    size = max(1, min(fitting, 8 * count, _MAX_BATCH))
                    yield count, result
        except (BrokenExecutor, CancelledError) as error:
            raise ChildProcessError("a worker stopped before its rows were done") from error
        finally:
            if not self._pool:  # a pool cancels its own when it shuts down
                for _, future in pending:
                    future.cancel()

    def _submit(self, work: Callable[[list[T]], R], batch: list[T]) -> Future[tuple[R, float]]:
        if not self._executor and self._count > 1 and time.monotonic() >= self._alone_until:
            self._executor = self._pool = ProcessPoolExecutor(self._count, initializer=_follow_parent)
        if self._executor:
            with _without_main() if self._pool else nullcontext():
                return self._executor.submit(_timed, work, batch)
        future: Future[tuple[R, float]] = Future()
        future.set_result(_timed(work, batch))
        return future


@contextmanager
def _without_main() -> Iterator[None]:
    """A spawned process runs the user's script again, which crashes unless that has a `__main__` guard.

    Our workers need nothing from the script, so it is hidden while they may be starting.
    """
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _timed(work: Callable[[list[T]], R], batch: list[T]) -> tuple[R, float]:
    start = time.perf_counter()
    return work(batch), time.perf_counter() - start


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """End with the parent, even if it is killed, and end without a traceback on Ctrl-C."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the Dask scheduler at `address`, and the number of its workers' threads."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            '--scheduler needs Dask: run pip install ".[dask]" in a clone of pacverify'
        ) from None
    place = f"the Dask scheduler at {shorten(address)}"
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{place} cannot be reached: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"{place} has no workers") from None
        over, deserted = threading.Event(), threading.Event()
        threading.Thread(target=_watch, args=(client, over, deserted), daemon=True).start()
        try:
            yield client.get_executor(pure=False), min(1024, max(1, sum(client.nthreads().values())))
        except KilledWorker:
            raise ChildProcessError(f"the workers of {place} died on these rows") from None
        except Exception:
            if not deserted.is_set():
                raise
            raise ChildProcessError(f"{place} has had no workers for {_PATIENCE_SECONDS} s") from None
        finally:
            over.set()


def _watch(client: Any, over: threading.Event, deserted: threading.Event) -> None:
    """A scheduler with no workers keeps its tasks for ever. Closing the client cancels them."""
    seen = time.monotonic()
    while not over.wait(_PATIENCE_SECONDS / 20):
        with suppress(OSError, RuntimeError):  # a scheduler that is gone has no workers
            seen = time.monotonic() if client.nthreads() else seen
        if time.monotonic() - seen > _PATIENCE_SECONDS:
            deserted.set()
            client.close()
            return
