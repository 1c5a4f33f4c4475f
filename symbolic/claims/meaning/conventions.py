"""Notation to which the field gives a meaning that the claim does not state.

Left arbitrary, it could give a counterexample that its writer would not accept, so none is given. Where it
could give a proof of something else than was meant, the claim is refused.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.latex.readings import Reading
from pacverify.formulas.random_terms import COMPARISONS, is_bare
from pacverify.formulas.roles import Roles, placed
from pacverify.formulas.tree import Binary, Binder, Call, Constant, Expr, Name, Unknown, free_names, walk
from pacverify.formulas.unparse import unparse
from pacverify.symbolic.claims.meaning.assumptions import Assumptions

ESTIMATE = re.compile(r".*_(hat|S|mathcalS)(_.*)?")  # such as ĥ and h_S, which the sample decides


def unstated(claim: Sequence[Expr], assumed: Assumptions, reading: Reading) -> Iterator[str]:
    links = [each.link for each in assumed.relations]
    said = [
        *(side for link in links for side in link[::2]),
        *(n for group in assumed.independent for n in group),
    ]
    said += [name for name, _ in assumed.distributed]
    nodes = [node for side in (*claim, *said) for node in walk(side)]
    roles, own = Roles.of([*claim, *said]), Roles.of(claim)
    for name, uses in roles.applied.items():
        points = [getattr(part, "name", "") for use in uses for part in use.arguments]
        is_family = all(use.indices for use in uses)
        if name in roles.numbers and (not is_family or name[0].isupper() or name not in own.numbers):
            yield f"{name}, which stands both alone and with an argument,"
        elif name in ("O", "o", "O_cal", "O_tilde", "Omega", "Theta"):
            yield f"{name}(…), perhaps an order of growth,"
        elif name in ("H", "I") and all(point[:1].isupper() for point in points):
            yield f"{name}(…), perhaps an entropy or an information,"
        elif name in ("pi", "rho", "Q") or (
            (set(points) & roles.laws and set(points) & (roles.points - roles.laws))
            and len(uses[0].arguments) == 1
        ):
            yield f"{name}(…), perhaps a mass or a mean under a law,"
    yield from (f"{name}, perhaps a point mass," for name in sorted(roles.laws) if name.startswith("delta_"))
    means = [node for node in nodes if isinstance(node, Binder) and node.kind in ("E", "Var")]
    mentioned = {getattr(node, "name", "") for side in said for node in walk(side)}
    for mean in [mean for mean in means if unparse(mean.arguments[0]).startswith("law_of_")]:
        if len({other.arguments for other in means}) > 1 or mentioned.intersection(mean.variables):
            yield f"the law of {', '.join(mean.variables)}"
    yield from (f"{name}, which is both a law and a set," for name in sorted(roles.laws & roles.sets))
    yield from _parameters(claim, assumed)
    if (
        0
        < nodes.count(Name("T"))
        == sum(isinstance(n, Binary) and n.operator == "^" and n.right == Name("T") for n in nodes)
    ):
        yield "the power T, perhaps a transpose,"
    yield from _other_members(claim, said, reading)
    for total in [
        node for node in nodes if isinstance(node, Binder) and node.kind == "sum" and len(node.arguments) == 1
    ]:
        events = [
            node for node in walk(total.body) if isinstance(node, Call) and node.function in COMPARISONS
        ]
        if any(Name(total.variables[0]) in event.arguments for event in events):
            yield f"{unparse(total.arguments[0])}, perhaps the set of all values,"


def _parameters(claim: Sequence[Expr], assumed: Assumptions) -> Iterator[str]:
    """E exp(λX) ≤ exp(λ²/2) is meant of every λ, if the claim has no λ."""
    free = {name for side in claim for name in free_names(side)}
    links = [each.link for each in assumed.relations]
    free |= {
        side.name for link in links if link.relation == "=" for side in link[::2] if isinstance(side, Name)
    }
    for each in assumed.relations:
        for mean in [node for node in each.link.nodes if isinstance(node, Binder) and node.kind == "E"]:
            numbers = [
                node.name for node, role in placed(mean.body) if isinstance(node, Name) and role == "number"
            ]
            for name in set(numbers) & set(each.link.variables) - free - set(each.variables):
                if name[0].islower():
                    yield f"{name}, which may be meant as any value (write ∀{name}),"


def _other_members(claim: Sequence[Expr], said: Sequence[Expr], reading: Reading) -> Iterator[str]:
    """With no sum to bind i, x_i ≥ 0 is about one name. But it may be meant of x_1 too."""
    own, assumed = (
        {n for s in sides for n in free_names(s)} & reading.subscripted.keys() for sides in (claim, said)
    )
    for name in sorted(assumed):
        stem, indices = reading.subscripted[name]
        is_generic = all(isinstance(index, Name) and len(index.name) == 1 for index in indices)
        if is_generic and any(reading.subscripted[other].stem == stem for other in own - assumed):
            yield f"{name}, which may be meant for every index,"


def refuse_hidden_meanings(claim: Sequence[Expr], assumed: Assumptions) -> None:
    nodes = [node for side in claim for node in walk(side)]
    binders = [node for node in nodes if isinstance(node, Binder)]
    for node in nodes:
        if isinstance(node, Name | Unknown) and re.fullmatch(r"[EPV]_bb(_.*)?", node.name):
            raise DoubtError("this operator is not read: write its argument right after it", node.span)
    if Constant("pi") in nodes and any(
        isinstance(node, Unknown) and node.name in ("pi", "rho", "Q") for node in nodes
    ):
        raise DoubtError("π is both a law and a number here: write \\mathbb{E}_{h\\sim\\pi}")
    for mean in [binder for binder in binders if binder.kind in ("E", "Var")]:
        roles = Roles.of([mean.body])
        if shared := roles.sets.intersection(mean.variables):
            raise DoubtError(
                f"{min(shared)} is drawn, so it is no set: sum over {min(shared)}_i from 1 to n", mean.span
            )
        if estimates := _estimates(mean, roles):
            cause = f"it is unclear whether {estimates[0]} depends on the sample"
            raise DoubtError(f"{cause}: make the sample its argument, or drop its mark", mean.span)
    for family, ends in assumed.listed.items():
        indices = {binder.variables[0] for binder in binders if _ends(binder) == ends}
        others = {name for binder in binders if _ends(binder) != ends for name in binder.variables}
        allowed = {*ends, *map(Name, indices - others)}
        for node in nodes:
            if isinstance(node, Unknown) and node.name == family and node.arguments[0] not in allowed:
                cause = f"{family} is listed from {' to '.join(map(unparse, ends))}, and this may lie outside"
                raise DoubtError(f"{cause}: write the assumption for every {family}_i", node.span)


def _estimates(mean: Binder, roles: Roles) -> list[str]:
    """What looks as if the sample decided it, yet is constant under this mean over a sample."""
    names = free_names(mean.body)
    if is_bare(mean):
        return [name for name in names if ESTIMATE.fullmatch(name) and name in roles.laws]
    applied = [node for node in walk(mean.body) if isinstance(node, Unknown)]
    names += [node.name for node in applied if set(mean.variables).isdisjoint(free_names(node))]
    is_sample = mean.variables[0][0].isupper()
    return [name for name in names if is_sample and ESTIMATE.fullmatch(name) and name not in mean.variables]


def _ends(binder: Binder) -> tuple[Expr, ...]:
    """Those of an optimum over integers too."""
    first = binder.arguments[0] if binder.arguments else None
    return first.arguments if isinstance(first, Call) and first.function == "integers" else binder.arguments
