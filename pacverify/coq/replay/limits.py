"""Limits by leading terms, as in Limits.v: the variable is replaced by one that falls to 0."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from pacverify.coq.replay.derivatives import NearbyScript, derivative_code, has_slope
from pacverify.coq.replay.forms import WORDS, factored, form, literal
from pacverify.coq.replay.normal_forms import equal, normal, signed
from pacverify.coq.replay.script import Script
from pacverify.coq.statements import place_code
from pacverify.coq.syntax import NotExported, argument, code, function_code, numeral
from pacverify.formulas.events import INFINITY, MINUS_INFINITY, ONE, ZERO
from pacverify.formulas.tree import Binary, Call, Expr, Name, Negate, Number, free_names, substitute
from pacverify.symbolic.algebra import elementary, terms
from pacverify.symbolic.algebra.signs import NEGATIVE, NONZERO, NULL, POSITIVE, Signs
from pacverify.symbolic.algebra.terms import Term, atom, variable

_MAX_DERIVATIVES = 6  # in one use of L'Hôpital's rule
_FLAT = (ZERO, ZERO, ZERO)
_CHARTS = {"Above": "near_above", "Below": "near_below"}
_CHARTS |= {"Infinity": "near_infinity", "MinusInfinity": "near_minus_infinity"}
_LEVELS = ("by_exponent", "by_power", "by_logarithm")


class Leading(NamedTuple):
    """A function is `coefficient` times the scale of this order, and something smaller."""

    coefficient: Expr
    order: tuple[Expr, ...]
    proof: str


class Approach:
    """What happens as `x` goes to a place from one side. Its lemmas go into `script`."""

    def __init__(self, script: Script, x: Name, place: str, point: Expr | None) -> None:
        self._script, self._x, self._place = script, x, place_code(place, point)
        self._chart, self.h = _CHARTS[place], script.new_variable("h")
        far = Binary("/", ONE, self.h)
        if point is None:
            self.position: Expr = far if place == "Infinity" else Negate(far)
        else:
            self.position = Binary("+" if place == "Above" else "-", point, self.h)
        self.log_h = atom("log", variable(self.h.name)).term
        self._found: dict[Expr, Leading] = {}
        self._depth = 0

    def nearby(self) -> NearbyScript:
        return _FallingScript(self, self._script)

    def near(self, statement: str, lemma: str) -> str:
        """From a lemma about what holds for a small h, to the same about x."""
        goal = f"near {self._place} {function_code(self._x, statement)}"
        return self._script.lemma(goal, f"apply {self._chart}; exact {lemma}")

    def limit(self, body: Expr) -> tuple[Expr, str]:
        """The limit, which may be ±∞, and the proof."""
        moved, near = substitute(body, {self._x.name: self.position}), self.nearby()
        product = factored(normal(near, moved).term)
        same = near.conclude(f"{code(moved)} = {code(product)}", equal(near, moved, product, exactly=True))
        found = self.leading(product)
        found = found._replace(proof=f"(lead_same {found.proof} {same})")
        if self._compare(found.order, _FLAT) <= 0:
            found = self._raised(found, _FLAT)
            value, target = found.coefficient, place_code("Around", found.coefficient)
            proof = f"lead_settles {found.proof}"
        else:
            rises = (held := self._strict(found))[0] == POSITIVE
            value, target = (INFINITY, "Infinity") if rises else (MINUS_INFINITY, "MinusInfinity")
            proof = (
                f"lead{'' if rises else '_minus'}_infinite {found.proof} {held[1]} {self._large(found.order)}"
            )
        goal = f"tends {function_code(self._x, body)} {self._place} {target}"
        tactic = f"intros margin positive; apply {self._chart}; exact ({proof} margin positive)"
        return value, self._script.lemma(goal, tactic)

    def lasting(self, term: Term) -> tuple[Signs, str]:
        found = self.leading(form(term))
        signs, sign = self._strict(found)
        goal = f"near falling {function_code(self.h, f'has {WORDS[signs]} {argument(form(term))}')}"
        return signs, self._script.lemma(goal, f"exact (lead_sign {found.proof} {sign} eq_refl)")

    def _strict(self, found: Leading) -> tuple[Signs, str]:
        if not (sign := self._script.sign(self._term(found.coefficient))):
            raise NotExported("the leading terms of a limit cancel")
        held = signed(self._script, found.coefficient, POSITIVE if sign > 0 else NEGATIVE)
        return held.signs, held.proof

    def _term(self, constant: Expr) -> Term:
        return normal(self._script, constant).term

    def leading(self, formula: Expr) -> Leading:
        """Of a form in h. The coefficient and the order are forms too."""
        if formula not in self._found:
            found = self._tidied(formula, self._by_parts(formula))
            if found.coefficient == ZERO and isinstance(formula, Call | Binary):
                found = self._refined(formula, found)
            self._found[formula] = found
        return self._found[formula]

    def _tidied(self, formula: Expr, found: Leading) -> Leading:
        old = (found.coefficient, *found.order)
        new = tuple(form(self._term(part)) for part in old)
        proof = f"exact {found.proof}"
        if new != old:
            tactics = (equal(self._script, a, b, exactly=True) for a, b in zip(old, new, strict=True))
            proof = f"apply (lead_is _ _ _ _ {found.proof}); [{' | '.join(tactics)}]"
        goal = f"leading {function_code(self.h, formula)} {' '.join(map(argument, new))}"
        return Leading(new[0], new[1:], self._script.lemma(goal, proof))

    def _by_parts(self, node: Expr) -> Leading:
        if self.h.name not in free_names(node):
            return Leading(node, _FLAT, f"(lead_const {argument(node)})")
        match node:
            case Name():
                return Leading(ONE, (ZERO, numeral(-1), ZERO), "lead_var")
            case Call("log", (Name(),)):
                return Leading(numeral(-1), (ZERO, ZERO, ONE), "lead_log")
            case Call("exp", (inner,)) if scale := self._scale(inner):
                return scale
            case Call(function, (inner,)):
                if self._compare((found := self.leading(inner)).order, _FLAT) > 0:
                    raise NotExported("a limit grows on a scale that the Coq library does not have")
                c, _, proof = self._raised(found, _FLAT)
                if function == "log":
                    proof += f" {signed(self._script, c, POSITIVE).proof}"
                return Leading(Call(function, (c,)), _FLAT, f"(lead_{code(node).split()[0]} {proof})")
            case Binary("^", base, Number(n)):
                powers = [self.leading(base)] * int(n)
                return reduce(lambda rest, one: _times(one, rest), powers, self._by_parts(ONE))
            case Binary("*", left, right):
                return _times(self._factor(left), self._factor(right))
            case Binary("/", left, right):
                c, order, proof = self.leading(right)
                proof = f"(lead_inv {proof} {signed(self._script, c, NONZERO).proof})"
                return _times(
                    self._factor(left), Leading(Binary("/", ONE, c), tuple(map(Negate, order)), proof)
                )
            case Binary():
                orders = [self.leading(part).order for part in _summands(node)]
                return self._sum(node, reduce(lambda a, b: a if self._compare(a, b) >= 0 else b, orders))
        raise NotExported("a formula has no rule for limits")

    def _factor(self, node: Expr) -> Leading:
        is_product = isinstance(node, Binary) and node.operator in "*^"
        return (
            self._by_parts(node) if is_product or self.h.name not in free_names(node) else self.leading(node)
        )

    def _sum(self, node: Expr, order: tuple[Expr, ...]) -> Leading:
        if not (isinstance(node, Binary) and node.operator in "+-"):
            return self._raised(self.leading(node), order)
        (a, _, f), (b, _, g) = self._sum(node.left, order), self._sum(node.right, order)
        second = g if node.operator == "+" else f"(lead_opp {g})"
        return Leading(Binary(node.operator, a, b), order, f"(lead_add {f} {second})")

    def _scale(self, exponent: Expr) -> Leading | None:
        """exp(a/h), or a power of h."""
        term, h = literal(exponent), variable(self.h.name)
        for a, b in ((term * h, terms.ZERO), (terms.ZERO, -term / self.log_h)):
            if self.h.name not in a.variables | b.variables:
                near, logs = self.nearby(), Binary("*", form(b), form(self.log_h))
                growth = Binary("-", Binary("/", form(a), self.h), logs)
                same = near.conclude(f"{code(exponent)} = {code(growth)}", near.identity(exponent, growth))
                return Leading(ONE, (form(a), form(b), ZERO), f"(lead_exp_scale _ _ {same})")
        return None

    def _compare(self, first: tuple[Expr, ...], second: tuple[Expr, ...]) -> int:
        gaps = (self._term(Binary("-", a, b)) for a, b in zip(first, second, strict=True))
        return next(filter(None, map(self._script.sign, gaps)), 0)

    def _large(self, order: tuple[Expr, ...]) -> str:
        level = next(i for i, part in enumerate(order) if self._script.sign(self._term(part)))
        signs = [signed(self._script, order[i], NULL if i < level else POSITIVE) for i in range(level + 1)]
        return f"({_LEVELS[level]} {' '.join(map(argument, order))} {' '.join(s.proof for s in signs)})"

    def _raised(self, found: Leading, order: tuple[Expr, ...]) -> Leading:
        """The same function at an order that is no lower."""
        if found.order == order:
            return found
        if not self._compare(found.order, order):
            raise NotExported("two orders of growth are equal only by an assumption")
        large = self._large(tuple(Binary("-", a, b) for a, b in zip(order, found.order, strict=True)))
        return Leading(ZERO, order, f"(lead_raise {' '.join(map(argument, order))} {found.proof} {large})")

    def _refined(self, formula: Expr, found: Leading) -> Leading:
        """Where the leading terms cancel, the derivative says more."""
        is_product = isinstance(formula, Binary) and formula.operator not in "+-"
        if is_product or self._depth >= _MAX_DERIVATIVES or self._compare(found.order, _FLAT) > 0:
            return found
        self._depth += 1
        try:
            rate = self.leading(slope := factored(literal(formula).derivative(self.h.name)))
            if self._compare(rate.order, lowest := (ZERO, numeral(-_MAX_DERIVATIVES), ZERO)) < 0:
                rate = self._raised(rate, lowest)
            b = self._term(rate.order[1])
            if rate.order[::2] != (ZERO, ZERO) or self._script.sign(b - 1) >= 0:
                return found
            if self._compare(order := (ZERO, Binary("-", rate.order[1], ONE), ZERO), found.order) >= 0:
                return found
            near = self.nearby()
            proof = has_slope(near, formula, self.h, self.h, slope)
            slopes = near.conclude(derivative_code(formula, self.h, self.h, slope), f"exact {proof}")
            room = signed(self._script, Binary("-", ONE, rate.order[1]), POSITIVE)
            proof = f"(lead_by_slope {self._raised(found, _FLAT).proof} {slopes} {rate.proof} {room.proof})"
            return self._tidied(formula, Leading(Binary("/", rate.coefficient, room.formula), order, proof))
        except NotExported:
            return found
        finally:
            self._depth -= 1


class _FallingScript(NearbyScript):
    def __init__(self, approach: Approach, parent: Script) -> None:
        super().__init__(parent, approach.h, "falling", approach.lasting)
        self._approach = approach

    def logarithm(self, term: Term) -> Term:
        """What a logarithm's argument owes to its scale is taken out, so that the rest has a finite limit."""
        result, log_h = super().logarithm(term), self._approach.log_h
        for member in [a for a in result.moving(self.x.name) if a.kind == "log" and a.term != log_h]:
            a, b, k = map(literal, self._approach.leading(form(member.argument)).order)
            if k.is_zero and not (growth := a / variable(self.x.name) - b * log_h).is_zero:
                rest = atom("log", member.argument / elementary.exp(growth)).term
                if len(parts := result.coefficients(member)) == 2:
                    result += parts[1] / result.denominator * (rest + growth - member.term)
        return result


def _times(first: Leading, second: Leading) -> Leading:
    order = tuple(Binary("+", a, b) for a, b in zip(first.order, second.order, strict=True))
    coefficient = Binary("*", first.coefficient, second.coefficient)
    return Leading(coefficient, order, f"(lead_mul {first.proof} {second.proof})")


def _summands(node: Expr) -> list[Expr]:
    is_sum = isinstance(node, Binary) and node.operator in "+-"
    return [*_summands(node.left), node.right] if isinstance(node, Binary) and is_sum else [node]
