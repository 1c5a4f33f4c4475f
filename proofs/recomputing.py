"""How a worked example is checked: each printed number against its value from the exact inputs.

A script gives only what is printed and how it is computed. Every verdict is worked out here, with Arb.
"""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from pacverify.core.findings import Finding, Step, Verdict
from pacverify.core.printed import Printed
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Expr, free_names, substitute
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import Value, between, bounds, sign
from pacverify.numeric.certified.program import Program
from pacverify.numeric.certified.rounding import decimal_bounds
from pacverify.proofs.argument import Section


class Example:
    """A worked example. Its formulas use the exact `inputs` and the names of numbers printed earlier."""

    def __init__(self, name: str, title: str, **inputs: str) -> None:
        self._name, self._title = name, title
        self._exact: dict[str, Expr] = {key: parse_formula(value) for key, value in inputs.items()}
        self._printed: dict[str, Printed] = {}
        self._slips: dict[str, list[str]] = {}  # the misprints that each number is, or depends on
        self._findings: list[Finding] = []

    def prints(
        self, text: str, name: str, formula: str, *, also_bounded_by: tuple[str, str] | None = None
    ) -> None:
        """The text prints the number `text` for `formula`.

        If the number is an upper bound, `also_bounded_by` gives the name and the formula of a sharper bound
        on the same event, which may keep it true even if it is misprinted.
        """
        number, tree = Printed.read(text), parse_formula(formula)
        exact = substitute(tree, self._exact)
        value = Program(exact).run()
        earlier = list(dict.fromkeys(slip for part in free_names(tree) for slip in self._slips.get(part, ())))
        verdict = self._judge(number, value, tree, bool(earlier))

        right, shown = _to_place(value, number.place), unparse(substitute(tree, self._as_printed()))
        message = {
            Verdict.CONSISTENT: f"{text} ({name.replace('_', ' ')}) follows from the exact inputs",
            Verdict.NEGLIGIBLE: f"{text} should be {right}, a slip of at most one unit in the last place",
            Verdict.INHERITED: f"{text} should be {right}: {shown} carries the slip in {', '.join(earlier)}",
            Verdict.WRONG: f"{text} should be {right}, the value of {unparse(exact) if earlier else shown}",
            Verdict.UNDECIDED: f"{text} cannot be told from a rounding boundary of {shown}",
        }[verdict]
        slipped = verdict in (Verdict.WRONG, Verdict.INHERITED)
        details: dict[str, object] = {"value": right}
        if earlier and not slipped:
            message = f"{text} is right, despite the slip in {', '.join(earlier)}"
            details["survives"] = earlier
        if slipped and also_bounded_by:
            message += self._still_a_bound(number, *also_bounded_by)

        low, high = map(str, decimal_bounds(value, 15))
        steps = (Step("From the exact inputs", unparse(exact)),)
        self._findings.append(
            Finding(
                f"{self._name}/{name}",
                verdict,
                message,
                printed=text,
                low=low,
                high=high,
                steps=steps,
                details=details,
            )
        )
        self._exact[name], self._printed[name] = exact, number
        self._slips[name] = [text] if verdict == Verdict.WRONG else earlier * slipped

    def says_less(self, name: str, words: str, smaller: str, larger: str) -> None:
        """The text says that one quantity is below another."""
        difference = substitute(parse_formula(f"({larger}) - ({smaller})"), self._exact)
        order = sign(Program(difference).run())
        verdict = Verdict.UNDECIDED if order is None else Verdict.PROVED if order > 0 else Verdict.REFUTED
        steps = (Step("By Arb, from the exact inputs", f"{unparse(difference)} > 0"),)
        self._findings.append(Finding(f"{self._name}/{name}", verdict, words, steps=steps))

    def section(self) -> Section:
        return Section("example", self._title, tuple(self._findings))

    def _as_printed(self) -> dict[str, Expr]:
        return self._exact | {name: parse_formula(number.text) for name, number in self._printed.items()}

    def _judge(self, number: Printed, value: Value, tree: Expr, after_a_slip: bool) -> Verdict:
        nearest, farthest = _distances(number, value)
        for verdict, allowed in (Verdict.CONSISTENT, number.unit / 2), (Verdict.NEGLIGIBLE, number.unit):
            allowed *= "." in number.text  # a whole number is exact
            if farthest <= allowed:
                return verdict
            if nearest <= allowed:
                return Verdict.UNDECIDED
        inputs = {name: tree for name, tree in self._exact.items() if name not in self._printed}
        operands = {name: between(*operand.interval()) for name, operand in self._printed.items()}
        as_written = Program(substitute(tree, inputs)).run(operands)
        follows = _distances(number, as_written)[0] <= number.unit
        return Verdict.INHERITED if after_a_slip and follows else Verdict.WRONG

    def _still_a_bound(self, number: Printed, name: str, formula: str) -> str:
        sharper = Program(substitute(parse_formula(formula), self._exact)).run()
        high = Fraction(bounds(sharper)[1])
        gives = f"{name} gives {_written(-(-high // number.unit), number.place)} on the same event"
        if high <= number.value:
            return f". It does not follow from this formula, yet it is still a true bound: {gives}"
        return f". No sharper bound rescues it: {gives}"


def _distances(number: Printed, value: Value) -> tuple[Fraction, Fraction]:
    """The least and the greatest distance from the number to a point of the value."""
    low, high = (Fraction(end) - number.value for end in bounds(value))
    return max(low, -high, Fraction(0)), max(-low, high)


def _to_place(value: Value, place: int) -> str:
    """The value, rounded as the printed number is; both candidates if Arb cannot choose."""
    ends = (_written(round(Fraction(end) / Fraction(10) ** place), place) for end in bounds(value))
    return " or ".join(dict.fromkeys(ends))


def _written(units: int, place: int) -> str:
    return format(Decimal(f"{units}e{place}"), "f")
