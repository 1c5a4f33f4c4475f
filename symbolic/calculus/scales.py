"""Rates of growth as one variable T tends to +∞."""

from __future__ import annotations

from functools import lru_cache

from flint import fmpq

from pacverify.symbolic.algebra.elementary import Scope, exp, log
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.terms import ONE, ZERO, Term, as_term, total

# A scale is exp(Σ coefficient·level), and a level tends to ∞. The level (p, q, s) is
# T^p (log T)^q (log log T)^s, except that (0, 0, 0) is log log log T; these grow in the order of their
# tuples. Any other level, such as exp(T), is itself a scale.
Scale = frozenset[tuple["Level", Term]]
Level = tuple[fmpq | int, ...] | Scale
LOGS: list[Level] = [(0, 1, 0), (0, 0, 1), (0, 0, 0)]
UNIT: Scale = frozenset()


@lru_cache(maxsize=4096)
def times(first: Scale, second: Scale, power: int = 1) -> Scale:
    levels = dict(first)
    for level, coefficient in second:
        levels[level] = levels.get(level, ZERO) + coefficient * power
    return frozenset(pair for pair in levels.items() if not pair[1].is_zero)


def as_scale(level: Level) -> Scale:
    if not isinstance(level, tuple):
        return level
    if not any(level):
        raise Unsupported("a limit has logarithms nested three deep")
    return frozenset((key, as_term(power)) for key, power in zip(LOGS, level, strict=True) if power)


def as_level(scale: Scale) -> Level:
    """Of a scale that tends to ∞."""
    powers = {level: coefficient.rational for level, coefficient in scale}
    if None in powers.values() or not powers.keys() <= set(LOGS):
        return scale
    return tuple(powers.get(key) or fmpq(0) for key in LOGS)


def scale_term(scale: Scale, large: Term, scope: Scope) -> Term:
    """The scale as a term in T, which is `large`."""

    def value(level: Level) -> Term:
        if level == LOGS[0]:
            return log(large, scope)
        if level in LOGS:
            return log(value(LOGS[LOGS.index(level) - 1]), scope)
        return scale_term(as_scale(level), large, scope)

    return exp(total(value(level) * coefficient for level, coefficient in scale)) if scale else ONE


class Order:
    """Compares scales. Each sign that this depends on is proved by the scope."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._known: dict[tuple[Scale, Scale], int] = {}

    def compare(self, first: Scale, second: Scale) -> int:
        """1 if first/second tends to ∞, -1 if it tends to 0, and 0 if they are equal."""
        if (first, second) not in self._known:
            self._known[first, second] = self._direction(dict(times(first, second, -1)))
        return self._known[first, second]

    def _direction(self, levels: dict[Level, Term]) -> int:
        while levels:
            top, *others = levels
            equals = [top]
            for level in others:
                if (order := self._compare_levels(level, equals[0])) >= 0:
                    equals = [level] if order else [*equals, level]
            if sign := self._scope.sign(total(levels.pop(level) for level in equals)):
                return sign
        return 0

    def _compare_levels(self, first: Level, second: Level) -> int:
        if isinstance(first, tuple) and isinstance(second, tuple):
            return (first > second) - (first < second)
        if LOGS[2] in (first, second):  # the slowest of all
            return 1 if second == LOGS[2] else -1
        return self.compare(as_scale(first), as_scale(second))
