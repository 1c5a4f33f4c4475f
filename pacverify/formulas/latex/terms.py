"""A flat run of factors, grouped by the conventions of written mathematics.

Juxtaposition binds tighter than a written sign, so 1/2n is 1/(2n). A function without brackets takes the
factors next to it, up to the next function or sign. A derivative or a limit takes the rest of its term, and
any other binder takes it up to the last factor that holds its variable.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, TypeGuard

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.latex.applications import applied
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.random_terms import without_means
from pacverify.formulas.tree import (
    Binary,
    Call,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Operator,
    Unknown,
    walk,
)


@dataclass(slots=True)
class Factor:
    """An operand, with what its looks say beyond its value."""

    parts: tuple[Expr, ...]  # several for a list in brackets
    span: Span
    shape: Literal["brackets", "fraction", "loose power", "other"] = "other"
    after: Callable[[Expr], Expr] | None = None  # the power on a bracket, which may be a call's
    signs: tuple[str, ...] = ()  # a bracket's opening, and the commas or bars inside it

    @property
    def value(self) -> Expr:
        if len(self.parts) > 1:
            raise FormulaError("a list in brackets needs a function before it", self.span)
        inner = replace(self.parts[0], span=self.span) if self.shape == "brackets" else self.parts[0]
        return self.after(inner) if self.after else inner


@dataclass(slots=True)
class Head:
    """A function that waits for its argument, or with `binder` a kind of binder that waits for its body."""

    apply: Callable[[tuple[Expr, ...], Span], Expr]
    span: Span
    binder: str = ""
    variables: frozenset[str] = frozenset()  # none for a bare expectation


Item = Factor | Head | Lexeme  # a Lexeme is a written ·, / or sign


def span_of(node: Expr) -> Span:
    assert node.span
    return node.span


def join(operator: Operator, left: Expr, right: Expr) -> Expr:
    return Binary(operator, left, right, span=Span(span_of(left).start, span_of(right).end))


def signed(sign: Lexeme, operand: Expr) -> Expr:
    span = Span(sign.start, span_of(operand).end)
    return Negate(operand, span=span) if sign.value == "-" else replace(operand, span=span)


def group_term(items: Sequence[Item], reading: Reading, signs: Sequence[Lexeme], later: Set[str]) -> Expr:
    """The term as a tree. As in the plain language, a leading sign belongs to the first factor.

    `later` are the names in the terms that follow, which a binder may reach too.
    """
    return _Term(items, reading, later).product(signs)


class _Term:
    def __init__(self, items: Sequence[Item], reading: Reading, later: Set[str]) -> None:
        self.items, self.reading, self.later, self.index = items, reading, later, 0

    def _peek(self, ahead: int = 0) -> Item | None:
        index = self.index + ahead
        return self.items[index] if index < len(self.items) else None

    def _sign_ahead(self, sign: str) -> bool:
        item = self._peek()
        return isinstance(item, Lexeme) and item.value == sign

    def product(self, signs: Sequence[Lexeme] = ()) -> Expr:
        result = self._operand()
        for sign in reversed(signs):
            result = signed(sign, result)
        while (item := self._peek()) is not None:
            self.index += isinstance(item, Lexeme)
            if isinstance(item, Lexeme) and item.value == "/":
                result = join("/", result, self._divisor())
            else:
                result = join("*", result, self._operand())
        return result

    def _divisor(self) -> Expr:
        result = self._operand()
        while True:
            item = self._peek()
            if isinstance(item, Factor | Head) and not self.reading.takes(Ambiguity.SHORT_DIVISOR):
                result = join("*", result, self._operand())
            elif self._sign_ahead("*") and self.reading.takes(Ambiguity.WIDE_DIVISOR):
                self.index += 1
                result = join("*", result, self._operand())
            else:
                return result

    def _operand(self) -> Expr:
        item = self.items[self.index]
        self.index += 1
        if isinstance(item, Lexeme):
            return signed(item, self._operand())
        return self._applied(item) if isinstance(item, Head) else self._factor(item)

    def _factor(self, factor: Factor) -> Expr:
        value, following = factor.value, self._peek()
        if not isinstance(following, Factor):
            return value
        if following.shape == "brackets" and factor.shape != "brackets":
            span = Span(factor.span.start, following.span.end)
            if call := applied(value, following.parts, following.signs, span, self.reading):
                self.index += 1
                return following.after(call) if following.after else self._factor(Factor((call,), span))
        if isinstance(value, Number) and factor.shape != "brackets" and following.shape == "other":
            first = following.parts[0]
            if isinstance(
                first.left if isinstance(first, Binary) and first.operator == "^" else first, Number
            ):
                raise FormulaError("a sign is missing between two numbers", following.span)
        if _is_whole(value) and _is_proper(following) and self.reading.takes(Ambiguity.MIXED_NUMBER):
            self.index += 1
            return join("+", value, following.value)
        if factor.shape == "loose power" and self.reading.takes(Ambiguity.WIDE_EXPONENT):
            assert isinstance(value, Binary)
            return join("^", value.left, join("*", value.right, self._operand()))
        return value

    def _applied(self, head: Head) -> Expr:
        item = self._peek()
        if item is None or isinstance(item, Lexeme):
            raise FormulaError("an argument is missing after this", head.span)
        if head.binder not in ("", "diff", "limit"):
            return self._bound(head, item)
        if isinstance(item, Factor) and item.shape == "brackets" and not head.binder:
            self.index += 1
            span = Span(head.span.start, item.span.end)
            if item.after is None:
                return head.apply(item.parts, span)
            outside = item.after(head.apply(item.parts, span))
            may_be_inside = self.reading.document or self.reading.paper or _is_logarithm_to_a_name(outside)
            if not (may_be_inside and self.reading.takes(Ambiguity.INNER_POWER)):
                return outside
            argument = item.value
        else:
            argument = self.product() if head.binder else self._bare_argument()
        return head.apply((argument,), Span(head.span.start, span_of(argument).end))

    def _bound(self, head: Head, first: Factor | Head) -> Expr:
        start, takes = self.index, self.reading.takes
        is_closed = False
        if head.binder == "E" and isinstance(first, Factor) and first.shape == "brackets":
            is_closed = first.signs[:1] != ("(",)
            whole = head.apply(
                (replace(first, after=None, shape="other").value,), Span(head.span.start, first.span.end)
            )
            if first.after and self._power_is_outside(head, first, is_closed):
                self.index += 1
                return first.after(whole)
        body = (
            self._operand() if is_closed and not (self.reading.paper and head.variables) else self.product()
        )
        rest, goes_on = body, not (is_closed or head.variables.isdisjoint(self.later))
        while (
            not goes_on
            and is_loose(body, "*/")
            and (is_closed or self._holds(head, body.left))
            and not self._holds(head, body.right)
        ):
            body = body.left
        if body is not rest and head.binder not in ("E", "sum") and takes(Ambiguity.WIDE_BODY):
            body = rest
        end = span_of(body).end
        if body is not rest:
            self.index = next(i for i in range(start, len(self.items)) if _start(self.items[i]) >= end)
        if self.index == start + 1 and is_closed and isinstance(first, Factor) and not first.after:
            return whole
        return head.apply((body,), Span(head.span.start, end))

    def _power_is_outside(self, head: Head, bracket: Factor, is_closed: bool) -> bool:
        """Nobody brackets a lone name or a power to raise it, but E[m(x)]² may be a mean of squares."""
        inner, reading = bracket.parts[0], self.reading
        if is_closed:
            is_power = isinstance(inner, Binary) and inner.operator == "^" and inner.left != Constant("e")
            is_plain = isinstance(inner, Name) or is_power or (not head.variables and _is_monomial(inner))
            return (is_plain and not reading.paper) or not reading.takes(Ambiguity.MEAN_OF_POWER)
        return (isinstance(inner, Name) and not reading.paper) or reading.takes(Ambiguity.OUTER_POWER)

    def _holds(self, head: Head, node: Expr) -> bool:
        """Whether a factor may depend on what the binder binds. Under a bare mean, capitals may."""
        if head.variables:
            return not head.variables.isdisjoint(self.reading.mentioned(node))
        return any(name[0].isupper() for name in self.reading.mentioned(without_means(node)) if name)

    def _bare_argument(self) -> Expr:
        result = self._operand()
        while True:
            item, takes = self._peek(), self.reading.takes
            if isinstance(item, Factor) and not takes(Ambiguity.SHORT_ARGUMENT):
                result = join("*", result, self._operand())
            elif (
                isinstance(item, Lexeme)
                and isinstance(self._peek(1), Factor)
                and takes(Ambiguity.WIDE_ARGUMENT)
            ):
                self.index += 1
                result = join("/" if item.value == "/" else "*", result, self._operand())
            else:
                return result


def is_loose(node: Expr, operators: str) -> TypeGuard[Binary]:
    """Whether this is an operation with no bracket or fraction bar of its own."""
    if not (isinstance(node, Binary) and node.operator in operators and node.left.span and node.right.span):
        return False
    return node.span == Span(node.left.span.start, node.right.span.end)


def _is_monomial(node: Expr) -> bool:
    """The XY of E[XY]², as the Cauchy–Schwarz inequality is written."""
    return all(
        part.operator not in "+-/" if isinstance(part, Binary) else not isinstance(part, Unknown)
        for part in walk(node)
    )


def _is_logarithm_to_a_name(node: Expr) -> bool:
    """ln(x)² is a square, but log(2πe)ⁿ may be the logarithm of a power."""
    base = node.left if isinstance(node, Binary) and not isinstance(node.right, Number) else None
    return isinstance(base, Call) and base.function.startswith(("log", "ln"))


def _start(item: Item) -> int:
    return item.start if isinstance(item, Lexeme) else item.span.start


def _is_whole(node: Expr) -> bool:
    return isinstance(node, Number) and node.value.denominator == 1


def _is_proper(factor: Factor) -> bool:
    node = factor.parts[0]
    return (
        factor.shape == "fraction"
        and isinstance(node, Binary)
        and _is_whole(node.left)
        and _is_whole(node.right)
    )
