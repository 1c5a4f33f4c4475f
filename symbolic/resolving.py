"""Formulas for `eval` and `table`, with their derivatives and limits taken first."""

from collections.abc import Mapping
from fractions import Fraction

from pacverify.core.errors import quoting
from pacverify.formulas.calls import check_calls
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Binder, Call, Constant, Expr, Negate, Number, substitute, walk


def read_formula(text: str, values: Mapping[str, Fraction | float] | None = None) -> Expr:
    """A tree that the certified evaluator can run. The prover is loaded only if the formula needs it.

    A limit may have no one formula for all its parameters, so known `values` are put in before it is taken.
    It is taken for finite values of the others, so an infinite one must be among the `values`.
    """
    with quoting(text):
        formula = parse_formula(text)
        check_calls(formula)
        calculus = [n for n in walk(formula) if isinstance(n, Binder) and n.kind in ("diff", "limit")]
        if not calculus and not any(isinstance(node, Call) and node.primes for node in walk(formula)):
            return formula
        from pacverify.symbolic.search.closed_forms import resolve

        parameters = {name: _constant(value) for name, value in (values or {}).items()}
        return resolve(substitute(formula, parameters))


def _constant(value: Fraction | float) -> Expr:
    if isinstance(value, Fraction):
        return Number(value)
    return Constant("oo") if value > 0 else Negate(Constant("oo"))
