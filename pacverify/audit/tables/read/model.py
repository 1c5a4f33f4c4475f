"""A bound's formula, compiled, with what the audit needs to know of its inputs."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from pacverify.audit.tables.read.cells import Ends
from pacverify.bounds import CATALOGUE, is_certificate
from pacverify.core.errors import quoting
from pacverify.formulas.calls import inline
from pacverify.formulas.domains import NONNEGATIVE, UNIT
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call, Constant, Expr, Name, substitute, walk
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.program import Program

DEFAULT_FORMULA = CATALOGUE["pac_bayes_kl"].signature
# An input that a table does not give, from one that it does.
CONVERSIONS = {
    "kl": {"kl_per_n": "n*kl_per_n", "kl_bits": "kl_bits*log(2)"},
    "kl_per_n": {"kl": "kl/n"},
    "risk": {"accuracy": "1 - accuracy"},
}
DIVERGENCES = ("kl", "kl_per_n", "kl_bits")
_EXACT = frozenset(("n", "delta", "mc_samples", "mc_delta", "temperature"))
_DOMAINS = {
    **dict.fromkeys(("risk", "accuracy"), UNIT),
    **dict.fromkeys((*DIVERGENCES, "complexity"), NONNEGATIVE),
}


class Model:
    def __init__(self, formula: Expr, text: str | None = None) -> None:
        self.formula, self.program = formula, Program(formula)
        self.text = text or unparse(formula)
        self.names = self.program.names
        self.constants: set[str] = {node.name for node in walk(formula) if isinstance(node, Constant)}
        self._domains = {name: [_DOMAINS[name]] if name in _DOMAINS else [] for name in self.names}
        uses = Counter(node.name for node in walk(formula) if isinstance(node, Name))
        for node in walk(formula):
            if isinstance(node, Call) and (entry := CATALOGUE.get(node.function)):
                for parameter, argument in zip(entry.parameters, node.arguments, strict=False):
                    if isinstance(argument, Name) and argument.name in self._domains:
                        self._domains[argument.name].append(parameter.domain)
                        uses[argument.name] += not parameter.trend
        root = CATALOGUE.get(formula.function) if isinstance(formula, Call) else None
        self.side = root.side if root else None
        self.exact = _EXACT | {name for name in self.names if any(d.whole for d in self._domains[name])}
        # Only these inputs make an enclosure wider than the true range.
        self.repeated = frozenset(name for name, count in uses.items() if count > 1)
        # Which end of each input last gave the greater value: a guide for searches, never a proof.
        self.rising = dict.fromkeys(self.names, True)

    def within_domain(self, name: str, value: Fraction, ends: Ends) -> Ends:
        """The interval around a printed value, cut to the input's domain if the value lies in that."""
        low, high = ends
        for domain in self._domains[name]:
            if low < domain.low <= value:
                low = Fraction(domain.low)
            if isinstance(domain.high, int) and value <= domain.high < high:
                high = Fraction(domain.high)
        return low, high


@lru_cache(maxsize=1024)
def model_of(text: str, conversions: tuple[tuple[str, str], ...] = ()) -> Model:
    """Compile a formula. The bare name of a catalogue entry stands for its usual call."""
    text = " ".join(text.split())
    if text in CATALOGUE and text != "kl":
        text = CATALOGUE[text].signature
    with quoting(text):
        formula = parse_formula(text)
        if not conversions:
            return Model(formula, text)
    parts = {name: parse_formula(CONVERSIONS[name][given]) for name, given in conversions}
    return Model(substitute(formula, parts))


def expanded(formula: Expr) -> Expr:
    """The formula with each certificate written out, so that its log term and its n can be seen."""
    return inline(formula, is_certificate)
