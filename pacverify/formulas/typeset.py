"""A tree written as LaTeX, for math mode. It needs no package beyond amsmath."""

import re

from pacverify.core.printed import write_exact
from pacverify.formulas.names import GREEK
from pacverify.formulas.tree import Binary, Binder, Call, Chain, Constant, Expr, Negate, Number, fold

# A prefix such as d/dx or lim reaches to the right, so it binds more loosely than a product.
_SUM, _PREFIX, _SIGNED, _PRODUCT, _POWER, _ATOM = range(6)
_Part = tuple[str, int]

_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "~": r"\approx"}
_CONSTANTS = {"pi": r"\pi", "e": "e", "oo": r"\infty"}
_OPERATORS = {
    **{name: "\\" + name for name in ("exp", "log", "ln", "min", "max", "sinh", "cosh", "tanh")},
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
}
# LaTeX has no command for the Greek letters that look like Latin ones.
_CAPITALS = {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"}
_LETTERS = {name for name in GREEK.values() if name.islower() and name != "omicron"} | _CAPITALS
_INDEXED = re.compile(r"([A-Za-z]+)_([A-Za-z0-9]+)")


def to_latex(node: Expr | Chain) -> str:
    r"""The formula or chain as LaTeX, without math delimiters.

    >>> from pacverify.formulas.plain import parse_chain
    >>> print(to_latex(parse_chain("(1 - exp(-λ*r))/2 <= sqrt(x_1)")))
    \frac{1 - e^{-\lambda r}}{2} \le \sqrt{x_{1}}
    """
    if isinstance(node, Chain):
        rest = (f" {_RELATIONS.get(sign, sign)} {to_latex(right)}" for _, sign, right in node.links())
        return to_latex(node.sides[0]) + "".join(rest)
    return fold(node, _write)[0]


def _name(name: str, style: str) -> str:
    marks = "'" * name.count("'")
    name = re.sub(r"[^A-Za-z0-9_]", "", name)
    if name in _LETTERS:
        return "\\" + name + marks
    if len(name) == 1 and name != "_":
        return name + marks
    if indexed := _INDEXED.fullmatch(name):
        index = indexed[2] if indexed[2].isdigit() else _name(indexed[2], "mathrm")
        return f"{_name(indexed[1], style)}_{{{index}}}{marks}"
    return f"\\{style}{{" + name.replace("_", r"\_") + "}" + marks


def _round(text: str) -> str:
    return rf"\left({text}\right)" if re.search(r"\\frac|\\left|\^", text) else f"({text})"


def _bracketed(part: _Part, needed: int) -> str:
    return part[0] if part[1] >= needed else _round(part[0])


def _write(node: Expr, parts: list[_Part]) -> _Part:
    if isinstance(node, Binary):
        return _binary(node, *parts)
    if isinstance(node, Negate):
        return "-" + _bracketed(parts[0], _PRODUCT), _SIGNED
    if isinstance(node, Call):
        return _call(node, parts)
    if isinstance(node, Number):
        return _number(node)
    if isinstance(node, Binder):
        return _binder(node, parts)
    return _CONSTANTS[node.name] if isinstance(node, Constant) else _name(node.name, "mathit"), _ATOM


def _number(node: Number) -> _Part:
    text, binding = write_exact(abs(node.value)), _ATOM
    if "/" in text:
        text, binding = r"\frac{" + text.replace("/", "}{") + "}", _POWER
    elif "e" in text:
        figures, exponent = text.split("e")
        text, binding = (f"{figures} \\cdot " * (figures != "1")) + f"10^{{{exponent}}}", _PRODUCT
    return ("-" + text, _SIGNED) if node.value < 0 else (text, binding)


def _binary(node: Binary, left: _Part, right: _Part) -> _Part:
    if node.operator == "/":
        return rf"\frac{{{left[0]}}}{{{right[0]}}}", _POWER
    if node.operator == "^":
        return f"{_bracketed(left, _ATOM)}^{{{right[0]}}}", _POWER
    if node.operator == "*":
        first, second = _bracketed(left, _SIGNED), _bracketed(right, _PRODUCT)
        # Without a dot these would read as one number, a mixed fraction, one name or a call.
        unclear = second.startswith((*"0123456789", r"\frac", r"\mathit")) or (
            second.startswith(("(", r"\left(")) and not first.endswith((")", *"0123456789"))
        )
        return first + (r" \cdot " if unclear else " ") + second, min(max(left[1], _SIGNED), _PRODUCT)
    return (
        f"{_bracketed(left, _SIGNED * (left[1] == _PREFIX))} {node.operator} {_bracketed(right, _PRODUCT)}",
        _SUM,
    )


def _call(call: Call, parts: list[_Part]) -> _Part:
    name, texts = call.function, [text for text, _ in parts]
    shape = None if call.primes else (name, len(parts))
    if shape == ("sqrt", 1):
        return rf"\sqrt{{{texts[0]}}}", _POWER
    if shape == ("abs", 1):
        return rf"\left|{texts[0]}\right|", _ATOM
    if shape == ("exp", 1) and r"\frac" not in texts[0]:
        return f"e^{{{texts[0]}}}", _POWER
    if shape == ("kl", 2):
        return r"\operatorname{kl}" + _round(rf"{texts[0]} \| {texts[1]}"), _ATOM
    head = _OPERATORS.get(name) or _name(name, "operatorname")
    return head + "'" * call.primes + _round(", ".join(texts)), _ATOM


def _binder(binder: Binder, parts: list[_Part]) -> _Part:
    name = _name(binder.variable, "mathit")
    if binder.kind == "diff":
        order = f"^{{{parts[1][0]}}}" * (parts[1][0] != "1")
        return rf"\frac{{\partial{order}}}{{\partial {name}{order}}} {_bracketed(parts[0], _POWER)}", _PREFIX
    point = f"{_bracketed(parts[1], _ATOM)}^{{{binder.mark}}}" if binder.mark else parts[1][0]
    return rf"\lim_{{{name} \to {point}}} {_bracketed(parts[0], _PRODUCT)}", _PREFIX
