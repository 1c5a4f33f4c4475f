"""An obligation's LaTeX as trees: one goal, and each premise with the values for which it holds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from pacverify.audit.documents.context.letters.traits import Trait
from pacverify.audit.documents.steps.obligations import Branch, Given, Obligation
from pacverify.audit.documents.steps.reading.dependence import Dependence
from pacverify.audit.documents.steps.reading.letters import Letters
from pacverify.audit.documents.steps.reading.parsing import StepFormulas, in_base, spelt
from pacverify.core.errors import InputError
from pacverify.formulas.events import ONE, ZERO
from pacverify.formulas.latex.readings import Ambiguity, Reading
from pacverify.formulas.random_terms import OUTCOME
from pacverify.formulas.roles import Roles
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Call,
    Expr,
    Link,
    Name,
    Number,
    Unknown,
    children,
    depth,
    fold,
    free_names,
    nameless,
    walk,
    with_children,
)
from pacverify.symbolic.claims.choices import Choices
from pacverify.symbolic.claims.meaning.assumptions import Assumed, Assumptions
from pacverify.symbolic.claims.meaning.generality import PARTICULAR
from pacverify.symbolic.claims.meaning.names import named
from pacverify.symbolic.claims.meaning.randomness import random_names, with_outcomes
from pacverify.symbolic.claims.parts import ClaimPart, trees_of
from pacverify.symbolic.claims.statement import General

UNSTATED = -2  # the source of a condition that the document was not seen to state
_COUNTING = ("factorial", "binomial", "binom")


class Premise(NamedTuple):
    """`source` is the number of its given, or -1 for the condition of a row of `cases`."""

    fact: General
    source: int
    defines: bool = False
    is_granted: bool = True


@dataclass(frozen=True)
class Posed:
    goal: Link
    premises: tuple[Premise, ...]
    integers: frozenset[str]
    met: frozenset[Ambiguity]  # in the goal
    is_understood: bool  # no notation in the goal was left arbitrary, and no given was left out
    is_repeated: bool  # an earlier step has the same two sides
    letters: Letters
    ranged: frozenset[str]  # the variables whose whole range the step's sentence gives


def pose(obligation: Obligation, branch: Branch, unusual: frozenset[Ambiguity] = frozenset()) -> Posed:
    """Raises InputError if the step itself cannot be read. A given that cannot be is left out."""
    givens = [*obligation.givens, *map(Given, branch.conditions)]
    if base := obligation.log_base:
        branch = branch._replace(left=in_base(branch.left, base), right=in_base(branch.right, base))
        givens = [given._replace(text=in_base(given.text, base)) for given in givens]
    functions = {one.name for one in obligation.declared if Trait.FUNCTION in one.traits}
    factors = [letter for letter in obligation.factors if letter not in functions]
    texts = StepFormulas(branch[:2], [given.text for given in givens], factors, unusual)
    sides = [texts.read(side, is_side=True) for side in branch[:2]]
    relation: Any = obligation.relation
    parts = [ClaimPart("claim", (sides[0].trees[0], sides[1].trees[0]), (relation,))]
    bound = {
        name.rstrip("'") for node in parts[0].nodes if isinstance(node, Binder) for name in node.variables
    }
    if any(
        isinstance(node, Call) and node.function == "kl" and node.arguments[2:] for node in parts[0].nodes
    ):
        raise InputError("its kl has more than two arguments")
    kept = []
    for number, given in enumerate(givens):
        try:
            parts += _parts(given, texts, bound)
            kept.append(number)
        except InputError:
            if number >= len(obligation.givens):
                raise
    parts.append(_densities(parts[0], obligation.laws))
    parts = named(parts, texts.reading)
    letters = Letters(obligation.declared, texts.reading)
    claim, *rest, _ = letters.as_meant(parts, obligation.matrices)
    premises: list[Premise] = []
    assumed = Assumptions()
    for number, own, guards, limits in zip(kept, rest[::3], rest[1::3], rest[2::3], strict=True):
        source, given = number if number < len(obligation.givens) else -1, givens[number]
        facts = _facts(own, guards, limits, assumed)
        premises += [Premise(fact, source, given.defines, given.is_granted) for fact in facts]
    premises = _with_ranges_granted([_within_limits(one, premises) for one in premises])
    roles = Roles.of(trees_of([claim, *rest]))
    assumed.relations = [Assumed(one.fact.link, 0) for one in premises]
    fixed = roles.laws | roles.sets
    assumed.declared = dict.fromkeys(letters.random(claim.trees, trees_of(rest), fixed), True)
    random = random_names(claim.trees, assumed, fixed, Choices(), guess=False)
    goal = Link(claim.trees[0], relation, claim.trees[1])
    goal = goal.map(lambda side: _with_derivatives(side, premises, texts.reading))
    goal = goal.map(lambda side: with_outcomes(side, random))
    dependence = Dependence(
        goal, (one.fact.link for one in premises), [one.fact.link for one in premises if one.defines], letters
    )
    goal = dependence.shown(goal)
    for number, one in enumerate(premises):
        is_sure = one.source < 0 or not givens[one.source].chances
        one = one._replace(fact=dependence.in_fact(one.fact, is_general=is_sure))
        premises[number] = _at_each_outcome(one, random, is_sure)
    repeated = [one for one in premises if _restates(goal, one)]
    return Posed(
        goal,
        tuple(one for one in premises if one not in repeated),
        frozenset(
            assumed.integers
            | {name for name in _counts(goal) if not letters.has(Name(name), Trait.FRACTIONAL)}
        ),
        frozenset().union(*(side.reading.met for side in sides)),
        len(kept) == len(givens) and not (texts.reading.unread or any(side.reading.unread for side in sides)),
        bool(repeated),
        letters,
        frozenset(map(spelt, obligation.ranged)),
    )


def _densities(claim: ClaimPart, laws: Iterable[str]) -> ClaimPart:
    """The π of ρ(h)/π(h) under a mean over h is a law, though the step itself may not show that."""
    drawn = {
        (Name(name),)
        for node in claim.nodes
        if isinstance(node, Binder) and node.kind == "E"
        for name in node.variables
    }
    ratios = (children(node) for node in claim.nodes if isinstance(node, Binary) and node.operator == "/")
    pairs = (
        [part for part in parts if isinstance(part, Unknown) and part.arguments in drawn] for parts in ratios
    )
    applied = {part.name for pair in pairs if len(pair) == 2 for part in pair}
    return ClaimPart(
        "assume", tuple(Call("~", (ZERO, Name(name))) for name in map(spelt, laws) if name in applied)
    )


def _counts(goal: Link) -> set[str]:
    """The functions whose values are the ends of a sum, as card(H) is, and the letters of a factorial."""
    sums = (
        node
        for node in goal.nodes
        if isinstance(node, Binder) and node.kind in ("sum", "prod") and node.arguments[1:]
    )
    calls = (node for node in goal.nodes if isinstance(node, Call) and node.function in _COUNTING)
    terms = (part for call in calls for part in call.arguments if all(map(_keeps_whole, walk(part))))
    ends = {end.name for node in sums for end in node.arguments if isinstance(end, Unknown)}
    return ends.union(*map(free_names, terms)) - {name for node in goal.nodes for name in _bound_by(node)}


def _keeps_whole(node: Expr) -> bool:
    return isinstance(node, Name | Number) or (isinstance(node, Binary) and node.operator in "+-")


def _bound_by(node: Expr) -> tuple[str, ...]:
    return node.variables if isinstance(node, Binder) else ()


def _joined(names: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names + more))


def _restates(goal: Link, premise: Premise) -> bool:
    """Whether the goal only says again what an earlier step said, which proves nothing."""
    if premise.is_granted or sorted(map(depth, goal[::2])) != sorted(map(depth, premise.fact.link[::2])):
        return False
    return set(goal.map(nameless)[::2]) == set(premise.fact.link.map(nameless)[::2])


def _parts(given: Given, texts: StepFormulas, bound: set[str]) -> list[ClaimPart]:
    """The given under a quantifier for the names in which it is general; its guards; and its limits."""
    clauses, reading = texts.clauses([given.text]), texts.reading
    if given.defines and isinstance(clauses[0], Call) and clauses[0].function == "=":
        head, body = clauses[0].arguments
        if isinstance(head, Call) and head.function == "kl":
            raise InputError("the prover has its own definition")
        general = (_places(head, reading) & reading.mentioned(body)) - set(map(spelt, given.fixed))
    else:
        places = {name for clause in clauses for node in walk(clause) for name in _places(node, reading)}
        said = set(map(spelt, given.general)) & set().union(*map(reading.mentioned, clauses))
        general = (
            {name for name in places if name.rstrip("'") in bound} | said
            if not given.chances
            else said & places
        )
        general = {name for name in general if name in said or not PARTICULAR.fullmatch(name)}
        general -= set(map(spelt, given.particular))
        general &= set().union(*map(reading.mentioned, clauses))
    if general:
        clauses = tuple(Binder("forall", tuple(sorted(general)), clause) for clause in clauses)
    return [
        ClaimPart("assume", trees)
        for trees in (clauses, texts.clauses(given.guards), texts.clauses(given.limits))
    ]


def _places(node: Expr, reading: Reading) -> set[str]:
    """The plain names that are a symbol's arguments or subscripts."""
    is_symbol = isinstance(node, Unknown) or (isinstance(node, Call) and node.function in ("kl", "KL"))
    places = list(node.arguments) if is_symbol and isinstance(node, Unknown | Call) else []
    if isinstance(node, Name | Unknown) and node.name in reading.subscripted:
        places += reading.subscripted[node.name].indices
    return {place.name for place in places if isinstance(place, Name)}


def _facts(own: ClaimPart, guards: ClaimPart, limits: ClaimPart, assumed: Assumptions) -> list[General]:
    def relations(part: ClaimPart, into: Assumptions) -> list[Assumed]:
        into.relations = []
        for clause in part.trees:
            if not (isinstance(clause, Call) and clause.function.startswith("~")):
                into.add(clause, 0)
        return [one for one in into.relations if not _is_about_a_set(one.link)]

    needed, standing = ([one.link for one in relations(part, Assumptions())] for part in (guards, limits))
    return [
        General(
            one.variables,
            one.link,
            (*one.guards, *needed, *(link for link in standing if set(link.variables) & set(one.variables))),
        )
        for one in relations(own, Assumptions() if guards.trees else assumed)
    ]


def _is_about_a_set(link: Link) -> bool:
    """h ∈ H says what kind of thing h is, and x < ∞ nothing at all."""
    return (
        isinstance(link.left, Call)
        and link.left.function == "indicator"
        and getattr(link.left.arguments[0], "function", "") == "in"
        and link.relation == "="
        and not free_names(link.right)
    )


def _with_ranges_granted(premises: list[Premise]) -> list[Premise]:
    """A theorem's 0 < δ < 1 is seldom said again where it is used, so it becomes an unstated condition."""
    stated = [one.fact.link for one in premises if not one.fact.guards]
    known = {
        name for link in stated if link.relation != "=" and len(link.nodes) == 2 for name in link.variables
    }
    wanted = dict.fromkeys(
        guard
        for one in premises
        for guard in one.fact.guards
        if len(guard.variables) == 1
        and guard.variables[0] not in (*one.fact.variables, *known)
        and _is_sign(guard)
    )
    return premises + [Premise(General((), guard), UNSTATED) for guard in wanted]


def _is_sign(link: Link) -> bool:
    below, above = link[::2] if link.relation in ("<", "<=") else link[::-2]
    is_range = (below == ZERO and isinstance(above, Name)) or (isinstance(below, Name) and above == ONE)
    return is_range and link.relation[0] in "<>"


def _within_limits(premise: Premise, premises: list[Premise]) -> Premise:
    """What was found while x > 0 was assumed is not general in x beyond that."""
    fact = premise.fact
    limits = [
        other.fact.link
        for other in premises
        if not (premise.defines or other.fact.variables or other.fact.guards)
        and any(isinstance(side, Name) and side.name in fact.variables for side in other.fact.link[::2])
    ]
    return premise._replace(fact=fact._replace(guards=tuple(dict.fromkeys((*fact.guards, *limits)))))


def _with_derivatives(root: Expr, premises: list[Premise], reading: Reading) -> Expr:
    """f′(x) and B′_λ are derivatives where f and B are defined in one parameter, and f′ and B′ are not."""
    heads = [one.fact.link.left for one in premises if one.defines and one.fact.variables]
    defined = {head.name: head for head in heads if isinstance(head, Unknown) and len(head.arguments) == 1}

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if not (isinstance(node, Name | Unknown) and node.name.endswith("'")):
            return with_children(node, parts)
        name, below = reading.subscripted.get(node.name, (node.name, ()))
        stem, places = name.rstrip("'"), (*below, *parts)
        if name in defined or stem not in defined or len(places) != 1:
            return with_children(node, parts)
        order = Number(Fraction(len(node.name) - len(node.name.rstrip("'"))))
        variable = places[0].name if isinstance(places[0], Name) else "point"
        return Binder(
            "diff", (variable,), replace(defined[stem], arguments=(Name(variable),)), (order, places[0])
        )

    return fold(root, combine)


def _at_each_outcome(premise: Premise, random: Sequence[str], is_sure: bool) -> Premise:
    fact = premise.fact
    names = [name for name in random if name not in fact.variables]

    def change(side: Expr) -> Expr:
        return with_outcomes(side, names)

    link = fact.link.map(change)
    variables = _joined(fact.variables, (OUTCOME,) * (is_sure and OUTCOME in link.variables))
    return premise._replace(fact=General(variables, link, tuple(guard.map(change) for guard in fact.guards)))
