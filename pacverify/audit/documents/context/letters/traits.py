"""What a text can say of a letter."""

from enum import Enum, auto
from typing import NamedTuple


class Trait(Enum):
    RANDOM = auto()
    CONSTANT = auto()
    OF_THE_SAMPLE = auto()  # a posterior, or anything chosen from the data
    WITNESS = auto()  # one particular thing: "for some h"
    RANGED = auto()
    SIGNED = auto()  # it may be negative
    FRACTIONAL = auto()  # it need not be whole
    SPECIAL = auto()  # it satisfies equations that are not written, as X² = X
    VARYING = auto()  # a constant that may change from line to line
    INDEXED = auto()  # its superscripts are no powers
    FUNCTION = auto()
    ARRAY = auto()  # a vector, a matrix or a complex number
    SET = auto()
    DEFINED = auto()  # by a formula
    DESCRIBED = auto()  # by words


class Declared(NamedTuple):
    """A name in LaTeX, with the letters on which it depends and, for a sample, those of its members."""

    name: str
    traits: frozenset[Trait]
    sources: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
