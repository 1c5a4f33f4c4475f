"""What the text says of its letters, by their names in the trees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pacverify.audit.documents.context.letters.traits import Declared, Trait
from pacverify.audit.documents.steps.reading.arrays import commuted, in_traces, only_linear
from pacverify.audit.documents.steps.reading.parsing import spelt
from pacverify.audit.documents.steps.reading.superscripts import has_horizon, without_false_powers
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.random_terms import APPLY, is_bare, without_means
from pacverify.formulas.tree import Constant, Expr, Name, Unknown, fold, walk, with_children
from pacverify.symbolic.claims.meaning.paper_conventions import random_in_paper, with_hidden_dependence
from pacverify.symbolic.claims.meaning.randomness import functions_in, is_capital, quantities_in
from pacverify.symbolic.claims.parts import ClaimPart, trees_of

_ALWAYS_RANDOM = re.compile(r"[XYZ](?:_(?!cal|bb).*)?'*")
_PARAMETERS = ("lambda", "delta", "t")  # random only where the text says so
_SUPERSCRIPT = re.compile(r"_up[^_]*")


class Letters:
    def __init__(self, declared: Iterable[Declared], reading: Reading) -> None:
        self._reading = reading
        self._declared = {name: one for one in declared if (name := spelt(one.name))}
        self._families: dict[str, list[Declared]] = {}
        for name, one in self._declared.items():
            if name in reading.subscripted:
                self._families.setdefault(reading.subscripted[name].stem, []).append(one)

    def of(self, node: Expr) -> list[Declared]:
        """A member of a family has what is said of any member."""
        if isinstance(node, Unknown) and node.name == APPLY:
            return self._families.get(getattr(node.arguments[0], "name", ""), []) * bool(node.indices)
        name = _SUPERSCRIPT.sub("", node.name) if isinstance(node, Name | Unknown) else ""
        if isinstance(node, Unknown) and node.indices and name in self._families:
            return self._families[name]
        return [self._declared[name]] if name in self._declared else []

    def stem(self, node: Name | Unknown) -> str:
        below = self._reading.subscripted.get(node.name)
        return below.stem if below else node.name

    def has(self, node: Expr, *traits: Trait) -> bool:
        return any(not one.traits.isdisjoint(traits) for one in self.of(node))

    def sources(self, node: Expr) -> set[str]:
        """With those in a subscript that is a part of its name."""
        return {spelt(letter) for one in self.of(node) for letter in one.sources} | self._indices(node)

    def _indices(self, node: Expr) -> set[str]:
        below = self._reading.subscripted.get(getattr(node, "name", ""))
        return set[str]().union(*map(self._reading.mentioned, below.indices if below else ()))

    def _with_own_constants(self, root: Expr) -> Expr:
        """An e or a π that the text gives a meaning is a variable."""

        def combine(node: Expr, parts: list[Expr]) -> Expr:
            is_own = isinstance(node, Constant) and self.has(
                Name(node.name), Trait.DEFINED, Trait.DESCRIBED, Trait.RANGED
            )
            return (
                Name(f"{node.name}_") if is_own and isinstance(node, Constant) else with_children(node, parts)
            )

        return fold(root, combine)

    def as_meant(self, parts: Sequence[ClaimPart], matrices: Sequence[str]) -> list[ClaimPart]:
        """With nothing left that the prover would wrongly take for arithmetic. The first part is the step."""
        # A letter that is a matrix somewhere in the document may be a number here, but hardly two.
        arrays = set(map(spelt, matrices)) if matrices[1:] else set()
        arrays.update(commuted(*parts[0].trees), *map(in_traces, trees_of(parts)))
        horizon = has_horizon(*trees_of(parts))

        def is_array(node: Expr) -> bool:
            return self.has(node, Trait.ARRAY) or (isinstance(node, Name) and node.name in arrays)

        def read(root: Expr) -> Expr:
            root = without_false_powers(root, self._is_indexed, has_horizon=horizon)
            root = with_hidden_dependence(self._with_own_constants(root))
            return only_linear(
                root, is_array, lambda node: isinstance(node, Name) and self.has(node, Trait.SET)
            )

        return [part.map(read) for part in parts]

    def _is_indexed(self, node: Expr) -> bool:
        return self.has(Name(node.name) if isinstance(node, Constant) else node, Trait.INDEXED)

    def random(self, claim: Sequence[Expr], others: Sequence[Expr], fixed: frozenset[str]) -> list[str]:
        """Under a bare mean, all but what the text calls a constant or the step has outside its means."""
        means = [node for side in (*claim, *others) for node in walk(side) if is_bare(node)]
        if not means:
            return []
        nodes = {
            node.name: node
            for side in (*others, *claim)
            for node in walk(side)
            if isinstance(node, Name | Unknown) and node.name != APPLY
        }
        outside = {name for side in claim for name in _named(without_means(side))}
        inside = [name for mean in means for name in _named(without_means(mean.body)) if name not in fixed]
        random = dict.fromkeys(random_in_paper(claim, others, fixed))
        for name in (name for name in inside if name in nodes):
            is_constant = self.has(nodes[name], Trait.CONSTANT, Trait.DEFINED) or (
                self.has(nodes[name], Trait.RANGED) and not is_capital(name)
            )
            is_likely = name not in (*outside, *_PARAMETERS) or _ALWAYS_RANDOM.fullmatch(name)
            if is_likely and not is_constant:
                random[name] = None
        for name, node in nodes.items():
            sources = self.sources(node)
            is_tied = not sources.isdisjoint(random) or any(map(_ALWAYS_RANDOM.fullmatch, sources))
            is_tied |= any(
                self.has(Name(index), Trait.RANDOM, Trait.OF_THE_SAMPLE) for index in self._indices(node)
            )
            if is_tied or self.has(node, Trait.RANDOM, Trait.OF_THE_SAMPLE):
                random[name] = None
        return list(random)


def _named(root: Expr) -> list[str]:
    return quantities_in(root) + functions_in(root)
