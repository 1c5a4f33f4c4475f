"""Bounds on a curve that hold for all z beyond a point, on the real line or in a narrow sector around it.

A curve is enclosed by a few terms, each a coefficient times a scale. A scale is exp(Σ rate·level), and the
level (a, b) is z^a (log z)^b, except that (0, 0) is log log z. A coefficient or a rate that is a ball stands
for an analytic function with values in that ball, so it cancels only against itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cmp_to_key, reduce
from typing import Any

from flint import acb, arb, fmpq

from pacverify.numeric.binders.curves import Curve
from pacverify.numeric.binders.work import spend

_Level = tuple[fmpq, fmpq]
_Scale = dict[_Level, Any]  # rates and coefficients are fmpq or acb
_Monomial = tuple[Any, _Scale]
Terms = list[_Monomial]
_NIL, _UNIT = fmpq(0), fmpq(1)
_LOG, _LOG_LOG = (_NIL, _UNIT), (_NIL, _NIL)
_MAX_TERMS = 6
_SPAN = arb(0).union(arb(1))
_DISC = acb(arb(0, 1), arb(0, 1))


class Unbounded(Exception):
    """No bound was found from this point on. One from further out may exist."""


def _is_zero(number: Any) -> bool:
    return bool(number == 0)


def _choose(power: fmpq, k: int) -> fmpq:
    return math.prod(((power - j) / (j + 1) for j in range(k)), start=_UNIT)


def _log_coefficient(z: Any, k: int) -> Any:
    return -((-1 / z) ** k) / k if k else _NIL if z == 1 else acb(z).log()


def _finite(ball: acb) -> acb:
    if not ball.is_finite():
        raise Unbounded
    return ball


class Beyond:
    """All z with |z| ≥ start and |arg z| ≤ angle; or, with `whole`, only the whole numbers among them.

    Functions are expanded to `order`, which says how many terms may cancel.
    """

    def __init__(self, start: arb, angle: float = 0, *, whole: bool = False, order: int = 1) -> None:
        assert start >= 3
        self._log, self._whole, self._order = start.log(), whole, order
        self._rates: dict[object, tuple[Any, Any, Any]] = {}
        self._turn = acb(0, arb(0, angle))
        self._log_turn = (1 + self._turn / self._log).log()  # holds log(log z / log |z|)
        self._disc = _DISC if angle else acb(arb(0, 1))

    def terms(self, curve: Curve) -> Terms:
        spend(30 * self._order**2 * len(curve.steps))
        table: dict[str, Callable[..., Terms]] = {
            "+": lambda x, y: self._collected(x + y),
            "-": self._difference,
            "*": self._times,
            "/": lambda x, y: self._times(x, self._power(y, -_UNIT)),
            "power": self._power,
            "exp": self._exp,
            "log": self._logarithm,
            "erf": self._erf,
            "gamma": self._gamma,
            "min": lambda x, y: x if self.sign(self._difference(x, y)) < 0 else y,
            "alternate": self._alternate,
            "opaque": self._opaque,
        }
        result: Terms = curve.run([(_UNIT, {_LOG: _UNIT})], lambda c: self._collected([(c, {})]), table)
        return result

    def enclosure(self, terms: Terms) -> acb:
        """A ball that holds all values."""
        return _finite(sum((self._range(scale) * c for c, scale in terms), acb(0)))

    def floor(self, terms: Terms) -> arb:
        """A lower bound on the real line. It is the limit itself, if that is approached from above."""
        ball = self.enclosure(terms)
        with suppress(Unbounded):
            if self.sign([term for term in terms if term[1]]) > 0:
                ball = self.enclosure([term for term in terms if not term[1]])
        return ball.real.lower()

    def sign(self, terms: Terms) -> int:
        coefficient, _, rest = self._leading(terms)
        real = (self.enclosure(rest) + coefficient).real
        if not (real > 0 or real < 0):
            raise Unbounded
        return 1 if real > 0 else -1

    def decay(self, terms: Terms) -> tuple[arb, arb]:
        """M and s ≤ 0 such that the size is at most M·(|z|/start)^s."""
        bounds = [(acb(c).abs_upper(), *self._decay(scale)) for c, scale in terms]
        size = sum((c * size for c, size, _ in bounds), arb(0))
        return size.upper(), max((slope for *_, slope in bounds), default=arb(-2))

    def least_size(self, terms: Terms) -> tuple[arb, bool]:
        """A lower bound on the size, and whether the size tends to infinity."""
        coefficient, scale, rest = self._leading(terms)
        size, slope = self._decay(self._product({}, scale, -1))
        least = (self.enclosure(rest) + coefficient).abs_lower()
        return (least / size).lower(), bool(least > 0 and (slope < 0 or self._falls(scale, -1)))

    def limit(self, terms: Terms) -> Any:
        """A number or ball that holds the limit, if there is one. It holds every limit point."""
        self.enclosure(terms)
        lasting = [(c, scale) for c, scale in terms if not self._falls(scale)]
        return sum((self._range(scale) * c if scale else c for c, scale in lasting), _NIL)

    def _product(self, first: _Scale, second: _Scale, power: Any = 1) -> _Scale:
        rates = {
            level: self._rate(first.get(level, _NIL), second.get(level, _NIL), power)
            for level in first | second
        }
        return {level: rate for level, rate in rates.items() if not _is_zero(rate)}

    def _rate(self, first: Any, second: Any, power: Any) -> Any:
        """first + power·second. Equal operands give one object, so that (k + 1)·2^k keeps one rate."""
        if first is second and power == -1:
            return _NIL
        if second is _NIL or (first is _NIL and power == 1):
            return first if second is _NIL else second
        key = (id(first), id(second), str(power))
        return self._rates.setdefault(key, (first + second * power, first, second))[0]

    def _falls(self, scale: _Scale, power: int = 1) -> bool:
        """Whether a power of the scale tends to 0, on the real line."""
        return bool(scale) and bool(acb(scale[max(scale)] * power).real < 0)

    def _level(self, level: _Level) -> arb:
        return (
            self._log.log()
            if level == _LOG_LOG
            else (self._log * level[0] + self._log.log() * level[1]).exp()
        )

    def _decay(self, scale: _Scale) -> tuple[arb, arb]:
        """As `decay`, from the derivative of log |scale| with respect to log |z|."""
        exponent, slopes = arb(0), dict[_Level, arb]()
        for level, rate in scale.items():
            (a, b), rate = level, acb(rate)
            if level in (_LOG, _LOG_LOG):
                exponent += (rate * (self._turn if level == _LOG else self._log_turn)).real.upper()
            else:
                rate *= (self._turn * a + self._log_turn * b).exp()
            most = _finite(rate).real.upper()
            exponent += most * self._level(level)
            for key, factor in (((_NIL, -_UNIT), 1),) if level == _LOG_LOG else ((level, a), ((a, b - 1), b)):
                if factor:
                    slopes[key] = slopes.get(key, arb(0)) + most * factor
        if not slopes:
            return exponent.exp(), arb(0)
        top = max(slopes)
        total = slopes.pop(top)
        for (a, b), slope in slopes.items():
            if not slope <= 0:
                if not self._log * (top[0] - a) >= b - top[1]:
                    raise Unbounded
                total += slope * (self._log * (a - top[0]) + self._log.log() * (b - top[1])).exp()
        if not (total <= 0 and (top <= _LOG_LOG or self._log * top[0] >= -top[1])):
            raise Unbounded
        slope = arb(0) if top < _LOG_LOG else total if top == _LOG_LOG else total * self._level(top)
        return exponent.exp(), min(slope.upper(), arb(0))

    def _range(self, scale: _Scale) -> acb:
        if not scale:
            return acb(1)
        size = self._decay(scale)[0].upper()
        if self._turn == 0 and all(acb(rate).imag == 0 for rate in scale.values()):
            return acb(_SPAN * size)
        return _DISC * size

    def _collected(self, terms: Iterable[_Monomial]) -> Terms:
        merged: Terms = []
        for coefficient, scale in terms:
            _finite(acb(coefficient))
            same = next(
                (i for i, (_, other) in enumerate(merged) if not self._product(scale, other, -1)), None
            )
            if same is None:
                merged.append((coefficient, scale))
            else:
                merged[same] = (merged[same][0] + coefficient, scale)
        merged = [term for term in merged if not _is_zero(term[0])]
        if len(merged) <= _MAX_TERMS:
            return merged
        merged.sort(key=cmp_to_key(self._by_size))
        coefficient, scale, rest = self._leading(merged[_MAX_TERMS - 1 :])
        return [*merged[: _MAX_TERMS - 1], (self.enclosure(rest) + coefficient, scale)]

    def _by_size(self, x: _Monomial, y: _Monomial) -> int:
        """The larger comes first. Only the quality of a bound depends on this order."""
        return 1 if self._falls(self._product(x[1], y[1], -1)) else -1

    def _leading(self, terms: Terms) -> tuple[Any, _Scale, Terms]:
        """c, scale and rest, with terms = scale·(c + rest)."""
        if not terms:
            raise Unbounded
        lead = reduce(lambda x, y: y if self._by_size(x, y) > 0 else x, terms)
        rest = [(term[0], self._product(term[1], lead[1], -1)) for term in terms if term is not lead]
        return lead[0], lead[1], rest

    def _difference(self, x: Terms, y: Terms) -> Terms:
        return self._collected(x + [(-c, scale) for c, scale in y])

    def _times(self, x: Terms, y: Terms) -> Terms:
        return self._collected((a * b, self._product(s, t)) for a, s in x for b, t in y)

    def _near(self, centre: Any, rest: Terms, taylor: Callable[[Any, int], Any]) -> Terms:
        """f(centre + rest) by Taylor's theorem, given f's k-th coefficient at a number or over a ball."""
        result: Terms = [(taylor(self.enclosure(rest) * _SPAN + centre, self._order), {})]
        _finite(acb(result[0][0]))
        for k in reversed(range(self._order)):
            result = self._collected([(taylor(centre, k), {}), *self._times(result, rest)])
        return result

    def _power(self, x: Terms, power: fmpq) -> Terms:
        if power.q == 1 and 0 <= power <= 4:
            return reduce(self._times, [x] * int(power.p), [(_UNIT, {})])

        def raised(ball: Any, exponent: fmpq) -> Any:
            if exponent.q == 1:
                small = isinstance(ball, fmpq) and abs(exponent) < 100
                base = ball if small else acb(ball)
                return (base if exponent >= 0 else 1 / base) ** abs(int(exponent.p))
            return _UNIT if ball == 1 else (acb(ball).log(analytic=True) * exponent).exp()

        centre, scale, rest = self._leading(x)
        near = self._near(centre, rest, lambda z, k: raised(z, power - k) * _choose(power, k))
        return self._times(near, [(_UNIT, self._product({}, scale, power))])

    def _exp(self, x: Terms) -> Terms:
        centre, scale, rest = _NIL, _Scale(), Terms()
        for coefficient, part in x:
            if not part:
                centre += coefficient
            elif self._falls(part):
                rest.append((coefficient, part))
            elif part.keys() <= {_LOG, _LOG_LOG} and all(isinstance(rate, fmpq) for rate in part.values()):
                scale = self._product(scale, {(part.get(_LOG, _NIL), part.get(_LOG_LOG, _NIL)): coefficient})
            else:
                raise Unbounded
        near = self._near(centre, rest, lambda z, k: (_UNIT if z == 0 else acb(z).exp()) / math.factorial(k))
        return self._times(near, [(_UNIT, scale)])

    def _logarithm(self, x: Terms) -> Terms:
        centre, scale, rest = self._leading(x)
        if _LOG_LOG in scale:
            raise Unbounded
        _finite((self.enclosure(rest) * _SPAN + centre).log(analytic=True))
        near = self._near(centre, rest, _log_coefficient)
        levels = [(rate, self._product({}, {_LOG: a, _LOG_LOG: b})) for (a, b), rate in scale.items()]
        return self._collected(near + levels)

    def _erf(self, x: Terms) -> Terms:
        if any(scale and not self._falls(scale) for _, scale in x):
            if not self._turn == 0:
                raise Unbounded
            # For x ≥ 0, 1 − erf(x) lies between 0 and exp(−x²).
            sign, bell = fmpq(self.sign(x)), self._exp(self._difference([], self._times(x, x)))
            return self._difference([(sign, {})], self._times([(acb(_SPAN) * sign, {})], bell))
        centre, rest = sum((c for c, scale in x if not scale), _NIL), [term for term in x if term[1]]
        ball = self.enclosure(rest) * _SPAN + centre
        slope = (-ball * ball).exp() * 2 / acb.pi().sqrt()
        return self._collected([(acb(centre).erf(), {}), *self._times([(slope, {})], rest)])

    def _gamma(self, x: Terms) -> Terms:
        if all(not scale or self._falls(scale) for _, scale in x):
            return [(_finite(self.enclosure(x).gamma()), {})]
        # Stirling's formula, whose remainder is at most 1/(6|x|) where Re x > 0 (DLMF 5.11.ii).
        logarithm = self._logarithm(x)
        inverse = self._power(x, -_UNIT)
        coefficient, scale, rest = self._leading(x)
        turn = (self.enclosure(rest) + coefficient).log(analytic=True)
        if scale.keys() != {_LOG} or not abs((turn + self._turn * scale[_LOG]).imag) < 1.5:
            raise Unbounded
        main = self._difference(self._times(self._difference(x, [(fmpq(1, 2), {})]), logarithm), x)
        remainder = self._times([(self._disc / 6, {})], inverse)
        return self._exp(self._collected([*main, *remainder, ((2 * acb.pi()).log() / 2, {})]))

    def _alternate(self, x: Terms) -> Terms:
        """(−1)^x, which is defined only if x is whole."""
        numbers = [number for c, scale in x for number in (c, *scale.values())]
        whole = all(isinstance(number, fmpq) and number.q == 1 for number in numbers)
        if not (self._whole and whole and all(s.keys() <= {_LOG} and not self._falls(s) for _, s in x)):
            raise Unbounded
        return [(acb(arb(0, 1)), {})]

    def _opaque(self) -> Terms:
        raise Unbounded
