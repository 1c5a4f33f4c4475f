"""Certificates as text."""

from __future__ import annotations

from pacverify.core.errors import shorten
from pacverify.numeric.certificates.results import Certificate, Certificates, write_decimal, write_upper
from pacverify.render.terminal import aligned, say

_WEIGHTS_SHOWN = 8
_REMARKS = {"pac_bayes_lambda": "any λ in (0, 2) is free", "pac_bayes_catoni": "λ fixed in advance"}


def show_certificates(result: Certificates) -> None:
    for line in _setting(result):
        say(line, wrap=2)
    say()
    for line in aligned([("certificate", "risk ≤", "event", "λ", ""), *map(_row, result)]):
        say(line)
    say()
    for row in result:
        if row.selection:
            nats, increase = write_decimal(row.selection.nats), f"{row.selection.increase:f}"
            cost = f"Choosing it cost {nats} nats, which adds {increase} to the bound."
            say(f"{row.name}: {row.selection.rule}. {cost}", wrap=2)
    reference = result.reference
    place = f"at λ* = {write_decimal(reference.temperature)}"
    if "not attained" in reference.where:
        place = f"({reference.where})"
    say(
        f"Not a certificate: with λ optimised freely, Catoni's formula gives {reference.value:f} {place}. "
        "The theorem does not cover a λ chosen from the data.",
        wrap=2,
    )
    for note in result.notes:
        say(note, wrap=2)


def _setting(result: Certificates) -> list[str]:
    inputs = {name: shorten(value, 30) for name, value in result.inputs.items()}
    risk, kl = write_upper(result.risk, 8), write_upper(result.kl, 8)
    lines, failure = [], f"δ = {inputs['delta']}"
    if result.weights:
        shown = [write_decimal(weight) for weight in result.weights[:_WEIGHTS_SHOWN]]
        weights = ", ".join(shown + ["…"] * (len(result.weights) > _WEIGHTS_SHOWN))
        lines.append(f"Gibbs posterior over {len(result.weights):,} predictors: weights {weights}")
    if "mc_delta" in inputs:
        failure += f", δ′ = {inputs['mc_delta']}"
        lines.append(
            f"Monte Carlo correction for {inputs['mc_samples']} draws: risk {inputs['risk']} becomes {risk}"
        )
    return [
        *lines,
        f"Empirical risk {risk}, KL {kl} nats, n = {inputs['n']}, {failure}",
        f"Each bound is rounded up and holds with probability at least {write_decimal(result.confidence)}",
    ]


def _row(row: Certificate) -> tuple[str, ...]:
    remark = (
        "vacuous" if row.vacuous else _REMARKS.get(row.name, "λ chosen and paid for" * bool(row.selection))
    )
    temperature = "" if row.temperature is None else write_decimal(row.temperature)
    return row.name, f"{row.value:f}", row.event, temperature, remark
