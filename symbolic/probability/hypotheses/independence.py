"""What a statement says of the laws of its random names."""

from __future__ import annotations

from collections.abc import Set

from pacverify.formulas.random_terms import OUTCOME
from pacverify.formulas.tree import Expr, Name, Unknown, free_names, substitute
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.probability.normal import reading
from pacverify.symbolic.probability.normal.forms import Element, Form, named
from pacverify.symbolic.probability.normal.knowledge import Knowledge
from pacverify.symbolic.probability.normal.writing import tree


def free_variables(statement: Statement) -> set[str]:
    return {name for link in statement.hypotheses + statement.links for name in link.variables}


def _match(statement: Statement, pattern: Unknown, name: Element) -> dict[str, Expr] | None:
    """The values of the pattern's free indices and arguments at which it is this random name."""
    if (name.name, int(name.mark), len(name.parts)) != pattern.shape:
        return None
    values: dict[str, Expr] = {}
    for place, (wanted, part) in enumerate(zip(pattern.arguments[:-1], name.parts, strict=False)):
        actual = tree(part)
        is_free = isinstance(wanted, Name) and (
            place < pattern.indices or wanted.name not in free_variables(statement)
        )
        if (
            values.setdefault(wanted.name, actual) if is_free and isinstance(wanted, Name) else wanted
        ) != actual:
            return None
    return values


def is_conditional(law: Expr) -> bool:
    """Whether its parameters are random, so that it is not the law of the name itself."""
    return any(name.startswith(OUTCOME) for name in free_names(law))


def law_of(known: Knowledge, statement: Statement, name: Element) -> Form | None:
    for pattern, law in statement.distributed:
        if (values := _match(statement, pattern, name)) is not None and not is_conditional(law):
            try:
                return reading.law(known, substitute(law, values))
            except Unsupported:
                continue
    return None


def is_identical(statement: Statement, name: Element) -> bool:
    return any(
        isinstance(pattern.arguments[0], Name) and _match(statement, pattern, name) is not None
        for pattern in statement.identical
    )


def _belongs(statement: Statement, group: tuple[Unknown, ...], names: Set[Element]) -> bool:
    """X_i(h) are independent for each h, which says nothing of X_i(h) and X_j(g)."""
    shared: dict[str, Expr] = {}
    for name in names:
        matches = ((pattern, _match(statement, pattern, name)) for pattern in group)
        pattern, values = next((each for each in matches if each[1] is not None), (None, None))
        if pattern is None or values is None:
            return False
        for variable, value in values.items():
            is_index = Name(variable) in pattern.arguments[: pattern.indices]
            if not is_index and (
                shared.setdefault(variable, value) != value or _is_bound(name.parts[pattern.indices : -1])
            ):
                return False
    return True


def _is_bound(parts: tuple[Form, ...]) -> bool:
    return any(variable.startswith("#") for part in parts for variable in part.names)


def _differ(known: Knowledge, first: Element, second: Element) -> bool:
    if (first.name, first.mark, len(first.parts)) != (second.name, second.mark, len(second.parts)):
        return True
    pairs = list(zip(first.parts, second.parts, strict=True))[: int(first.mark)]
    return any(not _is_bound(pair) and known.holds(pair[0] - pair[1], "!=") for pair in pairs)


def are_independent(
    known: Knowledge, statement: Statement, first: Set[Element], second: Set[Element]
) -> bool:
    if not any(_belongs(statement, group, first | second) for group in statement.independent):
        return False
    return all(_differ(known, a, b) for a in first for b in second)


def is_independent_family(statement: Statement, names: Set[Element], index: str) -> bool:
    for name in names:
        if name.mark != "1" or name.parts[0] != named(index) or any(index in p.names for p in name.parts[1:]):
            return False
    return any(_belongs(statement, group, names) for group in statement.independent)
