"""What a paper leaves unsaid. Each rule here only makes a step more general, and so harder to prove."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pacverify.formulas.random_terms import APPLY, is_bare, without_means
from pacverify.formulas.roles import placed
from pacverify.formulas.tree import (
    Binary,
    Binder,
    Expr,
    Name,
    Number,
    Unknown,
    fold,
    free_names,
    substitute,
    walk,
    with_children,
)
from pacverify.symbolic.claims.meaning.randomness import functions_in, is_capital, quantities_in


def with_hidden_dependence(root: Expr) -> Expr:
    """E_S[Δ(h)] is no mean of a constant: Δ depends on S. And a product with a transpose does not commute."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        if isinstance(node, Binder) and _may_hide(node):
            return replace(node, body=_depending(node.body, tuple(map(Name, node.variables))))
        is_product = isinstance(node, Binary) and node.operator == "*" and not isinstance(parts[0], Number)
        if is_product and any(
            isinstance(part, Unknown) and part.name in ("transposed", "times") for part in parts
        ):
            return Unknown("times", tuple(parts), span=node.span)
        return node

    return fold(root, combine)


def _may_hide(binder: Binder) -> bool:
    """A sum of n equal terms is common, so a sum hides its index only in a function or a capital."""
    if is_bare(binder) or not set(binder.variables).isdisjoint(free_names(binder.body)):
        return False
    return binder.kind not in ("sum", "prod", "integral", "forall", "exists") or bool(_likely(binder.body))


def _likely(body: Expr) -> list[str]:
    unknowns = [node.name for node in walk(body) if isinstance(node, Unknown)]
    return unknowns or [name for name in quantities_in(body) if is_capital(name)]


def _depending(body: Expr, variables: tuple[Name, ...]) -> Expr:
    def combine(node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, Unknown):
            return replace(node, arguments=(*parts, *variables))
        return with_children(node, parts)

    if any(isinstance(node, Unknown) for node in walk(body)):
        return fold(body, combine)
    return substitute(body, {name: Unknown(name, variables) for name in _likely(body) or quantities_in(body)})


def random_in_paper(claim: Sequence[Expr], others: Sequence[Expr], fixed: frozenset[str]) -> list[str]:
    """Under a bare mean, each function, family and capital that the step does not also have outside one."""
    outside = {
        name
        for side in claim
        for part in [without_means(side)]
        for name in quantities_in(part) + _functions(part)
    }
    counts = {
        n for side in (*claim, *others) for node in walk(side) if _is_counted(node) for n in _ends(node)
    }
    random: dict[str, None] = {}
    for side in (*claim, *others):
        free = set(free_names(side)) | {node.name for node in walk(side) if isinstance(node, Unknown)}
        for mean in filter(is_bare, walk(side)):
            body = without_means(mean.body)
            numbers = {
                node.name for node, role in placed(body) if isinstance(node, Name) and role == "number"
            }
            names = [n for n in quantities_in(body) if n in free and n not in fixed and n not in counts]
            likely = [
                n
                for n in names
                if n not in free_names(body) or (is_capital(n) and (n in numbers or n[0] in "XYZ"))
            ]
            groups = [likely + _functions(body), names]
            chosen = [[name for name in group if name not in outside] for group in groups] + groups
            random |= dict.fromkeys(next(filter(None, chosen), []))
    return list(random)


def _functions(root: Expr) -> list[str]:
    """With each function or family that is also used whole, as the u of ‖u‖ and u_i."""
    heads = (node.arguments[0] for node in walk(root) if isinstance(node, Unknown) and node.name == APPLY)
    return functions_in(root) + [head.name for head in heads if isinstance(head, Name)]


def _is_counted(node: Expr) -> bool:
    return isinstance(node, Binder) and node.kind in ("sum", "prod")


def _ends(node: Expr) -> list[str]:
    return [name for end in getattr(node, "arguments", ()) for name in free_names(end)]
