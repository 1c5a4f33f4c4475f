"""Forms: sums of rational multiples of products of powers of elements.

A form is only ever made for a formula that is defined, so x/x is 1 here, and the base of a fractional power
is not negative. Equal keys mean equal values, whatever the bound variables were called.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Literal

from pacverify.symbolic.algebra.obstacles import Unsupported

ElementKind = Literal[
    "name", "constant", "exp", "log", "group", "power", "call", "unknown", "event", "law", "binder"
]
Exponent = int | Fraction
Monomial = tuple[tuple["Element", Exponent], ...]

MAX_TERMS = 600
_NAMES = re.compile(r"name'[^']*'")


class Element:
    """What a monomial is a product of.

    | `kind` | `parts` |
    |---|---|
    | exp | one monomial: exp(2x − y) is exp(x)² exp(y)⁻¹ |
    | group | a sum or a prime, which stands under a negative or fractional power |
    | power | a base that may not be positive, and an exponent |
    | event | a difference that is compared with 0, or events; its value is 1 or 0 |
    | binder | the body, then the arguments; `name` is the binder's kind |

    `mark` is a binder's mark, or the number of an unknown's subscripts. A binder's `variables` are numbered
    by its height, and `hints` are the names to show for them.
    """

    def __init__(
        self,
        kind: ElementKind,
        name: str = "",
        parts: tuple[Form, ...] = (),
        mark: str = "",
        variables: tuple[str, ...] = (),
        hints: tuple[str, ...] = (),
    ) -> None:
        self.kind, self.name, self.parts, self.mark = kind, name, parts, mark
        self.variables, self.hints = variables, hints
        inner = f"({mark}{len(variables) or ''};{';'.join(part.key for part in parts)})" if parts else ""
        self.key: str = f"{kind}{name!r}{inner}"
        own = frozenset([name] if kind == "name" else ())
        self.names: frozenset[str] = own.union(*(part.names for part in parts)).difference(variables)
        self.height: int = max((part.height for part in parts), default=0) + bool(variables)
        self.size: int = 1 + sum(part.size for part in parts)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Element) and self.key == other.key

    def __repr__(self) -> str:
        return self.key

    @cached_property
    def form(self) -> Form:
        return self.parts[0] if self.kind == "group" else Form({((self, 1),): Fraction(1)})

    @property
    def body(self) -> Form:
        return self.parts[0]

    def is_a(self, kind: ElementKind, *names: str) -> bool:
        return self.kind == kind and self.name in names

    def with_parts(self, parts: Iterable[Form]) -> Element:
        return Element(self.kind, self.name, tuple(parts), self.mark, self.variables, self.hints)

    def renamed(self, names: Mapping[str, str]) -> Element:
        """The new names must not be bound inside it."""
        if self.names.isdisjoint(names):
            return self
        if self.kind == "name":
            return Element("name", names[self.name])
        return self.with_parts(part.renamed(names) for part in self.parts)

    def walk(self, under_binders: bool = True) -> Iterator[Element]:
        yield self
        for part in self.parts if under_binders or not self.variables else ():
            yield from part.walk(under_binders)


class Form:
    def __init__(self, terms: Mapping[Monomial, Fraction]) -> None:
        self.terms = {monomial: c for monomial, c in terms.items() if c}
        if len(self.terms) > MAX_TERMS:
            raise Unsupported("a formula is too large to expand")

    @cached_property
    def key(self) -> str:
        return "+".join(sorted(f"{_key(monomial)}*{c}" for monomial, c in self.terms.items()))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.key == other.key

    def __repr__(self) -> str:
        return self.key

    @cached_property
    def elements(self) -> tuple[Element, ...]:
        return tuple(dict.fromkeys(element for monomial in self.terms for element, _ in monomial))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(element.names for element in self.elements))

    @cached_property
    def height(self) -> int:
        return max((element.height for element in self.elements), default=0)

    @cached_property
    def size(self) -> int:
        return sum(element.size for monomial in self.terms for element, _ in monomial)

    @property
    def constant(self) -> Fraction:
        return self.terms.get((), Fraction(0))

    @property
    def rational(self) -> Fraction | None:
        return None if self.elements else self.constant

    @property
    def single(self) -> tuple[Monomial, Fraction] | None:
        return next(iter(self.terms.items())) if len(self.terms) == 1 else None

    @property
    def element(self) -> Element | None:
        """The element that it is, if it is just one."""
        if len(self.elements) == 1 and self.terms == {((self.elements[0], 1),): 1}:
            return self.elements[0]
        return None

    @property
    def content(self) -> Fraction:
        """The positive number that leaves whole coefficients with no common factor."""
        values = self.terms.values()
        top = math.gcd(*(c.numerator for c in values)) or 1
        return Fraction(top, math.lcm(*(c.denominator for c in values)))

    @property
    def orientation(self) -> int:
        """Opposite for a form and its negative. It seldom depends on what the variables are called."""
        if not self.terms:
            return 1
        first = min(self.terms, key=lambda monomial: (_NAMES.sub("", _key(monomial)), _key(monomial)))
        return 1 if self.terms[first] > 0 else -1

    def walk(self, under_binders: bool = True) -> Iterator[Element]:
        for element in self.elements:
            yield from element.walk(under_binders)

    def __neg__(self) -> Form:
        return self * -1

    def __add__(self, other: Form | Exponent) -> Form:
        return total((self, as_form(other)))

    def __sub__(self, other: Form | Exponent) -> Form:
        return self + -other

    def __mul__(self, other: Form | Exponent) -> Form:
        if not isinstance(other, Form):
            return Form({monomial: c * other for monomial, c in self.terms.items()})
        if len(self.terms) * len(other.terms) > 8 * MAX_TERMS:
            raise Unsupported("a product is too large to expand")
        return total(
            term((*first, *second), a * b)
            for first, a in self.terms.items()
            for second, b in other.terms.items()
        )

    def renamed(self, names: Mapping[str, str]) -> Form:
        if self.names.isdisjoint(names):
            return self
        return total(term(((e.renamed(names), p) for e, p in m), c) for m, c in self.terms.items())

    def collected(self, chosen: Callable[[Element], bool]) -> dict[Monomial, Form]:
        """Each product of chosen elements, with its coefficient."""
        groups: dict[Monomial, dict[Monomial, Fraction]] = {}
        for monomial, c in self.terms.items():
            inner = tuple(factor for factor in monomial if chosen(factor[0]))
            groups.setdefault(inner, {})[tuple(f for f in monomial if f not in inner)] = c
        return {monomial: Form(terms) for monomial, terms in groups.items()}

    def varying(self, names: Iterable[str]) -> dict[Monomial, Form]:
        """Each product of elements that depend on these variables, with its coefficient."""
        moving = frozenset(names)
        return self.collected(lambda element: not moving.isdisjoint(element.names))

    def powers_of(self, element: Element) -> dict[Exponent, Form]:
        return {m[0][1] if m else 0: c for m, c in self.collected(element.__eq__).items()}

    def ratio(self, other: Form) -> Fraction | None:
        """The number that the other form must be multiplied by to give this one, if there is one."""
        if not other.terms or self.terms.keys() != other.terms.keys():
            return None
        ratios = {c / other.terms[monomial] for monomial, c in self.terms.items()}
        return ratios.pop() if len(ratios) == 1 else None


def _key(monomial: Monomial) -> str:
    return "*".join(f"{element.key}^{power}" for element, power in monomial)


def as_form(value: Form | Exponent) -> Form:
    return value if isinstance(value, Form) else Form({(): Fraction(value)})


def named(name: str) -> Form:
    return Element("name", name).form


def total(forms: Iterable[Form]) -> Form:
    terms: dict[Monomial, Fraction] = {}
    for form in forms:
        for monomial, c in form.terms.items():
            terms[monomial] = terms[monomial] + c if monomial in terms else c
    return Form(terms)


def product(forms: Iterable[Form]) -> Form:
    result = ONE
    for form in forms:
        result *= form
    return result


def term(factors: Iterable[tuple[Element, Exponent]], coefficient: Exponent = 1) -> Form:
    """A product, with like factors gathered and whole powers of groups multiplied out."""
    powers: dict[Element, Exponent] = {}
    for element, power in factors:
        powers[element] = powers.get(element, 0) + power
    kept, expanded, scale = [], list[Form](), Fraction(coefficient)
    for element, power in sorted(powers.items(), key=lambda factor: factor[0].key):
        if element.kind == "group":
            whole, prime = math.floor(power), element.body.rational
            if prime is not None:
                scale, power = scale * prime**whole, power - whole
            elif whole > 0:
                expanded, power = expanded + [element.body] * whole, power - whole
        elif power > 0 and power % 2 == 0 and element.is_a("call", "abs"):
            expanded, power = expanded + [element.body] * int(power), 0
        elif power and is_event(element):
            power = 1
        if power:
            kept.append((element, int(power) if power.denominator == 1 else power))
    result = Form({tuple(kept): scale})
    for form in expanded:
        result *= form
    return result


def is_event(element: Element) -> bool:
    return element.kind == "event" or element.is_a("binder", "forall", "exists")


ZERO, ONE = as_form(0), as_form(1)
INFINITY = Element("constant", "oo").form
