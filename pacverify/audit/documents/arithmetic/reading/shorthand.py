"""Shorthand that the grammar does not read, written out: sums with dots, repeating decimals, money."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from pacverify.audit.documents.arithmetic.reading.brackets import bracket_changes
from pacverify.audit.documents.read.fillers import NOTHING
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.latex.scanner import Lexeme, scan

MAX_TERMS = 1_000

_CURRENCY = r"\\\$|[€£¥₹]|\\(?:pounds|euro|textdollar|texteuro)\b"
CURRENCY = re.compile(rf"\\(?:text|mbox|mathrm)\{{\s*(?:{_CURRENCY})\s*\}}|{_CURRENCY}")
_DOTS = re.compile(r"\.\.\.|[…⋯]|\\[lc]?dots")
_REPEATING = re.compile(
    r"(?<![0-9.])(?P<whole>[0-9]{1,20})(?:[.,]|\{,\})(?P<fixed>[0-9]{0,20}) ?"
    r"(?:\((?P<bracketed>[0-9]{1,20})\)"
    r"|\\(?:overline|bar|dot) ?(?:\{(?P<barred>[0-9]{1,20})\}|(?P<one>[0-9])))"
    r"(?![0-9]|\\dot)"
)
_PLACES = 15  # more than a result is compared to


def without_currency(formula: str) -> str:
    """The formula, of the same length, without its currency signs if they are all one."""
    if len(set(CURRENCY.findall(formula))) != 1:
        return formula
    return CURRENCY.sub(lambda sign: NOTHING * len(sign[0]), formula)


@lru_cache(maxsize=64)
def spellings(side: str) -> list[str]:
    """The texts that a side may stand for, the likeliest first.

    >>> spellings(r"1 + 2 + \\dots + 4")
    ['1 + 2 + {3} + 4', '1 + 2 + 4']
    """
    texts = [side]
    if repeating := _REPEATING.search(side):
        # In 0.5(6) the bracket may be a factor, and inside a longer side it mostly is.
        written = _REPEATING.sub(_repeated, side)
        texts = [written, side] if repeating[0] == side or not repeating["bracketed"] else [side, written]
    for _ in _DOTS.findall(side)[:2]:
        texts = [full for text in texts for full in list(_progressions(text)) or [text]]
    return texts


def _repeated(number: re.Match[str]) -> str:
    fixed, period = number["fixed"], number["bracketed"] or number["barred"] or number["one"]
    value = int(number["whole"] + fixed) + Fraction(int(period), 10 ** len(period) - 1)
    whole, decimals = divmod(round(value * 10**_PLACES), 10 ** (_PLACES + len(fixed)))
    return f"{whole}.{decimals:0{_PLACES + len(fixed)}}"


def _progressions(text: str) -> Iterator[str]:
    """The text with its first dots filled in, in each way that its terms show."""
    tokens = scan(text, Reading(document=True))
    dots = next((index for index, token in enumerate(tokens) if token.type == "DOTS"), 0)
    if not 0 < dots < len(tokens) - 1:
        return
    changes = bracket_changes(tokens)
    signs = [tokens[dots + way].value for way in (-1, 1) if tokens[dots + way].type in ("SIGN", "TIMES")]
    if signs not in (["+", "+"], ["*", "*"], ["*"], []):
        return
    sign = signs[0] if signs else "*"
    before, after = (list(_terms(tokens, changes, dots, way, sign)) for way in (-1, 1))
    if not (before and after):
        return
    last = after[0]
    shown: list[list[Fraction]] = []
    for term in before:
        if _shape(term) != _shape(last):
            break
        shown.insert(0, _numbers(term))
    joint = " + " if sign == "+" else r" \cdot "
    for rows in _missing_rows(shown, last) if shown else ():
        middle = [_with_numbers(text, last, row) for row in rows]
        yield joint.join([text[: before[0][-1].end], *middle, text[last[0].start :]])


def _terms(
    tokens: list[Lexeme], changes: list[int], dots: int, way: int, sign: str
) -> Iterator[list[Lexeme]]:
    """The terms on one side of the dots, nearest first, for as long as the sign joins them."""
    term: list[Lexeme] = []
    level = 0
    for index in range(dots + way, len(tokens) if way > 0 else -1, way):
        token = tokens[index]
        level += changes[index] * way
        if level < 0:
            break
        if level or token.type not in (("SIGN",) if sign == "+" else ("SIGN", "TIMES")):
            term.append(token)
            continue
        if way < 0 and token.value == ("-" if sign == "+" else "/"):
            return  # this term is not like the others
        if term:
            yield term[::way]
        term = []
        if token.value != sign:
            return
    if term:
        yield term[::way]


def _shape(term: list[Lexeme]) -> list[str]:
    return ["0" if token.type == "NUMBER" else token.value for token in term if "BRACE" not in token.type]


def _numbers(term: list[Lexeme]) -> list[Fraction]:
    return [Fraction(token.value) for token in term if token.type == "NUMBER"]


def _missing_rows(shown: list[list[Fraction]], last: list[Lexeme]) -> Iterator[list[dict[int, Fraction]]]:
    """The numbers that change, for each term left out: in even steps, and in an even ratio."""
    columns = dict(enumerate(zip(*shown, _numbers(last), strict=True)))
    columns = {place: column for place, column in columns.items() if len(set(column)) > 1}
    shape = _shape(last)
    is_exponent = [previous == "^" for previous, value in pairwise(["", *shape]) if value == "0"]
    for by_ratio in (False, True):
        runs = [_run(column, by_ratio, is_exponent[place]) for place, column in columns.items()]
        if runs and all(run is not None for run in runs) and len({len(run or ()) for run in runs}) == 1:
            yield [dict(zip(columns, row, strict=True)) for row in zip(*filter(None, runs), strict=True)]


def _run(column: tuple[Fraction, ...], by_ratio: bool, is_exponent: bool) -> list[Fraction] | None:
    """The whole numbers between those shown and the last; None unless the pattern is plain."""
    *shown, last = column
    first = shown[0]
    if any(number.denominator != 1 for number in column) or (by_ratio and not (shown[1:] and first)):
        return None
    second = shown[1] if shown[1:] else first + 1
    # Two terms alone, as in 1 + 4 + … + 100, may start another sequence.
    is_plain = by_ratio or abs(second - first) <= 2 or second == 2 * first
    if not (shown[2:] or (is_plain if shown[1:] else is_exponent or first == 1)):
        return None
    run = [first]
    while len(run) < MAX_TERMS and min(first, last) <= run[-1] <= max(first, last):
        run.append(run[-1] * second / first if by_ratio else run[-1] + second - first)
        if run[-1] == last:
            is_whole = all(number.denominator == 1 for number in run)
            return run[len(shown) : -1] if is_whole and run[: len(shown)] == shown else None
    return None


def _with_numbers(text: str, term: list[Lexeme], row: dict[int, Fraction]) -> str:
    parts, position = [], term[0].start
    for place, token in enumerate(token for token in term if token.type == "NUMBER"):
        if place in row:
            parts += [text[position : token.start], f"{{{row[place]}}}"]
            position = token.end
    return "".join(parts) + text[position : term[-1].end]
