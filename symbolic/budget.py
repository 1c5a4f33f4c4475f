"""A limit on work, counted in steps so that a verdict does not depend on how busy the machine is."""

from __future__ import annotations

import math
import time

STEPS_A_SECOND = 5_000  # about what an idle core does; a step is about the work of trying one point


class OutOfBudget(Exception):
    """The steps are spent, or the deadline has passed. This says nothing about the claim."""


class Budget:
    """`steps` of work, and at most `seconds` on the clock.

    >>> whole = Budget(10)
    >>> whole.part(0.5).spend(4)
    >>> whole.left
    6
    """

    def __init__(self, steps: float, seconds: float = math.inf, lender: Budget | None = None) -> None:
        self.steps, self.spent = steps, 0
        self._deadline, self._lender = time.monotonic() + seconds, lender

    @classmethod
    def for_seconds(cls, seconds: float) -> Budget:
        """What a user's timeout buys."""
        return cls(seconds * STEPS_A_SECOND, seconds)

    @property
    def left(self) -> float:
        own = max(self.steps - self.spent, 0)
        return min(own, self._lender.left) if self._lender else own

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def spend(self, steps: int = 1) -> None:
        """Raises OutOfBudget once this budget, or one that it was lent from, has run out."""
        self.spent += steps
        if self._lender:
            self._lender.spend(steps)
        if self.spent > self.steps or time.monotonic() > self._deadline:
            raise OutOfBudget

    def part(self, share: float = 1, at_most: float = math.inf) -> Budget:
        """A share of what is left, and at most so many steps. What the part spends, this budget spends.

        Catch OutOfBudget around the use of a part. If this budget is out too, its next `spend` raises again.
        """
        return Budget(min(self.left * share, at_most), self.seconds_left * share, self)
