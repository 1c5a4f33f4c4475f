"""The catalogue's functions at any precision, under their own names.

Inputs are strings, integers, fractions, decimals, mpmath numbers or floats. A float stands for its exact
binary value, so write "0.1" for one tenth. Certificates are rounded up unless asked otherwise.

>>> print(kl_inverse("0.12", "0.049957", digits=20))
0.24616448117066684751
"""

from __future__ import annotations

import inspect
from collections.abc import Callable

from pacverify.bounds import CATALOGUE
from pacverify.bounds.entry import Bound
from pacverify.numeric.certified.enclosure import Enclosure, Real, read_number, settle
from pacverify.numeric.certified.program import program_of
from pacverify.numeric.certified.rounding import Rounding


def _certified(entry: Bound) -> Callable[..., Enclosure]:
    names, default, kind = entry.names, "up" if entry.is_certificate else "nearest", inspect.Parameter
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
        inputs = dict(zip(names, map(read_number, arguments, names), strict=True))
        return settle(program_of(entry.name), inputs, digits, rounding)

    function.__name__ = function.__qualname__ = entry.name
    function.__doc__, function.__signature__ = f"{entry.signature}: {entry.meaning}.", signature
    return function


globals().update({name: _certified(entry) for name, entry in CATALOGUE.items()})
