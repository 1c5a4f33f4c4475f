"""Formulas for `eval` and `table`, with their derivatives and limits taken first."""

from collections.abc import Mapping
from fractions import Fraction

from pacverify.core.errors import quoting
from pacverify.formulas.functions import CALCULUS, check_calls
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call, Expr, Name, Number, substitute, walk


def read_formula(text: str, values: Mapping[str, Fraction | float] | None = None) -> Expr:
    """A tree that the certified evaluator can run. SymPy is loaded only if the formula needs it.

    A limit may have no one formula for all its parameters, so known `values` are put in before it is taken.
    """
    with quoting(text):
        formula = parse_formula(text)
        check_calls(formula)
        calls = [node for node in walk(formula) if isinstance(node, Call)]
        if not any(call.function in CALCULUS or call.primes for call in calls):
            return formula
        from pacverify.symbolic.calculus.closed_forms import resolve

        moving = {call.arguments[1] for call in calls if call.function in CALCULUS}
        parameters = {
            name: Number(value)
            for name, value in (values or {}).items()
            if isinstance(value, Fraction) and Name(name) not in moving
        }
        return resolve(substitute(formula, parameters))
