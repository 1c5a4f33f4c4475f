"""The certificates that have a temperature.

It is chosen first, by any means, because each theorem holds for every choice that is offered.
"""

from __future__ import annotations

from dataclasses import replace
from decimal import Context
from fractions import Fraction

from pacverify.core.printed import write_exact
from pacverify.formulas.plain import parse_formula
from pacverify.numeric.certificates.results import (
    SHOWN,
    Certificate,
    GridPoint,
    Reference,
    Selection,
    places_up,
    short,
    tidy,
    write_decimal,
)
from pacverify.numeric.certificates.sample import RunSample
from pacverify.numeric.certificates.temperature_grids import (
    MAX_POINTS,
    Estimate,
    TemperatureGrid,
    least_between,
)
from pacverify.numeric.certified.intervals import bounds
from pacverify.numeric.certified.program import Program
from pacverify.numeric.functions.infimum import catoni_infimum


def best_lambda(sample: RunSample) -> Certificate:
    threshold = f"(({sample.kl} + log(2*sqrt(n)/({sample.delta})))/n)"
    best = Fraction(sample.value(f"2/(1 + sqrt(1 + 2*{sample.risk}/{threshold}))", SHOWN))
    row = sample.certify("pac_bayes_lambda", "kl", {"best_lambda": best}, temperature="best_lambda")
    return replace(row, temperature=short(best))


def fixed(sample: RunSample, temperature: Fraction) -> Certificate:
    row = sample.certify("pac_bayes_catoni", "fixed", {"temperature": temperature})
    return replace(row, temperature=short(temperature, 2 * SHOWN))


def best_on_grid(sample: RunSample, grid: TemperatureGrid) -> tuple[Certificate, tuple[GridPoint, ...]]:
    """The grid shares out the whole of δ; any unions then divide each point's share."""
    estimate, left = _estimator(sample, "(kl + log(1/delta))/n"), sample.share / sample.inputs["delta"]
    tried = grid.search(lambda temperature, delta: estimate(temperature, delta * left))
    best, _ = min(tried, key=lambda pair: pair[1])
    factor = sample.inputs["delta"] / best.delta
    chosen = {"grid_lambda": best.temperature, "grid_factor": factor}
    row = sample.certify(
        "pac_bayes_catoni", "grid", chosen, temperature="grid_lambda", delta=f"{sample.delta}/grid_factor"
    )
    size = "an endless grid" if grid.following else f"{len(tried):,}"
    cut_short = f" (only its first {MAX_POINTS:,} were tried)" * (
        bool(grid.following) and len(tried) == MAX_POINTS
    )
    rule = f"point {best.position:,} of {size}{cut_short}, with {grid.allocation}"
    row = _with_cost(
        sample,
        replace(row, name="pac_bayes_catoni_grid"),
        best.temperature,
        rule,
        f"log({write_exact(factor)})",
    )
    return row, tuple(
        GridPoint(
            short(point.temperature), short(point.delta * left), short(sample.loss[0] + sample.width * value)
        )
        for point, value in tried
    )


def geometric(sample: RunSample, ratio: Fraction) -> Certificate:
    row = sample.certify("pac_bayes_catoni_geometric", "geometric", {"ratio": ratio})
    if row.vacuous:
        return row
    a = f"({write_exact(ratio)})"

    def total_nats(kl: str, delta: str, temperature: str) -> str:
        return f"{a}*({kl} + log(1/({delta})) + 2*log(log({a}^2*n*{temperature})/log({a})))"

    estimate = _estimator(sample, f"{total_nats('kl', 'delta', 'temperature')}/n")
    best = least_between(lambda at: estimate(at, sample.share), 1 / int(sample.inputs["n"]), 1e4)
    nats = f"{total_nats(sample.kl, sample.delta, write_exact(best))} - n*{sample.complexity}"
    rule = f"the best λ > 1/n, paid for by a geometric grid of ratio {write_decimal(short(ratio))}"
    return _with_cost(sample, row, best, rule, nats)


def free_optimum(sample: RunSample) -> Reference:
    least = catoni_infimum(*sample.upper(sample.risk, sample.complexity), digits=sample.places + SHOWN)
    value = short(sample.loss[0] + sample.width * Fraction(least.value.high), sample.places + 2 * SHOWN, "up")
    return Reference(places_up(value, sample.places), tidy(least.temperature.value, SHOWN), least.where)


def _estimator(sample: RunSample, complexity: str) -> Estimate:
    """B_λ, roughly, with a complexity in terms of kl (in nats), n, delta and temperature."""
    program = Program(parse_formula(f"catoni_bound(risk, {complexity}, temperature)"))
    risk, kl = sample.upper(sample.risk, sample.kl)
    known = {"risk": risk, "kl": kl, "n": sample.inputs["n"]}

    def estimate(temperature: Fraction, delta: Fraction) -> Fraction:
        value = program.run({**known, "temperature": temperature, "delta": delta}, 256)
        return Fraction(short(Fraction(bounds(value)[1]), 60))

    return estimate


def _with_cost(
    sample: RunSample, row: Certificate, temperature: Fraction, rule: str, nats: str
) -> Certificate:
    free = fixed(sample, temperature)
    increase = Context(sample.places + 2 * SHOWN).subtract(row.value, free.value)
    return replace(
        row, temperature=free.temperature, selection=Selection(rule, tidy(sample.value(nats, 4)), increase)
    )
