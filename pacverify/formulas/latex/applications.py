"""A name before a bracket: a function's value, or a product."""

from __future__ import annotations

import re

from pacverify.core.errors import Span
from pacverify.formulas.doubts import DoubtError
from pacverify.formulas.latex.readings import Ambiguity, Reading, Subscripted
from pacverify.formulas.random_terms import APPLY
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Name, Negate, Number, Unknown
from pacverify.formulas.unparse import unparse

_FUNCTION_LETTERS = frozenset("fghs") | {"sigma", "phi", "psi"}
_LABEL = re.compile(r"ell|[A-Z]_(cal|bb)")  # a loss or a set, which is no exponent
_SEPARATORS = {"abs": "given", "|": "given", "norm": "from", ";": "and"}


def applied(
    head: Expr, parts: tuple[Expr, ...], signs: tuple[str, ...], span: Span, reading: Reading
) -> Expr | None:
    """The function's value; None for a product. `signs` are the bracket's opening and its separators."""
    if reading.document:
        return _in_arithmetic(head, parts, span, reading) if isinstance(head, Name) else None
    if isinstance(head, Binary) and head.operator == "^" and isinstance(head.left, Name):
        return _raised(head.left, head.right, parts, signs, span, reading)
    if head == Constant("pi") and all(map(is_simple, parts)) and not isinstance(parts[0], Number):
        head = Name("pi")
    if isinstance(head, Unknown) and head.name == "radon":
        return Binary("/", *(Call("mass", (law, *parts)) for law in head.arguments), span=span)
    if isinstance(head, Unknown) and all(isinstance(part, Name) for part in parts):
        return Unknown(APPLY, (head, *parts), span=span)  # A(S)(x)
    if not isinstance(head, Name) or (head.name in reading.factors and not parts[1:]):
        return None
    name = head.name.rstrip("'")
    is_built_in = name == "Gamma" or (name == "xi" and not reading.paper)
    if name in reading.functions or (is_built_in and len(parts) == 1):
        return Call(name, parts, len(head.name) - len(name), span=span)
    marks = [f"{_SEPARATORS[sign]}{place}" for place, sign in enumerate(signs) if sign in _SEPARATORS]
    if marks == ["and1"] and len(parts) == 2:
        marks = []
    if marks or name != head.name:
        reading.unread[f"{head.name}(…{' | …' * bool(marks)})"] = None
    return Unknown(relabelled(head.name, "_".join(marks), reading), parts, span=span)


def is_simple(argument: Expr) -> bool:
    """Whether nobody would put this in brackets to multiply it."""
    return isinstance(argument, Name | Unknown | Constant | Number)


def relabelled(name: str, label: str, reading: Reading, indices: tuple[Expr, ...] = ()) -> str:
    """The name with a mark such as a hat or a star. It goes before the subscript, however written."""
    if not label:
        return name
    stem, below = reading.subscripted.get(name, (name, ()))
    bare_stem, bare_name = stem.rstrip("'"), name.rstrip("'")
    primes = name[len(bare_name) :]
    new = f"{bare_stem}_{label}{bare_name[len(bare_stem) :]}{primes}"
    if below or indices:
        reading.subscripted[new] = Subscripted(
            f"{bare_stem}_{'up' if indices else label}{primes}", indices + below
        )
    return new


def _raised(
    base: Name, power: Expr, parts: tuple[Expr, ...], signs: tuple[str, ...], span: Span, reading: Reading
) -> Expr | None:
    """f²(x) is a square, f⁻¹(x) an inverse, and the ℓ of R^ℓ(h) a label. But pᵏ(1 − p) is a product."""
    is_function = parts[1:] or is_simple(parts[0]) or base.name in reading.functions
    is_function = is_function or (reading.paper and base.name[0].isupper() and not isinstance(power, Number))
    if (
        not is_function
        or base.name in reading.factors
        or not (value := applied(base, parts, signs, span, reading))
    ):
        return None
    if isinstance(power, Number):
        return Binary("^", value, power, span=span)
    is_label = isinstance(power, Name) and _LABEL.fullmatch(power.name) and power.name not in reading.factors
    if not (reading.paper or is_label):
        what = "an inverse function" if isinstance(power, Negate) else "a label"
        raise DoubtError(f"{base.name} is a function, so this may be {what}: give it a name of its own", span)
    if reading.paper:
        reading.unread[f"{base.name}^…"] = None
    return applied(Name(with_superscript(base.name, power, reading)), parts, signs, span, reading)


def with_superscript(name: str, power: Expr, reading: Reading) -> str:
    """The name with a superscript that is an index."""
    label = "".join(sign if sign.isalnum() else f"_{ord(sign)}" for sign in unparse(power).replace(" ", ""))
    return relabelled(name, f"up{label}", reading, (power,))


def _in_arithmetic(name: Name, parts: tuple[Expr, ...], span: Span, reading: Reading) -> Expr | None:
    stem = name.name.rstrip("'")
    if name.name in reading.functions or stem != name.name or stem == "xi" or parts[1:]:
        is_call = name.name not in reading.names or len(parts) > 1
        return Call(stem, parts, len(name.name) - len(stem), span=span) if is_call else None
    is_sum = isinstance(parts[0], Binary) and parts[0].operator in "+-"
    if not is_sum or stem[0].isupper() or stem.split("_")[0] in _FUNCTION_LETTERS:
        reading.met.add(Ambiguity.FUNCTION_VALUE)
    return None
