"""The prover takes every letter for a real number, so it must not see two matrices meet."""

from collections.abc import Set

from pacverify.formulas.tree import Binary, Call, Expr, Name, Unknown, fold, with_children

_NAMES = {"*": "times", "/": "over", "^": "power"}


def without_commuting(root: Expr, matrices: Set[str]) -> Expr:
    """AB, (A + B)² and exp(A + B) become arbitrary functions of their parts."""

    def combine(node: Expr, inner: list[tuple[Expr, set[str]]]) -> tuple[Expr, set[str]]:
        parts, held = [part for part, _ in inner], [names for _, names in inner]
        node, names = with_children(node, parts), set[str]().union(*held)
        if isinstance(node, Name):
            return node, {node.name} & set(matrices)
        name = node.function if isinstance(node, Call) else ""
        if isinstance(node, Binary) and (node.operator == "^" or all(held)):
            name = _NAMES.get(node.operator, "")
        if name.isalpha() and name not in ("and", "or", "not", "indicator") and len(names) > 1:
            return Unknown(f"matrix_{name}", tuple(parts), span=node.span), names
        return node, names

    return fold(root, combine)[0] if len(matrices) > 1 else root
