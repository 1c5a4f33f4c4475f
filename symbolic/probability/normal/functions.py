"""Powers, exp, log and the known functions, on forms. The caller knows that the result is defined."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpz

from pacverify.formulas.functions import FUNCTIONS
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.probability.normal.forms import (
    ONE,
    ZERO,
    Element,
    Exponent,
    Form,
    Monomial,
    as_form,
    product,
    term,
    total,
)
from pacverify.symbolic.probability.normal.knowledge import Knowledge

_MAX_EXPANDED = 8  # the highest power of a sum that is multiplied out
_MAX_BITS = 20_000  # of a rational's power
HALF = Fraction(1, 2)


def _primes(value: Fraction) -> list[tuple[Form, int]]:
    return [
        (as_form(int(prime)), side * int(count))
        for whole, side in ((value.numerator, 1), (value.denominator, -1))
        for prime, count in fmpz(whole).factor_smooth(16, 0)
    ]


def common_factors(form: Form) -> Monomial:
    """The factors that every term has."""
    monomials, found = [dict(monomial) for monomial in form.terms], []
    for element in monomials[0]:
        powers = [monomial.get(element, 0) for monomial in monomials]
        if min(powers) > 0 or max(powers) < 0:
            found.append((element, min(powers) if powers[0] > 0 else max(powers)))
    return tuple(found)


def without_factors(form: Form, factors: Monomial, scale: Exponent = 1) -> Form:
    inverse = [(element, -count) for element, count in factors]
    return total(term((*monomial, *inverse), c / scale) for monomial, c in form.terms.items())


def _is_positive(known: Knowledge, element: Element, count: Exponent, strictly: bool) -> bool:
    if count.denominator > 1 and (count < 0 or not strictly):
        return True
    return element.kind == "exp" or known.holds(element.form, ">" if strictly or count > 0 else ">=")


def reciprocal(form: Form) -> Form:
    if not form.terms:
        raise Unsupported("a denominator vanishes")
    common = common_factors(form)
    rest = without_factors(form, common, Fraction(1))
    scale = rest.content * rest.orientation
    factors = [(element, -count) for element, count in common]
    if rest.rational is None:
        factors.append((Element("group", parts=(rest * (1 / scale),)), -1))
    return term(factors, 1 / scale)


def divide(top: Form, bottom: Form) -> Form:
    """A sum that divides the numerator term by term is cancelled."""
    if len(bottom.terms) > 1 and len(top.terms) == len(bottom.terms):
        leading = reciprocal(term(*next(iter(bottom.terms.items()))))
        for each in top.terms.items():
            if (quotient := term(*each) * leading) * bottom == top:
                return quotient
    return top * reciprocal(bottom)


def raised(known: Knowledge, base: Form, exponent: Exponent) -> Form:
    if exponent in (0, 1):
        return base if exponent else ONE
    if not base.terms:
        return ZERO if exponent > 0 else reciprocal(base)
    scale = base.content
    if (scale.numerator * scale.denominator).bit_length() * max(exponent, -exponent) > _MAX_BITS:
        raise Unsupported("a power is too large to expand")
    if exponent.denominator == 1:
        count = int(exponent)
        if base.single:
            monomial, c = base.single
            if all(e.kind != "group" or p * count <= _MAX_EXPANDED for e, p in monomial):
                return term(((element, p * count) for element, p in monomial), c**count)
        if abs(count) > _MAX_EXPANDED:
            return Element("power", parts=(base, as_form(count))).form
        return product([base if count > 0 else reciprocal(base)] * abs(count))
    # A factor comes out of a root only if it cannot vanish, or if nothing is left behind.
    common = common_factors(base)
    taken = tuple(f for f in common if f[1].denominator > 1 or known.holds(f[0].form, ">="))
    if not (base.single and taken == common and base.single[1] > 0):
        taken = tuple(factor for factor in common if _is_positive(known, *factor, strictly=True))
    rest = without_factors(base, taken, scale)
    factors = [(element, p * exponent) for element, p in taken]
    factors += [(Element("group", parts=(prime,)), count * exponent) for prime, count in _primes(scale)]
    if rest == ONE:
        return term(factors)
    if rest.rational is not None:
        raise Unsupported("a negative number has a fractional power")
    if rest.single and rest.single[1] > 0 and all(p % 2 == 0 for _, p in rest.single[0]):
        root = absolute(known, term((element, p // 2) for element, p in rest.single[0]))
        return term(factors) * raised(known, root, 2 * exponent)
    if rest.element:
        return term([*factors, (rest.element, exponent)])
    return term([*factors, (Element("group", parts=(rest,)), exponent)])


def power(known: Knowledge, base: Form, exponent: Form) -> Form:
    if exponent.rational is not None:
        return raised(known, base, exponent.rational)
    if known.holds(base, ">", grant=not known.whole(exponent)):
        return exp(known, exponent * log(known, base))
    shift, rest = exponent.constant, exponent - exponent.constant
    is_whole = shift != 0 and known.whole(exponent)
    if is_whole and (known.holds(base, "!=") or (shift > 0 and known.holds(rest, ">="))):
        return raised(known, base, shift) * power(known, base, rest)
    return Element("power", parts=(base, exponent)).form


def exp(known: Knowledge, form: Form) -> Form:
    factors = []
    for monomial, c in form.terms.items():
        inner = Form({monomial: Fraction(1)})
        if inner.element and inner.element.kind == "log":
            factors.append(raised(known, inner.element.body, c))
        else:
            factors.append(term([(Element("exp", parts=(inner,)), c)]))
    return product(factors)


def log(known: Knowledge, form: Form) -> Form:
    if not form.terms:
        raise Unsupported("a logarithm's argument is 0")
    # A factor of a positive number is not 0, so it is positive if it is not negative.
    taken = tuple(
        (element, count)
        for element, count in common_factors(form)
        if count.denominator > 1 or known.holds(element.form, ">=") or known.holds(element.form, ">", True)
    )
    rest = without_factors(form, taken, form.content)
    if rest.rational is not None and rest != ONE:
        raise Unsupported("a logarithm's argument is negative")
    pieces = [Element("log", parts=(prime,)).form * count for prime, count in _primes(form.content)]
    for element, count in taken:
        if element.kind == "group" and len(element.body.terms) == 1 and element.body.rational is None:
            pieces.append(log(known, element.body) * count)
        else:
            pieces.append((element.body if element.kind == "exp" else _log_of(element.form)) * count)
    if rest.single and len(rest.single[0]) == 1 and rest.single[1] < 0 and rest.single[0][0][1] == -1:
        return total(pieces) - _log_of(-rest.single[0][0][0].form)
    return total(pieces) + (ZERO if rest == ONE else _log_of(rest))


def _log_of(form: Form) -> Form:
    return Element("log", parts=(form,)).form


def absolute(known: Knowledge, form: Form) -> Form:
    for side in (1, -1):
        if known.holds(form * side, ">="):
            return form * side
    common = common_factors(form)
    rest = without_factors(form, common, form.content)
    factors = [as_form(form.content)]
    for element, count in common:
        if count.denominator > 1 or count % 2 == 0 or known.holds(element.form, ">="):
            factors.append(term([(element, count)]))
        else:
            factors.append(term([(Element("call", "abs", (element.form,)), count)]))
    if rest.rational is None:
        factors.append(Element("call", "abs", (rest * rest.orientation,)).form)
    return product(factors)


def _extreme(known: Knowledge, name: str, parts: Sequence[Form]) -> Form:
    side, kept = 1 if name == "max" else -1, list[Form]()
    for part in parts:
        if not any(known.holds((other - part) * side, ">=") for other in kept):
            kept = [other for other in kept if not known.holds((part - other) * side, ">=")] + [part]
    if len(kept) == 1:
        return kept[0]
    return Element("call", name, tuple(sorted(kept, key=lambda part: part.key))).form


def call(known: Knowledge, name: str, parts: Sequence[Form]) -> Form:
    """A function of the registry, or else an opaque one."""
    name, first = FUNCTIONS[name].name if name in FUNCTIONS else name, parts[0]
    if name in ("exp", "log", "abs"):
        return {"exp": exp, "log": log, "abs": absolute}[name](known, first)
    if name == "sqrt":
        return raised(known, first, HALF)
    if name in ("log2", "log10"):
        return divide(log(known, first), log(known, as_form(int(name[3:]))))
    if name in ("cosh", "sinh"):
        return (exp(known, first) + exp(known, -first) * (1 if name == "cosh" else -1)) * HALF
    if name in ("min", "max"):
        return _extreme(known, name, parts)
    if name in ("floor", "ceil") and known.whole(first):
        return first
    if name == "kl" and first == parts[1]:
        return ZERO
    return Element("call", name, tuple(parts)).form
