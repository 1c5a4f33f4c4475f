"""What each name is: a family with an index, an arbitrary function, a law or a set."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from pacverify.core.errors import shorten, suggestion
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.events import ONE
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.latex.applications import is_simple
from pacverify.formulas.latex.readings import Reading, Subscripted
from pacverify.formulas.names import GREEK
from pacverify.formulas.random_terms import ABOUT_LAWS, APPLY, opaque
from pacverify.formulas.roles import Roles, Signatures, placed, signatures
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Constant,
    Expr,
    Name,
    Number,
    Unknown,
    children,
    fold,
    free_names,
    fresh_name,
    substitute,
    with_children,
)
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.parts import ClaimPart, trees_of

# Calls that the parsers make and `assumptions` reads.
DECLARATIONS = frozenset(
    {"independent", "iid", "constant", "random", "tuple", "listed", "integers", "either"}
)
_LAWS = {
    **dict.fromkeys((("N", 2), ("N_cal", 2), ("Normal", 2)), "Normal"),
    **dict.fromkeys((("Ber", 1), ("Bern", 1), ("Bernoulli", 1), ("B_cal", 1)), "Bernoulli"),
    **dict.fromkeys((("Bin", 2), ("Binom", 2), ("Binomial", 2)), "Binomial"),
}
_LETTER = re.compile(rf"(?:[A-Za-z]|ell|{'|'.join(GREEK.values())})[0-9]*(?:_\w*)?'*")
_ARBITRARY_LAW = re.compile(r"(?:[PQDpq]|rho|pi|mu|nu)(?:_\w*)?'*")


def named(parts: list[ClaimPart], reading: Reading) -> list[ClaimPart]:
    """The parts with every name in its role. Notation that stays arbitrary is added to `reading.unread`."""
    parts = _with_named_laws(parts, reading)
    assumed = {_head(node) for part in parts if part.kind == "assume" for node in part.nodes}
    parts = _rewritten(parts, partial(_with_unknown_functions, reading, assumed))
    _refuse_products([part for part in parts if not part.is_latex], Roles.of(trees_of(parts)), assumed)
    parts = _with_families(parts, reading)
    defined = signatures([part.trees for part in parts if part.kind == "define"])
    roles = Roles.of(trees_of(parts), defined)
    parts = [part.map(partial(_with_laws, reading, roles, defined)) for part in parts]
    roles = Roles.of(trees_of(parts), defined)
    parameters = {name for part in parts if part.kind == "define" for name in free_names(part.trees[0])}
    bound = {
        name for part in parts for node in part.nodes if isinstance(node, Binder) for name in node.variables
    }
    values = roles.points | bound | (parameters - roles.numbers)
    return _rewritten(parts, partial(_with_values_applied, reading, roles, values))


def _with_named_laws(parts: list[ClaimPart], reading: Reading) -> list[ClaimPart]:
    """Q = N(μ, 1), whether assumed or defined, puts that law for Q."""
    laws: dict[str, Expr] = {}
    kept, known = [], Roles.of(trees_of(parts)).laws
    for part in parts:
        first = part.trees[0] if len(part.trees) == 1 else None
        sides = first.arguments if isinstance(first, Call) and first.function == "=" else part.trees
        law = (
            sides[1]
            if part.kind != "claim" and len(sides) == 2 and isinstance(sides[0], Name | Constant)
            else None
        )
        is_law = (
            isinstance(law, Call | Unknown)
            and (_head(law), len(law.arguments)) in _LAWS
            and _head(law) != "N"
        )
        is_law |= isinstance(law, Name) and {law.name, _head(sides[0])} <= known - {"p", "q"}  # Q = P
        if law and is_law and _head(law) not in reading.functions:
            if isinstance(sides[0], Constant):
                raise DoubtError("write this law in the place of π", sides[0].span, part.source)
            laws[_head(sides[0])] = law
            part = part._replace(kind="assume", trees=(), relations=())
        kept.append(part)
    return [part.map(lambda tree: substitute(tree, laws)) for part in kept] if laws else parts


def _rewritten(parts: list[ClaimPart], change: Callable[[Expr], Expr]) -> list[ClaimPart]:
    def combine(node: Expr, inner: list[Expr]) -> Expr:
        return change(with_children(node, inner))

    return [part.map(lambda tree: fold(tree, combine)) for part in parts]


def _head(node: Expr) -> str:
    return node.function if isinstance(node, Call) else node.name if isinstance(node, Name | Unknown) else ""


def _with_unknown_functions(reading: Reading, assumed: set[str], node: Expr) -> Expr:
    """A letter is an arbitrary function. A word may be a misspelling, unless an assumption speaks of it."""
    name = _head(node)
    is_known = name in (*reading.functions, *ABOUT_LAWS, *DECLARATIONS) or not name[:1].isalpha()
    if not isinstance(node, Call | Unknown) or is_known or (isinstance(node, Call) and name in FUNCTIONS):
        return node
    if not (
        _LETTER.fullmatch(name) or (name, len(node.arguments)) in _LAWS or name.startswith(("norm", "inner"))
    ):
        if not (reading.paper or name in assumed or (isinstance(node, Unknown) and reading.unread)):
            if isinstance(node, Call):
                return node  # the registry refuses it
            hint = suggestion(name, FUNCTIONS) or f": define {name}(x), or write \\cdot for a product"
            raise DoubtError(f"unknown function {shorten(name)}{hint}", node.span)
        reading.unread[name] = None
    if isinstance(node, Call) and node.primes:
        reading.unread[name := name + "'" * node.primes] = None
    return node if isinstance(node, Unknown) else Unknown(name, node.arguments, span=node.span)


def _refuse_products(plain: list[ClaimPart], roles: Roles, assumed: set[str]) -> None:
    """In the plain language r(1 - r) is a call, but it was hardly meant as one."""
    for part in plain:
        for node in [node for node in part.nodes if isinstance(node, Unknown) and not node.indices]:
            looks_applied = any(
                use.arguments[1:] or is_simple(use.arguments[0]) for use in roles.applied[node.name]
            )
            if node.name in roles.numbers or not (looks_applied or node.name in {*assumed, "f", "g"}):
                cause = (
                    f"unknown function {node.name}: define it, or for a product write * before the bracket"
                )
                raise DoubtError(cause, node.span, part.source)


def _with_families(parts: list[ClaimPart], reading: Reading) -> list[ClaimPart]:
    """Where a binder binds the i of x_i, x is a family, and x_1 or x_j is one of its members."""
    nodes = [node for part in parts for node in part.nodes]
    table = {name: split for node in nodes if (split := _split(name := _head(node), reading))}
    families = {node.name for node in nodes if isinstance(node, Unknown) and node.indices}
    bound = {name for node in nodes if isinstance(node, Binder) for name in node.variables}
    for node in nodes:
        if isinstance(node, Binder) and node.kind != "diff":
            inside = [table[name] for name in reading.mentioned(node.body) if name in table]
            families.update(
                stem
                for stem, indices in inside
                if stem in node.variables or any(reading.mentioned(i) & set(node.variables) for i in indices)
            )
        elif isinstance(node, Call) and Name("…") in node.arguments:
            families.update(table[name].stem for name in map(_head, node.arguments) if name in table)
    # A definition may bring the index: w = x_i, under a sum over i.
    for part in parts:
        for name in map(_head, part.nodes) if part.kind == "define" else ():
            indexed_by = {n for i in table[name].indices for n in free_names(i)} if name in table else set()
            if indexed_by & (set(free_names(part.trees[0])) | bound) and name != _head(part.trees[0]):
                families.add(table[name].stem)

    def structured(node: Expr, inner: list[Expr]) -> Expr:
        name = _head(node)
        is_built_in = isinstance(node, Call) and name not in reading.functions
        if name not in table or table[name].stem not in families or name in bound or is_built_in:
            return with_children(node, inner)
        indices = [_with_span(fold(index, structured), node) for index in table[name].indices]
        return Unknown(table[name].stem, (*indices, *inner), len(indices), span=node.span)

    table |= reading.subscripted
    return [part.map(lambda tree: fold(tree, structured)) for part in parts]


def _with_span(tree: Expr, place: Expr) -> Expr:
    """A subscript was recorded once, perhaps from another text."""
    return fold(tree, lambda node, inner: replace(with_children(node, inner), span=place.span))


def _split(name: str, reading: Reading) -> Subscripted | None:
    """In the plain language, the last part of x_i or x_hat_2 is an index."""
    if name not in reading.subscripted and (plain := re.fullmatch(r"(.+)_([A-Za-z]|[0-9]+)", name)):
        index = Number(Fraction(plain[2])) if plain[2].isdigit() else Name(plain[2])
        reading.subscripted[name] = Subscripted(plain[1], (index,))
    return reading.subscripted.get(name)


def _with_laws(reading: Reading, roles: Roles, defined: Signatures, tree: Expr) -> Expr:
    """π as a law where it stands as one, the known laws by their names, and KL between numbers as kl."""
    places = {id(node): role for node, role in placed(tree, defined)}

    def combine(node: Expr, inner: list[Expr]) -> Expr:
        role, new = places[id(node)], with_children(node, inner)
        if node == Constant("pi") and role != "number" and "pi" in roles.laws:
            return Name("pi", span=node.span)
        is_divergence = isinstance(node, Call) and node.function == "KL" and "KL" not in reading.functions
        if is_divergence and any(_is_number(part, roles) for part in children(node)):
            return Call("kl", tuple(inner), span=node.span)
        if (
            isinstance(new, Call)
            and new.function == "kl"
            and any(_head(p) in roles.laws or p == Constant("pi") for p in inner)
        ):
            return _doubted(reading, new, "kl takes two numbers: write KL between distributions")
        return _as_law(reading, new) if role == "law" and not _is_number(node, roles) else new

    return fold(tree, combine)


def _is_number(node: Expr, roles: Roles) -> bool:
    if isinstance(node, Name):
        return node.name in roles.numbers
    if isinstance(node, Unknown):
        return any(part == node for part in roles.values)
    is_power = isinstance(node, Binary) and node.operator == "^"
    return isinstance(node, Number | Binder | Binary) and not is_power and _mixes_numbers(node, roles)


def _mixes_numbers(node: Expr, roles: Roles) -> bool:
    """Unlike a mixture of laws."""
    parts = [part for part, role in placed(node) if role == "number" and isinstance(part, Name | Constant)]
    return not any(
        (_ARBITRARY_LAW.fullmatch(part.name) and part.name[0] not in "pqm") or part.name == "pi"
        for part in parts
    )


def _as_law(reading: Reading, node: Expr) -> Expr:
    if isinstance(node, Unknown) and (known := _LAWS.get((node.name, len(node.arguments)))):
        return Call(known, node.arguments, span=node.span)
    if isinstance(node, Unknown) and not _ARBITRARY_LAW.fullmatch(node.name):
        reading.unread[unparse(node)] = None
    is_power = isinstance(node, Binary) and node.operator == "^"
    if isinstance(node, Name | Unknown | Call) or is_power:
        return node
    return _doubted(reading, node, "a mixture or a product of laws is not read: give it a name")


def _doubted(reading: Reading, node: Expr, cause: str) -> Expr:
    if not reading.paper:
        raise DoubtError(cause, node.span)
    reading.unread[unparse(node)] = None
    return opaque(unparse(node), free_names(node), node.span)


def _is_set(node: Expr, roles: Roles) -> bool:
    return _head(node) in roles.sets or (isinstance(node, Name) and node.name.endswith("_cal"))


def _with_values_applied(reading: Reading, roles: Roles, values: frozenset[str], node: Expr) -> Expr:
    """ρ(h) is a law's mass, h(x) and S_i apply what is itself drawn, and |H| counts a set."""
    if isinstance(node, Unknown) and node.name not in reading.functions:
        if node.name in roles.laws and not node.indices:
            return Call("mass", (Name(node.name), *node.arguments), span=node.span)
        if node.name in values:
            return Unknown(APPLY, (Name(node.name), *node.arguments), node.indices, span=node.span)
        if node.name.partition("_")[0] in ("P", "p", "Pr") and not node.indices:
            reading.unread[unparse(node)] = None  # some probability
    if isinstance(node, Call) and node.function == "holds" and "_bar" in _head(node.arguments[0]):
        reading.unread[f"the bar of {_head(node.arguments[0])}"] = None  # perhaps a complement
    if isinstance(node, Call) and node.function == "abs" and _is_set(node.arguments[0], roles):
        name = fresh_name("h", free_names(node))
        return Binder("sum", (name,), ONE, node.arguments, span=node.span)
    return node
