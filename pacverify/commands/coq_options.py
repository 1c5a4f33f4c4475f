"""The options that `prove`, `verify` and `bound` share for Coq."""

from __future__ import annotations

import click

from pacverify.commands.options import Command


def coq_options(function: Command) -> Command:
    function = click.option(
        "--coq-timeout",
        type=float,
        default=300,
        show_default=True,
        metavar="SECONDS",
        help="Time for each run of Coq.",
    )(function)
    return click.option(
        "--coq", metavar="FOLDER", help="Write Coq proofs there, and have Coq check them if it is installed."
    )(function)
