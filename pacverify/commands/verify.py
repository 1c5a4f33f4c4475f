"""`pacverify verify`: check the built-in theorems and worked examples."""

from __future__ import annotations

import click

from pacverify.commands.options import format_option, verbose_option
from pacverify.render.terminal import say


@click.command("verify")
@click.argument("theorem", required=False)
@verbose_option("Show every step, cross-check and printed number.")
@format_option("text", "json", "latex")
def command(theorem: str | None, verbose: bool, output_format: str) -> int:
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
    """
    from pacverify.proofs.verification import verify
    from pacverify.render.verification import as_latex, show_verification

    report = verify(theorem)
    if output_format == "json":
        say(report.to_json())
    elif output_format == "latex":
        say(as_latex(report))
    else:
        show_verification(report, verbose or bool(theorem))
    return report.exit_status
