"""The rules that trade a link for other links: lemmas, generalising, and taking logarithms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pacverify.coq.replay.forms import WORDS
from pacverify.coq.replay.normal_forms import adopt, as_gap, holds, signed
from pacverify.coq.replay.script import Script
from pacverify.coq.replay.steps import unknown
from pacverify.coq.statements import CoqClause, Translation
from pacverify.coq.syntax import NotExported, argument, code, link_code
from pacverify.core.errors import InputError
from pacverify.formulas.events import INFINITY, MINUS_INFINITY
from pacverify.formulas.tree import Call, Link, Name, substitute
from pacverify.symbolic.algebra.signs import MEANINGS, POSITIVE
from pacverify.symbolic.budget import Budget, OutOfBudget
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.link_search import LinkSearch
from pacverify.symbolic.search.strategies.tasks import Task

# The last tactic of a block that proves these clauses by this step.
Closer = Callable[[Script, Sequence[CoqClause], Proof], str]

_DEPTH = 8
_STEPS = 60_000


def direct_proof(link: Link, given: Sequence[Link], budget: Budget) -> Proof | None:
    """A proof by cases and signs alone, for a link whose own proof cites a lemma or has no export."""
    try:
        attempt = LinkSearch(budget.part(0.5, _STEPS), ()).attempt(Task(link, tuple(given)))
        return attempt.proof() if attempt.directly(_DEPTH) else None
    except (InputError, OutOfBudget):
        return None


def _plain(link: Link) -> Link:
    work = Translation()
    plain = link.map(work.plain)
    if work.values:
        raise NotExported("a step about a derivative or a limit is exported only as the last")
    return plain


def suppose(script: Script, link: Link, clauses: Sequence[tuple[CoqClause, str]]) -> None:
    """Puts a hypothesis in force. A clause with no call is read at once, the others when they are used."""
    script.given.append(link)
    script.assumptions[link] = clauses
    for clause, name in clauses:
        if isinstance(clause, Link):
            script.links[clause] = name
            if not any(map(_needs_signs, clause.nodes)):
                adopt(script, as_gap(clause, name))


def _needs_signs(node: Any) -> bool:
    divides = getattr(node, "operator", "") == "/" and bool(Link(node.right, "=", node.right).variables)
    return divides or isinstance(node, Call)


def establish(script: Script, step: Proof, close: Closer) -> None:
    """Adds the step's conclusion to the block's links."""
    link, rule = _plain(step.conclusion), step.rule.name
    if rule == "LEMMA":
        proof = _by_lemma(script, step, close)
    elif rule == "GENERALISED":
        proof = _generalised(script, step, close)
    elif rule == "LOG_OF_SIDES":
        establish(script, step.premises[-1], close)
        logs = link.map(lambda side: Call("log", (side,)))
        sides = " ".join(signed(script, side, POSITIVE).proof for side in (link.left, link.right))
        gap = as_gap(logs, holds(script, logs)).proof
        proof = f"(by_gap {WORDS[MEANINGS[link.relation]]} _ _ (by_logarithms {sides} {gap}))"
    else:
        last = close(block := script.branch(), [link], step)
        proof = script.lemma(link_code(link), [*block.lines, f"{last}."])
    script.links[link] = script.lemma(link_code(link), f"exact {proof}")


def _for_all(
    script: Script, inner: Script, names: Sequence[Name], given: Sequence[Link], step: Proof, close: Closer
) -> str:
    labels, goal = [script.fresh("given") for _ in given], _plain(step.conclusion)
    for link, label in zip(given, labels, strict=True):
        suppose(inner, link, [(_plain(link), label)])
    last, variables = close(inner, [goal], step), " ".join(map(code, names))
    statement = " -> ".join(map(link_code, [*map(_plain, given), goal]))
    opening = f"{'' if inner.parent else 'clear; '}intros {' '.join([variables, *labels])}."
    return script.lemma(f"forall {variables} : R, {statement}", [opening, *inner.lines, f"{last}."])


def _instance(script: Script, lemma: str, values: Sequence[Link], given: Sequence[Link]) -> str:
    put = {_variable(each): Translation().plain(each.right) for each in values}
    proofs = []
    for link in (_plain(each).map(lambda side: substitute(side, put)) for each in given):
        if not any(link in outer.links for outer in script.ancestors()):
            for known, name in list(script.links.items()):
                adopt(script, as_gap(known, name))
            script.state.restate(script, None)
        proofs.append(holds(script, link))
    return f"({lemma} {' '.join([*map(argument, put.values()), *proofs])})"


def _variable(value: Link) -> str:
    assert isinstance(value.left, Name)
    return value.left.name


def _by_lemma(script: Script, step: Proof, close: Closer) -> str:
    """Coq is not asked to believe a lemma: it is proved again, in general."""
    lemma, guards, values = (_any(step, name) for name in ("lemma", "guards", "values"))
    if (proof := direct_proof(lemma, guards, script.state.budget)) is None:
        raise NotExported(f"a lemma that it cites has no exported proof: {step.arguments['label']}")
    general = _for_all(script, Script(script.state), [each.left for each in values], guards, proof, close)
    for each in step.premises:
        establish(script, each, close)
    return _instance(script, general, values, guards)


def _generalised(script: Script, step: Proof, close: Closer) -> str:
    *reasons, main = step.premises
    if main.rule.name != "FOR_ANY":
        raise unknown(step)
    for each in reasons:
        if not {each.conclusion.left, each.conclusion.right} & {INFINITY, MINUS_INFINITY}:
            establish(script, each, close)
    names, parts = _any(step, "names"), _any(step, "parts")
    general = _for_all(script, script.branch(), names, main.hypotheses, main.premises[0], close)
    return _instance(
        script, general, [Link(n, "=", p) for n, p in zip(names, parts, strict=True)], main.hypotheses
    )


def _any(step: Proof, name: str) -> Any:
    return step.arguments[name]
