"""`pacverify prove`: decide a claim, or a file of claims."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from pacverify.commands.coq_options import coq_options
from pacverify.commands.options import FormulaCommand, format_option, verbose_option, workers_option
from pacverify.core.errors import InputError
from pacverify.render.output.terminal import progress, say

if TYPE_CHECKING:
    from pacverify.coq.running import CoqFolder, CoqResult
    from pacverify.symbolic.claims.findings import ClaimFinding
    from pacverify.symbolic.claims.statement import Statement

_FILE_NAME = re.compile(r"\.(toml|jsonl|ndjson|json)$", re.IGNORECASE)


@click.command("prove", cls=FormulaCommand)
@click.argument("claim", metavar="CLAIM|FILE")
@click.option(
    "--assume", multiple=True, metavar="RELATION", help="Such as 0 < r < 1 or c = g(r). Repeatable."
)
@click.option("--define", multiple=True, metavar="DEFINITION", help="Such as f(x) = x*log(x). Repeatable.")
@click.option(
    "--timeout", type=float, default=10, show_default=True, metavar="SECONDS", help="Time for each claim."
)
@coq_options
@workers_option()
@format_option("text", "json", "markdown", "latex")
@verbose_option("Show the steps for a file or a chain too.")
def command(
    claim: str,
    assume: tuple[str, ...],
    define: tuple[str, ...],
    timeout: float,
    coq: str | None,
    coq_timeout: float,
    workers: int | None,
    output_format: str,
    verbose: bool,
) -> int:
    """Prove or refute a claim about numbers, sums, integrals, optima or expectations.

    A claim is plain text or LaTeX, and may be a chain such as a = b <= c. It is proved only if it is defined
    and true wherever the assumptions hold. A FILE of claims is TOML or JSON Lines.

    \b
    Examples:
      pacverify prove "kl(q, p) >= 2*(q - p)^2" --assume "0 <= q <= 1" --assume "0 < p < 1"
      pacverify prove 'limit(x*log(x), x, 0, "+") = 0'
      pacverify prove "Pr[X >= t] <= E[X]/t" --assume "X >= 0" --assume "t > 0"
      pacverify prove examples/lemmas.toml
      pacverify prove "log(1 + x) <= x" --assume "x > -1" --coq proofs
    """
    from pacverify.coq.running import CoqFolder
    from pacverify.core.findings import Report
    from pacverify.render import proofs
    from pacverify.symbolic.batch import decide_all
    from pacverify.symbolic.claims.files import read_claims
    from pacverify.symbolic.claims.reading import read_statement
    from pacverify.symbolic.claims.statement import Claim
    from pacverify.symbolic.prover import decide_claim

    is_file = bool(_FILE_NAME.search(claim)) or os.path.exists(claim)
    if is_file and (assume or define):
        raise InputError("--assume and --define go with one claim; a file holds its own")
    folder = None if coq is None else CoqFolder(coq, coq_timeout)
    if is_file:
        claims, notes = read_claims(claim)
        statements = [each.statement for each in claims]
        with progress("proving", len(claims)) as advance:
            findings = decide_all(claims, timeout, workers, advance)
    else:
        statements = [statement := read_statement(Claim(claim, assume, define))]
        findings, notes = [decide_claim(statement, "claim", timeout)], ()
    results = _in_coq(list(zip(statements, findings, strict=True)), folder, workers) if folder else []
    for place, result in enumerate(results):
        findings[place] = replace(
            findings[place], details={**findings[place].details, "coq": result.to_dict()}
        )
    report = Report(tuple(findings), notes)
    for note in notes if output_format != "json" else ():
        click.echo(f"note: {note}", err=True)
    if output_format == "text":
        proofs.show(findings, listed=is_file, verbose=verbose)
    elif output_format == "json":
        say(report.to_json())
    else:
        say(proofs.as_markdown(findings) if output_format == "markdown" else proofs.as_latex(findings))
    if results and output_format != "json":
        from pacverify.render.coq import show_claims

        titles, aside = [each.id * is_file for each in findings], output_format != "text"
        show_claims(titles, results, statements=verbose or not is_file, aside=aside)
    return report.exit_status


def _in_coq(
    claims: list[tuple[Statement | None, ClaimFinding]], folder: CoqFolder, workers: int | None
) -> list[CoqResult]:
    from pacverify.coq.claims import check_claims

    with progress("Coq", len(claims)) as advance:
        return check_claims(claims, folder, workers, advance)
