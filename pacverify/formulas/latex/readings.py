"""Notation that can be read in two ways, and the record of which way one parse went."""

from dataclasses import dataclass, field
from enum import Enum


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
    # These have no value: they are recorded, and never taken.
    LIST = "1,2 as a list"
    INDEX = "w^(2) as the second w"
    FUNCTION_VALUE = "H(0.2) as a function's value"


@dataclass
class Reading:
    """How to read one formula. The parser adds to `met` each ambiguity that it comes across."""

    functions: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # words that are one variable, not a product of letters
    document: bool = False  # a document's looser notation: 1,000 and 3 x 4, and words as names
    unusual: frozenset[Ambiguity] = frozenset()
    met: set[Ambiguity] = field(default_factory=set)

    def takes(self, ambiguity: Ambiguity) -> bool:
        """Whether to take the less usual reading here."""
        self.met.add(ambiguity)
        return ambiguity in self.unusual
