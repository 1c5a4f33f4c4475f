"""One limit on the work of a sum, integral or optimum, shared with all that are nested in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pacverify.core.errors import LimitError
from pacverify.numeric.certified.precision import current_bits

MAX_OPERATIONS = 2_000_000  # at up to about 150 digits; longer numbers count for more
_LEFT: ContextVar[list[float] | None] = ContextVar("operations left", default=None)


@contextmanager
def allowance(operations: float = MAX_OPERATIONS) -> Iterator[None]:
    """Open an account, unless one is open already."""
    token = _LEFT.set(_LEFT.get() or [operations])
    try:
        yield
    finally:
        _LEFT.reset(token)


def spend(operations: float) -> None:
    account = _LEFT.get()
    assert account is not None
    cost = operations * max(1.0, (current_bits() / 500) ** 2)
    if cost > account[0]:
        raise LimitError(
            f"a sum, product, integral or optimum may take at most {MAX_OPERATIONS:,} operations; "
            "take fewer terms, or ask for fewer digits"
        )
    account[0] -= cost
