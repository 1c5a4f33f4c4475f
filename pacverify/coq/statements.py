"""A claim as a Coq statement. With `syntax` and Meaning.v, this is all of the export that must be trusted.

Coq's functions are total, so a formula comes with what it *needs*. Where its needs hold, it is defined and
finite, and Coq's value is the true one. A need is *necessary* if the formula is undefined where that one is
the first to fail. The others, such as that kl is finite, mark where Coq's reals cannot follow the claim.
A theorem proves every need of its conclusion, and assumes only the necessary ones of its hypotheses. So it
is never weaker than the verdict.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from pacverify.coq.syntax import (
    CALLS,
    NotExported,
    argument,
    code,
    decimal,
    function_code,
    link_code,
    numeral,
    own_name,
)
from pacverify.formulas.calls import paired, requirements, written_out
from pacverify.formulas.events import INFINITY, MINUS_INFINITY, ONE, ZERO
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Link, Name, Negate, Number, Relation

NEGATIONS: dict[Relation, Relation] = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_TESTS: dict[Relation, Callable[[Any, Any], bool]] = {"=": operator.eq, "!=": operator.ne}
_TESTS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_MAX_EXPONENT = 4000  # Coq counts to it in unary
FALSE = Link(ZERO, "=", ONE)


@dataclass(frozen=True)
class KlFinite:
    q: Expr
    p: Expr
    holds: bool = True


@dataclass(frozen=True)
class Provided:
    conditions: tuple[CoqClause, ...]
    clause: CoqClause


@dataclass(frozen=True)
class Calculated:
    """A derivative or a limit has this value, and what its body needs holds nearby."""

    variable: Name
    body: Expr
    nearby: tuple[CoqClause, ...]
    place: str  # as in Meaning.v; "Around" for a derivative
    point: Expr | None
    value: Expr  # a new name, or ±∞
    order: int = 0


CoqClause = Link | KlFinite | Provided | Calculated


class Need(NamedTuple):
    clause: CoqClause
    necessary: bool


@dataclass
class Translation:
    """Makes formulas plain, and gathers their needs, inner ones first."""

    needs: list[Need] = field(default_factory=list)
    values: dict[Binder, Name] = field(default_factory=dict)
    inside: bool = False  # a derivative or a limit

    def plain(self, node: Expr) -> Expr:
        match node:
            case Number(value):
                return decimal(value)
            case Negate(Number(value)):
                return decimal(-value)
            case Name() | Constant("pi"):
                return node
            case Constant("e"):
                return Call("exp", (ONE,))
            case Constant():
                raise NotExported("∞ is exported only as a whole side or as the point of a limit")
            case Negate(operand):
                return Negate(self.plain(operand))
            case Binary("^", base, exponent):
                return self._power(base, exponent)
            case Binary(sign, left, right):
                left, right = self.plain(left), self.plain(right)
                if sign == "/":
                    self.need(Link(right, "!=", ZERO))
                return Binary(sign, left, right)
            case Call(function) if function in FUNCTIONS:
                return self._call(paired(Call(FUNCTIONS[function].name, node.arguments)))
            case Binder("diff" | "limit"):
                if node not in self.values:
                    self.values[node] = own_name(node.kind[0], len(self.values))
                    self.calculate(node, self.values[node])
                return self.values[node]
        raise NotExported("only claims about real variables are exported")

    def need(self, clause: CoqClause, necessary: bool = True) -> None:
        """One that is plainly true of two numbers, such as 2 ≠ 0, is left out."""
        if isinstance(clause, Link):
            left, right = _rational(clause.left), _rational(clause.right)
            if left is not None and right is not None and _TESTS[clause.relation](left, right):
                return
        if all(clause != known.clause for known in self.needs):
            self.needs.append(Need(clause, necessary))

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if base == Constant("e"):
            return Call("exp", (self.plain(exponent),))
        base, n = self.plain(base), _rational(exponent)
        if n is None or n.denominator > 1:
            exponent = self.plain(exponent)
            # A negative base is undefined only if the exponent is not whole, and 0 only if it is negative.
            self.need(Link(ZERO, "<" if n is not None and n < 0 else "<=", base), n is not None)
            if n is None and not _rational(base):
                self.need(Provided((Link(base, "=", ZERO),), Link(ZERO, "<=", exponent)))
            return Call("power", (base, exponent))
        if abs(n) > _MAX_EXPONENT:
            raise NotExported(f"a whole exponent may be at most {_MAX_EXPONENT:,}")
        if n >= 0:
            return Binary("^", base, numeral(n))
        self.need(Link(base, "!=", ZERO))
        return Binary("/", ONE, Binary("^", base, numeral(-n)))

    def _call(self, call: Call) -> Expr:
        name, formula = call.function, written_out(call)
        if name not in CALLS and formula is None:
            raise NotExported(f"{name} has no counterpart in Coq")
        plain = Call(name, tuple(map(self.plain, call.arguments)))
        for left, relation, right in requirements(call):
            if _infinite(right) == 0:  # a bound at ∞ holds of every real
                self.need(Link(self.plain(left), relation, self.plain(right)))
        if name == "kl":
            self.need(KlFinite(plain.arguments[0], plain.arguments[1]), necessary=False)
        if name in CALLS or formula is None:
            return plain
        # Where the closed form fails, the function may still have a value.
        known, result = len(self.needs), self.plain(formula)
        self.needs[known:] = [Need(need.clause, False) for need in self.needs[known:]]
        return result

    def calculate(self, node: Binder, value: Expr) -> None:
        if self.inside:
            raise NotExported("a derivative or a limit inside another is not exported")
        inner, target = Translation(inside=True), node.arguments[-1]
        body, nearby = inner.plain(node.body), tuple(need.clause for need in inner.needs)
        if node.kind == "diff":
            if not (order := int(_rational(node.arguments[0]) or 0)):
                raise NotExported("a derivative of order 0 is not exported")
            found = Calculated(Name(node.variable), body, nearby, "Around", self.plain(target), value, order)
        elif end := _infinite(target):
            found = Calculated(Name(node.variable), body, nearby, _end(end), None, value)
        else:
            place = {"": "Beside", "+": "Above", "-": "Below"}[node.mark]
            found = Calculated(Name(node.variable), body, nearby, place, self.plain(target), value)
        self.need(found, necessary=False)


def _infinite(node: Expr) -> int:
    return (node == INFINITY) - (node == MINUS_INFINITY)


def _end(sign: int) -> str:
    return "Infinity" if sign > 0 else "MinusInfinity"


def _rational(node: Expr) -> Fraction | None:
    """The value of a formula of numbers and the four operations, if it is defined."""
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Negate):
        return None if (value := _rational(node.operand)) is None else -value
    if isinstance(node, Binary) and node.operator != "^":
        left, right = _rational(node.left), _rational(node.right)
        if left is not None and right is not None and (right or node.operator != "/"):
            return Fraction(_OPERATIONS[node.operator](left, right))
    return None


def translate(link: Link, infinite: Mapping[Expr, Expr] | None = None) -> list[Need]:
    """The link's needs, and then the link. `infinite` gives ±∞ for a side that is such a limit.

    If one side is kl and may be infinite, the clauses say exactly what becomes of the link there.
    """
    work, holds = Translation(), _TESTS[link.relation]
    sides, sizes = [link.left, link.right], [0.0, 0.0]
    greater = (1, 0) if link.relation in ("<", "<=") else (0, 1)
    wide = next((i for i in greater if isinstance(s := sides[i], Call) and s.function == "kl"), None)
    finite = None
    for i in sorted((0, 1), key=lambda i: i == wide):
        if isinstance(side := sides[i], Binder) and infinite and side in infinite:
            work.calculate(side, infinite[side])
            sizes[i] = _infinite(infinite[side]) * math.inf
        elif _infinite(side):
            sizes[i] = _infinite(side) * math.inf
        else:
            known, sides[i] = len(work.needs), work.plain(side)
            if i == wide and isinstance(last := (work.needs[known:] or [Need(FALSE, True)])[-1][0], KlFinite):
                finite = last if Call("kl", (last.q, last.p)) == sides[i] else None
    # Beside ∞, every real number compares as 0 does.
    relation = [Link(sides[0], link.relation, sides[1])] if not any(sizes) else [FALSE] * (not holds(*sizes))
    if wide is None or finite is None:
        return [*work.needs, *(Need(clause, True) for clause in relation)]
    sizes[wide] = math.inf
    clauses: list[CoqClause] = [finite, *relation]
    if holds(*sizes):
        clauses = [
            KlFinite(finite.q, finite.p, False) if c == FALSE else Provided((finite,), c) for c in relation
        ]
    return [*work.needs[:-1], *(Need(clause, True) for clause in clauses)]


def asserted(link: Link, infinite: Mapping[Expr, Expr] | None = None) -> list[CoqClause]:
    """Clauses which imply that the link is defined and true."""
    return [need.clause for need in translate(link, infinite)]


def assumed(link: Link) -> list[CoqClause]:
    """Clauses that hold wherever the link is defined and true."""
    clauses, conditions = list[CoqClause](), list[CoqClause]()
    for clause, necessary in translate(link):
        if isinstance(clause, Calculated):
            raise NotExported("an assumption about a derivative or a limit is not exported")
        if necessary:
            clauses.append(Provided(tuple(conditions), clause) if conditions else clause)
        else:
            conditions.append(clause)
    return clauses


def undefined(link: Link) -> list[list[CoqClause]]:
    """Lists of clauses, each of which implies that a side of the link is undefined."""
    ways: list[list[CoqClause]] = []
    for side in (link.left, link.right):
        if _infinite(side):
            continue
        (work := Translation()).plain(side)
        for place, (clause, necessary) in enumerate(work.needs):
            given = list(clause.conditions) if isinstance(clause, Provided) else []
            failing = clause.clause if isinstance(clause, Provided) else clause
            if necessary and isinstance(failing, Link):
                ways.append([*(need.clause for need in work.needs[:place]), *given, negation(failing)])
    return ways


def negation(link: Link) -> Link:
    return link._replace(relation=NEGATIONS[link.relation])


def place_code(place: str, point: Expr | None) -> str:
    return place if point is None else f"({place} {argument(point)})"


def clause_code(clause: CoqClause) -> str:
    match clause:
        case Link():
            return link_code(clause)
        case KlFinite(q, p, holds):
            return f"{'~ ' * (not holds)}kl_finite {argument(q)} {argument(p)}"
        case Provided(conditions, inner):
            return f"({' -> '.join(map(clause_code, (*conditions, inner)))})"
    return " /\\ ".join(calculated_lines(clause))


def calculated_lines(clause: Calculated) -> list[str]:
    place, f = place_code(clause.place, clause.point), function_code(clause.variable, clause.body)
    lines = [f"near {place} {function_code(clause.variable, all_of(clause.nearby))}"] * bool(clause.nearby)
    if clause.order and clause.point:
        word = "derivative" if clause.order == 1 else f"nth_derivative {clause.order}"
        return [*lines, f"{word} {f} {argument(clause.point)} {argument(clause.value)}"]
    end = _infinite(clause.value)
    return [*lines, f"tends {f} {place} {_end(end) if end else place_code('Around', clause.value)}"]


def all_of(clauses: Sequence[CoqClause]) -> str:
    return " /\\ ".join(map(clause_code, clauses)) or "True"


def conclusion_lines(clauses: Sequence[CoqClause]) -> list[str]:
    """That there are values of the derivatives and limits for which all the clauses hold."""
    values = [code(c.value) for c in clauses if isinstance(c, Calculated) and isinstance(c.value, Name)]
    parts = [
        line
        for c in clauses
        for line in (calculated_lines(c) if isinstance(c, Calculated) else [clause_code(c)])
    ] or ["True"]
    lines = [f"exists {' '.join(values)} : R,"] * bool(values)
    return [*lines, *(f"{part} /\\" for part in parts[:-1]), parts[-1]]
