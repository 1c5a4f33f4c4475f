"""A tree written back in the plain language, to show a formula as it was read."""

from pacverify.core.printed import write_exact
from pacverify.formulas.binders import written_arguments
from pacverify.formulas.events import INTERVALS, as_chain, whole_point
from pacverify.formulas.random_terms import COMPARISONS, SPACE, event_of, is_bare, shown_parts
from pacverify.formulas.tree import Binary, Binder, Call, Chain, Expr, Negate, Number, Unknown, fold

_OR, _AND, _RELATION, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(8)
_Part = tuple[str, int]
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


def _bracketed(part: _Part, needed: int) -> str:
    text, binding = part
    return text if binding >= needed else f"({text})"


def _write(node: Expr, parts: list[_Part]) -> _Part:
    texts = [text for text, _ in parts]
    if isinstance(node, Binary):
        binding, left, right = _BINDING[node.operator]
        sign = f" {node.operator} " if binding == _SUM else node.operator
        return _bracketed(parts[0], left) + sign + _bracketed(parts[1], right), binding
    if isinstance(node, Negate):
        return "-" + _bracketed(parts[0], _POWER), _SIGNED
    if isinstance(node, Call):
        return _of_chance(node, parts) or (node.function + "'" * node.primes + _listed("({})", texts), _ATOM)
    if isinstance(node, Unknown):
        head, indices, rest = shown_parts(node, texts)
        return (head or node.name) + _listed("[{}]", indices) + _listed("({})", rest), _ATOM
    if isinstance(node, Number):
        text = write_exact(node.value)
        return text, _PRODUCT if "/" in text else _SIGNED if node.value < 0 else _ATOM
    return _binder(node, *texts) if isinstance(node, Binder) else node.name, _ATOM


def _listed(brackets: str, texts: list[str]) -> str:
    return brackets.format(", ".join(texts)) if texts else ""


def _of_chance(call: Call, parts: list[_Part]) -> _Part | None:
    """Events, sets, indicators and masses."""
    name, texts = call.function, [text for text, _ in parts]
    if point := whole_point(call):
        return f"{unparse(point)} in Z", _RELATION
    if name == "~iid":
        return f"{texts[0]} ~ {texts[1]}, independent({texts[0]})", _OR
    if name in (*COMPARISONS, "in", "~"):
        return f" {name} ".join(texts), _RELATION
    if name == "and" and (chain := as_chain(call)):
        return unparse(chain), _RELATION
    if name in ("and", "or"):
        binding = _AND if name == "and" else _OR
        return f" {name} ".join(_bracketed(part, binding) for part in parts), binding
    if name == "mass" and len(parts) > 1:
        return _bracketed(parts[0], _ATOM) + _listed("({})", texts[1:]), _ATOM
    brackets = {
        "holds": "{}",
        "indicator": "Ind[{}]",
        "tuple": "({})",
        **{e: "{}".join(e) for e in INTERVALS},
    }
    return (_listed(brackets[name], texts), _ATOM) if name in brackets else None


def _binder(binder: Binder, body: str, *rest: str) -> str:
    if binder.kind not in ("E", "Var"):
        return f"{binder.kind}({', '.join([body, *written_arguments(binder, rest)])})"
    name, law = written_arguments(binder, rest)
    draws = [] if binder.arguments == (SPACE,) else [law] if is_bare(binder) else [f"{name} ~ {law}"]
    operator, body = ("Pr", body[len("Ind[") : -1]) if event_of(binder) else (binder.kind, body)
    return operator + _listed("[{}]", [body, *draws])
