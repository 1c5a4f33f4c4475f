"""`pacverify bound`: the certificates side by side."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pacverify.commands.coq_options import coq_options
from pacverify.commands.options import Command
from pacverify.core.errors import InputError, shorten
from pacverify.core.escaping import one_line
from pacverify.render.output.terminal import progress, say

if TYPE_CHECKING:
    from pacverify.numeric.certificates.results import Certificates

_TABLE_FORMATS = {".csv": "csv", ".md": "markdown", ".tex": "latex"}
_UNITS = click.Choice(("nats", "bits", "nats-per-sample", "bits-per-sample"), case_sensitive=False)
_OPTIONS = (
    click.option("--risk", metavar="R", help="The posterior's empirical risk."),
    click.option("--kl", metavar="K", help="Its KL divergence from the prior."),
    click.option("--n", metavar="N", help="The number of observations."),
    click.option("--delta", metavar="D", help="The failure probability δ."),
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
    click.option(
        "--union",
        multiple=True,
        metavar="NAME=RULE",
        help="Pay for a choice made after seeing the data: NAME=COUNT, "
        "NAME=index:J, NAME=weight:W, certificates or runs. Repeatable.",
    ),
    click.option("--loss-range", metavar="A,B", help="The loss lies in [A, B].  [default: 0,1]"),
    click.option(
        "--variance", metavar="V", help="The sample variance of the loss, averaged over the posterior."
    ),
    click.option("--c1", metavar="X", help="With --variance: the first grid's ratio.  [default: 1.15]"),
    click.option("--c2", metavar="X", help="With --variance: the second grid's ratio.  [default: 1.15]"),
    click.option("--second", metavar="S", help="The mean of the squared loss."),
    click.option("--split", metavar="MU", help="For split-kl: a loss μ, fixed before the data."),
    click.option("--plus", metavar="P", help="The mean of max(0, loss − μ)."),
    click.option("--minus", metavar="M", help="The mean of max(0, μ − loss)."),
    click.option("--vote", is_flag=True, help="Bound the majority vote too; --risk is the Gibbs risk."),
    click.option("--tandem", metavar="T", help="How often two drawn voters both err."),
    click.option("--disagreement", metavar="X", help="How often two drawn voters differ."),
    click.option("--two-classes", is_flag=True, help="There are two classes, as --disagreement needs."),
    click.option("--n2", metavar="N", help="The fewest points that a pair was tested on.  [default: n]"),
    click.option(
        "--holdout", is_flag=True, help="In place of --kl: one predictor, fixed before its test set."
    ),
    click.option("--errors", metavar="K", help="In place of --risk and --kl: its errors on that test set."),
    click.option("--population", metavar="N", help="Transduction: the n points were drawn from these N."),
    click.option("--only", metavar="NAME,…", help="Show these certificates alone."),
)


def sample_options(function: Command) -> Command:
    """The options that `bound` and `plot` share; pass them on to `certify`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def _warn(note: str) -> None:
    click.echo(one_line(note), err=True)


def _question(options: dict[str, Any]) -> None:
    from pacverify.numeric.certificates.inputs import DOMAINS
    from pacverify.numeric.constants import other_reading

    for name in DOMAINS:
        if options[name] is not None and (doubt := other_reading(options[name], name)):
            _warn(doubt)
    for rule in options["union"]:
        if doubt := other_reading(rule.partition("=")[2], "union"):
            _warn(doubt)


def certify(class_file: str | None, **options: Any) -> Certificates:
    from pacverify.numeric.certificates.certification import certificates
    from pacverify.numeric.certificates.files import read_finite_class

    for name in ("n", "delta"):
        if options[name] is None:
            raise InputError(f"--{name} is missing")
    if (class_file is None) != (options["eta_n"] is None):
        raise InputError("--class and --eta-n go together")
    if class_file is not None:
        options["prior"], options["risks"] = read_finite_class(class_file, _warn)
    elif options["errors"] is None and (
        options["risk"] is None or (options["kl"] is None and not options["holdout"])
    ):
        raise InputError("give --risk and --kl, or --class and --eta-n; for a test set, --risk and --holdout")
    if (options["mc_samples"] is None) != (options["mc_delta"] is None):
        raise InputError("--mc-samples and --mc-delta go together")
    _question(options)
    return certificates(**options)


def _tabulate(
    path: str, output: str | None, output_format: str | None, class_file: str | None, **options: Any
) -> None:
    from pacverify.numeric.certificates.files import read_runs
    from pacverify.numeric.certificates.runs import certify_runs
    from pacverify.render.output.saving import replace_file
    from pacverify.render.runs import notes_on, write_runs

    if class_file is not None:
        raise InputError("--class does not go with --runs")
    if output is not None:
        output_format = output_format or _TABLE_FORMATS.get(Path(output).suffix.lower())
        if output_format is None:
            raise InputError(f"{shorten(output)}: the name must end in .csv, .md or .tex, or give --format")
        if Path(output).exists() and Path(path).exists() and Path(output).samefile(path):
            raise InputError(f"{shorten(output)} is the file of runs; write the table to another")
    _question(options)
    runs = read_runs(path, _warn)
    with progress("runs", len(runs)) as advance:
        table = certify_runs(runs, options, advance)
    text = write_runs(table, output_format or "text")
    if output is None:
        click.echo(text, nl=False)
    else:
        replace_file(output, text.encode())
        say(f"wrote {one_line(output)}")
    for note in notes_on(table):
        _warn(note)


def _in_coq(result: Certificates, folder: str, seconds: float, output_format: str | None) -> None:
    from pacverify.coq.certificates import check_certificates
    from pacverify.coq.running import CoqFolder
    from pacverify.render.certificates import show_certificates
    from pacverify.render.coq import show_coq, with_coq

    checked = check_certificates(result, CoqFolder(folder, seconds))
    if output_format == "json":
        say(json.dumps(with_coq(result.to_dict(), checked), indent=1))
    else:
        show_certificates(result)
        show_coq(checked)


@click.command("bound")
@sample_options
@click.option(
    "--runs", metavar="FILE", help="A table with a row for each run, and columns named as these options."
)
@click.option(
    "-o", "--output", metavar="FILE", help="With --runs: write the table to a .csv, .md or .tex file."
)
@coq_options
@click.option("--places", type=int, default=6, show_default=True, metavar="N", help="Decimal places.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(("text", "json", *_TABLE_FORMATS.values()), case_sensitive=False),
    help="Output format; the last three need --runs.  [default: text]",
)
def command(
    runs: str | None,
    output: str | None,
    output_format: str | None,
    coq: str | None,
    coq_timeout: float,
    **options: Any,
) -> int:
    """Show the certificates side by side, rounded up.

    A number may be a constant formula, such as 1/300.

    \b
    Examples:
      pacverify bound --risk 0.18 --kl 0.4 --n 100 --delta 0.05 --grid 0.25,0.5,1,2
      pacverify bound --risk 0.03 --kl 5144 --n 55000 --delta 0.025 --mc-samples 150000 --mc-delta 0.01
      pacverify bound --risk 0.16 --tandem 0.04 --kl 1 --n 900 --delta 0.05 --union priors=10
      pacverify bound --class examples/finite-class.csv --eta-n 5 --n 100 --delta 0.05
      pacverify bound --runs examples/runs.csv --delta 0.05 --union runs -o certificates.tex
    """
    from pacverify.render.certificates import show_certificates

    if runs is not None and coq is not None:
        raise InputError("--coq does not go with --runs")
    if runs is not None:
        _tabulate(runs, output, output_format, **options)
    elif output is not None or output_format in _TABLE_FORMATS.values():
        raise InputError("a table is written from a file of runs: give --runs FILE")
    elif coq is not None:
        _in_coq(certify(**options), coq, coq_timeout, output_format)
    elif output_format == "json":
        say(json.dumps(certify(**options).to_dict(), indent=1))
    else:
        show_certificates(certify(**options))
    return 0
