"""Using a lemma: the parts that it speaks of become any numbers that obey it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from pacverify.formulas.tree import Binary, Call, Expr, Link, Name, children, free_names, substitute, walk
from pacverify.symbolic.claims.statement import General, is_scalar
from pacverify.symbolic.proof.rules import ScalarRule
from pacverify.symbolic.proof.tree import Proof
from pacverify.symbolic.search.strategies.guesses import Match, matches
from pacverify.symbolic.search.strategies.tasks import (
    Helper,
    Reduction,
    Task,
    finite,
    fresh_names,
    generalised,
    hidden,
    put,
    quietly,
    supposing,
)

_MAX_TRIED = 24  # instances, of all lemmas together
Pairs = tuple[tuple[Expr, Expr], ...]  # parts of a lemma, each with the part of the claim that it matches


def with_a_lemma(task: Task, helper: Helper) -> Iterator[Reduction]:
    parts = list(
        dict.fromkeys(n for link in (task.link, *task.hypotheses) for n in link.nodes if children(n))
    )
    parts = [part for part in parts if free_names(part) and set(free_names(part)) <= set(task.variables)]
    found = (
        _apart_from_exceptions(task, lemma, values, pairs)
        for lemma in helper.lemmas
        if all(is_scalar(node) for link in (lemma.link, *lemma.guards) for node in link.nodes)
        for values, pairs in _instances(lemma, parts, task)
    )
    yield from itertools.islice(found, _MAX_TRIED)


def _handles(lemma: General) -> list[Expr]:
    """The parts by which a lemma is recognised: its left side, and its functions and powers."""
    nodes = [node for node in lemma.link.nodes if _is_transcendental(node)]
    outer = [node for node in nodes if not any(node in walk(other) for other in nodes if other != node)]
    return list(dict.fromkeys(side for side in (lemma.link.left, *outer, lemma.link.right) if children(side)))


def _is_transcendental(node: Expr) -> bool:
    if isinstance(node, Call):
        return node.function not in ("sqrt", "min", "max", "abs")
    return isinstance(node, Binary) and node.operator == "^" and bool(free_names(node.right))


def _instances(lemma: General, parts: Sequence[Expr], task: Task) -> Iterator[tuple[Match, Pairs]]:
    """A handle on the lemma's left is matched first, and then as many of the others as will fit."""
    variables, handles, seen = set(lemma.variables), _handles(lemma), []
    for first in (handle for handle in handles if handle in walk(lemma.link.left)):
        for part in parts:
            for start in matches(first, part, variables, {}):
                others = [h for h in handles if h not in walk(first) and first not in walk(h)]
                for values, pairs in _extended(others, parts, variables, start, ((first, part),)):
                    named = {name: Name(name) for name in variables if name in task.variables} | values
                    if named.keys() >= variables and named not in seen:
                        seen.append(named)
                        yield named, pairs


def _extended(
    handles: Sequence[Expr], parts: Sequence[Expr], variables: set[str], known: Match, pairs: Pairs
) -> Iterator[tuple[Match, Pairs]]:
    if not handles:
        yield known, pairs
        return
    handle, *rest = handles
    free = [part for part in parts if not any(part in walk(used) or used in walk(part) for _, used in pairs)]
    options = [(values, part) for part in free for values in matches(handle, part, variables, known)]
    for values, part in options:
        inner = [other for other in rest if other not in walk(handle) and handle not in walk(other)]
        yield from _extended(inner, parts, variables, values, (*pairs, (handle, part)))
    if not options:
        yield from _extended(rest, parts, variables, known, pairs)


def _apart_from_exceptions(task: Task, lemma: General, values: Match, pairs: Pairs) -> Reduction:
    """A value that the lemma leaves out, as by p != 1/2, is a case of its own."""
    guards = (put(guard, values) for guard in lemma.guards if guard.relation == "!=")
    if (guard := next((each for each in guards if each not in task.hypotheses), None)) is None:
        return _reduction(task, lemma, values, pairs)
    usual, equal = (
        _reduction(task.about(task.link, guard), lemma, values, pairs),
        guard._replace(relation="="),
    )

    def conclude(proofs: list[Proof]) -> Proof:
        cases = (supposing([guard], usual.conclude(proofs[:-3])), supposing([equal], proofs[-3]))
        return Proof(ScalarRule.CASES, task.link, (*map(quietly, proofs[-2:]), *cases))

    defined = [task.about(Link(side, "=", side)) for side in (guard.left, guard.right)]
    return Reduction([*usual.tasks, task.about(task.link, equal), *defined], conclude, usual.doubtful)


def _reduction(task: Task, lemma: General, values: Match, pairs: Pairs) -> Reduction:
    names = fresh_names("K", len(pairs), [*task.variables, *lemma.variables])
    parts = {name: part for name, (_, part) in zip(names, pairs, strict=True)}
    own = {name: substitute(handle, values) for name, (handle, _) in zip(names, pairs, strict=True)}
    instance, guards = put(lemma.link, values), [put(guard, values) for guard in lemma.guards]
    known = [hidden(hidden(instance, own), parts), *(hidden(guard, parts) for guard in guards)]
    main = Task(
        hidden(task.link, parts), tuple(dict.fromkeys([*(hidden(h, parts) for h in task.hypotheses), *known]))
    )
    same = [Link(own[name], "=", part) for name, part in parts.items() if own[name] != part]
    involved = [
        *parts.values(),
        *(value for value in values.values() if children(value) or not free_names(value)),
    ]
    sides = [*guards, *same, *(link for part in dict.fromkeys(involved) for link in finite(part))]

    def conclude(proofs: list[Proof]) -> Proof:
        reasons = [quietly(proof) for proof in proofs[1:]]
        assigned = tuple(Link(Name(name), "=", value) for name, value in values.items())
        cited = Proof(ScalarRule.LEMMA, instance, tuple(reasons[: len(guards)]))
        cited = cited.giving(label=lemma.label, lemma=lemma.link, guards=lemma.guards, values=assigned)
        new = [
            link
            for link in main.hypotheses
            if link not in task.hypotheses and set(link.variables) & _names(names)
        ]
        return generalised(task.link, parts, new, [cited, *reasons[len(guards) :]], proofs[0])

    return Reduction([main, *map(task.about, sides)], conclude, doubtful=[*map(task.about, guards), main])


def _names(names: Sequence[Name]) -> set[str]:
    return {name.name for name in names}
