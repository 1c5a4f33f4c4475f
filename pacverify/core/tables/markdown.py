"""Markdown's pipe tables. A Markdown library pads and cuts rows to fit, which would hide a shifted one."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise
from operator import itemgetter

from pacverify.core.tables.cells import decimal_mark
from pacverify.core.tables.rows import SAMPLE_LINES, Grid, Row, joined

RULE = re.compile(r"(?=[^|]*+\|)[ \t>|:]*+-[-|: \t]*+")  # the line under a header

_BAR = re.compile(r"(?<!\\)\|")
_OTHER_BLOCK = re.compile(r"#|```|~~~|<|[-*+] |$")
_MARKUP = re.compile(r"[*_`<\[\\&]")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
_EMPHASIS = re.compile(r"(?<![\w*)])(\*{1,3}|_{1,3}|`)(?=[^\s*_])(.{1,200}?)\1(?![\w*(])")
_TAG = re.compile(r"</?(?:b|strong|i|em|u|ins|mark|span)(?:\s[^<>]*)?>|\[\^\w+\]", re.IGNORECASE)
_SCRIPT = re.compile(r"<su([bp])>([^<>]*)</su\1>", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>|</?small>", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*[./#][A-Za-z][^()\s]*\)")


def markdown_grids(lines: Iterable[str]) -> Iterator[Grid]:
    for _, members in groupby(_rows(lines), itemgetter(0)):
        rows = map(itemgetter(1), members)
        header, *start = islice(rows, SAMPLE_LINES)
        yield Grid(header, chain(start, rows), decimal_mark(cell for row in start for cell in row.cells))


def _rows(lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
    """Each row, with the number of its table. Rows that go on after a gap stay in their table."""
    count, inside, closed, comment = 0, False, False, False
    for line, (source, following) in enumerate(pairwise(chain(lines, [""])), 1):
        text = source.lstrip("> \t").rstrip()
        if comment or text.startswith("<!--"):
            comment = "-->" not in text
        elif "|" in text and RULE.fullmatch(following) and not RULE.fullmatch(text):
            count, inside, closed = count + 1, True, text.endswith("|")
            yield count, Row(line, _cells(text))
        elif not RULE.fullmatch(text):
            inside = bool(count and text.startswith("|")) or (inside and not _OTHER_BLOCK.match(text))
            if inside and any(cells := _cells(text)):
                cut = closed and text.startswith("|") and not text.endswith("|") and not following.strip()
                yield count, Row(line, cells, "the row is cut short: it has no closing bar" * cut)


def _cells(text: str) -> list[str]:
    return [markdown_text(cell) for cell in _BAR.split(text.removeprefix("|").removesuffix("|"))]


def markdown_text(source: str) -> str:
    """The text that a cell shows. Mathematics stays as it is written.

    >>> markdown_text("**0.15**<sub>0.01</sub>"), markdown_text("[Ours](a.md)[^1]")
    ('0.15 (0.01)', 'Ours')
    """
    if not _MARKUP.search(source):
        return " ".join(source.split())
    text = _SCRIPT.sub(_script, _LINK.sub(r"\1", _TAG.sub("", source)))
    lines = _BREAK.split(_EMPHASIS.sub(r"\2", text))
    return joined(line if re.search(r"(?<!\\)\$", line) else _ESCAPE.sub(_unescaped, line) for line in lines)


def _unescaped(match: re.Match[str]) -> str:
    return match[1] or html.unescape(match[0])


def _script(match: re.Match[str]) -> str:
    if match[1].lower() == "p":
        return "^" + match[2]
    return f" ({match[2]})" if match[2][:1].isdigit() else "_" + match[2]
