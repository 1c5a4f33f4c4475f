"""`pacverify plot`: the bounds against the temperature or an input."""

from __future__ import annotations

from typing import Any

import click

from pacverify.commands.bound import certify, sample_options
from pacverify.core.escaping import one_line
from pacverify.render.output.terminal import say


@click.command("plot")
@sample_options
@click.option("-o", "--output", metavar="FILE", required=True, help="Where to write: .png, .svg or .pdf.")
@click.option(
    "--against",
    type=click.Choice(("temperature", "n", "kl", "risk"), case_sensitive=False),
    default="temperature",
    show_default=True,
    help="What varies.",
)
def command(output: str, against: str, **options: Any) -> int:
    """Draw Catoni's bound against the temperature, or the certificates against n, the KL or the risk.

    It takes the inputs of `bound`, and needs the plot extra.

    \b
    Examples:
      pacverify plot --risk 0.18 --kl 0.4 --n 100 --delta 0.05 --grid 0.25,0.5,1,2 -o temperature.png
      pacverify plot --risk 0.18 --kl 0.4 --n 100 --delta 0.05 --against n -o sizes.png
    """
    from pacverify.render.plot import plot_certificates, plot_temperature

    result = certify(**options, places=15)
    if against == "temperature":
        plot_temperature(result, output)
    else:
        plot_certificates(result, against, output)
    say(f"wrote {one_line(output)}")
    return 0
