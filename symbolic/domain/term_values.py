"""A formula's value as a term, on one case. It is proved defined there before anything can cancel."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from pacverify.core.errors import FormulaError
from pacverify.formulas.calls import closed_form, conditions
from pacverify.formulas.functions import FUNCTIONS, Function
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Number, children
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.catalogued import SPECIAL, Implicit, check_domain
from pacverify.symbolic.algebra.elementary import Extended, Scope, exp
from pacverify.symbolic.algebra.obstacles import Obstacle, Undefined, Unsupported
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.algebra.terms import ONE, PI, Term, as_term, variable
from pacverify.symbolic.calculus.chain_rule import differentiate
from pacverify.symbolic.calculus.germs import Near, NotSmooth, Toward
from pacverify.symbolic.calculus.reversion import expanded_root
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.claims.statement import is_scalar
from pacverify.symbolic.domain.regions import Noting

Bindings = Mapping[str, Extended]
RootKey = tuple[str, tuple[Term, ...]]
_MAX_CORRECTIONS = 3
_CONSTANTS: dict[str, Extended] = {"pi": PI, "e": exp(ONE), "oo": math.inf}


class NeedRoot(Obstacle):
    """An implicit function's value has no name yet."""

    def __init__(self, key: RootKey, implicit: Implicit) -> None:
        self.key, self.implicit = key, implicit


class Rewrite(NamedTuple):
    """A part of a formula, with the names in `bound`, was found to be `value`.

    `notes` are the signs that this needed and the rewrites inside it, then a Germ for each approach.
    """

    node: Expr
    bound: Bindings
    operands: tuple[Extended, ...]
    value: Extended
    notes: tuple[Any, ...]


class Germ(NamedTuple):
    """The body of a derivative or a limit as a term near the point, and a way to read its parts there."""

    germ: Near | Toward
    body: Extended
    read: Callable[[Expr], Extended]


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
        if not (is_scalar(node) and (not isinstance(node, Call) or node.function in FUNCTIONS)):
            raise Unsupported("it holds more than real variables and known functions")
        operands = [self.value(part, scope, bound) for part in children(node)[isinstance(node, Binder) :]]
        notes = scope.notes if isinstance(scope, Noting) else []
        start = len(notes)
        value = self._applied(node, operands, scope, bound)
        is_power = isinstance(node, Binary) and node.operator == "^" and not _is_natural(operands[1])
        if len(notes) > start or is_power or isinstance(node, Call | Binder):
            notes[start:] = [Rewrite(node, bound, tuple(operands), value, tuple(notes[start:]))]
        return value

    def _applied(self, node: Expr, operands: list[Extended], scope: Scope, bound: Bindings) -> Extended:
        if isinstance(node, Binder):
            return (self._derivative if node.kind == "diff" else self._limit)(
                node, operands[-1], scope, bound
            )
        if isinstance(node, Binary):
            return extended.OPERATIONS[node.operator](scope, *operands)
        if not isinstance(node, Call):
            return -operands[0]
        entry = FUNCTIONS[node.function]
        if entry.name in extended.OPERATIONS:
            return extended.OPERATIONS[entry.name](scope, *operands)
        return self._entry(entry, operands, scope)

    def _entry(self, entry: Function, arguments: list[Extended], scope: Scope) -> Extended:
        name, formula = entry.name, closed_form(entry.name)
        if formula is None and name not in SPECIAL:
            raise Unsupported(f"{name} is known only by its numerical values")
        for parameter, argument in zip(entry.parameters, arguments, strict=True):
            check_domain(scope, entry, parameter, argument)
        bound = dict(zip(entry.names, arguments, strict=True))
        for link in conditions(entry):
            gap = extended.difference(*(self.value(side, scope, bound) for side in (link.left, link.right)))
            if scope.sign(gap) not in MEANINGS[link.relation]:
                raise Undefined(f"{name} needs {unparse(link.left)} {link.relation} {unparse(link.right)}")
        special = SPECIAL[name](scope, *arguments) if name in SPECIAL else None
        if isinstance(special, Implicit):
            return self._root((name, tuple(a for a in arguments if isinstance(a, Term))), special, scope)
        if special is not None:
            return special
        assert formula
        try:
            return self.value(formula, scope, bound)
        except Undefined:
            raise Unsupported(f"{name} is at an edge, where its formula does not apply") from None

    def _root(self, key: RootKey, implicit: Implicit, scope: Scope) -> Term:
        moving = {name for argument in key[1] for name in argument.variables if "#" in name}
        if isinstance(scope, Toward) and moving == {scope.name}:
            scope.is_approximate, outer = True, scope.outer
            return expanded_root(*key, implicit, scope, lambda at: self._entry(FUNCTIONS[key[0]], at, outer))
        if moving:
            raise _NoClosedForm(f"{key[0]} has no closed form to expand")
        if key not in self._roots:
            raise NeedRoot(key, implicit)
        return self._roots[key]

    def _near(self, call: Binder, germ: Near | Toward, scope: Scope, bound: Bindings) -> Extended:
        """The body as a term near a point, or its limit along an approach."""

        def read(part: Expr) -> Extended:
            return self.value(part, germ, {**bound, call.variable: germ.position})

        body = read(call.body)
        value = germ.limit(body) if isinstance(germ, Toward) else body
        if isinstance(scope, Noting):
            scope.notes.append(Germ(germ, body, read))
        return value

    def _limit(self, call: Binder, target: Extended, scope: Scope, bound: Bindings) -> Extended:
        def approach(side: int) -> Extended:
            toward = Toward(scope, target, side)
            while True:
                try:
                    return self._near(call, toward, scope, bound)
                except Unsupported:
                    if toward.corrections == _MAX_CORRECTIONS or not toward.is_approximate:
                        raise
                    toward = Toward(scope, target, side, toward.corrections + 1)

        if call.mark or not isinstance(target, Term):
            return approach(-1 if call.mark == "-" else 1)
        return _from_both_sides(approach, scope, "limit")

    def _derivative(self, call: Binder, centre: Extended, scope: Scope, bound: Bindings) -> Extended:
        body, name, (order, _) = call.body, call.variable, call.arguments
        assert isinstance(order, Number)
        if order.value == 0:
            return self.value(body, scope, {**bound, name: centre})
        if not isinstance(centre, Term):
            raise Undefined("there is no derivative at ∞")
        near = Near(scope, centre)
        try:
            # A term that is valid at the centre is analytic there, so the rules of calculus apply.
            function = _finite(self._near(call, near, scope, bound))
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


def _is_natural(value: Extended) -> bool:
    return isinstance(value, Term) and value.rational is not None and value.rational == abs(value.rational.p)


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
