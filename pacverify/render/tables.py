"""What making or checking a reference table came to, in words."""

from pacverify.core.escaping import one_line
from pacverify.core.findings import Verdict
from pacverify.reference.judging import write_ulps
from pacverify.reference.making import ReferenceTable
from pacverify.reference.reports import Accuracy, TableCheck
from pacverify.render.terminal import say, tally

_SHOWN = 20  # findings of each verdict, unless all are asked for


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def remarks(table: ReferenceTable, rounding: str) -> list[str]:
    lines = []
    if table.path:
        resumed = f" ({table.resumed:,} from an interrupted run)" if table.resumed else ""
        lines.append(f"{one_line(str(table.path))}: {_counted(table.rows, 'row')}{resumed}")
    if table.unsettled:
        safe = "" if rounding == "nearest" else ", and is on the safe side"
        lines.append(
            f"not settled: {_counted(table.unsettled, 'value')} that no precision could tell from a rounding "
            f"boundary or from zero; each is marked in the table{safe}"
        )
    return lines


def show_check(report: TableCheck, verbose: bool) -> None:
    for note in report.notes:
        say(note, wrap=2)
    for verdict, count in report.summary.items():
        findings = [finding for finding in report.findings if finding.verdict == verdict]
        # A finding about the whole table has no line, and is never left out.
        shown = [f for at, f in enumerate(findings) if verbose or at < _SHOWN or f.line is None]
        for finding in shown:
            place = one_line(f"{finding.path}" + f":{finding.line}" * bool(finding.line))
            say(f"{place}: {verdict}: {finding.message}", verdict=verdict, wrap=2)
        if verdict != Verdict.CONSISTENT and count > len(shown):
            more = "" if len(shown) == len(findings) else f"; --verbose lists {len(findings):,}"
            say(f"… and {count - len(shown):,} more {verdict}{more}", verdict=verdict)
    for column in report.accuracy:
        if column.checked:
            say(_accuracy(column), wrap=2)
    say(f"{_counted(report.rows, 'row')}: {tally(report.summary)}", wrap=2)


def _accuracy(column: Accuracy) -> str:
    if not column.worst_ulps:
        worst = "no error was found"
    else:
        direction = "above" if column.worst_ulps > 0 else "below"
        worst = f"worst error {write_ulps(column.worst_ulps)} {direction}, on line {column.worst_line}"
    if column.side is None:
        sides = (
            f"{column.below:,} below the true value and {column.above:,} above; --side says which is unsafe"
        )
    else:
        bound = "below the true upper bound" if column.side == "upper" else "above the true lower bound"
        sides = f"{column.unsafe_side:,} of {column.checked:,} on the unsafe side ({bound})"
    return f"{column.column}: {worst}; {sides}"
