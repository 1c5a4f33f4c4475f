"""A law, independence or wholeness is read of a whole family. Where less may be meant, it is refused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.events import ONE, whole
from pacverify.formulas.roles import placed
from pacverify.formulas.tree import Binder, Expr, Link, Name, Number, Unknown, children, free_names, walk
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.meaning.assumptions import Assumptions
from pacverify.symbolic.claims.meaning.generality import PARTICULAR


def check_declarations(claim: Sequence[Expr], assumed: Assumptions) -> None:
    nodes = [node for side in claim for node in walk(side)]
    independent = [member for group in assumed.independent for member in group]
    for pattern in (*(name for name, _ in assumed.distributed), *independent, *assumed.whole):
        if isinstance(pattern, Unknown):
            members = [node for node in nodes if isinstance(node, Unknown) and node.shape == pattern.shape]
            for place, index in enumerate(pattern.arguments):
                used = [member.arguments[place] for member in members]
                if isinstance(index, Name) and _is_limited(
                    index, used, claim, assumed, is_subscript=place < pattern.indices
                ):
                    cause = f"it is unclear for which {index.name} this is said of {unparse(pattern)}"
                    raise DoubtError(f"{cause}: use a letter that stands for every index")
    _check_moving_laws(nodes, assumed)
    _check_whole_names(claim, assumed)


def _is_limited(
    index: Name, used: list[Expr], claim: Sequence[Expr], assumed: Assumptions, *, is_subscript: bool
) -> bool:
    """1 ≤ i ≤ n only says which members there are, as long as the claim has no others."""
    if all(each == index and index.name in _free(claim) for each in used):
        return False
    if PARTICULAR.fullmatch(index.name) or (not is_subscript and index.name in assumed.integers):
        return True
    if any(
        node == index and role == "number"
        for side in claim
        if index.name in free_names(side)
        for node, role in placed(side)
    ):
        return True
    least = min(_first_indices(used, claim), default=Fraction(1))
    for link in (each.link for each in assumed.relations if index.name not in each.variables):
        if index.name not in link.variables or link == whole(index) or _has_as_argument(link, index):
            continue
        below, above = link[::2] if link.relation[0] == "<" else link[::-2]
        is_plain = is_subscript and all(isinstance(each, Name | Number) for each in used)
        if not is_plain or link.relation[0] not in "<>" or index not in (below, above):
            return True
        if above == index and not (
            isinstance(below, Number) and below.value + ("=" not in link.relation) <= least
        ):
            return True
        if below == index and not (link.relation[-1] == "=" and _stay_below(used, above, claim)):
            return True
    return False


def _stay_below(used: list[Expr], last: Expr, claim: Sequence[Expr]) -> bool:
    """Whether each index is the first, the last, or runs up to the last."""
    binders = [node for side in claim for node in walk(side) if isinstance(node, Binder)]
    running = {Name(node.variables[0]) for node in binders} - set(map(Name, _free(claim)))
    running -= {Name(node.variables[0]) for node in binders if last not in _ends(node)[1:]}
    return all(each in (ONE, last, *running) for each in used)


def _ends(binder: Binder) -> tuple[Expr, ...]:
    """Those of an optimum over integers are written as a set."""
    return children(binder.arguments[0]) if len(binder.arguments) == 1 else binder.arguments


def _free(claim: Sequence[Expr]) -> set[str]:
    return {name for side in claim for name in free_names(side)}


def _has_as_argument(link: Link, index: Name) -> bool:
    return any(isinstance(node, Unknown) and index.name in free_names(node) for node in link.nodes)


def _first_indices(used: list[Expr], claim: Sequence[Expr]) -> Iterator[Fraction]:
    binders = (node for side in claim for node in walk(side) if isinstance(node, Binder))
    starts = [node.arguments[0] for node in binders if node.arguments[1:] and Name(node.variables[0]) in used]
    return (each.value for each in (*used, *starts) if isinstance(each, Number))


def _check_moving_laws(nodes: list[Expr], assumed: Assumptions) -> None:
    """After X ~ N(θ, 1), a derivative in θ would not reach the law of X."""
    for binder in (node for node in nodes if isinstance(node, Binder)):
        inside = {node.name for node in walk(binder.body) if isinstance(node, Name | Unknown)}
        for name, law in assumed.distributed:
            moving = set(binder.variables).intersection(free_names(law)) - set(free_names(name))
            if moving and isinstance(name, Name | Unknown) and name.name in inside - set(binder.variables):
                cause = f"the law of {name.name} depends on {min(moving)}, which is bound here"
                raise DoubtError(f"{cause}: write the law under the expectation", binder.span)


def _check_whole_names(claim: Sequence[Expr], assumed: Assumptions) -> None:
    """The prover knows what is whole by its name alone."""
    sides = [*claim, *(side for each in assumed.relations for side in each.link[::2])]
    used = {(name, 0, 0) for name in _free(sides)}
    used |= {node.shape for side in sides for node in walk(side) if isinstance(node, Unknown)}
    said = {node.shape for node in assumed.whole if isinstance(node, Unknown)}
    said |= {(node.name, 0, 0) for node in assumed.whole if isinstance(node, Name)}
    if clashing := {shape[0] for shape in used - said} & {shape[0] for shape in said}:
        raise DoubtError(
            f"{min(clashing)} stands for two things, of which only one is whole: rename the other"
        )
