"""What making or checking a reference table came to, in words."""

from pacverify.core.escaping import one_line
from pacverify.core.findings import Verdict
from pacverify.reference.check.reports import TableCheck
from pacverify.reference.make.table import ReferenceTable
from pacverify.render.output.terminal import say, tally

_SHOWN = 20  # findings of each verdict, unless all are asked for


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def remarks(table: ReferenceTable, rounding: str) -> list[str]:
    lines = list(map(one_line, table.notes))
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
        say(one_line(note), wrap=2)
    for verdict, count in report.summary.items():
        findings = [finding for finding in report.findings if finding.verdict == verdict]
        # A finding about the whole table has no line, and is never left out.
        shown = [f for at, f in enumerate(findings) if verbose or at < _SHOWN or f.line is None]
        for finding in shown:
            say(f"{finding.place}: {verdict}: {one_line(finding.message)}", verdict=verdict, wrap=2)
        if verdict != Verdict.CONSISTENT and count > len(shown):
            more = "" if len(shown) == len(findings) else f"; --verbose lists {len(findings):,}"
            say(f"… and {count - len(shown):,} more {verdict}{more}", verdict=verdict)
    for column in report.accuracy:
        for line in column.lines() if column.checked else ():
            say(line, wrap=4)
    say(f"{_counted(report.rows, 'row')}: {tally(report.summary)}", wrap=2)
