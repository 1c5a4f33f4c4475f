"""A formula as its reader sees it: symbols with their scripts, and brackets with what they hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

SymbolKind = Literal[
    "name",  # a letter or an upright word, with its accents and font: "\\hat{R}"
    "number",
    "operator",  # sum, log, E
    "sign",  # + , | and the layout: "&", "\\\\", and " " for a wide space
    "relation",
    "logic",  # "implies", "for all"
    "words",
    "remark",  # a label, a tag or text between two rows, as written
    "open",
    "close",
    "group",  # brackets, of which `value` is the kind: "(", "[", "{", "abs", "[)"
    "built",  # a fraction, a root, an accent over a formula, an environment
    "other",
]


@dataclass(frozen=True, slots=True)
class Symbol:
    kind: SymbolKind
    value: str
    start: int
    end: int
    parts: tuple[Symbols, ...] = ()
    below: Symbols = ()
    above: Symbols = ()
    primes: int = 0
    note: str = ""  # what stands over a relation

    @property
    def inside(self) -> Symbols:
        return self.parts[0]

    @property
    def is_plain(self) -> bool:
        return not (self.below or self.above or self.primes)

    @property
    def letter(self) -> str:
        """A name with its primes."""
        return self.value + "'" * self.primes

    def bare(self) -> Symbol:
        return replace(self, below=(), above=(), primes=0)

    def is_sign(self, *values: str) -> bool:
        return self.kind == "sign" and self.value in values

    def is_group(self, *values: str) -> bool:
        return self.kind == "group" and self.value in values

    @property
    def is_layout(self) -> bool:
        return self.kind == "remark" or self.is_sign("&", "\\\\", " ")

    @property
    def ends_operand(self) -> bool:
        return self.kind in ("name", "number", "group", "built", "other") or self.is_sign("!", "…")


Symbols = tuple[Symbol, ...]


def every(tokens: Sequence[Symbol]) -> Iterator[Symbol]:
    """Each token at any depth, in the order of reading."""
    for token in tokens:
        yield token
        for part in (*token.parts, token.below, token.above):
            if part:
                yield from every(part)


def split(tokens: Sequence[Symbol], at: Callable[[Symbol], bool]) -> tuple[list[Symbols], list[Symbol]]:
    """The stretches between the tokens that `at` picks, and those tokens."""
    places = [index for index, token in enumerate(tokens) if at(token)]
    ends = zip([-1, *places], [*places, len(tokens)], strict=True)
    return [tuple(tokens[start + 1 : end]) for start, end in ends], [tokens[index] for index in places]


def without_layout(tokens: Sequence[Symbol]) -> Symbols:
    """A sign that is repeated after a line break counts once."""
    kept: list[Symbol] = []
    broken = False
    for token in tokens:
        if token.is_layout:
            broken |= token.value == "\\\\"
            continue
        if not (broken and kept and token.is_sign("+", "*") and kept[-1].is_sign(token.value)):
            kept.append(token)
        broken = False
    return tuple(kept)


def shape(tokens: Sequence[Symbol]) -> tuple[object, ...]:
    """Equal for formulas that look the same."""
    return tuple(
        (t.kind, t.value, t.primes, tuple(map(shape, t.parts)), shape(t.below), shape(t.above))
        for t in tokens
        if not t.is_layout
    )
