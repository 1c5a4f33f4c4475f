"""A tree written back in the plain language, to show a formula as it was read."""

from pacverify.core.printed import write_exact
from pacverify.formulas.binders import written_arguments
from pacverify.formulas.tree import Binary, Binder, Call, Chain, Expr, Negate, Number, fold

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
# For each operator: its own binding power, and what its left and right operands need to go without brackets.
_BINDING = {
    "+": (_SUM, _SUM, _PRODUCT),
    "-": (_SUM, _SUM, _PRODUCT),
    "*": (_PRODUCT, _PRODUCT, _POWER),
    "/": (_PRODUCT, _PRODUCT, _POWER),
    "^": (_POWER, _ATOM, _POWER),
}


def unparse(node: Expr | Chain) -> str:
    """Text that the plain parser reads back with the same meaning.

    >>> from pacverify.formulas.plain import parse_chain
    >>> unparse(parse_chain("((1-e**-λ))/(2*x) ≤ 0.50"))
    '(1 - e^(-lambda))/(2*x) <= 0.5'
    """
    if isinstance(node, Chain):
        rest = (f" {relation} {unparse(right)}" for _, relation, right in node.links())
        return unparse(node.sides[0]) + "".join(rest)
    return fold(node, _write)[0]


def _bracketed(part: tuple[str, int], needed: int) -> str:
    text, binding = part
    return text if binding >= needed else f"({text})"


def _write(node: Expr, parts: list[tuple[str, int]]) -> tuple[str, int]:
    if isinstance(node, Binary):
        binding, left, right = _BINDING[node.operator]
        sign = f" {node.operator} " if binding == _SUM else node.operator
        return _bracketed(parts[0], left) + sign + _bracketed(parts[1], right), binding
    if isinstance(node, Negate):
        return "-" + _bracketed(parts[0], _POWER), _SIGNED
    if isinstance(node, Call):
        primes = "'" * node.primes
        return f"{node.function}{primes}({', '.join(text for text, _ in parts)})", _ATOM
    if isinstance(node, Number):
        text = write_exact(node.value)
        return text, _PRODUCT if "/" in text else _SIGNED if node.value < 0 else _ATOM
    if isinstance(node, Binder):
        body, *rest = (text for text, _ in parts)
        return f"{node.kind}({', '.join([body, *written_arguments(node, rest)])})", _ATOM
    return node.name, _ATOM
