"""One limit on the work of a sum, integral or optimum, shared with all that are nested in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from pacverify.core.errors import LimitError
from pacverify.numeric.certified.precision import current_bits

MAX_OPERATIONS = 2_000_000  # at up to about 150 digits; longer numbers count for more


@dataclass
class WorkAccount:
    left: float
    refusals: int = 0  # tells of the limit even where its error was caught


_OPEN: ContextVar[WorkAccount | None] = ContextVar("the open account", default=None)


@contextmanager
def allowance(operations: float = MAX_OPERATIONS) -> Iterator[WorkAccount]:
    """Open an account, unless one is open already."""
    account = _OPEN.get() or WorkAccount(operations)
    token = _OPEN.set(account)
    try:
        yield account
    finally:
        _OPEN.reset(token)


def spend(operations: float) -> None:
    account = _OPEN.get()
    assert account is not None
    cost = operations * max(1.0, (current_bits() / 500) ** 2)
    if cost > account.left:
        account.refusals += 1
        raise LimitError(
            f"a sum, product, integral or optimum may take at most {MAX_OPERATIONS:,} operations; "
            "take fewer terms, or ask for fewer digits"
        )
    account.left -= cost
