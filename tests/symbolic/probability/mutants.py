"""Small changes to true claims, for seeing that the rules never prove what a finite model refutes."""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from pacverify.formulas.tree import Binary, Binder, Call, Name, Negate, Number, fold, with_children
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim, Statement
from pacverify.symbolic.probability.hypotheses.session import Session
from pacverify.symbolic.probability.models.preparing import walkers
from pacverify.symbolic.probability.search.prover import Prover
from pacverify.symbolic.probability.statements import prepared

CLAIMS = [
    json.loads(line) for line in Path(__file__).with_name("claims.jsonl").read_text("utf-8").splitlines()
]
RELATIONS = {
    "<=": ["<", ">=", "="],
    ">=": [">", "<=", "="],
    "<": ["<=", ">"],
    ">": [">=", "<"],
    "=": ["<", "<="],
}
SWAPS = {"+": "-", "-": "+", "*": "/", "/": "*", "max": "min", "min": "max", "and": "or", "or": "and"}
SWAPS |= {"sup": "inf", "inf": "sup", "sum": "prod", "E": "Var", "exists": "forall", "forall": "exists"}
SWAPS |= {"exp": "abs", "log": "sqrt", "ln": "sqrt", "sqrt": "log"}


def read(case: dict) -> Statement:
    return read_statement(Claim(case["claim"], tuple(case["assume"]), tuple(case["define"])))


def _changes(node):
    if isinstance(node, Number):
        return [
            Number(node.value * 2),
            Number(node.value / 2),
            Number(node.value + 1),
            Number(node.value - 1),
        ]
    if isinstance(node, Binary) and node.operator in SWAPS:
        swapped = replace(node, left=node.right, right=node.left)
        return [replace(node, operator=SWAPS[node.operator]), node.left, node.right, swapped]
    if isinstance(node, Negate):
        return [node.operand]
    if isinstance(node, Binder):
        scaled = [
            Binary("*", Number(Fraction(k)), node) for k in (-1, 2) if node.kind not in ("forall", "exists")
        ]
        return [*scaled, replace(node, kind=SWAPS.get(node.kind, node.kind))]
    if isinstance(node, Call):
        names = RELATIONS.get(node.function) or [SWAPS.get(node.function, node.function)]
        turned = [replace(node, arguments=node.arguments[::-1])] * (node.function in ("KL", "kl"))
        inner = list(node.arguments) * (node.function in ("abs", "sqrt", "exp"))
        return [replace(node, function=name) for name in names] + turned + inner
    return [Name("pi" if node.name == "rho" else "rho")] if node in (Name("rho"), Name("pi")) else []


def _changed(link, generator):
    if generator.random() < 0.2:
        return link._replace(relation=generator.choice(RELATIONS.get(link.relation, ["="])))
    options = [(node, new) for node in link.nodes for new in _changes(node) if new != node]
    old, new = generator.choice(options or [(None, None)])
    return link.map(lambda side: fold(side, lambda n, parts: new if n is old else with_children(n, parts)))


def _mutant(statement: Statement, generator: random.Random) -> Statement:
    fields = [name for name in ("hypotheses", "general", "independent") if getattr(statement, name)]
    if not fields or generator.random() < 0.6:
        return replace(statement, links=(_changed(statement.links[0], generator),))
    parts = list(getattr(statement, name := generator.choice(fields)))
    old = parts.pop(generator.randrange(len(parts)))
    if name != "independent" and generator.random() < 0.6:
        parts.append(
            old._replace(link=_changed(old.link, generator))
            if name == "general"
            else _changed(old, generator)
        )
    return replace(statement, **{name: tuple(parts)})


def mutants(seed: int, prefix: str = "") -> Iterator[Statement]:
    """Each differs from a true link in one place or two, and none comes twice. `prefix` chooses ids."""
    generator, seen = random.Random(seed), set()
    statements = [read(case) for case in CLAIMS if case["truth"] and case["id"].startswith(prefix)]
    links = [replace(each, links=(link,)) for each in statements for link in each.links]
    while True:
        mutant = generator.choice(links)
        for _ in range(generator.choice((1, 1, 2))):
            mutant = _mutant(mutant, generator)
        if (key := (*mutant.meaning, mutant.independent)) not in seen:
            seen.add(key)
            yield prepared(mutant, mutant.links[0])


def is_refuted(statement: Statement, steps: int) -> bool:
    budget = Budget(steps)
    try:
        found = walkers(statement, statement.links[0], Prover.start(Session(statement, budget)), budget)
        return any(walker.walk(steps // 10) or walker.undefined for walker in found)
    except (OutOfBudget, Obstacle):
        return False


def is_proved(statement: Statement, steps: int) -> bool:
    """By the rules alone: no model steers or stops the search."""
    try:
        return Prover.start(Session(statement, Budget(steps))).prove(statement.links[0]) is not None
    except (OutOfBudget, Obstacle):
        return False
