"""Formulas with their derivatives and limits taken, for certified evaluation."""

from __future__ import annotations

from dataclasses import replace

from pacverify.core.errors import FormulaError, shorten
from pacverify.formulas.tree import Binder, Expr, fold, free_names, with_children
from pacverify.symbolic.algebra import extended
from pacverify.symbolic.algebra.obstacles import Obstacle, Undefined, Unsupported
from pacverify.symbolic.algebra.writing import as_tree
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.calculus.chain_rule import differentiate
from pacverify.symbolic.claims.definitions import Definitions
from pacverify.symbolic.domain.cases import Case, branches
from pacverify.symbolic.search.sign_search import SignSearch

_SECONDS = 10  # for one limit


def resolve(expr: Expr) -> Expr:
    """A formula without `diff` or `limit` that has the same value wherever it is defined.

    It is undefined wherever the original is, and at a kink. Raises FormulaError for a limit that does not
    exist, cannot be established, or is not one formula for all values of its parameters.

    >>> from pacverify.formulas.plain import parse_formula
    >>> from pacverify.formulas.unparse import unparse
    >>> unparse(resolve(parse_formula("limit((1 - exp(-a*x))/x, x, 0)")))
    'a'
    """

    def combine(node: Expr, parts: list[Expr | FormulaError]) -> Expr | FormulaError:
        # A limit is read whole, so a part of it that fails on its own does not matter.
        try:
            if isinstance(node, Binder) and node.kind == "limit":
                return _limit(node)
            node = with_children(node, [_unwrapped(part) for part in parts])
            return differentiate(node) if isinstance(node, Binder) and node.kind == "diff" else node
        except FormulaError as error:
            return error

    return _unwrapped(fold(Definitions().expand(expr), combine))


def _unwrapped(result: Expr | FormulaError) -> Expr:
    if isinstance(result, FormulaError):
        raise result
    return result


def _limit(call: Binder) -> Expr:
    start = Case(SignSearch(Budget.for_seconds(_SECONDS)).everywhere, frozenset(free_names(call)))
    try:
        outcomes = list(branches(start, lambda case: case.value(call)))
        for _, result in outcomes:
            if isinstance(result, Unsupported):
                raise result
        values = [result for case, result in outcomes if not (isinstance(result, Exception) or case.roots)]
        if all(isinstance(result, Undefined) for _, result in outcomes):
            raise FormulaError(f"the limit does not exist: {outcomes[0][1]}", call.span)
        for formula in map(as_tree, values):
            if all(_agrees(formula, call, case, isinstance(result, Undefined)) for case, result in outcomes):
                return fold(formula, lambda node, parts: replace(with_children(node, parts), span=call.span))
    except (Obstacle, OutOfBudget, RecursionError) as error:
        why = str(error) if isinstance(error, Unsupported) else "it is too large"
        raise FormulaError(f"the limit could not be established: {why}", call.span) from None
    names = {name.split("#")[0] for case, _ in outcomes for c in case.conditions for name in c.term.variables}
    listed = shorten(", ".join(sorted(names)) or "its parameters")
    cause = f"the limit is not one formula for all values of {listed}"
    raise FormulaError(f"{cause}: write the values into the formula", call.span)


def _agrees(formula: Expr, call: Binder, case: Case, undefined: bool) -> bool:
    """On this case the formula is the limit, or both are undefined."""
    if undefined:
        return all(isinstance(result, Undefined) for _, result in branches(case, lambda c: c.value(formula)))
    gaps = branches(case, lambda c: c.region.sign(extended.difference(c.value(formula), c.value(call))))
    return all(sign == 0 for _, sign in gaps)
