"""The expansion of an implicit function: Newton's method guesses its terms, and two signs certify them."""

from __future__ import annotations

import math
from collections.abc import Callable

from flint import fmpq

from pacverify.symbolic.algebra.catalogued import Implicit
from pacverify.symbolic.algebra.elementary import Extended, exp, log, raised
from pacverify.symbolic.algebra.obstacles import Unsupported
from pacverify.symbolic.algebra.terms import ONE, ZERO, Term, atom
from pacverify.symbolic.algebra.writing import written
from pacverify.symbolic.calculus.germs import Toward

_HALF = fmpq(1, 2)


def expanded_root(
    function: str,
    arguments: tuple[Term, ...],
    implicit: Implicit,
    toward: Toward,
    at_limit: Callable[[list[Extended]], Extended],
) -> Term:
    """The root far along the approach, as a sum of terms and a last one times an unknown bounded function.

    `at_limit` gives the function's value for arguments that do not move.
    """
    low, high, equation, slope = implicit

    def between(start: Term, width: Term) -> Term:
        label = ", ".join([function, *map(written, (*arguments, start, width))])
        return start + width * atom("bounded", toward.large, name=label).term

    if high and not toward.corrections and toward.limit(high - low) == ZERO:
        return between(low, high - low)
    root = _first_guess(function, arguments[0], arguments[1], toward, at_limit)

    def is_inside(point: Term) -> bool:
        return toward.sign(point - low) > 0 and (high is None or toward.sign(high - point) > 0)

    for done in range(toward.corrections + 1):
        if not is_inside(root):
            break
        if not (sign := toward.sign(error := equation(root, toward))):
            return root
        step = -toward.leading_term(error) / toward.leading_term(slope(root))
        if done < toward.corrections:
            root += step
        elif is_inside(beyond := root + step * 2) and toward.sign(equation(beyond, toward)) == -sign:
            # The equation's side is continuous, so its one root in the interval lies between the two.
            return between(root, step)
    raise Unsupported(f"the expansion of {function} could not be found")


def _first_guess(
    function: str,
    risk: Term,
    complexity: Term,
    toward: Toward,
    at_limit: Callable[[list[Extended]], Extended],
) -> Term:
    limit, spread = toward.limit(complexity), risk * (ONE - risk)
    if function == "kl_inverse_lower":
        risk = ONE - risk  # the mirror image of the upper root
    if limit == math.inf:
        if function == "optimal_temperature":
            return (complexity - log(risk, toward)) / (ONE - risk)
        guess = ONE - (ONE - risk) * exp((risk * log(risk, toward) - complexity) / (ONE - risk))
    elif isinstance(limit, Term) and not toward.sign(limit):
        small, spread = toward.leading_term(complexity * 2), toward.leading_term(spread)
        if function == "optimal_temperature":
            return raised(small / spread, _HALF, toward)
        guess = risk + raised(small * spread, _HALF, toward)
        if isinstance(ratio := toward.limit(small / spread), float) or toward.sign(ratio):
            guess = risk + complexity  # the risk is too near an end for the normal approximation
    else:
        value = at_limit([toward.limit(ONE - risk if function == "kl_inverse_lower" else risk), limit])
        if not isinstance(value, Term):
            raise Unsupported(f"the expansion of {function} could not be found")
        return value
    return ONE - guess if function == "kl_inverse_lower" else guess
