"""Mutate true claims, and see that the tactics alone never prove one that has a counterexample.

    python benchmarks/soundness.py [--mutants N] [--seed S] [--steps N] [FILE ...]

The prover runs with its counterexample search and its sampling switched off, and gets twice the work
that the true claim took. The oracle shares none of its algebra: it evaluates the claim with Arb at points of
its own, takes derivatives by the chain rule on the tree, and reads a limit off the values 1e-100 and 1e-200
from the point. All but the last are certified. Near misses fail in few places, so the prover's own search for
a certified counterexample is a second oracle. A mutant is counted under each rule of the true claim's proof.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import math
import random
from collections import Counter, defaultdict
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
from pacverify.symbolic.scalar import ScalarProver
from pacverify.symbolic.search.scalar_claims import decide

DATA = Path(__file__).parents[1] / "tests" / "symbolic" / "data"
NUDGES = (2, 10, 100, 1000, 10**6)  # a near miss is off by one part in so many
TOGGLED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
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


def near_miss(claim: Claim, generator: random.Random) -> Claim:
    """One constant nudged or one part scaled, a range widened, or a weak relation made strict."""
    texts, place = [claim.text, *claim.assume], generator.choice([0, generator.randint(0, len(claim.assume))])
    chain, size = parse_chain(texts[place]), generator.choice((1, -1)) / Fraction(generator.choice(NUDGES))
    nodes = _parts(chain)
    if generator.random() < 0.15:
        relations: Any = tuple(TOGGLED.get(relation, relation) for relation in chain.relations)
        texts[place] = unparse(Chain(chain.sides, relations))
    else:
        numbers = [node for node in nodes if isinstance(node, Number)]
        target = generator.choice(numbers if numbers and (place or generator.random() < 0.6) else nodes)
        if isinstance(target, Number):
            texts[place] = _with(chain, target, Number(target.value + size * (abs(target.value) or 1)))
        else:
            texts[place] = _with(chain, target, Binary("*", Number(1 + size), target))
    return replace(claim, text=texts[0], assume=tuple(texts[1:]))


def slip(claim: Claim, generator: random.Random) -> Claim:
    """An assumption dropped or closed, another relation, or one part changed."""
    chain, kind = parse_chain(claim.text), generator.random()
    if kind < 0.3 and claim.assume:
        assume = list(claim.assume)
        victim = assume.pop(generator.randrange(len(assume)))
        closed = victim.replace("< ", "<= ", generator.choice((1, 2))).replace("> ", ">= ")
        return replace(claim, assume=tuple(assume + [closed] * (kind < 0.18 and closed != victim)))
    if kind < 0.45:
        relation = generator.choice(RELATIONS[chain.relations[0]].split())
        return replace(claim, text=unparse(Chain(chain.sides, (relation,))))
    target = generator.choice(nodes := _parts(chain))
    new = changed(target, [node for node in nodes if isinstance(node, Name)], generator)
    return replace(claim, text=_with(chain, target, new))


def _parts(chain: Chain) -> list[Expr]:
    nodes = [node for side in chain.sides for node in walk(side)]
    orders = [n.arguments[0] for n in nodes if isinstance(n, Binder) and n.kind == "diff"]
    return [node for node in nodes if not any(node is order for order in orders)]


def _with(chain: Chain, target: Expr, new: Expr) -> str:
    sides = (
        fold(side, lambda n, parts: new if n is target else with_children(n, parts)) for side in chain.sides
    )
    return unparse(Chain(tuple(sides), chain.relations))


def mutants(claim: Claim, generator: random.Random) -> Iterator[tuple[Claim, Statement]]:
    """Distinct ones that can be read, near misses and slips in turn."""
    seen = {claim}
    for change in (near_miss, slip) * 200:
        if (new := change(claim, generator)) not in seen:
            seen.add(new)
            with contextlib.suppress(InputError):
                yield new, read_statement(new)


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


def is_false(statement: Statement, tries: int) -> bool:
    if counterexample(statement, tries, random.Random(0)) is not None:
        return True
    link, hypotheses = statement.links[0], statement.hypotheses
    if any(each.relation == "=" for each in hypotheses):  # the root may have no formula
        with contextlib.suppress(InputError):
            return decide(statement, link, Budget(800 + 40 * tries)).verdict == "refuted"
    return ScalarProver().point(hypotheses, Budget(40 * tries), link) is not None


def rules_of_proof(statement: Statement, budget: Budget) -> set[str]:
    """Those with which the tactics alone prove it; none if they do not."""
    try:
        proof = getattr(decide(statement, statement.links[0], budget, refute=False), "proof", None)
    except InputError:  # its assumptions contradict each other
        return set()
    return {step.rule.name for step in proof.walk()} if proof else set()


def studied(claim: Claim, steps: int) -> tuple[set[str], int]:
    """The rules of a true claim's proof, and the steps that its mutants get."""
    rules = rules_of_proof(read_statement(claim), budget := Budget(steps))
    return rules, 2 * budget.spent + 300 if rules else steps // 10


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "files", nargs="*", type=Path, default=[DATA / "claims.jsonl", *sorted(DATA.glob("*lemmas.jsonl"))]
    )
    parser.add_argument("--mutants", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=20_000, help="the most work on a true claim")
    options = parser.parse_args()
    records = [json.loads(line) for path in options.files for line in path.read_text().splitlines()]
    claims = [Claim(r["claim"], tuple(r["assume"]), tuple(r["define"])) for r in records if r["truth"]]
    generator, counts = random.Random(options.seed), defaultdict[str, Counter[str]](Counter)
    for claim in claims:
        rules, steps = studied(claim, options.steps)
        for new, statement in itertools.islice(mutants(claim, generator), -(-options.mutants // len(claims))):
            proved = bool(rules_of_proof(statement, Budget(steps)))
            false = is_false(statement, 100 if proved else 15)
            for rule in ("all", *sorted(rules)):
                counts[rule].update(
                    mutants=1, false=int(false), proved=int(proved), both=int(proved and false)
                )
            if proved and false:
                print("WRONGLY PROVED:", new, flush=True)
    for rule, row in counts.items():
        print(f"{rule:<14}", ", ".join(f"{count:,} {label}" for label, count in row.items()))
    return int(counts["all"]["both"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
