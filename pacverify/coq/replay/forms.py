"""Terms as plain formulas, in which each atom is always spelt alike; and formulas with a proved sign."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce

from flint import fmpq

from pacverify.coq.syntax import NotExported, numeral
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Name, Negate, Number, children
from pacverify.symbolic.algebra import elementary
from pacverify.symbolic.algebra.signs import ANY, NEGATIVE, NONZERO, NULL, POSITIVE, Signs, of_sum, times
from pacverify.symbolic.algebra.terms import ONE, PI, Atom, Term, as_term, atom, variable

NONNEGATIVE, NONPOSITIVE, ABSURD = POSITIVE | NULL, NEGATIVE | NULL, frozenset[int]()
WORDS = {POSITIVE: "Pos", NEGATIVE: "Neg", NULL: "Zero", NONNEGATIVE: "Nonneg", NONPOSITIVE: "Nonpos"}
WORDS |= {NONZERO: "Nonzero", ANY: "Any", ABSURD: "Absurd"}


def rational(value: fmpq) -> Expr:
    return numeral(Fraction(int(value.p), int(value.q)))


def raised(base: Expr, power: int) -> Expr:
    return base if power == 1 else Binary("^", base, numeral(power))


def _product(factors: list[Expr], scale: fmpq) -> Expr:
    factors = [rational(scale)] * (scale != 1 or not factors) + factors
    return reduce(lambda left, right: Binary("*", left, right), factors)


@lru_cache(maxsize=8192)
def atom_form(member: Atom) -> Expr:
    """A root is an exponential too: its radicand is positive."""
    if member.kind == "exp":
        return Call("exp", (form(member.argument * member.rate),))
    if member.kind == "log":
        return Call("log", (form(member.argument),))
    return Constant("pi") if member.kind == "pi" else Name(member.name)


@lru_cache(maxsize=8192)
def form(term: Term) -> Expr:
    """The numerator is expanded. The denominator is factored, since `field` asks about its factors."""
    if term.rational is not None:
        return rational(term.rational)
    if not term.bottom.is_one():
        scale = term.denominator.factors()[0]
        return Binary("/", form(term.numerator / scale), factored(term.denominator / scale))
    result: Expr | None = None
    for powers, coefficient in sorted(term.top.terms(), key=lambda pair: pair[1] < 0):
        atoms = [raised(atom_form(a), int(k)) for a, k in zip(term.atoms, powers, strict=True) if k]
        part = _product(atoms, coefficient if result is None else abs(coefficient))
        result = part if result is None else Binary("-" if coefficient < 0 else "+", result, part)
    assert result is not None
    return result


def factored(term: Term) -> Expr:
    scale, factors = term.factors()
    top = _product([raised(form(factor), k) for factor, k in factors if k > 0], scale)
    below = [raised(form(factor), -k) for factor, k in factors if k < 0]
    return Binary("/", top, _product(below, fmpq(1))) if below else top


@lru_cache(maxsize=8192)
def literal(formula: Expr) -> Term:
    """The term that a formula of the proof tree, or a form, was written from."""
    match formula:
        case Number(value):
            return as_term(fmpq(value.numerator, value.denominator))
        case Name(name):
            return variable(name)
        case Constant("pi"):
            return PI
        case Constant("e"):
            return elementary.exp(ONE)
        case Negate(operand):
            return -literal(operand)
        case Binary("^", base, exponent):
            if (n := literal(exponent).rational) is not None and n.q == 1:
                return literal(base) ** int(n.p)
            return elementary.exp(atom("log", literal(base)).term * literal(exponent))
        case Binary(sign, left, right):
            return combined(sign, literal(left), literal(right))
        case Call("exp", (inner,)):
            return elementary.exp(literal(inner))
        case Call("log", (inner,)):
            return atom("log", literal(inner)).term
        case Call("sqrt", (inner,)):
            return elementary.exp(atom("log", literal(inner)).term / 2)
    raise NotExported("a step speaks of something other than a term")


def combined(sign: str, left: Term, right: Term) -> Term:
    if sign in "+-":
        return left + right if sign == "+" else left - right
    return left * right if sign == "*" else left / right


def surface(formula: Expr) -> Iterator[Expr]:
    """The parts that `field` sees: those outside all calls."""
    stack = [formula]
    while stack:
        yield (node := stack.pop())
        stack += () if isinstance(node, Call) else children(node)


def multiplicands(formula: Expr) -> Iterator[Expr]:
    if isinstance(formula, Negate) or (isinstance(formula, Binary) and formula.operator == "^"):
        yield from multiplicands(children(formula)[0])
    elif isinstance(formula, Binary) and formula.operator in "*/":
        yield from (*multiplicands(formula.left), *multiplicands(formula.right))
    else:
        yield formula


@dataclass(frozen=True)
class Held:
    """`proof` is a Coq term which shows that the formula has one of these signs."""

    formula: Expr
    signs: Signs
    proof: str

    @staticmethod
    def number(value: fmpq | int) -> Held:
        value = fmpq(value)
        top = Held(numeral(int(value.p)), frozenset({(value > 0) - (value < 0)}), f"(has_number ({value.p}))")
        return top if value.q == 1 else top / Held.number(fmpq(value.q))

    def _with(self, other: Held, formula: Expr, signs: Signs, lemma: str) -> Held:
        return Held(formula, signs, f"({lemma} {self.proof} {other.proof})")

    def __add__(self, other: Held) -> Held:
        signs = of_sum([self.signs, other.signs])
        return self._with(other, Binary("+", self.formula, other.formula), signs, "has_add")

    def __mul__(self, other: Held) -> Held:
        signs = times(self.signs, other.signs)
        return self._with(other, Binary("*", self.formula, other.formula), signs, "has_mul")

    def __truediv__(self, other: Held) -> Held:
        signs = times(self.signs, other.signs)
        return self._with(other, Binary("/", self.formula, other.formula), signs, "has_div")

    def __and__(self, other: Held) -> Held:
        return self._with(other, self.formula, self.signs & other.signs, "has_both")

    def __pow__(self, n: int) -> Held:
        if n < 2:
            return self if n else Held.number(1)
        signs = frozenset(sign**n for sign in self.signs)
        return Held(raised(self.formula, n), signs, f"(has_pow {n - 1} {self.proof})")

    def weakened(self, signs: Signs) -> str:
        return self.proof if signs == self.signs else f"(has_weaker {WORDS[signs]} {self.proof} eq_refl)"
