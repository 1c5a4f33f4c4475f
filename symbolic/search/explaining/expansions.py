"""Asymptotic expansions, written in the limit's own variable."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from pacverify.formulas.tree import Binary, Call, Expr, Link, Name
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra.elementary import substitute
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.algebra.terms import ONE, Term, variable
from pacverify.symbolic.algebra.writing import Writer, number, product_of, sum_of
from pacverify.symbolic.budget import OutOfBudget
from pacverify.symbolic.calculus.germs import Toward
from pacverify.symbolic.calculus.scales import LOGS, Scale, as_scale
from pacverify.symbolic.calculus.series import Series
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.explaining.situations import NOUGHT, Page


class _Scales:
    """Writes scales in T, where the variable is ±T or its distance from the target is 1/T."""

    def __init__(self, x: Name, toward: Toward, writer: Writer) -> None:
        self._writer, self._finite = writer, isinstance(toward.target, Term)
        self._offset = (
            variable(x.name) - toward.target if isinstance(toward.target, Term) else variable(x.name)
        )
        self._sign = toward.direction if isinstance(toward.target, Term) else 1 if toward.target > 0 else -1
        self._base = writer.tree(self._offset * self._sign)

    def times(self, coefficient: Term, scale: Scale) -> tuple[bool, Expr]:
        """Whether it is subtracted, and its size."""
        degree, plain = dict(scale).get(LOGS[0], ONE).rational, self._base
        if LOGS[0] in dict(scale) and degree is not None and degree.q == 1:  # x³ for -(-x)³
            coefficient, plain = (
                coefficient * self._sign ** abs(int(degree.p)),
                self._writer.tree(self._offset),
            )
        negative = all(c < 0 for c in coefficient.top.coeffs())
        size, above, below = -coefficient if negative else coefficient, list[Expr](), list[Expr]()
        large = Binary("/", number(fmpq(1)), self._base) if self._finite else self._base
        bases = dict(zip(LOGS, (plain, log := Call("log", (large,)), Call("log", (log,))), strict=True))
        for level, power in sorted(scale, key=lambda pair: (pair[0] != LOGS[0], str(pair[1].top))):
            if level not in bases:
                above.append(Call("exp", (sum_of([self.times(power, as_scale(level))]),)))
                continue
            power = -power if self._finite and level == LOGS[0] else power
            inverted = power.rational is not None and power.rational < 0
            power = -power if inverted else power
            part = bases[level] if power == ONE else Binary("^", bases[level], self._writer.tree(power))
            (below if inverted else above).append(part)
        factor = self._writer.tree(size)
        if size.rational is not None and (above or below):
            factor, below = (
                number(fmpq(size.rational.p)),
                [number(fmpq(size.rational.q))] * (size.rational.q != 1) + below,
            )
        top = product_of([factor] * (factor != number(fmpq(1))) + above)
        return negative, Binary("/", top, product_of(below)) if below else top

    def sum(self, series: Series) -> Expr:
        summands = [self.times(coefficient, scale) for scale, coefficient in series.terms]
        if series.remainder is not None:
            summands.append((False, Call("O", (self.times(ONE, series.remainder)[1],))))
        result = sum_of(summands[:1]) if summands else NOUGHT
        for negative, part in summands[1:]:
            result = Binary("-" if negative else "+", result, part)
        return result


def expansion(
    formula: Expr, term: Term, x: Name, toward: Toward, page: Page, rule: ScalarRule = ScalarRule.EXPANSION
) -> Iterator[Proof]:
    """The formula's expansion, if it has one. `term` is its value along the approach."""
    try:
        series = toward.series(term)
    except (Obstacle, OutOfBudget):
        return
    point, scales = page.shown.tree(toward.target), _Scales(x, toward, page.shown)
    side = "" if not isinstance(toward.target, Term) else "+" if toward.direction > 0 else "-"
    verb = {"": " tends to ", "+": " falls to ", "-": " rises to "}[side]
    arguments = {"variable": x, "point": point, "side": side, "approach": (x, verb, point)}
    link = Link(formula, "=", scales.sum(series))
    yield Proof(rule, link, (), arguments, routine=unparse(link.left) == unparse(link.right))


def end_expansion(function: Term, x: Name, toward: Toward, page: Page) -> list[Proof]:
    try:
        term = substitute(function, {x.name: toward.position}, toward)
    except (Obstacle, OutOfBudget):
        return []
    return list(expansion(page.shown.tree(function), term, x, toward, page))
