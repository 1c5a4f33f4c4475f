"""The one grammar for LaTeX, used for claims and for documents."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from typing import Any

from lark import Lark, UnexpectedToken

from pacverify.core.errors import FormulaError, LimitError, Span, quoting, shorten, suggestion
from pacverify.core.limits import MAX_DEPTH, MAX_NESTING, MAX_TOKENS
from pacverify.formulas.latex.builder import Builder
from pacverify.formulas.latex.misreadings import refuse_misreadings
from pacverify.formulas.latex.notation.claim_scanner import scan_claim
from pacverify.formulas.latex.notation.phrases import Phrases
from pacverify.formulas.latex.readings import CURRENT, Reading
from pacverify.formulas.latex.scanner import CLOSING as CLOSING
from pacverify.formulas.latex.scanner import OPENING as OPENING
from pacverify.formulas.latex.scanner import Lexeme, scan
from pacverify.formulas.latex.symbols import CLAIM_SYMBOLS, SYMBOLS
from pacverify.formulas.plain import early_end
from pacverify.formulas.roles import Roles
from pacverify.formulas.tree import Chain, Expr, depth

ALIGNMENTS = frozenset(
    "align aligned alignat alignedat flalign eqnarray gather gathered multline split equation "  # noqa: SIM905
    "displaymath math dmath IEEEeqnarray".split()
)
_LAYOUT = frozenset({"CELL", "ROW", "GAP"})
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@cache
def _parser() -> Lark:
    grammar = (files(__package__) / "grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="chain", parser="lalr", lexer="basic", transformer=Builder())


def parse_latex_chain(text: str, *, functions: Iterable[str] = (), names: Iterable[str] = ()) -> Chain:
    r"""Read LaTeX formulas joined by relations, on their own. Function names are not checked here.

    `functions` are the user's own. `names` are the user's variables, so that `lam` is one name where `nr` is
    a product. A name before a bracket multiplies it only where the text shows that it is a number.

    >>> from pacverify.formulas.unparse import unparse
    >>> unparse(parse_latex_chain(r"\frac{d}{d\lambda} g(\lambda) \le r(1-r)", functions=["g"]))
    'diff(g(lambda), lambda) <= r*(1 - r)'
    """
    reading = Reading(frozenset(functions), frozenset({*names, "oo"}))
    return parse(text, replace(reading, factors=Roles.of(parse(text, reading).sides).numbers))


def parse(text: str, reading: Reading) -> Chain:
    """Read a chain in one way. What was ambiguous or not understood is left in `reading`."""
    with quoting(text), _reading(text, reading):
        if reading.document:
            return _by_grammar(text, _for_grammar(scan(text, reading)))
        tokens = scan_claim(text, reading)
        chain = Phrases(text, reading, partial(_by_grammar, text)).chain(_for_grammar(tokens))
        refuse_misreadings(text, tokens, chain.sides, reading)
        return chain


def parse_clauses(text: str, reading: Reading) -> list[Expr]:
    """Read an assumption: conditions, parted by commas."""
    with quoting(text), _reading(text, reading):
        tokens = scan_claim(text, reading)
        # In a list of conditions, a wide space is a comma.
        parted = [
            token._replace(type="COMMA", value=",") if token.type == "GAP" else token for token in tokens
        ]
        kept = (
            _for_grammar(parted[:-1]) + parted[-1:]
            if tokens[-1:] and tokens[-1].type == "TEXT"
            else _for_grammar(parted)
        )
        clauses = Phrases(text, reading, partial(_by_grammar, text)).clauses(kept)
        refuse_misreadings(text, parted, clauses, reading)
        return clauses


@contextmanager
def _reading(text: str, reading: Reading) -> Iterator[None]:
    before = CURRENT.set((text, reading))
    try:
        yield
    except RecursionError:
        raise LimitError("too many functions and signs are applied to one another") from None
    finally:
        CURRENT.reset(before)


def _by_grammar(text: str, tokens: Sequence[Lexeme]) -> Chain:
    parser: Any = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
        chain = parser.feed_eof()
    except UnexpectedToken as error:
        raise _stray(text, error.token) from None
    assert isinstance(chain, Chain)
    if len(tokens) > MAX_DEPTH and max(map(depth, chain.sides)) > MAX_DEPTH:
        raise LimitError(f"the formula is more than {MAX_DEPTH:,} operations deep")
    return chain


def is_layout(token: Lexeme) -> bool:
    return token.type in _LAYOUT or (token.type in ("BEGIN", "END") and token.value in ALIGNMENTS)


def _for_grammar(tokens: list[Lexeme]) -> list[Lexeme]:
    """Without layout and closing punctuation, and with `\\text{gap}` as a name."""
    kept = [
        token._replace(type="NAME") if token.type == "TEXT" and _IDENTIFIER.fullmatch(token.value) else token
        for token in tokens
        if not is_layout(token)
    ]
    while kept and kept[-1].type in ("STOP", "COMMA"):
        kept.pop()
    _check_size(kept)
    return kept


def _check_size(tokens: list[Lexeme]) -> None:
    if len(tokens) > MAX_TOKENS:
        cause = f"a formula may have at most {MAX_TOKENS:,} numbers, names and signs"
        raise LimitError(cause, _place(tokens[MAX_TOKENS]))
    opened: list[Lexeme] = []
    for token in tokens:
        if token.type in OPENING:
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise LimitError(f"brackets may be nested at most {MAX_NESTING} deep", _place(token))
        elif token.type in CLOSING:
            if not opened:
                raise FormulaError("this bracket closes nothing", _place(token))
            opened.pop()
    if opened:
        raise FormulaError("this bracket is never closed", _place(opened[-1]))


def _place(token: Lexeme) -> Span:
    return Span(token.start, token.end)


def _stray(text: str, token: object) -> FormulaError:
    if not isinstance(token, Lexeme):
        return early_end(text)
    written = shorten(text[token.start : token.end])
    if token.type == "UNKNOWN" and written[0] == "\\":
        return FormulaError(
            f"the command {written} is not supported{suggestion(written, sorted(SYMBOLS | CLAIM_SYMBOLS))}",
            _place(token),
        )
    return FormulaError(f"unexpected '{written}'", _place(token))
