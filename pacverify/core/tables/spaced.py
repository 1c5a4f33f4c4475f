"""A table pasted as text, with only spaces between its cells.

An empty cell leaves no trace there, so a row that does not have the header's width is never read.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, takewhile

from pacverify.core.tables.cells import decimal_mark, is_missing
from pacverify.core.tables.rows import Grid, Known, Row, is_numeric

_GAP = re.compile(r"\s{2,}|\t")
_RULE = re.compile(r"[-=_─━+\s]*")
# A deviation, a percent sign or a power of ten belongs to the number before it.
_WORD = re.compile(r"\S+(?:(?:(?<=[±×])|\s*+(?:±|\+/-|×))\s*+\S+|\s+%(?!\S)|\s+\([^()]*\)%?(?!\S))*")
_GROUP = re.compile(r"0[0-9]{2}")
_MAX_LINE = 5_000


def spaced_grid(first: list[str], rest: Iterator[str], known: Known) -> Grid | None:
    """None unless the `first` lines hold a line of several headings, and then lines of several numbers."""
    lines = [(at, text) for at, text in enumerate(first, 1) if not _RULE.fullmatch(text)]
    counts = [sum(map(is_numeric, _words(text))) for _, text in lines]
    data = [at for at, count in enumerate(counts) if count > 1 and _is_value(_words(lines[at][1])[-1])]
    others = sorted(set(range(data[-1] if data else 0)) - set(data))
    if not others:
        return None
    top = max(others, key=lambda at: (sum(map(known, _headings(lines[at][1], known))), at < data[0], at))
    (line, heading), body = lines[top], [lines[at][1] for at in data if at > top]
    if len(words := _headings(heading, known)) < 2:
        return None
    split: Callable[[str], list[str]] = _between_gaps
    headings, width = split(heading), _commonest(map(split, body))
    if heading[0].isspace() and len(headings) == width - 1:
        headings.insert(0, "")  # above a column of labels
    if len(headings) != width or width < 2:
        labels = len(words) - _commonest(map(_values, body))
        apart = labels > 1 and _commonest(map(_words, body)) == len(words)
        split = _words if apart else _label_and_values
        width = _commonest(map(split, body))
        # Where the words of the header do not tell, the user names the columns by position.
        headings = words if len(words) == width else [f"column {at}" for at in range(1, width + 1)]

    def rows() -> Iterator[Row]:
        for at, text in enumerate(chain(first[line:], rest), line + 1):
            if not _RULE.fullmatch(text) and text != heading:
                cells = split(text)
                fault = f"the row splits at its spaces into {len(cells)} cells, and the others into {width}"
                if len(cells) in (1, width):
                    fault = "a space may group the digits of a number" * any(map(_GROUP.fullmatch, cells[1:]))
                yield Row(at, cells, fault)

    mark = decimal_mark(cell for text in body for cell in split(text))
    above = tuple(Row(at, _words(text)) for at, text in lines[:top])
    return Grid(Row(line, headings), rows(), mark, " ", above)


def _commonest(rows: Iterator[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _between_gaps(text: str) -> list[str]:
    return _GAP.split(text.strip())


def _words(text: str) -> list[str]:
    return _WORD.findall(text) if len(text) <= _MAX_LINE else text.split()


def _is_value(word: str) -> bool:
    return is_numeric(word) or is_missing(word)


def _values(text: str) -> list[str]:
    return list(takewhile(_is_value, reversed(_words(text))))[::-1]


def _label_and_values(text: str) -> list[str]:
    words, values = _words(text), _values(text)
    label = " ".join(words[: len(words) - len(values)])
    return [label] * bool(label) + values


def _headings(text: str, known: Known) -> list[str]:
    """The longest known runs of words. Any other word in lower case goes with a capitalised one before it."""
    words, found = _words(text[:_MAX_LINE]), list[str]()
    while words:
        size = next((size for size in (4, 3, 2, 1) if known(" ".join(words[:size]))), 0)
        if not size and found and re.fullmatch("[a-z.]{3,}", words[0]) and found[-1].istitle():
            found[-1] += f" {words[0]}"
        else:
            found.append(" ".join(words[: size or 1]))
        words = words[size or 1 :]
    return found
