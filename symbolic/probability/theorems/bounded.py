"""Hoeffding's lemma and inequality, and the chord of exp: what a bounded range gives."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from pacverify.formulas.tree import Link
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.forms import ONE, ZERO, Form, as_form, term, total
from pacverify.symbolic.probability.normal.functions import divide, exp, reciprocal
from pacverify.symbolic.probability.normal.knowledge import Over
from pacverify.symbolic.probability.normal.means import members, summands
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.probability.theorems.scene import Conclusion, NamedTheorem, Scene
from pacverify.symbolic.probability.theorems.tails import Tail, at_most, tails_of
from pacverify.symbolic.proof.rules import ProbabilityRule


class Confined(NamedTuple):
    """A random form is `scale` times `variable`, which lies between two forms that are not random."""

    scale: Form
    variable: Form
    low: Form
    high: Form

    @property
    def width(self) -> Form:
        return (self.high - self.low) * self.scale

    @property
    def shown(self) -> dict[str, Any]:
        ends = (
            Link(tree(self.low), "<=", tree(self.variable)),
            Link(tree(self.variable), "<=", tree(self.high)),
        )
        return {"variable": tree(self.variable), "range": ends}


def _end(inner: Setting, variable: Form, side: int) -> Form | None:
    """A lower end for 1 and an upper end for -1: one that a hypothesis gives, or else a number."""
    moving, options = inner.variables, []
    for truth in inner.truths_about(variable):
        fixed = truth.form.varying(moving).get((), ZERO)
        scale = (truth.form - fixed).ratio(variable)
        if scale and scale * side > 0 and truth.relation in (">=", ">") and fixed.size:
            options.append(fixed * (-1 / scale))
    if (edge := inner.extent(variable * side).low).is_finite:
        options.append(as_form(Fraction(edge.value) * side))
    return next((end for end in options if inner.holds((variable - end) * side, ">=")), None)


def confined(inner: Setting, form: Form) -> Confined | None:
    pieces = form.varying(inner.variables)
    if not pieces or () in pieces:
        return None
    scale = next(iter(pieces.values()))
    ratios = [c.ratio(scale) for c in pieces.values()]
    if not all(ratios):
        return None
    variable = total(term(monomial, ratio) for monomial, ratio in zip(pieces, ratios, strict=True) if ratio)
    low, high = _end(inner, variable, 1), _end(inner, variable, -1)
    return Confined(scale, variable, low, high) if low and high else None


def _exponents(scene: Scene) -> Iterator[tuple[Any, ...]]:
    for reach, body in scene.own:
        if reach.family == "law" and body.single and all(e.kind == "exp" for e in body.elements):
            yield reach, total(element.body * power for element, power in body.single[0])


def hoeffding_lemma(setting: Setting, reach: Over, exponent: Form) -> Conclusion | None:
    inner = setting.within(reach)
    if (found := confined(inner, exponent)) is None:
        return None
    bound = exp(setting, setting.integral(reach, exponent) + found.width * found.width * Fraction(1, 8))
    return Conclusion(setting.integral(reach, exp(inner, exponent)), "<=", bound, found.shown)


def chord(setting: Setting, reach: Over, exponent: Form) -> Conclusion | None:
    inner = setting.within(reach)
    if (found := confined(inner, exponent)) is None or not setting.holds(found.high - found.low, ">"):
        return None
    share = divide(setting.integral(reach, found.variable) - found.low, found.high - found.low)
    first, last = (exp(setting, found.scale * end) for end in (found.low, found.high))
    return Conclusion(
        setting.integral(reach, exp(inner, exponent)), "<=", first + share * (last - first), found.shown
    )


def _squares(scene: Scene) -> Iterator[tuple[Any, ...]]:
    for reach, body in scene.own:
        if reach.family == "law" and body.single and [power for _, power in body.single[0]] == [2]:
            yield reach, body.elements[0].form


def chord_of_square(setting: Setting, reach: Over, variable: Form) -> Conclusion | None:
    if (found := confined(setting.within(reach), variable)) is None or found.scale != ONE:
        return None
    bound = setting.integral(reach, variable) * (found.low + found.high) - found.low * found.high
    return Conclusion(setting.integral(reach, variable * variable), "<=", bound, found.shown)


def hoeffding(setting: Setting, tail: Tail) -> Conclusion | None:
    summed = summands(setting, tail.reach, tail.variable)
    if summed is None or (member := members(setting, tail.reach, *summed)) is None:
        return None
    indices, outer = summed[0], setting.within(summed[0])
    inner = outer.within(tail.reach)
    if (found := confined(inner, member - member.varying(inner.variables).get((), ZERO))) is None:
        return None
    spread = setting.integral(indices, found.width * found.width)
    excess = setting.simplest(tail.threshold - setting.integral(tail.reach, tail.variable))
    if not (setting.shows(excess, ">=") or setting.holds(excess, ">=", grant=True)) or not setting.shows(
        spread, ">"
    ):
        return None
    return at_most(
        setting, tail, exp(setting, excess * excess * reciprocal(spread) * -2), variable=found.variable
    )


THEOREMS = (
    NamedTheorem(ProbabilityRule.HOEFFDING_LEMMA, _exponents, hoeffding_lemma),
    NamedTheorem(ProbabilityRule.CHORD, _exponents, chord),
    NamedTheorem(ProbabilityRule.CHORD, _squares, chord_of_square),
    NamedTheorem(ProbabilityRule.HOEFFDING, lambda scene: zip(tails_of(scene), strict=True), hoeffding),
)
