"""Reference tables, as Python functions. They live here because a formula may need the symbolic layer."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any, Literal

from pacverify.numeric.certified.rounding import Rounding
from pacverify.reference.checking import check_file
from pacverify.reference.columns import Formulas
from pacverify.reference.judging import Side
from pacverify.reference.layouts import Format
from pacverify.reference.making import Output, ReferenceTable, make_table
from pacverify.reference.parallel import Progress
from pacverify.reference.points import Listed
from pacverify.reference.reports import TableCheck
from pacverify.symbolic.calculus.resolving import read_formula


def reference_table(
    formula: Formulas,
    grid: Mapping[str, Any] | None = None,
    *,
    points: Listed | None = None,
    digits: int | None = None,
    rounding: Rounding = "nearest",
    format: Format | None = None,
    output: Output = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> ReferenceTable:
    """A table of certified values, to 50 digits unless `digits` says otherwise.

    `formula` is one formula, or several by name. `grid` gives each variable a range ("0:1:0.1",
    "log:1e-6:1:7"), a list or one number; a float there is the decimal that it prints as. `points` is a
    file, a data frame or rows of points. `output` is a path, to which an interrupted run is resumed, or
    an open text file; with neither, the table is the result's `text`.

    The work goes to `executor` if one is given, and else to `workers` processes (by default, all cores).
    `progress` is called with the stage ("domain" or "rows"), the rows done and the rows in all.

    >>> print(reference_table("kl_inverse(r, 0.1)", {"r": "0:1:0.5"}, digits=6, rounding="up").text, end="")
    r,value,value_note,formula,digits,rounding,rows,format_version
    0,0.0951626,,"value = kl_inverse(r, 0.1)",6,up,3,1
    0.5,0.712879,,"value = kl_inverse(r, 0.1)",6,up,3,1
    1,1.00000,exact,"value = kl_inverse(r, 0.1)",6,up,3,1
    """
    return make_table(
        formula,
        grid,
        read=read_formula,
        points=points,
        digits=digits,
        rounding=rounding,
        format=format,
        output=output,
        workers=workers,
        executor=executor,
        progress=progress,
    )


def check_table(
    path: str | os.PathLike[str],
    formula: Formulas | None = None,
    *,
    values: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
    side: Side | None = None,
    digits: int | Literal["float64", "printed"] | None = None,
    ulps: float | str | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> TableCheck:
    """Certify each value of a table from `reference_table` again; or, with `formula`, measure anyone's table.

    These go with a formula. `values` fixes variables that have no column, and `columns` gives the heading
    for a variable or a value. `side` says which kind of bound the values are, where the formula does not.
    `digits` sets the ulp: "float64", "printed" (a value's last place) or a number of significant digits; by
    default the values tell. An error of at most `ulps` passes, on either side.
    """
    return check_file(
        path,
        formula,
        read=read_formula,
        values=values,
        columns=columns,
        side=side,
        digits=digits,
        ulps=ulps,
        workers=workers,
        executor=executor,
        progress=progress,
    )
