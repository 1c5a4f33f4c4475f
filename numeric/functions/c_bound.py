"""The greatest C-bound over a kl ball of laws on three outcomes, on certified values.

Two voters both err with chance t, disagree with chance d, and are both right with chance u. The margin has
the moments m₁ = u − t and m₂ = 1 − 2d. The C-bound is F = 1 − m₁²/m₂, and d ≤ 2(√t − t) says that F ≥ 0.

Any law in the ball bounds the supremum from below. From above, F ≤ 1 − 2s·m₁ + s²·m₂ for every s, which is
1 + s(s + 2) − s·E g with the gaps g = (0, 2 + 2s, 4). For every x ≥ 0, the weighted means give
x + E g ≥ e⁻ᶜ Π (x + gᵢ)^qᵢ throughout the ball around q. The two bounds meet at the best s and x.
"""

from __future__ import annotations

import itertools

from flint import arb, fmpq

from pacverify.core.errors import LimitError
from pacverify.numeric.certified.intervals import ONE, Value, as_ball, ends, hull, infinite
from pacverify.numeric.certified.precision import current_bits, working_precision
from pacverify.numeric.functions.binomial import xi
from pacverify.numeric.solvers.bracketing import rising_root

ThreeMasses = tuple[arb, arb, arb]
_MAX_BITS = 20_000


def majority_vote_c2(tandem: Value, disagreement: Value, kl: Value, n2: Value, delta: Value) -> Value:
    bits = current_bits()
    if bits > _MAX_BITS:
        raise LimitError("majority_vote_c2 takes up to 5,000 digits")
    assert isinstance(n2, fmpq)
    if infinite(kl):
        return ONE
    with working_precision(bits + 2 * n2.height_bits() + 32):
        radius = (2 * as_ball(kl) + ((as_ball(xi(n2)) + arb(n2)) / as_ball(delta)).log()) / arb(n2)
        pairs = itertools.product(
            dict.fromkeys(map(_exact, ends(tandem))), dict.fromkeys(map(_exact, ends(disagreement)))
        )
        corners = [(t, d, 1 - t - d) for t, d in pairs]
        if any(corner[2] < 0 for corner in corners):
            return hull(arb(0), arb(1))
        return _supremum([(arb(t), arb(d), arb(u)) for t, d, u in corners], radius, bits)


def _exact(end: fmpq | arb) -> fmpq:
    return end if isinstance(end, fmpq) else end.fmpq()


def _supremum(corners: list[ThreeMasses], radius: arb, bits: int) -> Value:
    """The divergence is convex in q and the log mean is linear, so a box needs only its corners."""
    t, d, u = ((sum(masses, arb(0)) / len(corners)).mid() for masses in zip(*corners, strict=True))
    ball = _Ball((t, d, u), radius.mid(), bits)
    if u > t or 2 * d > 1:
        s = rising_root(ball.slope, arb(0), bits // 2 + 8).exp().mid()
        x, law = ball.farthest(s)
    else:
        s, x, law = arb(0), arb(1), ball.centre
    first, second = _moments(_pulled_inside(law, ball.centre, corners, radius))
    if first <= 0 and second >= 0:
        return ONE
    means = (_log_mean(corner, x, s) for corner in corners)
    highest = max((1 + s * (s + 2 + x - (mean - radius).exp())).upper() for mean in means)
    if highest < 0:
        return ONE  # no law in the ball is that of a vote
    first = first.max(arb(0))
    lowest = 1 - first * first / second if second > 0 else arb(-1)
    return hull(lowest, highest.min(arb(1))) if lowest >= 0 else hull(arb(0), arb(1))


class _Ball:
    """The search, which needs no rigour."""

    def __init__(self, centre: ThreeMasses, radius: arb, bits: int) -> None:
        self.centre, self._radius, self._bits = centre, radius, bits
        self._log_x = -radius.log().mid() / 2

    def farthest(self, s: arb) -> tuple[arb, ThreeMasses]:
        """The best x for this s, and the law in the ball at which E g is least."""

        def room(log_x: arb) -> arb:
            return self._radius - self._divergence(log_x.exp(), s)

        if self.centre[0] == 0 and self._divergence(arb(0), s).mid() <= self._radius:
            x = arb(0)
        else:
            self._log_x = rising_root(room, self._log_x, self._bits // 2 + 24)
            x = self._log_x.exp().mid()
        scale = (_log_mean(self.centre, x, s) - self._radius).exp()
        _, d, u = self.centre
        d, u = (scale * d / (x + 2 + 2 * s)).mid(), (scale * u / (x + 4)).mid()
        return x, (1 - d - u, d, u)

    def _divergence(self, x: arb, s: arb) -> arb:
        """Of the centre q from the law that is proportional to qᵢ/(x + gᵢ)."""
        total = sum((mass / factor for mass, factor in _factors(self.centre, x, s)), arb(0))
        return _log_mean(self.centre, x, s) + total.log()

    def slope(self, log_s: arb) -> arb:
        """It turns positive at the best s, or where the laws begin whose C-bound is 1."""
        s = log_s.exp().mid()
        first, second = _moments(self.farthest(s)[1])
        return s * second - first.max(arb(0))


def _factors(law: ThreeMasses, x: arb, s: arb) -> list[tuple[arb, arb]]:
    return [
        (mass, x + gap)
        for mass, gap in zip(law, (arb(0), 2 + 2 * s, arb(4)), strict=True)
        if not mass.is_zero()
    ]


def _log_mean(law: ThreeMasses, x: arb, s: arb) -> arb:
    """log Π (x + gᵢ)^qᵢ."""
    return sum((mass * factor.log() for mass, factor in _factors(law, x, s)), arb(0))


def _moments(law: ThreeMasses) -> tuple[arb, arb]:
    return law[2] - law[0], 1 - 2 * law[1]


def _pulled_inside(
    law: ThreeMasses, centre: ThreeMasses, corners: list[ThreeMasses], radius: arb
) -> ThreeMasses:
    """A law on the way to the centre that certainly lies in every corner's ball, or else NaNs."""
    pull = arb(0)
    for _ in range(100):
        d, u = (
            (mass + pull * (middle - mass)).mid() for mass, middle in zip(law[1:], centre[1:], strict=True)
        )
        inside = (1 - d - u, d, u)
        excesses = [_kl3(corner, inside) - radius for corner in corners]
        if all(mass >= 0 for mass in inside) and all(excess <= 0 for excess in excesses):
            return inside
        needed = [(excess / radius).upper() for excess in excesses if excess.is_finite()]
        pull = max(4 * pull, arb((1, 8 - current_bits())), *needed).mid()
        if pull > 1:
            break
    return arb.nan(), arb.nan(), arb.nan()


def _kl3(q: ThreeMasses, p: ThreeMasses) -> arb:
    return sum((a * (a / b).log() for a, b in zip(q, p, strict=True) if not a.is_zero()), arb(0))
