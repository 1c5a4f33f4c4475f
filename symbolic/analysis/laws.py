"""What is known of one call or power: the standard laws, and one spelling for Γ, erf and whole powers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import fmpq

from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    children,
    free_names,
)
from pacverify.symbolic.analysis.building import (
    Unproved,
    attempt,
    formula,
    function_of,
    got,
    joined,
    need,
    number,
    outer_terms,
    plus,
    relation,
    summands,
)
from pacverify.symbolic.analysis.closed_forms.sketches import Sketch, constant_part
from pacverify.symbolic.analysis.ranges import from_values, with_values
from pacverify.symbolic.analysis.standard import LAWS, Standard
from pacverify.symbolic.proof.reasoning import Reasoner
from pacverify.symbolic.proof.rules import AnalysisRule
from pacverify.symbolic.proof.tree import Proof

_MAX_SHIFT = 12


def instances(table: Iterable[Standard], term: Expr, reasoner: Reasoner) -> Iterator[Proof]:
    """Each entry whose left side is this term, if its premises are proved."""
    for entry in table:
        values: dict[str, Expr] = {}
        if _matches(entry.term, term, values) and (proof := attempt(entry.applied, reasoner, values)):
            yield proof


def _matches(pattern: Expr, node: Expr, values: dict[str, Expr]) -> bool:
    if isinstance(pattern, Name):
        return values.setdefault(pattern.name, node) == node
    if isinstance(pattern, Binder) and isinstance(node, Binder) and pattern.kind == node.kind:
        values[pattern.variable] = Name(node.variables[0])
        found = _all_match(pattern, node, values)
        del values[pattern.variable]
        return found and all(node.variables[0] not in free_names(value) for value in values.values())
    if function_of(pattern):
        return function_of(pattern) == function_of(node) and _all_match(pattern, node, values)
    return pattern == node


def _all_match(pattern: Expr, node: Expr, values: dict[str, Expr]) -> bool:
    parts, others = children(pattern), children(node)
    return len(parts) == len(others) and all(
        _matches(a, b, values) for a, b in zip(parts, others, strict=True)
    )


def laws(term: Expr, reasoner: Reasoner) -> Iterator[Proof]:
    if isinstance(term, Binary):
        yield from _whole_power(term, reasoner)
        return
    if proof := attempt(_odd if function_of(term) == "erf" else _through_gamma, term, reasoner):
        yield proof
    yield from instances(LAWS, term, reasoner)


def spellings(link: Link, reasoner: Reasoner) -> list[Proof]:
    """Equations after which the factorials and binomial coefficients of a link can cancel."""
    return [proof for term in outer_terms(link) if (proof := attempt(_through_gamma, term, reasoner))]


def _through_gamma(term: Expr, reasoner: Reasoner) -> Proof:
    if function_of(term) == "gamma":
        return _gamma(term, reasoner)
    if function_of(term) not in ("factorial", "binomial"):
        raise Unproved
    first = got(next((p for p in instances(LAWS, term, reasoner) if p.conclusion.relation == "="), None))
    parts = [node for node in outer_terms(first.conclusion) if function_of(node) == "gamma"]
    shifts = [proof for part in parts if (proof := attempt(_gamma, part, reasoner))]
    return from_values(with_values(first.conclusion, shifts), shifts, first)


def _gamma(term: Expr, reasoner: Reasoner) -> Proof:
    """Γ(x) through the least argument x − m that is still positive, so that Γ(x + 1) and Γ(x) cancel."""
    (x,), sketch = children(term), Sketch(reasoner)
    whole = sketch.term(x)
    for shift in range(min(int(constant_part(whole).floor()) + 1, _MAX_SHIFT), -1, -1):
        base = sketch.tree(whole - shift)
        known = {fmpq(1): number(1), fmpq(1, 2): formula("sqrt(pi)")}.get((whole - shift).rational or fmpq(0))
        if (shift or known) and (positive := reasoner.quickly(Link(base, ">", number(0)))):
            value = joined("*", [*(plus(base, j) for j in range(shift)), known or Call("gamma", (base,))])
            premises = (positive, need(reasoner, "x = y", x=x, y=plus(base, shift)))
            return Proof(AnalysisRule.GAMMA_FUNCTION, Link(term, "=", value), premises)
    raise Unproved


def _odd(term: Expr, reasoner: Reasoner) -> Proof:
    (x,) = children(term)
    negative = need(reasoner, "x < 0", x=x)
    return Proof(AnalysisRule.ERROR_FUNCTION, relation("t = -erf(-x)", t=term, x=x), (negative,))


def _whole_power(term: Binary, reasoner: Reasoner) -> Iterator[Proof]:
    """The prover for real variables has no variable powers of a base that may be negative."""
    base, exponent = term.left, term.right
    if not reasoner.is_integer(exponent) or reasoner.quickly(Link(base, ">", number(0))):
        return

    def law(template: str, *premises: Proof, **parts: Expr) -> Proof:
        return Proof(
            AnalysisRule.WHOLE_POWER, relation(template, t=term, x=base, n=exponent, **parts), premises
        )

    first, *others = summands(reasoner.simplified(exponent))
    if (
        others
        and all(map(reasoner.is_integer, (first, *others)))
        and not isinstance(others[-1], Number | Negate)
    ):
        signs = [reasoner.quickly(Link(part, ">=", number(0))) for part in (first, *others)]
        if all(signs):
            yield law("t = x^a*x^b", *filter(None, signs), a=first, b=joined("+", others))
    if reasoner.quickly(Link(base, ">=", number(0))):
        return
    sketch = Sketch(reasoner)
    for rest, template in ((0, "t = abs(x)^n"), (1, "t = x*abs(x)^(n - 1)")):
        half = sketch.tree((sketch.term(exponent) - rest) / 2)
        parity = reasoner.is_integer(half) and reasoner.quickly(
            relation("n = 2*h + r", n=exponent, h=half, r=rest)
        )
        if parity and (defined := reasoner.defined(relation(template, t=term, x=base, n=exponent).right)):
            yield law(template, parity, defined)
    if base != formula("-1") and base != number(-1):
        if isinstance(base, Binary) and base.operator in "*/":
            yield law(f"t = a^n {base.operator} b^n", a=base.left, b=base.right)
        elif isinstance(base, Negate) or (isinstance(base, Number) and base.value < 0):
            yield law("t = (-1)^n*a^n", a=base.operand if isinstance(base, Negate) else number(-base.value))
    yield law("t <= abs(x)^n")
    yield law("t >= -abs(x)^n")
