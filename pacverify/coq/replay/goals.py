"""The script for a whole statement: its cases, and in each the clauses of its conclusion."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pacverify.coq.replay import algebra_rules, calculus_rules  # noqa: F401  (they register the rules)
from pacverify.coq.replay.derivatives import NearbyScript, around, derivative
from pacverify.coq.replay.forms import Held, form
from pacverify.coq.replay.limits import Approach
from pacverify.coq.replay.normal_forms import adopt, as_gap, equal, holds, normal, signed, substituting
from pacverify.coq.replay.reductions import direct_proof, establish, suppose
from pacverify.coq.replay.script import Equated, ProofState, Script, UnknownSign, conjunction
from pacverify.coq.replay.steps import by_cases, offer_all, premise, split, unknown
from pacverify.coq.statements import Calculated, CoqClause, KlFinite, Provided, all_of, clause_code, negation
from pacverify.coq.syntax import NotExported, argument, code
from pacverify.core.errors import InputError
from pacverify.formulas.events import INFINITY, MINUS_INFINITY, ONE, ZERO
from pacverify.formulas.tree import Binary, Chain, Expr, Link, Name, substitute
from pacverify.symbolic.algebra.signs import NEGATIVE, NULL, POSITIVE, RELATIONS, Signs
from pacverify.symbolic.algebra.terms import Term
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.claims.statement import Statement
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search import scalar_claims

_LEAVES = ("ALGEBRA", "DIFFERENCE", "INFINITE", "VALUES")
_MAX_SPLITS = 4  # beyond those of the proof tree
_ASKING_STEPS = 4000
Hypotheses = Mapping[Link, Sequence[tuple[CoqClause, str]]]  # each assumption's clauses, with their names


def proof_lines(
    hypotheses: Hypotheses, clauses: Sequence[CoqClause], proof: Proof, budget: Budget
) -> list[str]:
    script = Script(ProofState(budget, _Asker(), _restate))
    for link, named in hypotheses.items():
        suppose(script, link, named)
    return _finished(script, lambda: _close(script, clauses, proof))


def witness_lines(values: Mapping[str, Expr], clauses: Sequence[CoqClause], budget: Budget) -> list[str]:
    """For a statement that begins by giving the variables their values."""
    script = Script(ProofState(budget, _Asker(), _restate))
    for name, value in values.items():
        script.lines.append(f"intro {code(Name(name))}.")
        proof = script.lemma(f"{code(Name(name))} = {code(value)}", "reflexivity")
        script.lines.append(f"clearbody {code(Name(name))}.")
        script.values[name] = Equated(value, normal(script, value).term, proof)
    return _finished(script, lambda: _conclude(script, clauses))


def _finished(script: Script, close: Callable[[], str]) -> list[str]:
    try:
        last = close()
    except UnknownSign as error:
        raise script.state.failure or error from None
    return [*script.lines, f"{last}."]


def _close(script: Script, clauses: Sequence[CoqClause], step: Proof) -> str:
    rule = step.rule.name
    if rule == "CASES":
        return split(script, step, lambda inner, part: _close(inner, clauses, part))
    if rule == "SUBSTITUTION":
        offer_all(script, step.premises[:-1])
        return _close(substituting(script, algebra_rules.values_of(step)), clauses, step.premises[-1])
    if rule == "IMPOSSIBLE":
        return algebra_rules.impossible(script, step)
    if rule == "UNFOLDED":  # the statement has the closed forms already
        return _close(script, clauses, step.premises[-1])
    if rule not in _LEAVES:
        return _reduced(script, clauses, step)
    offer_all(script, step.premises)
    if rule == "DIFFERENCE":
        adopt(script, premise(script, step.premises[-1]))
    return _splitting(script, clauses, _MAX_SPLITS)


def _reduced(script: Script, clauses: Sequence[CoqClause], step: Proof) -> str:
    failure = unknown(step)
    if step.rule.name in ("GENERALISED", "LEMMA", "LOG_OF_SIDES"):
        try:
            establish(block := script.branch(), step, _close)
            last = _splitting(block, clauses, _MAX_SPLITS)
            script.lines += block.lines
            return last
        except NotExported as error:
            failure = error
    if (proof := direct_proof(step.conclusion, script.given, script.state.budget)) is None:
        raise failure
    return _close(script, clauses, proof)


def _splitting(script: Script, clauses: Sequence[CoqClause], splits: int) -> str:
    """Coq's route to a limit may need the sign of a parameter that the prover's did not."""
    try:
        return _conclude(script, clauses)
    except UnknownSign as error:
        term = error.term
        if not splits or not error.open or any(name.startswith("\0") for name in term.variables):
            raise

    def finish(signs: Signs, inner: Script) -> str:
        for member in term.atoms if signs == NULL else ():
            parts = term.coefficients(member)
            if term.moving(member.name) == [member] and len(parts) == 2 and parts[1].rational is not None:
                inner = substituting(inner, {member.name: -parts[0] / parts[1]})
                break
        return _splitting(inner, clauses, splits - 1)

    *cases, last = [signs for signs in (NULL, POSITIVE, NEGATIVE) if signs <= script.fact(term).signs]
    return by_cases(script, [(term, signs, partial(finish, signs)) for signs in cases], partial(finish, last))


def _conclude(script: Script, clauses: Sequence[CoqClause]) -> str:
    values: dict[str, Expr] = {}
    proofs = []
    for clause in clauses:
        if isinstance(clause := _with_values(clause, values), Calculated):
            value, found = _calculated(script, clause)
            values |= {clause.value.name: value} if isinstance(clause.value, Name) else {}
            proofs += found
        else:
            proofs.append(_proved(script, clause))
    witnesses = f"exists {', '.join(map(argument, values.values()))}; " * bool(values)
    return f"{witnesses}exact {conjunction(proofs)}"


def _with_values(clause: CoqClause, values: Mapping[str, Expr]) -> CoqClause:
    match clause:
        case Link():
            return clause.map(lambda side: substitute(side, values))
        case KlFinite(q, p):
            return replace(clause, q=substitute(q, values), p=substitute(p, values))
        case Provided(conditions, inner):
            return Provided(
                tuple(_with_values(each, values) for each in conditions), _with_values(inner, values)
            )
    return replace(clause, point=clause.point and substitute(clause.point, values))


def _proved(script: Script, clause: CoqClause) -> str:
    match clause:
        case Link():
            return holds(script, clause)
        case KlFinite(q, p, wanted):
            finite, tactic = _finiteness(script, q, p)
            if finite != wanted:
                raise NotExported("an infinite kl is exported only as a whole side")
            return script.lemma(clause_code(clause), tactic)
        case Provided((condition,), inner):
            if (opposite := _refuted(script, condition)) is None:
                return f"(fun _ => {_proved(script, inner)})"
            return f"(fun absurd => False_ind _ ({opposite} absurd))"
    raise NotExported("a statement has too many conditions")


def _refuted(script: Script, condition: CoqClause) -> str | None:
    if isinstance(condition, KlFinite) and not _finiteness(script, condition.q, condition.p)[0]:
        return _proved(script, replace(condition, holds=False))
    if isinstance(condition, Link) and condition.relation == "=":
        gap = normal(script, Binary("-", condition.left, condition.right)).term
        return holds(script, negation(condition)) if script.sign(gap) else None
    return None


def _finiteness(script: Script, q: Expr, p: Expr) -> tuple[bool, str]:
    """Whether kl(q, p) is finite, and the tactic that shows it."""
    finite, known = True, []
    for mass, other in ((q, p), (Binary("-", ONE, q), Binary("-", ONE, p))):
        terms = [normal(script, part).term for part in (mass, other)]
        if script.fact(terms[0]).signs != NULL and not script.sign(terms[1]):
            finite &= not script.sign(terms[0])
        known += [signed(script, mass), signed(script, other)]
    return finite, f"{script.only(known)}; unfold kl_finite; linear"


def _calculated(script: Script, clause: Calculated) -> tuple[Expr, list[str]]:
    """The value of a derivative or a limit, and the proofs of the clause's parts."""
    x = script.new_variable("x")
    body = substitute(clause.body, {clause.variable.name: x})
    nearby = [_with_values(each, {clause.variable.name: x}) for each in clause.nearby]
    if clause.order and clause.point:
        value, proof = derivative(script, body, x, clause.point, clause.order)
        return value, [_all_near(around(script, x, clause.point), nearby)] * bool(nearby) + [proof]
    values, limits, domains = list[Expr](), list[str](), list[str]()
    for place in ("Above", "Below") if clause.place == "Beside" else (clause.place,):
        approach = Approach(script, x, place, clause.point)
        value, proof = approach.limit(body)
        if _kind(value) != _kind(clause.value) or (values and _kind(value) != _kind(values[0])):
            raise NotExported(
                "a limit is exported only if it is finite in every case, or infinite in every case"
            )
        values.append(value)
        limits.append(
            proof if value == values[0] else f"(tends_to {proof} {_same(script, value, values[0])})"
        )
        moved = [_with_values(each, {x.name: approach.position}) for each in nearby]
        domains += [approach.near(all_of(nearby), _all_near(approach.nearby(), moved))] if nearby else []
    if clause.place == "Beside":
        limits, domains = [f"(tends_beside {' '.join(limits)})"], [f"(near_beside {' '.join(domains)})"]
    return values[0], domains * bool(nearby) + limits


def _kind(value: Expr) -> Expr | None:
    return value if value in (INFINITY, MINUS_INFINITY) else None


def _same(script: Script, first: Expr, second: Expr) -> str:
    if normal(script, first).term != normal(script, second).term:
        raise NotExported("a limit that differs on its two sides is not exported")
    return script.lemma(f"{code(first)} = {code(second)}", equal(script, first, second))


def _all_near(near: NearbyScript, clauses: Sequence[CoqClause]) -> str:
    return near.conclude_all(all_of(clauses), [_proved(near, clause) for clause in clauses])


def _restate(script: Script, wanted: Link | None) -> None:
    """The assumption that a step names, or else all that can be read with the signs at hand."""
    assumptions = {
        k: v for outer in script.ancestors() for k, v in outer.assumptions.items() if k in script.given
    }
    for link in [wanted] if wanted and wanted in assumptions else assumptions:
        for clause, name in assumptions[link]:
            with contextlib.suppress(NotExported), _quietly(script, link != wanted):
                if isinstance(clause, Provided):
                    name = f"({name} {' '.join(_proved(script, each) for each in clause.conditions)})"
                    clause = clause.clause
                if isinstance(clause, Link):
                    adopt(script, as_gap(clause, name))


@contextlib.contextmanager
def _quietly(script: Script, quiet: bool) -> Iterator[None]:
    state, before = script.state, script.state.asking
    state.asking = before and not quiet
    try:
        yield
    finally:
        state.asking = before


class _Asker:
    """Has the prover prove a sign that its tree leaves out, such as that of one factor of a denominator."""

    def __init__(self) -> None:
        self._asked: dict[tuple[tuple[Link, ...], Link], Proof | None] = {}
        self._busy: list[Link] = []

    def __call__(self, script: Script, term: Term, signs: Signs) -> Held | None:
        if not script.state.asking or signs not in RELATIONS or not term.variables or self._busy[3:]:
            return None
        link, given = Link(form(term), RELATIONS[signs], ZERO), tuple(script.given)
        if (given, link) not in self._asked:
            self._asked[given, link] = _proof_of(link, given, script.state.budget)
        if link in self._busy or (proof := self._asked[given, link]) is None:
            return None
        self._busy.append(link)
        try:
            block = script.branch()
            last = _close(block, [link], proof)
            return script.hold(form(term), signs, [*block.lines, f"{last}."])
        except NotExported:
            return None
        finally:
            self._busy.pop()


def _proof_of(link: Link, given: tuple[Link, ...], budget: Budget) -> Proof | None:
    statement = Statement(Chain((link.left, link.right), (link.relation,)), (link,), given)
    try:
        return getattr(scalar_claims.decide(statement, link, budget.part(0.3, _ASKING_STEPS)), "proof", None)
    except (InputError, OutOfBudget):
        return None
