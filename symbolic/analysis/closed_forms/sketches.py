"""Formulas as terms and back again, formally. What comes of it is a proposal, and is never believed."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import fmpq

from pacverify.formulas.calls import written_out
from pacverify.formulas.functions import ELEMENTARY, FUNCTIONS
from pacverify.formulas.tree import (
    Binary,
    Call,
    Constant,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    Unknown,
    children,
    fold,
    free_names,
    nameless,
    substitute,
    with_children,
)
from pacverify.symbolic.algebra.elementary import Extended, exp, grouped, log
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.terms import ONE, PI, ZERO, Atom, Term, as_term, atom, product, variable
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.analysis.building import NeedSign, formula, function_of, joined, number, summands
from pacverify.symbolic.proof.reasoning import Reasoner

_MAX_SHIFT = 12
_MAX_POWER = 24


class Sketch:
    """Terms in one moving variable. A part that is no term gets a variable to stand in for it.

    It is also the scope in which limits and roots are found: signs are asked of the reasoner.
    """

    def __init__(self, reasoner: Reasoner, moving: Name | None = None) -> None:
        self._reasoner, self.name = reasoner, moving.name if moving else "#"
        self._stand_ins: dict[Expr, str] = {}
        self._meanings: dict[str, Expr] = {}
        self._moving = {self.name}
        self._signs: dict[Term, int | None] = {}
        self._doubts: list[Term] = []  # parameters whose sign was asked for in vain

    def term(self, node: Expr) -> Term:
        self._reasoner.budget.spend()
        if isinstance(node, Number):
            return as_term(fmpq(*node.value.as_integer_ratio()))
        if isinstance(node, Name):
            return variable(node.name)
        if isinstance(node, Constant) and node.name != "oo":
            return PI if node.name == "pi" else exp(ONE)
        if isinstance(node, Negate):
            return -self.term(node.operand)
        if isinstance(node, Binary):
            x, y = self.term(node.left), self.term(node.right)
            operations = {"+": Term.__add__, "-": Term.__sub__, "*": Term.__mul__, "/": Term.__truediv__}
            return self.power(x, y) if node.operator == "^" else operations[node.operator](x, y)
        return self._call(node) if isinstance(node, Call) and function_of(node) else self._stand_in(node)

    def extended(self, end: Expr) -> Extended:
        if isinstance(end, Negate):
            return -self.extended(end.operand)
        return math.inf if end == Constant("oo") else self.term(end)

    def power(self, base: Term, exponent: Term) -> Term:
        if (
            exponent.rational is not None
            and exponent.rational.q == 1
            and abs(exponent.rational) <= _MAX_POWER
        ):
            return base ** int(exponent.rational.p)
        return ZERO if base.is_zero else exp(self.log(base) * exponent)

    def log(self, term: Term) -> Term:
        return log(term, self) if self.evident(term) == 1 else atom("log", term).term

    def _call(self, call: Call) -> Term:
        name = function_of(call)
        if name in ("exp", "log", "sqrt", "gamma", "abs"):
            x = self.term(call.arguments[0])
            if name == "abs":
                return x * side if (side := self.evident(x)) is not None else self._stand_in(call)
            if name == "sqrt":
                return self.power(x, ONE / 2)
            return exp(x) if name == "exp" else self.log(x) if name == "log" else self._gamma(x)
        if name == "binomial":
            n, k = call.arguments
            return self.term(formula("gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))", n=n, k=k))
        wanted = FUNCTIONS[name] in ELEMENTARY or self.name in free_names(call)
        return self.term(body) if wanted and (body := written_out(call)) else self._stand_in(call)

    def _gamma(self, x: Term) -> Term:
        shift = int(constant_part(x).floor()) - 1
        base = x - shift
        if abs(shift) > _MAX_SHIFT:
            return self._stand_in(Call("gamma", (self.tree(x),)))
        value = ONE if base == ONE else self._stand_in(Call("gamma", (self.tree(base),)))
        return value * product(base + j for j in range(shift)) / product(x + j for j in range(-shift))

    def _stand_in(self, node: Expr) -> Term:
        if isinstance(node, Unknown) or function_of(node):
            node = with_children(node, [self.tree(self.term(part)) for part in children(node)])
        name = self._stand_ins.setdefault(nameless(node), f"#{len(self._stand_ins)}")
        self._meanings[name] = node
        if self.name in free_names(node):
            self._moving.add(name)
        return variable(name)

    def tree(self, value: Extended) -> Expr:
        return substitute(fold(as_tree(value), _with_powers), self._meanings)

    def moves(self, part: Term | Atom) -> bool:
        return not self._moving.isdisjoint(part.variables)

    def is_plain(self, term: Term) -> bool:
        """No stand-in moves, so that the term can be differentiated and expanded."""
        return self._moving & term.variables <= {self.name}

    def kinds(self, term: Term) -> Iterator[tuple[Term, Term]]:
        """The term as Σ factor·kind, where a kind is a product of moving atoms other than the variable."""
        special = [a for a in term.atoms if self.moves(a) and a.name != self.name]
        below = product(f**-k for f, k in term.factors()[1] if k < 0 and f.as_atom in special)
        for powers, coefficient in grouped(term, term.top, special):
            kind = product(a.term**k for a, k in zip(special, powers, strict=True)) / below
            yield coefficient * below / term.denominator, kind

    def evident(self, term: Term) -> int | None:
        if term.rational is not None:
            return (term.rational > 0) - (term.rational < 0)
        if term not in self._signs:
            member, self._signs[term] = term.as_atom, None
            if member and (member.kind == "pi" or (member.kind == "exp" and not member.radicand)):
                self._signs[term] = 1
            else:
                tree, zero = self.tree(term), number(0)
                tests = ((1, Link(tree, ">", zero)), (-1, Link(tree, "<", zero)), (0, Link(tree, "=", zero)))
                self._signs[term] = next((s for s, link in tests if self._reasoner.quickly(link)), None)
        if self._signs[term] is None and not self.moves(term):
            self._doubts.append(term)
        return self._signs[term]

    def sign(self, term: Term) -> int:
        if (sign := self.evident(term)) is not None:
            return sign
        if self.moves(term):
            raise Unsupported("a sign is not known")
        open_factors = [f for f, _ in term.factors()[1] if self.evident(f) is None]
        raise NeedSign(self.tree(open_factors[0] if open_factors else term))

    def ask_about_doubts(self) -> None:
        """Ask for cases on the simplest parameter whose sign was wanted and is not known."""
        if self._doubts:
            self.sign(min(self._doubts, key=lambda term: term.size))

    def require_divisors(self, term: Term) -> None:
        """Ask for cases if a constant factor of the denominator may vanish."""
        for factor, power in term.factors()[1]:
            fixed = power < 0 and not self.moves(factor)
            if fixed and not self._reasoner.quickly(Link(self.tree(factor), "!=", number(0))):
                self.sign(factor)


def constant_part(term: Term) -> fmpq:
    """Of a polynomial; 0 for a quotient."""
    if not term.bottom.is_one():
        return fmpq(0)
    return sum((c for powers, c in term.top.terms() if not any(powers)), fmpq(0))


def whole_gap(reasoner: Reasoner, first: Expr, second: Expr) -> int | None:
    """first - second, if that looks like a whole number."""
    sketch = Sketch(reasoner)
    gap = (sketch.term(first) - sketch.term(second)).rational
    return int(gap.p) if gap is not None and gap.q == 1 else None


def _with_powers(node: Expr, parts: list[Expr]) -> Expr:
    """exp(y·log(x)) as x^y, which is also defined for other bases."""
    node = with_children(node, parts)
    if function_of(node) != "exp":
        return node
    pairs = [_without_logarithm(part) for part in summands(parts[0])]
    if not any(base for base, _ in pairs):
        return node
    rest = [exponent for base, exponent in pairs if base is None]
    powers: list[Expr] = [Binary("^", base, exponent) for base, exponent in pairs if base]
    return joined("*", powers + [Call("exp", (joined("+", rest),))] * bool(rest))


def _without_logarithm(node: Expr) -> tuple[Expr | None, Expr]:
    """x and y, if the node is y·log(x)."""
    if function_of(node) == "log":
        return children(node)[0], number(1)
    parts = list(children(node))
    operator = node.operator if isinstance(node, Binary) else "/" if isinstance(node, Negate) else ""
    for place in {"*": (0, 1), "/": (0,)}.get(operator, ()):
        base, parts[place] = _without_logarithm(parts[place])
        if base:
            return base, joined("*", parts) if operator == "*" else with_children(node, parts)
    return None, node
