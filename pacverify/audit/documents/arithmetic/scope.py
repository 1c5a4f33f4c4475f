"""The values that a paragraph gives to names: "Fix λ = 3 and r = 0.2"."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from pacverify.audit.documents.arithmetic.chains import WrittenChain, WrittenSide
from pacverify.audit.documents.arithmetic.quantities import CONSTANTS, Quantity, read_side
from pacverify.audit.documents.arithmetic.tolerance import NameValue, StepComparison
from pacverify.audit.documents.arithmetic.wording import Wording, is_convertible
from pacverify.core.errors import FormulaError, Span
from pacverify.formulas.latex.readings import Ambiguity
from pacverify.formulas.tree import Constant, Expr, Name, Number, substitute

# A value is not relied on if its own reading was a choice of more than its number's format.
_FORMATS = {Ambiguity.DECIMAL_COMMA, Ambiguity.THOUSANDS_POINT, Ambiguity.PERCENT_UNIT, Ambiguity.EULER}


class NameScope:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self.usual = frozenset({Ambiguity.DECIMAL_COMMA} if wording.has_decimal_commas else ())
        self.known: dict[str, NameValue] = {}  # names given by a formula
        self._numbers: dict[str, Expr] = {}  # names given by a number, which keeps its last place
        self._places: dict[str, Span | None] = {}  # where each was given its value; None if that is doubtful
        self._stems = set(CONSTANTS)
        self._given: dict[str, set[str]] = {}

    def open_paragraph(self, chains: Iterable[WrittenChain]) -> None:
        """Forget all values, and note which names the coming chains give more than one."""
        for table in (self.known, self._numbers, self._places, self._given):
            table.clear()
        self._stems = set(CONSTANTS)
        for chain in chains:
            if chain.relations[0][0] in "=~" and (name := self.name_of(chain.sides[0])):
                self._given.setdefault(name, set()).add(chain.sides[-1].text)

    def name_of(self, side: WrittenSide) -> str | None:
        if len(side.tokens) > 8 or not side.is_label:
            return None
        read = read_side(side.text, self.usual)
        return (
            read.tree.name if isinstance(read, Quantity) and isinstance(read.tree, Name | Constant) else None
        )

    def read(self, side: WrittenSide, text: str) -> Quantity | str:
        """The side with its names' values; or why it has no value."""
        if not side.tokens:
            return "a side is missing"
        for token in side.tokens:
            if token.type == "NAME" and token.value not in self._stems:
                return f"{token.value} has no value"
        read = read_side(text, self.usual)
        if isinstance(read, str):
            return f"not read: {read}"
        missing = read.names - CONSTANTS - self._places.keys()
        return f"{min(missing)} has no value" if missing else read

    def filled(self, quantity: Quantity) -> Quantity:
        if not quantity.names & self._numbers.keys():
            return quantity
        filled = Quantity.of(substitute(quantity.tree, self._numbers), quantity.met, quantity.unusual)
        return replace(filled, names=quantity.names)

    def doubt(self, names: Iterable[str], offset: int) -> str:
        for name in sorted(names):
            if name in CONSTANTS:
                if name in self._given:
                    return f"{name} may be a variable here"
            elif (
                len(self._given.get(name, ())) > 1
                or not (place := self._places[name])
                or offset > self._wording.binding_reach(*place)
            ):
                return f"{name} may have another value here"
        return ""

    def bind(self, chain: WrittenChain) -> None:
        """Take the value from `name = … = value`, or forget the name's old one."""
        name = self.name_of(chain.sides[0])
        if not name or name in CONSTANTS or chain.relations[0][0] not in "=~":
            return
        relations = [relation for relation, _ in chain.relations]
        last = next((i for i, relation in enumerate(relations) if relation not in "=~"), len(relations))
        side = chain.sides[last]
        read = self.read(side, side.text)
        unit = side.unit or self._wording.unit_after(side.place.end)
        if isinstance(read, str) or chain.in_list or is_convertible(unit) or unit in ("%", "percent", "per"):
            self._forget(name)
            return
        is_number = isinstance(read.tree, Number)
        known = None if is_number else self._known(read)
        doubt = side.doubt or self.doubt(read.names, side.place.start) or read.met - _FORMATS
        self._forget(name)
        if is_number:
            self._numbers[name] = read.tree
        elif known:
            self.known[name] = known
        else:
            return
        self._stems.add(name.partition("_")[0].rstrip("'"))
        is_doubtful = doubt or (read.has_bare_log and self._wording.declared_bases[1:])
        self._places[name] = None if is_doubtful else Span(chain.sides[0].place.start, side.place.end)

    def _forget(self, name: str) -> None:
        for table in (self.known, self._numbers, self._places):
            table.pop(name, None)

    def _known(self, quantity: Quantity) -> NameValue | None:
        quantity = self.filled(quantity)
        comparison = StepComparison(
            quantity, "=", quantity, self._wording.declared_bases[0], self.known, (), {}
        )
        try:
            return NameValue(comparison.value(quantity.tree), comparison.value(quantity.tree, Fraction(1)))
        except FormulaError:
            return None
