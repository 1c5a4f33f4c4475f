"""Mutate true claims, and see that the tactics alone never prove one that has a counterexample.

    python benchmarks/soundness.py [--mutants N] [--seed S] [--steps N] [FILE ...]

The prover runs with its counterexample search and its sampling switched off. The oracle shares none of its
algebra: it evaluates the claim with Arb at points of its own, takes derivatives by the chain rule on the
tree, and reads a limit off the values 1e-100 and 1e-200 from the point. All but the last are certified.
"""

from __future__ import annotations

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from pacverify.core.errors import InputError
from pacverify.formulas.plain import parse_chain
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Chain,
    Constant,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    fold,
    walk,
    with_children,
)
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.intervals import UndefinedError, bounds, sign
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.calculus.chain_rule import differentiate
from pacverify.symbolic.claims.definitions import has_calculus
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.search.scalar_claims import decide

CLAIMS = Path(__file__).parents[1] / "tests" / "symbolic" / "data" / "claims.jsonl"
ORDINARY = [Fraction(text) for text in ("0", "1", "1/2", "1/10", "9/10", "1/3", "2", "5", "-1", "-1/2", "-3")]
EXTREME = [Fraction(text) for text in ("1e-3", "-1e-3", "1e-12", "0.999999", "0.500001", "40", "1e9", "-40")]
STEP = Name("#step")  # the distance from a limit's point
RELATIONS: dict[str, Any] = {
    "<=": "< >= =",
    ">=": "> <= =",
    "<": "> =",
    ">": "< =",
    "=": "< > !=",
    "!=": "= > <",
}
OPERATORS: dict[str, Any] = {"+": "-", "-": "+", "*": "/", "/": "*", "^": "*"}
FUNCTIONS = {
    "min": "max",
    "max": "min",
    "exp": "cosh",
    "cosh": "sinh",
    "sqrt": "abs",
    "log": "sqrt",
    "abs": "sqrt",
    "kl_inverse": "kl_inverse_lower",
    "kl_inverse_lower": "kl_inverse",
}


def changed(node: Expr, names: list[Expr], generator: random.Random) -> Expr:
    """A slip that an author might make at this node."""
    tiny = Number(generator.choice((1, -1)) * Fraction(1, 10 ** generator.choice((1, 3, 9))))
    options: list[Expr] = [Binary("+", node, tiny), Negate(node), Call("abs", (node,))]
    if isinstance(node, Number):
        options += [Number(node.value + 1), Number(node.value / 2), Number(node.value * (1 + tiny.value))]
    if isinstance(node, Name):
        options += [generator.choice(names), Binary("/", Binary("*", node, node), node)]
    if isinstance(node, Binary):
        options += [
            replace(node, operator=OPERATORS[node.operator]),
            node.left,
            Binary(node.operator, node.right, node.left),
        ]
    if isinstance(node, Binder) and node.kind == "limit":
        options = [replace(node, mark=""), replace(node, mark="-")]
    elif isinstance(node, Call):
        options += [
            replace(
                node,
                function=FUNCTIONS.get(node.function, node.function),
                arguments=node.arguments[:: generator.choice((1, -1))],
            )
        ]
    return generator.choice(options)


def mutant(claim: Claim, generator: random.Random) -> Claim:
    chain, kind = parse_chain(claim.text), generator.random()
    if kind < 0.3 and claim.assume:
        assume = list(claim.assume)
        victim = assume.pop(generator.randrange(len(assume)))
        closed = victim.replace("< ", "<= ", generator.choice((1, 2))).replace("> ", ">= ")
        return replace(claim, assume=tuple(assume + [closed] * (kind < 0.18 and closed != victim)))
    if kind < 0.45:
        relation = generator.choice(RELATIONS[chain.relations[0]].split())
        return replace(claim, text=unparse(Chain(chain.sides, (relation,))))
    nodes = [node for side in chain.sides for node in walk(side)]
    orders = [n.arguments[0] for n in nodes if isinstance(n, Binder) and n.kind == "diff"]
    nodes = [node for node in nodes if not any(node is order for order in orders)]
    target = generator.choice(nodes)
    new = changed(target, [node for node in nodes if isinstance(node, Name)], generator)
    sides = [
        fold(side, lambda n, parts: new if n is target else with_children(n, parts)) for side in chain.sides
    ]
    return replace(claim, text=unparse(Chain(tuple(sides), chain.relations)))


def numerical(formula: Expr, side: int) -> Expr:
    """The formula without calculus. A two-sided limit is approached from `side`."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        if not isinstance(node, Binder):
            return node
        if node.kind == "diff":
            return differentiate(node)
        (point,) = node.arguments
        if Constant("oo") in walk(point):
            near = fold(
                point,
                lambda n, p: (
                    Binary("/", Number(Fraction(1)), STEP) if n == Constant("oo") else with_children(n, p)
                ),
            )
        else:
            near = Binary("-" if node.mark == "-" or (not node.mark and side < 0) else "+", point, STEP)
        return node.at(near)

    return fold(formula, combine)


class Oracle:
    """Evaluates one link at rational points."""

    def __init__(self, link: Link, side: int = 1) -> None:
        self.allowed = MEANINGS[link.relation]
        nodes = [*walk(link.left), *walk(link.right)]
        self.rough = any(isinstance(node, Binder) and node.kind == "limit" for node in nodes)
        self.smooth = has_calculus(link.left) or has_calculus(link.right)
        self.sides = [Program(numerical(formula, side)) for formula in (link.left, link.right)]
        self.gap = Program(Binary("-", *(program.formula for program in self.sides)))

    def holds(self, point: dict[str, Any]) -> bool | None:
        try:
            found = self._sign_of_limit(point) if self.rough else self._sign(point)
        except UndefinedError:
            # The chain rule is undefined at some points where a derivative exists.
            return None if self.smooth and not self.rough else False
        except InputError:
            return None
        return None if found is None else found in self.allowed

    def _sign(self, point: dict[str, Any]) -> int | None:
        left, right = (bounds(program.run(point, 320))[0] for program in self.sides)
        if abs(left) == abs(right) == math.inf:
            return (left > right) - (left < right)
        return sign(self.gap.run(point, 320))

    def _sign_of_limit(self, point: dict[str, Any]) -> int | None:
        """The sign of a gap that is not closing as the step shrinks."""
        gaps = []
        for digits in (100, 200):
            inputs = {**point, STEP.name: Fraction(1, 10**digits)}
            left, right = (
                [max(-100, min(100, end)) for end in bounds(s.run(inputs, 4096))] for s in self.sides
            )
            if left[1] - left[0] + right[1] - right[0] > 1e-20:
                return None  # too much has cancelled to read a value
            gaps.append(left[0] - right[0])
        return (1 if gaps[1] > 0 else -1) if abs(gaps[1]) > max(1e-12, 0.99 * abs(gaps[0])) else None


def counterexample(statement: Statement, tries: int, generator: random.Random) -> dict[str, Any] | None:
    oracles = [Oracle(statement.links[0], side) for side in (1, -1)]
    fixing = [h for h in statement.hypotheses if h.relation == "=" and isinstance(h.left, Name)]
    filters = [Oracle(hypothesis) for hypothesis in statement.hypotheses if hypothesis not in fixing]
    pool = ORDINARY if oracles[0].rough else ORDINARY * 2 + EXTREME
    names, admitted = statement.variables, 0
    for _ in range(tries * 30 if names else 1):
        point: dict[str, Any] = {name: generator.choice(pool) for name in names}
        try:
            for left, _, right in fixing:
                point[unparse(left)] = Program(right).run(point, 320)
        except InputError:
            continue
        if all(check.holds(point) for check in filters):
            if generator.choice(oracles).holds(point) is False:
                return point
            if (admitted := admitted + 1) == tries:
                break
    return None


def trials(paths: list[Path], count: int, seed: int, steps: int) -> Iterator[tuple[Claim, bool, bool]]:
    """Distinct mutants, each with whether it was proved, and whether it has a counterexample."""
    records = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    originals = [Claim(r["claim"], tuple(r["assume"]), tuple(r["define"])) for r in records if r["truth"]]
    generator, seen = random.Random(seed), set(originals)
    while count:
        claim = mutant(generator.choice(originals), generator)
        if claim in seen:
            continue
        seen.add(claim)
        try:
            statement = read_statement(claim)
            proved = decide(statement, statement.links[0], Budget(steps), refute=False).verdict == "proved"
            false = counterexample(statement, 100 if proved else 15, random.Random(count)) is not None
        except InputError:
            continue
        count -= 1
        yield claim, proved, false


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, default=[CLAIMS, CLAIMS.with_name("lemmas.jsonl")])
    parser.add_argument("--mutants", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=2000, help="of work on each mutant")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for claim, proved, false in trials(options.files, options.mutants, options.seed, options.steps):
        counts.update(
            {"mutants": 1, "with a counterexample": false, "proved": proved, "both": proved and false}
        )
        if proved and false:
            print("WRONGLY PROVED:", claim, flush=True)
    print(", ".join(f"{count:,} {label}" for label, count in counts.items()))
    return int(counts["both"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
