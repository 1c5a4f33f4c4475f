"""`pacverify bound`: the certificates side by side."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from pacverify.commands.options import Command, format_option
from pacverify.core.errors import InputError
from pacverify.render.terminal import say

if TYPE_CHECKING:
    from pacverify.numeric.certificates.results import Certificates

_UNITS = click.Choice(("nats", "bits", "nats-per-sample", "bits-per-sample"), case_sensitive=False)
_OPTIONS = (
    click.option("--risk", metavar="R", help="The posterior's empirical risk, from 0 to 1."),
    click.option("--kl", metavar="K", help="Its KL divergence from the prior."),
    click.option("--n", metavar="N", required=True, help="The number of observations."),
    click.option("--delta", metavar="D", required=True, help="The failure probability δ."),
    click.option("--kl-unit", type=_UNITS, default="nats", show_default=True, help="The unit of --kl."),
    click.option("--mc-samples", metavar="M", help="--risk is a mean over M draws from the posterior."),
    click.option("--mc-delta", metavar="D", help="The failure probability δ′ of that estimate; adds to δ."),
    click.option(
        "--class",
        "class_file",
        metavar="FILE",
        help="In place of --risk and --kl: a CSV with the columns prior and risk, one row a predictor.",
    ),
    click.option("--eta-n", metavar="X", help="ηn, for the Gibbs posterior of --class."),
    click.option("--temperature", metavar="L", help="Catoni's λ, fixed before the data."),
    click.option(
        "--grid",
        metavar="A,B,C",
        help="Temperatures fixed before the data. End with ,... for an endless progression.",
    ),
    click.option(
        "--grid-deltas",
        metavar="RULE",
        help="The δⱼ: uniform, harmonic (δ/(j(j+1))) or a list.  [default: uniform; harmonic if endless]",
    ),
    click.option(
        "--ratio", metavar="A", default="1.1", show_default=True, help="The geometric grid's ratio."
    ),
)


def sample_options(function: Command) -> Command:
    """The options that `bound` and `plot` share; pass them on to `certify`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def certify(class_file: str | None, **options: Any) -> Certificates:
    from pacverify.numeric.certificates.certification import certificates
    from pacverify.numeric.certificates.finite_class import read_finite_class

    if (class_file is None) != (options["eta_n"] is None):
        raise InputError("--class and --eta-n go together")
    if class_file is not None:
        options["prior"], options["risks"] = read_finite_class(class_file)
    elif options["risk"] is None or options["kl"] is None:
        raise InputError("give --risk and --kl, or --class and --eta-n")
    if (options["mc_samples"] is None) != (options["mc_delta"] is None):
        raise InputError("--mc-samples and --mc-delta go together")
    return certificates(**options)


@click.command("bound")
@sample_options
@click.option("--places", type=int, default=6, show_default=True, metavar="N", help="Decimal places.")
@format_option("text", "json")
def command(output_format: str, **options: Any) -> int:
    """Show the certificates side by side, rounded up.

    \b
    Examples:
      pacverify bound --risk 0.18 --kl 0.4 --n 100 --delta 0.05 --grid 0.25,0.5,1,2
      pacverify bound --risk 0.03 --kl 5144 --n 55000 --delta 0.025 --mc-samples 150000 --mc-delta 0.01
      pacverify bound --class examples/finite-class.csv --eta-n 5 --n 100 --delta 0.05
    """
    from pacverify.render.certificates import show_certificates

    result = certify(**options)
    if output_format == "json":
        say(json.dumps(result.to_dict(), indent=1))
    else:
        show_certificates(result)
    return 0
