"""Arb's precision is one global setting. This is the only place that changes it."""

import os
import threading

from flint import ctx

_lock = threading.RLock()


def _renew_lock() -> None:
    # A forked child has one thread, and must not wait for a lock that another thread held.
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


class working_precision:
    """`with working_precision(bits):` sets Arb's precision, keeps other threads out, and restores it."""

    __slots__ = ("_bits", "_held", "_previous")

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        self._held = _lock
        self._held.acquire()
        self._previous = ctx.prec
        ctx.prec = self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._previous
        self._held.release()


def current_bits() -> int:
    return int(ctx.prec)
