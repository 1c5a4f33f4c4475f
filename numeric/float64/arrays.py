"""Checking arguments, working through arrays block by block, and rounding outward."""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pacverify.bounds import CATALOGUE
from pacverify.bounds.entry import Bound
from pacverify.core.errors import InputError, shorten
from pacverify.formulas.domains import Domain
from pacverify.numeric.arguments import broadcast, plain
from pacverify.numeric.solvers.float_root import Array as Array

Routine = TypeVar("Routine", bound=Callable[..., Any])

ROUTINES: dict[str, Callable[..., Any]] = {}

BLOCK = 12288  # a kernel's temporaries stay in cache, and memory does not grow with the input
# The kernels err by a few ulp either way. Half of the promised 16 centres the result between the two limits.
MARGIN_ULPS = 8


def round_up(values: Array, cap: float = np.inf) -> Array:
    """Move values up by the margin, in place. Floats that are not negative are ordered as their bits are."""
    bits = values.view(np.int64)
    bits += MARGIN_ULPS
    np.minimum(bits, np.float64(cap).view(np.int64), out=bits)
    return values


def sum_up(*terms: Array) -> Array:
    """A sum that is never below the true one, for terms of either sign that each err by 2 ulp at most."""
    total, size = terms[0], abs(terms[0])
    for term in terms[1:]:
        total, size = total + term, size + abs(term)
    # A sum that has overflowed downward, or met ∞ − ∞, is not known.
    return np.fmin(total + (size * ((4 + len(terms)) * 2.0**-53) + 2.0**-1070), np.inf)


def round_up_float(value: float) -> float:
    return value + MARGIN_ULPS * math.ulp(value)


def by_certified(name: str, *arrays: Array) -> Array:
    """The certified function at each distinct input, rounded to its safe side. It is slow."""
    value = partial(_certified_float, name)
    if arrays[0].size and all(array.min() == array.max() for array in arrays):
        return np.full(arrays[0].size, value(*(float(array[0]) for array in arrays)))
    return np.array(list(map(value, *(array.tolist() for array in arrays))), dtype=np.float64)


@lru_cache(maxsize=BLOCK)  # one input often serves every block
def _certified_float(name: str, *inputs: float) -> float:
    from pacverify.numeric.certified import named  # Arb is slow to import

    direction = -1 if CATALOGUE[name].side == "lower" else 1
    enclosure = getattr(named, name)(*inputs, digits=17, rounding="up" if direction > 0 else "down")
    return outward(enclosure.value, direction)


def outward(exact: Fraction | Decimal, direction: int) -> float:
    nearest = float(exact)
    inside = Fraction(nearest) < exact if direction > 0 else Fraction(nearest) > exact
    return math.nextafter(nearest, direction * math.inf) if inside else nearest


def unrepeated(block: Array) -> Array:
    """One element, if the block is one number that was broadcast. That saves a logarithm for each."""
    return block[:1] if block.strides == (0,) else block


def plain_numbers(*arguments: object) -> bool:
    """Whether `math` can take them, which is far quicker than NumPy on one element."""
    return all(isinstance(argument, (float, int)) for argument in arguments)


def routine(function: Routine) -> Routine:
    """Export a function under its name, which is that of an entry in the catalogue."""
    ROUTINES[function.__name__] = function
    return function


def blockwise(kernel: Callable[..., Array], size: int = BLOCK) -> Callable[..., Any]:
    """Export a kernel as the routine of the entry that it is named for."""
    name, signature = kernel.__name__, inspect.signature(kernel)
    cap = float(CATALOGUE[name].values.high)

    @wraps(kernel)
    def function(*arguments: ArrayLike, **named: ArrayLike) -> Any:
        given = signature.bind(*arguments, **named).args
        return apply(lambda *blocks: np.fmin(kernel(*blocks), cap), checked(name, *given), size=size)

    return routine(function)


def elementwise(name: str, kernel: Callable[..., Array], *arguments: ArrayLike) -> Any:
    """Check the arguments against the catalogue's entry, and apply the kernel. Scalars give a float."""
    return apply(kernel, checked(name, *arguments))


def checked(name: str, *arguments: ArrayLike) -> list[NDArray[Any]]:
    """The arguments as arrays that broadcast together, each within its domain in the catalogue."""
    entry = CATALOGUE[name]
    arrays = [
        read(value, each.name, each.domain) for value, each in zip(arguments, entry.parameters, strict=True)
    ]
    broadcast(entry, arrays)
    if entry.conditions:
        _check_conditions(entry, dict(zip(entry.names, arrays, strict=True)))
    return arrays


def _check_conditions(entry: Bound, arrays: dict[str, NDArray[Any]]) -> None:
    from pacverify.numeric.float64.conditions import broken  # the parser is slow to import

    if found := broken(entry, arrays):
        text, names, bad = found
        places = (_first(name, np.broadcast_to(arrays[name], bad.shape), bad) for name in names)
        raise InputError(f"{entry.name} needs {text}, but {' and '.join(f'{p} is {v}' for p, v in places)}")


def apply(kernel: Callable[..., Any], arrays: list[NDArray[Any]], outputs: int = 1, size: int = BLOCK) -> Any:
    """The kernel's results over the broadcast arrays, which it sees as flat blocks of float64."""
    count = len(arrays)
    operands: list[Any] = [*arrays, *[None] * outputs]
    access: list[Any] = [["readonly"]] * count + [["writeonly", "allocate"]] * outputs
    blocks = np.nditer(
        operands,
        flags=["external_loop", "buffered", "zerosize_ok"],
        op_flags=access,
        op_dtypes=[np.float64] * (count + outputs),
        casting="same_kind",
        buffersize=size,
    )
    # Kernels compute every branch and keep the valid one, so overflow and 0/0 are expected on the way.
    with blocks, np.errstate(all="ignore"):
        for block in blocks:
            values = kernel(*block[:count])
            for target, value in zip(block[count:], values if outputs > 1 else [values], strict=True):
                target[...] = value
        results = tuple(result if result.ndim else float(result) for result in blocks.operands[count:])
    return results if outputs > 1 else results[0]


def read(argument: ArrayLike, name: str, domain: Domain) -> NDArray[Any]:
    """The argument as an array of real numbers in the domain. An array is not copied."""
    array = _real_array(argument, name)
    if array.size == 0:
        return array
    least, most = (float(array.min()), float(array.max())) if array.ndim else (float(array),) * 2
    if least not in domain or most not in domain or (domain.whole and not _all_whole(array)):
        with np.errstate(all="ignore"):
            wide = array.astype(np.float64)
            inside = (wide >= domain.low) if domain.low_closed else (wide > domain.low)
            inside &= (wide <= domain.high) if domain.high_closed else (wide < domain.high)
            inside &= (wide == np.floor(wide)) | (not domain.whole)
        place, value = _first(name, array, ~inside)
        raise InputError(f"{place} must be {domain}, but is {value}")
    return array


def _first(name: str, array: NDArray[Any], bad: NDArray[np.bool_]) -> tuple[str, Any]:
    """The first bad element's place and value."""
    index = np.unravel_index(np.argmax(bad), array.shape)
    return f"{name}[{', '.join(map(str, index))}]" if index else name, array[index]


def _all_whole(array: NDArray[Any]) -> bool:
    return array.dtype.kind != "f" or bool((array == np.floor(array)).all())


def _real_array(argument: ArrayLike, name: str) -> NDArray[Any]:
    if isinstance(argument, np.ndarray) and type(argument) is not np.ndarray and np.ma.is_masked(argument):
        raise InputError(f"{name} has masked entries; fill them or leave them out")
    try:
        array = np.asarray(plain(argument))
        if array.dtype == object and all(isinstance(entry, numbers.Number) for entry in array.flat):
            array = array.astype(np.float64)
    except OverflowError:
        raise InputError(f"{name} is too large for float64; use pacverify.numeric") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a real number or an array of them: {error}") from None
    if array.dtype.kind not in "fiub":
        hint = "; pacverify.numeric reads decimal strings exactly" * (array.dtype.kind == "U")
        raise InputError(
            f"{name} must be a real number or an array of them, but is {shorten(repr(argument))}{hint}"
        )
    return array
