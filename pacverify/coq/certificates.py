"""From the theorem to the printed number, for `bound --coq`."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from pacverify.coq.running import CoqFile, CoqFolder, CoqResult
from pacverify.coq.statements import Translation
from pacverify.coq.syntax import NotExported, argument, code, comment, decimal
from pacverify.coq.theorems import TitledResult
from pacverify.core.errors import InputError
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Call, Expr, free_names, substitute
from pacverify.numeric.certificates.results import Certificate, Certificates

# These follow from the event of PAC-Bayes-kl.
_ON_THE_KL_EVENT = ("pac_bayes_kl", "pac_bayes_quadratic", "pac_bayes_lambda", "pac_bayes_sqrt")

_FILE = """\
{heading}

From Interval Require Import Tactic.
From Pacverify.library Require Import PacBayes.
Open Scope R_scope.

(* The event has a probability of at least 1 - delta, and knows nothing of the risk or the KL. *)
Theorem on_the_event (X : setting) n s Q : INR n = {n} -> {event} s ->
  posterior X Q -> empirical_risk X s Q <= {risk} -> divergence X Q <= {kl} -> risk X Q <= {value}.
Proof.
  intros N E Post Hr Hk.
  {number}.
Qed.

{statement}
Proof.
  intro N; eapply confidence_imp; [apply {theorem} | intros s E Q; exact (on_the_event X n s Q N E)].
  1: apply INR_lt; rewrite N; change (INR 0) with 0.
  all: {interval}.
Qed.
"""
_STATEMENT = """\
Theorem certificate (X : setting) n : INR n = {n} ->
  with_confidence X n {delta} (fun s => forall Q, posterior X Q ->
    empirical_risk X s Q <= {risk} -> divergence X Q <= {kl} -> risk X Q <= {value})."""


def check_certificates(certificates: Certificates, folder: CoqFolder) -> list[TitledResult]:
    """One result for each certificate, in order."""
    files: list[CoqFile | str] = []
    for each in certificates:
        try:
            files.append(certificate_file(each, certificates))
        except NotExported as error:
            files.append(f"not exported: {error}")
    checked = iter(folder.check([file for file in files if isinstance(file, CoqFile)]))
    return [
        TitledResult(
            each.name, f"{each.name}: {each.value:f}", CoqResult(f) if isinstance(f, str) else next(checked)
        )
        for each, f in zip(certificates, files, strict=True)
    ]


def _arguments(certificate: Certificate, certificates: Certificates) -> list[Expr]:
    """The risk, the KL, n and δ, and then any temperature."""
    try:
        inputs = {name: parse_formula(text) for name, text in certificates.inputs.items()}
        call = substitute(parse_formula(certificate.formula), inputs)
    except InputError:
        raise NotExported("its inputs are not formulas") from None
    if certificate.name not in (*_ON_THE_KL_EVENT, "pac_bayes_catoni") or certificate.selection:
        raise NotExported("the Coq library has no theorem for it")
    if not (isinstance(call, Call) and call.function == certificate.name) or free_names(call):
        raise NotExported("the Coq library's theorems are for a loss in [0, 1]")
    if "mc_samples" in inputs:
        raise NotExported("the Coq library has no theorem for a risk that is estimated from draws")
    return [Translation().plain(part) for part in call.arguments]


def certificate_file(certificate: Certificate, certificates: Certificates) -> CoqFile:
    risk, kl, n, delta, *temperature = _arguments(certificate, certificates)
    value = decimal(Fraction(certificate.value))
    parts = {"n": code(n), "risk": code(risk), "kl": code(kl), "delta": argument(delta), "value": code(value)}
    places = max(-int(Decimal(certificate.value).as_tuple().exponent), 0)
    # Interval would take a hypothesis that ends in a decimal for a bound on that decimal.
    interval = f"clear; interval with (i_prec {100 + 8 * places})"
    if certificate.name == "pac_bayes_catoni":
        theorem, event = "catoni", f"catoni_event X n {argument(delta)} {argument(temperature[0])}"
        lemma = "catoni_number X"
    else:
        # Any λ will do on this event. The best is where Catoni's formula touches kl.
        r, v = argument(risk), argument(value)
        best = f"(ln ({v} * (1 - {r}) / ({r} * (1 - {v}))))" if certificates.risk else 100 + 8 * places
        theorem, event, lemma = "pac_bayes_kl", f"kl_event X n {argument(delta)}", f"kl_number X {best}"
    number = f"apply ({lemma} E Post Hr Hk); rewrite ?N; unfold B; {interval}"
    if certificate.value >= 1:
        number = "generalize (risk_range X Post); lra"
    statement = _STATEMENT.format(**parts)
    heading = comment(f"{certificate.formula} <= {certificate.value:f}")
    text = _FILE.format(
        **parts,
        heading=heading,
        event=event,
        number=number,
        statement=statement,
        theorem=theorem,
        interval=interval,
    )
    return CoqFile(f"certificate_{certificate.name}", text, ("on_the_event", "certificate"), statement)
