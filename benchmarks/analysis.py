"""The prover on sums, integrals, optima and whole numbers: its score and time, and a search for false proofs.

    python benchmarks/analysis.py [--mutants COUNT [--seed SEED] [--of ID...]]

A mutant is a labelled claim with one small change, to the claim or to an assumption. It goes to the prover
with the search for counterexamples off. One that is proved is then evaluated with certified numbers at many
points, and must be defined and true at each.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import time
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from pacverify.core.errors import FormulaError, InputError
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Chain,
    Expr,
    Link,
    Name,
    Negate,
    Number,
    Unknown,
    children,
    fold,
    substitute,
    with_children,
)
from pacverify.formulas.unparse import unparse
from pacverify.numeric.binders.work import allowance
from pacverify.numeric.certified.intervals import UndefinedError, bounds
from pacverify.numeric.certified.program import Program
from pacverify.symbolic.algebra.signs import MEANINGS
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.probability.deciding import decide

CLAIMS = Path(__file__).parents[1] / "tests" / "symbolic" / "analysis" / "claims.jsonl"
WHOLE = [Fraction(k) for k in (-3, -2, -1, 0, 0, 1, 1, 2, 2, 3, 4, 5, 9)]
REAL = [*WHOLE, *(Fraction(k, 8) for k in (-12, -7, -4, 1, 1, 2, 3, 4, 4, 6, 7, 7, 12))]
OTHER_KINDS = {
    "sum": ["prod"],
    "prod": ["sum"],
    "inf": ["sup", "minimum"],
    "sup": ["inf", "maximum"],
    "minimum": ["maximum", "inf"],
    "maximum": ["minimum", "sup"],
}
# An unknown family is tried with values in (0, 1), which is all that the labelled claims assume of one.
FAMILY = parse_formula("(1 + 3*i^2 + i - 7*floor((3*i^2 + i)/7))/8")


def labelled() -> list[dict]:
    return list(map(json.loads, CLAIMS.read_text(encoding="utf-8").splitlines()))


def read(record: dict) -> Statement:
    return read_statement(Claim(record["claim"], tuple(record["assume"])))


def changes(node: Expr) -> Iterator[Expr]:
    """Every formula that differs by one small slip."""
    if isinstance(node, Number):
        yield from (Number(node.value + 1), Number(node.value - 1), Number(node.value / 2))
    elif isinstance(node, Name):
        yield from (Binary(sign, node, Number(Fraction(1))) for sign in ("+", "-"))
        yield Negate(node)
    elif isinstance(node, Negate):
        yield node.operand
    elif isinstance(node, Binary):
        yield replace(node, operator={"+": "-", "-": "+", "*": "/", "/": "*", "^": "*"}[node.operator])
        yield node.left
    elif isinstance(node, Binder):
        yield from (replace(node, kind=kind) for kind in OTHER_KINDS.get(node.kind, ()))
        yield replace(node, mark="[]" * (not node.mark and node.kind in ("inf", "sup", "minimum", "maximum")))
    elif isinstance(node, Call) and node.function in ("floor", "ceil", "min", "max"):
        yield replace(
            node, function={"floor": "ceil", "ceil": "floor", "min": "max", "max": "min"}[node.function]
        )
    parts = [] if isinstance(node, Call) and node.function == "KL" else list(children(node))
    for place, part in enumerate(parts):
        yield from (with_children(node, [*parts[:place], new, *parts[place + 1 :]]) for new in changes(part))


def changed_link(link: Link, chance: random.Random) -> Link:
    options = [link._replace(left=new) for new in changes(link.left)]
    options += [link._replace(right=new) for new in changes(link.right)]
    return chance.choice(options) if options and chance.random() < 0.7 else link


def mutant(statement: Statement, chance: random.Random) -> Statement:
    link, hypotheses, kind = statement.links[0], list(statement.hypotheses), chance.random()
    if hypotheses and kind < 0.4:
        old = hypotheses.pop(chance.randrange(len(hypotheses)))
        looser = {"<": "<=", ">": ">="}.get(old.relation, old.relation)
        hypotheses += [changed_link(old, chance)._replace(relation=looser)] * (kind < 0.27)
    elif statement.integers and kind < 0.46:
        statement = replace(
            statement, integers=statement.integers - {chance.choice(sorted(statement.integers))}
        )
    else:
        new = changed_link(link, chance)
        turned = new._replace(relation=chance.choice(["<", "<=", "=", ">=", ">"]))
        link = turned if new == link or chance.random() < 0.4 else new
    return replace(statement, links=(link,), hypotheses=tuple(hypotheses))


def _numerical(node: Expr, parts: list[Expr]) -> Expr:
    if isinstance(node, Unknown):
        return substitute(FAMILY, {"i": parts[0]})
    is_divergence = isinstance(node, Call) and node.function == "KL"
    return Call("abs", (parts[0],)) if is_divergence else with_children(node, parts)


def signs_at(link: Link, point: dict[str, Fraction]) -> set[int] | None:
    """The signs that left - right may have: none if it is undefined or infinite, and None if unknown."""
    try:
        with allowance(150_000):
            low, high = bounds(Program(fold(Binary("-", link.left, link.right), _numerical)).run(point, 24))
    except FormulaError as error:
        return set() if isinstance(error, UndefinedError) else None
    possible = {sign for sign, holds in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if holds}
    return set() if low == high and isinstance(low, float) else possible


def fault(statement: Statement, chance: random.Random, points: int) -> str | None:
    """A point at which the claim fails. A term with no certified value at any point is suspect too."""
    link, seen, valued = statement.links[0], set(), 0
    for _ in range(60 * points):
        point = {v: chance.choice(WHOLE if v in statement.integers else REAL) for v in statement.variables}
        signs = ((signs_at(each, point), MEANINGS[each.relation]) for each in statement.hypotheses)
        if str(point) in seen or not all(found and found <= allowed for found, allowed in signs):
            continue
        seen.add(str(point))
        found = signs_at(link, point)
        if found is not None and not found & MEANINGS[link.relation]:
            return f"fails at { ({name: str(value) for name, value in point.items()}) }"
        valued += found is not None
        if len(seen) == points:
            break
    return "has no certified value" if seen and not valued else None


def written(statement: Statement) -> str:
    links = (statement.links[0], *statement.hypotheses)
    texts = [unparse(Chain((link.left, link.right), (link.relation,))) for link in links]
    return "; ".join([*texts, *(f"{name} in Z" for name in sorted(statement.integers))])


def hunt(
    count: int, seed: int, steps: int = 6_000, points: int = 10, names: Collection[str] = ()
) -> tuple[Counter[str], list[str]]:
    """The verdicts on mutants, and those proofs that certified values do not bear out."""
    chance, verdicts, faults = random.Random(seed), Counter[str](), []
    records = [each for each in labelled() if not names or each["id"] in names]
    for _ in range(count):
        statement = mutant(read(chance.choice(records)), chance)
        try:
            verdict = decide(statement, statement.links[0], Budget(steps), refute=False).verdict.value
        except InputError:
            verdict = "refused"
        verdicts[verdict] += 1
        if verdict == "proved" and (why := fault(statement, random.Random(seed), points)):
            faults.append(f"{written(statement)}: {why}")
    return verdicts, faults


def score() -> None:
    outcomes, times = Counter[str](), []
    for record in labelled():
        statement, start = read(record), time.process_time()
        verdict = decide(statement, statement.links[0], Budget(Budget.for_seconds(10).steps)).verdict.value
        times.append(time.process_time() - start)
        is_right = (verdict == "proved") == record["truth"]
        outcomes[verdict if verdict == "undecided" else "right" if is_right else "wrong"] += 1
    print(f"{dict(outcomes)}; median {statistics.median(times):.2f} s, slowest {max(times):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutants", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--of", nargs="*", default=(), metavar="ID")
    options = parser.parse_args()
    if options.mutants:
        tally, suspects = hunt(options.mutants, options.seed, names=options.of)
        print(dict(tally), f"{len(suspects)} proofs not borne out", *suspects, sep="\n")
        raise SystemExit(bool(suspects))
    score()
