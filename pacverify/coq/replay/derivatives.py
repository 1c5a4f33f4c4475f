"""Derivatives, and what holds near a place."""

from __future__ import annotations

from collections.abc import Callable

from pacverify.coq.replay.forms import WORDS, Held, form
from pacverify.coq.replay.normal_forms import equal, normal, signed
from pacverify.coq.replay.script import Script, conjunction
from pacverify.coq.statements import place_code
from pacverify.coq.syntax import NotExported, argument, code, function_code, numeral
from pacverify.formulas.events import ONE, ZERO
from pacverify.formulas.tree import Binary, Call, Expr, Name, Negate, Number, free_names, substitute
from pacverify.symbolic.algebra.signs import NEGATIVE, NONZERO, POSITIVE, Signs
from pacverify.symbolic.algebra.terms import Term

# A term's strict sign near the place, with the lemma that says so.
LastingSign = Callable[[Term], tuple[Signs, str]]


def slope(script: Script, formula: Expr, x: Name, point: Expr) -> tuple[Expr, str]:
    """The derivative of a form at the point, as the rules give it, and the proof."""

    def at(part: Expr) -> Expr:
        return substitute(part, {x.name: point})

    def rule(node: Expr) -> tuple[Expr, str]:
        if x.name not in free_names(node):
            return ZERO, f"(d_const {argument(node)} {argument(point)})"
        match node:
            case Name():
                return ONE, f"(d_var {argument(point)})"
            case Negate(operand):
                a, f = rule(operand)
                return Negate(a), f"(d_opp {f})"
            case Binary("^", base, Number(n)):
                a, f = rule(base)
                lower = Binary("*", numeral(n), Binary("^", at(base), numeral(n - 1)))
                return Binary("*", lower, a), f"(d_pow {f} {n - 1})"
            case Binary(sign, left, right):
                (a, f), (b, g) = rule(left), rule(right)
                if sign in "+-":
                    return Binary(sign, a, b), f"({'d_add' if sign == '+' else 'd_sub'} {f} {g})"
                if sign == "*":
                    return Binary(
                        "+", Binary("*", a, at(right)), Binary("*", at(left), b)
                    ), f"(d_mul {f} {g})"
                value = Binary("/", Binary("-", a, Binary("*", at(node), b)), at(right))
                return value, f"(d_div {f} {g} {signed(script, at(right), NONZERO).proof})"
            case Call("exp", (inner,)):
                a, f = rule(inner)
                return Binary("*", at(node), a), f"(d_exp {f})"
            case Call("log", (inner,)):
                a, f = rule(inner)
                return Binary("/", a, at(inner)), f"(d_ln {f} {signed(script, at(inner), POSITIVE).proof})"
        raise NotExported("a formula has no rule of differentiation")

    value, proof = rule(formula)
    return value, script.lemma(derivative_code(formula, x, point, value), f"exact {proof}")


def derivative_code(formula: Expr, x: Name, point: Expr, value: Expr) -> str:
    return f"derivative {function_code(x, formula)} {argument(point)} {argument(value)}"


def has_slope(script: Script, formula: Expr, x: Name, point: Expr, value: Expr) -> str:
    """The lemma that this is the derivative."""
    found, proof = slope(script, formula, x, point)
    tactic = f"apply (d_is {proof}); {equal(script, found, value)}"
    return script.lemma(derivative_code(formula, x, point, value), tactic)


class NearbyScript(Script):
    """A block about a variable that is close to a place. It assumes whichever lasting signs it uses."""

    def __init__(self, parent: Script, x: Name, place: str, lasting: LastingSign) -> None:
        super().__init__(parent.state, parent, x.name)
        self.outer, self.x, self.place, self._lasting = parent, x, place, lasting
        self._assumed: dict[str, str] = {}

    def discover(self, term: Term, wanted: Signs) -> Held | None:
        if self.x.name not in term.variables:
            return self.outer.discover(term, wanted)
        try:
            signs, lemma = self._lasting(term)
        except NotExported as error:
            self.state.failure = self.state.failure or error
            return None
        return self.record(term, Held(form(term), signs, self._assumed.setdefault(lemma, self.fresh("near"))))

    def evident(self, term: Term) -> int | None:
        if self.x.name in term.variables and len(self.known(term)) > 1:
            self.discover(term, NONZERO)
        return super().evident(term)

    def conclude(self, statement: str, tactic: str) -> str:
        """The parent's lemma that the statement holds near the place."""
        lemmas, pattern = "(near_true _)", "_"
        for lemma, name in self._assumed.items():
            lemmas, pattern = f"(near_and {lemma} {lemmas})", f"[{name} {pattern}]"
        opening = f"apply (near_imp (p := {self.place}) {lemmas}); cbv beta; intros {code(self.x)} {pattern}."
        goal = f"near {self.place} {function_code(self.x, statement)}"
        return self.outer.lemma(goal, [opening, *self.lines, f"{tactic}."])

    def conclude_all(self, statement: str, proofs: list[str]) -> str:
        return self.conclude(statement, f"exact {conjunction(proofs)}")


def around(script: Script, x: Name, point: Expr) -> NearbyScript:
    """By continuity, a strict sign at the point holds around it."""
    place = place_code("Around", point)

    def lasting(term: Term) -> tuple[Signs, str]:
        value = substitute(form(term), {x.name: point})
        if not (sign := script.sign(normal(script, value).term)):
            raise NotExported("a derivative at a kink or an edge is not exported")
        held = signed(script, value, POSITIVE if sign > 0 else NEGATIVE)
        proof = (
            f"exact (tends_sign (continuous {slope(script, form(term), x, point)[1]}) {held.proof} eq_refl)"
        )
        body = f"has {WORDS[held.signs]} {argument(form(term))}"
        return held.signs, script.lemma(f"near {place} {function_code(x, body)}", proof)

    return NearbyScript(script, x, place, lasting)


def derivative(script: Script, body: Expr, x: Name, point: Expr, order: int) -> tuple[Expr, str]:
    """The derivative of a plain formula, and the proof. `x` is a new variable."""
    near = around(script, x, point)
    term = normal(near, body).term
    same = near.conclude(f"{code(body)} = {code(form(term))}", equal(near, body, form(term), exactly=True))
    if order == 1:
        value = substitute(form(term.derivative(x.name)), {x.name: point})
        return value, f"(d_same {has_slope(script, form(term), x, point, value)} {same})"
    steps = []
    for _ in range(order):
        near, before, term = around(script, x, point), form(term), term.derivative(x.name)
        proof = has_slope(near, before, x, x, form(term))
        steps.append(near.conclude(derivative_code(before, x, x, form(term)), f"exact {proof}"))
    proof = "(nth_last _ _)"
    for step in reversed(steps):
        proof = f"(nth_next {step} {proof})"
    return substitute(form(term), {x.name: point}), f"(nth_same {proof} {same})"
