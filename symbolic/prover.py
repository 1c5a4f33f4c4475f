"""Prove or refute a claim."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from pacverify.core.errors import InputError, shorten
from pacverify.core.findings import Finding, Step, Verdict
from pacverify.formulas.tree import Chain
from pacverify.formulas.typeset import to_latex
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.lemmas import joined, with_lemmas
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.processes.pool import decide_link
from pacverify.symbolic.proof.decision import Decision, proved
from pacverify.symbolic.proof.rules import TheoremRule
from pacverify.symbolic.proof.tree import Proof

MAX_SECONDS = 86_400
_LEAST_SECONDS = 1e-3


def prove(
    claim: Any,
    *,
    assume: Iterable[Any] | Any = (),
    define: Iterable[Any] | Any = (),
    id: str = "claim",
    timeout: float = 10,
) -> ClaimFinding:
    """Decide whether a claim is defined and true wherever the assumptions hold.

    The claim, each assumption and each definition is plain text, LaTeX or a SymPy relation. SymPy has
    already evaluated what it holds: its x/x is 1. After `timeout` seconds the verdict is `undecided`.
    Raises ValueError for a malformed claim, a circular definition or contradictory assumptions.

    >>> prove("log(1 + x) <= x", assume=["x > -1"]).verdict.value
    'proved'
    >>> prove("x/x = 1").message
    'undefined at x = 0: division by zero'
    """
    assumptions, definitions = _listed(assume), _listed(define)
    if all(isinstance(part, str) for part in (claim, *assumptions, *definitions)):
        written = Claim(claim, assumptions, definitions)
    else:
        from pacverify.symbolic.claims.from_sympy import as_claim

        written = as_claim(claim, assumptions, definitions)
    return decide_claim(read_statement(written), id, timeout)


def _listed(parts: Any) -> tuple[Any, ...]:
    return tuple(parts) if isinstance(parts, Iterable) and not isinstance(parts, str) else (parts,)


def decide_citing(
    statement: Statement, lemmas: Mapping[str, Statement], id: str, timeout: float
) -> ClaimFinding:
    """With proved statements to cite, by their labels."""
    if labels := joined(statement, lemmas):
        proof = Proof(TheoremRule.TRANSITIVITY, statement.links[0], arguments={"labels": ", ".join(labels)})
        return _named(proved(proof), id, as_read(statement))
    return decide_claim(with_lemmas(statement, lemmas), id, timeout)


def decide_claim(statement: Statement, id: str, timeout: float) -> ClaimFinding:
    """The links of a chain share the budget, and each passes on what it did not use."""
    if not (isinstance(timeout, int | float) and 0 < timeout <= MAX_SECONDS):
        raise InputError(f"the timeout must be a number of seconds above 0 and at most {MAX_SECONDS:,}")
    links, remaining = [], float(timeout)
    for index, (left, relation, right) in enumerate(statement.claim.links()):
        finding, used = _in_every_reading(statement, index, remaining / (len(statement.links) - index))
        shown = (_read("claim", Chain((left, right), (relation,))),)
        links.append(_named(finding, f"{id}/{index + 1}", shown))
        remaining -= used
    return _named(links[0] if len(links) == 1 else _chain(links), id, as_read(statement))


def as_read(statement: Statement) -> tuple[Step, ...]:
    return _read("claim", statement.claim), *statement.reading


def _in_every_reading(statement: Statement, index: int, seconds: float) -> tuple[Finding, float]:
    """A verdict stands only if no other fair reading of the claim could overturn it."""
    finding, used = decide_link(statement, statement.links[index], max(seconds, _LEAST_SECONDS))
    if finding.verdict == Verdict.REFUTED and statement.unread:
        message = (
            f"it fails if {shorten(statement.unread[0], 90)} is taken literally, as an arbitrary quantity"
        )
        return Finding("", Verdict.UNDECIDED, f"{message}: define it, or assume what you mean of it"), used
    for other in statement.others if finding.verdict != Verdict.UNDECIDED else ():
        try:
            second, more = decide_link(other, other.links[index], max(seconds - used, _LEAST_SECONDS))
        except InputError:
            continue  # its assumptions contradict each other, so it was not meant
        used += more
        if second.verdict != finding.verdict or (other.unread and second.verdict == Verdict.REFUTED):
            difference, advice = other.doubt
            outcome = "undecided" if second.verdict == finding.verdict else second.verdict
            message = (
                f"it has two readings: {finding.verdict} as shown, but {outcome} if {difference}; {advice}"
            )
            return Finding("", Verdict.UNDECIDED, message), used
    return finding, used


def _read(role: str, chain: Chain) -> Step:
    return Step(role, unparse(chain), to_latex(chain))


def _named(finding: Finding, id: str, reading: tuple[Step, ...]) -> ClaimFinding:
    values = {
        field.name: getattr(finding, field.name) for field in fields(Decision) if hasattr(finding, field.name)
    }
    return replace(ClaimFinding(**values), id=str(id), reading=reading)


def _chain(links: list[ClaimFinding]) -> Finding:
    for verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
        for number, link in enumerate(links, 1):
            if link.verdict == verdict:
                message = f"link {number} of {len(links)}: {link.message}"
                return Finding("", verdict, message, witness=link.witness, links=tuple(links))
    message = f"all {len(links)} links are defined and true on the whole assumed domain"
    return Finding("", Verdict.PROVED, message, links=tuple(links))
