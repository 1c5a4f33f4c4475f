"""Notation that can be read in two ways, and the record of which way one parse went."""

from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from pacverify.formulas.tree import Binder, Call, Expr, fold


class Ambiguity(Enum):
    """Each value describes the less usual reading."""

    WIDE_ARGUMENT = "ln 2/0.05 as ln(2/0.05)"
    SHORT_ARGUMENT = "ln 2(3) as (ln 2)·3"
    INNER_POWER = "ln(2)^3 as ln(2^3)"
    SHORT_DIVISOR = "1/2(3) as (1/2)·3"
    WIDE_DIVISOR = "1/2·3 as 1/(2·3)"
    WIDE_EXPONENT = "e^-2(3) as e^(-2·3)"
    ONE_DIGIT_EXPONENT = "2^23 as 2²·3"
    MIXED_NUMBER = "2½ as 2 + ½"
    EULER = "2e-1 as 2·e − 1"
    DECIMAL_COMMA = "1,585 as 1.585"
    THOUSANDS_POINT = "1.000 as 1000"
    PERCENT_UNIT = "% as a unit, not as 1/100"
    WIDE_BODY = "a product or an optimum as reaching over the factors that follow it"
    SHORT_BODY = "an expectation or an optimum as ending at the next + or -"
    OUTER_POWER = "E(X)^2 as the square of the mean"
    MEAN_OF_POWER = "E[X]^2 as the mean of the square"
    # These have no value: they are recorded, and never taken.
    LIST = "1,2 as a list"
    INDEX = "w^(2) as the second w"
    FUNCTION_VALUE = "H(0.2) as a function's value"


class Subscripted(NamedTuple):
    """What a name such as x_i would be, if x were a family."""

    stem: str
    indices: tuple[Expr, ...]


@dataclass
class Reading:
    """How to read one formula. The parser adds to `met` each ambiguity that it comes across."""

    functions: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # words that are one variable, not a product of letters
    document: bool = False  # a document's looser notation: 1,000 and 3 x 4, and words as names
    unusual: frozenset[Ambiguity] = frozenset()
    met: set[Ambiguity] = field(default_factory=set)
    # The rest is for claims and symbolic steps.
    factors: frozenset[str] = frozenset()  # names that multiply a bracket; any other is applied to it
    paper: bool = False  # a paper's looser notation, in which superscripts may be labels
    of_events: set[str] = field(
        default_factory=set
    )  # letters such as P that some formula applies to an event
    subscripted: dict[str, Subscripted] = field(default_factory=dict)
    unread: dict[str, None] = field(
        default_factory=dict
    )  # notation that has a meaning, but was left arbitrary

    def mentioned(self, node: Expr) -> set[str]:
        """The free names and unknown functions of a formula, with those in its subscripts."""

        def combine(part: Expr, inner: list[set[str]]) -> set[str]:
            if isinstance(part, Binder):
                inner[0] -= set(part.variables)
            name = part.function if isinstance(part, Call) else getattr(part, "name", "")
            indices = self.subscripted[name].indices if name in self.subscripted else ()
            own = {name, self.subscripted[name].stem} if indices else {name}
            return own.union(*inner, *map(self.mentioned, indices))

        return fold(node, combine)

    def takes(self, ambiguity: Ambiguity) -> bool:
        """Whether to take the less usual reading here."""
        self.met.add(ambiguity)
        return ambiguity in self.unusual


# One parser serves every formula, so the text and the reading in hand reach its callbacks through this.
CURRENT: ContextVar[tuple[str, Reading]] = ContextVar("current")
