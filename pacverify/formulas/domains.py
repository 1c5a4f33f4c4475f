"""The ranges that a function's arguments and values lie in."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Domain:
    """An interval of the extended reals, whose ends are whole or infinite. A closed end may be ∞ itself."""

    low: int | float
    high: int | float
    ends: str  # "[]", "[)", "(]" or "()"
    whole: bool = False

    @classmethod
    def of(cls, text: str, whole: bool = False) -> Domain:
        """The domain that is written as, say, "[1, ∞)"."""
        low, high = ({"∞": math.inf, "-∞": -math.inf}.get(end) or int(end) for end in text[1:-1].split(", "))
        return cls(low, high, text[0] + text[-1], whole)

    @property
    def low_closed(self) -> bool:
        return self.ends[0] == "["

    @property
    def high_closed(self) -> bool:
        return self.ends[1] == "]"

    def __contains__(self, value: Fraction | float) -> bool:
        return (
            (self.low < value or (self.low_closed and value == self.low))
            and (value < self.high or (self.high_closed and value == self.high))
            and (not self.whole or value % 1 == 0)
        )

    def __str__(self) -> str:
        interval = f"{self.ends[0]}{self.low}, {self.high}{self.ends[1]}".replace("inf", "∞")
        return f"{'a whole number ' * self.whole}in {interval}"


EXTENDED = Domain.of("[-∞, ∞]")
REAL = Domain.of("(-∞, ∞)")
NONNEGATIVE = Domain.of("[0, ∞]")
POSITIVE = Domain.of("(0, ∞)")
UNIT = Domain.of("[0, 1]")
OPEN_UNIT = Domain.of("(0, 1)")
COUNT = Domain.of("[1, ∞)", whole=True)
