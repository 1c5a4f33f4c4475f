"""`pacverify verify`: check the built-in theorems and worked examples."""

from __future__ import annotations

import json

import click

from pacverify.commands.coq_options import coq_options
from pacverify.commands.options import format_option, verbose_option
from pacverify.render.output.terminal import say


@click.command("verify")
@click.argument("theorem", required=False)
@coq_options
@verbose_option("Show every step, cross-check and printed number.")
@format_option("text", "json", "latex")
def command(
    theorem: str | None, coq: str | None, coq_timeout: float, verbose: bool, output_format: str
) -> int:
    """Prove the built-in theorems, and recompute the worked examples.

    They are those of two texts, "Choosing the PAC-Bayes Temperature" and "PAC-Bayes and Exponential
    Weighting". The texts' misprints are listed, and do not change the exit status.

    THEOREM proves one of them alone and shows its steps: minimiser, limits, boundary, growth, normaliser,
    closeness, gibbs, prior-limit, pinsker, ordering, link, pac-bayes, catoni or pac-bayes-kl.

    \b
    Examples:
      pacverify verify
      pacverify verify --verbose
      pacverify verify catoni --format latex
      pacverify verify --coq proofs
    """
    from pacverify.coq.running import CoqFolder
    from pacverify.coq.theorems import check_theorems
    from pacverify.proofs.verification import verify
    from pacverify.render.coq import show_coq, with_coq
    from pacverify.render.verification import as_latex, show_verification

    report = verify(theorem)
    results = [] if coq is None else check_theorems(CoqFolder(coq, coq_timeout), theorem)
    if output_format == "json":
        say(json.dumps(with_coq(report.to_dict(), results), indent=1))
        return report.exit_status
    if output_format == "latex":
        say(as_latex(report))
    else:
        show_verification(report, verbose or bool(theorem))
    show_coq(results, statements=verbose or bool(theorem), aside=output_format == "latex")
    return report.exit_status
