"""`pacverify prove`: decide a claim, or a file of claims."""

from __future__ import annotations

import os
import re

import click

from pacverify.commands.options import FormulaCommand, format_option, verbose_option, workers_option
from pacverify.core.errors import InputError
from pacverify.render.terminal import progress, say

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
@workers_option()
@format_option("text", "json", "markdown", "latex")
@verbose_option("Show the steps for a file or a chain too.")
def command(
    claim: str,
    assume: tuple[str, ...],
    define: tuple[str, ...],
    timeout: float,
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
    """
    from pacverify.core.findings import Report
    from pacverify.render import proofs
    from pacverify.symbolic.batch import decide_all
    from pacverify.symbolic.claims.files import read_claims
    from pacverify.symbolic.prover import prove

    is_file = bool(_FILE_NAME.search(claim)) or os.path.exists(claim)
    if is_file and (assume or define):
        raise InputError("--assume and --define go with one claim; a file holds its own")
    if is_file:
        claims, notes = read_claims(claim)
        with progress("proving", len(claims)) as advance:
            findings = decide_all(claims, timeout, workers, advance)
    else:
        findings, notes = [prove(claim, assume=assume, define=define, timeout=timeout)], ()
    report = Report(tuple(findings), notes)
    for note in notes if output_format != "json" else ():
        click.echo(f"note: {note}", err=True)
    if output_format == "text":
        proofs.show(findings, listed=is_file, verbose=verbose)
    elif output_format == "json":
        say(report.to_json())
    else:
        say(proofs.as_markdown(findings) if output_format == "markdown" else proofs.as_latex(findings))
    return report.exit_status
