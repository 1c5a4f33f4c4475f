"""Means and divergences of the Bernoulli, binomial and Gaussian laws."""

from __future__ import annotations

import math

from pacverify.formulas.tree import Binary, Call, Name, substitute
from pacverify.symbolic.probability.normal.forms import (
    ONE,
    ZERO,
    Element,
    Form,
    Monomial,
    named,
    product,
    term,
    total,
)
from pacverify.symbolic.probability.normal.functions import HALF, call, divide, exp, log, power, raised
from pacverify.symbolic.probability.normal.knowledge import Knowledge, Over
from pacverify.symbolic.probability.normal.writing import number, tree
from pacverify.symbolic.proof.rules import ProbabilityRule

_MAX_MOMENT = 12


def draws(law: Form) -> tuple[Form, Form] | None:
    """The law and the count, of independent draws."""
    element = law.element
    return (element.parts[0], element.parts[1]) if element and element.is_a("law", "^") else None


def _tilted(monomial: Monomial, variable: str) -> tuple[int, Form, Form] | None:
    """k, a and b, if it is x^k exp(ax + bx²)."""
    x = named(variable).elements[0]
    degree = dict(monomial).get(x, 0)
    if not (isinstance(degree, int) and 0 <= degree <= _MAX_MOMENT):
        return None
    if any(element != x and element.kind != "exp" for element, _ in monomial):
        return None
    powers = total(e.body * count for e, count in monomial if e != x).powers_of(x)
    if not powers.keys() <= {1, 2} or any(variable in c.names for c in powers.values()):
        return None
    return degree, powers.get(1, ZERO), powers.get(2, ZERO)


def _gaussian(known: Knowledge, mean: Form, variance: Form, degree: int, a: Form, b: Form) -> Form | None:
    """Under the weight exp(ax + bx²) the law is again Gaussian."""
    room = ONE - b * variance * 2
    if not known.shows(room, ">"):
        return None
    exponent = divide(a * mean + b * mean * mean + a * a * variance * HALF, room)
    mean, variance = divide(mean + a * variance, room), divide(variance, room)
    before, moment = ZERO, ONE
    for k in range(degree):
        before, moment = moment, mean * moment + variance * before * k
    return moment * exp(known, exponent) * raised(known, room, -HALF)


def _binomial_moment(count: Form, p: Form, degree: int) -> Form:
    """x^k in falling factorials, whose means are n(n − 1)…(n − j + 1) pʲ."""

    def stirling(j: int) -> int:
        return sum((-1) ** (j - i) * math.comb(j, i) * i**degree for i in range(j + 1)) // math.factorial(j)

    return total(product((count - i) * p for i in range(j)) * stirling(j) for j in range(degree + 1))


def standard_mean(known: Knowledge, reach: Over, monomial: Monomial) -> tuple[ProbabilityRule, Form] | None:
    law, variables = reach.ends[0].element, known.within(reach).variables
    if law is None or law.kind != "law" or len(variables) != 1:
        return None
    body, shape = tree(term(monomial)), _tilted(monomial, variables[0])
    if law.name == "Bernoulli":
        at_0, at_1 = (known.form(substitute(body, {variables[0]: number(x)})) for x in (0, 1))
        return ProbabilityRule.BERNOULLI, at_0 + (at_1 - at_0) * law.body
    if law.name == "Normal" and shape and (value := _gaussian(known, law.parts[0], law.parts[1], *shape)):
        return ProbabilityRule.GAUSSIAN, value
    if law.name != "Binomial":
        return None
    count, p = law.parts
    if shape and not shape[2].terms and not shape[1].terms:
        return ProbabilityRule.BINOMIAL, _binomial_moment(count, p, shape[0])
    if shape and not shape[2].terms and not shape[0]:
        base = ONE - p + p * exp(known, shape[1])
        known.shows(base, ">")
        return ProbabilityRule.BINOMIAL, power(known, base, count)
    values = Over("integers", (ZERO, count), hints=("k",))
    inner = known.within(values)
    k, n, chance = Name(inner.variables[0]), tree(count), tree(p)
    powers = Binary(
        "*", Binary("^", chance, k), Binary("^", Binary("-", number(1), chance), Binary("-", n, k))
    )
    weight = Binary("*", Call("binomial", (n, k)), powers)
    summand = inner.form(Binary("*", weight, substitute(body, {variables[0]: k})))
    return ProbabilityRule.BINOMIAL, known.integral(values, summand)


def divergence(known: Knowledge, first: Form, second: Form) -> Form:
    opaque, one, other = Element("call", "KL", (first, second)).form, first.element, second.element
    if first == second:
        return ZERO
    if not (one and other and one.kind == other.kind == "law" and one.name == other.name):
        return opaque
    if one.name == "Bernoulli":
        rule, value = ProbabilityRule.BERNOULLI, call(known, "kl", (one.body, other.body))
    elif one.name == "Normal":
        (a, u), (b, v) = one.parts, other.parts
        if not (known.shows(u, ">") and known.shows(v, ">")):
            return opaque
        spread = divide(u + (a - b) * (a - b), v) - 1
        rule, value = ProbabilityRule.GAUSSIAN, (log(known, v) - log(known, u) + spread) * HALF
    elif one.name == "^" and one.parts[1] == other.parts[1]:
        # With no draws it is 0, and says nothing of whether that of one draw is finite.
        if not (
            known.shows(one.parts[1], ">")
            or other.body in known.dominating(one.body)
            or known.holds(one.parts[1], ">", grant=True)
        ):
            return opaque
        rule, value = (
            ProbabilityRule.PRODUCT_DIVERGENCE,
            one.parts[1] * divergence(known, one.body, other.body),
        )
    elif one.name == "Binomial" and one.body == other.body:
        rule, value = ProbabilityRule.BINOMIAL, one.body * call(known, "kl", (one.parts[1], other.parts[1]))
    else:
        return opaque
    known.cite(rule, opaque, value)
    return value
