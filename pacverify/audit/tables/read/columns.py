"""Which column or constant gives each input of a bound, and the notes that say so."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_

from pacverify.audit.tables.read.headings import (
    candidates,
    find_column,
    in_percent,
    key,
    listing,
    may_hold_kl,
    meaning,
    shows_factor,
)
from pacverify.audit.tables.read.model import CONVERSIONS, DEFAULT_FORMULA, DIVERGENCES, Model, model_of
from pacverify.audit.tables.read.spec import UNKNOWN, Group, Settings, Spec
from pacverify.audit.tables.read.table import Table
from pacverify.core.errors import InputError
from pacverify.numeric.constants import other_reading

TEXT_COLUMNS = ("id", "formula", "side", "exact")


class InputColumns:
    """Where one bound finds its formula and its inputs, in the rows that share their settings."""

    def __init__(self, table: Table, spec: Spec, options: Settings, bound: str, groups: list[Group]) -> None:
        self.table, self.bound = table, bound
        own = spec.bounds.get(bound, Settings())
        self._layers = [  # each with the words for where it applies
            ("", spec.settings),
            (f" for {bound}", own),
            *((f" where {group}", group.settings) for group in groups),
            ("", options),
        ]
        self.settings = settings = reduce(or_, (layer for _, layer in self._layers))
        self.headings = table.headings
        self.used: dict[str, None] = {"reported": None}
        self._models: dict[str, Model] = {}
        self._remarks: dict[str, None] = {}
        self.chosen = {
            name: [find_column(heading, self.headings) for heading in headings]
            for name, headings in settings.columns.items()
        }
        self.found: dict[str, int | None] = {name: found[0] for name, found in self.chosen.items()}
        self.percent = [in_percent(heading) for heading in self.headings]
        self.scaled = {column for column, heading in enumerate(self.headings) if shows_factor(heading)}
        if not self.has("reported"):
            raise self._absent("reported", "the printed bound, `reported`")
        self.formula_column = None if settings.formula else self.column("formula")
        self.implied: str | None = None  # a divergence that the table does not print
        if self.formula_column is None:
            in_groups = {name for group in spec.groups for name in group.settings.constants}
            for name in self.model("").names:
                if not self.has(name) and name not in in_groups:
                    if name not in DIVERGENCES or self.implied or any(map(may_hold_kl, self.headings)):
                        raise self._absent(name, f"{name} in {self.model('').text}")
                    self.implied = name
        self.implied = next((n for n, text in settings.constants.items() if text == UNKNOWN), self.implied)
        self.labels = self._label_columns()
        # The inputs that have a column of their own name, whether or not a formula needs them.
        named = {heading for heading in self.headings if meaning(heading) == heading}
        self.inputs = {name for name in named if self.headings.count(name) == 1} - {"reported", *TEXT_COLUMNS}

    def _absent(self, name: str, what: str) -> InputError:
        ways = f"--column {name}=HEADING" + f" or --set {name}=VALUE" * (name != "reported")
        ways += "".join(f", or --column {other}=HEADING" for other in CONVERSIONS.get(name, ()))
        if name in DIVERGENCES:
            ways += f", or --set {name}=? for the value that each bound implies"
        return InputError(
            f"no column was found for {what}; give {ways}. The columns are {listing(self.headings)}"
        )

    def column(self, name: str) -> int | None:
        if name not in self.found:
            taken = {column for columns in self.chosen.values() for column in columns}
            found = [column for column in candidates(name, self.headings) if column not in taken]
            if name not in TEXT_COLUMNS and len(found) > 1:
                found = list(filter(self.table.has_numbers, found)) or found
            if name in ("side", "exact"):  # "Exact" may head a column of results
                found = [column for column in found if not self.table.has_numbers(column)]
            if len(found) > 1:
                raise InputError(
                    f"{name} may be {listing(self.headings, found)}; choose with --column {name}=HEADING"
                )
            self.found[name] = found[0] if found else None
        return self.found[name]

    def has(self, name: str) -> bool:
        return name in self.settings.constants or self.column(name) is not None

    def _offers(self, name: str) -> bool:
        """Whether another input may be derived from this one. A bare "accuracy" may be the test set's."""
        column = None if name in self.chosen else self.column(name)
        return self.has(name) and (column is None or key(self.headings[column]) != "accuracy")

    def _label_columns(self) -> list[int]:
        if "id" in self.chosen:
            return self.chosen["id"]
        if (column := self.column("id")) is not None:
            return [column]
        words = (
            at
            for at, heading in enumerate(self.headings)
            # A first column of words may be headed "Bound", and name the kind of each.
            if not (
                meaning(heading) and (at or at in self.found.values() or meaning(heading) in TEXT_COLUMNS)
            )
            and not self.table.has_numbers(at)
        )
        return list(words)[:3]

    def model(self, cell: str) -> Model:
        if cell not in self._models:
            text = self.settings.formula or cell or DEFAULT_FORMULA
            model = model_of(text)
            conversions = []
            for name in model.names:
                if name in CONVERSIONS and not self.has(name):
                    conversions += [(name, other) for other in CONVERSIONS[name] if self._offers(other)][:1]
            self._models[cell] = model = model_of(text, tuple(conversions)) if conversions else model
            self.used |= dict.fromkeys(model.names)
            self._remarks |= {
                f"The table has no {name}; it is taken as {CONVERSIONS[name][other]}.": None
                for name, other in conversions
            }
            if not (self.settings.formula or cell):
                self._remarks[f"No formula was given, so the default is used: {DEFAULT_FORMULA}."] = None
            elif self.settings.formula:
                scope = self._scope(lambda layer: bool(layer.formula))
                self._remarks[f"Formula{scope}: {model.text}."] = None
        return self._models[cell]

    def _scope(self, gives: Callable[[Settings], bool]) -> str:
        """Where the last layer of settings that gives something applies."""
        return next((scope for scope, layer in reversed(self._layers) if gives(layer)), "")

    def notes(self) -> Iterator[str]:
        yield from self._remarks
        constants = self.settings.constants
        columns = {n: c for n in self.used if n not in constants and (c := self.found.get(n)) is not None}
        units = {
            n: " in percent" * (self.percent[c] or n in self.settings.percent) for n, c in columns.items()
        }
        parts = [
            (name if self.headings[column] == name else f"{name} from {self.headings[column]!r}")
            + units[name]
            for name, column in columns.items()
        ]
        in_group = self._scope(lambda layer: bool(layer.columns))
        scope = f" for {self.bound}" * bool(self.bound) + in_group * in_group.startswith(" where")
        yield f"Columns{scope}: {', '.join(parts)}."
        scopes = {name: scope for scope, layer in self._layers for name in layer.constants}
        for name in self.used:
            if name == self.implied:
                yield (
                    f"The table has no {name}, so a bound is flagged only if it needs a negative one. "
                    f"If a column holds it, give --column {name}=HEADING."
                )
            elif name in constants:
                yield f"Given{scopes[name]}: {name} = {constants[name]}."
                yield from filter(None, [other_reading(constants[name], name)])
            if name in constants and (hidden := candidates(name, self.headings)):
                yield f"The value given for {name} replaces the column {self.headings[hidden[0]]!r}."
        for name, column in columns.items():
            heading = self.headings[column]
            usual = "accuracy" if "acc" in key(heading) and name == "risk" else meaning(heading)
            if usual in CONVERSIONS.get(name, ()):
                advice = f"If it holds {usual}, give --column {usual}=HEADING instead."
                yield f"{heading!r} is read as {name}, as asked. {advice}"
        if self.settings.formula and candidates("formula", self.headings):
            yield "The formula given replaces the table's formula column."
