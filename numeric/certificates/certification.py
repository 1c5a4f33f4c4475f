"""Certificates that may honestly be published, side by side.

Each is a formula over exact inputs, evaluated with Arb and rounded up.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction

from pacverify.bounds import CATALOGUE
from pacverify.core.errors import FormulaError, InputError, shorten, suggestion
from pacverify.core.printed import write_exact
from pacverify.numeric.certificates import temperatures
from pacverify.numeric.certificates.applicable import Offer, RunSetting
from pacverify.numeric.certificates.inputs import DOMAINS, UNIT_RANGE, read_in, read_inputs, read_range
from pacverify.numeric.certificates.results import (
    CHECK,
    MAX_PLACES,
    SHOWN,
    Certificate,
    Certificates,
    GridPoint,
    places_up,
    short,
    tidy,
    write_decimal,
)
from pacverify.numeric.certificates.sample import KL_UNITS, SPARE, RunSample
from pacverify.numeric.certificates.temperature_grids import read_grid
from pacverify.numeric.certificates.unions import CERTIFICATES, Unions, ledger, pairs_of, read_choices
from pacverify.numeric.certified.enclosure import Real
from pacverify.numeric.functions.gibbs import gibbs_posterior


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
    union: Unions | None = None,
    only: str | Iterable[str] | None = None,
    loss_range: str | Iterable[Real] | None = None,
    variance: Real = None,
    c1: Real = None,
    c2: Real = None,
    second: Real = None,
    plus: Real = None,
    minus: Real = None,
    split: Real = None,
    vote: bool = False,
    two_classes: bool = False,
    tandem: Real = None,
    disagreement: Real = None,
    n2: Real = None,
    holdout: bool = False,
    errors: Real = None,
    population: Real = None,
) -> Certificates:
    """Upper bounds on a posterior's risk, rounded up to `places` decimal places.

    Give the posterior's `risk` and `kl`, or a finite class (`prior`, `risks`, `eta_n`), whose Gibbs
    posterior is then certified. If `risk` is a mean over `mc_samples` draws from the posterior, it is
    corrected, and `mc_delta` is added to the failure probability. `temperature`, `grid`, `grid_deltas` and
    `ratio` must be fixed before the data are seen. `union` pays for each choice that was made afterwards.
    The other keywords are the options of `pacverify bound`, and add the bounds that use them. A float stands
    for its exact binary value.

    >>> result = certificates("0.18", "0.4", 100, "0.05", grid="0.25, 0.5, 1, 2", places=4)
    >>> print(result["pac_bayes_kl"].value, result["pac_bayes_catoni_grid"].temperature, result.confidence)
    0.3406 1 0.95
    >>> certificates("0.18", "0.4", 100, "0.05", union={"priors": 10}, only="pac_bayes_kl", places=4)
    <Certificates at confidence 0.95: pac_bayes_kl 0.3707>
    """
    if isinstance(places, bool) or not isinstance(places, int) or not 1 <= places <= MAX_PLACES:
        raise InputError(f"places must be a whole number from 1 to {MAX_PLACES:,}, but is {places!r}")
    if kl_unit not in KL_UNITS:
        raise InputError(f"kl_unit must be one of {', '.join(KL_UNITS)}, but is {shorten(repr(kl_unit))}")
    weights: tuple[Decimal, ...] = ()
    if any(part is not None for part in (prior, risks, eta_n)):
        if (
            any(part is not None for part in (risk, kl, mc_samples, mc_delta, loss_range))
            or kl_unit != "nats"
        ):
            raise InputError("a finite class gives its own risk and KL: leave out risk, kl and their options")
        risk, kl, weights = _gibbs(prior, risks, eta_n, places)
    if grid is None and grid_deltas is not None:
        raise InputError("grid_deltas needs a grid")

    loss = read_range(loss_range)
    measured = {"risk": risk, "errors": errors, "kl": kl, "variance": variance, "second": second}
    measured |= {"plus": plus, "minus": minus, "split": split, "tandem": tandem, "disagreement": disagreement}
    sizes = {"n": n, "n2": n2, "population": population, "delta": delta}
    inputs = read_inputs({**measured, **sizes, "mc_samples": mc_samples, "mc_delta": mc_delta}, loss)
    chosen = {"temperature": temperature, "ratio": ratio, "c1": c1, "c2": c2}
    fixed = {name: read_in(DOMAINS[name], value, name) for name, value in chosen.items() if value is not None}
    flags = {"vote": vote, "two_classes": two_classes, "holdout": holdout}
    flags |= {"grid": grid is not None, "loss_range": loss != UNIT_RANGE}
    setting = RunSetting(
        frozenset([*inputs, *fixed, *(name for name, raised in flags.items() if raised)]),
        fixed,
        None if grid is None else read_grid(grid, grid_deltas, inputs["delta"]),
    )
    offers = _chosen(setting.offers(), only)
    choices = read_choices(pairs_of(union), len({offer.event for offer in offers}))
    return _certified(RunSample(inputs, loss, kl_unit, places, choices), setting, offers, weights)


def _gibbs(
    prior: Iterable[Real] | None, risks: Iterable[Real] | None, eta_n: Real, places: int
) -> tuple[Decimal, Decimal, tuple[Decimal, ...]]:
    """The posterior's risk and KL, both from above: every theorem holds with a larger one in their place."""
    if prior is None or risks is None or eta_n is None:
        raise InputError("a finite class needs its priors and risks, and eta_n")
    digits, strength = places + SPARE, read_in(DOMAINS["kl"], eta_n, "eta_n")
    posterior = gibbs_posterior(prior, risks, strength, digits=digits)
    risk, kl = (places_up(part.high, digits) for part in (posterior.risk, posterior.kl))
    return risk, kl, tuple(tidy(weight.value, SHOWN) for weight in posterior.weights)


def _chosen(offers: list[Offer], only: str | Iterable[str] | None) -> list[Offer]:
    if only is None:
        return offers
    by_name = {offer.name: offer for offer in offers}
    names = [str(name).strip() for name in (only.split(",") if isinstance(only, str) else only)] or [""]
    for name in names:
        if name not in by_name:
            hint = "" if name in CATALOGUE else suggestion(name, by_name)
            raise InputError(
                f"only: these inputs give no {shorten(name)!r}{hint or '; they give ' + ', '.join(by_name)}"
            )
    return [by_name[name] for name in dict.fromkeys(names)]


def _certified(
    sample: RunSample, setting: RunSetting, offers: list[Offer], weights: tuple[Decimal, ...]
) -> Certificates:
    rows: list[Certificate] = []
    tried: tuple[GridPoint, ...] = ()
    left_out = {}
    for offer in offers:
        try:
            row = offer.make(sample)
        except FormulaError as error:  # a condition of this one bound fails, or it is past its limit
            left_out[offer.name] = f"{offer.name} is left out: {error.cause}."
            continue
        row, tried = (row, tried) if isinstance(row, Certificate) else row
        if row.value < (0 if row.of_the_vote else sample.inputs.get("risk", 0)):
            floor = "0" if row.of_the_vote else "the empirical risk"
            raise InputError(f"{row.name} comes out below {floor}, so no one sample has these inputs")
        rows.append(row)
    if not rows:
        raise InputError(f"no bound applies. {' '.join(left_out.values())}")

    inputs, own = sample.inputs, [choice for choice in sample.choices if choice.name != CERTIFICATES]
    shares = ledger("δ, for the sample", inputs["delta"], sample.choices)
    if "mc_delta" in inputs:
        shares += ledger("δ′, for the Monte Carlo draws", inputs["mc_delta"], own)
    together = len(own) < len(sample.choices) or len({row.event for row in rows}) == 1
    return Certificates(
        tuple(rows),
        short(1 - inputs["delta"] - inputs.get("mc_delta", 0), 40, "down"),
        {name: write_exact(value) for name, value in inputs.items()},
        tidy(sample.value(sample.unscaled(sample.risk), SPARE)),
        tidy(sample.value(sample.kl, SPARE)),
        tidy(sample.value(sample.complexity, SPARE)),
        temperatures.free_optimum(sample) if setting.has_catoni else None,
        tried,
        weights,
        (*left_out.values(), *_doubts(sample), *_notes(rows, sample, setting, together)),
        tuple(shares),
        together,
        tuple(short(end, 40) for end in sample.loss) * (sample.loss != UNIT_RANGE),
        tuple(left_out),
    )


def _doubts(sample: RunSample) -> Iterator[str]:
    """Identities that hold on one sample. Inputs from different samples, as out of bag, may miss them."""
    given = sample.inputs
    implied = {}
    if {"tandem", "disagreement"} <= given.keys():
        implied["tandem + disagreement/2"] = given["tandem"] + given["disagreement"] / 2
    if "plus" in given:
        implied["split + plus − minus"] = given["split"] + given["plus"] - given["minus"]
    for formula, value in implied.items():
        if abs(value - given["risk"]) > sample.width / 100:
            yield f"{CHECK}: on one sample the risk is {formula}, but that is {write_decimal(short(value))}."


def _notes(rows: list[Certificate], sample: RunSample, setting: RunSetting, together: bool) -> Iterator[str]:
    if (events := len({row.event for row in rows})) > 1 and not together:
        share = write_decimal(short(sample.inputs["delta"] / events, rounding="down"))
        yield (
            "Certificates on one event hold together, so the least of them may be quoted. The least across "
            f"all {events} events needs its own union bound, with δ/{events} ({share}) in place of δ: "
            "ask for a union over certificates, or choose the event before seeing the data."
        )
    elif len(rows) > 1:
        yield "These hold together, so the least bound on a risk may be quoted."
    yield f"Assumed: {'; '.join(_assumptions(rows, sample, setting))}."


def _assumptions(rows: list[Certificate], sample: RunSample, setting: RunSetting) -> list[str]:
    entries = (CATALOGUE[row.name.removesuffix("_grid")] for row in rows)
    stated = dict.fromkeys(text for entry in entries for text in entry.hypotheses)
    loss = "the loss lies in [{}, {}]".format(*(shorten(write_exact(Fraction(end))) for end in sample.loss))
    ranges = [text for text in stated if text.startswith(("the loss lies", "Z "))]
    texts = [
        loss if text in ranges else text for text in stated if not text.startswith(("λ is", "the ratio"))
    ]
    if any(row.name.startswith("pac_bayes_catoni") for row in rows):
        texts.append("any temperature, grid or ratio was fixed before the data were seen")
    if setting.has_catoni and "n2" not in setting.given and {"tandem", "disagreement"} & setting.given:
        texts.append("every pair of voters was tested on n points")
    if any(choice.name != CERTIFICATES for choice in sample.choices):
        texts.append(
            "the options of each choice, with their order or weights, were fixed before the data were seen"
        )
    return [text for text in dict.fromkeys(texts) if not (text == loss and "the loss is 0 or 1" in texts)]
