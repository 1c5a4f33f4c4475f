"""The claim, each assumption and each definition as trees, with the text that an error can point into."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from pacverify.core.errors import FormulaError, quoting
from pacverify.formulas.tree import Expr, Relation, walk

PartKind = Literal["claim", "assume", "define"]
_PREFIXES = {"claim": "", "assume": "in an assumption: ", "define": "in a definition: "}


@contextmanager
def within(kind: PartKind, source: str) -> Iterator[None]:
    try:
        with quoting(source):
            yield
    except FormulaError as error:
        error.cause = _PREFIXES[kind] + error.cause
        raise


class ClaimPart(NamedTuple):
    """`trees` are the sides of the claim or of a definition, or the clauses of an assumption."""

    kind: PartKind
    trees: tuple[Expr, ...]
    relations: tuple[Relation, ...] = ()
    source: str = ""
    is_latex: bool = True

    @property
    def nodes(self) -> list[Expr]:
        return [node for tree in self.trees for node in walk(tree)]

    def map(self, change: Callable[[Expr], Expr]) -> ClaimPart:
        with within(self.kind, self.source):
            return self._replace(trees=tuple(map(change, self.trees)))


def trees_of(parts: Iterable[ClaimPart], *kinds: PartKind) -> list[Expr]:
    return [tree for part in parts if not kinds or part.kind in kinds for tree in part.trees]
