"""Certificates as text."""

from __future__ import annotations

from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line
from pacverify.numeric.certificates.results import Certificate, Certificates, write_decimal, write_upper
from pacverify.render.output.terminal import aligned, say

_WEIGHTS_SHOWN = 8
_REMARKS = {
    "pac_bayes_lambda": "any λ in (0, 2) is free",
    "pac_bayes_catoni": "λ fixed in advance",
    "majority_vote_cantelli": "any μ below ½ is free",
}
_SHOWN_APART = ("risk", "kl", "n", "delta", "mc_samples", "mc_delta")


def show_certificates(result: Certificates) -> None:
    for line in _setting(result):
        say(line, wrap=2)
    if len(result.shares) > 1:
        say()
        for line in aligned(_ledger(result)):
            say(line)
    own = [row for row in result if not row.of_the_vote]
    for heading, rows in (("risk ≤", own), ("vote's risk ≤", [row for row in result if row.of_the_vote])):
        if rows:
            chosen = "λ" * any(row.temperature for row in rows) + "μ" * any(
                row.mu is not None for row in rows
            )
            say()
            for line in aligned([("certificate", heading, "event", chosen, ""), *map(_row, rows)]):
                say(line)
    say()
    for row in result:
        if row.selection:
            nats, increase = write_decimal(row.selection.nats), f"{row.selection.increase:f}"
            cost = f"Choosing it cost {nats} nats, which adds {increase} to the bound."
            say(f"{row.name}: {row.selection.rule}. {cost}", wrap=2)
    if (reference := result.reference) and any("catoni" in row.name for row in result):
        place = f"at λ* = {write_decimal(reference.temperature)}"
        if "not attained" in reference.where:
            place = f"({reference.where})"
        say(
            f"Not a certificate: with λ optimised freely, Catoni's formula gives {reference.value:f} "
            f"{place}. The theorem does not cover a λ chosen from the data.",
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
    others = "".join(f", {name} {value}" for name, value in inputs.items() if name not in _SHOWN_APART)
    if result.loss_range:
        others += ", loss in [{}, {}]".format(*map(write_decimal, result.loss_range))
    return [
        *lines,
        f"Empirical risk {risk}{f', KL {kl} nats' * ('kl' in inputs)}{others}, n = {inputs['n']}, {failure}",
        f"Each bound is rounded up and holds with probability at least {result.at_least}",
    ]


def _ledger(result: Certificates) -> list[tuple[str, ...]]:
    rows = [("failure probability", "", "each", "in all")]
    for share in result.shares:
        if share.rule:
            rows.append(
                (f"choice of {shorten(one_line(share.name))}", share.rule, write_decimal(share.each), "")
            )
        else:
            rows.append((share.name, "", "", write_decimal(share.total)))
    return [*rows, ("total", "", "", write_decimal(result.failure))]


def _row(row: Certificate) -> tuple[str, ...]:
    remark = (
        "vacuous" if row.vacuous else _REMARKS.get(row.name, "λ chosen and paid for" * bool(row.selection))
    )
    chosen = row.mu if row.temperature is None else row.temperature
    return row.name, f"{row.value:f}", row.event, "" if chosen is None else write_decimal(chosen), remark
