"""What a table does not say itself: from options, or from a TOML spec."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pacverify.audit.tables.check.model import model_of
from pacverify.audit.tables.read.cells import read_cell
from pacverify.audit.tables.read.objects import cell_text
from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.files import read_text
from pacverify.formulas.names import NAME_PATTERN, canonical

VERSION = 1
TOLERANCE = Fraction(5, 100_000)
SIDES = ("upper", "lower")
_MAX_BYTES = 1_000_000
_SETTINGS = ("formula", "side", "exact", "percent", "set", "columns")


@dataclass(frozen=True)
class Settings:
    """How to read one bound. Settings are laid over one another with `|`, and the later one wins."""

    formula: str | None = None
    side: str | None = None
    exact: frozenset[str] = frozenset()
    percent: frozenset[str] = frozenset()
    constants: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # only `id` may have several

    def __or__(self, over: Settings) -> Settings:
        kept = {name: value for name, value in self.constants.items() if name not in over.columns}
        return Settings(
            over.formula or (None if "formula" in over.columns else self.formula),
            over.side or (None if "side" in over.columns else self.side),
            self.exact | over.exact,
            self.percent | over.percent,
            {**kept, **over.constants},
            {**self.columns, **over.columns},
        )


@dataclass(frozen=True)
class Group:
    where: Mapping[str, tuple[str, ...]]  # heading: the cells that match
    settings: Settings

    def __str__(self) -> str:
        return " and ".join(f"{heading} is {' or '.join(cells)}" for heading, cells in self.where.items())


@dataclass(frozen=True)
class Spec:
    settings: Settings = Settings()
    bounds: Mapping[str, Settings] = field(default_factory=dict)
    groups: tuple[Group, ...] = ()
    table: str | None = None
    tolerance: Fraction = TOLERANCE
    fill: tuple[str, ...] = ()  # columns in which an empty cell repeats the one above


def read_settings(given: Mapping[str, Any]) -> Settings:
    """Check settings under the spec's keys. A value of None is as if it were not given."""
    formula, side = given.get("formula"), given.get("side")
    if formula is not None:
        if not isinstance(formula, str):
            raise InputError("formula must be text")
        model_of(formula)
    if side is not None and str(side).lower() not in SIDES:
        raise InputError(f"side must be upper or lower, not {shorten(str(side))!r}")
    constants = {_name(name): _constant(name, value) for name, value in _mapping(given, "set").items()}
    columns = {_name(name): _texts(value) for name, value in _mapping(given, "columns").items()}
    for name, headings in columns.items():
        if not headings or (len(headings) > 1 and name != "id"):
            raise InputError(f"columns: {name} takes one heading")
        if name in constants:
            raise InputError(f"{name} is given both a value and a column")
    exact, percent = (read_names(_texts(given.get(key) or ())) for key in ("exact", "percent"))
    return Settings(formula, side and side.lower(), exact, percent, constants, columns)


def read_names(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(_name(name) for text in texts for name in re.findall(r"[^\s,;]+", text))


def read_tolerance(value: Any) -> Fraction:
    number = read_cell(_constant("tolerance", value)).number
    if number is None or not 0 <= number.value < 1:
        raise InputError(f"tolerance must be at least 0 and below 1, but is {shorten(cell_text(value))}")
    return number.value


def _name(name: Any) -> str:
    if not isinstance(name, str) or not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"{shorten(str(name))!r} is not the name of an input")
    return canonical(name)


def _constant(name: str, value: Any) -> str:
    text = str(value) if isinstance(value, list | tuple) else cell_text(value)
    try:
        read_cell(text)
    except InputError as error:
        hint = "; write a quotient in the formula" * ("/" in text)
        raise InputError(f"{name}: {error}{hint}") from None
    return text


def _texts(value: Any) -> tuple[str, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(cell_text, value)) if several else (cell_text(value),)


def _mapping(given: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = given.get(key)
    if value is not None and not isinstance(value, Mapping):
        raise InputError(f"{key} must map names to values")
    return value or {}


def read_spec(path: str | os.PathLike[str]) -> Spec:
    text = read_text(path, _MAX_BYTES)
    try:
        # Numbers stay as they are written, so that 0.05 is exact and 0.10 keeps its last place.
        return _spec(tomllib.loads(text, parse_float=lambda number: number.replace("_", "")))
    except RecursionError:
        raise InputError(f"{path}: too deeply nested") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _spec(given: Mapping[str, Any]) -> Spec:
    version = given.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"a spec starts with the line: version = {VERSION}")
    if version > VERSION:
        raise InputError(f"this spec has version {version}, and this pacverify reads {VERSION}; upgrade it")
    settings = _section(given, "version", "table", "tolerance", "fill", "bound", "group")
    bounds: dict[str, Settings] = {}
    groups = []
    for kind in ("bound", "group"):
        sections = given.get(kind, [])
        if not isinstance(sections, list) or not all(isinstance(section, dict) for section in sections):
            raise InputError(f"start each {kind} with [[{kind}]]")
        for count, section in enumerate(sections, 1):
            try:
                if kind == "group":
                    groups.append(_group(section))
                elif (name := cell_text(section.get("name", count))) in bounds:
                    raise InputError(f"the name {shorten(name)!r} is taken")
                else:
                    bounds[name] = _section(section, "name")
            except InputError as error:
                raise InputError(f"{kind} {count}: {error}") from None
    table = cell_text(given["table"]) if "table" in given else None
    tolerance = read_tolerance(given["tolerance"]) if "tolerance" in given else TOLERANCE
    return Spec(settings, bounds, tuple(groups), table, tolerance, _texts(given.get("fill", ())))


def _group(section: Mapping[str, Any]) -> Group:
    settings = _section(section, "where")
    where = {heading: _texts(cells) for heading, cells in _mapping(section, "where").items()}
    if not where:
        raise InputError('it needs its rows, such as: where = { Prior = "learnt" }')
    return Group(where, settings)


def _section(section: Mapping[str, Any], *own_keys: str) -> Settings:
    known = (*_SETTINGS, *own_keys)
    for key in section:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"unknown key {shorten(key)!r}{hint}")
    for key in ("set", "columns"):
        # In TOML, a line below [set] belongs to it.
        if stray := _mapping(section, key).keys() & {"percent", "tolerance", "table", "fill", "version"}:
            raise InputError(f"{min(stray)} belongs above [{key}]")
    return read_settings(section)
