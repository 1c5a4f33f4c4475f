"""What Coq made of a verdict, a theorem or a certificate."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence
from typing import Any

from pacverify.coq.running import MISSING, CoqResult
from pacverify.coq.theorems import TitledResult
from pacverify.core.escaping import one_line
from pacverify.render.output.terminal import say

_TRUSTED = (
    "Coq vouches for each statement as it is written, so read it; its words are defined in the folder's "
    "library. Only the axioms of the classical reals and of primitive integers are used."
)


def outcome(result: CoqResult) -> str:
    if result.checked:
        return f"checked by Coq: {one_line(result.file or '')}"
    if result.file and result.reason == MISSING:
        return f"written, but not checked: {one_line(result.file)}"
    return f"not checked by Coq: {one_line(f'{result.file}: ' * bool(result.file) + result.reason)}"


def show_coq(results: Sequence[TitledResult], *, statements: bool = True, aside: bool = False) -> None:
    """A title may be empty. `aside` writes to standard error, so that a document stays a document."""
    if results:
        with contextlib.redirect_stdout(sys.stderr if aside else sys.stdout):
            _show(results, statements)


def _show(results: Sequence[TitledResult], statements: bool) -> None:
    say()
    for _, title, result in results:
        indent = "  " * bool(title)
        if title:
            say(one_line(title), wrap=2)
        say(indent + outcome(result), wrap=4)
        for line in result.statement.splitlines() if statements else ():
            say(f"{indent}  {line}")
    count = sum(each.result.checked for each in results)
    if results[1:]:
        say(
            f"{count:,} of {len(results):,} checked by Coq"
            + "; --verbose shows the statements" * (not statements)
        )
    if count and statements:
        say(_TRUSTED, wrap=0)
    if any(each.result.reason == MISSING for each in results):
        say(MISSING, wrap=2)


def show_claims(ids: Sequence[str], results: Sequence[CoqResult], *, statements: bool, aside: bool) -> None:
    titled = [TitledResult(id, id, result) for id, result in zip(ids, results, strict=True)]
    show_coq(titled, statements=statements, aside=aside)


def with_coq(report: dict[str, Any], results: Sequence[TitledResult]) -> dict[str, Any]:
    """A report's JSON with `details.coq`: in each certificate or each theorem's last finding, and at the top.

    The entry at the top is that of the first file which is not checked, or else of the first file.
    """
    if not results:
        return report
    key = "findings" if "findings" in report else "certificates"
    rows = [dict(row) for row in report[key]]
    last = {str(row.get("id", row.get("name"))).partition("/")[0]: row for row in rows}
    for id, _, result in results:
        if id in last:
            last[id]["details"] = {**last[id].get("details", {}), "coq": result.to_dict()}
    first = min((each.result for each in results), key=lambda result: (not result.file, result.checked))
    return {**report, key: rows, "details": {"coq": first.to_dict()}}
