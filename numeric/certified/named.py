"""The catalogue's functions at any precision, under their own names.

Inputs are strings, integers, fractions, decimals, mpmath numbers or floats. A float stands for its exact
binary value, so write "0.1" for one tenth. Certificates are rounded up unless asked otherwise.

>>> print(kl_inverse("0.12", "0.049957", digits=20))
0.24616448117066684751
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from pacverify.bounds import CATALOGUE
from pacverify.bounds.entry import Bound
from pacverify.core.errors import LimitError
from pacverify.numeric.arguments import broadcast, plain
from pacverify.numeric.certified.arithmetic import add
from pacverify.numeric.certified.enclosure import (
    Enclosure,
    Real,
    check_request,
    read_number,
    settle,
    settle_all,
)
from pacverify.numeric.certified.intervals import ZERO, Value
from pacverify.numeric.certified.precision import working_precision
from pacverify.numeric.certified.program import program_of
from pacverify.numeric.certified.rounding import Rounding

MAX_COORDINATES = 1_000_000


def _summed(entry: Bound, arguments: Sequence[Real], digits: int, rounding: Rounding) -> Enclosure:
    check_request(digits, rounding)
    arrays = [np.array(plain(argument), dtype=object) for argument in arguments]
    coordinates, program = broadcast(entry, arrays), program_of(entry.name)
    if coordinates.size * max(digits, 50) > 50 * MAX_COORDINATES:
        raise LimitError(
            f"{entry.name} takes up to {MAX_COORDINATES:,} coordinates at 50 digits; use float64"
        )
    points = [
        dict(zip(entry.names, map(read_number, each, entry.names), strict=True)) for each in coordinates
    ]

    def compute(bits: int) -> list[Value]:
        bits += len(points).bit_length()
        with working_precision(bits):
            return [reduce(add, (program.run(point, bits) for point in points), ZERO)]

    return settle_all(compute, digits, rounding)[0]


def _certified(entry: Bound) -> Callable[..., Enclosure]:
    names, default, kind = entry.names, entry.rounding, inspect.Parameter
    signature = inspect.Signature(
        [
            *(kind(name, kind.POSITIONAL_OR_KEYWORD) for name in names),
            kind("digits", kind.KEYWORD_ONLY, default=50),
            kind("rounding", kind.KEYWORD_ONLY, default=default),
        ]
    )

    def function(
        *arguments: Real, digits: int = 50, rounding: Rounding = default, **named: Real
    ) -> Enclosure:
        if named or len(arguments) != len(names):
            arguments = signature.bind(*arguments, **named).args
        if entry.summed:
            return _summed(entry, arguments, digits, rounding)
        inputs = dict(zip(names, map(read_number, arguments, names), strict=True))
        return settle(program_of(entry.name), inputs, digits, rounding)

    function.__name__ = function.__qualname__ = entry.name
    function.__doc__, function.__signature__ = f"{entry.signature}: {entry.meaning}.", signature
    return function


globals().update({name: _certified(entry) for name, entry in CATALOGUE.items()})
