"""Claims that parse, but almost surely not as their author meant. A verdict on them would mislead."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.tree import Binary, Binder, Call, Chain, Constant, Expr, Name, walk

_WORDS = {"for", "if", "and", "or", "where", "when", "whenever", "with", "all"}
_NICKNAMES = {"lam": "lambda", "lamb": "lambda", "lmbda": "lambda", "eps": "epsilon"}
_COMMENT = re.compile(r"(?<!\\)%(?=\s*[A-Za-z])")
_BREAK = re.compile(r"\\q?quad|\\\\")
_ONE_ARGUMENT = re.compile(r"\s*(\\left)?\(\s*\\?[^\W\d]\w*\s*(\\right)?\)")
_CLOSED = re.compile(r"[)\]|]\s*\}*\s*$")
Doubt = tuple[str, Span | None]


class Reading(NamedTuple):
    chain: Chain
    source: str
    is_latex: bool

    @property
    def nodes(self) -> list[Expr]:
        return [node for side in self.chain.sides for node in walk(side)]


def refuse_misreadings(
    claim: Reading, assume: Sequence[Reading], define: Sequence[Reading], functions: Collection[str]
) -> None:
    readings = [claim, *assume, *define]
    uses = Counter(node.name for each in readings for node in each.nodes if isinstance(node, Name))
    # An assumption such as g > 0, or a definition's head, shows that a name is meant as a variable.
    sides = [side for each in assume for side in each.chain.sides]
    sides += [node for each in define for node in walk(each.chain.sides[0])]
    declared = {side.name for side in sides if isinstance(side, Name)}
    for reading in readings:
        doubts = [*_about_names(reading, declared, functions)]
        doubts += _about_latex(reading, uses) if reading.is_latex else []
        doubts += _about_operators(reading) if any(reading is each for each in define) else []
        doubts += _about_constants(reading) if any(reading is each for each in assume) else []
        doubts += _about_spellings(reading, uses)
        doubts += _about_subscripts(reading, define, declared)
        for cause, span in doubts:
            raise FormulaError(cause, span, reading.source)


def _about_names(reading: Reading, declared: set[str], functions: Collection[str]) -> Iterator[Doubt]:
    for node in reading.nodes:
        if isinstance(node, Name) and node.name in functions and node.name not in declared:
            yield f"{node.name} is a function: write it with its arguments, as in {node.name}(x)", node.span
        if isinstance(node, Binder) and node.kind == "diff":
            body = node.body
            if (
                isinstance(body, Name)
                and body.name != node.variable
                and body.name not in {*declared, *functions}
            ):
                yield f"{body.name} is not defined, so its derivative would be 0: define it", body.span


def _about_spellings(reading: Reading, uses: Counter[str]) -> Iterator[Doubt]:
    for node in reading.nodes:
        if isinstance(node, Name) and (letter := _NICKNAMES.get(node.name, "")) in uses:
            yield f"{node.name} and {letter} would be two variables: use one spelling", node.span


def _about_constants(assumption: Reading) -> Iterator[Doubt]:
    if not any(isinstance(node, Name) for node in assumption.nodes):
        for side in assumption.chain.sides:
            if isinstance(side, Constant) and side.name != "oo":
                yield f"{side.name} is the constant: give the variable another name", side.span


def _about_subscripts(reading: Reading, define: Sequence[Reading], declared: set[str]) -> Iterator[Doubt]:
    """After Z_t = exp(-t), Z_0 is an unrelated variable."""
    for head, body in (each.chain.sides for each in define):
        stem, _, index = head.name.partition("_") if isinstance(head, Name) else ("", "", "")
        for node in reading.nodes if Name(index) in walk(body) else ():
            if isinstance(node, Name) and node.name.startswith(f"{stem}_") and node.name not in declared:
                yield f"a subscript is part of a name: define {stem}({index}) as a function", node.span


def _about_operators(definition: Reading) -> Iterator[Doubt]:
    """In D(f) = diff(f, x), f is a number, and a formula given for it is not differentiated."""
    head = definition.chain.sides[0]
    for node in definition.nodes:
        if isinstance(head, Call) and isinstance(node, Binder) and node.kind in ("diff", "limit"):
            inside = list(walk(node.body))
            is_plain = not any(isinstance(part, Name) and part not in head.arguments for part in inside)
            is_plain &= not any(isinstance(part, Call) for part in inside)
            if is_plain and Name(node.variable) not in inside:
                yield (
                    f"a parameter stands for a number, so this {node.kind} acts on a constant",
                    node.span,
                )


def _about_latex(reading: Reading, uses: Counter[str]) -> Iterator[Doubt]:
    source = reading.source
    if comment := _COMMENT.search(source):
        yield "remove the comment: here % would mean percent", Span(*comment.span())
    for node in reading.nodes:
        if isinstance(node, Name) and node.span:
            if node.name == "partial":
                yield "this derivative was not understood: nest one for each variable", node.span
            if node.name in _WORDS:
                yield "a claim holds no words: give its conditions as assumptions", node.span
            if uses[node.name] == 1 and _ONE_ARGUMENT.match(source, node.span.end):
                yield f"{node.name} is not defined: define it, or write \\cdot for a product", node.span
        if isinstance(node, Binary) and node.left.span and node.right.span:
            gap = Span(node.left.span.end, node.right.span.start)
            if node.operator == "*" and _BREAK.search(source, *gap):
                yield "this would be a product: give one claim at a time, without its number", gap
            last = (
                node.left.right if isinstance(node.left, Binary) and node.left.operator == "*" else node.left
            )
            if node.operator == "/" and "/" in source[slice(*gap)] and _is_open_log(last, source):
                yield "it is unclear where the logarithm ends: put its argument in brackets", node.span
        if isinstance(node, Call) and _is_open_log(node, source):
            argument = node.arguments[0]
            if isinstance(argument, Binary) and argument.operator == "*" and _is_fraction(argument.left):
                yield "it is unclear where the logarithm ends: put its argument in brackets", node.span


def _is_open_log(node: Expr, source: str) -> bool:
    is_log = isinstance(node, Call) and node.function in ("log", "ln", "log2", "log10")
    return is_log and node.span is not None and not _CLOSED.search(source, *node.span)


def _is_fraction(node: Expr) -> bool:
    return isinstance(node, Binary) and node.operator == "/"
