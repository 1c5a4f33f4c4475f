"""The Coq file for one verdict. `theorems_for` is run in one of the prover's processes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pacverify.coq.replay.goals import proof_lines, witness_lines
from pacverify.coq.statements import (
    FALSE,
    Calculated,
    CoqClause,
    Translation,
    asserted,
    assumed,
    clause_code,
    conclusion_lines,
    negation,
    undefined,
)
from pacverify.coq.syntax import NotExported, code, identifier
from pacverify.core.errors import InputError
from pacverify.core.findings import Verdict
from pacverify.formulas.events import INFINITY, MINUS_INFINITY
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Binder, Expr, Link, Name
from pacverify.symbolic.algebra.obstacles import Obstacle
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.findings import ClaimFinding
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.proof.tree import Proof

_MAX_BYTES = 2_000_000  # of one script


class CoqTheorem(NamedTuple):
    name: str
    statement: tuple[str, ...]  # its lines
    script: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """The theorem without its proof."""
        return f"Theorem {self.name} :\n" + "\n".join(f"  {line}" for line in self.statement) + "."


def theorems_for(statement: Statement, finding: ClaimFinding, budget: Budget) -> list[CoqTheorem] | str:
    """A theorem for each link that is proved, or one for the link that is refuted; or why there are none."""
    verdicts = [each for each in finding.links or (finding,) if isinstance(each, ClaimFinding)]
    try:
        if not statement.is_scalar:
            raise NotExported("only claims about real variables are exported")
        if finding.verdict == Verdict.REFUTED:
            number = [each.verdict for each in verdicts].index(Verdict.REFUTED)
            theorems = [_counterexample(statement, statement.links[number], verdicts[number], budget)]
        else:
            names = [f"link_{k + 1}" for k in range(len(verdicts))] if finding.links else ["claim"]
            parts = zip(names, statement.links, verdicts, strict=True)
            theorems = [_theorem(name, statement, link, each.proof, budget) for name, link, each in parts]
    except (NotExported, Obstacle) as error:
        return str(error)
    except OutOfBudget:
        return "the time for writing the proof ran out"
    except RecursionError:
        return "a formula is too deep"
    too_long = sum(len(line) for theorem in theorems for line in theorem.script) > _MAX_BYTES
    return "the proof is too long" if too_long else theorems


def _variables(statement: Statement, link: Link) -> list[str]:
    return list(dict.fromkeys(name for each in (*statement.hypotheses, link) for name in each.variables))


def _readings(link: Link) -> Iterator[Mapping[Expr, Expr]]:
    """A side that is a limit may be finite or infinite. With each choice the statement implies the link."""
    limits = [side for side in (link.left, link.right) if isinstance(side, Binder) and side.kind == "limit"]
    for ends in itertools.product((None, INFINITY, MINUS_INFINITY), repeat=len(limits)):
        yield {side: end for side, end in zip(limits, ends, strict=True) if end}


def _conclusions(link: Link) -> list[list[CoqClause]]:
    return [clauses for reading in _readings(link) if FALSE not in (clauses := asserted(link, reading))]


def _theorem(name: str, statement: Statement, link: Link, proof: Proof | None, budget: Budget) -> CoqTheorem:
    if proof is None:
        raise NotExported("the verdict comes with no proof tree")
    count, variables = itertools.count(1), " ".join(map(identifier, _variables(statement, link)))
    hypotheses = {each: [(c, f"given{next(count)}") for c in assumed(each)] for each in statement.hypotheses}
    given = [pair for pairs in hypotheses.values() for pair in pairs]
    opening = [f"forall {variables} : R,"] * bool(variables)
    opening += _packed([f"{clause_code(clause)} ->" for clause, _ in given])
    intros = [f"intros {' '.join([variables, *(label for _, label in given)])}."] * bool(opening)
    failures = []
    for clauses in _conclusions(link) or [asserted(link)]:
        try:
            lines = proof_lines(hypotheses, clauses, proof, budget)
            return CoqTheorem(name, (*opening, *conclusion_lines(clauses)), (*intros, *lines))
        except NotExported as error:
            failures.append(error)
    raise failures[0]


def _counterexample(statement: Statement, link: Link, finding: ClaimFinding, budget: Budget) -> CoqTheorem:
    """At the witness the assumptions hold, and the link is false or a side is undefined."""
    witness, names = finding.witness or {}, _variables(statement, link)
    try:
        values = {name: Translation().plain(parse_formula(witness.get(name, "0"))) for name in names}
    except InputError:
        raise NotExported("the witness is not a formula") from None
    opening = _packed([f"let {code(Name(name))} := {code(value)} in" for name, value in values.items()])
    given = [clause for each in statement.hypotheses for clause in asserted(each)]
    if any(isinstance(clause, Calculated) for clause in given):
        raise NotExported("an assumption about a derivative or a limit is not exported")
    is_undefined = finding.message.startswith("undefined")
    failures = [NotExported("a side is undefined in a way that is not exported, such as a missing limit")]
    for clauses in undefined(link) if is_undefined else _conclusions(negation(link)):
        try:
            clauses = list(dict.fromkeys([*given, *clauses]))
            lines = witness_lines(values, clauses, budget)
            return CoqTheorem("counterexample", (*opening, *conclusion_lines(clauses)), tuple(lines))
        except NotExported as error:
            failures.append(error)
    raise failures[0 if is_undefined else min(1, len(failures) - 1)]


def _packed(parts: Sequence[str], width: int = 80) -> list[str]:
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) < width:
            lines[-1] += f" {part}"
        else:
            lines.append(part)
    return lines
