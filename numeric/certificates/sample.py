"""One run: its exact inputs, and what the theorems take, as formulas over those."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from pacverify.bounds import CATALOGUE
from pacverify.core.printed import write_exact
from pacverify.numeric.certificates.results import Certificate, places_up
from pacverify.numeric.certificates.unions import CERTIFICATES, UnionChoice, divided, factor_of
from pacverify.numeric.certified.enclosure import evaluate

KL_UNITS = {"nats": "kl", "bits": "kl*log(2)", "nats-per-sample": "kl*n", "bits-per-sample": "kl*n*log(2)"}
SPARE = 20  # digits carried beyond the places asked for


@dataclass(frozen=True)
class RunSample:
    inputs: Mapping[str, Fraction]
    loss: tuple[Fraction, Fraction]
    kl_unit: str
    places: int
    choices: Sequence[UnionChoice] = ()

    @property
    def width(self) -> Fraction:
        return self.loss[1] - self.loss[0]

    @property
    def risk(self) -> str:
        """Of the loss scaled to [0, 1], after any Monte Carlo correction."""
        risk = "errors/n" if "errors" in self.inputs else "risk"
        risk = f"({risk} - {_term(self.loss[0])})" if self.loss[0] else risk
        risk += f"/{_term(self.width)}" * (self.width != 1)
        if "mc_delta" not in self.inputs:
            return risk
        # Every certificate uses the same estimate, so the choice among them costs δ′ nothing.
        share = divided("mc_delta", [choice for choice in self.choices if choice.name != CERTIFICATES])
        return f"kl_inverse({risk}, log(2/{share if share == 'mc_delta' else f'({share})'})/mc_samples)"

    @property
    def kl(self) -> str:
        return KL_UNITS[self.kl_unit] if "kl" in self.inputs else "0"

    @property
    def delta(self) -> str:
        return divided("delta", self.choices)

    @property
    def share(self) -> Fraction:
        """The value of `delta`: what the unions leave for one certificate."""
        return self.inputs["delta"] / factor_of(self.choices)

    @property
    def complexity(self) -> str:
        return f"({self.kl} + log(1/({self.delta})))/n"

    def unscaled(self, formula: str) -> str:
        """From [0, 1] back to the loss's own range."""
        formula = f"{_term(self.width)}*{formula}" if self.width != 1 else formula
        return f"{_term(self.loss[0])} + {formula}" if self.loss[0] else formula

    def value(self, formula: str, digits: int, **chosen: Fraction) -> Decimal:
        values = {**self.inputs, **{choice.symbol: choice.value for choice in self.choices}, **chosen}
        return evaluate(formula, values, digits=digits, rounding="up").value

    def upper(self, *formulas: str) -> list[Fraction]:
        return [Fraction(self.value(formula, self.places + SPARE)) for formula in formulas]

    def certify(
        self, name: str, event: str, chosen: Mapping[str, Fraction] | None = None, **given: str
    ) -> Certificate:
        """The catalogue's bound. `given` has the formula of an argument that is not the usual one.

        A bound whose parameter is `risk` is for a loss in [0, 1], and is scaled. The others take the range.
        """
        low, high = map(write_exact, self.loss)
        usual = {"risk": self.risk, "gibbs": self.risk, "mean": "risk", "kl": self.kl, "delta": self.delta}
        arguments, names = {**usual, "a": low, "b": high, **given}, CATALOGUE[name].names
        template = f"{name}({', '.join(arguments.get(each, each) for each in names)})"
        template = self.unscaled(template) if "risk" in names else template
        values = {choice.symbol: choice.value for choice in self.choices} | dict(chosen or {})
        formula = written_in(template, values)
        whole_digits = len(str(int(max(map(abs, self.loss)))))
        value = places_up(self.value(formula, self.places + whole_digits + 2), self.places)
        choices = {symbol: write_exact(each) for symbol, each in values.items()}
        return Certificate(
            name, value, value >= self.loss[1], event, formula, template=template, choices=choices
        )


def written_in(template: str, values: Mapping[str, Fraction]) -> str:
    return re.sub(
        r"\b[a-z]\w*", lambda name: _term(values[name[0]]) if name[0] in values else name[0], template
    )


def _term(value: Fraction) -> str:
    text = write_exact(value)
    return f"({text})" if "/" in text or value < 0 else text
