"""The certificates of several runs as a table that `audit` reads back with no options.

CSV has one bound a row, with its formula. Markdown and LaTeX have one run a row, and the formulas in a
comment.
"""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction

from pacverify.core.escaping import for_latex, for_markdown, one_line
from pacverify.core.findings import SCHEMA
from pacverify.formulas.names import canonical
from pacverify.formulas.tree import Name
from pacverify.formulas.typeset import to_latex
from pacverify.numeric.certificates.inputs import MEASURED
from pacverify.numeric.certificates.results import CHECK, DeltaShare, short, write_decimal
from pacverify.numeric.certificates.runs import CertifiedRuns
from pacverify.render.output.terminal import aligned

_MARK = "pacverify spec"
_DIGITS = 6  # of a measured input in print, if it has more


def write_runs(table: CertifiedRuns, kind: str) -> str:
    writers = {"text": _text, "json": _json, "csv": _csv, "markdown": _markdown, "latex": _latex}
    return "\n".join(writers[kind](table)) + "\n"


def notes_on(table: CertifiedRuns) -> list[str]:
    notes = [
        f"{run.place}: {note}"
        for run, result in zip(table.runs, table.results, strict=True)
        for note in result.notes
        if note.startswith((CHECK, *result.left_out))
    ]
    if labels := table.runs[0].labels:
        notes.append(f"Kept as labels, and used in no bound: {', '.join(labels)}.")
    return [*notes, _confidence(table), max((result.notes[-1] for result in table.results), key=len)]


def _confidence(table: CertifiedRuns) -> str:
    least = max(table.results, key=lambda result: result.failure).at_least
    paid = [f"{share.name} ({share.rule})" for share in _unions(table)]
    subject = "Each row holds" if all(result.together for result in table.results) else "Each bound holds"
    union = f", with a union bound over {' and '.join(paid)}" * bool(paid)
    return f"Bounds are rounded up. {subject} with probability at least {least}{union}."


def _unions(table: CertifiedRuns) -> list[DeltaShare]:
    """Each choice once. One whose option differs among the runs has its own column."""
    rules: dict[str, dict[str, DeltaShare]] = {}
    for share in (share for result in table.results for share in result.shares if share.rule):
        rules.setdefault(share.name, {})[share.rule] = share
    return [
        replace(first, rule="by its column") if others else first
        for first, *others in (each.values() for each in rules.values())
    ]


def _input_names(table: CertifiedRuns) -> list[str]:
    return list(dict.fromkeys(name for inputs in table.inputs for name in inputs))


def _printed(name: str, value: str) -> str:
    exact = Fraction(value)
    if name not in MEASURED or ("/" not in value and short(exact, _DIGITS) == exact):
        return value
    figures = short(exact, _DIGITS)
    return write_decimal(
        figures.quantize(
            Decimal(1).scaleb(min(figures.adjusted() - _DIGITS + 1, 0)), context=Context(MAX_PREC)
        )
    )


def _wide(table: CertifiedRuns) -> list[list[str]]:
    names = _input_names(table)
    rows = [[*table.runs[0].labels, *names, *table.formulas]]
    for run, inputs, result in zip(table.runs, table.inputs, table.results, strict=True):
        values = {row.name: f"{row.value:f}" for row in result}
        printed = [_printed(name, inputs[name]) if name in inputs else "" for name in names]
        rows.append([*run.labels.values(), *printed, *(values.get(name, "") for name in table.formulas)])
    return rows


def _spec(table: CertifiedRuns) -> Iterator[str]:
    def is_exact(name: str) -> bool:
        return all(_printed(name, inputs[name]) == inputs[name] for inputs in table.inputs if name in inputs)

    names = _input_names(table)
    yield "version = 1"
    yield f"exact = {json.dumps(list(filter(is_exact, names)))}"
    for name, formula in table.formulas.items():
        # Every column is named, so that no label can be taken for an input.
        columns = "".join(f', {each} = "{each}"' for each in names if each in re.findall(r"\w+", formula))
        yield from ("[[bound]]", f'name = "{name}"', f'formula = "{formula}"')
        yield f'columns = {{ reported = "{name}"{columns} }}'


def _text(table: CertifiedRuns) -> list[str]:
    return aligned([list(map(one_line, row)) for row in _wide(table)])


def _json(table: CertifiedRuns) -> list[str]:
    runs = [
        {"labels": run.labels, **result.to_dict()}
        for run, result in zip(table.runs, table.results, strict=True)
    ]
    return [json.dumps({"schema": SCHEMA, "runs": runs}, indent=1)]


def _csv(table: CertifiedRuns) -> list[str]:
    names, text = _input_names(table), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(
        [*map(_inert, table.runs[0].labels), *names, "certificate", "reported", "formula", "exact"]
    )
    for run, inputs, result in zip(table.runs, table.inputs, table.results, strict=True):
        cells = [*map(_inert, run.labels.values()), *(inputs.get(name, "") for name in names)]
        for row in result:
            formula = table.formulas[row.name]
            exact = " ".join(name for name in names if name in re.findall(r"\w+", formula))
            writer.writerow([*cells, row.name, f"{row.value:f}", formula, exact])
    return [text.getvalue().removesuffix("\n")]


def _inert(label: str) -> str:
    """A spreadsheet runs a cell that starts with one of these signs, unless it is a number."""
    label = one_line(label)
    return f"'{label}" if re.match(r"[=@]|[+-](?![\d.]+(e[+-]?\d+)?$).", label) else label


def _markdown(table: CertifiedRuns) -> list[str]:
    labels = len(table.runs[0].labels)
    head, *body = ([*map(for_markdown, row[:labels]), *row[labels:]] for row in _wide(table))
    rule = ["---"] * labels + ["--:"] * (len(head) - labels)
    lines = [f"| {' | '.join(row)} |" for row in (head, rule, *body)]
    return [f"<!-- {_MARK}", *_spec(table), "-->", "", *lines, "", for_markdown(_confidence(table))]


def _latex(table: CertifiedRuns) -> list[str]:
    labels = len(table.runs[0].labels)
    head, *body = (" & ".join(map(_typeset, row)) + r" \\" for row in _wide(table))
    columns = "l" * labels + "r" * (len(_input_names(table)) + len(table.formulas))
    return [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_typeset(_confidence(table))}}}",
        *(f"% {line}" for line in (_MARK, *_spec(table))),
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        head,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]


def _typeset(text: str) -> str:
    """pdfLaTeX has no Greek letters in text, and takes a star at a row's start for part of the line break."""
    text = for_latex(text).replace("*", "{*}")
    return re.sub("[Α-Ωα-ω]", lambda letter: f"${to_latex(Name(canonical(letter[0])))}$", text)
