"""Options that several commands share, so that they agree in name and meaning."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from pacverify.core.errors import InputError, shorten
from pacverify.core.limits import MAX_DIGITS
from pacverify.formulas.names import canonical

Command = TypeVar("Command", bound=Callable[..., Any])


class FormulaCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Let a formula start with a minus sign. Left to itself, click reads -log(x) as -l -o "g(x)"."""
        options = [option for option in self.params if isinstance(option, click.Option)]
        takes_value = {flag: not option.is_flag for option in options for flag in option.opts}
        marked = [
            f" {word}"
            if re.match("-[^-]", word) and word not in takes_value and not takes_value.get(before)
            else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, marked)


def format_option(*formats: str) -> Callable[[Command], Command]:
    """--format, passed as `output_format`; the first one is the default."""
    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format", "output_format", type=choice, default=formats[0], show_default=True, help="Output format."
    )


def digits_option(default: int) -> Callable[[Command], Command]:
    kind = click.IntRange(1, MAX_DIGITS)
    return click.option(
        "--digits", type=kind, default=default, show_default=True, metavar="N", help="Significant digits."
    )


def round_option() -> Callable[[Command], Command]:
    """--round, passed as `rounding`."""
    choice = click.Choice(("nearest", "up", "down"), case_sensitive=False)
    return click.option(
        "--round",
        "rounding",
        type=choice,
        default="nearest",
        show_default=True,
        help="Up is toward +∞, down toward −∞.",
    )


def set_option(meaning: str) -> Callable[[Command], Command]:
    """--set NAME=VALUE, passed as `settings`; read it with `assignments`."""
    return click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help=meaning)


def verbose_option(meaning: str) -> Callable[[Command], Command]:
    return click.option("-v", "--verbose", is_flag=True, help=meaning)


def workers_option() -> Callable[[Command], Command]:
    return click.option(
        "--workers", type=click.IntRange(1, 1024), metavar="N", help="Processes to use.  [default: all cores]"
    )


def assignments(option: str, pairs: Iterable[str]) -> dict[str, str]:
    """The NAME=VALUE pairs of a repeated option.

    >>> assignments("--set", ["n=100", "δ = 0.05"])
    {'n': '100', 'delta': '0.05'}
    """
    values: dict[str, str] = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise InputError(f"{option} {shorten(pair)}: write it as NAME=VALUE")
        if canonical(name) in values:
            raise InputError(f"{option} gives {name} twice")
        values[canonical(name)] = value
    return values
