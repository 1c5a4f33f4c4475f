"""Public names that are imported on first use, so that importing a package stays quick."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any


def load_on_demand(
    namespace: dict[str, Any], homes: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`. `homes` gives each name's module within pacverify."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = getattr(importlib.import_module(f"pacverify.{homes[name]}"), name)
        return namespace[name]

    return find, lambda: sorted({*namespace, *homes})
