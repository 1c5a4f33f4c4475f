"""The prover's score and time on labelled claims, beside plain SymPy's.

    python benchmarks/prover.py [FILE ...]

Each claim gets 10 s. Times are processor time in this process, with the parsing. Plain SymPy gets the
symbols' signs and the equations, and is asked to `simplify` the relation, then the difference; an identity
counts as refuted if `equals` says so.
"""

from __future__ import annotations

import json
import operator
import signal
import statistics
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import sympy

from pacverify.formulas.calls import closed_form
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Negate, Number, fold
from pacverify.symbolic.budget import Budget
from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.search.scalar_claims import decide

CLAIMS = Path(__file__).parents[1] / "tests" / "symbolic" / "data" / "claims.jsonl"
SECONDS = 10
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
FUNCTIONS = {
    **{name: getattr(sympy, name) for name in ("exp", "log", "ln", "sqrt", "sinh", "cosh", "tanh")},
    **{"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max},
    **{"log2": lambda x: sympy.log(x, 2), "log10": lambda x: sympy.log(x, 10)},
    "diff": lambda f, x, order, point: sympy.diff(f, x, order).subs(x, point),
    "limit": lambda f, x, a, side="+-": sympy.limit(f, x, a, side) if a.is_finite else sympy.limit(f, x, a),
}


def by_prover(claim: Claim) -> bool | None:
    statement = read_statement(claim)
    verdict = decide(statement, statement.links[0], Budget.for_seconds(SECONDS)).verdict
    return None if verdict == "undecided" else verdict == "proved"


def to_sympy(formula: Expr, symbols: dict[str, Any]) -> Any:
    def combine(node: Expr, parts: list[Any]) -> Any:
        if isinstance(node, Number):
            return sympy.Rational(node.value.numerator, node.value.denominator)
        if isinstance(node, Name):
            return symbols.get(node.name, sympy.Symbol(node.name, real=True))
        if isinstance(node, Constant):
            return {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}[node.name]
        if isinstance(node, Negate):
            return -parts[0]
        if isinstance(node, Binder):
            x = symbols.get(node.variable, sympy.Symbol(node.variable, real=True))
            return FUNCTIONS[node.kind](parts[0], x, *parts[1:], *node.mark)
        if isinstance(node, Call) and node.function == "kl" and (body := closed_form("kl")):
            return to_sympy(body, dict(zip("qp", parts, strict=True)))
        return (OPERATORS[node.operator] if isinstance(node, Binary) else FUNCTIONS[node.function])(*parts)

    return fold(formula, combine)


def by_sympy(claim: Claim) -> bool | None:
    statement, symbols = read_statement(claim), dict[str, Any]()
    for left, relation, right in statement.hypotheses:
        name, bound = (left, right) if relation.startswith(">") else (right, left)
        if isinstance(name, Name) and bound == Number(Fraction(0)) and relation not in ("=", "!="):
            symbols[name.name] = sympy.Symbol(
                name.name, **{"nonnegative" if "=" in relation else "positive": True}
            )
    signal.alarm(SECONDS)
    try:
        for left, relation, right in statement.hypotheses:
            if relation == "=" and isinstance(left, Name):
                symbols[left.name] = to_sympy(right, symbols)
        left, relation, right = statement.links[0]
        first, second = to_sympy(left, symbols), to_sympy(right, symbols)
        if relation == "=":
            answer = first == second or sympy.simplify(first - second) == 0 or first.equals(second)
        else:
            answer = sympy.simplify(sympy.Rel(sympy.simplify(first - second), 0, relation))
        return bool(answer) if answer in (True, False) else None
    except Exception:  # SymPy's own failures, an unknown function, or the alarm
        return None
    finally:
        signal.alarm(0)


def score(name: str, method: Callable[[Claim], bool | None], records: list[dict[str, Any]]) -> float:
    answers, times = [], []
    for record in records:
        start = time.process_time()
        answers.append(method(Claim(record["claim"], tuple(record["assume"]), tuple(record["define"]))))
        times.append(time.process_time() - start)
    right = sum(answer == record["truth"] for answer, record in zip(answers, records, strict=True))
    undecided, median = answers.count(None), statistics.median(times)
    print(
        f"{name:<10} {right} right, {len(records) - right - undecided} wrong, {undecided} undecided; "
        f"median {median:.3f} s, 90th percentile {statistics.quantiles(times, n=10)[-1]:.2f} s",
        flush=True,
    )
    return median


def interrupt(*_: object) -> None:
    raise TimeoutError


def main() -> None:
    signal.signal(signal.SIGALRM, interrupt)
    for path in map(Path, sys.argv[1:] or [str(CLAIMS)]):
        records = [json.loads(line) for line in path.read_text().splitlines()]
        print(f"{len(records)} claims of {path.name}")
        ours, theirs = score("pacverify", by_prover, records), score("SymPy", by_sympy, records)
        print(f"median time against SymPy's: {ours / theirs:.2f}×")


if __name__ == "__main__":
    main()
