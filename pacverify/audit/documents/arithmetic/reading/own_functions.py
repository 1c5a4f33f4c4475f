"""Functions that a document defines for itself: "Define φ(u) = e^u − 1 − u"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from pacverify.audit.documents.arithmetic.reading.chains import WrittenSide
from pacverify.audit.documents.arithmetic.reading.quantities import CONSTANTS, Quantity, read_side
from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.tree import Call, Expr, Name, fold, substitute, walk, with_children

_MAX_PARTS = 2_000  # of a formula with its functions written out; nested calls would multiply them
_HEAD = re.compile(
    r"(?P<name>[^(]+?)(?:\\left|\\[bB]igl?)?\((?P<parameters>[^()]+?)(?:\\right|\\[bB]igr?)?\)"
)


class OwnFunction(NamedTuple):
    parameters: tuple[str, ...]
    body: Expr
    until: int  # the offset up to which a failure of its values is a slip


def heading(side: WrittenSide) -> tuple[str, tuple[str, ...]] | None:
    """The name and the parameters of a side such as f(x, y)."""
    match = side.is_label and len(side.tokens) < 20 and _HEAD.fullmatch(side.text)
    if not match:
        return None
    names = []
    for text in (match["name"], *re.split(r"(?<!\\)[,;]", match["parameters"])):
        read = read_side(text.strip(), frozenset())
        if not (isinstance(read, Quantity) and isinstance(read.tree, Name)) or read.names & CONSTANTS:
            return None
        names.append(read.tree.name)
    return (names[0], tuple(names[1:])) if len(set(names)) == len(names) else None


def written_out(tree: Expr, functions: Mapping[str, OwnFunction]) -> Expr:
    """The formula with each call of these functions replaced by its body."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        name = node.function + "'" * node.primes if isinstance(node, Call) else ""
        if name not in functions:
            return with_children(node, parts)
        parameters, body, _ = functions[name]
        if len(parts) != len(parameters):
            raise FormulaError(f"{name} is defined with {len(parameters)} argument(s), not {len(parts)}")
        value = substitute(body, dict(zip(parameters, parts, strict=True)))
        if next(islice(walk(value), _MAX_PARTS, None), None):
            raise LimitError(f"{name} is too long when it is written out")
        return value

    return fold(tree, combine)
