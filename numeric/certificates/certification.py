"""Certificates that may honestly be published, side by side.

Each is a formula over exact inputs, evaluated with Arb and rounded up. Choices such as a temperature are
made first, by any means, because each theorem holds for every choice that is offered.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context, Decimal
from fractions import Fraction

from pacverify.core.errors import InputError, shorten
from pacverify.core.printed import write_exact
from pacverify.formulas.catalogue import CATALOGUE, NONNEGATIVE, OPEN_UNIT, POSITIVE, UNIT, Domain
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certificates.results import (
    Certificate,
    Certificates,
    Event,
    GridPoint,
    Reference,
    Selection,
    write_decimal,
)
from pacverify.numeric.certificates.temperature_grids import (
    MAX_POINTS,
    Estimate,
    Grid,
    least_between,
    read_grid,
    read_in,
)
from pacverify.numeric.certified.enclosure import Real, evaluate, read_number
from pacverify.numeric.certified.intervals import as_value, bounds
from pacverify.numeric.certified.program import Program
from pacverify.numeric.certified.rounding import Rounding, round_value
from pacverify.numeric.functions.gibbs import gibbs_posterior
from pacverify.numeric.functions.infimum import catoni_infimum

MAX_PLACES = 1_000
KL_UNITS = {"nats": "kl", "bits": "kl*log(2)", "nats-per-sample": "kl*n", "bits-per-sample": "kl*n*log(2)"}
_MONTE_CARLO = "kl_inverse(risk, log(2/mc_delta)/mc_samples)"
_COUNT = Domain(1, 10**30, "[]", whole=True)
_SHOWN = 6  # significant digits of a temperature or a cost
_SPARE = 20  # digits carried beyond the places asked for
_MAX_HEIGHT = 10**2000  # of an input's numerator and denominator


def certificates(
    risk: Real = None,
    kl: Real = None,
    n: Real = None,
    delta: Real = None,
    *,
    kl_unit: str = "nats",
    mc_samples: Real = None,
    mc_delta: Real = None,
    prior: Iterable[Real] | None = None,
    risks: Iterable[Real] | None = None,
    eta_n: Real = None,
    temperature: Real = None,
    grid: str | Iterable[Real] | None = None,
    grid_deltas: str | Iterable[Real] | None = None,
    ratio: Real = "1.1",
    places: int = 6,
) -> Certificates:
    """Upper bounds on a posterior's risk, rounded up to `places` decimal places.

    Give the posterior's `risk` and `kl`, or a finite class (`prior`, `risks`, `eta_n`), whose Gibbs
    posterior is then certified. If `risk` is a mean over `mc_samples` draws from the posterior, it is
    corrected, and `mc_delta` is added to the failure probability. `temperature`, `grid`, `grid_deltas` and
    `ratio` must be fixed before the data are seen. A float stands for its exact binary value.

    >>> result = certificates("0.18", "0.4", 100, "0.05", grid="0.25, 0.5, 1, 2", places=4)
    >>> print(result["pac_bayes_kl"].value, result["pac_bayes_catoni_grid"].temperature, result.confidence)
    0.3406 1 0.95
    """
    if isinstance(places, bool) or not isinstance(places, int) or not 1 <= places <= MAX_PLACES:
        raise InputError(f"places must be a whole number from 1 to {MAX_PLACES:,}, but is {places!r}")
    if kl_unit not in KL_UNITS:
        raise InputError(f"kl_unit must be one of {', '.join(KL_UNITS)}, but is {shorten(repr(kl_unit))}")
    inputs = {"n": _given(_COUNT, n, "n"), "delta": _given(OPEN_UNIT, delta, "delta")}
    weights: tuple[Decimal, ...] = ()
    if any(part is not None for part in (prior, risks, eta_n)):
        if any(part is not None for part in (risk, kl, mc_samples, mc_delta)) or kl_unit != "nats":
            raise InputError("a finite class gives its own risk and KL: leave out risk, kl and their options")
        risk, kl, weights = _gibbs(prior, risks, eta_n, places)
    inputs = {"risk": _given(UNIT, risk, "risk"), "kl": _given(NONNEGATIVE, kl, "kl"), **inputs}
    if mc_samples is not None or mc_delta is not None:
        inputs["mc_samples"] = _given(_COUNT, mc_samples, "mc_samples")
        inputs["mc_delta"] = _given(OPEN_UNIT, mc_delta, "mc_delta")
    confidence = 1 - inputs["delta"] - inputs.get("mc_delta", 0)
    if confidence <= 0:
        raise InputError("delta + mc_delta must be below 1, or no confidence is left")
    sample = _Sample(inputs, _MONTE_CARLO if "mc_delta" in inputs else "risk", KL_UNITS[kl_unit], places)

    rows = _on_the_kl_event(sample)
    if temperature is not None:
        rows.append(sample.certify("pac_bayes_catoni", "fixed", _given(POSITIVE, temperature, "temperature")))
    tried: tuple[GridPoint, ...] = ()
    if grid is not None:
        row, tried = _best_on_grid(sample, read_grid(grid, grid_deltas, inputs["delta"]))
        rows.append(row)
    elif grid_deltas is not None:
        raise InputError("grid_deltas needs a grid")
    rows.append(_geometric(sample, ratio))

    least = catoni_infimum(*sample.upper(sample.risk, sample.complexity), digits=places + _SHOWN)
    return Certificates(
        tuple(rows),
        _short(confidence, 40, "down"),
        {name: write_exact(value) for name, value in inputs.items()},
        _tidy(sample.value(sample.risk, _SPARE)),
        _tidy(sample.value(sample.kl, _SPARE)),
        _tidy(sample.value(sample.complexity, _SPARE)),
        Reference(_places_up(least.value.high, places), _tidy(least.temperature.value, _SHOWN), least.where),
        tried,
        weights,
        _notes(rows, inputs["delta"]),
    )


@dataclass(frozen=True)
class _Sample:
    """The exact inputs, and the risk and the KL in nats as formulas over them."""

    inputs: dict[str, Fraction]
    risk: str
    kl: str
    places: int

    @property
    def complexity(self) -> str:
        return f"({self.kl} + log(1/delta))/n"

    def value(self, formula: str, digits: int) -> Decimal:
        return evaluate(formula, self.inputs, digits=digits, rounding="up").value

    def upper(self, *formulas: str) -> list[Fraction]:
        return [Fraction(self.value(formula, self.places + _SPARE)) for formula in formulas]

    def certify(self, name: str, event: Event, *last: Fraction, delta: str = "delta") -> Certificate:
        formula = f"{name}({', '.join([self.risk, self.kl, 'n', delta, *map(write_exact, last)])})"
        value = _places_up(self.value(formula, self.places), self.places)
        return Certificate(
            name, value, value >= 1, event, formula, _short(last[0], 2 * _SHOWN) if last else None
        )

    def estimator(self, complexity: str) -> Estimate:
        """B_λ, roughly, with a complexity in terms of kl (in nats), n, delta and temperature."""
        program = Program(parse_formula(f"catoni_bound(risk, {complexity}, temperature)"))
        risk, kl = self.upper(self.risk, self.kl)
        fixed = {"risk": risk, "kl": kl, "n": self.inputs["n"]}

        def estimate(temperature: Fraction, delta: Fraction) -> Fraction:
            value = program.run({**fixed, "temperature": temperature, "delta": delta}, 256)
            return Fraction(_short(Fraction(bounds(value)[1]), 60))

        return estimate

    def with_cost(self, row: Certificate, temperature: Fraction, rule: str, nats: str) -> Certificate:
        fixed = self.certify("pac_bayes_catoni", "fixed", temperature)
        exact = Context(self.places + _SHOWN)
        cost = Selection(rule, _tidy(self.value(nats, 4)), exact.subtract(row.value, fixed.value))
        return replace(row, temperature=fixed.temperature, selection=cost)


def _given(domain: Domain, number: Real, name: str) -> Fraction:
    if number is None:
        raise InputError(f"{name} is missing")
    if domain is _COUNT and read_number(number, name) not in domain:
        raise InputError(f"{name} must be a whole number from 1 to 1e30, but is {shorten(str(number))}")
    value = read_in(domain, number, name)
    if max(value.as_integer_ratio()) > _MAX_HEIGHT:
        raise InputError(f"{name} must lie within 1e±2000 and have at most 2,000 digits")
    return value


def _gibbs(
    prior: Iterable[Real] | None, risks: Iterable[Real] | None, eta_n: Real, places: int
) -> tuple[Decimal, Decimal, tuple[Decimal, ...]]:
    """The posterior's risk and KL, both from above: every certificate grows with each."""
    if prior is None or risks is None or eta_n is None:
        raise InputError("a finite class needs its priors and risks, and eta_n")
    digits = places + _SPARE
    posterior = gibbs_posterior(prior, risks, eta_n, digits=digits)
    risk, kl = (_places_up(part.high, digits) for part in (posterior.risk, posterior.kl))
    return risk, kl, tuple(_tidy(weight.value, _SHOWN) for weight in posterior.weights)


def _on_the_kl_event(sample: _Sample) -> list[Certificate]:
    threshold = f"(({sample.kl} + log(2*sqrt(n)/delta))/n)"
    best = Fraction(sample.value(f"2/(1 + sqrt(1 + 2*{sample.risk}/{threshold}))", _SHOWN))
    return [
        sample.certify("pac_bayes_kl", "kl"),
        sample.certify("pac_bayes_quadratic", "kl"),
        sample.certify("pac_bayes_lambda", "kl", best),
        sample.certify("pac_bayes_sqrt", "kl"),
    ]


def _best_on_grid(sample: _Sample, grid: Grid) -> tuple[Certificate, tuple[GridPoint, ...]]:
    tried = grid.search(sample.estimator("(kl + log(1/delta))/n"))
    best, _ = min(tried, key=lambda pair: pair[1])
    factor = write_exact(sample.inputs["delta"] / best.delta)
    row = sample.certify("pac_bayes_catoni", "grid", best.temperature, delta=f"delta/({factor})")
    size = "an endless grid" if grid.following else f"{len(tried):,}"
    cut_short = f" (only its first {MAX_POINTS:,} were tried)" * (
        bool(grid.following) and len(tried) == MAX_POINTS
    )
    rule = f"point {best.position:,} of {size}{cut_short}, with {grid.allocation}"
    row = sample.with_cost(
        replace(row, name="pac_bayes_catoni_grid"), best.temperature, rule, f"log({factor})"
    )
    return row, tuple(GridPoint(_short(p.temperature), _short(p.delta), _short(value)) for p, value in tried)


def _geometric(sample: _Sample, ratio: Real) -> Certificate:
    entry = CATALOGUE["pac_bayes_catoni_geometric"]
    exact = _given(entry.parameters[-1].domain, ratio, "ratio")
    row = replace(sample.certify(entry.name, "geometric", exact), temperature=None)
    if row.vacuous:
        return row
    a = f"({write_exact(exact)})"

    def total_nats(kl: str, temperature: str) -> str:
        return f"{a}*({kl} + log(1/delta) + 2*log(log({a}^2*n*{temperature})/log({a})))"

    estimate = sample.estimator(f"{total_nats('kl', 'temperature')}/n")
    best = least_between(lambda at: estimate(at, sample.inputs["delta"]), 1 / int(sample.inputs["n"]), 1e4)
    nats = f"{total_nats(sample.kl, write_exact(best))} - n*{sample.complexity}"
    rule = f"the best λ > 1/n, paid for by a geometric grid of ratio {write_decimal(_short(exact))}"
    return sample.with_cost(row, best, rule, nats)


def _notes(rows: list[Certificate], delta: Fraction) -> tuple[str, ...]:
    events = len({row.event for row in rows})
    share = write_decimal(_short(delta / events, rounding="down"))
    return (
        "Certificates on one event hold together, so the least of them may be quoted. The least across "
        f"all {events} events needs its own union bound: compute them with δ/{events} ({share}) in place "
        "of δ, or choose the event before seeing the data.",
        f"Assumed: {'; '.join(CATALOGUE['pac_bayes_kl'].hypotheses)}; any temperature, grid or ratio was "
        "fixed before the data were seen.",
    )


def _places_up(number: Decimal, places: int) -> Decimal:
    context = Context(max(number.adjusted(), 0) + places + 2, ROUND_CEILING, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.quantize(number, Decimal(f"1e-{places}"))


def _tidy(number: Decimal, digits: int = MAX_PLACES) -> Decimal:
    """Without trailing zeros, whatever the caller's decimal context is."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).normalize(number)


def _short(number: Fraction, digits: int = _SHOWN, rounding: Rounding = "nearest") -> Decimal:
    return _tidy(round_value(as_value(number), digits, rounding)[0])
