"""What both paths do with their arguments first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacverify.core.errors import InputError
from pacverify.formulas.functions import Function


def plain(argument: Any) -> Any:
    """A tensor as an array with the same values, whatever its device or type. Anything else is left alone."""
    if isinstance(argument, list | tuple) and argument and hasattr(argument[0], "detach"):
        return [plain(each) for each in argument]
    if not hasattr(argument, "detach"):
        return argument
    tensor = argument.detach().cpu()
    return (tensor.double() if tensor.is_floating_point() else tensor).numpy()


def broadcast(function: Function, arrays: Sequence[NDArray[Any]]) -> np.broadcast:
    try:
        return np.broadcast(*arrays)
    except ValueError:
        shapes = ", ".join(f"{name} {a.shape}" for name, a in zip(function.names, arrays, strict=True))
        raise InputError(f"the shapes do not broadcast together: {shapes}") from None
