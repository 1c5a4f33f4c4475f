"""The values that a paragraph gives to names, "Fix λ = 3 and r = 0.2", and the functions defined so far."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from pacverify.audit.documents.arithmetic.excuses.wording import Wording, is_convertible
from pacverify.audit.documents.arithmetic.reading.chains import WrittenChain, WrittenSide
from pacverify.audit.documents.arithmetic.reading.own_functions import OwnFunction, heading, written_out
from pacverify.audit.documents.arithmetic.reading.quantities import BINDER, CONSTANTS, Quantity, read_side
from pacverify.audit.documents.arithmetic.tolerance import NameValue, StepComparison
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
        self._functions: dict[str, OwnFunction] = {}
        self.functions: frozenset[str] = frozenset()

    def open_paragraph(self, chains: Iterable[WrittenChain]) -> None:
        """Forget all values, and note which names the coming chains give more than one."""
        for table in (self.known, self._numbers, self._places, self._given):
            table.clear()
        self._stems = {*CONSTANTS, *map(_stem, self.functions)}
        for chain in chains:
            if chain.relations[0][0] not in "=~":
                continue
            if name := self.name_of(chain.sides[0]):
                self._given.setdefault(name, set()).add(chain.sides[-1].text)
            elif head := self.defined_by(chain):
                self._given.setdefault(head[0], set()).add(chain.sides[1].text)

    def defined_by(self, chain: WrittenChain) -> tuple[str, tuple[str, ...]] | None:
        """The function and its parameters; but "at x = 3, f(x) = 9" gives a value, and defines nothing."""
        head = heading(chain.sides[0]) if chain.relations[0][0] in "=~" else None
        if head and self._given.keys() >= set(head[1]):
            return head if any(token.type == "NAME" for token in chain.sides[1].tokens) else None
        return head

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
        for token in () if BINDER.search(text) else side.tokens:
            if token.type == "NAME" and token.value not in self._stems:
                return f"{token.value} has no value"
        read = read_side(text, self.usual, self.functions)
        if isinstance(read, str):
            return f"not read: {read}"
        try:
            missing = self.filled(read).names - CONSTANTS - self._places.keys()
        except FormulaError as error:
            return f"not read: {error.cause}"
        return f"{min(missing)} has no value" if missing else read

    def filled(self, quantity: Quantity) -> Quantity:
        """With the document's functions written out, and numbers for the names that were given one."""
        called = frozenset(name for name in self.functions if name.rstrip("'") in quantity.functions)
        if not (called or quantity.names & self._numbers.keys()):
            return quantity
        tree = written_out(quantity.tree, self._functions)
        filled = Quantity.of(substitute(tree, self._numbers), quantity.met, quantity.unusual)
        return replace(filled, names=Quantity.of(tree).names, called=called)

    def function_doubt(self, names: Iterable[str], offset: int) -> str:
        for name in sorted(names):
            if len(self._given.get(name, ())) > 1 or offset > self._functions[name].until:
                return f"{name} may have another definition here"
        return ""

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
        if head := self.defined_by(chain):
            self._define(chain, *head)
            return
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
        is_number, read = isinstance(read.tree, Number), self.filled(read)
        known = None if is_number else self._known(read)
        doubt = side.doubt or self.doubt(read.names, side.place.start) or read.met - _FORMATS
        doubt = doubt or self.function_doubt(read.called, side.place.start)
        self._forget(name)
        if is_number:
            self._numbers[name] = read.tree
        elif known:
            self.known[name] = known
        else:
            return
        self._stems.add(_stem(name))
        is_doubtful = doubt or (read.has_bare_log and self._wording.declared_bases[1:])
        self._places[name] = None if is_doubtful else Span(chain.sides[0].place.start, side.place.end)

    def _define(self, chain: WrittenChain, name: str, parameters: tuple[str, ...]) -> None:
        """Take the function from `f(x) = formula`, or forget the old one."""
        head, side = chain.sides[:2]
        self._forget(name)
        body = read_side(side.text, self.usual, self.functions) if chain.relations[0][0] == "=" else ""
        if isinstance(body, str) or not body.names >= set(parameters) or name in body.names:
            return
        try:
            tree = written_out(body.tree, self._functions)
        except FormulaError:
            return
        is_doubtful = (
            side.doubt
            or side.unit
            or body.met - _FORMATS
            or len(self._given.get(name, ())) > 1
            or self.function_doubt(body.functions & self.functions, head.place.start)
        )
        reach = self._wording.definition_reach(head.place.start, chain.sides[-1].place.end)
        if _stem(name) in ("p", "P"):  # these letters serve every law in turn
            reach = min(reach, self._wording.binding_reach(head.place.start, side.place.end))
        self._functions[name] = OwnFunction(parameters, tree, 0 if is_doubtful else reach)
        self.functions |= {name}
        self._stems.add(_stem(name))

    def _forget(self, name: str) -> None:
        if self._functions.pop(name, None):
            self.functions -= {name}
        for table in (self.known, self._numbers, self._places):
            table.pop(name, None)

    def _known(self, quantity: Quantity) -> NameValue | None:
        comparison = StepComparison(
            quantity, "=", quantity, self._wording.declared_bases[0], self.known, (), {}
        )
        try:
            return NameValue(comparison.value(quantity.tree), comparison.value(quantity.tree, Fraction(1)))
        except FormulaError:
            return None


def _stem(name: str) -> str:
    return name.partition("_")[0].rstrip("'")
