"""A flat run of factors, grouped by the conventions of written mathematics.

Juxtaposition binds tighter than a written sign, so 1/2n is 1/(2n). A function without brackets takes the
factors next to it, up to the next function or sign. A derivative or a limit takes the rest of its term.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.tree import Binary, Call, Expr, Name, Negate, Number, Operator

_FUNCTION_LETTERS = frozenset("fghs") | {"sigma", "phi", "psi"}


@dataclass(slots=True)
class Factor:
    """An operand, with what its looks say beyond its value."""

    parts: tuple[Expr, ...]  # several for a list in brackets
    span: Span
    shape: Literal["brackets", "fraction", "loose power", "other"] = "other"
    after: Callable[[Expr], Expr] | None = None  # the power on a bracket, which may be a call's

    @property
    def value(self) -> Expr:
        if len(self.parts) > 1:
            raise FormulaError("a list in brackets needs a function before it", self.span)
        inner = replace(self.parts[0], span=self.span) if self.shape == "brackets" else self.parts[0]
        return self.after(inner) if self.after else inner


@dataclass(slots=True)
class Head:
    """A function, derivative or limit that waits for its argument."""

    apply: Callable[[tuple[Expr, ...], Span], Expr]
    span: Span
    takes_rest: bool = False


Item = Factor | Head | Lexeme  # a Lexeme is a written ·, / or sign


def span_of(node: Expr) -> Span:
    assert node.span
    return node.span


def join(operator: Operator, left: Expr, right: Expr) -> Expr:
    return Binary(operator, left, right, span=Span(span_of(left).start, span_of(right).end))


def signed(sign: Lexeme, operand: Expr) -> Expr:
    span = Span(sign.start, span_of(operand).end)
    return Negate(operand, span=span) if sign.value == "-" else replace(operand, span=span)


def group_term(items: Sequence[Item], reading: Reading, signs: Sequence[Lexeme] = ()) -> Expr:
    """The term as a tree. As in the plain language, a leading sign belongs to the first factor."""
    return _Term(items, reading).product(signs)


class _Term:
    def __init__(self, items: Sequence[Item], reading: Reading) -> None:
        self.items, self.reading, self.index = items, reading, 0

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
        if isinstance(value, Name) and following.shape == "brackets" and self._is_call(value, following):
            self.index += 1
            name = value.name.rstrip("'")
            span = Span(factor.span.start, following.span.end)
            call = Call(name, following.parts, len(value.name) - len(name), span=span)
            return following.after(call) if following.after else call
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

    def _is_call(self, name: Name, brackets: Factor) -> bool:
        if (
            name.name in self.reading.functions
            or name.name[-1] == "'"
            or name.name == "xi"
            or brackets.parts[1:]
        ):
            return name.name not in self.reading.names or len(brackets.parts) > 1
        inner = brackets.parts[0]
        is_sum = isinstance(inner, Binary) and inner.operator in "+-"
        if not is_sum or name.name[0].isupper() or name.name.split("_")[0] in _FUNCTION_LETTERS:
            self.reading.met.add(Ambiguity.FUNCTION_VALUE)
        return False

    def _applied(self, head: Head) -> Expr:
        item = self._peek()
        if item is None or isinstance(item, Lexeme):
            raise FormulaError("an argument is missing after this", head.span)
        if isinstance(item, Factor) and item.shape == "brackets" and not head.takes_rest:
            self.index += 1
            span = Span(head.span.start, item.span.end)
            if item.after is None:
                return head.apply(item.parts, span)
            if not self.reading.takes(Ambiguity.INNER_POWER):
                return item.after(head.apply(item.parts, span))
            argument = item.value
        else:
            argument = self.product() if head.takes_rest else self._bare_argument()
        return head.apply((argument,), Span(head.span.start, span_of(argument).end))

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
