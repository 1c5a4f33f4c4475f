"""An entry's conditions, tested on arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacverify.formulas.calls import conditions
from pacverify.formulas.functions import Function
from pacverify.formulas.tree import Binary, Call, Constant, Expr, Name, Number, fold

_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_RELATIONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


def broken(
    function: Function, arrays: Mapping[str, NDArray[Any]]
) -> tuple[str, list[str], NDArray[np.bool_]] | None:
    """The first condition that fails, with the names in it and where it fails."""

    def value(node: Expr, parts: list[Any]) -> Any:
        if isinstance(node, Name):
            return arrays[node.name].astype(np.float64, copy=False)
        if isinstance(node, Number):
            return float(node.value)
        if isinstance(node, Constant):
            return getattr(np, node.name)
        if isinstance(node, Call):
            return getattr(np, node.function)(*parts)
        return _OPERATORS[node.operator](*parts) if isinstance(node, Binary) else -parts[0]

    with np.errstate(all="ignore"):
        for text, link in zip(function.conditions, conditions(function), strict=True):
            holds = _RELATIONS[link.relation](fold(link.left, value), fold(link.right, value))
            if not holds.all():
                return text.replace("<=", "≤").replace(">=", "≥"), link.variables, np.asarray(~holds)
    return None
