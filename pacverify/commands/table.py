"""`pacverify table`: make a certified reference table, or check one."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from typing import Any

import click
from click.core import ParameterSource

from pacverify.commands.options import (
    FormulaCommand,
    assignments,
    round_option,
    set_option,
    verbose_option,
    workers_option,
)
from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import for_terminal
from pacverify.render.output.terminal import say, staged_progress

_TABLE_FORMATS = ("csv", "jsonl", "markdown", "latex", "float64")
_REPORT_FORMATS = ("text", "json")
_FOR_MAKING = ("grids", "points", "rounding", "output")
_FOR_CHECKING = ("columns", "side", "ulps", "verbose")


@click.command("table", cls=FormulaCommand)
@click.argument("formulas", nargs=-1, metavar="[NAME=]FORMULA...")
@click.option(
    "--grid",
    "grids",
    multiple=True,
    metavar="NAME=POINTS",
    help="START:STOP:STEP, log:START:STOP:COUNT or A,B,C. Repeatable; the last one runs fastest.",
)
@click.option("--points", metavar="FILE", help="Read points from a file with a column for each variable.")
@set_option("Give a variable an exact value, such as 0.05 or 1/300. Repeatable.")
@click.option(
    "--digits",
    metavar="N",
    help="Significant digits (50 by default). With --check, what an ulp is: N, float64 or printed.",
)
@round_option()
@click.option(
    "--format",
    "output_format",
    type=click.Choice(_TABLE_FORMATS + _REPORT_FORMATS, case_sensitive=False),
    metavar="FORMAT",
    help="csv, jsonl, markdown, latex or float64 (test vectors); by default, as the output's name suggests. "
    "With --check: text or json.",
)
@click.option("-o", "--output", metavar="FILE", help="Write to a file. An interrupted run then resumes.")
@click.option("--check", metavar="FILE", help="Certify a table again, or measure anyone's against FORMULA.")
@click.option(
    "--column", "columns", multiple=True, metavar="NAME=HEADING", help="With --check: where NAME is."
)
@click.option(
    "--side",
    type=click.Choice(("upper", "lower"), case_sensitive=False),
    help="With --check: the kind of bound, if the formula does not tell.",
)
@click.option("--ulps", metavar="N", help="With --check: let an error of at most N ulp pass, on either side.")
@verbose_option("With --check: list up to 1,000 findings of each verdict.")
@workers_option()
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask scheduler.")
def command(formulas: tuple[str, ...], **options: Any) -> int:
    """Make a table in which every digit is certified, or check a table.

    \b
    Examples:
      pacverify table "kl_inverse(r, c)" --grid r=0:1:0.1 --grid c=log:1e-6:1:7 --round up -o kl.csv
      pacverify table "upper=kl_inverse(r, 0.1)" "lower=kl_inverse_lower(r, 0.1)" --grid r=0.1,0.5
      pacverify table --check kl.csv
      pacverify table --check theirs.csv "kl_inverse(risk, c)" --column value=bound
    """
    _check_usage(formulas, options)
    from pacverify.reference.workers import dask_executor

    with ExitStack() as stack:
        running = {"workers": options["workers"]}
        if options["scheduler"]:
            executor, threads = stack.enter_context(dask_executor(options["scheduler"]))
            running = {"executor": executor, "workers": options["workers"] or threads}
        return (_check if options["check"] else _make)(formulas, options, running)


def _check_usage(formulas: tuple[str, ...], options: dict[str, Any]) -> None:
    context, checking = click.get_current_context(), bool(options["check"])
    for parameter in context.command.params:
        given = context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
        if given and parameter.name in (_FOR_MAKING if checking else _FOR_CHECKING):
            context.fail(f"{parameter.opts[-1]} {'does not go' if checking else 'goes'} with --check")
    formats = _REPORT_FORMATS if checking else _TABLE_FORMATS
    if options["output_format"] not in (None, *formats):
        context.fail(f"--format for {'--check' if checking else 'a table'} is one of {', '.join(formats)}")
    if not formulas and not checking:
        context.fail("give a formula, or --check FILE")


def _digits(text: str | None, *words: str) -> Any:
    if text is None or text.lower() in words:
        return text and text.lower()
    if text.isdecimal() and len(text) < 30:
        return int(text)
    raise InputError(f"--digits must be {' or '.join(('a whole number', *words))}, but is {shorten(text)}")


def _make(formulas: tuple[str, ...], options: dict[str, Any], running: dict[str, Any]) -> int:
    from pacverify.reference.make.table import reference_table
    from pacverify.render.tables import remarks

    output = sys.stdout if options["output"] in (None, "-") else options["output"]
    on_screen = output is sys.stdout and sys.stdout.isatty()  # there, the rows are the progress
    try:
        with staged_progress() as show:
            table = reference_table(
                formulas,
                assignments("--grid", options["grids"]),
                values=assignments("--set", options["settings"]),
                points=options["points"],
                digits=_digits(options["digits"]),
                rounding=options["rounding"],
                format=options["output_format"],
                output=output,
                progress=None if on_screen else show,
                **running,
            )
    except BaseException as error:
        for note in getattr(error, "__notes__", ()):  # what is kept for the next run
            click.echo(for_terminal(note), err=True)
        raise
    for line in remarks(table, options["rounding"]):
        click.echo(line, err=True)
    return 3 if table.unsettled else 0


def _check(formulas: tuple[str, ...], options: dict[str, Any], running: dict[str, Any]) -> int:
    from pacverify.reference.check.table import check_table
    from pacverify.render.tables import show_check

    with staged_progress() as show:
        report = check_table(
            options["check"],
            formulas or None,
            values=assignments("--set", options["settings"]),
            columns=assignments("--column", options["columns"]),
            side=options["side"],
            digits=_digits(options["digits"], "float64", "printed"),
            ulps=options["ulps"],
            progress=show,
            **running,
        )
    if options["output_format"] == "json":
        say(report.to_json())
    else:
        show_check(report, options["verbose"])
    return report.exit_status
