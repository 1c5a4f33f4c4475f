"""Jensen's inequality, for means, finite averages and weights."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Number,
    Unknown,
    children,
    free_names,
    replace_part,
    substitute,
    walk,
)
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.hypotheses.session import outside_binders
from pacverify.symbolic.probability.hypotheses.setting import Setting
from pacverify.symbolic.probability.normal.forms import ONE, ZERO, Element, Form, term, total
from pacverify.symbolic.probability.normal.functions import divide, log
from pacverify.symbolic.probability.normal.knowledge import Over
from pacverify.symbolic.probability.normal.linear import LINEAR, is_linear, measure, pointwise, ranges
from pacverify.symbolic.probability.normal.writing import element_tree, tree
from pacverify.symbolic.probability.theorems.convexity import HOLES, curvature, power_function
from pacverify.symbolic.probability.theorems.scene import Conclusion, NamedTheorem, Scene
from pacverify.symbolic.proof.rules import ProbabilityRule

Composition = tuple[Expr, tuple[Expr, ...]]  # a function of the holes, and its arguments
_MAX_NODES = 40  # of a function whose second derivative is worked out
_EXP = Call("exp", HOLES[:1])


def _outermost(node: Expr, varies: Callable[[Expr], bool]) -> Composition | None:
    """The node as one of the functions whose curvature is known by heart."""
    if isinstance(node, Binary) and node.operator == "^":
        if isinstance(node.right, Number):
            return power_function(node.right.value), (node.left,)
        return (_EXP, (node.right,)) if node.left == Constant("e") else None
    if isinstance(node, Binary) and node.operator == "/" and varies(node.right):
        return power_function(-1), (node.right,)
    if isinstance(node, Call | Unknown) and len(node.arguments) <= len(HOLES):
        return replace(node, arguments=HOLES[: len(node.arguments)]), node.arguments
    return None


def _compositions(node: Expr, varies: Callable[[Expr], bool], deeply: bool) -> Iterator[Composition]:
    if not varies(node) or isinstance(node, Binder):
        return
    if found := _outermost(node, varies):
        yield found
    parts = list(outside_binders(node))
    for part in dict.fromkeys(parts[1:]) if deeply and len(parts) <= _MAX_NODES else ():
        if varies(part) and not varies(function := replace_part(node, part, HOLES[0])):
            is_sum = isinstance(node, Binary) and node.operator in "+-*"
            if (function, (part,)) != found and (not is_sum or all(map(varies, children(node)))):
                yield function, (part,)


def _weights(scene: Scene, reach: Over) -> list[Form]:
    inner = scene.setting.within(reach)
    bodies = (body for each, body in scene.integrands if each == reach and reach.family != "law")
    return [ONE, *(b for b in bodies if b.element and b.element.kind == "unknown" and inner.holds(b, ">="))]


def _exactly_divided(body: Form, weight: Form) -> Form | None:
    """A weight may be 0, so it must be a factor of every term."""
    if weight.element and not all(dict(monomial).get(weight.element, 0) >= 1 for monomial in body.terms):
        return None
    return divide(body, weight)


def _of_means(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """A function of means is compared with the mean of the function."""
    setting, goal = scene.setting, scene.goal

    def varies(node: Expr) -> bool:
        return any(isinstance(each, Binder) and each.kind in LINEAR for each in walk(node))

    forms = [goal, *(part for element in scene.elements if not element.variables for part in element.parts)]
    nodes = [
        *setting.written,
        *(element_tree(e) for e in scene.elements if e.kind in ("log", "call", "unknown")),
    ]
    found = [each for node in nodes for each in _compositions(node, varies, setting.session.effort.depth > 2)]
    for monomial in (monomial for form in forms for monomial in form.terms):
        exponent = total(e.body * p for e, p in monomial if e.kind == "exp")
        found += [(_EXP, (tree(exponent),))] * any(map(is_linear, exponent.elements))
        found += [
            (power_function(p), (element_tree(e),))
            for e, p in monomial
            if p != 1 and e.height and e.kind != "exp"
        ]
    for function, arguments in dict.fromkeys(found):
        try:
            values = [setting.form(argument) for argument in arguments]
        except Unsupported:
            continue
        for reach in dict.fromkeys(each for value in values for each in ranges(setting, value)):
            pieces = [pointwise(setting, value, reach) for value in values]
            for weight in _weights(scene, reach):
                mass, bodies = (
                    _total(setting, reach, weight),
                    [_exactly_divided(b, weight) for b, _ in pieces],
                )
                if mass and all(bodies):
                    inside = tuple(b * mass + rest for b, (_, rest) in zip(bodies, pieces, strict=True) if b)
                    yield reach, weight, function, inside


def _in_means(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """The mean of a function is compared with the function of means."""
    setting = scene.setting
    for reach, body in dict.fromkeys([*scene.own, *scene.written]):
        inner = setting.within(reach)

        def varies(node: Expr, moving: tuple[str, ...] = inner.variables) -> bool:
            return not set(moving).isdisjoint(free_names(node))

        for weight in _weights(scene, reach):
            if (rest := _exactly_divided(body, weight)) is None:
                continue
            # Σ p log(q/p) is at most (Σ p) log(Σ q/Σ p).
            for other in _weights(scene, reach)[1:] if weight != ONE and inner.holds(weight, ">") else ():
                if other != weight and rest == Element("log", parts=(other,)).form:
                    yield reach, weight, Call("log", HOLES[:1]), (divide(other, weight),)
            nodes = [tree(rest), *(node for node in inner.written if weight == ONE and varies(node))]
            deeply = setting.session.effort.depth > 2
            for function, arguments in (
                each for node in nodes for each in _compositions(node, varies, deeply)
            ):
                try:
                    yield reach, weight, function, tuple(map(inner.form, arguments))
                except Unsupported:
                    continue


def _powers(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """exp(aX) is a power of exp(bX)."""
    pure = [each for each in scene.own if all(element.kind == "exp" for element in each.body.elements)]
    for (reach, first), (other, second) in itertools.permutations(pure, 2):
        if reach == other and reach.family == "law" and first.single and second.single:
            inner = scene.setting.within(reach)
            power = divide(log(inner, first), log(inner, second))
            if power.names.isdisjoint(inner.variables) and scene.setting.defines(tree(power)):
                yield reach, ONE, Binary("^", HOLES[0], tree(power)), (second,)


def _total(setting: Setting, reach: Over, weight: Form) -> Form | None:
    """The total weight, if it is finite and positive."""
    if weight == ONE and not reach.is_bounded:
        return None
    mass = measure(setting, reach) if weight == ONE else setting.integral(reach, weight)
    if setting.holds(mass - 1, "="):
        return ONE
    return mass if setting.holds(mass, ">", grant=True) else None


def jensen(
    setting: Setting, reach: Over, weight: Form, function: Expr, values: tuple[Form, ...]
) -> Conclusion | None:
    inner, mass = setting.within(reach), _total(setting, reach, weight)
    if (
        mass is None
        or not inner.holds(weight, ">=")
        or not set(free_names(function)).isdisjoint(inner.variables)
    ):
        return None
    if (side := curvature(setting, inner, function, values)) is None:
        return None

    def mean(body: Form) -> Form:
        return divide(setting.integral(reach, weight * body), mass)

    def at(points: list[Form]) -> Expr:
        return substitute(
            function, {hole.name: tree(point) for hole, point in zip(HOLES, points, strict=False)}
        )

    outside, inside = setting.form(at([mean(value) for value in values])), mean(inner.form(at(list(values))))
    shown = substitute(function, {hole.name: Name(name) for hole, name in zip(HOLES, "tuvw", strict=True)})
    return Conclusion(outside, "<=" if side > 0 else ">=", inside, {"function": shown})


def _spreads(scene: Scene) -> Iterator[tuple[Any, ...]]:
    return ((reach, body) for reach, body in scene.written if len(body.terms) > 1)


def not_negative(setting: Setting, reach: Over, body: Form) -> Conclusion | None:
    """What linearity hides: the mean of a square, say, is not negative."""
    if not setting.within(reach).shows(body, ">="):
        return None
    return Conclusion(
        setting.integral(reach, body), ">=", ZERO, {"variables": ", ".join(setting.within(reach).variables)}
    )


def _curved(scene: Scene) -> Iterator[tuple[Any, ...]]:
    """Only where there is a mean beside the logarithm, with which its tangent might be compared."""
    if any(map(is_linear, scene.goal.elements)):
        yield from ((e.form, e.body - 1) for e in scene.goal.elements if e.kind == "log" and e.height)
        for monomial in scene.goal.terms:
            factors = [(element, power) for element, power in monomial if element.kind == "exp"]
            if any(element.height for element, _ in factors):
                yield total(element.body * power for element, power in factors) + 1, term(factors)


THEOREMS = (
    NamedTheorem(ProbabilityRule.TANGENT, _curved, lambda _, below, above: Conclusion(below, "<=", above)),
    NamedTheorem(
        ProbabilityRule.JENSEN,
        lambda scene: itertools.chain(_of_means(scene), _in_means(scene), _powers(scene)),
        jensen,
    ),
    NamedTheorem(ProbabilityRule.POINTWISE, _spreads, not_negative),
)
