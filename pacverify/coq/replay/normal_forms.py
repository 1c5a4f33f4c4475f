"""The proof that a plain formula equals its term, by the laws of exp and log and the signs in force."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from flint import fmpq

from pacverify.coq.replay.forms import (
    NONNEGATIVE,
    NONPOSITIVE,
    WORDS,
    Held,
    atom_form,
    combined,
    factored,
    form,
    literal,
)
from pacverify.coq.replay.script import Equated, Script
from pacverify.coq.syntax import NotExported, argument, code, numeral
from pacverify.formulas.calls import written_out
from pacverify.formulas.events import ONE, ZERO
from pacverify.formulas.tree import Binary, Call, Expr, Link, Name, Negate, Number, free_names
from pacverify.symbolic.algebra import elementary
from pacverify.symbolic.algebra.signs import MEANINGS, NULL, POSITIVE, Signs
from pacverify.symbolic.algebra.terms import MAX_DEGREE, Term, atom, quotient, variable

_PARTS = {"+": "add_eq", "-": "sub_eq", "*": "mul_eq", "/": "div_eq"}


def normal(script: Script, formula: Expr) -> Equated:
    """The formula with each call replaced by atoms, and each denominator factored."""
    match formula:
        case Name(name) if name in script.values:
            value = script.values[name]
            inner = normal(script, value.formula)
            return inner._replace(proof=f"(eq_trans {value.proof} {inner.proof})")
        case Number(value) if value.denominator > 1:
            exact = numeral(value)
            return Equated(
                exact, literal(exact), script.lemma(f"{code(formula)} = {code(exact)}", "clear; lra")
            )
        case Negate(operand):
            inner = normal(script, operand)
            return _changed(formula, Negate(inner.formula), -inner.term, f"(opp_eq {inner.proof})")
        case Binary("^", base, Number(n) as exponent):
            inner = normal(script, base)
            power = Binary("^", inner.formula, exponent)
            return _changed(formula, power, inner.term ** int(n), f"(pow_eq {inner.proof} {n})")
        case Binary(sign, left, right):
            a, b = normal(script, left), _divisor(script, right) if sign == "/" else normal(script, right)
            whole, proof = Binary(sign, a.formula, b.formula), f"({_PARTS[sign]} {a.proof} {b.proof})"
            return _changed(formula, whole, combined(sign, a.term, b.term), proof)
        case Call():
            for outer in script.ancestors(free_names(formula)):
                if formula in outer.equated and outer.values == script.values:
                    return outer.equated[formula]
            script.equated[formula] = _call(script, formula)
            return script.equated[formula]
    return Equated(formula, literal(formula))


def _changed(old: Expr, new: Expr, term: Term, proof: str) -> Equated:
    return Equated(new, term) if old == new else Equated(new, term, proof)


def _stated(script: Script, old: Expr, new: Expr, term: Term, tactic: str) -> Equated:
    return Equated(new, term, script.lemma(f"{code(old)} = {code(new)}", tactic))


def _divisor(script: Script, formula: Expr) -> Equated:
    inner = normal(script, formula)
    if inner.formula == (product := factored(inner.term)):
        return inner
    return _stated(script, formula, product, inner.term, equal(script, formula, product, exactly=True))


def equal(script: Script, left: Expr, right: Expr, exactly: bool = False) -> str:
    """The tactic that proves left = right. `exactly` says that the right side needs no rewriting."""
    if left == right:
        return "reflexivity"
    a, b = normal(script, left), Equated(right, literal(ZERO)) if exactly else normal(script, right)
    tactic = script.identity(a.formula, b.formula)
    if a.proof == b.proof == "eq_refl":
        return tactic
    return f"refine (between {a.proof} {b.proof} _); {tactic}"


def signed(script: Script, formula: Expr, wanted: Signs | None = None) -> Held:
    """The sign of a plain formula."""
    term = normal(script, formula).term
    held = script.fact(term, wanted)
    signs = held.signs if wanted is None else wanted
    if held.formula == formula:
        return Held(formula, signs, held.weakened(signs))
    proof = f"apply (has_equal {held.weakened(signs)}); {equal(script, formula, held.formula, exactly=True)}"
    return script.hold(formula, signs, proof)


def holds(script: Script, link: Link) -> str:
    """A proof of the link."""
    for outer in script.ancestors(link.variables):
        if link in outer.links:
            return outer.links[link]
    signs = MEANINGS[link.relation]
    held = signed(script, Binary("-", link.left, link.right), signs)
    return f"(by_gap {WORDS[signs]} _ _ {held.proof})"


def adopt(script: Script, held: Held) -> Held:
    """Records the sign of a plain formula as that of its term."""
    term = normal(script, held.formula).term
    if form(term) != held.formula:
        same = equal(script, held.formula, form(term), exactly=True)
        held = script.hold(form(term), held.signs, f"apply (has_equal {held.proof}); symmetry; {same}")
    return script.record(term, held)


def as_gap(link: Link, proof: str) -> Held:
    signs = MEANINGS[link.relation]
    sides = f"{argument(link.left)} {argument(link.right)}"
    return Held(Binary("-", link.left, link.right), signs, f"(gap {WORDS[signs]} {sides} {proof})")


def substituting(script: Script, values: Mapping[str, Term], afresh: bool = False) -> Script:
    """The same block, in which these variables are read as the terms that they are known to equal."""
    inner = script.branch()
    inner.lines = script.lines
    if afresh:
        inner.values = {}
    for name, value in values.items():
        zero = script.fact(variable(name) - value, NULL)
        gap = Binary("-", Name(name), form(value))
        proof = (
            f"apply (by_gap Zero), (has_equal {zero.weakened(NULL)}); {script.identity(gap, zero.formula)}"
        )
        inner.values[name] = _stated(script, Name(name), form(value), value, proof)
        inner.given.append(Link(Name(name), "=", form(value)))
    for offer in [o for s in _unmoved(script) for offers in s.offers.values() for o in offers]:
        moving = [member for name in values for member in offer.term.moving(name)]
        if moving and all(member.kind == "variable" for member in moving) and offer.term.bottom.is_one():
            image = elementary.substitute(offer.term, values, script)
            inner.offer(image, offer.signs, partial(_carried, script, inner, offer.term, offer.signs))
    return inner


def _unmoved(script: Script) -> Iterator[Script]:
    for outer in script.ancestors():
        yield outer
        if outer.moved:
            return


def _carried(outer: Script, inner: Script, term: Term, signs: Signs) -> Held:
    return adopt(inner, outer.fact(term, signs))


def _call(script: Script, call: Call) -> Equated:
    first = call.arguments[0]
    if call.function not in ("exp", "log"):
        lemma, simpler = _simpler(script, call)
        inner = normal(script, simpler)
        return _stated(script, call, inner.formula, inner.term, f"exact (eq_trans {lemma} {inner.proof})")
    inside = normal(script, first).term
    if call.function == "log":
        script.fact(inside, POSITIVE)
    term = elementary.exp(inside) if call.function == "exp" else script.logarithm(inside)
    if form(term) == call:
        return Equated(call, term)
    exponent, value, law = _exponential(script, inside if call.function == "exp" else term)
    if call.function == "exp":
        return _stated(
            script, call, value, term, f"apply (exp_is {law}); {equal(script, first, exponent, True)}"
        )
    return _stated(script, call, exponent, term, f"apply (ln_is {law}); {equal(script, first, value, True)}")


def _simpler(script: Script, call: Call) -> tuple[str, Expr]:
    """A lemma's instance, and the formula that it makes of the call."""
    x, y = call.arguments[0], call.arguments[-1]

    def sign(formula: Expr) -> int:
        return script.sign(normal(script, formula).term)

    def because(formula: Expr, signs: Signs) -> str:
        return signed(script, formula, signs).proof

    match call.function:
        case "sqrt" if sign(x):
            return f"(sqrt_positive {because(x, POSITIVE)})", _exp(Binary("/", Call("log", (x,)), numeral(2)))
        case "sqrt":
            return f"(sqrt_zero {because(x, NULL)})", ZERO
        case "power" if sign(x):
            lemma = f"(power_positive {argument(y)} {because(x, POSITIVE)})"
            return lemma, _exp(Binary("*", y, Call("log", (x,))))
        case "power" if sign(y):
            return f"(power_of_zero {because(x, NULL)} {because(y, POSITIVE)})", ZERO
        case "power":
            return f"(power_zero_zero {because(x, NULL)} {because(y, NULL)})", ONE
        case "abs" if script.side(normal(script, x).term) > 0:
            return f"(abs_right {because(x, NONNEGATIVE)})", x
        case "abs":
            return f"(abs_left {because(x, NONPOSITIVE)})", Negate(x)
        case "min" | "max":
            above = script.side(normal(script, gap := Binary("-", x, y)).term) > 0
            word, value = ("first", x) if above == (call.function == "max") else ("second", y)
            return f"({call.function}_{word} {because(gap, NONNEGATIVE if above else NONPOSITIVE)})", value
        case "kl" if not sign(x):
            value = Call("log", (Binary("/", ONE, Binary("-", ONE, y)),))
            return f"(kl_at_zero {argument(y)} {because(x, NULL)})", value
        case "kl" if not sign(gap := Binary("-", x, ONE)):
            return f"(kl_at_one {argument(y)} {because(gap, NULL)})", Call("log", (Binary("/", ONE, y),))
        case "kl" if formula := written_out(call):
            return f"(eq_refl : {code(call)} = {code(formula)})", formula
    raise NotExported(f"{call.function} has no counterpart in Coq")


def _exp(formula: Expr) -> Expr:
    return Call("exp", (formula,))


def _exponential(script: Script, term: Term) -> tuple[Expr, Expr, str]:
    """The term as a sum, the product that is its exponential, and the lemma that says so."""
    exponent: Expr = ZERO
    value: Expr = ONE
    proof = "exp_0"
    for base, rate in _summands(term):
        for count, part, image, law in _pieces(script, base, abs(rate)):
            if count > 1:
                part, image = Binary("*", numeral(count), part), Binary("^", image, numeral(count))
                law = f"(exp_of_multiple {count} {law})"
            if rate > 0 and exponent == ZERO:
                exponent, value, proof = part, image, law
            elif rate > 0:
                exponent, value = Binary("+", exponent, part), Binary("*", value, image)
                proof = f"(exp_of_sum {proof} {law})"
            else:
                exponent, value = Binary("-", exponent, part), Binary("/", value, image)
                proof = f"(exp_of_difference {proof} {law})"
    return exponent, value, script.lemma(f"exp {argument(exponent)} = {code(value)}", f"exact {proof}")


def _summands(term: Term) -> Iterator[tuple[Term, fmpq]]:
    """As `elementary.exp` takes a term apart."""
    (whole, rest), ring = divmod(term.top, term.bottom), term.top.context()
    for top, bottom in ((whole, ring.constant(1)), (rest, term.bottom)):
        for powers, coefficient in top.terms():
            yield quotient(term.atoms, ring.term(1, powers), bottom), coefficient


def _pieces(script: Script, base: Term, rate: fmpq) -> Iterator[tuple[int, Expr, Expr, str]]:
    """Parts of rate·base, each with how often it occurs, its exponential and the proof of that."""
    member, count = base.as_atom, 1
    if member and member.kind == "log" and (rate.q == 1 or (rate <= MAX_DEGREE and rate.q <= MAX_DEGREE)):
        whole, count = divmod(int(rate.p), int(rate.q))
        if whole:
            positive = script.fact(member.argument, POSITIVE).weakened(POSITIVE)
            yield whole, form(base), form(member.argument), f"(exp_of_ln {positive})"
        rate = fmpq(1, rate.q)
    if count:
        image = atom_form(atom("exp", base, rate))
        yield count, form(base * rate), image, f"(eq_refl {argument(image)})"
