"""Objects sent between processes. A formula can be deeper than the stack that `pickle` needs for it."""

from __future__ import annotations

import operator
import pickle
from typing import IO, Any

from pacverify.formulas.tree import Binary, Binder, Call, Negate, Unknown, children

_BRANCHES = (Binary, Binder, Call, Negate, Unknown)


class _Pickler(pickle.Pickler):
    """Writes a formula's nodes from the leaves up, so that each finds its children already written."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self._seen: set[int] = set()

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, _BRANCHES) or id(value) in self._seen:
            return NotImplemented
        order, stack = [], [(value, False)]
        while stack:
            node, entered = stack.pop()
            if entered:
                order.append(node)
            elif id(node) not in self._seen:
                self._seen.add(id(node))
                stack += [(node, True), *((c, False) for c in children(node) if isinstance(c, _BRANCHES))]
        return operator.getitem, (order, -1)


def send(value: object, stream: IO[bytes]) -> None:
    _Pickler(stream).dump(value)
    stream.flush()
