"""Using a lemma: the parts that it speaks of become any numbers that obey it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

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
Instance = tuple[Match, Pairs]


def with_a_lemma(task: Task, helper: Helper) -> Iterator[Reduction]:
    parts = list(
        dict.fromkeys(n for link in (task.link, *task.hypotheses) for n in link.nodes if children(n))
    )
    parts = [part for part in parts if free_names(part) and set(free_names(part)) <= set(task.variables)]
    found = (
        reduction
        for lemma in helper.lemmas
        if all(is_scalar(node) for link in (lemma.link, *lemma.guards) for node in link.nodes)
        for reduction in _uses(
            task, lemma, list(itertools.islice(_instances(lemma, parts, task), _MAX_TRIED))
        )
    )
    # The first few get most of the steps, so those that leave the simplest link come first.
    yield from sorted(
        itertools.islice(found, _MAX_TRIED),
        key=lambda reduction: sum(map(_is_transcendental, reduction.tasks[0].link.nodes)),
    )


def _uses(task: Task, lemma: General, instances: list[Instance]) -> Iterator[Reduction]:
    """A lemma that fits in several places, such as each term of a sum, is first used in all of them."""
    apart: list[Instance] = []
    for values, pairs in instances:
        taken = [part for _, others in apart for _, part in others]
        if not any(_overlap(part, other) for _, part in pairs for other in taken):
            apart.append((values, pairs))
    if len(apart) > 1:
        yield _reduction(task, lemma, apart)
    yield from (_apart_from_exceptions(task, lemma, *instance) for instance in instances)


def _overlap(first: Expr, second: Expr) -> bool:
    return first in walk(second) or second in walk(first)


def _handles(lemma: General) -> list[Expr]:
    """The parts by which a lemma is recognised: its left side, and its functions and powers."""
    nodes = [node for node in lemma.link.nodes if _is_transcendental(node)]
    outer = [node for node in nodes if not any(node in walk(other) for other in nodes if other != node)]
    return list(dict.fromkeys(side for side in (lemma.link.left, *outer, lemma.link.right) if children(side)))


def _is_transcendental(node: Expr) -> bool:
    if isinstance(node, Call):
        return node.function not in ("sqrt", "min", "max", "abs")
    return isinstance(node, Binary) and node.operator == "^" and bool(free_names(node.right))


def _instances(lemma: General, parts: Sequence[Expr], task: Task) -> Iterator[Instance]:
    """A handle on the lemma's left is matched first, and then as many of the others as will fit."""
    variables, handles, seen = set(lemma.variables), _handles(lemma), []
    for first in (handle for handle in handles if handle in walk(lemma.link.left)):
        for part in parts:
            for start in matches(first, part, variables, {}):
                others = [h for h in handles if not _overlap(h, first)]
                for values, pairs in _extended(others, parts, variables, start, ((first, part),)):
                    named = {name: Name(name) for name in variables if name in task.variables} | values
                    if named.keys() >= variables and named not in seen:
                        seen.append(named)
                        yield named, pairs


def _extended(
    handles: Sequence[Expr], parts: Sequence[Expr], variables: set[str], known: Match, pairs: Pairs
) -> Iterator[Instance]:
    if not handles:
        yield known, pairs
        return
    handle, *rest = handles
    free = [part for part in parts if not any(_overlap(part, used) for _, used in pairs)]
    options = [(values, part) for part in free for values in matches(handle, part, variables, known)]
    for values, part in options:
        inner = [other for other in rest if not _overlap(other, handle)]
        yield from _extended(inner, parts, variables, values, (*pairs, (handle, part)))
    if not options:
        yield from _extended(rest, parts, variables, known, pairs)


def _apart_from_exceptions(task: Task, lemma: General, values: Match, pairs: Pairs) -> Reduction:
    """A value that the lemma leaves out, as by p != 1/2, is a case of its own."""
    guards = (put(guard, values) for guard in lemma.guards if guard.relation == "!=")
    if (guard := next((each for each in guards if each not in task.hypotheses), None)) is None:
        return _reduction(task, lemma, [(values, pairs)])
    usual, equal = (
        _reduction(task.about(task.link, guard), lemma, [(values, pairs)]),
        guard._replace(relation="="),
    )

    def conclude(proofs: list[Proof]) -> Proof:
        cases = (supposing([guard], usual.conclude(proofs[:-3])), supposing([equal], proofs[-3]))
        return Proof(ScalarRule.CASES, task.link, (*map(quietly, proofs[-2:]), *cases))

    defined = [task.about(Link(side, "=", side)) for side in (guard.left, guard.right)]
    return Reduction([*usual.tasks, task.about(task.link, equal), *defined], conclude, usual.doubtful)


def _reduction(task: Task, lemma: General, instances: Sequence[Instance]) -> Reduction:
    taken, parts, own = [*task.variables, *lemma.variables], dict[Name, Expr](), dict[Name, Expr]()
    for values, pairs in instances:
        names = fresh_names("K", len(pairs), [*taken, *(name.name for name in parts)])
        for name, (handle, part) in zip(names, pairs, strict=True):
            parts[name], own[name] = part, substitute(handle, values)
    assignments = [values for values, _ in instances]
    guards = [put(guard, values) for values in assignments for guard in lemma.guards]
    known = [hidden(put(lemma.link, values), own) for values in assignments]
    hypotheses = dict.fromkeys(hidden(link, parts) for link in (*task.hypotheses, *known, *guards))
    main = Task(hidden(task.link, parts), tuple(hypotheses))
    same = [Link(own[name], "=", part) for name, part in parts.items() if own[name] != part]
    given = [value for values in assignments for value in values.values()]
    involved = [*parts.values(), *(value for value in given if children(value) or not free_names(value))]
    sides = [*guards, *same, *(link for part in dict.fromkeys(involved) for link in finite(part))]

    def conclude(proofs: list[Proof]) -> Proof:
        reasons = map(quietly, proofs[1:])
        cited = [
            _cited(lemma, values, itertools.islice(reasons, len(lemma.guards))) for values in assignments
        ]
        new = [
            link
            for link in main.hypotheses
            if link not in task.hypotheses and any(Name(name) in parts for name in link.variables)
        ]
        return generalised(task.link, parts, new, [*cited, *reasons], proofs[0])

    return Reduction([main, *map(task.about, sides)], conclude, doubtful=[*map(task.about, guards), main])


def _cited(lemma: General, values: Match, conditions: Iterable[Proof]) -> Proof:
    assigned = tuple(Link(Name(name), "=", value) for name, value in values.items())
    step = Proof(ScalarRule.LEMMA, put(lemma.link, values), tuple(conditions))
    return step.giving(label=lemma.label, lemma=lemma.link, guards=lemma.guards, values=assigned)
