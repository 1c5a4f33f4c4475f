"""One side of a step, read in one way: a tree, and what its printed numbers may stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from pacverify.audit.documents.arithmetic.reading.shorthand import spellings
from pacverify.audit.documents.arithmetic.values import BASED
from pacverify.core.errors import FormulaError
from pacverify.core.printed import Printed
from pacverify.formulas.latex.parser import parse
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Unknown,
    fold,
    free_names,
    walk,
    with_children,
)

MAX_SIDE = 5_000  # characters
CONSTANTS = frozenset({"e", "pi", "oo"})
BINDER = re.compile(r"\\(?:sum|prod|int)(?![A-Za-z])|[∑∏∫]")  # a side with one is read as a claim is
_COUNTER = re.compile(r"(?<=_\{)[a-z](?= ?=)|(?<![A-Za-z\\]d)(?<=d)[a-z]\b")
_MAX_POWER = 5_000  # of ten, in a number as written
_HUGE_NUMBER = re.compile(r"[0-9.][eE][-+−]?[0-9]{4}")
_PLAIN_NUMBER = re.compile(r"[0-9]+|0\.[0-9]+|[0-9]+\.(?![0-9]{3}$)[0-9]+")
_POWER_OF_TEN = re.compile(r"10[\s}\u200b]*[\^*⁰¹²³⁴-⁹⁺⁻]")
_UNTAKEN = {Ambiguity.LIST, Ambiguity.INDEX, Ambiguity.FUNCTION_VALUE}


@dataclass(frozen=True)
class Quantity:
    tree: Expr
    numbers: tuple[Number, ...]
    names: frozenset[str]  # variables; and e and pi, which a document may use as variables
    functions: frozenset[str]
    met: frozenset[Ambiguity] = frozenset()
    unusual: frozenset[Ambiguity] = frozenset()
    called: frozenset[str] = frozenset()  # the document's own functions, which are written out in `tree`

    @staticmethod
    def of(
        tree: Expr, met: frozenset[Ambiguity] = frozenset(), unusual: frozenset[Ambiguity] = frozenset()
    ) -> Quantity:
        nodes = list(walk(tree))
        numbers = tuple(node for node in nodes if isinstance(node, Number))
        names = frozenset(node.name for node in nodes if isinstance(node, Name | Constant))
        if any(isinstance(node, Binder) for node in nodes):
            names = (names & CONSTANTS) | frozenset(free_names(tree))
        functions = frozenset(node.function for node in nodes if isinstance(node, Call))
        return Quantity(tree, numbers, names, functions, met, unusual)

    @property
    def printed(self) -> Printed | None:
        """The number that it is, if it is only a number."""
        return self.tree.printed if isinstance(self.tree, Number) else None

    @property
    def variables(self) -> frozenset[str]:
        return self.names - CONSTANTS

    @property
    def has_binder(self) -> bool:
        return any(isinstance(node, Binder) for node in walk(self.tree))

    @property
    def has_bare_log(self) -> bool:
        return bool(self.functions & BASED)

    @property
    def is_whole(self) -> bool:
        """Whether every number in it is written as an integer."""
        return all(
            not n.printed or (n.printed.place == 0 and "%" not in n.printed.text) for n in self.numbers
        )


@lru_cache(maxsize=4096)
def read_side(
    text: str, unusual: frozenset[Ambiguity], functions: frozenset[str] = frozenset(), spelling: int = 0
) -> Quantity | str:
    """The side, parsed completely; or why it cannot be. `functions` are the document's own."""
    if len(text) > MAX_SIDE:
        return f"a side may have at most {MAX_SIDE:,} characters"
    if _HUGE_NUMBER.search(text):
        return "an exponent is too large"
    if _PLAIN_NUMBER.fullmatch(text):  # half of all sides, and they need no grammar
        printed = Printed.read(text)
        return Quantity.of(Number(printed.value, printed), unusual=unusual)
    counters = frozenset(_COUNTER.findall(text))  # k(k + 1) under a sum over k is a product
    reading = Reading(functions, document=not BINDER.search(text), unusual=unusual, factors=counters)
    try:
        chain = parse(spellings(text)[spelling], reading)
    except FormulaError as error:
        return error.cause.partition("; did you mean")[0]
    if chain.relations:
        return "it holds a relation"
    tree = chain.sides[0]
    if unknown := next((node for node in walk(tree) if isinstance(node, Unknown)), None):
        return f"{unknown.name} has no value"
    if _POWER_OF_TEN.search(text) or isinstance(tree, Negate):
        tree = fold(tree, _as_one_number)
    if isinstance(tree, Number) and tree.printed:
        tree = replace(tree, printed=replace(tree.printed, text=text))
    return Quantity.of(tree, frozenset(reading.met), unusual)


def other_readings(
    text: str, usual: Quantity, excluded: set[Ambiguity], functions: frozenset[str]
) -> Iterator[Quantity]:
    """The side in its other spellings, and with one or two of its ambiguities read the other way."""
    choices = sorted(usual.met - excluded - _UNTAKEN, key=str)
    ways = [(usual.unusual, spelling) for spelling in range(1, len(spellings(text)))]
    ways += [
        (usual.unusual ^ set(changed), 0) for count in (1, 2) for changed in combinations(choices, count)
    ]
    for unusual, spelling in ways:
        if isinstance(other := read_side(text, unusual, functions, spelling), Quantity):
            yield other


def power_of_ten(node: Expr) -> int | None:
    if not (isinstance(node, Binary) and node.operator == "^" and node.left == Number(Fraction(10))):
        return None
    negative = isinstance(node.right, Negate)
    exponent = node.right.operand if isinstance(node.right, Negate) else node.right
    if isinstance(exponent, Number) and exponent.value.denominator == 1 and abs(exponent.value) < _MAX_POWER:
        return -int(exponent.value) if negative else int(exponent.value)
    return None


def _as_one_number(node: Expr, parts: list[Expr]) -> Expr:
    """−0.3 and 1.24×10⁻² are numbers with a last place, not calculations."""
    first = parts[0] if parts else None
    if isinstance(first, Number) and (printed := first.printed):
        if isinstance(node, Negate):
            printed = replace(printed, text=f"-{printed.text}", value=-printed.value)
            return Number(printed.value, printed, span=node.span)
        if (
            isinstance(node, Binary)
            and node.operator == "*"
            and (power := power_of_ten(parts[1])) is not None
        ):
            value = printed.value * Fraction(10) ** power
            printed = Printed(f"{printed.text}×10^{power}", value, printed.place + power, printed.digits)
            return Number(value, printed, span=node.span)
    return with_children(node, parts)
