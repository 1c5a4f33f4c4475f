"""A superscript may be a transposition or an index, which obey no law of powers."""

from __future__ import annotations

from collections.abc import Callable

from pacverify.formulas.tree import Binary, Constant, Expr, Name, Number, Unknown, fold, walk, with_children

_T = Name("T")


def without_false_powers(root: Expr, is_indexed: Callable[[Expr], bool], *, has_horizon: bool) -> Expr:
    """With a horizon T, only a superscript T before a factor is a transposition."""

    def combine(node: Expr, parts: list[Expr]) -> Expr:
        node = with_children(node, parts)
        if not isinstance(node, Binary):
            return node
        if node.operator == "^" and is_indexed(node.left):
            return Unknown(
                f"{getattr(node.left, 'name', '')}_up",
                (*getattr(node.left, "arguments", ()), node.right),
                span=node.span,
            )
        if node.operator == "*":
            return with_children(node, [_last_transposed(node.left), node.right])
        return node if has_horizon else _transposed(node)

    return fold(root, combine)


def has_horizon(*roots: Expr) -> bool:
    """Whether T stands anywhere but alone in a superscript."""
    nodes = [node for root in roots for node in walk(root)]
    return nodes.count(_T) > sum(
        isinstance(node, Binary) and node.operator == "^" and node.right == _T for node in nodes
    )


def _transposed(node: Expr) -> Expr:
    if not (isinstance(node, Binary) and node.operator == "^" and node.right == _T):
        return node
    first = next(part for part in walk(node.left) if not isinstance(part, Binary))
    return (
        node if isinstance(first, Number | Constant) else Unknown("transposed", (node.left,), span=node.span)
    )


def _last_transposed(node: Expr) -> Expr:
    if isinstance(node, Binary) and node.operator == "*":
        return with_children(node, [node.left, _transposed(node.right)])
    return _transposed(node)
