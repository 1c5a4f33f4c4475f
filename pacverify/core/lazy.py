"""Public names that are imported on first use, so that importing a package stays quick."""

import importlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any


def load_on_demand(
    namespace: dict[str, Any], offers: Mapping[str, Iterable[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """A module's `__getattr__`, `__dir__` and `__all__`. `offers` has the names in each of our modules."""
    homes = {name: module for module, names in offers.items() for name in names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = getattr(importlib.import_module(f"pacverify.{homes[name]}"), name)
        return namespace[name]

    return find, lambda: sorted({*namespace, *homes}), sorted(homes)
