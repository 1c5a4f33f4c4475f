"""The usual other conventions, as rewritings of a formula, and which of them a table fits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

from pacverify.audit.tables.fits.backwards import fits, target
from pacverify.audit.tables.read.case import PrintedBound
from pacverify.audit.tables.read.model import Model, expanded
from pacverify.core.errors import FormulaError
from pacverify.core.printed import write_exact
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Binary, Call, Expr, fold, free_names, substitute, with_children

_DELTAS = ("0.1", "0.05", "0.035", "0.025", "0.01", "0.001")
_LOG_TERMS = {
    "log(2√n/δ)": "log(2*sqrt(n)/delta)",
    "log(1/δ)": "log(1/delta)",
    "log(2/δ)": "log(2/delta)",
    "log(ξ(n)/δ)": "log(xi(n)/delta)",
    "log(n/δ)": "log(n/delta)",
    "log((n + 1)/δ)": "log((n + 1)/delta)",
    "log(2n/δ)": "log(2*n/delta)",
}
_RELAXATIONS = ("pac_bayes_kl", "pac_bayes_sqrt", "pac_bayes_quadratic")
_MC_SAMPLES = (1000, 10000, 150000)
_formula = cache(parse_formula)


class Convention(NamedTuple):
    family: str  # two of one family are not combined
    words: str
    rewrite: Callable[[Expr], Expr]


class Fit(NamedTuple):
    conventions: tuple[Convention, ...]
    mended: int  # mismatches that fit
    kept: int  # matching rows that still fit

    def __str__(self) -> str:
        return " with ".join(convention.words for convention in self.conventions)


def _replacing(**formulas: str) -> Callable[[Expr], Expr]:
    return lambda formula: substitute(formula, {name: _formula(text) for name, text in formulas.items()})


def _rewriting(change: Callable[[Expr], Expr], *, expand: bool = True) -> Callable[[Expr], Expr]:
    def combine(node: Expr, parts: list[Expr]) -> Expr:
        return change(with_children(node, parts))

    return lambda formula: fold(expanded(formula) if expand else formula, combine)


def _certificate(name: str) -> Callable[[Expr], Expr]:
    def change(node: Expr) -> Expr:
        return (
            Call(name, node.arguments) if isinstance(node, Call) and node.function in _RELAXATIONS else node
        )

    return _rewriting(change, expand=False)


def _log_term(text: str) -> Callable[[Expr], Expr]:
    def change(node: Expr) -> Expr:
        is_term = isinstance(node, Call) and node.function in ("log", "ln") and "delta" in free_names(node)
        return _formula(text) if is_term else node

    return _rewriting(change)


def _divisor(old: str, new: str) -> Callable[[Expr], Expr]:
    def change(node: Expr) -> Expr:
        divides = isinstance(node, Binary) and node.operator == "/" and node.right == _formula(old)
        return Binary("/", node.left, _formula(new)) if divides and isinstance(node, Binary) else node

    return _rewriting(change)


def _without_sampling(node: Expr) -> Expr:
    if (
        isinstance(node, Call)
        and node.function == "kl_inverse"
        and "mc_samples" in free_names(node.arguments[1])
    ):
        return node.arguments[0]
    return node


def _conventions(case: PrintedBound, sizes: Sequence[Fraction]) -> Iterator[Convention]:
    """Those that change a formula's shape come first, while its names are still there to be found."""
    for name in _RELAXATIONS:
        yield Convention("certificate", f"the certificate {name}", _certificate(name))
    for words, text in _LOG_TERMS.items():
        yield Convention("log", f"the log term {words}", _log_term(text))
    yield Convention("log", "no log term", _log_term("0"))
    yield Convention("divisor", "n − 1 as the divisor", _divisor("n", "n - 1"))
    yield Convention("divisor", "n as the divisor, not n − 1", _divisor("n - 1", "n"))
    if "mc_samples" in case.model.names:
        yield Convention("sampling", "no Monte Carlo correction", _rewriting(_without_sampling, expand=False))
    else:
        delta = "mc_delta" if "mc_delta" in case.readings else "0.01"
        for count in ["mc_samples"] if "mc_samples" in case.readings else _MC_SAMPLES:
            corrected = _replacing(risk=f"kl_inverse(risk, log(2/{delta})/{count})")
            yield Convention("sampling", f"a Monte Carlo correction (m = {count}, δ′ = {delta})", corrected)
    yield Convention("risk", "the risk read as an accuracy", _replacing(risk="1 - risk"))
    yield Convention("risk", "the risk in percent", _replacing(risk="risk/100"))
    yield Convention("unit", "the bound in percent", lambda formula: Binary("*", _formula("100"), formula))
    yield Convention("bits", "KL in bits", _replacing(kl="kl*log(2)", kl_per_n="kl_per_n*log(2)"))
    yield Convention("bits", "KL in nats", _replacing(kl_bits="kl_bits/log(2)", bits="bits/log(2)"))
    yield Convention("per sample", "the KL column read as KL/n", _replacing(kl="kl*n"))
    yield Convention("per sample", "the KL/n column read as KL", _replacing(kl_per_n="kl_per_n/n"))
    for size in map(write_exact, sizes):
        yield Convention("n", f"n = {size}", _replacing(n=size))
    for words, factor in (("twice the n", Fraction(2)), ("half the n", Fraction(1, 2))):
        if "n" not in case.box or case.box["n"][0] * factor not in sizes:
            yield Convention("n", words, _replacing(n=f"n*{factor}"))
    for text in _DELTAS:
        yield Convention("delta", f"δ = {text}", _replacing(delta=text))
    if "delta" in case.box and write_exact(case.box["delta"][0] / 2) not in _DELTAS:
        yield Convention("delta", "half the δ", _replacing(delta="delta/2"))


def common_sizes(cases: Sequence[PrintedBound]) -> list[Fraction]:
    """The table's commonest values of n."""
    counts = Counter(case.box["n"][0] for case in cases if "n" in case.box)
    return [size for size, _ in counts.most_common(3)]


def search(
    mismatched: Sequence[PrintedBound],
    matching: Sequence[PrintedBound],
    sizes: Sequence[Fraction],
    tolerance: Fraction,
) -> list[Fit]:
    """The conventions, single and paired, under which most of the mismatches fit; the best first.

    All the cases have one formula.
    """
    formula = mismatched[0].model.formula
    plain = expanded(formula)
    singles = [c for c in _conventions(mismatched[0], sizes) if expanded(c.rewrite(formula)) != plain]

    def count(model: Model, cases: Sequence[PrintedBound], misses: int) -> int:
        """How many fit; 0 as soon as more than `misses` do not."""
        missed = 0
        for case in cases:
            given = {name: (cell.centre,) * 2 for name, cell in case.readings.items()}
            box = {**given, **case.box}
            missed += not (box.keys() >= set(model.names) and fits(model, box, target(case, tolerance)))
            if missed > misses:
                return 0
        return len(cases) - missed

    def attempt(*conventions: Convention) -> Fit:
        changed = formula
        try:
            for convention in conventions:
                changed = convention.rewrite(changed)
            model = Model(changed)
        except FormulaError:
            return Fit(conventions, 0, 0)
        mended = count(model, mismatched, len(mismatched) // 4)
        return Fit(conventions, mended, mended and count(model, matching, len(matching)))

    alone = {convention: attempt(convention) for convention in singles}
    found = [fit for fit in alone.values() if fit.mended]
    for first, second in combinations(singles, 2):
        # A pair is worth a mention only where it does better than each of its parts.
        to_beat = max(alone[part].mended + alone[part].kept for part in (first, second))
        if first.family != second.family and to_beat < len(mismatched) + len(matching):
            pair = attempt(first, second)
            found += [pair] * (pair.mended + pair.kept > to_beat)
    return sorted(found, key=lambda fit: (-fit.mended - fit.kept, len(fit.conventions)))
