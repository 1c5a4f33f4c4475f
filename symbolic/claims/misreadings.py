"""Claims that parse, but almost surely not as their author meant. A verdict on them would mislead."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.random_terms import COMPARISONS
from pacverify.formulas.tree import Binder, Call, Constant, Name, Unknown, walk
from pacverify.symbolic.claims.parts import ClaimPart

_NICKNAMES = {"lam": "lambda", "lamb": "lambda", "lmbda": "lambda", "eps": "epsilon"}

Doubt = tuple[str, Span | None]


def refuse_misreadings(parts: Sequence[ClaimPart], reading: Reading) -> None:
    uses = Counter(node.name for part in parts for node in part.nodes if isinstance(node, Name))
    define = [part for part in parts if part.kind == "define"]
    # An assumption such as g > 0, or a definition's head, shows that a name is meant as a variable.
    conditions = [
        node for part in parts if part.kind == "assume" for node in part.nodes if isinstance(node, Call)
    ]
    sides = [side for each in conditions if each.function in (*COMPARISONS, "in") for side in each.arguments]
    sides += [node for part in define for node in walk(part.trees[0])]
    declared = {side.name for side in sides if isinstance(side, Name)}
    bound = {
        name for part in parts for node in part.nodes if isinstance(node, Binder) for name in node.variables
    }
    for part in parts:
        doubts = [*_about_names(part, declared, reading.functions), *_about_spellings(part, uses, bound)]
        doubts += _about_operators(part) if part.kind == "define" else []
        doubts += _about_constants(part) if part.kind == "assume" else []
        doubts += _about_subscripts(part, define, declared, bound)
        for cause, span in doubts:
            raise FormulaError(cause, span, part.source)


def _about_names(part: ClaimPart, declared: set[str], functions: Collection[str]) -> Iterator[Doubt]:
    for node in part.nodes:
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


def _about_spellings(part: ClaimPart, uses: Counter[str], bound: set[str]) -> Iterator[Doubt]:
    for node in part.nodes:
        if isinstance(node, Name) and (letter := _NICKNAMES.get(node.name, "")) in {*uses, *bound}:
            yield f"{node.name} and {letter} would be two variables: use one spelling", node.span
        if isinstance(node, Binder) and node.kind in ("E", "Var"):
            for word in (each for each in walk(node.body) if isinstance(each, Name)):
                if re.fullmatch("[A-Z]{2,}", word.name) and any(letter in uses for letter in word.name):
                    yield f"{word.name} would be one variable: write {'*'.join(word.name)}", word.span


def _about_constants(assumption: ClaimPart) -> Iterator[Doubt]:
    if not any(isinstance(node, Name | Unknown) for node in assumption.nodes):
        calls = [
            node
            for node in assumption.nodes
            if isinstance(node, Call) and node.function in (*COMPARISONS, "in")
        ]
        for side in [side for call in calls for side in call.arguments]:
            if isinstance(side, Constant) and side.name != "oo":
                yield f"{side.name} is the constant: give the variable another name", side.span


def _about_subscripts(
    part: ClaimPart, define: Sequence[ClaimPart], declared: set[str], bound: set[str]
) -> Iterator[Doubt]:
    """After Z_t = exp(-t), Z_0 is an unrelated variable."""
    for head, body in (each.trees for each in define if len(each.trees) == 2):
        stem, _, index = head.name.partition("_") if isinstance(head, Name) else ("", "", "")
        for node in part.nodes if Name(index) in walk(body) and not bound else ():
            if isinstance(node, Name) and node.name.startswith(f"{stem}_") and node.name not in declared:
                yield f"a subscript is part of a name: define {stem}({index}) as a function", node.span


def _about_operators(definition: ClaimPart) -> Iterator[Doubt]:
    """In D(f) = diff(f, x), f is a number, and a formula given for it is not differentiated."""
    head = definition.trees[0]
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
