"""The prover takes letters for real numbers, so it may see only sums and multiples of vectors."""

from collections.abc import Callable, Iterator

from pacverify.formulas.random_terms import EVENTS
from pacverify.formulas.tree import Binary, Binder, Call, Expr, Name, Unknown, fold, walk, with_children
from pacverify.symbolic.claims.meaning.randomness import is_capital

_NAMES = {"*": "times", "/": "over", "^": "power", "+": "plus", "-": "minus"}
_OF_MATRICES = "ABGHLPQSUVW"  # K, M, N and T more often count
_TRACES = ("tr", "Tr", "trace")


def in_traces(root: Expr) -> set[str]:
    traces = (node for node in walk(root) if isinstance(node, Unknown) and node.name in _TRACES)
    return {
        part.name
        for node in traces
        for part in walk(node)
        if isinstance(part, Name) and is_capital(part.name)
    }


def commuted(left: Expr, right: Expr) -> set[str]:
    """Two capitals that one side multiplies in one order and the other side in the other."""
    first, second = (set(_neighbours(side)) for side in (left, right))
    return {name for pair in first - second if pair[::-1] in second - first for name in pair}


def _neighbours(root: Expr) -> Iterator[tuple[str, str]]:
    for node in walk(root):
        if isinstance(node, Binary) and node.operator == "*":
            before = (
                node.left.right if isinstance(node.left, Binary) and node.left.operator == "*" else node.left
            )
            if (
                isinstance(before, Name)
                and isinstance(node.right, Name)
                and all(one.name[0] in _OF_MATRICES for one in (before, node.right))
            ):
                yield before.name, node.right.name


def only_linear(root: Expr, is_array: Callable[[Expr], bool], is_set: Callable[[Expr], bool]) -> Expr:
    """AB, A², |x| and exp(A) become arbitrary functions of their parts. So does the sum of two sets."""

    def combine(node: Expr, inner: list[tuple[Expr, bool]]) -> tuple[Expr, bool]:
        parts, arrays = [part for part, _ in inner], [held for _, held in inner]
        node, name = with_children(node, parts), ""
        if isinstance(node, Name | Unknown):
            return node, is_array(node)
        if isinstance(node, Binary):
            meet = {"*": all(arrays), "/": arrays[1], "^": any(arrays)}.get(
                node.operator, any(map(is_set, parts))
            )
            name = _NAMES[node.operator] * meet
        elif isinstance(node, Call):
            if node.function in (*EVENTS, "indicator", "KL", "mass") or not node.function.isalpha():
                return node, False
            name = node.function * any(arrays)
        elif isinstance(node, Binder):
            return node, arrays[0]
        return (Unknown(f"matrix_{name}", tuple(parts), span=node.span) if name else node), any(arrays)

    return fold(root, combine)[0]
