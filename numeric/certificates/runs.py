"""The certificates of several runs, with one formula for each column."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pacverify.core.errors import InputError, shorten
from pacverify.numeric.certificates.certification import certificates
from pacverify.numeric.certificates.files import Run
from pacverify.numeric.certificates.results import Certificates
from pacverify.numeric.certificates.sample import written_in
from pacverify.numeric.certificates.unions import pairs_of

RUNS = "runs"  # the choice among the rows, which counts itself
# Unless they are asked for, a table leaves these out: the first three are never below pac_bayes_kl.
_SELDOM_WANTED = ("pac_bayes_quadratic", "pac_bayes_lambda", "pac_bayes_sqrt", "pac_bayes_catoni_geometric")


@dataclass(frozen=True)
class CertifiedRuns:
    """`inputs` has what the formulas need of each run, which includes any choice that differs among runs."""

    runs: Sequence[Run]
    results: Sequence[Certificates]
    formulas: Mapping[str, str]
    inputs: Sequence[Mapping[str, str]]


def certify_runs(
    runs: Sequence[Run], options: Mapping[str, Any], advance: Callable[[int], None] = lambda _: None
) -> CertifiedRuns:
    """`options` are keywords of `certificates`, for all the runs."""
    for name in runs[0].inputs:
        if options.get(name) is not None:
            raise InputError(f"{name} is given both as an option and as a column; leave one out")
    unions = pairs_of(options.get("union"))
    if RUNS in unions and unions[RUNS] is None:
        unions[RUNS] = len(runs)
    only = options.get("only")
    if only is None:
        first = _certified(runs[0], options, unions, None)
        only = [
            name for name in (*(row.name for row in first), *first.left_out) if name not in _SELDOM_WANTED
        ]
    results = []
    for run in runs:
        results.append(_certified(run, options, unions, only))
        advance(len(results))
    return _tabulated(runs, results)


def _certified(run: Run, options: Mapping[str, Any], unions: Mapping[str, Any], only: Any) -> Certificates:
    def from_labels(rule: Any) -> Any:
        kind, _, column = str(rule).rpartition(":")
        return f"{kind}:{run.labels[column.strip()]}" if column.strip() in run.labels else rule

    own = {name: from_labels(rule) for name, rule in unions.items()}
    try:
        return certificates(**{**options, **run.inputs, "union": own, "only": only})
    except InputError as error:
        raise InputError(f"{run.place}: {error}") from None


def _tabulated(runs: Sequence[Run], results: Sequence[Certificates]) -> CertifiedRuns:
    templates = {row.name: row.template for result in results for row in result}
    chosen = [{name: value for row in result for name, value in row.choices.items()} for result in results]
    seen = {
        name: {each[name] for each in chosen if name in each}
        for name in {key for each in chosen for key in each}
    }
    constant = {name: Fraction(*values) for name, values in seen.items() if len(values) == 1}
    formulas = {name: written_in(template, constant) for name, template in templates.items()}
    used = set(re.findall(r"\w+", " ".join(formulas.values())))
    inputs = [
        {name: value for name, value in {**result.inputs, **own}.items() if name in used}
        for result, own in zip(results, chosen, strict=True)
    ]
    for label in runs[0].labels.keys() & {
        *used,
        *formulas,
        "formula",
        "reported",
        "exact",
        "side",
        "certificate",
    }:
        raise InputError(
            f"the table would have two columns headed {shorten(label)}; rename the one in the file"
        )
    return CertifiedRuns(runs, results, formulas, inputs)
