"""Terms as a reader wants them: kl by its name, and each logarithm once, with its coefficient factored."""

from __future__ import annotations

from collections.abc import Mapping

from pacverify.formulas.tree import Binary, Call, Expr, Name, walk
from pacverify.symbolic.algebra.elementary import grouped
from pacverify.symbolic.algebra.terms import ONE, Atom, Term, variable
from pacverify.symbolic.algebra.writing import PlainWriter, product_of, sum_of

_MAX_TIDIED = 200  # monomials


class Notation(PlainWriter):
    """`calls` gives the terms that are to be written as calls."""

    def __init__(self, calls: Mapping[Term, Call]) -> None:
        super().__init__()
        self._calls = {
            f"#{place}": pair
            for place, pair in enumerate(sorted(calls.items(), key=lambda pair: -pair[0].size))
        }

    def _atom(self, member: Atom, power: int) -> Expr:
        written = super()._atom(member, power)
        if member.name not in self._calls:
            return written
        call = self._calls[member.name][1]
        return Binary("^", call, written.right) if isinstance(written, Binary) else call

    def _polynomial(self, term: Term) -> Expr:
        if len(term.top) > _MAX_TIDIED:
            return super()._polynomial(term)
        term = self._folded(term)
        outer = [a for a in term.atoms if a.kind == "log" or a.name in self._calls]
        outer = outer or [a for a in term.atoms if a.kind == "exp"]
        expanded, groups = super()._polynomial(term), grouped(term, term.top, outer)
        if not outer or len(groups) == len(term.top):
            return expanded
        summands = []
        for powers, coefficient in groups:
            atoms = self._atoms([(a, k) for a, k in zip(outer, powers, strict=True) if k])
            negative = self._is_negative(coefficient)
            size = -coefficient if negative else coefficient
            shortest = min(self.tree(size), self.product(size), key=_length)
            if atoms or not (isinstance(shortest, Binary) and shortest.operator in "+-"):
                summands.append((negative, product_of([shortest] * (size != ONE) + atoms)))
            else:
                summands += self._summands(coefficient)
        return min(sum_of(summands), expanded, key=_length)

    @staticmethod
    def _is_negative(term: Term) -> bool:
        return bool(term.top.coeffs()[-1] < 0)

    def _folded(self, term: Term) -> Term:
        """With a stand-in for each call that accounts for all of its own logarithms."""
        for name, (value, _) in self._calls.items():
            logs = [a for a in value.atoms if a.kind == "log" and a.variables]
            if logs and all(a in term.atoms for a in logs) and len(own := term.coefficients(logs[-1])) == 2:
                multiple = own[1] * value.denominator / value.coefficients(logs[-1])[-1]
                rest = term - multiple * value
                if multiple.bottom.is_one() and rest.bottom.is_one() and rest.size < term.size - len(logs):
                    term = rest + multiple * variable(name)
        return term


def _length(formula: Expr) -> int:
    return sum(2 if isinstance(node, Name | Call) else 1 for node in walk(formula))
