"""The formulas and variables that a user names, read and checked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from pacverify.core.errors import InputError, quoting, shorten, suggestion
from pacverify.formulas.names import NAME_PATTERN, canonical
from pacverify.formulas.plain import parse_formula
from pacverify.formulas.tree import Expr, free_names, substitute
from pacverify.formulas.unparse import unparse
from pacverify.numeric.certified.program import Program
from pacverify.reference.values.cells import NamedFormula
from pacverify.reference.values.numerals import read_numeral, write_value
from pacverify.symbolic.resolving import read_formula

Formulas = str | Sequence[str] | Mapping[str, str]

_NAMED = re.compile(rf"({NAME_PATTERN})\s*=(?!=)\s*(.*)", re.DOTALL)


def read_columns(formulas: Formulas, constants: Mapping[str, Expr] | None = None) -> tuple[NamedFormula, ...]:
    """One column for each `FORMULA` or `NAME = FORMULA`. A formula with no name is called `value`.

    `constants` are written into the formulas, so that the table records them.
    """
    if isinstance(formulas, Mapping):
        named = [(read_name(name, "a column"), _text(text)) for name, text in formulas.items()]
    else:
        texts = formulas if isinstance(formulas, list | tuple) else [formulas]
        named = [_named(part.strip()) for text in texts for part in _text(text).split(";") if part.strip()]
    if not named:
        raise InputError("there is no formula")
    if len(dict(named)) < len(named):
        raise InputError('each formula needs a name of its own, as in "upper=kl_inverse(r, c)"')
    return tuple(_column(name, text, constants or {}) for name, text in named)


def _text(formula: object) -> str:
    if not isinstance(formula, str):
        raise InputError(f"a formula must be text, but is {shorten(repr(formula))}")
    return formula


def _named(text: str) -> tuple[str, str]:
    match = _NAMED.fullmatch(text)
    return (canonical(match[1]), match[2]) if match else ("value", text)


def _column(name: str, text: str, constants: Mapping[str, Expr]) -> NamedFormula:
    with quoting(text):
        if constants.keys() & set(free_names(written := parse_formula(text))):
            text = unparse(substitute(written, constants))
    with quoting(text):
        computed = read_formula(text)
        Program(computed)  # an error is shown in the user's own spelling
    return NamedFormula(name, unparse(parse_formula(text)), unparse(computed))


def read_settings(values: Mapping[str, Any]) -> tuple[dict[str, str], dict[str, Expr]]:
    """Fixed values: those that are decimals, and the formulas, such as 1/300, that a cell cannot hold."""
    decimals, formulas = {}, {}
    for name, value in zip(read_variables(values), map(str, values.values()), strict=True):
        try:
            decimals[name] = write_value(read_numeral(value))
        except InputError as error:
            if not any(sign in value for sign in "+-*/^("):
                raise InputError(f"{name}: {error}") from None
            with quoting(value):
                formulas[name] = parse_formula(value)
                if free_names(formulas[name]):
                    raise InputError(f"{name} must be a constant, but is {shorten(value)!r}") from None
    return decimals, formulas


def variables(columns: Iterable[NamedFormula]) -> list[str]:
    """The variables that the formulas need, in order of appearance."""
    return list(dict.fromkeys(name for column in columns for name in column.program.names))


def mentioned(columns: Iterable[NamedFormula]) -> list[str]:
    """The variables as the formulas are written, with those that a derivative removes."""
    return list(
        dict.fromkeys(name for column in columns for name in free_names(parse_formula(column.formula)))
    )


def read_name(name: object, role: str) -> str:
    if not isinstance(name, str) or not re.fullmatch(NAME_PATTERN, name.strip()):
        raise InputError(f"{shorten(repr(name))} cannot name {role}: use letters, digits and _")
    return canonical(name.strip())


def read_variables(names: Iterable[object]) -> list[str]:
    found: list[str] = []
    for given in names:
        name = read_name(given, "a variable")
        if name in ("e", "pi", "oo"):
            raise InputError(f"{name} is a constant and cannot be given a value")
        if name in found:
            raise InputError(f"{name} is given twice")
        found.append(name)
    return found


def require_values(columns: Iterable[NamedFormula], known: Collection[str], advice: str) -> None:
    """Refuse a variable that has no value. `{}` in the advice stands for its name."""
    for column in columns:
        for name in column.program.names:
            if name not in known:
                hint = suggestion(name, set(known) - set(column.program.names)) or f"; {advice.format(name)}"
                raise InputError(f"{name} has no value in {shorten(column.formula)}{hint}")
