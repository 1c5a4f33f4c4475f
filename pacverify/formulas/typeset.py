"""A tree written as LaTeX, for math mode. It needs no package beyond amsmath."""

import re

from pacverify.core.escaping import for_latex
from pacverify.core.printed import write_exact
from pacverify.formulas.events import INTERVALS, as_chain, whole_point
from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.names import GREEK, canonical
from pacverify.formulas.random_terms import COMPARISONS, OPAQUE, SPACE, event_of, is_bare, shown_parts
from pacverify.formulas.tree import Binary, Binder, Call, Chain, Constant, Expr, Negate, Number, Unknown, fold

# A prefix such as d/dx or lim reaches to the right, so it binds more loosely than a product.
_LOGIC, _SUM, _PREFIX, _SIGNED, _PRODUCT, _POWER, _ATOM = range(7)
_Typeset = tuple[str, int]

_RELATIONS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "~": r"\approx"}
_CONSTANTS = {"pi": r"\pi", "e": "e", "oo": r"\infty"}
_SIGNS = {
    **_RELATIONS,
    "in": r"\in",
    "~": r"\sim",
    "~iid": r"\overset{\text{iid}}{\sim}",
    "and": r"\wedge",
    "or": r"\vee",
}
_FORMS = {
    "KL": r"\mathrm{KL}(#1 \| #2)",
    "Normal": r"\mathcal{N}(#1, #2)",
    "indicator": r"\mathbf{1}\left[#1\right]",
    "not": r"\neg(#1)",
    "holds": "#1",
    "ln": r"\ln(#1)",
    **{ends: rf"\left{ends[0]}#1, #2\right{ends[1]}" for ends in INTERVALS},
}
_BINDERS = {"integral": "int", "maximum": "max", "minimum": "min"}
_ACCENTS = {"hat": "hat", "bar": "bar", "tilde": "tilde", "vec": "vec", "cal": "mathcal", "bf": "boldsymbol"}
# LaTeX has no command for the Greek letters that look like Latin ones.
_CAPITALS = {"Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"}
_LETTERS = {name for name in GREEK.values() if name.islower() and name != "omicron"} | _CAPITALS | {"ell"}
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
    if name.startswith(OPAQUE):
        return rf"\langle\text{{{for_latex(name[1:-1].encode('ascii', 'replace').decode())}}}\rangle"
    marks = "'" * name.count("'")
    name = re.sub(r"[^A-Za-z0-9_]", "", canonical(name))
    stem, mark, *rest = [*name.split("_"), ""]
    if stem and (mark in _ACCENTS or mark == "star") and (mark != "cal" or stem.isupper()):
        base, index = _name(stem, style), "_".join(filter(None, rest))
        base = f"{base}^{{*}}" if mark == "star" else f"\\{_ACCENTS[mark]}{{{base}}}"
        written = base + f"_{{{index if index.isdigit() else _name(index, 'mathrm')}}}" * bool(index)
        return (f"{{{written}}}" if mark == "star" else written) + marks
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


def _bracketed(part: _Typeset, needed: int) -> str:
    return part[0] if part[1] >= needed else _round(part[0])


def _write(node: Expr, parts: list[_Typeset]) -> _Typeset:
    if isinstance(node, Binary):
        return _binary(node, *parts)
    if isinstance(node, Negate):
        return "-" + _bracketed(parts[0], _PRODUCT), _SIGNED
    if isinstance(node, Call):
        return _call(node, parts)
    if isinstance(node, Number):
        return _number(node)
    if isinstance(node, Unknown):
        head, indices, rest = shown_parts(node, [text for text, _ in parts])
        head = head or _name(node.name, "operatorname")
        head = (f"{{{head}}}" if "_" in head else head) + f"_{{{', '.join(indices)}}}" if indices else head
        return head + _round(", ".join(rest)) * bool(rest), _ATOM
    if isinstance(node, Binder):
        return _binder(node, parts)
    return _CONSTANTS[node.name] if isinstance(node, Constant) else _name(node.name, "mathit"), _ATOM


def _number(node: Number) -> _Typeset:
    text, binding = write_exact(abs(node.value)), _ATOM
    if "/" in text:
        text, binding = r"\frac{" + text.replace("/", "}{") + "}", _POWER
    elif "e" in text:
        figures, exponent = text.split("e")
        text, binding = (f"{figures} \\cdot " * (figures != "1")) + f"10^{{{exponent}}}", _PRODUCT
    return ("-" + text, _SIGNED) if node.value < 0 else (text, binding)


def _binary(node: Binary, left: _Typeset, right: _Typeset) -> _Typeset:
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


def _call(call: Call, parts: list[_Typeset]) -> _Typeset:
    name, texts = call.function, [text for text, _ in parts]
    if point := whole_point(call):
        return rf"{to_latex(point)} \in \mathbf{{Z}}", _SUM
    if name == "and" and (chain := as_chain(call)):
        return to_latex(chain), _SUM
    if name in (*COMPARISONS, *_SIGNS):
        return f" {_SIGNS.get(name, name)} ".join(_bracketed(p, _SUM) for p in parts), _LOGIC if name in (
            "and",
            "or",
        ) else _SUM
    if name == "exp" and len(parts) == 1 and not (call.primes or r"\frac" in texts[0]):
        return f"e^{{{texts[0]}}}", _POWER
    if name == "mass" and texts[1:]:
        return _bracketed(parts[0], _ATOM) + _round(", ".join(texts[1:])), _ATOM
    entry = FUNCTIONS.get(name)
    form = _FORMS.get(name) or (entry.latex if entry else "")
    if entry and entry.variadic:
        texts = [", ".join(texts)]
    if call.primes or form.count("#") != len(texts):
        head = r"\operatorname{" + name.replace("_", r"\_") + "}" if entry else _name(name, "operatorname")
        return head + "'" * call.primes + _round(", ".join(texts)), _ATOM
    if form.startswith("#1") and name != "holds":
        texts[0] = _bracketed(parts[0], _ATOM)
    head, inside = form[:-1].split("(", 1) if form.endswith(")") and r"\right" not in form else ("", form)
    filled = re.sub(r"#(\d)", lambda place: texts[int(place[1]) - 1], inside)
    return (
        (head + _round(filled), _ATOM)
        if head
        else (filled, _POWER if name in ("sqrt", "factorial") else _ATOM)
    )


def _binder(binder: Binder, parts: list[_Typeset]) -> _Typeset:
    body, *ends = parts
    name = ", ".join(_name(variable, "mathit") for variable in binder.variables)
    name = f"({name})" if binder.variables[1:] else name
    if binder.kind == "diff":
        order = f"^{{{ends[0][0]}}}" * (ends[0][0] != "1")
        slope = rf"\frac{{\partial{order}}}{{\partial {name}{order}}} {_bracketed(body, _POWER)}"
        return (
            (slope, _PREFIX)
            if ends[1][0] == name
            else (rf"\left.{slope}\right|_{{{name} = {ends[1][0]}}}", _POWER)
        )
    if binder.kind == "limit":
        point = f"{_bracketed(ends[0], _ATOM)}^{{{binder.mark}}}" if binder.mark else ends[0][0]
        return rf"\lim_{{{name} \to {point}}} {_bracketed(body, _PRODUCT)}", _PREFIX
    if binder.kind in ("E", "Var"):
        return _mean(binder, name, body[0], ends[0][0]), _POWER
    sign, where = (
        "\\" + _BINDERS.get(binder.kind, binder.kind),
        _range(binder, name, [text for text, _ in ends]),
    )
    if binder.kind in ("forall", "exists"):
        return f"{sign} {where}: {body[0]}", _LOGIC
    differential = rf" \, \mathrm{{d}}{name}" * (binder.kind == "integral")
    return f"{sign}{where} {_bracketed(body, _PREFIX if differential else _PRODUCT)}{differential}", _PREFIX


def _mean(binder: Binder, name: str, body: str, law: str) -> str:
    below = (
        ""
        if binder.arguments == (SPACE,)
        else f"_{{{law}}}"
        if is_bare(binder)
        else rf"_{{{name} \sim {law}}}"
    )
    if event_of(binder):
        return rf"\Pr{below}" + body.removeprefix(r"\mathbf{1}")
    operator = r"\operatorname{E}" if binder.kind == "E" else r"\operatorname{Var}"
    return rf"{operator}{below}\left[{body}\right]"


def _range(binder: Binder, name: str, ends: list[str]) -> str:
    if binder.kind == "integral":
        return "".join(f"{script}{{{end}}}" for script, end in zip("_^", ends, strict=False))
    if binder.kind in ("sum", "prod") and ends[1:]:
        return f"_{{{name} = {ends[0]}}}^{{{ends[1]}}}"
    is_logical, (opening, closing) = binder.kind in ("forall", "exists"), tuple(binder.mark or "()")
    if ends[1:]:
        ends = [
            rf"\{{{ends[0]}, \dots, {ends[1]}\}}" if is_logical else f"{opening}{ends[0]}, {ends[1]}{closing}"
        ]
    where = r" \in ".join([name, *ends])
    return where if is_logical else f"_{{{where}}}"
