"""Formulas for `eval` and `table`, with their derivatives and limits taken first."""

from collections.abc import Mapping
from fractions import Fraction

from pacverify.core.errors import quoting
from pacverify.formulas.functions import check_calls
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Binder, Call, Expr, Number, substitute, walk


def read_formula(text: str, values: Mapping[str, Fraction | float] | None = None) -> Expr:
    """A tree that the certified evaluator can run. SymPy is loaded only if the formula needs it.

    A limit may have no one formula for all its parameters, so known `values` are put in before it is taken.
    """
    with quoting(text):
        formula = parse_formula(text)
        check_calls(formula)
        calculus = [
            node for node in walk(formula) if isinstance(node, Binder) and node.kind in ("diff", "limit")
        ]
        if not calculus and not any(isinstance(node, Call) and node.primes for node in walk(formula)):
            return formula
        from pacverify.symbolic.calculus.closed_forms import resolve

        moving = {binder.variable for binder in calculus}
        parameters = {
            name: Number(value)
            for name, value in (values or {}).items()
            if isinstance(value, Fraction) and name not in moving
        }
        return resolve(substitute(formula, parameters))
