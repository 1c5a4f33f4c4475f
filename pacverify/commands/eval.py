"""`pacverify eval`: one certified value."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from pacverify.commands.options import (
    FormulaCommand,
    assignments,
    digits_option,
    format_option,
    round_option,
    set_option,
)
from pacverify.core.errors import FormulaError, InputError, quoting, suggestion
from pacverify.render.output.terminal import say

if TYPE_CHECKING:
    from pacverify.numeric.certified.rounding import Rounding


@click.command("eval", cls=FormulaCommand)
@click.argument("formula")
@set_option("Give a variable a value, such as 0.05, 1/300 or log(2). Repeatable.")
@digits_option(50)
@round_option()
@format_option("text", "json")
def command(
    formula: str, settings: tuple[str, ...], digits: int, rounding: Rounding, output_format: str
) -> int:
    """Print a formula's value, with every digit certified.

    Where no precision settles the rounding, it prints an enclosure and exits with 3.

    \b
    Examples:
      pacverify eval "optimal_temperature(0.12, 0.049957)"
      pacverify eval "pac_bayes_kl(0.18, 0.4, n, 0.05)" --set n=100 --digits 6 --round up
    """
    from pacverify.core.findings import SCHEMA
    from pacverify.formulas.plain import parse_formula
    from pacverify.formulas.tree import Name, free_names, substitute, walk
    from pacverify.numeric.certified.enclosure import read_values, settle
    from pacverify.numeric.certified.program import Program
    from pacverify.numeric.constants import enclose_constant, other_reading
    from pacverify.render.values import plus_or_minus, unsafe_rounding, why_unsettled
    from pacverify.symbolic.resolving import read_formula

    texts = assignments("--set", settings)
    ends = {name: enclose_constant(text, name) for name, text in texts.items()}
    given = read_values({name: low for name, (low, _) in ends.items()})
    # An irrational value is written into the formula, so that it is known to any precision.
    inexact = {name: parse_formula(texts[name]) for name, (low, high) in ends.items() if low != high}
    values = {name: value for name, value in given.items() if name not in inexact}
    for doubt in filter(None, map(other_reading, texts.values(), texts)):
        click.echo(doubt, err=True)
    program, written = Program(substitute(read_formula(formula, values), inexact)), parse_formula(formula)
    names = free_names(written)
    for name in given.keys() - names:
        raise InputError(f"--set {name}: the formula has no such variable{suggestion(name, names)}")
    for node in walk(written):
        if isinstance(node, Name) and node.name in program.names and node.name not in values:
            hint = suggestion(node.name, ("pi", "oo")) or f"; give it one with --set {node.name}=VALUE"
            raise FormulaError(f"{node.name} has no value{hint}", node.span, formula)
    with quoting(formula):
        result = settle(program, values, digits, rounding)
    if output_format == "json":
        outer = {"low": str(result.low), "high": str(result.high)}
        say(json.dumps({"schema": SCHEMA, "value": str(result), **outer, "settled": result.settled}))
    else:
        say(str(result) if result.settled else plus_or_minus(result))
    if not result.settled:
        click.echo(why_unsettled(result, rounding), err=True)
    elif caution := unsafe_rounding(written, rounding):
        click.echo(caution, err=True)
    return 0 if result.settled else 3
