"""The Cauchy–Schwarz inequality and Hölder's, for means, sums and integrals."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pacverify.formulas.tree import Binary, Binder, Constant
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.forms import ONE, Form, term
from pacverify.symbolic.probability.normal.functions import HALF, absolute, divide, power, raised, reciprocal
from pacverify.symbolic.probability.normal.knowledge import Over
from pacverify.symbolic.probability.normal.linear import LINEAR
from pacverify.symbolic.probability.normal.reading import body_of, range_of
from pacverify.symbolic.probability.normal.writing import tree
from pacverify.symbolic.probability.theorems.scene import Conclusion, NamedTheorem, Scene
from pacverify.symbolic.proof.rules import ProbabilityRule


def _triples(scene: Scene) -> Iterator[tuple[Any, ...]]:
    for (reach, a), (other, b) in itertools.combinations(scene.roots, 2):
        if reach == other:
            yield reach, a * a, b * b, a * b
    for reach in dict.fromkeys(each.reach for each in scene.own):
        bodies = [body for each, body in scene.integrands if each == reach and len(body.terms) <= 12][:8]
        bodies += [ONE] * (reach.family != "law" and reach.is_bounded)
        inner = scene.setting.within(reach)
        for first, second in itertools.combinations(bodies, 2):
            both = first * second
            thirds = [body for body in bodies if body not in (first, second) and (body * body).ratio(both)]
            if (
                not thirds
                and both.single
                and both.single[1] > 0
                and inner.holds(first, ">=")
                and inner.holds(second, ">=")
            ):
                root = term((e, p * HALF) for e, p in both.single[0])
                has_roots = any(p.denominator > 1 and e.kind != "exp" for m in root.terms for e, p in m)
                thirds = [] if has_roots else [root, raised(inner, both, HALF)]
            yield from ((reach, first, second, third) for third in dict.fromkeys(thirds))


def cauchy_schwarz(
    setting: Setting, reach: Over, first: Form, second: Form, third: Form
) -> Conclusion | None:
    inner, scale = setting.within(reach), (third * third).ratio(first * second)
    if scale is None or scale <= 0 or not (inner.shows(first, ">=") and inner.shows(second, ">=")):
        return None
    a, b, mixed = (setting.integral(reach, body) for body in (first, second, third))
    return Conclusion(mixed * mixed, "<=", a * b * scale, {"first": tree(first), "second": tree(second)})


class Moment(NamedTuple):
    """The mean, sum or integral of |base| to the power `order`."""

    base: Form
    order: Form


def _moments(setting: Setting) -> Iterator[tuple[Over, Moment]]:
    """Those written as E[|f|^p], or as E[g]^(1/p)."""
    for node in setting.written:
        root = node if isinstance(node, Binary) and node.operator == "^" else None
        if isinstance(binder := root.left if root else node, Binder) and binder.kind in LINEAR:
            with suppress(Unsupported):
                inner = setting.within(reach := range_of(setting, binder))
                body = body_of(inner, binder)
                if isinstance(body, Binary) and body.operator == "^" and body.left != Constant("e"):
                    if (order := inner.form(body.right)).names.isdisjoint(inner.variables):
                        yield reach, Moment(inner.form(body.left), order)
                elif root and inner.holds(inner.form(body), ">"):
                    share = setting.form(root.right)
                    yield reach, Moment(power(inner, inner.form(body), share), reciprocal(share))


def _conjugates(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """Two moments, or one with the constant 1. Squares are left to the Cauchy–Schwarz inequality."""
    found = [each for each in dict.fromkeys(_moments(scene.setting)) if each[1].order.rational not in (1, 2)]
    for (reach, first), (other, second) in itertools.combinations(found, 2):
        if reach == other:
            yield reach, first, second
    for reach, moment in found:
        if reach.is_bounded and (moment.order.rational is None or reach.family != "law"):
            yield reach, moment, Moment(ONE, divide(moment.order, moment.order - 1))


def holder(setting: Setting, reach: Over, first: Moment, second: Moment) -> Conclusion | None:
    inner, both = setting.within(reach), (first, second)
    if not setting.shows(first.order - 1, ">") or not setting.shows(second.order, ">"):
        return None
    shares = [reciprocal(each.order) for each in both]
    if not setting.shows(shares[0] + shares[1] - 1, "="):
        return None
    f, g = (absolute(inner, each.base) for each in both)
    if not (inner.defines(tree(f)) and inner.defines(tree(g))):
        return None
    a, b = (
        power(setting, setting.integral(reach, power(inner, base, each.order)), share)
        for base, each, share in zip((f, g), both, shares, strict=True)
    )
    return Conclusion(setting.integral(reach, f * g), "<=", a * b, {"first": tree(f), "second": tree(g)})


THEOREMS = (
    NamedTheorem(ProbabilityRule.CAUCHY_SCHWARZ, _triples, cauchy_schwarz),
    NamedTheorem(ProbabilityRule.HOLDER, _conjugates, holder),
)
