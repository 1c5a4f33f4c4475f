"""What each occurrence of a name stands as: a number, an argument, a point, a law or a set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pacverify.formulas.tree import Binary, Binder, Call, Expr, Name, Unknown, children

Shape = tuple[str, int, int]  # an unknown's name, and its numbers of subscripts and of arguments
Use = tuple[
    str, Shape | None, int
]  # "argument" with its function and place, or "point", "law", "set", "number"


def _uses_of_parts(node: Expr) -> list[Use]:
    count = len(children(node))
    if isinstance(node, Unknown):
        return [("argument", node.shape, place) for place in range(count)]
    kinds = ["number"] * count
    if isinstance(node, Call):
        kinds = {"KL": ["law", "law"], "mass": ["law", "point"], "in": ["point", "set"]}.get(
            node.function, kinds
        )
    elif isinstance(node, Binder) and count == 2 and node.kind != "limit":
        kinds[1] = "law" if node.kind in ("E", "Var") else "set"
    return [(kind, None, 0) for kind in kinds]


def uses(root: Expr) -> Iterator[tuple[str, Use]]:
    """Each occurrence of a free name, with what it stands as."""
    stack: list[tuple[Expr, Use, frozenset[str]]] = [(root, ("number", None, 0), frozenset())]
    while stack:
        node, use, bound = stack.pop()
        if isinstance(node, Name) and node.name not in bound:
            yield node.name, use
        kinds = _uses_of_parts(node)
        if isinstance(node, Binary) and use[0] == "law":
            kinds[0] = use
        for place, (part, kind) in enumerate(zip(children(node), kinds, strict=True)):
            stack.append(
                (part, kind, bound.union(node.variables) if isinstance(node, Binder) and not place else bound)
            )


def is_label(name: str, roots: Sequence[Expr]) -> bool:
    """Whether nothing depends on which number it is."""
    return all(use[0] in ("argument", "point") for root in roots for each, use in uses(root) if each == name)
