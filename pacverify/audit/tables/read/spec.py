"""What a table does not say itself: from options, or from a TOML spec."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from pacverify.audit.tables.read.cells import cell_text, read_given
from pacverify.audit.tables.read.model import DIVERGENCES, model_of
from pacverify.core.errors import InputError, shorten, suggestion
from pacverify.core.files import FilePath, load_text
from pacverify.core.toml import parse_toml
from pacverify.formulas.names import NAME_PATTERN, canonical

VERSION = 1
TOLERANCE = Fraction(5, 100_000)
UNKNOWN = "?"  # as the value of a divergence: it is not printed
SIDES = ("upper", "lower")
_MAX_BYTES = 1_000_000
_TOP = ("version", "draft", "table", "tolerance", "fill", "transposed")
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
class Join:
    """Another table, whose rows lend their cells to the rows with the same label."""

    file: str | None  # by default, the file that is audited
    table: str | None
    on: tuple[str, ...] = ()  # the heading of the labels here, and there if it differs


@dataclass(frozen=True)
class Spec:
    settings: Settings = Settings()
    bounds: Mapping[str, Settings] = field(default_factory=dict)
    groups: tuple[Group, ...] = ()
    table: str | None = None
    tolerance: Fraction = TOLERANCE
    fill: tuple[str, ...] = ()  # columns in which an empty cell repeats the one above
    transposed: bool | None = None  # by default, as the headings show
    joins: tuple[Join, ...] = ()
    notes: tuple[str, ...] = ()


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
    low, high = (cell := read_given(cell_text(value), "tolerance")).ends
    if not (cell.number or low == high) or not 0 <= cell.centre < 1:
        raise InputError(f"tolerance must be at least 0 and below 1, but is {shorten(cell_text(value))}")
    return cell.centre


def _name(name: Any) -> str:
    if not isinstance(name, str) or not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"{shorten(str(name))!r} is not the name of an input")
    return canonical(name)


def _constant(name: str, value: Any) -> str:
    text = str(value) if isinstance(value, list | tuple) else cell_text(value)
    if text != UNKNOWN or name not in DIVERGENCES:
        read_given(text, name)
    return text


def _texts(value: Any) -> tuple[str, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(cell_text, value)) if several else (cell_text(value),)


def _mapping(given: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    value = given.get(key)
    if value is not None and not isinstance(value, Mapping):
        raise InputError(f"{key} must map names to values")
    return value or {}


def read_spec(path: FilePath) -> Spec:
    file = load_text(path, _MAX_BYTES)
    return replace(parse_spec(file.text, file.name, Path(path).parent), notes=file.notes)


def parse_spec(text: str, name: str, folder: Path | None = None) -> Spec:
    """The files that it joins are in `folder`. Without one, it may name none."""
    try:
        # Numbers stay as they are written, so that 0.05 is exact and 0.10 keeps its last place.
        given = parse_toml(text, lambda number: number.replace("_", ""))
        if not _flag(given, "draft"):
            return _spec(given, folder)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    raise InputError(
        f"{name} is a draft, and gives no verdict; check it against the paper, then delete the line "
        "`draft = true`"
    )


def _flag(given: Mapping[str, Any], key: str) -> bool | None:
    if not isinstance(value := given.get(key), bool | None):
        raise InputError(f"{key} must be true or false")
    return value


def _spec(given: Mapping[str, Any], folder: Path | None) -> Spec:
    version = given.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"a spec starts with the line: version = {VERSION}")
    if version > VERSION:
        raise InputError(f"this spec has version {version}, and this pacverify reads {VERSION}; upgrade it")
    settings = _section(given, *_TOP, "bound", "group", "join")
    bounds: dict[str, Settings] = {}
    groups, joins = [], []
    for kind in ("bound", "group", "join"):
        sections = given.get(kind, [])
        if not isinstance(sections, list) or not all(isinstance(section, dict) for section in sections):
            raise InputError(f"start each {kind} with [[{kind}]]")
        for count, section in enumerate(sections, 1):
            try:
                if kind == "group":
                    groups.append(_group(section))
                elif kind == "join":
                    joins.append(_join(section, folder))
                elif (name := cell_text(section.get("name", count))) in bounds:
                    raise InputError(f"the name {shorten(name)!r} is taken")
                else:
                    bounds[name] = _section(section, "name")
            except InputError as error:
                raise InputError(f"{kind} {count}: {error}") from None
    table = cell_text(given["table"]) if "table" in given else None
    tolerance = read_tolerance(given["tolerance"]) if "tolerance" in given else TOLERANCE
    fill, transposed = _texts(given.get("fill", ())), _flag(given, "transposed")
    return Spec(settings, bounds, tuple(groups), table, tolerance, fill, transposed, tuple(joins))


def _join(section: Mapping[str, Any], folder: Path | None) -> Join:
    _check_keys(section, ("file", "table", "on"))
    file, table = (cell_text(section.get(key)) or None for key in ("file", "table"))
    if not (file or table):
        raise InputError('it needs the other table, such as: table = "Table 1"')
    if len(on := _texts(section.get("on", ()))) > 2:
        raise InputError("on takes one heading, or the heading in each of the two tables")
    if file and not folder:
        raise InputError("a spec inside a document cannot open another file")
    return Join(str(folder / file) if file and folder else None, table, on)


def _group(section: Mapping[str, Any]) -> Group:
    settings = _section(section, "where")
    where = {heading: _texts(cells) for heading, cells in _mapping(section, "where").items()}
    if not where:
        raise InputError('it needs its rows, such as: where = { Prior = "learnt" }')
    return Group(where, settings)


def _check_keys(section: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in section:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys are {', '.join(known)}"
            raise InputError(f"unknown key {shorten(key)!r}{hint}")


def _section(section: Mapping[str, Any], *own_keys: str) -> Settings:
    _check_keys(section, (*_SETTINGS, *own_keys))
    for key in ("set", "columns"):
        # In TOML, a line below [set] belongs to it.
        if stray := _mapping(section, key).keys() & {"percent", *_TOP}:
            raise InputError(f"{min(stray)} belongs above [{key}]")
    return read_settings(section)
