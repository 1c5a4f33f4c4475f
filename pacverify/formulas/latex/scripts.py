"""What subscripts, superscripts, primes and accents make of the formula that carries them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.core.printed import Printed
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.latex.applications import relabelled, with_superscript
from pacverify.formulas.latex.readings import CURRENT, Ambiguity, Subscripted
from pacverify.formulas.latex.scanner import Lexeme
from pacverify.formulas.latex.terms import join, span_of
from pacverify.formulas.tree import (
    Binary,
    Call,
    Constant,
    Expr,
    Name,
    Number,
    Unknown,
    free_names,
)

_PARTS = {"_plus_": "+", "_minus_": "-"}


class AttachedScript(NamedTuple):
    type: str
    value: Expr
    end: int
    loose: bool = False  # a signed exponent without braces
    is_index: bool = False  # as in x^{(i)}


def with_suffix(node: Expr, suffix: str | Subscripted, span: Span) -> Expr:
    """A name with a prime, a mark such as "hat", or a subscript."""
    reading = CURRENT.get()[1]
    if not isinstance(node, Name | Constant):
        if reading.paper or (isinstance(node, Unknown) and node.name == "norm"):
            label, indices = suffix if isinstance(suffix, Subscripted) else (suffix.replace("'", "prime"), ())
            varying = filter(free_names, indices)  # the label has the others, and the ∞ of ‖x‖∞ is no number
            return unread_value(f"{getattr(node, 'name', 'marked')}_{label}", (node, *varying), span)
        raise FormulaError("only a name can have a subscript, a prime or an accent", span)
    known, stem = reading.subscripted.get(node.name), node.name.rstrip("'")
    if suffix == "'":
        if known:
            reading.subscripted[node.name + "'"] = known._replace(stem=known.stem + "'")
        return Name(node.name + "'", span=span)
    if isinstance(suffix, str):
        return Name(relabelled(node.name, suffix, reading), span=span)
    name = f"{stem}_{suffix.stem}{node.name[len(stem) :]}"
    if suffix.stem in _PARTS:
        reading.unread[f"{stem}_{_PARTS[suffix.stem]}"] = None
    if suffix.indices:
        root, before = known or (node.name, ())
        reading.subscripted[name] = Subscripted(root, before + suffix.indices)
    return Name(name, span=span)


def _unicode_subscript(text: str) -> Subscripted:
    is_index = not CURRENT.get()[1].document and (text.isdigit() or len(text) == 1)
    return Subscripted(text, (Number(Fraction(text)) if text.isdigit() else Name(text),) if is_index else ())


def _sign_of_part(script: Lexeme) -> str:
    sign: str = script.value if script.type == "PART" else _PARTS.get(getattr(script.value, "stem", ""), "")
    return sign


def _part(node: Expr, sign: str, span: Span) -> Expr:
    """(x)₊. Books differ on the sign of (x)₋."""
    if sign == "-":
        raise FormulaError("books differ on the sign of a negative part: write it with max", span)
    return Call("max", (node, Number(Fraction(0), span=span)), span=span)


def unread_value(name: str, parts: tuple[Expr, ...], span: Span) -> Expr:
    text, reading = CURRENT.get()
    reading.unread[text[slice(*span)]] = None
    return Unknown(name, parts, span=span)


def with_scripts(node: Expr, scripts: Sequence[Lexeme | AttachedScript], *, bracketed: bool = False) -> Expr:
    start, exponents = span_of(node).start, []
    for script in scripts:
        span = Span(start, script.end)
        if isinstance(script, AttachedScript):
            if script.value == Name("top"):
                node = unread_value("transposed", (node,), span)
            elif script.is_index and isinstance(node, Name):
                node = _indexed_above(node, script.value, span)
            else:
                exponents.append(script.value)
        elif (sign := _sign_of_part(script)) and (bracketed or not isinstance(node, Name)):
            node = _part(node, sign, span)
        elif script.type in ("SUBSCRIPT", "PRIME"):
            is_mark = script.type == "PRIME" or CURRENT.get()[0][script.start] == "^"
            is_read = is_mark or isinstance(script.value, Subscripted)
            node = with_suffix(node, script.value if is_read else _unicode_subscript(script.value), span)
        elif script.type == "PART":
            CURRENT.get()[1].unread[f"{getattr(node, 'name', '')}^{script.value}"] = None
            node = with_suffix(node, {"+": "plus", "-": "minus"}[script.value], span)
        elif exponents or (script.type == "BANG" and isinstance(node, Call) and node.function == "factorial"):
            raise FormulaError("this sign needs brackets before it", Span(script.start, script.end))
        else:
            node = Call("factorial", (node,), span=span) if script.type == "BANG" else _percent(node, span)
    if not exponents:
        return node
    exponent = exponents.pop()
    for lower in reversed(exponents):
        exponent = join("^", lower, exponent)
    return Binary("^", node, exponent, span=Span(start, scripts[-1].end))


def _indexed_above(name: Name, index: Expr, span: Span) -> Expr:
    reading = CURRENT.get()[1]
    if not reading.paper:
        raise DoubtError(
            "this may be a power or an index: write it without brackets, or as a subscript", span
        )
    return Name(with_superscript(name.name, index, reading), span=span)


def _percent(node: Expr, span: Span) -> Expr:
    text, reading = CURRENT.get()
    if reading.takes(Ambiguity.PERCENT_UNIT):
        return replace(node, span=span)
    if isinstance(node, Number) and node.printed:
        written = text[span.start : span.end]
        printed = Printed(written, node.value / 100, node.printed.place - 2, node.printed.digits)
        return Number(printed.value, printed, span=span)
    return Binary("/", node, Number(Fraction(100), span=span), span=span)
