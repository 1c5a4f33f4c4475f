"""A formula's value as a term, on one case. It is proved defined there before anything can cancel."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from pacverify.core.errors import FormulaError
from pacverify.formulas.catalogue import CATALOGUE
from pacverify.formulas.functions import closed_form
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Negate, Number, children
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.catalogued import SPECIAL, Implicit, check_domain
from pacverify.symbolic.algebra.elementary import Extended, Scope, exp
from pacverify.symbolic.algebra.obstacles import Obstacle, Undefined, Unsupported
from pacverify.symbolic.algebra.terms import ONE, PI, Term, as_term, variable
from pacverify.symbolic.calculus.chain_rule import differentiate
from pacverify.symbolic.calculus.germs import Near, NotSmooth, Toward
from pacverify.symbolic.claims.definitions import has_calculus

Bindings = Mapping[str, Extended]
RootKey = tuple[str, tuple[Term, ...]]
_CONSTANTS: dict[str, Extended] = {"pi": PI, "e": exp(ONE), "oo": math.inf}


class NeedRoot(Obstacle):
    """An implicit function's value has no name yet."""

    def __init__(self, key: RootKey, implicit: Implicit) -> None:
        self.key, self.implicit = key, implicit


class _NoClosedForm(Unsupported):
    """An implicit function depends on the variable of a derivative or a limit."""


class Meaning:
    """Reads formulas whose definitions have been written out.

    `values` are the variables that a case has removed. A bound variable hides the free one of its name, so
    a derivative or limit never sees an assumption about it.
    """

    def __init__(self, values: Mapping[str, Term], roots: Mapping[RootKey, Term]) -> None:
        self._values, self._roots = values, roots

    def value(self, node: Expr, scope: Scope, bound: Bindings) -> Extended:
        if isinstance(node, Number):
            return as_term(fmpq(node.value.numerator, node.value.denominator))
        if isinstance(node, Name):
            return (
                bound[node.name] if node.name in bound else self._values.get(node.name) or variable(node.name)
            )
        if isinstance(node, Constant):
            return _CONSTANTS[node.name]
        if isinstance(node, Binder) and node.kind == "diff":
            return self._derivative(node, scope, bound)
        if isinstance(node, Binder) and node.kind == "limit":
            return self._limit(node, scope, bound)
        parts = [self.value(part, scope, bound) for part in children(node)]
        if isinstance(node, Negate):
            return -parts[0]
        assert isinstance(node, Binary | Call)
        name = node.operator if isinstance(node, Binary) else node.function
        return (
            self._entry(name, parts, scope) if name in CATALOGUE else extended.OPERATIONS[name](scope, *parts)
        )

    def _entry(self, name: str, arguments: list[Extended], scope: Scope) -> Extended:
        entry = CATALOGUE[name]
        for parameter, argument in zip(entry.parameters, arguments, strict=True):
            check_domain(scope, entry, parameter, argument)
        special = SPECIAL[name](scope, *arguments) if name in SPECIAL else None
        if isinstance(special, Implicit):
            key = (name, tuple(argument for argument in arguments if isinstance(argument, Term)))
            if any("#" in bound for argument in key[1] for bound in argument.variables):
                raise _NoClosedForm(f"{name} has no closed form to expand")
            if key not in self._roots:
                raise NeedRoot(key, special)
            return self._roots[key]
        if special is not None:
            return special
        if (formula := closed_form(name)) is None:
            raise Unsupported(f"{name} is known only by its numerical values")
        return self.value(
            formula, scope, {p.name: a for p, a in zip(entry.parameters, arguments, strict=True)}
        )

    def _limit(self, call: Binder, scope: Scope, bound: Bindings) -> Extended:
        body, name, (point,) = call.body, call.variable, call.arguments
        target = self.value(point, scope, bound)

        def approach(side: int) -> Extended:
            toward = Toward(scope, target, side)
            return toward.limit(self.value(body, toward, {**bound, name: toward.position}))

        if call.mark or not isinstance(target, Term):
            return approach(-1 if call.mark == "-" else 1)
        return _from_both_sides(approach, scope, "limit")

    def _derivative(self, call: Binder, scope: Scope, bound: Bindings) -> Extended:
        body, name, (order, point) = call.body, call.variable, call.arguments
        assert isinstance(order, Number)
        centre = self.value(point, scope, bound)
        if order.value == 0:
            return self.value(body, scope, {**bound, name: centre})
        if not isinstance(centre, Term):
            raise Undefined("there is no derivative at ∞")
        near = Near(scope, centre)
        try:
            # A term that is valid at the centre is analytic there, so the rules of calculus apply.
            function = _finite(self.value(body, near, {**bound, name: near.position}))
        except NotSmooth as kink:
            if kink.scope is not near:
                raise
        except _NoClosedForm:
            return self._implicit_derivative(call, scope, bound)
        else:
            for _ in range(int(order.value)):
                function = function.derivative(near.name)
            return near.at_centre(function)
        lower = replace(call, arguments=(Number(order.value - Fraction(1)), Name(name)))
        middle = _finite(self.value(lower, scope, {**bound, name: centre}))

        def slope(side: int) -> Extended:
            toward = Toward(scope, centre, side)
            value = _finite(self.value(lower, toward, {**bound, name: toward.position}))
            return _finite(toward.limit((value - middle) * toward.large * side))

        return _from_both_sides(slope, scope, "derivative")

    def _implicit_derivative(self, call: Binder, scope: Scope, bound: Bindings) -> Term:
        if has_calculus(call.body):
            raise Unsupported("an implicit function stands inside two derivatives or limits")
        try:
            return _finite(self.value(differentiate(call), scope, bound))
        except (Undefined, FormulaError):
            # The chain rule's formula can fail where the derivative exists.
            raise Unsupported("an implicit function is differentiated at an edge of its domain") from None


class _Infinite(Undefined):
    """No convention for the ends of a domain makes this a derivative."""


def _finite(value: Extended) -> Term:
    if not isinstance(value, Term):
        raise _Infinite("there is no derivative where a function or its slope is infinite")
    return value


def _from_both_sides(approach: Callable[[int], Extended], scope: Scope, what: str) -> Extended:
    values, failures = [], []
    for side in (1, -1):
        try:
            values.append(approach(side))
        except _Infinite:
            raise
        except Undefined as error:
            failures.append(error)
    if not values:
        raise failures[0]
    if failures:
        # Books differ on whether this counts, so it is neither proved nor refuted.
        hint = ': give the limit a side, "+" or "-"' if what == "limit" else ""
        raise Unsupported(f"the function is defined on only one side of the point of a {what}{hint}")
    if scope.sign(extended.difference(*values)):
        raise Undefined(f"the {what} from the left differs from the {what} from the right")
    return values[0]
