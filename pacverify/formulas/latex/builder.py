"""The grammar's rules, turned into nodes of the expression tree."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Any

from lark import Transformer

from pacverify.core.errors import FormulaError, LimitError, Span
from pacverify.core.printed import Printed
from pacverify.formulas.binders import derivative
from pacverify.formulas.latex.applications import is_simple
from pacverify.formulas.latex.readings import CURRENT, Ambiguity, Reading
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.latex.scripts import AttachedScript, unread_value, with_scripts, with_suffix
from pacverify.formulas.latex.terms import Factor, Head, Item, group_term, is_loose, join, span_of
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Chain,
    Constant,
    Expr,
    Name,
    Negate,
    Number,
    Unknown,
    children,
    free_names,
    walk,
)

_MAX_RADICAND = 100  # parts under an odd root


_LOGARITHMS: dict[Expr, str] = {
    Number(Fraction(2)): "log2",
    Number(Fraction(10)): "log10",
    Constant("e"): "ln",
}
_DIFFERENTIALS = (Name("d"), Name("partial"))
_LAW_LETTERS = ("rho", "pi", "P", "Q", "mu", "nu")
_MINUS_ONE = Negate(Number(Fraction(1)))


def _value(item: Factor | Head) -> Expr:
    if isinstance(item, Head):
        raise FormulaError("an argument is missing after this", item.span)
    return item.value


def _factor(node: Expr) -> Factor:
    return Factor((node,), span_of(node))


def _named(name: Any, span: Span) -> Expr:
    return Constant(name, span=span) if name in ("pi", "e", "oo") else Name(name, span=span)


def _derivative(variable: Name, order: Expr | None, span: Span) -> Head:
    return Head(lambda parts, whole: derivative(parts[0], variable, order, whole), span, "diff")


def _power_parts(node: Expr) -> tuple[Expr, Expr | None]:
    return (node.left, node.right) if isinstance(node, Binary) and node.operator == "^" else (node, None)


def _leibniz(top: Expr, bottom: Expr, span: Span) -> Factor | Head | None:
    """d/dx, d²/dx² or df/dx; None for an ordinary fraction."""
    if not (isinstance(bottom, Binary) and bottom.operator == "*"):
        return None
    sign, (variable, order) = bottom.left, _power_parts(bottom.right)
    factors: list[Expr] = []
    while isinstance(top, Binary) and top.operator == "*":
        factors.insert(0, top.right)
        top = top.left
    laws = [getattr(part, "name", "") for part in (*factors, variable)]
    are_laws = all(n.split("_")[0] in _LAW_LETTERS and n not in CURRENT.get()[1].functions for n in laws)
    if sign == top == Name("d") and len(laws) == 2 and are_laws:
        return _factor(Unknown("radon", tuple(map(Name, laws)), span=span))
    if sign not in _DIFFERENTIALS or _power_parts(top) != (sign, order) or not isinstance(variable, Name):
        return None
    head = _derivative(variable, order, span)
    if not factors:
        return head
    function = factors[0]
    for factor in factors[1:]:
        function = join("*", function, factor)
    return _factor(head.apply((function,), span))


def _quotient(kind: str, top: Expr, bottom: Expr, span: Span) -> Factor | Head:
    if kind == "binom":
        return _factor(Call("binom", (top, bottom), span=span))
    return _leibniz(top, bottom, span) or Factor((Binary("/", top, bottom, span=span),), span, "fraction")


def _widened(term: Expr, rest: list[tuple[Any, Expr]], reading: Reading) -> Expr:
    """In Σᵢ aᵢ + bᵢ, the later terms that hold the variable are under the sum too. They leave `rest`."""
    if isinstance(term, Negate) and term.span and term.span.end == span_of(term.operand).end:
        inner = _widened(term.operand, rest, reading)
        return Negate(inner, span=Span(term.span.start, span_of(inner).end))
    if is_loose(term, "*"):
        return join("*", term.left, _widened(term.right, rest, reading))
    if not (isinstance(term, Binder) and term.kind != "diff" and term.body.span and term.span):
        return term
    is_additive = term.kind in ("sum", "limit")
    is_enclosed = CURRENT.get()[0][term.body.span.start : term.body.span.end].startswith(("[", "\\{"))
    if term.span.end != term.body.span.end or (is_enclosed and not is_additive):
        return term
    body = _widened(term.body, rest, reading)
    holding = [i + 1 for i, (_, later) in enumerate(rest) if reading.mentioned(later) & set(term.variables)]
    if holding and (is_additive or not reading.takes(Ambiguity.SHORT_BODY)):
        for operator, later in rest[: holding[-1]]:
            body = join(operator, body, later)
        del rest[: holding[-1]]
    return replace(term, body=body, span=Span(term.span.start, span_of(body).end))


class Builder(Transformer[Any, Chain]):
    def chain(self, parts: list[Any]) -> Chain:
        span = Span(span_of(parts[0]).start, span_of(parts[-1]).end)
        return Chain(tuple(parts[::2]), tuple(relation.value for relation in parts[1::2]), span=span)

    def sum(self, parts: list[Any]) -> Expr:
        reading = CURRENT.get()[1]
        items = [item for part in parts if isinstance(part, list) for item in part]
        has_binder = any(isinstance(item, Head) and item.binder for item in items)
        terms: list[tuple[Any, Expr]] = []
        later: set[str] = set()
        while parts:  # from the right, since a binder may take the terms after it
            factors, signs = parts.pop(), list[Lexeme]()
            while parts and isinstance(parts[-1], Lexeme):
                signs.insert(0, parts.pop())
            operator = signs.pop(0).value if parts else None
            term = group_term(factors, reading, signs, later)
            if has_binder:
                rest = terms[::-1]
                term = _widened(term, rest, reading)
                terms, later = rest[::-1], later | reading.mentioned(term)
            terms.append((operator, term))
        result = terms.pop()[1]
        for operator, term in reversed(terms):
            result = join(operator, result, term)
        return result

    def term(self, items: list[Item]) -> list[Item]:
        return items

    def scripted(self, parts: list[Any]) -> Factor | Head:
        atom, *scripts = parts
        if isinstance(atom, Factor) and atom.shape == "brackets":
            return replace(atom, after=lambda node: with_scripts(node, scripts, bracketed=True))
        node = with_scripts(_value(atom), scripts)
        if isinstance(node, Name) and node.name.startswith("partial_"):
            return _derivative(Name(node.name.removeprefix("partial_"), span=node.span), None, span_of(node))
        loose = isinstance(scripts[-1], AttachedScript) and scripts[-1].loose
        return Factor((node,), span_of(node), "loose power" if loose else "other")

    def function(self, parts: list[Any]) -> Head:
        token, *scripts = parts
        name, span = token.value, Span(token.start, parts[-1].end)
        primes = sum(script.type == "PRIME" for script in scripts)
        found = {script.type: script.value for script in scripts if script.type != "PRIME"}
        base, power = found.get("base"), found.get("power")
        if name == "kl" and power == _MINUS_ONE:
            name, power = "kl_inverse", None
            del found["power"]
            scripts.pop()
        allowed = {"base", "power"} if name == "log" else {"power"}
        if found.keys() - allowed or len(found) + primes != len(scripts) or power == _MINUS_ONE:
            raise FormulaError(f"cannot tell what this mark on {name} means", span)

        def apply(arguments: tuple[Expr, ...], whole: Span) -> Expr:
            simple = _LOGARITHMS.get(base) if isinstance(base, Number | Constant) else None
            node: Expr = Call(simple or name, arguments, primes, span=whole)
            if base and not simple:
                node = Binary("/", node, Call(name, (base,), span=span), span=whole)
            return Binary("^", node, power, span=whole) if power else node

        return Head(apply, span)

    def limit(self, parts: list[Any]) -> Head:
        tokens = {part.type: part for part in parts if isinstance(part, Lexeme)}
        name, arrow = tokens["NAME"], tokens["ARROW"]
        index = tokens["SUBSCRIPT"].value if "SUBSCRIPT" in tokens else ""
        variable = (
            name.value + (f"_{getattr(index, 'stem', index)}" if index else "") + "'" * ("PRIME" in tokens)
        )
        point = parts[parts.index(arrow) + 1]
        side = tokens.get("SIDE", arrow).value * (point not in (Constant("oo"), Negate(Constant("oo"))))
        span = Span(parts[0].start, parts[-1].end)
        return Head(
            lambda body, whole: Binder("limit", (variable,), body[0], (point,), side, span=whole),
            span,
            binder="limit",
        )

    def superscript(self, parts: list[Any]) -> AttachedScript:
        value, has_sign = _value(parts[-1]), len(parts) == 3
        if has_sign and parts[1].value == "-":
            value = Negate(value, span=Span(parts[1].start, parts[-1].span.end))
        reading, is_bracketed = CURRENT.get()[1], parts[-1].shape == "brackets"
        if isinstance(value, Number) and is_bracketed:
            reading.met.add(Ambiguity.INDEX)
        is_index = is_bracketed and not reading.document and (reading.paper or is_simple(value))
        return AttachedScript("power", value, parts[-1].span.end, has_sign, is_index)

    def base(self, parts: list[Any]) -> AttachedScript:
        return AttachedScript("base", _value(parts[1]), parts[1].span.end)

    def number(self, parts: list[Lexeme]) -> Factor:
        _, decimal, start, end = parts[0]
        span, written = Span(start, end), CURRENT.get()[0][start:end]
        try:
            printed = Printed.read(decimal, text=written if written.isascii() else None)
        except LimitError as error:
            raise LimitError(error.cause, span) from None
        return Factor((Number(printed.value, printed, span=span),), span)

    def name(self, parts: list[Lexeme]) -> Factor:
        return _factor(_named(parts[0].value, Span(parts[0].start, parts[0].end)))

    def value(self, parts: list[Lexeme]) -> Factor:
        return _factor(parts[0].value)

    def head(self, parts: list[Lexeme]) -> Any:
        return parts[0].value

    def accent(self, parts: list[Any]) -> Factor:
        span = Span(parts[0].start, parts[1].span.end)
        return _factor(with_suffix(_value(parts[1]), parts[0].value, span))

    def brackets(self, parts: list[Any]) -> Factor:
        opening, closing, inner = parts[0], parts[-1], tuple(parts[1:-1:2])
        span = Span(opening.start, closing.end)
        if opening.value != closing.value:
            raise FormulaError("this bracket is closed by one of another kind", span)
        if opening.value in ("abs", "ceil", "floor"):
            return _factor(Call(opening.value, inner, span=span))
        if opening.value in ("norm", "inner"):
            return _factor(unread_value(opening.value, inner, span))
        if inner[1:] and CURRENT.get()[1].paper and self._stands_alone(span):
            return _factor(unread_value(f"tuple{len(inner)}", inner, span))
        return Factor(inner, span, "brackets", signs=tuple(sign.value for sign in parts[:-1:2]))

    def _stands_alone(self, span: Span) -> bool:
        """Whether no function comes before a bracket, as with the pair in ℓ(h, (x, y))."""
        return CURRENT.get()[0][: span.start].rstrip()[-1:] in ("", ",", "(", ";")

    def braces(self, parts: list[Any]) -> Factor:
        span = Span(parts[0].start, parts[2].end)
        # {(x)} is still a bracket to the function before it.
        start = span_of(parts[1]).start
        opening = CURRENT.get()[0][start]
        is_bracket = opening in "([" and all(not c.span or c.span.start > start for c in children(parts[1]))
        shape: Any = "brackets" if is_bracket else "other"
        return Factor((replace(parts[1], span=span),), span, shape, signs=(opening,) * is_bracket)

    def over(self, parts: list[Any]) -> Factor | Head:
        return _quotient(parts[2].value, parts[1], parts[3], Span(parts[0].start, parts[4].end))

    def fraction(self, parts: list[Any]) -> Factor | Head:
        span = Span(parts[0].start, parts[2].span.end)
        return _quotient(parts[0].value, _value(parts[1]), _value(parts[2]), span)

    def root(self, parts: list[Any]) -> Factor:
        span, radicand = Span(parts[0].start, parts[-1].span.end), _value(parts[-1])
        if len(parts) == 2:
            return _factor(Call("sqrt", (radicand,), span=span))
        exponent = Binary("/", Number(Fraction(1), span=span), parts[2], span=span)
        is_odd = isinstance(parts[2], Number) and parts[2].value % 2 == 1
        if is_odd and isinstance(radicand, Negate) and isinstance(radicand.operand, Number):
            return _factor(Negate(Binary("^", radicand.operand, exponent, span=span), span=span))
        if is_odd and free_names(radicand):
            return _factor(_odd_root(radicand, exponent, span))
        return _factor(Binary("^", radicand, exponent, span=span))


def _odd_root(radicand: Expr, exponent: Expr, span: Span) -> Expr:
    """The real root of either sign. A power alone would be undefined below 0."""
    if sum(1 for _ in walk(radicand)) > _MAX_RADICAND:  # it is written twice, so nesting would double it
        raise FormulaError("this odd root is too long: write it as a power", span)
    above, below = (
        Binary("^", Call("max", (part, Number(Fraction(0), span=span)), span=span), exponent, span=span)
        for part in (radicand, Negate(radicand, span=span))
    )
    return Binary("-", above, below, span=span)
